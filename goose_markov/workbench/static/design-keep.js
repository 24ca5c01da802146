// The parts that a search must keep: squares that are picked on the picture, and rules that are picked by name.

import { byId, element } from "./dom.js";

const HELP = "Choose a square to keep it. The arrow keys go from one to the next.";
const STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };
const frame = byId("keep-picture");
let kept = [];
let parts = null; // until the server has named them
let changed;

/** `onChange` is called when the user changes what is kept. */
export function startKeeping(onChange) {
  changed = onChange;
  byId("keep-chosen").addEventListener("click", () => byId("keep-choice").value && toggle(byId("keep-choice").value));
  frame.addEventListener("click", ({ target }) => pick(target));
  frame.addEventListener("keydown", (event) => {
    const shapes = [...frame.querySelectorAll("[role=button]")];
    if (event.key in STEPS) makeTabStop(shapes[shapes.indexOf(event.target) + STEPS[event.key]])?.focus();
    else if (event.key === "Enter" || event.key === " ") pick(event.target);
    else return;
    event.preventDefault();
  });
}

export function keptKeys() {
  return kept;
}

export function showKept(keys) {
  kept = keys;
  mark();
}

export function offerToKeep(boardParts) {
  parts = boardParts;
  const general = (parts ?? []).filter((part) => part.general && part.offered);
  const box = ({ key }) => element("input", { type: "checkbox", value: key, onchange: () => toggle(key) });
  byId("keep-general").replaceChildren(...general.map((part) => element("label", { class: "box" }, box(part), part.label)));
  mark();
}

/** `svg` is the board's picture, or null. Call `offerToKeep` first. */
export function drawToKeep(svg) {
  frame.replaceChildren(svg ?? "");
  svg?.setAttribute("role", "group");
  for (const shape of frame.querySelectorAll("[data-square]")) {
    const part = partOn(shape);
    if (!part) continue;
    for (const [name, value] of Object.entries({ role: "button", tabindex: -1, "aria-label": part.label })) shape.setAttribute(name, value);
  }
  makeTabStop(frame.querySelector("[role=button]"));
  byId("keep-help").textContent = svg ? HELP : "";
  mark();
}

function partOn(shape) {
  return parts?.find(({ square, offered }) => offered && square === Number(shape.dataset.square));
}

function makeTabStop(shape) {
  if (!shape) return null;
  frame.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
  shape.setAttribute("tabindex", 0);
  return shape;
}

function pick(target) {
  const shape = target.closest("[data-square]");
  if (!shape) return;
  const part = partOn(shape);
  byId("keep-help").textContent = part ? HELP : `Square ${shape.dataset.square} has nothing that the search could change.`;
  if (part) toggle(part.key);
}

function toggle(key) {
  showKept(kept.includes(key) ? kept.filter((other) => other !== key) : [...kept, key]);
  changed();
}

function mark() {
  const boxes = [...byId("keep-general").querySelectorAll("input")];
  for (const box of boxes) box.checked = kept.includes(box.value);
  for (const shape of frame.querySelectorAll("[role=button]")) shape.setAttribute("aria-pressed", kept.includes(partOn(shape)?.key));
  const others = (parts ?? []).filter(({ key, offered, general }) => offered && !general && !kept.includes(key));
  byId("keep-choice").replaceChildren(element("option", { value: "" }, "Choose…"), ...others.map(({ key, label }) => element("option", { value: key }, label)));
  byId("kept").replaceChildren(...(parts ? kept.filter((key) => !boxes.some(({ value }) => value === key)).map(chip) : []));
  byId("kept-count").textContent = kept.length || "";
}

function chip(key) {
  const label = parts.find((part) => part.key === key)?.label ?? `No longer on this board: ${key.replace(/^squares\./, "square ").replace(/[._]/g, " ")}`;
  function remove() {
    toggle(key);
    byId("keep-choice").focus();
  }
  return element("li", {}, element("button", { type: "button", "aria-label": `Do not keep: ${label}`, onclick: remove }, `${label} ✕`));
}
