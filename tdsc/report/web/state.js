// The view lives in the address alone. A control changes the address, and all is drawn from that.

const DATA = JSON.parse(document.getElementById("content").textContent);
const NAMES = DATA.targets.map((target) => target.name);
const MOST_LINES = 6;
const MOST_DAYS = { hour: 3, day: 120 };
const DAY = 86_400_000;

function isDay(text) {
  return /^\d{4}-\d\d-\d\d$/.test(text) && DATA.firstDay <= text && text <= DATA.lastDay && !Number.isNaN(Date.parse(text));
}

function address() {
  return new URLSearchParams(location.hash.slice(1));
}

// What the address lacks, or has and this report does not, takes its default.
function currentView() {
  const given = address();
  const oneOf = (key, values) => (values.includes(given.get(key)) ? given.get(key) : undefined);
  const period = DATA.periods.find(({ name }) => name === given.get("period"))
    ?? DATA.periods.find(({ name }) => name === "Last 7 days") ?? DATA.periods.at(-1);
  const target = oneOf("target", NAMES) ?? DATA.rivals[0] ?? NAMES[0];
  const others = NAMES.filter((name) => name !== target);
  const days = DATA.series.day.axis;
  const [from, to] = [["from", days.slice(-90)[0][0]], ["to", DATA.lastDay]]
    .map(([key, usual]) => (isDay(given.get(key)) ? given.get(key) : usual)).sort();
  const length = (Date.parse(to) - Date.parse(from)) / DAY + 1;
  const hasHours = Boolean(DATA.series.hour) && DATA.series.hour.axis[0][1] <= from;
  const steps = hasHours ? ["hour", "day", "week"] : ["day", "week"];
  const lines = given.has("line") ? given.getAll("line") : [...DATA.rivals, ...NAMES].slice(0, 2);
  const step = oneOf("per", steps) ?? steps.find((each) => length <= (MOST_DAYS[each] ?? Infinity));
  // A week's figure is of the whole week, so the range grows to that.
  const whole = DATA.series[step].axis.filter(([, first, last]) => from <= last && first <= to);
  const day = (given.get("day") ?? "").split("/");
  return {
    period, target, step, hasHours, from: whole[0][1], to: whole.at(-1)[2],
    against: oneOf("against", others) ?? DATA.rivals.find((name) => name !== target) ?? others[0],
    chosenStep: oneOf("per", steps) ?? "",
    lines: NAMES.filter((name) => lines.includes(name)).slice(0, MOST_LINES),
    isSplit: given.has("groups") && DATA.groups.length > 0,
    day: day.every(isDay) ? [day[0], day.at(-1)] : null,
    unknown: ["target", "against", "line"].flatMap((key) => given.getAll(key)).filter((name) => name && !NAMES.includes(name)),
  };
}

// One end that passes the other takes it along.
function changeRange(end, day) {
  const { from, to } = currentView();
  const within = (time) => [DATA.firstDay, new Date(time).toISOString().slice(0, 10), DATA.lastDay].sort()[1];
  const [chosen, length] = [Date.parse(day), Date.parse(to) - Date.parse(from)];
  if (Number.isNaN(chosen)) render();
  else if (end === "from") change({ from: within(chosen), to: day > to ? within(chosen + length) : to });
  else change({ from: day < from ? within(chosen - length) : from, to: within(chosen) });
}

// A value is a string, a list of them, or null for the default.
function change(values) {
  const next = address();
  for (const [key, value] of Object.entries(values)) {
    next.delete(key);
    for (const each of [value ?? []].flat()) next.append(key, each);
  }
  if (`${next}` !== `${address()}`) history.pushState(null, "", `#${next}`);
  render();
}
