// Figures come rounded, and users' text goes into the page only as text.

function byId(id) {
  return document.getElementById(id);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function named(name) {
  return element("bdi", {}, name);
}

function signed(number) {
  return number === null ? "–" : (number < 0 ? "−" : "+") + Math.abs(number).toFixed(2);
}

function interval(low, high) {
  return low === null ? "–" : `${signed(low)} to ${signed(high)}`;
}

function counted(number, noun) {
  return number.toLocaleString("en") + (noun ? ` ${noun}${number === 1 ? "" : "s"}` : "");
}

function between(first, last) {
  return first === last ? `on ${first}` : `from ${first} to ${last}`;
}

// Plotly reads tags in its labels.
function asLabel(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function shortened(text, most) {
  const [letters, half] = [[...text], most / 2];
  return letters.length > most ? [...letters.slice(0, half), "…", ...letters.slice(1 - half)].join("") : text;
}

// Each row starts with its heading.
function fillTable(table, caption, header, rows) {
  const heading = (scope) => (cell) => element("th", { scope }, cell);
  table.replaceChildren(
    element("caption", {}, caption),
    element("tr", {}, ...header.map(heading("col"))),
    ...rows.map(([first, ...cells]) => element("tr", {}, heading("row")(first), ...cells.map((cell) => element("td", {}, cell)))),
  );
}

// An apostrophe keeps a spreadsheet from taking a text for a formula.
function saveCsv(name, rows) {
  const cell = (value) => (typeof value === "string"
    ? `"${value.replace(/^(?='*\s*[-=+@])/, "'").replaceAll('"', '""')}"` : value ?? "");
  const text = `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  element("a", { href, download: name }).click();
}
