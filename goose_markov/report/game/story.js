// The story of a throw: who went where, by name. What each rule did comes ready-made in the tables (narrator.py).
// All that depends on other players is told from the positions before and after, so it is told only if it happened.
"use strict";

class Story {
  constructor(words) {
    this.words = words;
    this.engine = words.engine;
    this.names = words.names;
  }

  /** The paragraphs for a throw and the missed turns after it, each {seat, headline, sentences}. */
  of({ steps: [thrown, ...missed] }) {
    if (!thrown) return [];
    const sentences = [...this.#walk(thrown), ...this.#meetings(thrown), ...this.#payments(thrown), ...this.#fate(thrown)];
    return [{ seat: thrown.before.seat, headline: this.headline(thrown), sentences }, ...this.#missedTurns(missed)];
  }

  headline({ before, faces }) {
    const sum = faces.reduce((total, face) => total + face);
    const thrown = faces.length > 1 ? `${faces.join(" + ")} = ${sum}` : sum;
    return `${this.names[before.seat]} throws ${thrown} from ${this.words.square(this.#square(before, before.seat))}.`;
  }

  /** How the game ended, and what becomes of the pot. */
  ending({ position, prize, pot }, ending) {
    const { words } = this;
    if (ending === "win") {
      const name = this.names[position.seat];
      if (prize < 0n) return `${name} wins, and takes over the pot’s debt of ${words.counters(-prize)}.`;
      return prize ? `${name} wins, and takes the pot of ${words.counters(prize)}.` : `${name} wins.`;
    }
    const why = ending === "deadlock" ? "No player can move any more, so the game is jammed." : "This game would go on for ever.";
    if (pot < 0n) return `${why} Nobody wins, and nobody takes over the pot’s debt of ${words.counters(-pot)}.`;
    if (pot) return `${why} Nobody wins, and nobody takes the pot of ${words.counters(pot)}.`;
    return `${why} Nobody wins${this.engine.hasStakes ? ", and the pot is empty" : ""}.`;
  }

  *#walk({ before, fired, move }) {
    const name = this.names[before.seat];
    let lastNamed = null;
    for (const { key, told: [lead, deeds, leftOn, wording] } of fired) {
      const isOldNews = !key && leftOn !== null && leftOn === lastNamed; // a plain square, to which the player was just sent
      if (!isOldNews) yield `${lead}${name} ${deeds}.`;
      if (wording) yield `“${wording}”`;
      lastNamed = leftOn;
    }
    const rest = this.engine.square(this.engine.tables.moves.after[move]);
    if (rest !== NONE && rest !== lastNamed) yield `${name} is on ${this.words.square(rest)}.`;
  }

  /** Each other player who is met, or whose lot changes in any other way. */
  *#meetings({ before, position, met, rest }) {
    if (position.ending === "win") return;
    for (const [seat, name] of this.names.entries()) {
      if (seat === before.seat) continue;
      const changes = listing(this.#changes(before, position, seat));
      if (met.some(({ other }) => other === seat)) {
        const deed = this.#square(before, seat) === rest ? "meets" : "passes";
        yield `${this.names[before.seat]} ${deed} ${name}${changes && `, who ${changes}`}.`;
      } else if (changes) yield `${name} ${changes}.`;
    }
  }

  *#changes(before, after, seat) {
    const { misses } = this.engine.tables.places;
    const [origin, target] = [before, after].map((position) => this.#square(position, seat));
    const [wasHeld, isHeld] = [before, after].map(({ places }) => this.engine.isHeld(places, seat));
    if (wasHeld && !isHeld) yield "is freed";
    if (target !== origin) yield `goes ${target > origin ? "on" : "back"} to ${this.words.square(target)}`;
    if (isHeld && (!wasHeld || target !== origin)) yield `is now held ${target === origin ? `on ${this.words.square(target)}` : "there"}`;
    else if (!isHeld && misses[before.places[seat]] && !misses[after.places[seat]]) yield "has no more turns to miss";
  }

  *#payments({ before, payments }) {
    const totals = new Map();
    // A payment between two players has an entry for each side. That of the other player tells it whole.
    for (const payment of payments.filter(({ seat, intoPot }) => intoPot || seat !== before.seat)) {
      const key = `${payment.seat} ${payment.pays} ${payment.intoPot}`;
      totals.set(key, { ...payment, amount: payment.amount + (totals.get(key)?.amount ?? 0n) });
    }
    // Equal payments between the thrower and several others share a sentence.
    const alike = new Map();
    for (const total of totals.values()) {
      const key = total.intoPot ? total : `${total.pays} ${total.amount}`;
      alike.set(key, [...(alike.get(key) ?? []), total]);
    }
    for (const group of alike.values()) {
      const [{ pays, intoPot, amount }] = group;
      const [who, thrower, counters] = [listing(group.map(({ seat }) => this.names[seat])), this.names[before.seat], this.words.counters(amount)];
      if (intoPot) yield pays ? `${who} pays ${counters} into the pot.` : `${who} takes ${counters} from the pot.`;
      else if (pays) yield `${who} ${group.length > 1 ? "each pay" : "pays"} ${counters} to ${thrower}.`;
      else yield `${thrower} pays ${counters} ${group.length > 1 ? "each " : ""}to ${who}.`;
    }
  }

  /** How the player who threw is left, once all meetings are over. */
  *#fate({ before: { seat }, position, move, again }) {
    const { moves, places } = this.engine.tables;
    const [name, place, square] = [this.names[seat], position.places[seat], this.#square(position, seat)];
    if (position.ending === "win" || square === NONE) return;
    if (square !== places.square[moves.after[move]]) yield `${name} is blocked, and goes back to ${this.words.square(square)}.`;
    else if (places.waits[0][moves.after[move]] && !places.waits[0][place]) yield `${name} need not wait.`;
    if (again) yield `${name} throws again.`;
    else if (places.misses[place]) yield `${name} must miss ${plural(places.misses[place], "turn")}.`;
    else if (this.engine.isHeld(position.places, seat)) yield `${name} is held on ${this.words.square(square)}.`;
  }

  /** One paragraph for each player, however many turns go by. Those who are out go unmentioned. */
  *#missedTurns(steps) {
    for (const seat of new Set(steps.map(({ before }) => before.seat))) {
      const own = steps.filter(({ before }) => before.seat === seat);
      const square = this.#square(own[0].before, seat);
      if (square === NONE) continue;
      const misses = `misses ${own.length === 1 ? "a turn" : plural(own.length, "turn")}`;
      const waits = this.engine.isHeld(own[0].before.places, seat) ? "is still held" : misses;
      yield { seat, headline: `${this.names[seat]} ${waits} on ${this.words.square(square)}.`, sentences: [] };
    }
  }

  #square({ places }, seat) {
    return this.engine.square(places[seat]);
  }
}
