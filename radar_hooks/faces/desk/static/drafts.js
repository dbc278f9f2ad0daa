// Keeps what is typed or ticked in a form until that form has gone through.
// Session storage belongs to one tab and one port, and ends with the tab.
"use strict";

{
  // These hidden fields say how things stand. The others say what a form is about.
  const PASSING = /^(form_key|back|next|version|seen|from|holder|days|title:.*)$/;
  const FIELDS = "main form :is(textarea, select, input:not([type=hidden], [type=search]))[name]";
  const run = document.body.dataset.run;
  const message = document.querySelector(".message");
  const messageId = message?.dataset.id ?? "none";
  // Each vault has a run of its own, and another start of the desk may show another vault.
  const drafts = new Map(JSON.parse(sessionStorage.getItem(`drafts-${run}`)));

  const save = () => sessionStorage.setItem(`drafts-${run}`, JSON.stringify([...drafts]));
  const fieldsIn = (part) => [...part.querySelectorAll(FIELDS)];
  const isTick = (field) => field.type === "checkbox";
  const isLive = (field) => "live" in field.form.dataset;
  const rowOf = (field) => field.closest("form [data-item]");
  const isLeftOut = (field) => rowOf(field)?.querySelector("[type=checkbox]:not(:checked)");
  const subjects = new Map();

  function subjectOf(form) {
    if (!subjects.has(form)) {
      const hidden = [...form.querySelectorAll("input[type=hidden]")];
      const naming = hidden.filter((one) => !PASSING.test(one.name) && !rowOf(one));
      // A file stays the same file when its version changes.
      const names = naming.map((one) => one.value.replace(/^[0-9a-f]{64}:/, ""));
      subjects.set(form, [form.getAttribute("action").split("/").slice(2), names]);
    }
    return subjects.get(form);
  }

  // No position is part of it, since rows come and go.
  function keyOf(field) {
    return JSON.stringify([subjectOf(field.form), field.name, isTick(field) ? field.value : ""]);
  }

  function thisPage() {
    const address = new URL(location.href);
    address.searchParams.delete("said");
    return address.pathname.replace(/^\/[^/]*\/(@[^/]*\/)?/, "") + address.search;
  }

  function remember(field) {
    if (field.type === "radio" && !field.checked) return;
    if (isLeftOut(field) && field.value === field.defaultValue) {
      drafts.delete(keyOf(field)); // it would cover a later proposal
      return;
    }
    const isProse = field.matches("textarea, [type=text]:not([list])") && !isLive(field);
    drafts.set(keyOf(field), {
      value: isTick(field) ? field.checked : field.value,
      replaces: field.defaultValue,
      page: thisPage(),
      isProse: isProse && field.value.trim() !== "",
    });
  }

  // Returns whether the field took it.
  function restore(field, draft) {
    if (isTick(field)) {
      field.checked = draft.value;
    } else if (field.type === "radio") {
      field.checked = field.value === draft.value;
    } else if (field.matches("select")) {
      if ([...field.options].some((one) => one.value === draft.value)) field.value = draft.value;
    } else if (field.value !== draft.value) {
      // A draft must not cover text that has arrived since.
      const hasNews = field.defaultValue !== draft.replaces && field.defaultValue !== "";
      if (hasNews && !rowOf(field)) return false;
      field.value = draft.value;
      if (isLive(field)) field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    if (draft.isProse) field.closest("details")?.setAttribute("open", "");
    return true;
  }

  function showUnsent(key, draft) {
    const template = document.getElementById("unsent");
    const notice = template.content.firstElementChild.cloneNode(true);
    notice.querySelector("textarea").value = draft.value;
    const link = notice.querySelector("a");
    link.href += draft.page;
    if (draft.page === thisPage()) link.remove();
    notice.querySelector("button").addEventListener("click", () => {
      drafts.delete(key);
      save();
      notice.remove();
    });
    template.before(notice);
  }

  function dropWhatWentThrough() {
    const wentThrough = message && "done" in message.dataset;
    for (const [key, draft] of drafts) {
      if (wentThrough && draft.sentAfter && draft.sentAfter !== messageId) drafts.delete(key);
      delete draft.sentAfter;
    }
  }

  function restoreAll() {
    const homeless = new Map(drafts);
    for (const field of fieldsIn(document)) {
      const key = keyOf(field);
      const draft = drafts.get(key);
      if (!draft || !restore(field, draft)) continue;
      draft.passedOver = false;
      homeless.delete(key);
    }
    const inMessage = [...(message?.querySelectorAll("textarea") ?? [])].map((one) => one.value);
    for (const [key, draft] of homeless) {
      const isMissed = draft.passedOver || draft.page === thisPage();
      if (draft.isProse && isMissed && !inMessage.includes(draft.value)) showUnsent(key, draft);
    }
  }

  function noteChange(event) {
    const field = event.target;
    if (field.dataset.checkAll) fieldsIn(field.form).filter(rowOf).forEach(remember);
    else if (!field.matches(FIELDS)) return;
    // A ticked row keeps the folder that it was ticked with, even if the suggestion changes.
    else if (rowOf(field)) fieldsIn(rowOf(field)).forEach(remember);
    else remember(field);
    save();
  }
  document.addEventListener("input", noteChange);
  document.addEventListener("change", noteChange);

  document.addEventListener("submit", (event) => {
    if (event.target.getAttribute("method") !== "post") return;
    for (const field of fieldsIn(document)) {
      const draft = drafts.get(keyOf(field));
      if (!draft) continue;
      if (field.form === event.target && !isLeftOut(field)) draft.sentAfter = messageId;
      else draft.passedOver = true;
    }
    save();
  });

  // A page that the browser has kept whole knows neither the vault nor the drafts as they are now.
  window.addEventListener("pageshow", (event) => event.persisted && location.reload());

  dropWhatWentThrough();
  restoreAll();
  save();
}
