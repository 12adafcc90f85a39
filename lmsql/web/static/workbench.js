"use strict";

// Pages and panels come from the server, already escaped. Here, text goes only through textContent.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const GONE = "The workbench does not answer. If it was stopped, run `lmsql serve` again.";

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

function failure(text) {
  const message = Object.assign(document.createElement("p"), { textContent: text });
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
  throw new Error((body.querySelector(".failure") ?? body).textContent);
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
    panel.replaceChildren(failure(reason(error)));
  }
}

// The server holds each request for half a second, and ends a job that nobody asks after.
async function follow(panel) {
  for (let waiting; (waiting = panel.querySelector("[data-job]")); ) {
    await fill(panel, `${waiting.dataset.job}/state`);
  }
  linkWords(panel);
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
    panel.querySelector("#here")?.scrollIntoView({ block: "center" });
  }
}

// One after another, so that a page keeps few workers; but a slow panel holds up no other for long.
async function loadPanels() {
  for (const panel of all("[data-panel]")) {
    if (panel.dataset.panel) await fill(panel, panel.dataset.panel);
    await Promise.race([follow(panel), new Promise((done) => setTimeout(done, 1500))]);
  }
}

function linkWords(panel) {
  const figure = panel.querySelector("[data-word-links]");
  if (!figure) return;
  const links = new Map(Object.entries(JSON.parse(figure.dataset.wordLinks)));
  for (const label of all('text[aria-roledescription="keyword"]', figure)) {
    const address = links.get(label.getAttribute("aria-label"));
    if (!address) continue;
    const link = document.createElementNS(label.namespaceURI, "a");
    link.setAttribute("href", withSecret(address));
    label.replaceWith(link);
    link.append(label);
  }
}

// Fetched, so that a long download shows its progress and a refusal stays on the page.
async function download(link) {
  const waiting = parsed(
    '<div class="waiting"><progress></progress><span role="status">Preparing the file</span><button type="button" class="action">Cancel</button></div>',
  ).firstChild;
  const stop = new AbortController();
  waiting.lastChild.onclick = () => stop.abort();
  (link.closest(".source") ?? link.parentNode).after(waiting);
  try {
    const response = await fetch(link.href, { signal: stop.signal });
    if (!response.ok) await textOf(response);
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: link.pathname.split("/").pop() }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    if (!stop.signal.aborted) waiting.after(failure(reason(error)));
  }
  waiting.remove();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("[data-cancel]")) {
    fetch(withSecret(`${target.parentNode.dataset.job}/cancel`), { method: "POST" });
  } else if (target.matches("[data-keep]")) {
    if (document.querySelector("#add")) target.form.remove();
    else history.back();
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

// Forms

// An address holds only what was filled in, and nothing that went with a field's earlier value.
for (const form of all('form:not([method="post"])')) {
  const loaded = new FormData(form);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const fields = new FormData(form);
    for (const holder of all("[data-needs]", form)) {
      const { needs } = holder.dataset;
      if (fields.get(needs) === loaded.get(needs)) continue;
      for (const stale of all("input, option:checked", holder)) {
        fields.delete(stale.closest("[name]").name);
      }
    }
    const query = new URLSearchParams([...fields].filter(([, value]) => value));
    location.assign(withSecret(`${new URL(form.action).pathname}?${query}`));
  });
}

function setUpConsole(form) {
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
}

function setUpSides({ elements: { a, b, by } }) {
  const columns = new Map(Object.entries(JSON.parse(by.dataset.columns)));
  const update = () => (b.disabled = Boolean(by.value));
  a.addEventListener("change", () => {
    const own = columns.get(a.value.split(/[:@]/)[0]);
    by.querySelector("optgroup").replaceChildren(...own.map((name) => new Option(`by ${name}`, name)));
    by.value = "";
    update();
  });
  by.addEventListener("change", update);
  update();
}

function setUpUpload(form) {
  const [waiting, refusal] = all(".waiting, .failure", form);
  const refuse = (text) => Object.assign(refusal, { textContent: text, hidden: false });
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      form.classList.toggle("dragging", name === "dragover");
      if (name !== "drop") return;
      if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
        refuse("Drop the files in a folder, or a zip of it, and not the folder itself.");
        return;
      }
      form.elements.files.files = event.dataTransfer.files;
      form.requestSubmit();
    });
  }
  // The question stays on this page, which still holds the files.
  function ask(question, fields) {
    question.onsubmit = (event) => {
      event.preventDefault();
      fields.set("replace", question.elements.replace.value);
      upload(fields);
    };
    form.after(question);
    question.querySelector("[data-keep]").focus();
  }
  function upload(fields) {
    document.querySelector("#question")?.remove();
    const bytes = [...fields.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
    if (bytes > form.dataset.mostBytes) return refuse(form.dataset.tooLarge);
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => {
      Object.assign(waiting.querySelector("progress"), { max: total, value: loaded });
    };
    request.onload = () => {
      const question = parsed(request.response).querySelector("#question");
      if (question) return ask(question, fields);
      if (request.status === 200) return location.assign(request.responseURL);
      textOf(new Response(request.response, request)).catch((error) => refuse(error.message));
    };
    request.onerror = () => refuse(GONE);
    request.onloadend = () => (waiting.hidden = true);
    waiting.querySelector("button").onclick = () => request.abort();
    [waiting.hidden, refusal.hidden] = [false, true];
    request.open("POST", form.action);
    request.send(fields);
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    upload(new FormData(form));
  });
}

function setUpSelection(link) {
  document.addEventListener("selectionchange", () => {
    const words = getSelection().toString().trim().replace(/\s+/g, " ");
    const isInText = document.querySelector("article")?.contains(getSelection().anchorNode);
    link.hidden = !isInText || !words || words.length > 80;
    link.textContent = `Search for “${words}”`;
    link.href = withSecret(`${link.dataset.search}&${new URLSearchParams({ q: words })}`);
  });
}

addSecret(document);
rememberSecret();
all("#console").forEach(setUpConsole);
all("#sides").forEach(setUpSides);
all("#add").forEach(setUpUpload);
all("#selected").forEach(setUpSelection);
loadPanels();
