// A board's game, kept on the server. What is kept is {format, version, game}: the board's version that the game is
// played under, and the record that the game's page makes of it (report/game/record.js).
//
// Each record has a stamp of its own. One is written only over those that it was made from, so that no window
// overwrites another's moves. Until the server has it, it is also held in the browser, in case the tab is discarded.
//
// Events:
//   replaced  another window's record has been taken up. `detail` is "overtaken" if one of ours was lost, else "followed"
//   known     the server has answered for the first time
//   synced    the server has been asked, and `problem` says whether that went wrong

import { keep, recall } from "./kept.js";
import { reason, Refusal } from "./server.js";

const FORMAT = 1;
const RETRY_MS = 2000;

const stampOf = (kept) => kept?.game?.stamp ?? null;

export class KeptGame extends EventTarget {
  /** Null if no game has been set up. */
  kept = null;
  /** Whether the server has answered once, so that `kept` can be trusted. */
  isKnown = false;
  problem = "";
  /** The stamps that `kept` may be written over. It is empty once the server has it. */
  #replaces = [];
  #name;
  #channel;
  #retry = null;

  constructor(draftId) {
    super();
    this.draftId = draftId;
    this.#name = `game of ${draftId}`;
    this.#channel = Object.assign(new BroadcastChannel(this.#name), { onmessage: () => this.sync() });
    window.addEventListener("storage", ({ key, newValue }) => key === this.#name && newValue && this.sync());
    this.#takeUpHeld();
  }

  get stamp() {
    return stampOf(this.kept);
  }

  keep(version, game) {
    this.#replaces.push(this.stamp);
    this.kept = { format: FORMAT, version, game };
    try {
      localStorage.setItem(this.#name, JSON.stringify({ kept: this.kept, replaces: this.#replaces }));
    } catch {
      // The browser's storage is full. The server will have the game in a moment.
    }
    return this.sync();
  }

  /** Write what the server lacks, or take up what another window has written. */
  async sync() {
    clearTimeout(this.#retry);
    try {
      await navigator.locks.request(this.#name, () => this.#reconcile());
      const wasKnown = this.isKnown;
      [this.problem, this.isKnown] = ["", true];
      if (!wasKnown) this.dispatchEvent(new Event("known"));
    } catch (error) {
      this.problem = reason(error);
      clearTimeout(this.#retry);
      if (!(error instanceof Refusal)) this.#retry = setTimeout(() => this.sync(), RETRY_MS);
    }
    this.dispatchEvent(new Event("synced"));
  }

  /** Take over moves that a window made but did not get to the server, and return whether there were any. */
  #takeUpHeld() {
    const held = JSON.parse(localStorage.getItem(this.#name));
    if (!held || (this.kept && !held.replaces.includes(this.stamp))) return false;
    [this.kept, this.#replaces] = [held.kept, held.replaces];
    return true;
  }

  async #reconcile() {
    if (this.#takeUpHeld() && this.isKnown) this.dispatchEvent(new CustomEvent("replaced", { detail: "followed" }));
    const stored = await recall(this.draftId, "play");
    const { kept, stamp } = this;
    if (stampOf(stored) === stamp) return this.#release(stamp);
    if (!stampOf(stored) || this.#replaces.includes(stampOf(stored))) {
      await keep(this.draftId, "play", kept);
      this.#channel.postMessage(null);
      return this.#release(stamp);
    }
    const detail = this.#replaces.length ? "overtaken" : "followed";
    this.#release(stamp);
    this.kept = stored;
    if (this.isKnown || detail === "overtaken") this.dispatchEvent(new CustomEvent("replaced", { detail }));
  }

  /** Stop holding the record with this stamp, unless a later one has been made meanwhile. */
  #release(stamp) {
    if (stamp !== this.stamp) return;
    this.#replaces = [];
    if (stampOf(JSON.parse(localStorage.getItem(this.#name))?.kept) === stamp) localStorage.removeItem(this.#name);
  }
}
