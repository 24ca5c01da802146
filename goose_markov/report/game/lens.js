// Enlarges the board within its own box, so that nothing else on the page moves, and keeps a piece in view.
"use strict";

class Lens {
  /** In pixels: a square that is enlarged to this width can be read. */
  static SQUARE = 76;
  static LEAST_ZOOM = 2;

  #box = element("board");
  #piece = null;

  /** `unit` is the width of a square, in the picture's own measure. */
  constructor(unit) {
    element("enlarge").addEventListener("click", () => {
      const isEnlarged = this.#box.classList.toggle("enlarged");
      const wanted = (Lens.SQUARE * this.#box.firstElementChild.viewBox.baseVal.width) / unit;
      this.#box.style.setProperty("--zoom", Math.max(Lens.LEAST_ZOOM, wanted / this.#box.offsetWidth));
      this.#box.tabIndex = isEnlarged ? 0 : -1;
      element("enlarge").setAttribute("aria-pressed", isEnlarged);
      this.#centre();
    });
  }

  /** Bring a piece to the middle, and keep it there for as long as it moves. */
  follow(piece) {
    this.#piece = piece;
    this.#centre();
    if (piece.getAnimations().some(({ playState }) => playState === "running")) {
      requestAnimationFrame(() => piece === this.#piece && this.follow(piece));
    }
  }

  #centre() {
    if (!this.#box.classList.contains("enlarged") || !this.#piece || this.#piece.style.display) return;
    const [box, piece] = [this.#box.getBoundingClientRect(), this.#piece.getBoundingClientRect()];
    this.#box.scrollBy((piece.left + piece.right - box.left - box.right) / 2, (piece.top + piece.bottom - box.top - box.bottom) / 2);
  }
}
