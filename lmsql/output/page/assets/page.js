"use strict";

// Users' text enters the page only through textContent.
const dialog = document.querySelector("dialog");
const menu = document.getElementById("menu");
const collator = new Intl.Collator(undefined, { numeric: true });
const figure = new Intl.NumberFormat("en", { maximumFractionDigits: 1 }).format;
const OPEN_WORD = "#word=";
const SUGGESTIONS = 12;

// See embedded_data.py for what this holds.
async function unpacked() {
  const bytes = Uint8Array.from(atob(document.getElementById("data").textContent), (each) =>
    each.charCodeAt(0),
  );
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const data = await new Response(stream).json();
  const [uses, counts, forms, sizes] = [
    data.uses,
    data.lookup?.counts,
    data.lookup?.forms,
    data.lookup?.sizes,
  ].map((pairs) => new Map(pairs));
  return { ...data, uses, counts, forms, sizes, has: (word) => counts.has(word) || uses.has(word) };
}
const ready = unpacked();

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const counted = (count) => `${figure(count)} ${count === 1 ? "use" : "uses"}`;

function quotation([, , where, before, match, after]) {
  const line = element("p");
  line.dir = "auto";
  line.append(before, element("mark", match), after);
  const item = element("li");
  item.append(line, element("small", where));
  return item;
}

// For each text, the word's count and rate in each of its parts.
function partsOf(data, word) {
  const [cells, counts] = data.counts.get(word);
  const { bins } = data.lookup;
  return data.texts.map((_, place) =>
    Array.from({ length: bins }, (_, bin) => {
      const cell = place * bins + bin;
      const [count, words] = [counts[cells.indexOf(cell)] ?? 0, data.sizes.get(cell) ?? 0];
      return { count, words, rate: count && (1e6 * count) / words };
    }),
  );
}

function trend(parts, highest, colour) {
  const chart = shape("svg", {
    class: "trend",
    viewBox: `0 0 ${parts.length} 1`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": `Uses from start to end: ${parts.map(({ count }) => count).join(", ")}`,
  });
  parts.forEach(({ count, rate }, bin) => {
    const height = rate / highest;
    const bar = shape("rect", { x: bin + 0.08, y: 1 - height, width: 0.84, height, fill: colour });
    const title = `${counted(count)}, ${figure(rate)} per million words`;
    bar.append(Object.assign(shape("title", {}), { textContent: title }));
    chart.append(bar);
  });
  const ends = element("div", "", "ends");
  ends.append(element("small", "start"), element("small", "end"));
  return [chart, ends];
}

function columnsOf(data, word) {
  const parts = data.counts.has(word) ? partsOf(data, word) : null;
  const highest = parts && Math.max(...parts.flat().map(({ rate }) => rate));
  const columns = data.texts.map((text, place) => {
    const quoted = (data.uses.get(word) ?? []).filter((use) => use[0] === place);
    const count = parts ? sum(parts[place].map((part) => part.count)) : (quoted[0]?.[1] ?? 0);
    let line = count ? counted(count) : "Never used";
    if (count && parts) {
      const words = sum(parts[place].map((part) => part.words));
      line += `, ${figure((1e6 * count) / words)} per million words`;
    }
    const column = element("div");
    column.append(element("h3", text), element("p", `${line}.`, "count"));
    if (count && parts) column.append(...trend(parts[place], highest, data.colours[place]));
    if (quoted.length) {
      const list = element("ul");
      list.append(...quoted.map(quotation));
      column.append(element("p", `Showing ${quoted.length} of ${figure(count)}.`, "note shown"), list);
    }
    return column;
  });
  const notes = [];
  if (parts) {
    notes.push(
      `The bars are the rate in ${data.lookup.bins} equal parts of each text, on one scale: ` +
        `the tallest is ${figure(highest)} per million words.`,
    );
  }
  if (!data.uses.has(word)) {
    notes.push("Only the commoner words are quoted here. “lmsql concordance” quotes any.");
  }
  return notes.length ? [...columns, element("p", notes.join(" "), "note")] : columns;
}

function absence(data, typed) {
  const { size } = data.counts;
  let reason = "No text has this word.";
  if (/\s/.test(typed)) {
    reason = "This page holds single words and the key phrases. “lmsql concordance” finds any phrase.";
  } else if (size < data.lookup?.types) {
    reason = `It is not among the ${figure(size)} commonest words, which are all that this page holds.`;
  }
  const start = typed.toLowerCase();
  const near = [...data.counts.keys()].filter((word) => word.toLowerCase().startsWith(start));
  if (!near.length) return [element("p", reason)];
  const offer = element("p", "Words that begin with it: ");
  for (const word of near.slice(0, SUGGESTIONS)) {
    const button = element("button", word);
    button.dataset.word = word;
    offer.append(button);
  }
  return [element("p", reason), offer];
}

// The word that a spelling is counted as, such as its stem.
function wordFor(data, typed) {
  const plain = typed.normalize().replace(/\s+/g, " ");
  const lower = plain.toLowerCase();
  return [typed, plain, data.forms.get(lower), lower, lower.replaceAll("’", "'"), plain.toUpperCase()].find(data.has);
}

// The address says which word is open, so Back closes it and a link reopens it.
async function followAddress() {
  const data = await ready;
  if (!location.hash.startsWith(OPEN_WORD)) return dialog.close();
  const typed = new URLSearchParams(location.hash.slice(1)).get("word");
  const word = wordFor(data, typed);
  const isOther = word !== undefined && word.toLowerCase() !== typed.toLowerCase();
  document.getElementById("context-word").textContent = isOther
    ? `“${typed}”, counted as “${word}”`
    : `“${word ?? typed}”`;
  const content = word === undefined ? absence(data, typed) : columnsOf(data, word);
  document.getElementById("context").replaceChildren(...content);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

function openWord(word) {
  const address = OPEN_WORD + encodeURIComponent(word);
  if (dialog.open) history.replaceState(history.state, "", address);
  else history.pushState("from the report", "", address);
  followAddress();
}

function closeWord() {
  if (history.state) return history.back();
  // A link led straight to the word, so Back would leave the report.
  history.replaceState(null, "", "#");
  dialog.close();
}

addEventListener("popstate", followAddress);
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  closeWord();
});
document.querySelector("form")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = document.getElementById("lookup").value.trim();
  if (typed) openWord(typed);
});

async function fillScript(details) {
  const data = await ready;
  const numbers = data.scripts[details.closest("section").id];
  const script = numbers.map((number) => data.statements[number]).join(data.between);
  details.querySelector(".script code").textContent ||= script;
}
for (const details of document.querySelectorAll("details.sql")) {
  details.addEventListener("toggle", () => fillScript(details));
}

async function copy(button) {
  await fillScript(button.closest("details"));
  const code = button.nextElementSibling;
  button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(code);
    button.textContent = "Selected: now copy it";
  }
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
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

function linkLabels(data) {
  for (const mark of document.querySelectorAll('svg [aria-roledescription="keyword"]')) {
    const word = mark.getAttribute("aria-label");
    mark.removeAttribute("aria-roledescription");
    if (!mark.closest("[data-has-words]") || !data.has(word)) continue;
    mark.dataset.word = word;
    if (mark.tagName !== "text") continue;
    mark.setAttribute("role", "button");
    mark.setAttribute("tabindex", "0");
    mark.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      openWord(word);
    });
  }
}
ready.then(linkLabels).then(followAddress);

document.addEventListener("click", ({ target }) => {
  menu.ariaExpanded = target === menu && menu.ariaExpanded === "false";
  if (target.dataset.word !== undefined) openWord(target.dataset.word);
  else if (target.closest("th")) sortBy(target.closest("th"));
  else if (target.matches(".copy")) copy(target);
  else if (target === dialog || target.id === "close") closeWord();
});

// Paper cannot unfold, so it gets every method and definition.
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("details:is(.method, .columns):not([open])")];
  for (const details of unfolded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of unfolded) details.open = false;
});
