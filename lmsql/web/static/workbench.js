"use strict";

// Pages and panels come from the server, already escaped. Here, text goes only through textContent.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const GONE = "The workbench does not answer. If it was stopped, start it again.";
const ON_A_PHONE = matchMedia("(max-width: 40rem)");

// Every request carries the secret in its query; see privacy.py.
const SECRET = new URLSearchParams(location.search).get("key");

function withSecret(path) {
  const address = new URL(path, location);
  address.searchParams.set("key", SECRET);
  return address.pathname + address.search + address.hash;
}

function addSecret(within) {
  for (const name of ["href", "action"]) {
    for (const each of all(`:is(a, form)[${name}^="/"]`, within)) {
      each.setAttribute(name, withSecret(each.getAttribute(name)));
    }
  }
}

function rememberSecret() {
  try {
    localStorage.setItem("lmsql-key", SECRET);
  } catch {
    // The browser stores nothing for sites, so only bookmarks of this run work.
  }
}

function failure(error) {
  const message = Object.assign(document.createElement("p"), { textContent: reason(error) });
  message.dataset.fields = error.fields ?? "[]";
  message.className = "message failure";
  message.role = "alert";
  return message;
}

function parsed(html) {
  return new DOMParser().parseFromString(html, "text/html").body;
}

// A response's text, or an error with the reason that the server gave.
async function textOf(response) {
  if (response.ok) return response.text();
  const body = parsed(await response.text());
  const said = body.querySelector(".failure");
  throw Object.assign(new Error((said ?? body).textContent), { fields: said?.dataset.fields });
}

const reason = (error) => (error instanceof TypeError ? GONE : error.message);

// Panels

async function fill(panel, address) {
  try {
    const fresh = parsed(await textOf(await fetch(withSecret(address))));
    addSecret(fresh);
    const [was, now] = [panel, fresh].map((each) => each.querySelector("[data-job]"));
    // The button stays, so that it keeps the keyboard's focus.
    if (was && now) ["progress", "span"].forEach((x) => was.querySelector(x).replaceWith(now.querySelector(x)));
    else panel.replaceChildren(...fresh.childNodes);
  } catch (error) {
    panel.replaceChildren(failure(error));
  }
}

// The server holds each request for half a second, and ends a job that nobody asks after.
async function follow(panel) {
  for (let waiting; (waiting = panel.querySelector("[data-job]")); ) {
    await fill(panel, `${waiting.dataset.job}/state`);
  }
  all("[data-marks]", panel).forEach(linkMarks);
  panel.dispatchEvent(new Event("filled", { bubbles: true }));
}

// One after another, so that a page keeps few workers; but a slow panel holds up no other for long.
async function loadPanels() {
  for (const panel of all("[data-panel]")) {
    if (panel.dataset.panel) await fill(panel, panel.dataset.panel);
    const inTurn = panel.closest("[data-in-turn]");
    await (inTurn ? follow(panel) : Promise.race([follow(panel), new Promise((done) => setTimeout(done, 1500))]));
    // These do much the same work, so a refusal or a cancel of the first is of them all.
    if (inTurn?.querySelector(".failure")) return all(".panel:has(.waiting)", inTurn).forEach((each) => each.remove());
  }
}

// A dot and its label lead to the same place, so the keyboard stops at only one of them.
function linkMarks(figure) {
  const addresses = new Map(Object.entries(JSON.parse(figure.dataset.marks)));
  const stops = new Map();
  for (const mark of all('.role-mark > [role="graphics-symbol"][aria-label]', figure)) {
    const description = mark.getAttribute("aria-label");
    if (!addresses.get(description)) continue;
    const [link, tip] = ["a", "title"].map((name) => document.createElementNS(mark.namespaceURI, name));
    link.setAttribute("href", withSecret(addresses.get(description)));
    link.setAttribute("aria-label", (tip.textContent = description));
    stops.get(description)?.setAttribute("tabindex", -1);
    stops.set(description, link);
    // There are hundreds of these, and the chart's table has their links.
    if (mark.getAttribute("aria-roledescription") === "dot") link.setAttribute("tabindex", -1);
    mark.replaceWith(link);
    link.append(tip, mark);
  }
}

// A table that is too wide for a phone gives each row a few lines. The console's stays a grid.
function fitTables() {
  for (const box of all(".scroll:not(#result *)")) {
    box.classList.remove("stacked");
    if (!ON_A_PHONE.matches || box.scrollWidth <= box.clientWidth) continue;
    const headings = all("th", box);
    for (const cell of all("td", box)) cell.dataset.heading = headings[cell.cellIndex].textContent;
    box.classList.add("stacked");
  }
}

function waitingFor(what) {
  const waiting = parsed(
    '<div class="waiting"><progress aria-label="Progress"></progress><span role="status"></span><button type="button" class="action">Cancel</button></div>',
  ).firstChild;
  waiting.querySelector("span").textContent = what;
  return waiting;
}

// Fetched, so that a long download shows its progress and a refusal stays on the page.
async function download(link) {
  const waiting = waitingFor("Preparing the file");
  const stop = new AbortController();
  waiting.lastChild.onclick = () => stop.abort();
  (link.closest(".source") ?? link.parentNode).after(waiting);
  try {
    const response = await fetch(link.href, { signal: stop.signal });
    if (!response.ok) await textOf(response);
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: link.download || link.pathname.split("/").pop() }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    if (!stop.signal.aborted) waiting.after(failure(error));
  }
  waiting.remove();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("[data-cancel]")) {
    fetch(withSecret(`${target.parentNode.dataset.job}/cancel`), { method: "POST" });
  } else if (target.matches("[data-copy]")) {
    navigator.clipboard.writeText(target.previousSibling.textContent).then(() => {
      target.textContent = "Copied";
      setTimeout(() => (target.textContent = "Copy"), 1500);
    });
  } else if (target.matches("[data-download]")) {
    event.preventDefault();
    download(target);
  }
});

document.addEventListener(
  "toggle",
  async ({ target }) => {
    const code = target.dataset.sql && target.querySelector("pre.sql");
    if (!code || code.textContent) return;
    code.textContent = "Working…";
    code.textContent = await fetch(withSecret(target.dataset.sql)).then(textOf).catch(reason);
  },
  true,
);

// Screens

function setUpSides(form) {
  const { a, b, by, sample_by: samples } = form.elements;
  const columns = new Map(Object.entries(JSON.parse(by.dataset.columns)));
  function update() {
    const others = form.querySelector('[data-side="b."]');
    others.hidden = Boolean(by.value);
    for (const each of [b, ...all("input", others)]) each.disabled = others.hidden;
  }
  a.addEventListener("change", () => {
    const own = columns.get(a.value.split(/[:@]/)[0]);
    by.querySelector("optgroup").replaceChildren(...own.map((name) => new Option(`by ${name}`, name)));
    samples.replaceChildren(samples.options[0], ...own.map((name) => new Option(name)));
    by.value = samples.value = "";
    update();
  });
  by.addEventListener("change", update);
  update();
}

// The places that read.js keeps, by text and choice of documents. They only complete links, so an
// address always shows the same page.
function keptPlaces() {
  try {
    return new Map(JSON.parse(localStorage.getItem("lmsql-places")));
  } catch {
    return new Map();
  }
}

function textAt(address) {
  const own = [...new URL(address, location).searchParams].filter(([name]) => name === "text" || name.includes("."));
  return new URLSearchParams(own.sort()).toString();
}

// Null takes a name out.
function withQuery(path, changes) {
  const address = new URL(path, location);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) address.searchParams.delete(name);
    else address.searchParams.set(name, value);
  }
  return address.pathname + address.search;
}

function atKeptPlace(address) {
  if (/[?&](sentence|at|document)=/.test(address)) return address;
  return withQuery(address, { sentence: keptPlaces().get(textAt(address)) ?? null });
}

for (const link of all('a[href^="/read?"]')) link.setAttribute("href", atKeptPlace(link.getAttribute("href")));
addSecret(document);
rememberSecret();
all("#sides").forEach(setUpSides);
// Shrinking a wide chart would make its words too small to read.
if (ON_A_PHONE.matches) all("[data-draws]").forEach((each) => (each.dataset.panel += "&narrow=1"));
for (const name of ["filled", "toggle", "resize"]) addEventListener(name, fitTables, true);
document.addEventListener("DOMContentLoaded", loadPanels);
