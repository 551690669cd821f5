// Saves the ranking and the chart over time as CSV files.

const RANKING_COLUMNS = [
  "target",
  "net_sentiment",
  "ci_low",
  "ci_high",
  "net_sentiment_by_author",
  "net_sentiment_original",
  "posts",
  "authors",
  "labels",
  "net_sentiment_audited",
  "audited_ci_low",
  "audited_ci_high",
];

// Download the ranking of the view's period.
function saveRanking({ period }) {
  const rows = period.ranking.map((row) => [
    period.firstDay,
    DATA.lastDay,
    ...RANKING_COLUMNS.map((key) => row[key]),
  ]);
  downloadCsv(`ranking-${DATA.lastDay}.csv`, [["from", "to", ...RANKING_COLUMNS], ...rows]);
}

// Download the chart over time, with a row for each point of each line.
function saveTrend(view) {
  const { periods, lines } = trendOf(view);
  const groupHeader = view.isSplit ? [DATA.by] : [];
  const rows = [
    ["period", "target", ...groupHeader, "net_sentiment", "ci_low", "ci_high", "posts", "authors"],
  ];
  for (const { name, target, points } of lines) {
    const group = view.isSplit ? [name] : [];
    for (const [index, point] of points.entries()) {
      if (!point) continue;
      const { net, low, high, posts, authors } = point;
      rows.push([periods[index].name, target, ...group, net, low, high, posts, authors]);
    }
  }
  downloadCsv(`${view.step}s-${view.from}-${view.to}.csv`, rows);
}

// Have the browser save these rows as a file. Its byte order mark tells Excel that it is UTF-8.
function downloadCsv(fileName, rows) {
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob([`\ufeff${lines.join("")}`], { type: "text/csv" }));
  element("a", { href, download: fileName }).click();
}

// Return a value as a cell of CSV.
// An apostrophe keeps a spreadsheet from taking a text for a formula.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const guarded = value.replace(/^(?='*\s*[-=+@])/, "'");
  return `"${guarded.replaceAll('"', '""')}"`;
}
