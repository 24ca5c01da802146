// Each player's chance to win, throw by throw.
"use strict";

const CHART = { left: 36, right: 284, top: 9, bottom: 118, badge: 6, mostBadges: 4, fewestThrows: 10, mostPoints: 600 };

/** `history` has the odds at the opening and after each throw, or null where there are none. `marks` are by seat. */
function drawChart(chart, history, marks) {
  const { left, right, top, bottom, badge, mostBadges, fewestThrows, mostPoints } = CHART;
  const throws = history.length - 1;
  const span = Math.max(throws, fewestThrows);
  const x = (at) => left + ((right - left) * at) / span;
  const y = (chance) => bottom - (bottom - top) * chance;

  chart.replaceChildren();
  chart.setAttribute("aria-label", `Chart of each player's chance to win over ${plural(throws, "throw")}`);
  for (const chance of [0, 0.25, 0.5, 0.75, 1]) {
    addShape(chart, "line", { class: "grid", x1: left, x2: right, y1: y(chance), y2: y(chance) });
  }
  for (const chance of [0, 0.5, 1]) {
    addShape(chart, "text", { x: left - 6, y: y(chance) + 4, "text-anchor": "end" }, `${100 * chance}%`);
  }
  addShape(chart, "text", { x: left, y: bottom + 16 }, "Start");
  addShape(chart, "text", { x: right, y: bottom + 16, "text-anchor": "end" }, `Throw ${span}`);

  const stride = Math.ceil(history.length / mostPoints);
  const known = [...history.keys()].filter((at) => history[at] && (throws - at) % stride === 0);
  if (!known.length) return;
  const last = known.at(-1);
  const { win } = history[last];
  win.forEach((_, seat) => {
    const points = known.map((at) => `${x(at).toFixed(1)},${y(history[at].win[seat]).toFixed(1)}`).join(" ");
    addShape(chart, "polyline", { points, stroke: seatColour(seat) });
  });
  if (win.length > mostBadges) return;

  // Each line ends in its player's badge. Badges that would overlap are pushed apart, first down and then up.
  const seats = [...win.keys()].sort((one, other) => win[other] - win[one]);
  const heights = seats.map((seat) => y(win[seat]));
  for (let at = 1; at < seats.length; at++) heights[at] = Math.max(heights[at], heights[at - 1] + 2 * badge);
  seats.forEach((seat, at) => {
    const [across, height] = [x(last) + badge + 2, Math.min(heights[at], bottom - 2 * badge * (seats.length - 1 - at))];
    addShape(chart, "circle", { cx: across, cy: height, r: badge, fill: seatColour(seat) });
    addShape(chart, "text", { class: "seat", x: across, y: height }, marks[seat]);
  });
}
