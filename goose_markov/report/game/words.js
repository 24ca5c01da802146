// Sentences and figures for the page. What a rule says comes ready-made in the tables.
"use strict";

function playerName(seat) {
  return `Player ${seat + 1}`;
}

function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A solved chance is never rounded to nothing or to a certainty. An estimate has whole points only. */
function percent(chance, margin) {
  if (margin) return `≈ ${Math.round(100 * chance)}%`;
  if (chance === 0 || chance === 1) return `${100 * chance}%`;
  if (chance < 0.001) return "< 0.1%";
  return chance > 0.999 ? "> 99.9%" : `${(100 * chance).toFixed(1)}%`;
}

class Words {
  constructor(engine) {
    this.engine = engine;
  }

  /** A whole number or a fraction, as in the rules. */
  amount(units, plus = "") {
    const scale = BigInt(this.engine.tables.ledger.scale);
    const size = units < 0n ? -units : units;
    let [divisor, remainder] = [scale, size];
    while (remainder) [divisor, remainder] = [remainder, divisor % remainder];
    const figure = divisor === scale ? `${size / scale}` : `${size / divisor}/${scale / divisor}`;
    if (units === 0n) return figure;
    return (units < 0n ? "−" : plus) + figure;
  }

  square(number) {
    const { names, startSquare } = this.engine.tables;
    if (names[number]) return `${number}, ${names[number]}`;
    return number === startSquare ? "the start" : `${number}`;
  }

  /** Where a player is, and what keeps them there. */
  standing({ places, ending }, seat) {
    const square = this.engine.square(places[seat]);
    if (square === NONE) return "out of the game";
    const where = `on ${this.square(square)}`;
    const remark = this.engine.tables.places.remarks[places[seat]];
    if (ending === "win") return where;
    if (remark) return `${where}; ${remark}`;
    return this.engine.isHeld(places, seat) ? `${where}; held` : where;
  }

  /** One throw or missed turn: a headline, and a sentence for each thing that happened. */
  step(step) {
    const { places, seat } = step.before;
    const origin = this.engine.square(places[seat]);
    if (!step.faces) {
      const waits = `${this.engine.isHeld(places, seat) ? "is held" : "misses a turn"} on ${this.square(origin)}`;
      return { headline: `${playerName(seat)} ${origin === NONE ? "is out" : waits}.`, details: [] };
    }
    const sum = step.faces.reduce((total, face) => total + face);
    const thrown = step.faces.length > 1 ? `${step.faces.join(" + ")} = ${sum}` : sum;
    return {
      headline: `${playerName(seat)} throws ${thrown} from ${this.square(origin)}.`,
      details: [...step.fired.map((event) => event.words), ...this.#afterwards(step), ...this.#payments(step)],
    };
  }

  *#afterwards({ before, position, fired, met, again }) {
    for (const { other, meeting } of met) {
      yield this.engine.tables.meetings.words[meeting].replace("{other}", playerName(other));
    }
    const square = this.engine.square(position.places[before.seat]);
    if (square !== NONE && square !== fired.at(-1).square) yield `Comes to rest on ${this.square(square)}.`;
    if (again) yield "Throws again.";
  }

  *#payments({ payments }) {
    const totals = new Map();
    for (const { seat, pays, amount } of payments) {
      const who = `${playerName(seat)} ${pays ? "pays" : "receives"}`;
      totals.set(who, (totals.get(who) ?? 0n) + amount);
    }
    if (totals.size) yield `${Array.from(totals, ([who, total]) => `${who} ${this.amount(total)}`).join(", ")}.`;
  }

  /** What is to happen next, or how the game ended. */
  prompt({ position, prize, steps }, isEndless) {
    const name = playerName(position.seat);
    if (position.ending === "deadlock") return "Deadlock: no player can move, and nobody wins.";
    if (position.ending === "win") {
      if (prize < 0n) return `${name} wins, and takes over the pot's debt of ${this.amount(-prize)}.`;
      return prize ? `${name} wins, and takes the pot of ${this.amount(prize)}.` : `${name} wins.`;
    }
    if (isEndless) return "Nobody can win any more: this game would go on for ever.";
    return steps.at(-1)?.again ? `${name} to throw again` : `${name} to throw`;
  }

  basis(odds, isSolved) {
    if (isSolved) return "The chances are calculated for this very position, from every way that the game can go on.";
    const reason = "The chances of every position at this table are too much for one page";
    if (!odds) return `${reason}, and its games are too long to estimate them.`;
    if (!odds.margin) return `${reason}, so those in the chart are estimates.`;
    if (odds.margin === Infinity) {
      return `${reason}. These are rough estimates, from values fitted to simulated games, and their error is not known.`;
    }
    const points = Math.ceil(100 * odds.margin + 0.5); // the half is for rounding the figure shown
    const cutOff = odds.endless ? ` “No end” is a game not over in ${plural(EstimatedOdds.LONGEST_GAME, "move")}.` : "";
    return (
      `${reason}. These are estimates from ${plural(odds.games, "game")} played on from here, ` +
      `each within ${plural(points, "point")} 99 times in 100.${cutOff}`
    );
  }
}
