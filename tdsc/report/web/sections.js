// Fills in the sections of page.html. Each `show` function draws one from the view of state.js.

const QUOTES_OF_A_SIDE = 3;

// Return the entry of DATA.targets that has this name.
function targetCalled(name) {
  return DATA.targets[NAMES.indexOf(name)];
}

// Return the target's row in the period's ranking, or undefined if no post of the period names it.
function rankingRow(period, name) {
  return period.ranking.find((row) => row.target === name);
}

// Return the options of a tdsc command that choose these days.
function rangeOptions(first, last) {
  return `--from ${first} --to ${last}`;
}

// Return a period's name with its days, such as "Last day, on 2020-11-03".
function periodCaption(period) {
  return `${period.name}, ${formatDays(period.firstDay, DATA.lastDay)}`;
}

// Set every control to what the view says, and warn of names in the address that are unknown.
function showControls(view) {
  const values = { period: view.period.name, from: view.from, to: view.to, per: view.chosenStep };
  for (const [id, value] of Object.entries(values)) {
    if (byId(id).value !== value) byId(id).value = value;
  }
  for (const select of document.querySelectorAll("select.target"))
    select.selectedIndex = NAMES.indexOf(view.target);
  byId("against").selectedIndex = NAMES.indexOf(view.against);
  const boxes = byId("chosen").querySelectorAll("input");
  for (const [index, name] of NAMES.entries()) {
    byId("against").options[index].disabled = name === view.target;
    boxes[index].checked = view.lines.includes(name);
    boxes[index].disabled = !boxes[index].checked && view.lines.length === MOST_LINES;
  }
  byId("per").querySelector("[value=hour]").disabled = !view.hasHours;
  byId("groups").checked = view.isSplit;
  byId("chosen").hidden = view.isSplit;
  byId("split").hidden = !view.isSplit;
  for (const part of document.querySelectorAll("[data-step]"))
    part.hidden = part.dataset.step !== view.step;
  byId("unknown").hidden = !view.unknown.length;
  byId("unknown").textContent =
    `⚠ The link that you opened names ${view.unknown.join(", ")}, which this report does not have.`;
}

// Show the period's ranking as a chart and a table, and list the targets that it has no post on.
function showRanking({ period }) {
  const chooseTarget = (target) => {
    changeView({ target });
    goTo("answers");
  };
  const silent = NAMES.filter((name) => !rankingRow(period, name));
  byId("silent").hidden = !silent.length;
  byId("silent").replaceChildren(
    "No post of this period names: ",
    isolated(silent.join(", ")),
    ".",
  );
  drawRanking(byId("ranking"), period.ranking, chooseTarget);
  fillTable(
    byId("numbers"),
    periodCaption(period),
    [
      "Target",
      "Net sentiment",
      "95% interval",
      "Counting each author once",
      "Without retweets and copies",
      "Posts",
      "Authors",
      "Corrected by an audit",
      "Its 95% interval",
    ],
    period.ranking.map((row) => [
      linkButton(() => chooseTarget(row.target), isolated(row.target)),
      signed(row.net_sentiment),
      formatInterval(row.ci_low, row.ci_high),
      signed(row.net_sentiment_by_author),
      signed(row.net_sentiment_original),
      formatCount(row.posts),
      formatCount(row.authors),
      signed(row.net_sentiment_audited),
      formatInterval(row.audited_ci_low, row.audited_ci_high),
    ]),
  );
}

// Return a comparison's sentences as paragraphs, or if there are none, the reason `whyNone`.
function comparisonParagraphs(sentences, whyNone) {
  if (!sentences) return paragraphs([whyNone]);
  return sentences.map((sentence) =>
    element("p", { className: sentence.startsWith("Not audited") ? "aside" : "" }, sentence),
  );
}

// Return the parts of a sentence on why the report would have no comparison of these two targets.
function whyNotCompared(period, target, against) {
  const silent = [target, against].find((name) => name !== undefined && !rankingRow(period, name));
  if (silent !== undefined) return ["No post of this period names ", isolated(silent), "."];
  if (against === undefined) return ["There is no other target."];
  return [
    "This report does not compare these two. To compare them, run ",
    command(
      "compare STORE --target",
      targetCalled(target).inShell,
      "--against",
      targetCalled(against).inShell,
      rangeOptions(period.firstDay, DATA.lastDay),
    ),
  ];
}

// Show how the target differs from another one, and how it has changed since the period before.
function showDifferences({ period, target, against }) {
  const one = NAMES.indexOf(target);
  const other = NAMES.indexOf(against);
  const difference = period.differences[`${Math.min(one, other)} ${Math.max(one, other)}`];
  byId("answer-days").textContent = periodCaption(period);
  byId("difference").replaceChildren(
    ...comparisonParagraphs(difference, whyNotCompared(period, target, against)),
  );
  const daysBefore = period.before ? `, ${formatDays(...period.before)}` : "";
  const whyNoChange = period.before
    ? "One of the two periods has no post on it."
    : "Choose a shorter period to compare it with the one before.";
  byId("change-heading").textContent = `Has it changed since the period before${daysBefore}?`;
  byId("change").replaceChildren(...comparisonParagraphs(period.changes[one], [whyNoChange]));
}

// Return an audited net sentiment with its interval and its number of labels, in words.
function auditedFigure({ net_sentiment_audited, audited_ci_low, audited_ci_high, labels }) {
  const interval = formatInterval(audited_ci_low, audited_ci_high);
  const sample = formatCount(labels, "labelled post");
  return `${signed(net_sentiment_audited)}, 95% interval ${interval}, from ${sample}`;
}

// Return sentences on whether a row of the ranking is audited, with the figure to go by.
function trustInPeriod(row) {
  if (!row) return "No post of this period names it.";
  const net = signed(row.net_sentiment);
  if (row.unaudited === null) {
    return `Audited for this period: ${auditedFigure(row)}. The model alone says ${net}.`;
  }
  const interval =
    row.ci_low === null ? "" : `, 95% interval ${formatInterval(row.ci_low, row.ci_high)}`;
  return (
    `Not audited for this period (${row.unaudited}). The model says ${net}${interval}. ` +
    "The model's mistakes can make that wrong by far more than an interval suggests. " +
    "Only an audit measures them."
  );
}

// Return the parts of a paragraph on a target's audit, over all the days that it covers.
function auditSummary(audit) {
  const result = audit.unaudited
    ? `gives no figure (${audit.unaudited})`
    : `gives ${auditedFigure(audit)}, where the model says ${signed(audit.net_sentiment)}`;
  const agreement =
    audit.agreement === null
      ? ""
      : ` The model agrees with ${Math.round(100 * audit.agreement)}% of the labels.`;
  const days = formatDays(audit.first_day, audit.last_day);
  const skippedPosts = formatCount(audit.passed_over, "post");
  const skipped = audit.passed_over
    ? ` The labeller skipped ${skippedPosts} of the sample, which widens the interval.`
    : "";
  return [
    `The audit of posts ${days} ${result}.${agreement}${skipped} Labeller: `,
    isolated(audit.labellers ?? "not recorded"),
    ".",
  ];
}

// Show how far the target's figure can be trusted: its audit, or the command that starts one.
function showTrust({ period, target }) {
  const { audit, isWatched, inShell } = targetCalled(target);
  const row = rankingRow(period, target);
  const lines = [[trustInPeriod(row)]];
  if (audit) lines.push(auditSummary(audit));
  if (row?.unaudited) {
    const options = rangeOptions(period.firstDay, DATA.lastDay);
    lines.push([
      "To audit this period, run ",
      command("audit STORE --draw 100 --output sheet.csv --target", inShell, options),
    ]);
  }
  if (!isWatched) {
    lines.push([
      "It is on no watchlist, so a post counts only if it uses this spelling " +
        "and tdsc recognised that as a name.",
    ]);
  }
  byId("trust").replaceChildren(...paragraphs(lines));
}

// Return the chart's periods and its lines: one for each chosen target, or for each group of one.
// A line has a point for each period, which is undefined where it has no post.
function trendOf({ step, from, to, lines, isSplit, target }) {
  const periods = periodsWithin(step, from, to);
  // Among a target's lists of points, the first is for all its posts, and the groups' follow.
  const lineOf = (name, itsTarget, list) => {
    const stored = DATA.series[step].points[NAMES.indexOf(itsTarget)][list];
    const byPlace = new Map(
      stored.map(([place, net, low, high, posts, authors]) => [
        place,
        { net, low, high, posts, authors },
      ]),
    );
    return { name, target: itsTarget, points: periods.map(({ place }) => byPlace.get(place)) };
  };
  if (isSplit)
    return { periods, lines: DATA.groups.map((group, index) => lineOf(group, target, index + 1)) };
  return { periods, lines: lines.map((name) => lineOf(name, name, 0)) };
}

// Go to the posts of one period of the chart, for a target that the chart shows.
function quotePeriod({ first, last }) {
  const { target, lines, isSplit } = currentView();
  const isCharted = isSplit || lines.includes(target);
  changeView({
    day: first === last ? first : `${first}/${last}`,
    target: isCharted ? target : lines[0],
  });
  goTo("posts");
}

// Show the chart over time.
function showTrend(view) {
  drawTrend(byId("trend"), trendOf(view), view.day, quotePeriod);
}

// Show the figures of the chart over time as a table, with a row for each period.
function showTrendTable(view) {
  const { periods, lines } = trendOf(view);
  const cells = (point) =>
    point
      ? [signed(point.net), formatInterval(point.low, point.high), formatCount(point.posts)]
      : ["–", "–", "0"];
  // An hour such as 2020-11-03T21:00-05:00 becomes "2020-11-03 21:00 (UTC-05:00)".
  const heading = ({ name, first, last }) =>
    view.step === "week" ? `${first} to ${last}` : name.replace(/T(.{5})(.*)/, " $1 (UTC$2)");
  const stepTitle = view.step[0].toUpperCase() + view.step.slice(1);
  fillTable(
    byId("days"),
    `Net sentiment by the ${view.step}. Choose a row to read its posts.`,
    [stepTitle, ...lines.flatMap(({ name }) => [isolated(name), "95% interval", "Posts"])],
    periods.map((period, index) => [
      linkButton(() => quotePeriod(period), heading(period)),
      ...lines.flatMap(({ points }) => cells(points[index])),
    ]),
  );
}

// Show the commands that test what the chart shows, or that give hours which this file lacks.
function showTrendCommands(view) {
  const charted = view.isSplit ? [view.target] : view.lines;
  const [one, other] = charted.map((name) => targetCalled(name).inShell);
  if (!one) {
    byId("commands").replaceChildren();
    return;
  }
  let question = "--split-at TIME";
  if (view.isSplit) question = `--by ${DATA.byInShell}`;
  else if (other) question = `--against ${other}`;
  const options = rangeOptions(view.from, view.to);
  const lines = [
    [
      "To test a difference over these days, run ",
      command("compare STORE --target", one, question, options),
    ],
  ];
  if (DATA.series.hour && !view.hasHours && view.step !== "week") {
    lines.push([
      `This report has figures by the hour only from ${firstDayWithHours()} on. ` +
        "For earlier ones, run ",
      command("report STORE --output hours.html", options),
    ]);
  }
  byId("commands").replaceChildren(...paragraphs(lines));
}

// Return the target's quotes, the strongest first, from the days for which `isWithin` is true.
function quotesOf(target, isWithin) {
  return DATA.quotes
    .filter(([place, day]) => NAMES[place] === target && isWithin(day))
    .map(([, day, net, text, source, isLink, isPositive]) => ({
      day,
      net,
      text,
      source,
      isLink,
      isPositive,
    }));
}

// Return a quoted post as an item of a list, with its link or its id.
function quoteItem({ day, net, text, source, isLink }) {
  const origin = isLink
    ? element("a", { href: source, target: "_blank", rel: "noreferrer" }, `Open the post of ${day}`)
    : element("small", {}, `Post ${source}, ${day}`);
  return element("li", {}, element("b", {}, signed(net)), " ", isolated(text), " ", origin);
}

// Show the target's most positive and most negative posts, or say why there are fewer than usual.
function showQuotes({ period, target, day }) {
  const [first, last] = day ?? [period.firstDay, DATA.lastDay];
  const isWithin = (each) => first <= each && each <= last;
  const { daysWithPostsLeftOut, inShell } = targetCalled(target);
  // The file always has a whole period's strongest posts, but may lack those of single days.
  const isComplete = !day || !daysWithPostsLeftOut.some(isWithin);
  const quotes = quotesOf(target, isWithin);
  const { axis, points } = DATA.series.day;
  const hasPosts = points[NAMES.indexOf(target)][0].some(([place]) => isWithin(axis[place][0]));
  byId("quoted-days").textContent = formatDays(first, last);
  byId("whole-period").hidden = !day;
  for (const side of ["positive", "negative"]) {
    const items = quotes
      .filter(({ isPositive }) => isPositive === (side === "positive"))
      .slice(0, QUOTES_OF_A_SIDE)
      .map(quoteItem);
    if (isComplete && items.length < QUOTES_OF_A_SIDE) {
      const which = items.length ? "other text" : "post";
      const whyFewer = hasPosts
        ? `The model read no ${which} of these days as ${side}.`
        : "No post of these days names it.";
      items.push(element("li", { className: "aside" }, whyFewer));
    }
    byId(`most-${side}`).replaceChildren(...items);
  }
  byId("left-out").hidden = isComplete;
  byId("left-out").replaceChildren(
    "Some of the strongest posts of these days are left out, to keep this file small. " +
      "To read them, run ",
    command("report STORE --output day.html --target", inShell, rangeOptions(first, last)),
  );
}
