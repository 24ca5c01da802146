// Bringing a part of the editor into view.

import { byId } from "./dom.js";
import { view } from "./view.js";

export function showEditor(name) {
  for (const tab of ["edit-tab", `${name}-tab`]) byId(tab).click();
}

/** The square that a field belongs to, or null for a general rule. */
export function squareOf(name) {
  const number = name.match(/^squares\.(-?\d+)(?:\.|$)/)?.[1];
  return number === undefined ? null : Number(number);
}

/** Show a field, a row or a square by its name, and return it. If it has gone, what held it is shown. */
export function reveal(name) {
  const square = squareOf(name);
  if (square !== null && view.squares.some(({ number }) => number === square)) view.choose(square);
  const panel = square === null ? "rules" : "square";
  showEditor(panel);
  let node = [...byId(panel).querySelectorAll("[data-field]")].findLast(({ dataset }) => `${name}.`.startsWith(`${dataset.field}.`));
  if (!node) return byId(panel);
  node.closest(".topic")?.setAttribute("open", "");
  while (!node.checkVisibility()) node = node.parentElement;
  node.scrollIntoView({ block: "nearest" });
  node.animate({ backgroundColor: ["#ffd98a", "transparent"] }, 1200);
  return node;
}
