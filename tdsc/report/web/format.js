// Formats figures, days and names as text. The figures come already rounded.

// Return a figure such as "+0.25" or "−0.25", or a dash for null.
function signed(number) {
  if (number === null) return "–";
  return (number < 0 ? "−" : "+") + Math.abs(number).toFixed(2);
}

// Return an interval such as "−0.10 to +0.25", or a dash if there is none.
function formatInterval(low, high) {
  return low === null ? "–" : `${signed(low)} to ${signed(high)}`;
}

// Return a count such as "1,200", or with a noun "1,200 posts" or "1 post".
function formatCount(number, noun) {
  const digits = number.toLocaleString("en");
  if (!noun) return digits;
  return number === 1 ? `${digits} ${noun}` : `${digits} ${noun}s`;
}

// Return "on DAY" for one day, and else "from FIRST to LAST".
function formatDays(first, last) {
  return first === last ? `on ${first}` : `from ${first} to ${last}`;
}

// Escape a text for a chart's label, in which Plotly would read tags.
function escapeLabel(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

// Cut a text to `most` characters, by putting "…" in place of its middle.
function shorten(text, most) {
  const letters = [...text];
  if (letters.length <= most) return text;
  const half = most / 2;
  return [...letters.slice(0, half), "…", ...letters.slice(1 - half)].join("");
}
