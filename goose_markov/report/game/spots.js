// Where pieces stand on a square: clear of the squares' numbers, and as far as possible of each other and the lettering.
"use strict";

class Spots {
  /** Points to try, on each side of a square's centre. */
  static GRID = 12;
  /** What a spot is charged for covering a number, another piece or other lettering, and for jutting out of its square. */
  static COST = { number: 1e4, piece: 60, lettering: 2, jutting: 5 };

  #found = new Map();
  /** A canvas can tell what is inside an outline even while the page is hidden. */
  #canvas = document.createElement("canvas").getContext("2d");

  constructor(picture) {
    this.unit = Math.min(Number(picture.querySelector("[data-unit]").dataset.unit), 80);
    this.radius = 0.2 * this.unit;
    this.squares = new Map();
    for (const group of picture.querySelectorAll("[data-square]")) {
      const { square, x, y } = group.dataset;
      const [number, ...lettering] = Array.from(group.querySelectorAll(":scope > text"), boxOfText);
      this.squares.set(Number(square), { x: Number(x), y: Number(y), group, number, lettering });
    }
  }

  /** A spot, {x, y, scale}, for each of so many pieces. A crowd is drawn smaller. */
  on(square, count) {
    const key = `${square} ${count}`;
    if (!this.#found.has(key)) this.#found.set(key, this.#arrange(this.squares.get(square), count));
    return this.#found.get(key);
  }

  #arrange(square, count) {
    const scale = Math.max(Math.min(1, Math.sqrt(2.5 / count)), 0.5);
    const radius = scale * this.radius;
    const candidates = this.#candidates(square, radius);
    return Array.from({ length: count }, () => {
      const best = candidates.reduce((one, other) => (other.cost < one.cost ? other : one));
      for (const each of candidates) each.cost += Spots.COST.piece * Math.max(0, 1 - distance(each, best) / (2.1 * radius));
      return { x: best.x, y: best.y, scale };
    });
  }

  #candidates(square, radius) {
    const { GRID, COST } = Spots;
    const outline = new Path2D(square.group.querySelector("path").getAttribute("d"));
    const isInside = (x, y) => this.#canvas.isPointInPath(outline, x, y);
    const numbers = [...this.squares.values()].filter((other) => distance(other, square) < 2 * this.unit).map(({ number }) => number);
    const angles = Array.from({ length: 8 }, (_, at) => (at * Math.PI) / 4);
    const candidates = [];
    for (let row = GRID; row >= -GRID; row--) {
      for (let column = GRID; column >= -GRID; column--) {
        const spot = { x: square.x + (0.75 * this.unit * column) / GRID, y: square.y + (0.75 * this.unit * row) / GRID };
        if (!isInside(spot.x, spot.y)) continue;
        const covered = (boxes, reach) => boxes.reduce((sum, box) => sum + Math.max(0, 1 - distanceToBox(spot, box) / reach), 0);
        const jutting = angles.filter((angle) => !isInside(spot.x + radius * Math.cos(angle), spot.y + radius * Math.sin(angle)));
        spot.cost =
          COST.number * covered(numbers, 1.12 * radius) +
          COST.lettering * covered(square.lettering, radius) +
          (COST.jutting * jutting.length) / angles.length +
          distance(spot, square) / this.unit;
        candidates.push(spot);
      }
    }
    return candidates;
  }
}

/** The board's text has a fixed width, and its digits and capitals stand about 0.7 of its size above the line. */
function boxOfText(text) {
  const [left, bottom, width, size] = ["x", "y", "textLength", "font-size"].map((name) => Number(text.getAttribute(name)));
  return { left, right: left + width, top: bottom - 0.74 * size, bottom };
}

function distance(one, other) {
  return Math.hypot(one.x - other.x, one.y - other.y);
}

function distanceToBox({ x, y }, { left, right, top, bottom }) {
  return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
}
