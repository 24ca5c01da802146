// The board's picture, whose squares can be chosen by pointer or keyboard, and dragged.

import { byId, pictureOf } from "./dom.js";
import { Job } from "./job.js";
import { showEditor } from "./reveal.js";
import { exchange } from "./square-form.js";
import { view } from "./view.js";
import { work } from "./work.js";

const STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, PageUp: 10, PageDown: -10, End: Infinity, Home: -Infinity };
const frame = byId("picture");

export function startPicture() {
  const job = new Job(byId("picture-job"));
  let drawnKey = null;

  work.on("opened", () => {
    frame.replaceChildren();
    drawnKey = null;
  });
  work.on("touched", () => {
    job.cancel();
    frame.classList.add("stale");
  });
  view.on("described", () => {
    if (!view.form || !view.rules) return;
    if (drawnKey === work.boardKey) return frame.classList.remove("stale");
    function onEvent({ picture }) {
      drawnKey = work.boardKey;
      draw(picture);
    }
    job.run("picture", { onEvent });
  });
  view.on("described", () => frame.classList.toggle("partial", view.faults.length > 0));
  view.on("described", label);
  view.on("chosen", label);

  listenToKeys();
  listenToPointer();
  byId("to-board").addEventListener("click", () => {
    frame.scrollIntoView({ block: "start" });
    shapeOf(view.square)?.focus({ preventScroll: true });
  });
  byId("enlarge").addEventListener("click", ({ target }) => {
    target.setAttribute("aria-pressed", byId("edit").classList.toggle("enlarged"));
    shapeOf(view.square)?.scrollIntoView({ block: "nearest", inline: "center" });
  });
}

/** In a narrow window the form lies below the picture, out of sight. */
function showForm() {
  showEditor("square");
  if (byId("to-board").checkVisibility()) byId("editors").scrollIntoView({ block: "start" });
}

function draw(text) {
  const [hadFocus, isFirst] = [frame.contains(document.activeElement), !frame.childElementCount];
  const svg = pictureOf(text);
  svg.setAttribute("aria-describedby", "picture-help");
  frame.replaceChildren(svg);
  frame.classList.remove("stale");
  label();
  if (hadFocus) shapeOf(view.square)?.focus();
  // In a narrow window the first picture pushes the forms down, and with them the fault that the board was opened at.
  if (isFirst) [...byId("edit").querySelectorAll(".note.fault")].find((note) => note.checkVisibility())?.scrollIntoView({ block: "nearest" });
}

function label() {
  const squares = new Map(view.rules?.squares.map((square) => [square.number, square]));
  for (const shape of frame.querySelectorAll("[data-square]")) {
    const number = Number(shape.dataset.square);
    const { name, effect } = squares.get(number) ?? {};
    const words = [`Square ${number}`, name, effect !== "none" && effect].filter(Boolean);
    shape.setAttribute("role", "button");
    shape.setAttribute("aria-label", words.join(", "));
    shape.setAttribute("aria-current", number === view.square);
    shape.setAttribute("tabindex", number === view.square ? 0 : -1);
  }
}

function shapeOf(square) {
  return frame.querySelector(`[data-square="${square}"]`);
}

function squareAt(target) {
  const shape = target.closest("[data-square]");
  return shape && Number(shape.dataset.square);
}

function listenToKeys() {
  frame.addEventListener("keydown", (event) => {
    const square = squareAt(event.target);
    if (square === null || !view.rules) return;
    if (event.key in STEPS) {
      const [first, last] = [view.rules.squares[0].number, view.rules.squares.at(-1).number];
      view.choose(Math.max(first, Math.min(last, square + STEPS[event.key])));
      shapeOf(view.square)?.focus();
    } else if (event.key === "Enter" || event.key === " ") {
      view.choose(square);
      showForm();
      byId("square-fields").querySelector("textarea, input")?.focus();
    } else return;
    event.preventDefault();
  });
}

function listenToPointer() {
  let held = null;
  function mark(square) {
    frame.querySelector(".target")?.classList.remove("target");
    frame.classList.toggle("dragging", square !== null);
    shapeOf(square)?.classList.add("target");
  }
  frame.addEventListener("click", ({ target }) => {
    if (squareAt(target) === null) return;
    view.choose(squareAt(target));
    showForm();
  });
  // A finger scrolls the page, and so does not drag.
  frame.addEventListener("pointerdown", (event) => {
    held = event.pointerType === "mouse" && event.button === 0 ? squareAt(event.target) : null;
  });
  frame.addEventListener("pointerover", ({ target }) => mark(held === null || squareAt(target) === held ? null : squareAt(target)));
  window.addEventListener("pointerup", ({ target }) => {
    const dropped = frame.contains(target) ? squareAt(target) : null;
    if (held !== null && dropped !== null && dropped !== held) exchange(held, dropped);
    held = null;
    mark(null);
  });
}
