// Each part, and what of the view it shows. It is drawn again only if that changes, and so keeps the focus.
const PARTS = [
  [showRanking, ({ period }) => period.name],
  [showDifferences, ({ period, target, against }) => [period.name, target, against]],
  [showTrust, ({ period, target }) => [period.name, target]],
  [showTrend, ({ step, from, to, lines, isSplit, target, day }) => [step, from, to, lines, isSplit && target, day]],
  [showTableOfDays, ({ step, from, to, lines, isSplit, target }) => [step, from, to, lines, isSplit && target]],
  [showQuotes, ({ period, target, day }) => [period.name, target, day]],
];
const drawnFrom = new Map();

function render() {
  const view = currentView();
  showControls(view);
  for (const [show, partOf] of PARTS) {
    const key = JSON.stringify(partOf(view));
    if (drawnFrom.get(show) !== key) show(view);
    drawnFrom.set(show, key);
  }
}

function on(selector, event, act) {
  for (const control of document.querySelectorAll(selector)) control.addEventListener(event, () => act(control));
}

// A date field reports each half-typed date, so what is typed counts only on Enter or on leaving it.
function watchDate(field) {
  let isTyping = false;
  const take = () => {
    isTyping = false;
    if (field.value !== currentView()[field.id]) changeRange(field.id, field.value);
  };
  field.addEventListener("keydown", ({ key }) => (key === "Enter" ? take() : isTyping = true));
  field.addEventListener("pointerdown", () => { isTyping = false; });
  field.addEventListener("change", () => isTyping || take());
  field.addEventListener("blur", take);
}

if (NAMES.length) {
  on("#period", "change", ({ value }) => change({ period: value, day: null }));
  on("select.target", "change", ({ selectedIndex }) => change({ target: NAMES[selectedIndex] }));
  on("#against", "change", ({ selectedIndex }) => change({ against: NAMES[selectedIndex] }));
  document.querySelectorAll("#from, #to").forEach(watchDate);
  on("#per", "change", ({ value }) => change({ per: value || null }));
  on("#groups", "change", ({ checked }) => change({ groups: checked ? DATA.by : null }));
  on("#chosen", "change", (group) => {
    const lines = NAMES.filter((_, index) => group.querySelectorAll("input")[index].checked);
    change({ line: lines.length ? lines : "" });
  });
  on("#whole-period", "click", () => {
    change({ day: null });
    goTo("posts");
  });
  on("#save-ranking", "click", () => saveRanking(currentView()));
  on("#save-trend", "click", () => saveTrend(currentView()));
  for (const event of ["popstate", "hashchange", "pageshow"]) addEventListener(event, render);
  render();
}
