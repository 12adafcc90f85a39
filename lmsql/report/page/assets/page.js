"use strict";

// Users' text enters the page only through textContent.
const data = JSON.parse(document.getElementById("uses").textContent);
const uses = new Map(data.uses);
const dialog = document.querySelector("dialog");
const collator = new Intl.Collator(undefined, { numeric: true });

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function quotation([, where, before, match, after]) {
  const line = element("p");
  line.dir = "auto";
  line.append(before, element("mark", match), after);
  const item = element("li");
  item.append(line, element("small", where));
  return item;
}

function showInContext(word) {
  const columns = data.texts.map((text, place) => {
    const found = uses.get(word).filter((use) => use[0] === place);
    const list = element("ul");
    list.append(...found.map(quotation));
    const column = element("div");
    column.append(element("h3", text), found.length ? list : element("p", "Never used.", "note"));
    return column;
  });
  document.getElementById("context-word").textContent = `“${word}” in context`;
  document.getElementById("context").replaceChildren(...columns);
  dialog.showModal();
  dialog.scrollTop = 0;
}

// Numbers start with the largest, names with A. Blank cells stay last.
function sortBy(heading) {
  const numeric = heading.classList.contains("number");
  const was = heading.getAttribute("aria-sort");
  const ascending = was ? was === "descending" : !numeric;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const body = heading.closest("table").tBodies[0];
  const rows = [...body.rows].sort((one, other) => {
    const [a, b] = [one, other].map((row) => row.cells[heading.cellIndex]);
    if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent;
    const order = numeric
      ? a.dataset.order - b.dataset.order
      : collator.compare(a.textContent, b.textContent);
    return ascending ? order : -order;
  });
  body.append(...rows);
}

for (const mark of document.querySelectorAll('svg [aria-roledescription="keyword"]')) {
  const word = mark.getAttribute("aria-label");
  mark.removeAttribute("aria-roledescription");
  if (!uses.has(word)) continue;
  mark.dataset.word = word;
  if (mark.tagName !== "text") continue;
  mark.setAttribute("role", "button");
  mark.setAttribute("tabindex", "0");
  mark.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    showInContext(word);
  });
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.word !== undefined) showInContext(target.dataset.word);
  else if (target.closest("th")) sortBy(target.closest("th"));
  else if (target === dialog || target.id === "close") dialog.close();
});

// Paper cannot unfold, so it gets every method.
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("details.method:not([open])")];
  for (const details of unfolded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of unfolded) details.open = false;
});
