// A paper's page: evidence that lights up, decisions, and adding a subject by autocomplete.
import { announce, reviewer, write } from "./site.js";

const panel = document.getElementById("subjects");
const search = document.getElementById("add");
const options = document.getElementById("completions");
const rows = () => [...panel.querySelectorAll(".subject")];
const rowOf = (key) => rows().find((row) => row.dataset.key === key);
const marks = [...document.querySelectorAll("mark")];
const markedKeys = JSON.parse(panel.dataset.marked);
const keysOf = (mark) => mark.dataset.headings.split(" ").map((number) => markedKeys[number]);

function light(row) {
  for (const mark of marks) mark.classList.toggle("lit", keysOf(mark).includes(row?.dataset.key));
}

function fadeRejected() {
  const standing = new Set(rows().filter((row) => !row.matches(".rejected")).map((row) => row.dataset.key));
  for (const mark of marks) mark.classList.toggle("rejected", !keysOf(mark).some((key) => standing.has(key)));
}

// Changes go one after another, so that quick keys keep their order and the newest answer is shown last.
let pending = Promise.resolve();
let generation = 0; // rises when a change fails, so that those waiting behind it are dropped
let unsaved = 0;
function change(method, fields, confirmation) {
  const own = generation;
  unsaved++;
  pending = pending.then(async () => {
    if (own !== generation) return;
    const body = () => JSON.stringify({ paper: panel.dataset.paper, reviewer: reviewer(), ...fields });
    const response = await write("/decisions", () => ({ method, body: body(), headers: { "Content-Type": "application/json", Accept: "text/html" } }));
    if (!response) return generation++;
    const html = await response.text();
    const focused = document.activeElement.closest(".subject")?.dataset.key;
    panel.innerHTML = html;
    if (focused) (rowOf(focused) ?? rows()[0])?.focus();
    fadeRejected();
    announce(confirmation);
  }).catch((error) => announce(String(error), { error: true })).finally(() => unsaved--);
}

const decided = [];
function act(action, row) {
  const subject = row.dataset.key;
  const label = row.querySelector(".label").textContent;
  if (action === "undo") return change("DELETE", { subject }, `Undone: ${label}`);
  decided.push(subject);
  change("POST", { subject, verdict: action }, `Saved: ${label} is ${action}`);
}

// A page that is left would drop the changes that still wait.
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
document.getElementById("next")?.addEventListener("click", (event) => {
  event.preventDefault();
  const own = generation;
  pending.then(() => own === generation && location.assign(event.target.href));
});

function step(row, by) {
  const all = rows();
  all[Math.max(0, Math.min(all.length - 1, all.indexOf(row) + by))]?.focus();
}

/** The row that `u` takes back: the one in focus if it is decided, or else the latest decision. */
function undoable(row) {
  if (row?.querySelector(".undo")) return row;
  while (decided.length) {
    const latest = rowOf(decided.pop());
    if (latest?.querySelector(".undo")) return latest;
  }
  return null;
}

panel.addEventListener("pointerover", (event) => light(event.target.closest(".subject")));
panel.addEventListener("pointerleave", () => light(document.activeElement.closest(".subject")));
panel.addEventListener("focusin", (event) => light(event.target.closest(".subject")));
panel.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const row = button.closest(".subject");
  for (const each of row ? [row] : rows().filter((other) => !other.querySelector(".undo"))) act(button.value, each);
});
for (const mark of marks) mark.addEventListener("click", () => rowOf(keysOf(mark)[0])?.focus());

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, dialog")) return;
  const row = event.target.closest(".subject");
  const verdict = { a: "accepted", r: "rejected" }[event.key];
  if (event.key === "j" || (row && event.key === "ArrowDown")) step(row, 1);
  else if (event.key === "k" || (row && event.key === "ArrowUp")) step(row, -1);
  else if (event.key === "e") document.querySelector("mark.lit")?.scrollIntoView({ block: "center" });
  else if (!search) return;
  else if (verdict && row) {
    act(verdict, row);
    step(row, 1);
  } else if (event.key === "u") {
    pending.then(() => {
      const target = undoable(document.activeElement.closest(".subject"));
      target?.focus();
      if (target) act("undo", target);
    });
  } else if (event.key === "n") document.getElementById("next").click();
  else if (event.key === "/") search.focus();
  else return;
  event.preventDefault();
});

function offer(choices) {
  options.replaceChildren(
    ...choices.map(({ id, name, description }, number) => {
      const option = Object.assign(document.createElement("li"), { id: `option-${number}`, role: "option" });
      Object.assign(option.dataset, { subject: id, label: name });
      option.append(name, Object.assign(document.createElement("small"), { textContent: description ?? "" }));
      return option;
    }),
  );
  options.hidden = !choices.length;
  search.ariaExpanded = String(choices.length > 0);
  search.removeAttribute("aria-activedescendant");
}

const chosen = () => options.querySelector("[aria-selected=true]");

function choose(by) {
  const all = [...options.children];
  const next = all.at(chosen() ? (all.indexOf(chosen()) + by) % all.length : Math.min(by, 0));
  for (const option of all) option.ariaSelected = String(option === next);
  search.setAttribute("aria-activedescendant", next.id);
  next.scrollIntoView({ block: "nearest" });
}

function add({ subject, label }) {
  search.value = "";
  offer([]);
  change("POST", { subject, verdict: "accepted" }, `Saved: ${label} is accepted`);
}

if (search) {
  search.addEventListener("input", async () => {
    const typed = search.value.trim();
    const response = await fetch(`/reconcile/suggest/entity?${new URLSearchParams({ prefix: typed })}`);
    const { result = [] } = await response.json();
    if (typed !== search.value.trim()) return;
    const isConcept = result.some(({ name }) => name.toLowerCase() === typed.toLowerCase());
    offer(typed && !isConcept ? [...result, { id: typed, name: typed, description: "add as a keyword" }] : result);
  });
  search.addEventListener("keydown", (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by && !options.hidden) {
      event.preventDefault();
      choose(by);
    } else if (event.key === "Escape") options.hidden ? rows()[0]?.focus() : offer([]);
  });
  search.addEventListener("blur", () => offer([]));
  search.form.addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = search.value.trim();
    if (typed) add(chosen()?.dataset ?? { subject: typed, label: typed });
  });
  options.addEventListener("mousedown", (event) => event.preventDefault()); // or the field's blur would close the list
  options.addEventListener("click", (event) => add(event.target.closest("[role=option]").dataset));
}
fadeRejected();
