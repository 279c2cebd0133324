// What every page shares: messages, the reviewer's name and token, writes, and the drop zone.

const status = document.getElementById("status");
const dialog = document.getElementById("sign-in");
const signer = document.getElementById("reviewer");
let statusTimer;

export function announce(message, { error = false } = {}) {
  clearTimeout(statusTimer);
  status.textContent = message;
  status.classList.toggle("error", error);
  statusTimer = setTimeout(() => (status.textContent = ""), error ? 12000 : 3000);
}

export const reviewer = () => localStorage.getItem("reviewer") ?? "";

function showReviewer() {
  if (signer) signer.textContent = reviewer() ? `Reviewer: ${reviewer()}` : "Set your name";
}

/** Ask for the reviewer's name, and for the token if the server has one. False if the dialog is cancelled. */
export async function signIn() {
  const { name, token } = dialog.querySelector("form").elements;
  name.value = reviewer();
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (dialog.returnValue !== "save") return false;
  localStorage.setItem("reviewer", name.value.trim());
  if (token?.value) sessionStorage.setItem("token", token.value);
  showReviewer();
  return true;
}

/** Send a change. Gives the response once the server has it on disk, or else says why not and gives null. */
export async function write(method, url, body, headers = {}) {
  const token = sessionStorage.getItem("token");
  let response;
  try {
    response = await fetch(url, { method, body, headers: token ? { ...headers, Authorization: `Bearer ${token}` } : headers });
  } catch {
    announce("Not saved: the server does not answer.", { error: true });
    return null;
  }
  if (response.ok) return response;
  if (response.status === 401) {
    if (token) announce("That is not this server's token.", { error: true });
    if (await signIn()) return write(method, url, body, headers);
  }
  const text = await response.text();
  const isProblem = response.headers.get("content-type")?.includes("json");
  announce(`Not saved: ${isProblem ? JSON.parse(text).detail : text}`, { error: true });
  return null;
}

// A form that changes something goes through `write`, which can add the token.
for (const form of document.querySelectorAll("form[data-write]")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
    form.ariaBusy = "true";
    const response = await write(form.dataset.write, form.action, new FormData(form));
    form.ariaBusy = null;
    if (!response) return;
    sessionStorage.setItem("news", (await response.json()).message);
    location.assign(response.headers.get("location") ?? location.href);
  });
}

const drop = document.querySelector(".drop");
if (drop) {
  const input = drop.querySelector("input");
  const send = () => {
    announce(`Reading ${input.files[0].name}…`);
    input.form.requestSubmit();
  };
  input.addEventListener("change", () => input.files.length && send());
  addEventListener("pageshow", () => input.form.reset());
  addEventListener("dragleave", () => drop.classList.remove("over"));
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    drop.classList.add("over");
  });
  addEventListener("drop", (event) => {
    const { files } = event.dataTransfer;
    if (!files.length) return;
    event.preventDefault();
    drop.classList.remove("over");
    if (files.length > 1) return announce("Drop one paper at a time.", { error: true });
    input.files = files;
    send();
  });
}

document.querySelector("textarea.code")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
});

signer?.addEventListener("click", signIn);
dialog?.querySelector("[data-cancel]").addEventListener("click", () => dialog.close());
showReviewer();
if (sessionStorage.getItem("news")) announce(sessionStorage.getItem("news"));
sessionStorage.removeItem("news");
