// What every page shares: messages, the reviewer's name and token, writes, and the drop zone.

const status = document.getElementById("status");
const dialog = document.getElementById("sign-in");
const signer = document.getElementById("reviewer");
let statusTimer;

export function announce(message, { error = false } = {}) {
  clearTimeout(statusTimer);
  status.textContent = message;
  status.classList.toggle("error", error);
  statusTimer = setTimeout(() => (status.textContent = ""), error ? 20000 : 4000);
}

// In a cookie, so that every tab has it and the server can hand each reviewer other papers.
export const reviewer = () => decodeURIComponent(document.cookie.match(/(?:^|; )reviewer=([^;]*)/)?.[1] ?? "");

function showReviewer() {
  const prefix = Object.assign(document.createElement("span"), { textContent: "Reviewer: " });
  if (reviewer()) signer?.replaceChildren(prefix, reviewer());
}

const fields = dialog?.querySelector("form").elements;
const lacksToken = () => fields.token && !fields.token.parentElement.hidden;

/** Ask for the reviewer's name, and for the token if it is needed. False if the dialog is cancelled. */
async function signIn() {
  fields.name.value = reviewer();
  dialog.returnValue = "";
  dialog.querySelector(".error").hidden = true;
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return dialog.returnValue === "saved";
}

dialog?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (lacksToken()) {
    const response = await fetch("/session", asJson("POST", { token: fields.token.value })).catch(() => null);
    if (!response?.ok) {
      const textContent = response ? await problemOf(response) : "The server does not answer.";
      return Object.assign(dialog.querySelector(".error"), { textContent, hidden: false, role: "alert" });
    }
    fields.token.value = "";
    fields.token.parentElement.hidden = true;
  }
  document.cookie = `reviewer=${encodeURIComponent(fields.name.value.trim())}; path=/; max-age=31536000; samesite=lax`;
  showReviewer();
  dialog.close("saved");
});

export const asJson = (method, content) => ({ method, body: JSON.stringify(content), headers: { "Content-Type": "application/json" } });

async function problemOf(response) {
  return response.headers.get("content-type")?.includes("json") ? (await response.json()).detail : response.text();
}

/**
 * Send a change. Gives the response once the server has it on disk, or else says why not and gives nothing.
 * `request` makes the options of `fetch`, anew after a sign-in, since the name may have changed.
 */
export async function write(url, request, { named = true, failure = "Not saved" } = {}) {
  const fail = (cause) => announce(`${failure}: ${cause}`, { error: true });
  if (named && !reviewer() && !(await signIn())) return fail("a decision needs your name.");
  const response = await fetch(url, request()).catch(() => null);
  if (response?.ok) return response;
  if (response?.status === 401 && fields.token) {
    fields.token.parentElement.hidden = false;
    return (await signIn()) ? write(url, request, { failure }) : fail("this needs the server's token.");
  }
  return fail(response ? await problemOf(response) : "the server does not answer.");
}

// A form that changes something goes through `write`, which can ask for the name and the token.
for (const form of document.querySelectorAll("form[data-write]")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
    const named = "signed" in form.dataset;
    const request = () => {
      const body = new FormData(form);
      // Only what was changed, so that a colleague's correction of another field stays.
      if (form.dataset.write === "PATCH") for (const { name, value, defaultValue } of form.elements) if (value === defaultValue) body.delete(name);
      if (named) body.set("reviewer", reviewer());
      return { method: form.dataset.write, body };
    };
    form.ariaBusy = "true";
    const response = await write(form.action, request, { named });
    form.ariaBusy = null;
    if (!response) return;
    sessionStorage.setItem("news", (await response.json()).message);
    const target = response.headers.get("location");
    target ? location.assign(target) : location.reload();
  });
}

// A form whose answer is a page or a file is sent by the browser itself, so it must ask beforehand.
for (const form of document.querySelectorAll("form[data-ask-first]")) {
  form.addEventListener("submit", async (event) => {
    const name = form.elements.reviewer;
    if (name) name.value = reviewer();
    if (!lacksToken() && name?.value !== "") return;
    event.preventDefault();
    if (await signIn()) form.requestSubmit(event.submitter);
  });
}

document.getElementById("language")?.addEventListener("change", ({ target }) => {
  document.cookie = `language=${target.value}; path=/; max-age=31536000; samesite=lax`;
  const url = new URL(location.href);
  url.searchParams.delete("lang");
  location.replace(url);
});

// A page that brings a file along starts its download, but not again after Back.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") document.querySelector("a[data-at-once]")?.click();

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

const query = document.querySelector("textarea.code");
query?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) query.form.requestSubmit();
});
// In the URL an answer can be bookmarked, but proxies commonly refuse one of over 8 kB.
query?.form.addEventListener("submit", () => (query.form.method = encodeURIComponent(query.value).length > 6000 ? "post" : "get"));

async function signInAndReload() {
  const lacked = lacksToken();
  if ((await signIn()) && lacked) location.reload();
}

signer?.addEventListener("click", signInAndReload);
for (const button of document.querySelectorAll("[data-sign-in]")) {
  button.addEventListener("click", signInAndReload);
  if (button.dataset.signIn === "at once") button.click();
}
dialog?.querySelector("[data-sign-out]")?.addEventListener("click", async () => {
  await fetch("/session", { method: "DELETE" });
  location.assign("/");
});
dialog?.querySelector("[data-cancel]").addEventListener("click", () => dialog.close());
showReviewer();
if (sessionStorage.getItem("news")) announce(sessionStorage.getItem("news"));
sessionStorage.removeItem("news");
