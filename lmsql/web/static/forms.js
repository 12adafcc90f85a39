"use strict";

// Forms: the address that one leads to, sending one that writes, and where the focus goes after.
// It builds on workbench.js.

const screenOf = (address) => new URL(address, location).pathname.replace(/^\/$/, "/texts");

// Refusals

function markFields(message) {
  const form = message.closest("form");
  const named = JSON.parse(message.dataset.fields ?? "[]");
  const fields = all(":is([name], [data-field]):not([type=hidden])", form ?? document).filter(
    (each) => (form || each.form?.method !== "post") && [each.name, each.dataset.field].some((x) => named.includes(x)),
  );
  message.id ||= `refusal-${crypto.randomUUID()}`;
  for (const field of fields) {
    field.setAttribute("aria-invalid", "true");
    field.setAttribute("aria-describedby", message.id);
    const folded = field.closest("details");
    if (folded) folded.open = true;
  }
  // A range's field is there only once its choice of documents is open.
  if (named.some((name) => /(^|\.)(from|to)\./.test(name))) all("[data-choose]").forEach((each) => (each.open = true));
  return fields[0];
}

const markAll = () => all(".failure").forEach(markFields);

// Forms that ask. An address holds only what was filled in, and nothing that went with a field's
// earlier value.

function ask(form) {
  const fields = new FormData(form);
  for (const holder of all("[data-needs]", form)) {
    const { needs } = holder.dataset;
    if (fields.get(needs) === form.loaded.get(needs)) continue;
    for (const stale of all("input, option:checked", holder)) fields.delete(stale.closest("[name]").name);
  }
  const query = new URLSearchParams([...fields].filter(([, value]) => value));
  notePlace(document.activeElement.closest("[data-choose]")?.firstElementChild ?? document.activeElement, true);
  location.assign(withSecret(`${screenOf(form.action)}?${query}`));
}

// Forms that write. Each stays on its page, with its values and files, until something is stored.

function post(address, fields, answer) {
  const waiting = waitingFor("Sending");
  answer.replaceChildren(waiting);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => {
      Object.assign(waiting.firstChild, { max: total, value: loaded });
      // Once it has all been sent, only the server can say what a cancel has left.
      waiting.lastChild.hidden = loaded === total;
    };
    request.onload = () => textOf(new Response(request.response, request)).then(resolve, reject);
    request.onerror = () => reject(new Error(GONE));
    request.onabort = () => reject(new Error("Cancelled. Nothing was changed."));
    waiting.lastChild.onclick = () => request.abort();
    waiting.lastChild.hidden = !fields.has("files");
    request.open("POST", withSecret(address));
    request.send(fields);
  });
}

async function change(form, button) {
  if (form.ariaBusy) return;
  const [answer, look] = [form.querySelector(".answer"), form.querySelector("#look")];
  const fields = new FormData(form, button);
  form.ariaBusy = "true";
  all("[aria-invalid]", form).forEach((each) => each.removeAttribute("aria-invalid"));
  try {
    const bytes = [...fields.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
    if (bytes > form.dataset.mostBytes) throw new Error(form.dataset.tooLarge);
    const page = parsed(await post(look ? "/change/add" : form.action, fields, answer));
    const report = page.querySelector("#report");
    answer.replaceChildren(...(report ?? page).childNodes);
    answer.querySelector("[data-cancel]")?.focus();
    await follow(answer);
    if (answer.querySelector("[data-changed]")) return location.assign(withSecret(report.dataset.address));
  } catch (error) {
    answer.replaceChildren(failure(error));
  }
  form.ariaBusy = null;
  const refusal = answer.querySelector(".failure");
  const next = answer.querySelector("[data-keep], [data-store]");
  if (answer.querySelector("#look")) answer.before(answer.querySelector("#look"));
  ((refusal && markFields(refusal)) ?? next ?? form.querySelector("[data-store]") ?? form.querySelector("button")).focus();
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.method === "post") change(event.target, event.submitter);
  else ask(event.target);
});

// The second half of a double click would land on whatever the first brought up, such as Cancel.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

// A question and a look are about the form as it was.
document.addEventListener("input", ({ target }) => {
  target.form?.querySelector("#question")?.remove();
  if (!target.closest("#look")) target.form?.querySelector("#look")?.remove();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !event.target.form) return;
  event.preventDefault(); // Or Firefox would send the form a second time.
  event.target.form.requestSubmit();
});

function setUpDrop(form) {
  const { files } = form.elements;
  files.addEventListener("change", () => files.files.length && form.requestSubmit());
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      form.classList.toggle("dragging", name === "dragover");
      if (name !== "drop" || form.ariaBusy) return;
      if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
        const advice = "Drop the files in a folder, or a zip of it, and not the folder itself.";
        return form.querySelector(".answer").replaceChildren(failure(new Error(advice)));
      }
      files.files = event.dataTransfer.files;
      files.dispatchEvent(new Event("input", { bubbles: true }));
      form.requestSubmit();
    });
  }
}

// Choosing documents

function setUpChoice(choice) {
  const [summary, inside] = choice.children;
  const source = choice.closest("form").elements[choice.dataset.choose];
  let offered = null;
  async function offer() {
    if (!choice.open || offered === choice.dataset.text) return;
    offered = choice.dataset.text;
    // Until the fields come, what the address chose must still be sent with the form.
    const [held, fresh] = [[...inside.childNodes], inside.appendChild(document.createElement("div"))];
    const query = new URLSearchParams(all("input", inside).map(({ name, value }) => [name, value]));
    await fill(fresh, `/choose?${new URLSearchParams({ text: offered, side: choice.dataset.side })}&${query}`);
    await follow(fresh);
    if (fresh.querySelector(".offers")) held.forEach((each) => each.remove());
  }
  choice.addEventListener("toggle", offer);
  choice.addEventListener("change", ({ target }) => {
    const { kept, excluded } = target.dataset;
    if (!kept) return;
    for (const each of all("input", target.closest("fieldset"))) {
      if ([kept, excluded].includes(each.name)) each.name = target.checked ? excluded : kept;
    }
  });
  source?.addEventListener("change", () => {
    const [was, now] = [choice.dataset.text, source.value].map((name) => name.split(/[:@]/)[0]);
    if (was === now) return;
    choice.dataset.text = source.value;
    summary.lastChild.textContent = "all";
    inside.replaceChildren();
    offered = null;
    offer();
  });
}

// The focus: after a form or a link that leads to the same screen, it returns to where it was.

function likes(element) {
  const within = element.closest("form, section") ?? document.body;
  return [within.id || within.getAttribute("action")?.split("?")[0], element.localName, element.name || element.rel || element.dataset.field || element.textContent].join();
}

const controls = () => all("main :is(a, button, summary, select, textarea, input:not([type=hidden]))");

// Leaves a note for the next page, and returns that of the last.
function swapNote(note) {
  try {
    const last = JSON.parse(sessionStorage.getItem("lmsql-focus"));
    sessionStorage.setItem("lmsql-focus", JSON.stringify(note));
    return last;
  } catch {
    return null; // The browser stores nothing for sites.
  }
}

function notePlace(element, scrolls) {
  const key = likes(element);
  const place = controls().filter((each) => likes(each) === key).indexOf(element);
  const caret = [element.selectionStart, element.selectionEnd];
  swapNote({ screen: screenOf(location), key, place, caret, scrolls });
}

function setUpFocus() {
  let noted = swapNote(null);
  if (noted?.screen !== screenOf(location)) noted = null;
  function restore() {
    const element = noted && controls().filter((each) => likes(each) === noted.key)[noted.place];
    if (!element) return;
    element.focus({ preventScroll: !noted.scrolls });
    if (Number.isInteger(noted.caret[0])) element.setSelectionRange(...noted.caret);
    noted = null;
  }
  for (const name of ["keydown", "pointerdown"]) document.addEventListener(name, () => (noted = null));
  document.addEventListener("filled", restore);
  restore();
}

document.addEventListener("click", ({ target }) => {
  const link = target.closest("main a[href]:not([data-download])");
  if (link && screenOf(link.getAttribute("href")) === screenOf(location)) {
    notePlace(link, Boolean(link.closest("[data-stays]")));
  } else if (target.matches("[data-keep]")) {
    (target.form.querySelector("[data-store]") ?? target.form.querySelector("button")).focus();
    target.closest("#question").remove();
  } else if (target.matches("[data-clear]")) {
    for (const each of all("input", target.closest("[data-choose]"))) {
      each[each.type === "checkbox" ? "checked" : "value"] = "";
      if (each.dataset.kept) each.dispatchEvent(new Event("change", { bubbles: true }));
    }
    if (target.form.method !== "post") target.form.requestSubmit();
  }
});

// A browser may bring a page back as it was left, which is with the fields of the next address.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.addEventListener("filled", markAll);
for (const form of all("form")) form.loaded = new FormData(form);
all("#add").forEach(setUpDrop);
all("[data-choose]").forEach(setUpChoice);
markAll();
setUpFocus();
