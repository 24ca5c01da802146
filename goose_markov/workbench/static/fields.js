// Forms, made from the server's description of the keys. Nothing here knows any key.
//
// A part of a form is its `node` and an `update`, which fills it from the view in place, so that the focus and the caret stay.
// A field may also have `offers`: what its group's menu can add, each with its `words` and a function to `choose` it.

import { diceField } from "./dice-field.js";
import { capitalized, element } from "./dom.js";
import { Entry, fill } from "./entries.js";
import { choice, clause } from "./phrase-fields.js";
import { pictureField } from "./picture-field.js";
import { work } from "./work.js";

const MAKERS = { text: textField, lines: textField, picture: pictureField, dice: diceField, "dice by square": diceField, rows };

/** The groups of a section, a square or a row, whose keys lie under `path`. */
export function form(groups, path) {
  const parts = groups.map((each) => group(each, path));
  return { node: element("div", { class: "form" }, parts.map((part) => part.node)), parts, update: () => parts.forEach((part) => part.update()) };
}

function group({ lead, menu: menuWords, fields }, path) {
  const items = element("div", { class: "offers" });
  const summary = element("summary", {}, menuWords);
  const menu = element("details", { class: "menu" }, summary, items);
  const parts = fields.map((field) => {
    const entry = new Entry([...path, ...field.path], field.kind === "rows" ? "" : field.hint); // rows have theirs above them
    const make = MAKERS[field.kind] ?? (field.is_optional || field.phrases.length === 1 ? clause : choice);
    const part = make(field, entry, () => summary.focus());
    part.node.dataset.field = entry.name;
    return { ...part, entry, rank: field.rank };
  });
  const heading = element("p", { class: "opening-words", hidden: !lead && "" }, lead);
  const node = element("div", { class: "group", role: lead ? "group" : null, "aria-label": lead || null }, heading, parts.map((part) => part.node), menu);
  const ranked = parts.toSorted((one, other) => one.rank - other.rank);
  const offers = () => ranked.flatMap((part) => (part.entry.isLocked ? [] : (part.offers?.() ?? [])));
  const isInUse = () => parts.some((part) => !part.node.hidden);

  function offerButton({ words, choose }) {
    function onclick() {
      menu.open = false;
      choose();
      node.classList.remove("unused");
    }
    return element("button", { type: "button", onclick }, capitalized(words));
  }

  summary.addEventListener("click", () => menu.open || items.replaceChildren(...offers().map(offerButton)));
  menu.addEventListener("toggle", () => menu.open && menu.scrollIntoView({ block: "nearest" }));
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    summary.focus();
  });

  function update() {
    parts.forEach((part) => part.update());
    menu.hidden = !offers().length;
    node.classList.toggle("unused", !isInUse());
  }
  return { node, update, isInUse };
}

function textField(field, entry) {
  const control = element("textarea", { rows: 1, name: entry.name, placeholder: field.default });
  const node = element("div", {}, element("label", { class: "field" }, element("span", {}, field.label), control), entry.note);
  let isAdded = false;
  control.addEventListener("input", () => entry.type(control, control.value));

  function add() {
    [isAdded, node.hidden] = [true, false];
    control.focus();
  }

  function update() {
    fill(control, entry.value ?? "");
    node.hidden = field.is_optional && !isAdded && !entry.value && control !== document.activeElement;
    entry.mark([control]);
  }
  return { node, update, offers: () => (node.hidden ? [{ words: field.offer, choose: add }] : []) };
}

function rows(field, entry, onEmpty) {
  const list = element("div");
  const add = element("button", { type: "button", class: "add", onclick: addRow }, field.label);
  const node = element("div", { class: "rows" }, element("small", { class: "note" }, field.hint), list, add, entry.note);
  const shown = [];
  let takesFocus = false;

  function addRow() {
    takesFocus = true;
    work.change({ edit: { action: "add-row", path: entry.path } });
  }

  function removeRow(path) {
    if (field.is_optional && shown.length === 1) onEmpty();
    else add.focus();
    list.inert = true; // rows go by their positions, so until they are shown anew, a change would go to the wrong one
    work.change({ edit: { action: "remove-row", path } });
  }

  function update() {
    const count = entry.value ?? 0;
    if (!work.unsaved.length) list.inert = false;
    while (shown.length > count) shown.pop().node.remove();
    while (shown.length < count) {
      shown.push(row(field, [...entry.path, shown.length], removeRow));
      list.append(shown.at(-1).node);
    }
    node.hidden = field.is_optional && !count;
    shown.forEach((each) => each.update());
    entry.mark([add, ...shown.map((each) => each.remove)]);
    if (entry.isLocked) list.querySelectorAll("input, button").forEach((control) => (control.disabled = true));
    if (takesFocus) [...(shown.at(-1)?.node.querySelectorAll("input, summary") ?? [])].find((control) => control.checkVisibility())?.focus();
    takesFocus = false;
  }
  return { node, update, offers: () => (node.hidden ? [{ words: field.offer, choose: addRow }] : []) };
}

function row(field, path, onRemove) {
  const inner = form(field.row, path);
  const entry = new Entry(path);
  const remove = element("button", { type: "button", class: "quiet", onclick: () => onRemove(path) }, "Remove all this");
  const node = element("div", { class: "row", "data-field": entry.name }, inner.node, entry.note, remove);
  function update() {
    inner.update();
    entry.mark([]);
  }
  return { node, update, remove };
}
