const [POSITIVE, NEGATIVE, GREY, INK] = ["#0072b2", "#c2500a", "#9aa3ad", "#1b1f24"];
// Okabe and Ito's colours. Each line also has a mark of its own.
const LINE_STYLES = [
  ["#0072b2", "circle", "solid"], ["#d55e00", "square", "dash"], ["#009e73", "diamond", "dot"],
  ["#cc79a7", "triangle-up", "dashdot"], ["#1b1f24", "triangle-down", "longdash"], ["#e69f00", "star", "solid"],
];
const NET_AXIS = { tickvals: [-1, -0.5, 0, 0.5, 1], ticktext: ["−1", "", "0", "", "+1"], range: [-1.05, 1.05], zerolinecolor: GREY, fixedrange: true };

function draw(place, traces, layout, onClick) {
  const plain = { showlegend: false, dragmode: false, font: { family: "system-ui, sans-serif", size: 13 } };
  Plotly.newPlot(place, traces, { ...plain, ...layout }, { displayModeBar: false, responsive: true });
  place.on("plotly_click", ({ points }) => onClick(points[0]));
}

function described(net, low, high, posts, authors) {
  const range = low === null ? "" : ` (${interval(low, high)})`;
  return `${signed(net)}${range}, ${counted(posts, "post")}, ${counted(authors, "author")}`;
}

function drawRanking(place, ranking, onClick) {
  const rows = ranking.map((row, y) => ({ ...row, y }));
  const dots = [[POSITIVE, true], [NEGATIVE, false]].map(([color, isPositive]) => {
    const own = rows.filter((row) => row.net_sentiment >= 0 === isPositive);
    return {
      mode: "markers", y: own.map((row) => row.y), x: own.map((row) => row.net_sentiment), hoverinfo: "text",
      marker: { color, size: 10, symbol: own.map((row) => (row.ci_low === null ? "circle-open" : "circle")) },
      error_x: {
        color, width: 0, symmetric: false,
        array: own.map((row) => (row.ci_high ?? row.net_sentiment) - row.net_sentiment),
        arrayminus: own.map((row) => row.net_sentiment - (row.ci_low ?? row.net_sentiment)),
      },
      text: own.map((row) => `${asLabel(row.target)}<br>${described(row.net_sentiment, row.ci_low, row.ci_high, row.posts, row.authors)}`),
    };
  });
  const room = place.clientWidth < 500 ? 16 : 32;
  const ticktext = rows.map((row) => `${asLabel(shortened(row.target, room))}  <b>${signed(row.net_sentiment)}</b>`);
  place.style.height = `${50 + 22 * rows.length}px`;
  draw(place, dots, {
    margin: { l: 0, r: 30, t: 28, b: 8 },
    xaxis: { ...NET_AXIS, side: "top", tickangle: 0, ticktext: ["−1 against", "", "0", "", "+1 for"] },
    yaxis: { tickvals: rows.map((row) => row.y), ticktext, range: [rows.length - 0.5, -0.5], automargin: true, zeroline: false, fixedrange: true },
  }, ({ y }) => onClick(rows[y].target));
}

function tickOf(name) {
  const day = new Date(name.slice(0, 10)).toLocaleDateString("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });
  return name.includes("T") ? `${name.slice(11, 16)}<br>${day}` : day;
}

// A band is broken wherever a period has no interval.
function bandOf(points) {
  const [x, y] = [[], []];
  let run = [];
  for (const [at, point] of [...points, undefined].entries()) {
    if (point && point.low !== null) {
      const reach = [at - 1, at + 1].map((next) => (points[next]?.low == null ? 0.25 : 0));
      run.push([at - reach[0], point], [at + reach[1], point]);
    } else if (run.length) {
      const back = run.toReversed();
      x.push(...run.map(([place]) => place), ...back.map(([place]) => place), null);
      y.push(...run.map(([, { low }]) => low), ...back.map(([, { high }]) => high), null);
      run = [];
    }
  }
  return { x, y, mode: "none", fill: "toself", hoverinfo: "skip" };
}

function drawTrend(place, { periods, lines }, chosen, onClick) {
  const x = periods.map((_, at) => at);
  const layers = lines.map(({ name, points }, index) => {
    const [color, symbol, dash] = LINE_STYLES[index];
    const common = { x, name: asLabel(shortened(name, 32)), legendgroup: `${index}`, showlegend: false };
    return [
      { ...common, ...bandOf(points), fillcolor: `${color}26` },
      { ...common, type: "bar", yaxis: "y2", y: points.map((point) => point?.posts ?? 0), marker: { color }, hoverinfo: "none" },
      { ...common, mode: "lines", y: points.map((point) => (point?.low == null ? null : point.net)), line: { color, dash, width: 1.6 }, hoverinfo: "skip" },
      {
        ...common, mode: "markers", y: points.map((point) => point?.net ?? null), showlegend: true, hoverinfo: "text",
        marker: { color, size: periods.length > 100 ? 4 : 7, symbol: points.map((point) => (point?.low === null ? `${symbol}-open` : symbol)) },
        text: points.map((point, at) => point && `${asLabel(name)}, ${periods[at].name}<br>${described(point.net, point.low, point.high, point.posts, point.authors)}`),
      },
    ];
  });
  const every = Math.ceil(periods.length / (place.clientWidth < 500 ? 4 : 8));
  const tickvals = x.filter((at) => at % every === 0);
  const fullHeight = { yref: "paper", y0: 0, y1: 1, layer: "below" };
  const rules = DATA.newRules.map((day) => periods.findIndex(({ first, last }) => first <= day && day <= last)).filter((at) => at >= 0);
  const marked = x.filter((at) => chosen && chosen[0] <= periods[at].last && periods[at].first <= chosen[1]);
  draw(place, [0, 1, 2, 3].flatMap((layer) => layers.map((traces) => traces[layer])), {
    margin: { l: 48, r: 16, t: 6, b: 44 }, hovermode: "x", barmode: "stack", showlegend: true,
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal", itemclick: false, itemdoubleclick: false },
    shapes: [
      ...rules.map((at) => ({ ...fullHeight, type: "line", x0: at, x1: at, line: { color: INK, width: 1, dash: "dot" } })),
      ...marked.slice(0, 1).map((at) => ({ ...fullHeight, type: "rect", x0: at - 0.5, x1: marked.at(-1) + 0.5, fillcolor: "#fff4d6", line: { width: 0 } })),
    ],
    xaxis: { range: [-0.5, periods.length - 0.5], tickvals, ticktext: tickvals.map((at) => tickOf(periods[at].name)), tickangle: 0, anchor: "y2", showgrid: false, zeroline: false, fixedrange: true },
    yaxis: { ...NET_AXIS, domain: [0.26, 1] },
    yaxis2: { domain: [0, 0.2], nticks: 3, tickformat: ",d", rangemode: "tozero", fixedrange: true },
  }, (point) => onClick(periods[point.x]));
}
