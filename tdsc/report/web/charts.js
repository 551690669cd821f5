// Draws the two charts with Plotly: the ranking, and net sentiment over time.

const POSITIVE = "#0072b2";
const NEGATIVE = "#c2500a";
const GREY = "#9aa3ad";
const INK = "#1b1f24";
const HIGHLIGHT = "#fff4d6";
// Okabe and Ito's colours suit colour blindness. Each line also has a mark and a dash of its own.
const LINE_STYLES = [
  ["#0072b2", "circle", "solid"],
  ["#d55e00", "square", "dash"],
  ["#009e73", "diamond", "dot"],
  ["#cc79a7", "triangle-up", "dashdot"],
  ["#1b1f24", "triangle-down", "longdash"],
  ["#e69f00", "star", "solid"],
];
const NET_AXIS = {
  tickvals: [-1, -0.5, 0, 0.5, 1],
  ticktext: ["−1", "", "0", "", "+1"],
  range: [-1.05, 1.05],
  zerolinecolor: GREY,
  fixedrange: true,
};
const NARROW_CHART_PIXELS = 500;

// Draw a chart without Plotly's toolbar, and call `onClick` with each point that is clicked.
function plot(container, traces, layout, onClick) {
  const plain = {
    showlegend: false,
    dragmode: false,
    font: { family: "system-ui, sans-serif", size: 13 },
  };
  Plotly.newPlot(
    container,
    traces,
    { ...plain, ...layout },
    { displayModeBar: false, responsive: true },
  );
  container.on("plotly_click", ({ points }) => onClick(points[0]));
}

// Return the label that appears when the pointer is over a point: its title, and its figures.
function hoverLabel(title, { net, low, high, posts, authors }) {
  const interval = low === null ? "" : ` (${formatInterval(low, high)})`;
  const counts = `${formatCount(posts, "post")}, ${formatCount(authors, "author")}`;
  return `${escapeLabel(title)}<br>${signed(net)}${interval}, ${counts}`;
}

// Return the trace of some rows of the ranking: a dot for each, with its interval as a line.
function rankingDots(rows, color) {
  const hoverText = (row) =>
    hoverLabel(row.target, { ...row, net: row.net_sentiment, low: row.ci_low, high: row.ci_high });
  return {
    mode: "markers",
    x: rows.map((row) => row.net_sentiment),
    y: rows.map((row) => row.rank),
    marker: {
      color,
      size: 10,
      symbol: rows.map((row) => (row.ci_low === null ? "circle-open" : "circle")),
    },
    error_x: {
      color,
      width: 0,
      symmetric: false,
      array: rows.map((row) => (row.ci_high ?? row.net_sentiment) - row.net_sentiment),
      arrayminus: rows.map((row) => row.net_sentiment - (row.ci_low ?? row.net_sentiment)),
    },
    hoverinfo: "text",
    text: rows.map(hoverText),
  };
}

// Draw the ranking with one row for each target, and call `onClick` with a target that is clicked.
function drawRanking(container, ranking, onClick) {
  const rows = ranking.map((row, rank) => ({ ...row, rank }));
  const dots = [
    rankingDots(
      rows.filter((row) => row.net_sentiment >= 0),
      POSITIVE,
    ),
    rankingDots(
      rows.filter((row) => row.net_sentiment < 0),
      NEGATIVE,
    ),
  ];
  const longestName = container.clientWidth < NARROW_CHART_PIXELS ? 16 : 32;
  const ticktext = rows.map(
    (row) =>
      `${escapeLabel(shorten(row.target, longestName))}  <b>${signed(row.net_sentiment)}</b>`,
  );
  const layout = {
    margin: { l: 0, r: 30, t: 28, b: 8 },
    xaxis: {
      ...NET_AXIS,
      side: "top",
      tickangle: 0,
      ticktext: ["−1 against", "", "0", "", "+1 for"],
    },
    yaxis: {
      tickvals: rows.map((row) => row.rank),
      ticktext,
      range: [rows.length - 0.5, -0.5],
      automargin: true,
      zeroline: false,
      fixedrange: true,
    },
  };
  container.style.height = `${50 + 22 * rows.length}px`;
  plot(container, dots, layout, (point) => onClick(rows[point.y].target));
}

// Return the label of a period on the time axis, such as "3 Nov", under its time if it is an hour.
function tickLabel(periodName) {
  const day = new Date(periodName.slice(0, 10)).toLocaleDateString("en-GB", {
    day: "numeric",
    month: "short",
    timeZone: "UTC",
  });
  return periodName.includes("T") ? `${periodName.slice(11, 16)}<br>${day}` : day;
}

// Return whether a line has a point in this period, and that point has an interval.
function hasInterval(point) {
  return point !== undefined && point.low !== null;
}

// Return the trace of a line's shaded interval. It is broken wherever a period has no interval.
// Each piece overhangs its ends a little, so that a lone period's band can be seen.
function intervalBand(points) {
  const x = [];
  const y = [];
  let piece = [];
  for (const [index, point] of [...points, undefined].entries()) {
    if (hasInterval(point)) {
      const overhang = (neighbour) => (hasInterval(points[neighbour]) ? 0 : 0.25);
      piece.push(
        { ...point, position: index - overhang(index - 1) },
        { ...point, position: index + overhang(index + 1) },
      );
    } else if (piece.length) {
      // The outline runs along the lower edge, and back along the upper one.
      const back = piece.toReversed();
      x.push(...[...piece, ...back].map(({ position }) => position), null);
      y.push(...piece.map(({ low }) => low), ...back.map(({ high }) => high), null);
      piece = [];
    }
  }
  return { x, y, mode: "none", fill: "toself", hoverinfo: "skip" };
}

// Return the four traces of the chart's line number `index`: its band, bars, line and marks.
function tracesOfLine({ name, points }, index, periods) {
  const [color, symbol, dash] = LINE_STYLES[index];
  const common = {
    x: [...periods.keys()],
    name: escapeLabel(shorten(name, 32)),
    legendgroup: `${index}`,
    showlegend: false,
  };
  const hoverText = (point, place) => point && hoverLabel(`${name}, ${periods[place].name}`, point);
  return {
    band: { ...common, ...intervalBand(points), fillcolor: `${color}26` },
    bars: {
      ...common,
      type: "bar",
      yaxis: "y2",
      y: points.map((point) => point?.posts ?? 0),
      marker: { color },
      hoverinfo: "none",
    },
    line: {
      ...common,
      mode: "lines",
      y: points.map((point) => (hasInterval(point) ? point.net : null)),
      line: { color, dash, width: 1.6 },
      hoverinfo: "skip",
    },
    marks: {
      ...common,
      mode: "markers",
      y: points.map((point) => point?.net ?? null),
      showlegend: true,
      marker: {
        color,
        size: periods.length > 100 ? 4 : 7,
        symbol: points.map((point) => (point?.low === null ? `${symbol}-open` : symbol)),
      },
      hoverinfo: "text",
      text: points.map(hoverText),
    },
  };
}

// Return what lies behind the lines: a dotted line wherever tdsc's rules changed, and a highlight
// on `quotedDays`, which are a first and a last day, or null.
function backgroundShapes(periods, quotedDays) {
  const fullHeight = { yref: "paper", y0: 0, y1: 1, layer: "below" };
  const shapes = DATA.newRules
    .map((day) => periods.findIndex(({ first, last }) => first <= day && day <= last))
    .filter((place) => place >= 0)
    .map((place) => ({
      ...fullHeight,
      type: "line",
      x0: place,
      x1: place,
      line: { color: INK, width: 1, dash: "dot" },
    }));
  const isQuoted = ({ first, last }) =>
    quotedDays && quotedDays[0] <= last && first <= quotedDays[1];
  if (periods.some(isQuoted)) {
    const x0 = periods.findIndex(isQuoted) - 0.5;
    const x1 = periods.findLastIndex(isQuoted) + 0.5;
    shapes.push({ ...fullHeight, type: "rect", x0, x1, fillcolor: HIGHLIGHT, line: { width: 0 } });
  }
  return shapes;
}

// Draw net sentiment over time as lines, above bars for the numbers of posts.
// The periods and lines are those of `trendOf`. `onClick` is called with a clicked period.
function drawTrend(container, { periods, lines }, quotedDays, onClick) {
  const tracesByLine = lines.map((line, index) => tracesOfLine(line, index, periods));
  // All bands come first, so that none covers another line's marks.
  const traces = ["band", "bars", "line", "marks"].flatMap((layer) =>
    tracesByLine.map((ofLine) => ofLine[layer]),
  );
  const mostTicks = container.clientWidth < NARROW_CHART_PIXELS ? 4 : 8;
  const periodsPerTick = Math.ceil(periods.length / mostTicks);
  const tickvals = [...periods.keys()].filter((place) => place % periodsPerTick === 0);
  const layout = {
    margin: { l: 48, r: 16, t: 6, b: 44 },
    hovermode: "x",
    barmode: "stack",
    showlegend: true,
    legend: {
      orientation: "h",
      x: 0,
      y: 1,
      yanchor: "bottom",
      traceorder: "normal",
      itemclick: false,
      itemdoubleclick: false,
    },
    shapes: backgroundShapes(periods, quotedDays),
    xaxis: {
      range: [-0.5, periods.length - 0.5],
      tickvals,
      ticktext: tickvals.map((place) => tickLabel(periods[place].name)),
      tickangle: 0,
      anchor: "y2",
      showgrid: false,
      zeroline: false,
      fixedrange: true,
    },
    yaxis: { ...NET_AXIS, domain: [0.26, 1] },
    yaxis2: {
      domain: [0, 0.2],
      nticks: 3,
      tickformat: ",d",
      rangemode: "tozero",
      fixedrange: true,
    },
  };
  plot(container, traces, layout, (point) => onClick(periods[point.x]));
}
