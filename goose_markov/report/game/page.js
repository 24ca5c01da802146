// Joins the game to the page: the buttons, the table of players, and the story of each move.
"use strict";

const element = (id) => document.getElementById(id);

function addElement(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

/** Keeps the chance behind the rounded figure, for whoever wants more digits. */
function showChance(cell, chance, margin) {
  cell.textContent = chance === undefined ? "?" : percent(chance, margin);
  cell.dataset.chance = chance ?? "";
  cell.style.setProperty("--chance", chance ?? 0);
}

class Page {
  /** In milliseconds, at the easiest pace and at least: the time to read a move before autoplay makes the next. */
  static READING_TIME = 900;
  static LEAST_READING_TIME = 30;

  constructor(engine, oracle) {
    this.engine = engine;
    this.oracle = oracle;
    this.words = new Words(engine);
    this.pieces = new Pieces(element("board").firstElementChild, engine);
    this.isAutoplaying = false;
    /** Counts what the players do, so that an animation or a timer can tell that it has been overtaken. */
    this.actions = 0;
    this.#addSeats();
    this.#listen();
    const { entries, ante } = engine.tables.ledger;
    element("seats").classList.toggle("no-stakes", !entries.length && !BigInt(ante));
    if (!(oracle instanceof SolvedOdds)) element("odds-heading").textContent = "Chance, estimated";
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) element("pace").value = "0";
  }

  begin(seed = crypto.getRandomValues(new Uint32Array(1))[0]) {
    this.game = new Game(this.engine, seed);
    element("log").replaceChildren();
    element("seed").textContent = `Add #seed=${seed} to this page's address to have the same dice again.`;
    this.#stop();
  }

  #listen() {
    element("controls").addEventListener("submit", (event) => event.preventDefault());
    element("throw").addEventListener("click", () => {
      const entered = Array.from(element("entry").children, (die) => Number(die.value));
      this.isAutoplaying = false;
      this.#throwDice(element("real-dice").checked ? entered : null);
    });
    element("undo").addEventListener("click", () => {
      this.game.undo();
      this.#stop();
    });
    element("autoplay").addEventListener("click", () => {
      if (this.isAutoplaying) return this.#stop();
      this.isAutoplaying = true;
      this.#throwDice(null);
    });
    element("restart").addEventListener("click", () => this.begin());
    element("real-dice").addEventListener("change", () => this.#stop());
    addEventListener("hashchange", () => this.begin(seedInAddress()));
  }

  #stop() {
    this.isAutoplaying = false;
    this.actions++;
    this.#show();
  }

  async #throwDice(faces) {
    const action = ++this.actions;
    const pace = Number(element("pace").value);
    // A click on a move that is still under way only hurries it, since the next player has not been called yet.
    if (this.shown === this.game.now) {
      this.game.throwDice(faces);
      if (pace) {
        const [step] = this.game.now.steps;
        drawDice(element("dice"), step.faces);
        element("prompt").textContent = this.words.step(step).headline;
        element("autoplay").setAttribute("aria-pressed", this.isAutoplaying);
        await this.pieces.move(step, pace);
        if (action !== this.actions) return;
      }
    }
    this.#show();
    if (this.isAutoplaying) {
      const next = () => action === this.actions && this.#throwDice(null);
      setTimeout(next, Math.max(Page.READING_TIME * pace, Page.LEAST_READING_TIME));
    }
  }

  #show() {
    const { states, now } = this.game;
    this.shown = now;
    if (now.odds === undefined) {
      now.odds = now.position.ending ? finalOdds(now.position) : this.oracle.from(now.position);
    }
    const isEndless = now.odds?.endless === 1 && !now.odds.margin;
    const isOver = Boolean(now.position.ending) || isEndless;
    if (isOver) this.isAutoplaying = false;

    this.pieces.place(now.position);
    drawDice(element("dice"), now.steps[0]?.faces ?? []);
    element("prompt").textContent = this.words.prompt(now, isEndless);
    element("play").style.setProperty("--seat", seatColour(now.position.seat));
    element("play").dataset.ending = now.position.ending ?? (isEndless ? "endless" : "");
    this.#showControls(isOver);
    this.#showSeats();
    this.#showStory();
    drawChart(element("chart"), states.map((state) => state.odds));
    element("basis").textContent = this.words.basis(now.odds, this.oracle instanceof SolvedOdds);
  }

  #showControls(isOver) {
    const isReal = element("real-dice").checked;
    const focused = document.activeElement;
    element("throw").textContent = isReal ? "Move" : "Throw";
    element("throw").disabled = isOver;
    element("autoplay").disabled = isOver || isReal;
    element("autoplay").setAttribute("aria-pressed", this.isAutoplaying);
    element("undo").disabled = this.game.states.length === 1;
    element("restart").disabled = false;
    if (focused?.disabled) element(isOver ? "undo" : "throw").focus({ preventScroll: true });

    const entry = element("entry");
    entry.hidden = !isReal || isOver;
    const diceSet = isOver ? this.diceSet : this.engine.diceSet(this.game.now.position);
    if (diceSet === this.diceSet) return;
    this.diceSet = diceSet;
    entry.replaceChildren();
    diceSet.dice.forEach(({ faces }, at) => {
      const choice = addElement(entry, "select");
      choice.setAttribute("aria-label", `Die ${at + 1}`);
      choice.append(...faces.map((face) => new Option(face)));
    });
  }

  #addSeats() {
    this.engine.tables.start.forEach((_, seat) => {
      const row = addElement(element("seats").tBodies[0], "tr");
      row.style.setProperty("--seat", seatColour(seat));
      const heading = Object.assign(addElement(row, "th"), { scope: "row" });
      addElement(heading, "span", "badge", seat + 1).setAttribute("aria-hidden", "true");
      addElement(heading, "span", "name", playerName(seat));
      addElement(heading, "span", "standing");
      addElement(row, "td", "money");
      addElement(row, "td", "odds");
    });
  }

  #showSeats() {
    const { position, purses, pot, odds } = this.game.now;
    Array.from(element("seats").tBodies[0].rows).forEach((row, seat) => {
      row.querySelector(".standing").textContent = this.words.standing(position, seat);
      row.querySelector(".money").textContent = this.words.amount(purses[seat], "+");
      showChance(row.querySelector(".odds"), odds?.win[seat], odds?.margin);
    });
    for (const ending of ["deadlock", "endless"]) {
      element(ending).hidden = !this.game.states.some((state) => state.odds?.[ending]);
      showChance(element(ending).querySelector(".odds"), odds?.[ending], odds?.margin);
    }
    element("pot").textContent = this.words.amount(pot);
  }

  /** The log has an item for each throw, the latest first. */
  #showStory() {
    const { states, now } = this.game;
    const log = element("log");
    while (log.children.length >= states.length) log.firstChild.remove();
    for (const state of states.slice(log.children.length + 1)) {
      const item = document.createElement("li");
      item.dataset.faces = state.steps[0].faces.join(" ");
      item.dataset.rules = state.steps[0].fired.map((event) => event.key).join(" ");
      this.#tell(item, state.steps);
      log.prepend(item);
    }
    element("story").replaceChildren();
    this.#tell(element("story"), now.steps);
    if (!now.steps.length) {
      addElement(element("story"), "p", "note", "Throw on screen, or tick the box and enter what your own dice show.");
    }
  }

  #tell(holder, steps) {
    for (const step of steps) {
      const { headline, details } = this.words.step(step);
      const paragraph = addElement(holder, "p");
      paragraph.style.setProperty("--seat", seatColour(step.before.seat));
      addElement(paragraph, "b", "", headline);
      paragraph.append(` ${details.join(" ")}`);
    }
  }
}

function seedInAddress() {
  const found = /^#seed=(\d{1,10})$/.exec(location.hash);
  return found ? Number(found[1]) >>> 0 : undefined;
}

(async () => {
  const engine = new Engine(JSON.parse(element("tables").textContent));
  const packed = JSON.parse(element("odds").textContent);
  const fitted = JSON.parse(element("guide").textContent);
  const oracle = packed
    ? await SolvedOdds.unpack(engine, packed)
    : new EstimatedOdds(engine, fitted && new Guide(engine, fitted));
  new Page(engine, oracle).begin(seedInAddress());
})();
