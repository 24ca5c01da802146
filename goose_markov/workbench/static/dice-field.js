// Dice, as lines such as "2 dice of 6 sides". Dice that hold from some square on have that square before each line.

import { element } from "./dom.js";
import { blankInput, fill, removeButton, UNFILLED } from "./entries.js";

const MOST_ALIKE = 10;
const KINDS = {
  sides: { words: "of", label: "Sides", example: "6" },
  faces: { words: "with the faces", label: "Faces", example: "1, 1, 2, 2, 3, 3" },
  weights: { words: "loaded", label: "Each face, and its share of the chances", example: "1: 1, 2: 1, 3: 2" },
};

export function diceField(field, entry) {
  const isBySquare = field.kind === "dice by square";
  const list = element("div", { class: "dice-lines" });
  const add = element("button", { type: "button", class: "add", onclick: addLine }, isBySquare ? "Add more of these" : "Add a different die");
  const node = element("fieldset", {}, element("legend", {}, field.label), list, entry.note, add);
  const lines = [];
  const read = () => lines.map((line) => line.read());

  function addLine() {
    const values = [...read(), [isBySquare ? UNFILLED : "", 1, "sides", lines.length && !isBySquare ? "4" : "6"]];
    entry.set(values);
    show(values);
    lines.at(-1).node.querySelector("input, select").focus();
  }

  function removeLine(line) {
    const values = read().toSpliced(lines.indexOf(line), 1);
    add.focus();
    entry.set(values);
    show(values);
  }

  function show(values) {
    while (lines.length > values.length) lines.pop().node.remove();
    while (lines.length < values.length) {
      lines.push(diceLine({ isBySquare, onType: (control) => entry.type(control, read()), onChoose: () => entry.set(read()), onRemove: removeLine }));
      list.append(lines.at(-1).node);
    }
    lines.forEach((line, index) => line.show(values[index], field.is_optional || values.length > 1));
    node.hidden = field.is_optional && !values.length;
  }

  function update() {
    // The server joins lines that are alike, as two may be for a moment while one is typed in.
    const values = entry.value ?? [];
    if (!list.contains(document.activeElement) || !sameDice(values, read())) show(values);
    entry.mark(node.querySelectorAll("input, select, button"));
  }
  return { node, update, offers: () => (node.hidden ? [{ words: field.offer, choose: addLine }] : []) };
}

function sameDice(...lists) {
  const eachDie = ([square, number, kind, text]) => Array(number).fill(`${square} ${kind} ${text.replace(/[\s,]+/g, " ").trim()}`);
  const [one, other] = lists.map((lines) => String(lines.flatMap(eachDie).sort()));
  return one === other;
}

function diceLine({ isBySquare, onType, onChoose, onRemove }) {
  const square = blankInput({ "aria-label": "From square", size: 3 });
  const numbers = Array.from({ length: MOST_ALIKE }, (_, index) => new Option(index ? `${index + 1} dice` : "1 die", index + 1));
  const number = element("select", { class: "blank", "aria-label": "How many dice" }, numbers);
  const kinds = Object.entries(KINDS).map(([name, { words }]) => new Option(words, name));
  const kind = element("select", { class: "blank", "aria-label": "Kind of die" }, kinds);
  const text = blankInput({ size: 3 });
  const tail = element("span");
  const remove = removeButton("these dice", () => onRemove(line));
  const from = isBySquare && element("span", { class: "whole-line" }, "From square ", square, " on, throw");
  const node = element("div", { class: "clause" }, element("span", { class: "phrase" }, from, number, " ", kind, " ", text, tail), remove);

  for (const control of [square, text]) control.addEventListener("input", () => onType(control));
  number.addEventListener("input", onChoose);
  kind.addEventListener("input", () => {
    text.value = KINDS[kind.value].example;
    label();
    onChoose();
  });

  function label() {
    const isPlain = kind.value === "sides";
    text.ariaLabel = KINDS[kind.value].label;
    text.classList.toggle("long", !isPlain);
    tail.textContent = { sides: " sides", faces: "", weights: `${KINDS.weights.label}.` }[kind.value];
    tail.className = isPlain ? "" : "note";
  }

  function show(values, isRemovable) {
    if (values[1] > MOST_ALIKE) number.add(new Option(`${values[1]} dice`, values[1])); // a fault, which is shown as it is
    [square, number, kind, text].forEach((control, index) => fill(control, values[index]));
    remove.hidden = !isRemovable;
    label();
  }
  const read = () => [isBySquare ? square.value.trim() || UNFILLED : "", Number(number.value), kind.value, text.value];
  const line = { node, show, read };
  return line;
}
