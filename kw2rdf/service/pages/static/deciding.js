// Deciding on rows of subjects, by key or by button: on a paper's page, and on the page of one subject.
import { announce, asJson, reviewer, write } from "./site.js";

export const panel = () => document.getElementById("subjects");
export const rows = () => [...document.querySelectorAll(".subject")];
const rowOf = (paper, key) => rows().find((row) => row.dataset.paper === paper && row.dataset.key === key);
const undecided = () => rows().filter((row) => !row.dataset.seen);

/** Called with the server's papers after each change, and awaited. */
export const listeners = [];

function show(row, decision) {
  row.dataset.seen = decision?.time ?? "";
  for (const verdict of ["accepted", "rejected"]) {
    row.classList.toggle(verdict, decision?.verdict === verdict);
    row.querySelector(`[value=${verdict}]`).ariaPressed = String(decision?.verdict === verdict);
  }
  const part = (name, className, textContent) => Object.assign(document.createElement(name), { className, textContent });
  const byline = decision && [
    part("span", "verdict", decision.verdict),
    decision.reviewer ? ` by ${decision.reviewer} ` : " ",
    part("time", "", `on ${decision.time.slice(0, 10)}`),
  ];
  row.querySelector(".byline").replaceChildren(...(byline || []));
}

async function showAll(papers) {
  const focused = document.activeElement;
  for (const { paper, subjects } of papers) {
    for (const { subject, decision } of subjects) if (rowOf(paper, subject)) show(rowOf(paper, subject), decision);
  }
  const [count, ...buttons] = document.getElementById("rest")?.children ?? [];
  if (count) count.textContent = undecided().length ? `${undecided().length} to decide` : "All decided.";
  for (const button of buttons) button.hidden = !undecided().length;
  // A button that has gone would take the keyboard's place with it.
  if (!focused.checkVisibility({ visibilityProperty: true })) (focused.closest(".subject") ?? document.getElementById("next"))?.focus();
  for (const listener of listeners) await listener(papers);
}

// Changes go one after another, so that quick keys keep their order.
let pending = Promise.resolve();
const waiting = new Set(); // the lists of decisions that are not saved yet

function send(url, content, failure, onSaved) {
  const decisions = content.decisions ?? [];
  waiting.add(decisions);
  pending = pending.then(async () => {
    if (!waiting.has(decisions)) return;
    const response = await write(url, () => asJson("POST", { ...content, reviewer: reviewer() }), { failure });
    if (!response) return waiting.clear(); // those behind it were meant for a page that has changed
    const answer = await response.json();
    // Each waiting decision names what its reviewer saw when they made it. Their own changes since do not make it stale.
    for (const later of [...waiting].flat()) {
      const own = answer.changed.find(({ paper, subject }) => paper === later.paper && subject === later.subject);
      if (own) later.seen = own.time;
    }
    await showAll(answer.papers);
    waiting.delete(decisions);
    if (answer.refused.length) announce(`${failure}:\n${answer.refused.join("\n")}`, { error: true });
    else onSaved(answer);
    return !answer.refused.length;
  }).catch((error) => announce(String(error), { error: true })).finally(() => waiting.delete(decisions));
}

/** `decisions` are objects with paper, subject, verdict and seen. They are one action, and one undo takes them back. */
export function decide(decisions, confirmation, then) {
  send("/decisions/batch", { decisions }, "Not saved", (answer) => {
    announce(confirmation);
    then?.(answer);
  });
}

function decideRows(chosen, verdict) {
  const decisions = chosen.map(({ dataset }) => ({ paper: dataset.paper, subject: dataset.key, verdict: verdict || null, seen: dataset.seen }));
  const name = chosen.length === 1 ? `${chosen[0].dataset.name} is` : `${chosen.length} subjects are`;
  if (chosen.length) decide(decisions, `Saved: ${name} ${verdict || "undecided again"}`);
}

function undo() {
  const { paper, subject } = panel().dataset;
  const papers = paper ? [paper] : rows().map((row) => row.dataset.paper);
  send("/decisions/undo", { papers, subject }, "Not undone", ({ changed }) => {
    rowOf(changed[0].paper, changed[0].subject)?.focus();
    announce(`Undone: ${changed.length === 1 ? changed[0].label : `${changed.length} decisions`}`);
  });
}

function step(row, by) {
  const all = rows();
  (row ? all[Math.max(0, Math.min(all.length - 1, all.indexOf(row) + by))] : (undecided()[0] ?? all[0]))?.focus();
}

/** A key that is meant as a command, in lower case whatever Caps Lock says. */
export function commandOf(event) {
  const isTyping = event.target.closest("input, select, textarea, dialog");
  return event.ctrlKey || event.metaKey || event.altKey || isTyping ? "" : event.key.toLowerCase();
}

addEventListener("keydown", (event) => {
  const [key, row] = [commandOf(event), event.target.closest(".subject")];
  const verdict = { a: "accepted", r: "rejected" }[key];
  const canDecide = panel()?.dataset.paper || panel()?.dataset.subject;
  if (key === "j" || (row && key === "arrowdown")) step(row, 1);
  else if (key === "k" || (row && key === "arrowup")) step(row, -1);
  else if (key === "n" && document.getElementById("next")) document.getElementById("next").click();
  else if (!canDecide) return;
  else if (verdict && row) {
    decideRows([row], verdict);
    step(row, 1);
  } else if (verdict && rows().length) {
    step(null, 0);
    announce(`Chosen: ${document.activeElement.dataset.name}. Press “${key}” again to decide.`);
  } else if (key === "x" && row?.dataset.seen) decideRows([row], "");
  else if (key === "u") undo();
  else return;
  event.preventDefault();
});

addEventListener("click", (event) => {
  const button = event.target.closest("#subjects button");
  if (!button || event.detail > 1) return; // the second half of a double click
  const row = button.closest(".subject");
  const isWaiting = ({ dataset }) => [...waiting].flat().some(({ paper, subject }) => paper === dataset.paper && subject === dataset.key);
  decideRows(row ? [row] : undecided().filter((other) => !isWaiting(other)), button.value);
});

// A page that is left would drop the changes that still wait, and a refusal would go unread.
addEventListener("beforeunload", (event) => waiting.size && event.preventDefault());
document.getElementById("next")?.addEventListener("click", async (event) => {
  event.preventDefault();
  if (waiting.size && !(await pending)) return;
  const [url, { offset }] = [new URL(event.target.href), event.target.dataset];
  if (offset) url.searchParams.set("offset", Number(offset) + undecided().length); // decided uses have left the list
  location.assign(url);
});
