// Keys, search as you type, and a guard against sending a form twice. Every page works without it.
"use strict";

const TYPING_PAUSE_MS = 120;
const help = document.getElementById("keys");
const useKeys = document.getElementById("use-keys");
const waitingKeys = [];
let isSearching = false;
let afterG = false;

function all(selector, within = document) {
  return [...within.querySelectorAll(selector)];
}

function isShown(element) {
  // The content of a closed <details> has a size, too.
  const folded = element.closest("details:not([open])") && !element.closest("summary");
  return element.getClientRects().length > 0 && !folded && !element.disabled;
}

function takesText(element) {
  return element.matches("textarea, select, input:not([type=checkbox], [type=radio])");
}

function currentItem() {
  return document.activeElement.closest("[data-item]");
}

function focusItem(item) {
  if (!item.matches("a, button, [tabindex]")) item.tabIndex = -1;
  item.focus({ preventScroll: true });
  item.scrollIntoView({ block: "nearest" });
}

function moveBy(step) {
  const items = all("[data-item]").filter(isShown);
  const present = items.indexOf(currentItem());
  const next = present < 0 ? items[0] : items[present + step];
  if (next) focusItem(next);
}

// A key inside an item belongs to that item, so that no key acts on an entry that was not chosen.
function elementFor(key) {
  const candidates = all("[data-key]").filter((one) => one.dataset.key === key && isShown(one));
  const item = currentItem();
  const inItem = item && candidates.find((one) => item.contains(one));
  const isFree = (one) => "anywhere" in one.dataset || !one.closest("[data-item]");
  return inItem || candidates.find(isFree);
}

// Returns whether the key meant something.
function press(key) {
  if (afterG) {
    afterG = false;
    all("[data-go]").find((link) => link.dataset.go === key)?.click();
    return true;
  }
  const element = elementFor(key);
  if (element && takesText(element)) {
    element.focus();
    element.select?.();
  } else if (element) {
    element.click();
  } else if (key === "j" || key === "k") {
    moveBy(key === "j" ? 1 : -1);
  } else if (key === "g") {
    afterG = true;
  } else if (key === "Enter" && document.activeElement.matches("[data-item]:not(a, button)")) {
    document.activeElement.querySelector("a[href]")?.click();
  } else {
    return false;
  }
  return true;
}

function keyInField(event) {
  const field = event.target;
  if (event.key === "Escape") {
    event.preventDefault(); // a search field would be emptied
    const item = currentItem();
    if (item) focusItem(item);
    else field.blur();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    field.form?.requestSubmit(field.form.querySelector("button"));
  } else if (event.key === "ArrowDown" && field.matches("[data-live] input")) {
    event.preventDefault();
    moveBy(1);
  }
}

// Keys that choose a result wait for the results of what was typed, instead of taking an old one.
function waitsForResults(event) {
  const isDown = event.key === "ArrowDown" && event.target.matches("[data-live] input");
  const opens = event.key === "Enter" && waitingKeys.length > 0;
  if (!isSearching || !(isDown || opens)) return false;
  event.preventDefault();
  waitingKeys.push(event.key);
  return true;
}

function pressWaitingKeys() {
  for (const key of waitingKeys.splice(0)) {
    const item = currentItem();
    if (key === "ArrowDown") moveBy(1);
    else if (item) (item.closest("a") ?? item.querySelector("a[href]"))?.click();
  }
}

document.addEventListener("keydown", (event) => {
  if (help.open || event.isComposing || event.key === "Shift" || waitsForResults(event)) return;
  if (takesText(event.target)) return keyInField(event);
  if (event.ctrlKey || event.metaKey || event.altKey || !useKeys.checked) return;
  // A key that is held down must not decide one entry after the other.
  if (event.repeat && event.key !== "j" && event.key !== "k") return;
  if (event.key === "Enter" && event.target.matches("a, button, summary")) return;
  if (press(event.key)) event.preventDefault();
});

function labelOf(element) {
  const source = element.labels?.[0] ?? element;
  const copy = (source.querySelector(".label") ?? source).cloneNode(true);
  for (const hint of all("kbd", copy)) hint.remove();
  return element.getAttribute("aria-label") ?? copy.textContent.trim();
}

document.getElementById("show-keys").addEventListener("click", () => {
  const list = document.getElementById("page-keys");
  const listed = new Set();
  list.replaceChildren();
  for (const element of all("main [data-key]")) {
    if (listed.has(element.dataset.key)) continue;
    listed.add(element.dataset.key);
    const term = list.appendChild(document.createElement("dt"));
    term.appendChild(document.createElement("kbd")).textContent = element.dataset.key;
    list.appendChild(document.createElement("dd")).textContent = labelOf(element);
  }
  help.showModal();
});

// Speech input and some screen readers send single letters, so the keys can be turned off.
function applyKeyChoice() {
  document.body.classList.toggle("no-keys", !useKeys.checked);
}
useKeys.checked = localStorage.getItem("keys") !== "off";
applyKeyChoice();
useKeys.addEventListener("change", () => {
  localStorage.setItem("keys", useKeys.checked ? "on" : "off");
  applyKeyChoice();
});

document.addEventListener("change", (event) => {
  const name = event.target.dataset.checkAll;
  if (!name) return;
  for (const box of document.getElementsByName(name)) box.checked = event.target.checked;
});

document.addEventListener("submit", (event) => {
  if (event.target.getAttribute("method") !== "post") return;
  if (event.target.hasAttribute("aria-busy")) event.preventDefault();
  event.target.setAttribute("aria-busy", "true");
});
window.addEventListener("pageshow", () => {
  for (const form of all("form[aria-busy]")) form.removeAttribute("aria-busy");
});

async function showResults(form, signal) {
  const address = new URL(form.getAttribute("action") ?? location.pathname, location.href);
  address.search = new URLSearchParams(new FormData(form));
  history.replaceState(null, "", address);
  // The other forms, such as the choice of language, come back to what is typed now.
  const back = address.pathname.slice(base.length - 1) + address.search;
  for (const field of all("input[name=back]")) field.value = back;
  const results = document.getElementById(form.dataset.live);
  results.setAttribute("aria-busy", "true");
  try {
    const answer = await fetch(address, { signal });
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    // An error page has no results, and says why.
    const found = page.getElementById(form.dataset.live) ?? page.querySelector("main") ?? page.body;
    results.replaceChildren(...found.childNodes);
  } catch {
    if (signal.aborted) return;
    const notice = document.createElement("p");
    notice.className = "notice bad";
    notice.textContent = document.body.dataset.closed;
    results.replaceChildren(notice);
  }
  results.removeAttribute("aria-busy");
  isSearching = false;
  pressWaitingKeys();
}

for (const form of all("form[data-live]")) {
  let timer;
  let request;
  form.addEventListener("input", () => {
    isSearching = true;
    waitingKeys.length = 0;
    clearTimeout(timer);
    request?.abort();
    request = new AbortController();
    timer = setTimeout(showResults, TYPING_PAUSE_MS, form, request.signal);
  });
}

// The token stays out of bookmarks, and a reload reports a success again only for its Undo.
const address = new URL(location.href);
address.searchParams.delete("token");
// Without the token, a page opens only below the path of this run, where this script lies too.
const base = new URL("..", document.currentScript.src).pathname;
if (!address.pathname.startsWith(base)) address.pathname = base + address.pathname.slice(1);
if (document.querySelector(".message.good:not(:has(form))")) address.searchParams.delete("said");
if (address.searchParams.size !== new URL(location.href).searchParams.size) {
  history.replaceState(null, "", address);
}
