// A paper's page: evidence that lights up, and adding a subject by autocomplete.
import { commandOf, decide, listeners, panel, rows } from "./deciding.js";

const search = document.getElementById("add");
const options = document.getElementById("completions");
const marks = () => [...document.querySelectorAll("mark")];
const rowOf = (key) => rows().find((row) => row.dataset.key === key);
let markedKeys = JSON.parse(panel().dataset.marked);
const keysOf = (mark) => mark.dataset.headings.split(" ").map((number) => markedKeys[number]);

let litRow;
function light(row) {
  if (row === litRow) return;
  litRow = row;
  for (const mark of marks()) mark.classList.toggle("lit", keysOf(mark).includes(row?.dataset.key));
}

let shownMark;
/** Each call goes on to the next mention. */
function scrollToEvidence() {
  const lit = [...document.querySelectorAll("mark.lit")];
  shownMark = lit[(lit.indexOf(shownMark) + 1) % lit.length];
  shownMark?.scrollIntoView({ block: "center" });
}

function fadeRejected() {
  const standing = new Set(rows().filter((row) => !row.matches(".rejected")).map((row) => row.dataset.key));
  for (const mark of marks()) mark.classList.toggle("rejected", !keysOf(mark).some((key) => standing.has(key)));
}

/** When a subject has come or gone, the server draws the list and marks the text anew. */
async function follow([{ subjects } = {}]) {
  if (subjects && (subjects.length !== rows().length || !subjects.every(({ subject }) => rowOf(subject)))) {
    const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    const focused = document.activeElement.closest(".subject");
    for (const id of ["title", "text", "subjects"]) document.getElementById(id).replaceWith(page.getElementById(id));
    markedKeys = JSON.parse(panel().dataset.marked);
    if (focused) (rowOf(focused.dataset.key) ?? rows()[0])?.focus();
  }
  fadeRejected();
}

const side = document.querySelector(".side");
// Only when the pointer itself moves: scrolling to the evidence can put another row under it.
side.addEventListener("pointermove", (event) => (event.movementX || event.movementY) && light(event.target.closest(".subject")));
side.addEventListener("pointerleave", () => light(document.activeElement.closest(".subject")));
side.addEventListener("focusin", (event) => light(event.target.closest(".subject")));
addEventListener("click", ({ target }) => {
  if (target.matches("mark")) rowOf(keysOf(target)[0])?.focus();
  else if (target.closest(".subject") && !target.closest("a, button")) scrollToEvidence();
});
addEventListener("keydown", (event) => {
  if (commandOf(event) === "e") scrollToEvidence();
  else if (commandOf(event) === "/" && search) search.focus();
  else return;
  event.preventDefault();
});

function offer(choices) {
  options.replaceChildren(
    ...choices.map(({ id, name, description, keyword = "" }, number) => {
      const option = Object.assign(document.createElement("li"), { id: `option-${number}`, role: "option" });
      Object.assign(option.dataset, { subject: id, label: name, keyword });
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

function add({ subject, label, keyword }) {
  search.value = "";
  search.blur(); // so that the next keys are commands again
  const isIt = ({ dataset }) => dataset.key === subject || dataset.name.toLowerCase() === subject.toLowerCase();
  const seen = rows().find((row) => isIt(row) && !(keyword && row.matches(".concept")))?.dataset.seen ?? "";
  const decision = { paper: search.form.dataset.paper, subject, verdict: "accepted", seen, as_keyword: Boolean(keyword) };
  decide([decision], `Saved: ${label} is accepted`, ({ changed }) => {
    if (document.activeElement === document.body) rowOf(changed[0]?.subject)?.focus();
  });
}

if (search) {
  search.addEventListener("input", async () => {
    const prefix = search.value.trim();
    const response = await fetch(`/reconcile/suggest/entity?${new URLSearchParams({ prefix, lang: search.form.dataset.language })}`);
    const { result = [] } = await response.json();
    if (prefix !== search.value.trim()) return;
    offer(prefix ? [...result, { id: prefix, name: prefix, description: "add as a keyword", keyword: "yes" }] : []);
  });
  search.addEventListener("keydown", (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by && !options.hidden) {
      event.preventDefault();
      choose(by);
    } else if (event.key === "Escape") options.hidden ? (rows()[0] ?? search.form.querySelector("button")).focus() : offer([]);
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
listeners.push(follow);
fadeRejected();
