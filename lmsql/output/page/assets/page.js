"use strict";

// Users' text enters the page only through textContent.
const dialog = document.querySelector("dialog");
const menu = document.getElementById("menu");
const field = document.getElementById("lookup");
const collator = new Intl.Collator(undefined, { numeric: true });
const figure = new Intl.NumberFormat("en", { maximumFractionDigits: 1 }).format;
const OPEN_WORD = "#word=";
const SUGGESTIONS = 12;
const MOST_LISTED = 60;
const MOST_QUOTED = 6;

// See writing.py for what this holds.
async function unpacked() {
  const bytes = Uint8Array.from(atob(document.getElementById("data").textContent), (each) =>
    each.charCodeAt(0),
  );
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const data = await new Response(stream).json();
  const { lookup } = data;
  const [uses, counts, forms, sizes] = [
    data.uses,
    lookup && [...lookup.compounds, ...lookup.counts],
    lookup?.forms,
    lookup?.sizes,
  ].map((pairs) => new Map(pairs));
  const words = lookup?.counts.map(([word]) => word) ?? [];
  return { ...data, words, uses, counts, forms, sizes, has: (word) => counts.has(word) || uses.has(word) };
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

// For each text, the count and rate of the words together in each of its parts.
function partsOf(data, sought) {
  const totals = [];
  for (const [cells, counts] of sought.map((word) => data.counts.get(word))) {
    cells.forEach((cell, k) => (totals[cell] = (totals[cell] ?? 0) + counts[k]));
  }
  const { bins } = data.lookup;
  return data.texts.map((_, place) =>
    Array.from({ length: bins }, (_, bin) => {
      const cell = place * bins + bin;
      const [count, words] = [totals[cell] ?? 0, data.sizes.get(cell) ?? 0];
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

function columnsOf(data, sought) {
  const parts = data.counts.has(sought[0]) ? partsOf(data, sought) : null;
  const uses = sought.flatMap((word) => data.uses.get(word) ?? []);
  const highest = parts && Math.max(...parts.flat().map(({ rate }) => rate));
  const columns = data.texts.map((text, place) => {
    const quoted = uses.filter((use) => use[0] === place).slice(0, MOST_QUOTED);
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
  if (!uses.length) notes.push("Only the commoner words are quoted here. A search in lmsql quotes any.");
  return notes.length ? [...columns, element("p", notes.join(" "), "note")] : columns;
}

function offer(lead, words, most = SUGGESTIONS) {
  const list = element("p", `${lead}: `);
  for (const word of words.slice(0, most)) {
    const button = element("button", word);
    button.dataset.word = word;
    list.append(button, " ");
  }
  if (words.length > most) list.append(`and ${figure(words.length - most)} more`);
  return words.length ? [list] : [];
}

const plainest = (word) => word.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// Whether one letter that is added, changed or swapped with the next makes them alike.
function differByOne(a, b) {
  let k = 0;
  while (k < a.length && a[k] === b[k]) k++;
  const rest = (i, j) => a.slice(k + i) === b.slice(k + j);
  return rest(1, 1) || rest(1, 0) || rest(0, 1) || (a[k] === b[k + 1] && a[k + 1] === b[k] && rest(2, 2));
}

const heldOnly = ({ words, lookup }) =>
  words.length < lookup?.types ? `This page holds only the ${figure(words.length)} commonest words.` : "";

function absence(data, typed) {
  const parts = typed.split(/[^\p{L}\p{M}\p{N}'’]+/u).filter(Boolean);
  const sought = plainest(typed);
  const spelt = [...data.counts.keys()].map((word) => [word, plainest(word)]);
  const where = (test) => spelt.filter(([, plain]) => test(plain)).map(([word]) => word);
  const alike = where((plain) => plain === sought);
  const near = alike.length ? alike : where((plain) => differByOne(plain, sought));
  const longer = where((plain) => plain.startsWith(sought)).filter((word) => !near.includes(word));
  const reason =
    parts.length > 1
      ? "This page holds single words, the commoner hyphenated ones and the key phrases, and this is none of them. A search in lmsql finds any phrase."
      : heldOnly(data) || "No text has this word.";
  const held = parts[0] === typed ? [] : parts.map((part) => wordFor(data, part)).filter(Boolean);
  return [
    element("p", reason),
    ...offer("Did you mean", near),
    ...offer("Words that begin with it", longer),
    ...offer("Its words", held),
  ];
}

// As in a search, * stands for any part of one word.
function matching(data, typed) {
  if (!typed.includes("*") || /[\s-]/.test(typed)) return absence(data, typed);
  const pieces = typed.normalize().split(/\*+/).map((piece) => piece.replace(/[$()+.?[\\\]^{|}]/g, "\\$&"));
  const pattern = new RegExp(`^${pieces.join(".*")}$`, data.isCased ? "u" : "iu");
  const found = data.words.filter((word) => pattern.test(word));
  if (!found.length) return [element("p", `No word fits this. ${heldOnly(data)}`)];
  const lead = `${heldOnly(data)} ${found.length === 1 ? "1 word fits" : `${figure(found.length)} words fit`}`;
  return [...offer(lead.trim(), found, MOST_LISTED), ...columnsOf(data, found)];
}

// The word that a spelling is counted as, such as its stem.
function wordFor(data, typed) {
  const plain = typed.normalize().replace(/\s+/g, " ");
  const lower = plain.toLowerCase();
  const byParts = lower.replace(/[^- ]+/g, (part) => data.forms.get(part) ?? part);
  const spellings = [typed, plain, data.forms.get(lower), byParts, lower, lower.replaceAll("’", "'"), plain.toUpperCase()];
  return spellings.find(data.has);
}

// The address says which word is open, so Back closes it and a link reopens it.
async function followAddress() {
  const data = await ready;
  if (!location.hash.startsWith(OPEN_WORD)) return dialog.close();
  const typed = new URLSearchParams(location.hash.slice(1)).get("word");
  if (field) field.value = typed;
  const word = wordFor(data, typed);
  const isOther = word !== undefined && word.toLowerCase() !== typed.toLowerCase();
  document.getElementById("context-word").textContent = isOther
    ? `“${typed}”, counted as “${word}”`
    : `“${word ?? typed}”`;
  const content = word === undefined ? matching(data, typed) : columnsOf(data, [word]);
  document.getElementById("context").replaceChildren(...content);
  if (!dialog.open) dialog.showModal();
  // The word that was clicked in the dialog is gone, and would take the focus with it.
  document.getElementById("context-word").focus();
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
  const typed = field.value.trim();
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
  for (const mark of document.querySelectorAll('svg :is([aria-roledescription="keyword"], [aria-roledescription="dot"])')) {
    const word = mark.getAttribute("aria-label");
    mark.removeAttribute("aria-roledescription");
    if (!mark.closest("[data-has-words]") || !data.has(word)) continue;
    mark.dataset.word = word;
    if (mark.tagName !== "text") {
      mark.append(Object.assign(shape("title", {}), { textContent: word }));
      continue;
    }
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

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || menu.ariaExpanded === "false") return;
  menu.ariaExpanded = false;
  menu.focus();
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
