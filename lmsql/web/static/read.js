"use strict";

// Read: the reader's place, which the address follows; the contents; and selected words.
// It builds on workbench.js.

const [book, tools, turn, selected] = [".book", "#tools", "#turn", "#selection"].map((x) => document.querySelector(x));
const asked = new URLSearchParams(location.search);
const isNarrow = matchMedia("(max-width: 56rem)");

// The place

function keepPlace(sentence, inAddress) {
  const address = withQuery(location, { text: book.dataset.text, sentence, document: null });
  if (inAddress) history.replaceState(null, "", address);
  for (const field of all("[name=sentence]")) {
    if (field !== document.activeElement && turn.elements.text.value === book.dataset.text) field.value = sentence;
  }
  for (const link of all("[data-follows], .top [aria-current]")) link.href = withQuery(link.href, { sentence });
  for (const link of all("[data-opens]")) {
    link.ariaCurrent = link.dataset.opens <= sentence && sentence <= link.dataset.closes ? "location" : null;
  }
  tools.querySelector("summary span").textContent = tools.querySelector("[aria-current]")?.textContent ?? "";
  const places = keptPlaces();
  places.delete(textAt(address));
  try {
    // The latest comes last.
    localStorage.setItem("lmsql-places", JSON.stringify([...places, [textAt(address), sentence]].slice(-100)));
  } catch {
    // The browser stores nothing for sites, so only the address has the place.
  }
}

// The first sentence that starts in sight, or the one that fills the screen.
function sentenceInSight() {
  const edge = parseFloat(getComputedStyle(book.querySelector(".leaf")).scrollMarginTop) - 2;
  const starts = all("[data-sentence]").filter((each, k, spans) => each.dataset.sentence !== spans[k - 1]?.dataset.sentence);
  const above = starts.findLast((each) => each.getBoundingClientRect().top < edge);
  const next = starts[starts.indexOf(above) + 1];
  return Number((next?.getBoundingClientRect().top < innerHeight ? next : (above ?? next)).dataset.sentence);
}

function followPlace({ dataset: { first, place } }) {
  const opened = document.querySelector(`[data-sentence="${place}"]`);
  if (!asked.has("sentence") && asked.has("at")) {
    (document.querySelector(".here mark") ?? opened).scrollIntoView({ block: "center" });
  } else if (place !== first) {
    // A speaker's name or a heading that stands before it comes into sight too.
    const block = opened.closest("p, header");
    const label = block.querySelector("[data-sentence]") === opened && block.previousElementSibling;
    (label && label.matches(".added, header") ? label : opened).scrollIntoView();
  }
  keepPlace(Number(place), false);
  let [settled, timer] = [scrollY, null];
  function settle() {
    clearTimeout(timer);
    if (scrollY !== settled) keepPlace(sentenceInSight(), true);
    settled = scrollY;
  }
  addEventListener("scroll", () => (clearTimeout(timer), (timer = setTimeout(settle, 200))));
  for (const name of ["click", "submit"]) document.addEventListener(name, settle, true);
}

// The contents

function showCurrent() {
  const current = tools.querySelector("[aria-current]");
  const list = current?.closest("ol");
  if (list) list.scrollTop = current.offsetTop - list.clientHeight / 2;
}

function foldTools() {
  tools.open = !isNarrow.matches || Boolean(tools.querySelector("[aria-invalid]")) || asked.has("find");
  tools.dataset.ready = "";
}

// Selected words

// A word of a script that has spaces, with its apostrophes, or a number with its separators.
const LETTER = String.raw`(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}ー])[\p{L}\p{M}\p{N}])`;
const WORD = new RegExp(String.raw`${LETTER}+(?:['’]${LETTER}+|(?<=\d)[.,]\d+)*`, "gu");

function wordAround(node, offset) {
  const words = node.nodeType === Node.TEXT_NODE ? [...node.data.matchAll(WORD)] : [];
  const word = words.find(({ 0: letters, index }) => index < offset && offset < index + letters.length);
  return word ? [word.index, word.index + word[0].length] : [offset, offset];
}

// A search finds whole words, so part of one stands for all of it.
function offerSelection() {
  const selection = getSelection();
  if (selected.contains(document.activeElement)) return;
  selected.hidden = true;
  if (selection.isCollapsed || !selection.anchorNode.parentElement?.closest(".leaf")) return;
  const range = selection.getRangeAt(0).cloneRange();
  range.setStart(range.startContainer, wordAround(range.startContainer, range.startOffset)[0]);
  range.setEnd(range.endContainer, wordAround(range.endContainer, range.endOffset)[1]);
  const copy = range.cloneContents();
  all(".added", copy).forEach((each) => each.remove());
  const q = copy.textContent.trim().replace(/\s+/g, " ");
  const pieces = all("[data-sentence]", copy).filter((each) => each.textContent.trim());
  const across = new Set(pieces.map((each) => each.dataset.sentence)).size > 1 ? 1 : null;
  const [search, mark] = selected.children;
  selected.hidden = !q || q.length > 160;
  search.textContent = `Search for “${q}”`;
  search.href = withQuery(search.href, { q, across });
  mark.href = withQuery(mark.href, { q, across, sentence: turn.elements.sentence.value || null });
}

// An address that names no text leads to the one that was read last, if that is still stored.
const [lastRead] = [...keptPlaces().keys()].reverse();
const isStored = (text) => all("option", turn.elements.text).some((each) => each.value === text);
if (asked.size === 1 && lastRead && isStored(new URLSearchParams(lastRead).get("text"))) {
  location.replace(withSecret(atKeptPlace(`/read?${lastRead}`)));
} else {
  document.addEventListener(
    "filled",
    ({ target }) => {
      const leaf = target.querySelector(".leaf");
      if (!leaf) return;
      tools.lastElementChild.append(...all("#contents-list", target));
      followPlace(leaf);
      showCurrent();
    },
    true,
  );
}
history.scrollRestoration = "manual";
turn.elements.text.addEventListener("change", ({ target }) => {
  turn.elements.sentence.value = keptPlaces().get(textAt(`/read?${new URLSearchParams({ text: target.value })}`)) ?? "";
});
// Other documents are read from their start.
turn.querySelector("[data-choose]").addEventListener("input", () => (turn.elements.sentence.value = ""));
tools.addEventListener("toggle", showCurrent);
isNarrow.addEventListener("change", foldTools);
document.addEventListener("selectionchange", offerSelection);
foldTools();
