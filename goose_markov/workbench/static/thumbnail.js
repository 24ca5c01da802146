// A thumbnail of a board: a bead for each square along a spiral, coloured by what the square does.

import { svgElement } from "./dom.js";

const OUTER = 45;
const INNER = 9;
const LARGEST_BEAD = 5;

/** Without `marks`, as for a board with a fault, it is an empty ring. */
export function thumbnail(marks) {
  const shapes = marks ? beads(marks) : svgElement("circle", { r: OUTER - 3, "data-mark": "unknown" });
  return svgElement("svg", { viewBox: "-50 -50 100 100", class: "thumbnail", "aria-hidden": "true" }, shapes);
}

function beads(marks) {
  // An Archimedean spiral covers equal areas in equal lengths, so each bead gets an equal share of the ring.
  const area = (Math.PI * (OUTER ** 2 - INNER ** 2)) / marks.length;
  const gap = 1.2 * Math.sqrt(area); // between one turn and the next
  return marks.map((mark, index) => {
    const radius = Math.sqrt(OUTER ** 2 - (index * area) / Math.PI);
    const angle = (2 * Math.PI * (OUTER - radius)) / gap;
    const kind = index === marks.length - 1 ? "goal" : (mark ?? "plain");
    const [cx, cy] = [radius * Math.sin(angle), radius * Math.cos(angle)];
    return svgElement("circle", { cx, cy, r: Math.min((0.42 * area) / gap, LARGEST_BEAD), "data-mark": kind });
  });
}
