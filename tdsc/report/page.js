"use strict";

const { lastDay, targets, periods, series, quotes, newRules } = JSON.parse(byId("content").textContent);
const [POSITIVE, NEGATIVE, GREY, INK] = ["#0072b2", "#c2500a", "#9aa3ad", "#1b1f24"];
const DAY = 86_400_000;
const QUOTES_OF_A_SIDE = 3;

function byId(id) {
  return document.getElementById(id);
}

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

// Plotly reads tags in its labels.
function asLabel(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function shortened(text, most) {
  const [letters, half] = [[...text], most / 2];
  return letters.length > most ? [...letters.slice(0, half), "…", ...letters.slice(1 - half)].join("") : text;
}

function signed(number) {
  return (number < 0 ? "−" : "+") + Math.abs(number).toFixed(2);
}

function described(net, low, high, posts, authors) {
  const interval = low === null ? "" : ` (${signed(low)} to ${signed(high)})`;
  const counts = `${posts.toLocaleString("en")} posts, ${authors.toLocaleString("en")} authors`;
  return `${signed(net)}${interval}<br>${counts}`;
}

function draw(place, traces, layout, onClick) {
  const plain = { showlegend: false, dragmode: false, font: { family: "system-ui, sans-serif", size: 13 } };
  Plotly.newPlot(place, traces, { ...plain, ...layout }, { displayModeBar: false, responsive: true });
  place.on("plotly_click", ({ points }) => {
    onClick(points[0]);
    byId("posts").scrollIntoView({ behavior: "smooth" });
  });
}

function netAxis() {
  const ticks = { tickvals: [-1, -0.5, 0, 0.5, 1], ticktext: ["−1", "", "0", "", "+1"] };
  return { ...ticks, range: [-1.05, 1.05], zerolinecolor: GREY, fixedrange: true };
}

function chosenPeriod() {
  const [, firstDay, ranking] = periods[byId("period").selectedIndex];
  return { firstDay, ranking };
}

function drawRanking() {
  const { firstDay, ranking } = chosenPeriod();
  const place = byId("ranking");
  const rows = ranking.map((_, row) => row);
  const dots = [[POSITIVE, (net) => net >= 0], [NEGATIVE, (net) => net < 0]].map(([color, isOwn]) => {
    const own = rows.filter((row) => isOwn(ranking[row][1]));
    const each = (read) => own.map((row) => read(...ranking[row]));
    return {
      mode: "markers", y: own, x: each((_, net) => net), hoverinfo: "text",
      marker: { color, size: 10, symbol: each((_, net, low) => (low === null ? "circle-open" : "circle")) },
      error_x: {
        color, width: 0, symmetric: false,
        array: each((_, net, low, high) => (high ?? net) - net),
        arrayminus: each((_, net, low) => net - (low ?? net)),
      },
      text: each((target, net, low, high, _, posts, authors) =>
        `${asLabel(target)}<br>${described(net, low, high, posts, authors)}`),
    };
  });
  const room = place.clientWidth < 500 ? 16 : 32;
  const ticktext = ranking.map(([target, net]) => `${asLabel(shortened(target, room))}  <b>${signed(net)}</b>`);
  place.style.height = `${50 + 22 * rows.length}px`;
  draw(place, dots, {
    margin: { l: 0, r: 30, t: 28, b: 8 },
    xaxis: { ...netAxis(), side: "top", tickangle: 0, ticktext: ["−1 against", "", "0", "", "+1 for"] },
    yaxis: { tickvals: rows, ticktext, range: [rows.length - 0.5, -0.5], automargin: true, zeroline: false, fixedrange: true },
  }, ({ y }) => showQuotes(targets.indexOf(ranking[y][0]), firstDay, lastDay));
  document.querySelectorAll(".numbers").forEach((table, index) => {
    table.hidden = index !== byId("period").selectedIndex;
  });
}

function drawTrend(place, target, range) {
  const { date, net_sentiment: net, ci_low: low, ci_high: high, posts, authors } = series[target];
  const bars = { type: "bar", x: date, width: DAY, hoverinfo: "skip" };
  const sure = net.map((value, day) => (low[day] === null ? null : value));
  const inRange = posts.filter((_, day) => range[0] <= Date.parse(date[day]) && Date.parse(date[day]) <= range[1]);
  const step = Math.ceil((range[1] - range[0]) / DAY / 5) * DAY;
  draw(place, [
    { ...bars, base: low, y: high.map((value, day) => value - low[day]), marker: { color: "#c5dcee" } },
    { ...bars, y: posts, yaxis: "y2", width: 0.85 * DAY, marker: { color: GREY } },
    { mode: "lines", x: date, y: sure, hoverinfo: "skip", line: { color: INK, width: 1.3 } },
    {
      mode: "markers", x: date, y: net, hoverinfo: "text",
      marker: { color: INK, size: inRange.length > 120 ? 3 : 5, symbol: low.map((value) => (value === null ? "circle-open" : "circle")) },
      text: date.map((day, at) => `${day}<br>${described(net[at], low[at], high[at], posts[at], authors[at])}`),
    },
  ], {
    margin: { l: 44, r: 16, t: 6, b: 42 }, hovermode: "x", barmode: "overlay",
    shapes: newRules.map((day) => ({ type: "line", x0: day, x1: day, yref: "paper", y0: 0, y1: 1, line: { color: INK, width: 1, dash: "dot" } })),
    xaxis: { type: "date", range, dtick: step, tickformat: "%e %b", tickangle: 0, anchor: "y2", showgrid: false, fixedrange: true },
    yaxis: { ...netAxis(), domain: [0.28, 1] },
    yaxis2: { domain: [0, 0.2], range: [0, Math.max(1, ...inRange)], tickvals: [Math.max(1, ...inRange)], tickformat: ",d", fixedrange: true },
  }, ({ pointIndex }) => showQuotes(target, date[pointIndex], date[pointIndex]));
}

function drawTrends() {
  const [first, last] = [byId("from").value || byId("from").min, byId("to").value || lastDay].sort();
  const range = [Date.parse(first) - DAY / 2, Date.parse(last) + DAY / 2];
  const boxes = [...byId("chosen").querySelectorAll("input")];
  byId("panels").querySelectorAll(".js-plotly-plot").forEach((plot) => Plotly.purge(plot));
  byId("panels").replaceChildren();
  const places = boxes.flatMap((box, target) => {
    if (!box.checked) return [];
    const [panel, place] = [element("div", ""), element("div", "", { style: "height: 250px" })];
    panel.append(element("h3", targets[target]), place);
    byId("panels").append(panel);
    return [[place, target]];
  });
  for (const [place, target] of places) drawTrend(place, target, range);
}

function quoteItem([, day, net, text, source, isLink]) {
  const item = element("li", "");
  const origin = isLink
    ? element("a", `Open the post of ${day}`, { href: source, target: "_blank", rel: "noreferrer" })
    : element("small", `Post ${source}, ${day}`);
  item.append(element("b", signed(net)), " ", element("bdi", text), " ", origin);
  return item;
}

function showQuotes(target, first, last) {
  byId("quoted").selectedIndex = target;
  byId("quoted-days").textContent = first === last ? `on ${first}` : `from ${first} to ${last}`;
  const own = quotes.filter(([name, day]) => name === targets[target] && first <= day && day <= last);
  for (const [id, sign] of [["most-positive", 1], ["most-negative", -1]]) {
    const strongest = own.filter((quote) => sign * quote[2] > 0).sort((a, b) => sign * (b[2] - a[2]));
    const items = strongest.slice(0, QUOTES_OF_A_SIDE).map(quoteItem);
    byId(id).replaceChildren(...(items.length ? items : [element("li", "None in this report.")]));
  }
}

function showQuotesOfPeriod() {
  showQuotes(byId("quoted").selectedIndex, chosenPeriod().firstDay, lastDay);
}

byId("period").addEventListener("change", drawRanking);
for (const id of ["period", "quoted"]) byId(id).addEventListener("change", showQuotesOfPeriod);
for (const id of ["from", "to", "chosen"]) byId(id).addEventListener("change", drawTrends);
drawRanking();
drawTrends();
showQuotesOfPeriod();
