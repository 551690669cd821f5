// One function for each part of the page, which draws it from the view.

const QUOTES_OF_A_SIDE = 3;
const RANKING_COLUMNS = ["target", "net_sentiment", "ci_low", "ci_high", "net_sentiment_by_author", "net_sentiment_original",
  "posts", "authors", "labels", "net_sentiment_audited", "audited_ci_low", "audited_ci_high"];

function targetCalled(name) {
  return DATA.targets[NAMES.indexOf(name)];
}

function command(...words) {
  return element("code", { className: "command" }, ["tdsc", ...words].join(" "));
}

function button(onclick, ...children) {
  return element("button", { type: "button", className: "link", onclick }, ...children);
}

function goTo(id) {
  byId(id).focus({ preventScroll: true });
  byId(id).scrollIntoView();
}

function showControls(view) {
  const values = { period: view.period.name, from: view.from, to: view.to, per: view.chosenStep };
  for (const [id, value] of Object.entries(values)) {
    if (byId(id).value !== value) byId(id).value = value;
  }
  for (const select of document.querySelectorAll("select.target")) select.selectedIndex = NAMES.indexOf(view.target);
  byId("against").selectedIndex = NAMES.indexOf(view.against);
  NAMES.forEach((name, index) => {
    byId("against").options[index].disabled = name === view.target;
    const box = byId("chosen").querySelectorAll("input")[index];
    box.checked = view.lines.includes(name);
    box.disabled = !box.checked && view.lines.length === MOST_LINES;
  });
  byId("per").querySelector("[value=hour]").disabled = !view.hasHours;
  byId("groups").checked = view.isSplit;
  [byId("chosen").hidden, byId("split").hidden] = [view.isSplit, !view.isSplit];
  for (const part of document.querySelectorAll("[data-step]")) part.hidden = part.dataset.step !== view.step;
  byId("unknown").hidden = !view.unknown.length;
  byId("unknown").textContent = `⚠ The address names ${view.unknown.join(", ")}, which this report does not have.`;
}

function showRanking({ period }) {
  const choose = (target) => {
    change({ target });
    goTo("answers");
  };
  const silent = NAMES.filter((name) => !period.ranking.some((row) => row.target === name));
  byId("silent").hidden = !silent.length;
  byId("silent").replaceChildren("Named in no post of this period: ", named(silent.join(", ")), ".");
  drawRanking(byId("ranking"), period.ranking, choose);
  fillTable(
    byId("numbers"), `${period.name}, ${between(period.firstDay, DATA.lastDay)}`,
    ["Target", "Net sentiment", "95% interval", "With one vote for each author", "Without retweets and copies", "Posts", "Authors", "Audited", "Its 95% interval"],
    period.ranking.map((row) => [
      button(() => choose(row.target), named(row.target)), signed(row.net_sentiment), interval(row.ci_low, row.ci_high),
      signed(row.net_sentiment_by_author), signed(row.net_sentiment_original), counted(row.posts), counted(row.authors),
      signed(row.net_sentiment_audited), interval(row.audited_ci_low, row.audited_ci_high),
    ]),
  );
}

function saveRanking({ period }) {
  const rows = period.ranking.map((row) => [period.firstDay, DATA.lastDay, ...RANKING_COLUMNS.map((key) => row[key])]);
  saveCsv(`ranking-${DATA.lastDay}.csv`, [["from", "to", ...RANKING_COLUMNS], ...rows]);
}

function answer(sentences, otherwise) {
  if (!sentences) return [element("p", {}, ...otherwise)];
  return sentences.map((words) => element("p", { className: words.startsWith("Not audited") ? "aside" : "" }, words));
}

function showDifferences({ period, target, against }) {
  const [one, other] = [target, against].map((name) => NAMES.indexOf(name));
  const isNamed = (name) => period.ranking.some((row) => row.target === name);
  const silent = [target, against].find((name) => name !== undefined && !isNamed(name));
  const range = `--from ${period.firstDay} --to ${DATA.lastDay}`;
  let why = ["There is no other target."];
  if (silent !== undefined) why = ["No post of this period names ", named(silent), "."];
  else if (other >= 0) why = ["This pair was not worked out. Run ", command("compare STORE --target", DATA.targets[one].inShell, "--against", DATA.targets[other].inShell, range)];
  byId("answer-days").textContent = `${period.name}, ${between(period.firstDay, DATA.lastDay)}`;
  byId("difference").replaceChildren(...answer(period.differences[`${Math.min(one, other)} ${Math.max(one, other)}`], why));
  byId("change-heading").textContent = `Has it changed since the period before${period.before ? `, ${between(...period.before)}` : ""}?`;
  const nothing = period.before ? "One of the two periods has no post on it." : "Choose a shorter period to compare it with the one before.";
  byId("change").replaceChildren(...answer(period.changes[one], [nothing]));
}

function showTrust({ period, target }) {
  const { audit, isWatched, inShell } = targetCalled(target);
  const row = period.ranking.find((each) => each.target === target);
  const audited = (x) => `${signed(x.net_sentiment_audited)}, 95% interval ${interval(x.audited_ci_low, x.audited_ci_high)}, on ${counted(x.labels, "label")}`;
  const lines = [];
  if (row?.unaudited === null) {
    lines.push([`Audited for this period: ${audited(row)}. The model alone says ${signed(row.net_sentiment)}.`]);
  } else if (row) {
    const figure = `${signed(row.net_sentiment)}${row.ci_low === null ? "" : `, 95% interval ${interval(row.ci_low, row.ci_high)}`}`;
    lines.push([`Not audited for this period (${row.unaudited}). The model says ${figure}. An interval allows for who posted. Only an audit allows for the model's own error, which can be far larger.`]);
  }
  if (audit) {
    const result = audit.unaudited ? `gives no figure (${audit.unaudited})` : `gives ${audited(audit)}, where the model says ${signed(audit.net_sentiment)}`;
    const agreement = audit.agreement === null ? "" : ` The model agrees with ${Math.round(100 * audit.agreement)}% of the labels.`;
    const passed = audit.passed_over ? ` ${counted(audit.passed_over, "drawn post")} got no label, which widens the interval.` : "";
    lines.push([`The audit of posts ${between(audit.first_day, audit.last_day)} ${result}.${agreement}${passed} Labeller: `, named(audit.labellers ?? "not recorded"), "."]);
  }
  const range = `--from ${period.firstDay} --to ${DATA.lastDay}`;
  if (!row) lines.unshift(["No post of this period names it."]);
  else if (row.unaudited) lines.push(["To audit this period, run ", command("audit STORE --draw 100 --output sheet.csv --target", inShell, range)]);
  if (!isWatched) lines.push(["It is on no watchlist, so a post counts only where this spelling was taken for a name."]);
  byId("trust").replaceChildren(...lines.map((parts) => element("p", {}, ...parts)));
}

// The periods of the chosen days, and for each line a point or nothing in each of them.
function trendOf({ step, from, to, lines, isSplit, target }) {
  const { axis, points } = DATA.series[step];
  const periods = axis
    .map(([name, first, last], at) => ({ at, name, first, last }))
    .filter(({ first, last }) => from <= last && first <= to);
  const line = (name, whose, part) => {
    const own = new Map(points[NAMES.indexOf(whose)][part].map(([at, net, low, high, posts, authors]) => [at, { net, low, high, posts, authors }]));
    return { name, target: whose, points: periods.map(({ at }) => own.get(at)) };
  };
  return { periods, lines: isSplit ? DATA.groups.map((name, index) => line(name, target, index + 1)) : lines.map((name) => line(name, name, 0)) };
}

function choosePeriod({ first, last }) {
  const { target, lines, isSplit } = currentView();
  change({ day: first === last ? first : `${first}/${last}`, target: isSplit || lines.includes(target) ? target : lines[0] });
  goTo("posts");
}

function showTrend(view) {
  drawTrend(byId("trend"), trendOf(view), view.day, choosePeriod);
}

function showTableOfDays(view) {
  const { periods, lines } = trendOf(view);
  const cells = (point) => (point ? [signed(point.net), interval(point.low, point.high), counted(point.posts)] : ["–", "–", "0"]);
  const heading = ({ name, first, last }) => (view.step === "week" ? `${first} to ${last}` : name.replace(/T(.{5})(.*)/, " $1 (UTC$2)"));
  fillTable(
    byId("days"), `Net sentiment by the ${view.step}. Choose a row to read its posts.`,
    [view.step[0].toUpperCase() + view.step.slice(1), ...lines.flatMap(({ name }) => [named(name), "95% interval", "Posts"])],
    periods.map((period, at) => [button(() => choosePeriod(period), heading(period)), ...lines.flatMap(({ points }) => cells(points[at]))]),
  );
  const [one, other] = (view.isSplit ? [view.target] : view.lines).map((name) => targetCalled(name).inShell);
  const question = view.isSplit ? `--by ${DATA.byInShell}` : other ? `--against ${other}` : "--split-at TIME";
  const range = `--from ${view.from} --to ${view.to}`;
  const commands = [["To test a difference over these days, run ", command("compare STORE --target", one, question, range)]];
  if (DATA.series.hour && !view.hasHours && view.step !== "week") {
    commands.push([`This file has hours from ${DATA.series.hour.axis[0][1]} on. For earlier ones, run `, command("report STORE --output hours.html", range)]);
  }
  byId("commands").replaceChildren(...(one ? commands : []).map((parts) => element("p", {}, ...parts)));
}

function saveTrend(view) {
  const { periods, lines } = trendOf(view);
  const rows = lines.flatMap(({ name, target, points }) => points.flatMap((point, at) => (
    point ? [[periods[at].name, target, ...(view.isSplit ? [name] : []), point.net, point.low, point.high, point.posts, point.authors]] : [])));
  const header = ["period", "target", ...(view.isSplit ? [DATA.by] : []), "net_sentiment", "ci_low", "ci_high", "posts", "authors"];
  saveCsv(`${view.step}s-${view.from}-${view.to}.csv`, [header, ...rows]);
}

function quoteItem([, day, net, text, source, isLink]) {
  const origin = isLink
    ? element("a", { href: source, target: "_blank", rel: "noreferrer" }, `Open the post of ${day}`)
    : element("small", {}, `Post ${source}, ${day}`);
  return element("li", {}, element("b", {}, signed(net)), " ", named(text), " ", origin);
}

function showQuotes({ period, target, day }) {
  const [first, last] = day ?? [period.firstDay, DATA.lastDay];
  const isWithin = (each) => first <= each && each <= last;
  const { daysWithPostsLeftOut, inShell } = targetCalled(target);
  const isWhole = !day || !daysWithPostsLeftOut.some(isWithin);
  const own = DATA.quotes.filter(([whose, when]) => NAMES[whose] === target && isWithin(when));
  const { axis, points } = DATA.series.day;
  const isNamed = points[NAMES.indexOf(target)][0].some(([at]) => isWithin(axis[at][0]));
  byId("quoted-days").textContent = between(first, last);
  byId("whole-period").hidden = !day;
  for (const [id, side, isPositive] of [["most-positive", "positive", true], ["most-negative", "negative", false]]) {
    const items = own.filter((quote) => quote.at(-1) === isPositive).slice(0, QUOTES_OF_A_SIDE).map(quoteItem);
    if (isWhole && items.length < QUOTES_OF_A_SIDE) {
      items.push(element("li", { className: "aside" }, isNamed ? `The model read no ${items.length ? "other text" : "post"} of these days as ${side}.` : "No post of these days names it."));
    }
    byId(id).replaceChildren(...items);
  }
  byId("left-out").hidden = isWhole;
  byId("left-out").replaceChildren(
    "Some of the strongest posts of these days are left out, to keep this file small. To read them, run ",
    command("report STORE --output day.html --target", inShell, `--from ${first} --to ${last}`),
  );
}
