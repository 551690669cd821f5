// Connects the controls to the view, and draws the page whenever the view changes.

// Each section's function, with the parts of the view that it depends on.
// A section is drawn again only if those change, so that it keeps the keyboard's focus.
const SECTIONS = [
  [showRanking, ({ period }) => period.name],
  [showDifferences, ({ period, target, against }) => [period.name, target, against]],
  [showTrust, ({ period, target }) => [period.name, target]],
  [
    showTrend,
    ({ step, from, to, lines, isSplit, target, day }) => [
      step,
      from,
      to,
      lines,
      isSplit && target,
      day,
    ],
  ],
  [
    showTrendTable,
    ({ step, from, to, lines, isSplit, target }) => [step, from, to, lines, isSplit && target],
  ],
  [
    showTrendCommands,
    ({ step, from, to, lines, isSplit, target }) => [step, from, to, lines, isSplit && target],
  ],
  [showQuotes, ({ period, target, day }) => [period.name, target, day]],
];
const lastDrawnFrom = new Map();

// Update the controls, and each section that is out of date, to what the page's address asks for.
function render() {
  const view = currentView();
  showControls(view);
  for (const [show, dependenciesOf] of SECTIONS) {
    const dependencies = JSON.stringify(dependenciesOf(view));
    if (lastDrawnFrom.get(show) !== dependencies) show(view);
    lastDrawnFrom.set(show, dependencies);
  }
}

// Call `act` with the control whenever this event happens on a control that the selector finds.
function listen(selector, event, act) {
  for (const control of document.querySelectorAll(selector))
    control.addEventListener(event, () => act(control));
}

// Change the chart's range when this date field changes.
// Such a field reports each half-typed date, so a typed one counts only on Enter or on leaving it.
function listenToDateField(field) {
  let isTyping = false;
  const accept = () => {
    isTyping = false;
    if (field.value !== currentView()[field.id]) changeRange(field.id, field.value);
  };
  field.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") accept();
    else isTyping = true;
  });
  field.addEventListener("pointerdown", () => {
    isTyping = false;
  });
  field.addEventListener("change", () => {
    if (!isTyping) accept();
  });
  field.addEventListener("blur", accept);
}

// A report with no targets has no controls and no charts.
if (NAMES.length) {
  listen("#period", "change", ({ value }) => changeView({ period: value, day: null }));
  listen("select.target", "change", ({ selectedIndex }) =>
    changeView({ target: NAMES[selectedIndex] }),
  );
  listen("#against", "change", ({ selectedIndex }) =>
    changeView({ against: NAMES[selectedIndex] }),
  );
  document.querySelectorAll("#from, #to").forEach(listenToDateField);
  listen("#per", "change", ({ value }) => changeView({ per: value || null }));
  listen("#groups", "change", ({ checked }) => changeView({ groups: checked ? DATA.by : null }));
  listen("#chosen", "change", (group) => {
    const boxes = group.querySelectorAll("input");
    const lines = NAMES.filter((_, index) => boxes[index].checked);
    // With no "line" at all in the address, the default lines would come back.
    changeView({ line: lines.length ? lines : "" });
  });
  listen("#whole-period", "click", () => {
    changeView({ day: null });
    goTo("posts");
  });
  listen("#save-ranking", "click", () => saveRanking(currentView()));
  listen("#save-trend", "click", () => saveTrend(currentView()));
  for (const event of ["popstate", "hashchange", "pageshow"]) addEventListener(event, render);
  render();
}
