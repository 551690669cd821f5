// What the page shows, the "view", is kept in the address after "#" and nowhere else.
// A control changes the address, and the whole page is drawn from that.

// Made by page_data.py.
const DATA = JSON.parse(document.getElementById("content").textContent);
const NAMES = DATA.targets.map((target) => target.name);
const MOST_LINES = 6;
const DAYS_CHARTED_BY_DEFAULT = 90;
// Unless the reader chooses, the chart takes the finest step that suits its number of days.
const MOST_DAYS_BY_STEP = { hour: 3, day: 120, week: Infinity };
const MILLISECONDS_IN_A_DAY = 86_400_000;

// Return whether the text is a day, as YYYY-MM-DD, that lies within the report.
function isReportDay(text) {
  const isWellFormed = /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));
  return isWellFormed && DATA.firstDay <= text && text <= DATA.lastDay;
}

// Return the keys and values after the address's "#".
function addressParameters() {
  return new URLSearchParams(location.hash.slice(1));
}

// Return the value if it is among the allowed ones, and else undefined.
function ifAmong(value, allowed) {
  return allowed.includes(value) ? value : undefined;
}

// Return the view, which is the period, targets and chart that the page's address asks for.
// Whatever the address lacks, or names and this report does not have, takes its default.
function currentView() {
  const given = addressParameters();
  const periodCalled = (name) => DATA.periods.find((period) => period.name === name);
  const target = ifAmong(given.get("target"), NAMES) ?? DATA.rivals[0] ?? NAMES[0];
  const others = NAMES.filter((name) => name !== target);
  const firstRival = DATA.rivals.find((name) => name !== target);
  const lines = given.has("line") ? given.getAll("line") : [...DATA.rivals, ...NAMES].slice(0, 2);
  const quotedDays = (given.get("day") ?? "").split("/");
  const givenNames = ["target", "against", "line"].flatMap((key) => given.getAll(key));
  return {
    period: periodCalled(given.get("period")) ?? periodCalled("Last 7 days") ?? DATA.periods.at(-1),
    target,
    against: ifAmong(given.get("against"), others) ?? firstRival ?? others[0],
    ...chartRange(given),
    lines: NAMES.filter((name) => lines.includes(name)).slice(0, MOST_LINES),
    isSplit: given.has("groups") && DATA.groups.length > 0,
    // The first and last day whose posts are quoted, or null for the whole period.
    day: quotedDays.every(isReportDay) ? [quotedDays[0], quotedDays.at(-1)] : null,
    unknown: givenNames.filter((name) => name && !NAMES.includes(name)),
  };
}

// Return the chart's first and last day and its step (hour, day or week), given the address's keys.
// `chosenStep` is empty unless the reader chose the step.
function chartRange(given) {
  const dayOr = (key, fallback) => (isReportDay(given.get(key)) ? given.get(key) : fallback);
  const [[defaultFrom]] = DATA.series.day.axis.slice(-DAYS_CHARTED_BY_DEFAULT);
  const [from, to] = [dayOr("from", defaultFrom), dayOr("to", DATA.lastDay)].sort();
  const dayCount = (Date.parse(to) - Date.parse(from)) / MILLISECONDS_IN_A_DAY + 1;
  const hasHours = Boolean(DATA.series.hour) && firstDayWithHours() <= from;
  const steps = hasHours ? ["hour", "day", "week"] : ["day", "week"];
  const chosenStep = ifAmong(given.get("per"), steps) ?? "";
  const step = chosenStep || steps.find((each) => dayCount <= MOST_DAYS_BY_STEP[each]);
  // A week's figure is of the whole week, so the range grows to whole weeks.
  const periods = periodsWithin(step, from, to);
  return { from: periods[0].first, to: periods.at(-1).last, step, chosenStep, hasHours };
}

// Return the first day that the report has by the hour. It must have some.
function firstDayWithHours() {
  const [[, firstDay]] = DATA.series.hour.axis;
  return firstDay;
}

// Return the hours, days or weeks that touch this range of days, each with its place on the axis.
function periodsWithin(step, from, to) {
  return DATA.series[step].axis
    .map(([name, first, last], place) => ({ place, name, first, last }))
    .filter(({ first, last }) => from <= last && first <= to);
}

// Return the day of a time in milliseconds, or the report's nearest day if it lies outside.
function nearestReportDay(time) {
  const day = new Date(time).toISOString().slice(0, 10);
  return [DATA.firstDay, day, DATA.lastDay].sort()[1];
}

// Move one end of the chart's range, "from" or "to", to this day.
// If it passes the other end, that moves too, so that the range keeps its length.
function changeRange(end, day) {
  const { from, to } = currentView();
  const time = Date.parse(day);
  const length = Date.parse(to) - Date.parse(from);
  if (Number.isNaN(time)) {
    render();
  } else if (end === "from") {
    changeView({
      from: nearestReportDay(time),
      to: day > to ? nearestReportDay(time + length) : to,
    });
  } else {
    changeView({
      from: day < from ? nearestReportDay(time - length) : from,
      to: nearestReportDay(time),
    });
  }
}

// Write these values into the address, and draw the page again.
// A value is a string, a list of strings, or null for the default.
function changeView(values) {
  const next = addressParameters();
  for (const [key, value] of Object.entries(values)) {
    next.delete(key);
    for (const each of [value ?? []].flat()) next.append(key, each);
  }
  if (`${next}` !== `${addressParameters()}`) history.pushState(null, "", `#${next}`);
  render();
}
