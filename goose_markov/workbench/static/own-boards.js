// The user's own boards: opening, renaming, copying, discarding and recovering them.

import { byId, capitalized, confirmedButton, element } from "./dom.js";
import { notify } from "./notice.js";
import { ask, NOT_SAVED, reason, Refusal } from "./server.js";
import { thumbnail } from "./thumbnail.js";

const CANNOT_RENAME = "This board has a fault that must be mended before it can be renamed. Open it to see the fault.";
const when = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
let titles = new Set();

export function draftLabel({ title, saved }) {
  return `${title}, ${when.format(saved * 1000)}`;
}

/** `open` is called with a promise of a recovered draft. */
export function startOwnBoards(open) {
  byId("own").addEventListener("click", ({ target }) => {
    if (target.dataset.recover) open(ask("POST", `drafts/${target.dataset.recover}/recovery`));
  });
}

/** If a draft's id is given, its entry takes the focus. */
export async function showOwnBoards(focused) {
  byId("own").inert = true; // a click on an entry that is about to be replaced would be lost
  const drafts = await ask("GET", "drafts").finally(() => (byId("own").inert = false));
  titles = new Set(drafts.map(({ title }) => title));
  byId("own").hidden = !drafts.length;
  byId("own").querySelector("ul").replaceChildren(...drafts.map((draft) => (draft.damaged ? damagedEntry(draft) : entry(draft))));
  if (focused) byId("own").querySelector(`[href="#${focused}"]`)?.focus();
}

function entry(draft) {
  const facts = [draft.has_fault ? "Has a fault" : draft.goal && `${draft.goal} squares`, `${draft.edited ? "Edited" : "Opened"} ${when.format(draft.saved * 1000)}`];
  const link = element("a", { href: `#${draft.id}` }, element("b", { dir: "auto" }, draft.title), facts.map((fact) => element("small", {}, fact)));
  const rename = action("Rename", draft, () => {
    const form = renameForm(draft, () => {
      form.replaceWith(shown);
      rename.focus();
    });
    shown.replaceWith(form);
    form.elements.title.focus();
    form.elements.title.select();
  });
  const shown = element("div", {}, link, actions(draft, rename, action("Copy", draft, (event) => copy(draft, event))));
  return element("li", {}, thumbnail(draft.marks), shown);
}

function damagedEntry(draft) {
  const about = element("small", {}, draft.can_recover ? "Its file is damaged" : "Its file is damaged, and no text is left");
  const recover = draft.can_recover && element("button", { "data-recover": draft.id, "aria-label": `Recover ${draft.title}` }, "Recover");
  const words = element("p", {}, element("b", { dir: "auto" }, draft.title), about);
  return element("li", {}, thumbnail(draft.marks), element("div", {}, words, actions(draft, recover)));
}

function action(words, draft, onclick) {
  return element("button", { class: "quiet", "aria-label": `${words} ${draft.title}`, onclick }, words);
}

function actions(draft, ...buttons) {
  async function discard() {
    await ask("DELETE", `drafts/${draft.id}`).then(() => showOwnBoards()).catch((error) => notify(reason(error)));
    byId("boards").querySelector("h1").focus({ preventScroll: true });
  }
  const warning = element("small", { class: "last-word" }, "Its history and any game in play go with it.");
  return element("div", { class: "actions" }, buttons, warning, confirmedButton("Discard", "Discard for good", discard, `Discard ${draft.title}`));
}

function renameForm(draft, close) {
  const input = element("input", { name: "title", value: draft.title, maxlength: 200, autocomplete: "off", dir: "auto" });
  const fault = element("p", { class: "new-fault", role: "alert" });
  async function rename(event) {
    event.preventDefault();
    const text = input.value.trim();
    if (text === draft.title) return close();
    if (!text) return void (fault.textContent = "Give the board a title.");
    try {
      const { revision } = await ask("GET", `drafts/${draft.id}`); // another window may have changed it since it was listed
      await ask("PATCH", `drafts/${draft.id}`, { revision, edit: { action: "enter", path: ["title"], text } });
      await showOwnBoards(draft.id);
    } catch (error) {
      fault.textContent = problemOf(draft, error);
    }
  }
  const buttons = [element("button", { class: "primary" }, "Save"), element("button", { type: "button", class: "quiet", onclick: close }, "Cancel")];
  const field = element("label", { class: "field" }, element("span", {}, "New title"), input);
  return element("form", { onsubmit: rename, onkeydown: ({ key }) => key === "Escape" && close() }, field, fault, element("div", { class: "actions" }, buttons));
}

function problemOf(draft, error) {
  if (error.status === NOT_SAVED) return capitalized(JSON.parse(error.message).problem);
  return draft.has_fault && error instanceof Refusal ? CANNOT_RENAME : capitalized(reason(error));
}

async function copy(draft, { currentTarget: button }) {
  button.disabled = true; // a double click makes one copy
  try {
    const { id } = await ask("POST", `drafts/${draft.id}/copy`, { title: copyTitle(draft.title) });
    await showOwnBoards(id);
  } catch (error) {
    notify(reason(error));
    button.disabled = false;
  }
}

function copyTitle(title) {
  const original = title.replace(/ \(copy(?: \d+)?\)$/, "");
  for (let number = 1; ; number++) {
    const candidate = `${original} (copy${number > 1 ? ` ${number}` : ""})`;
    if (!titles.has(candidate)) return candidate;
  }
}
