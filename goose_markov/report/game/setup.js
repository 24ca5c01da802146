// Setting up a game: how many play, and their names.
"use strict";

class Setup {
  static USUAL_MOST_PLAYERS = 12;

  /** By seat. A name outlasts a smaller number of players, in case that was a slip. */
  #typed = [];

  /** `begin` is given the names. */
  constructor(begin) {
    element("players").addEventListener("change", () => this.#addFields());
    element("setup").addEventListener("submit", (event) => {
      event.preventDefault();
      begin(playerNames(Array.from(element("names").querySelectorAll("input"), (field) => field.value)));
    });
    onSingleClick(element("begin"), () => {}); // a double click on End the game must not skip the set-up
  }

  offer(players, names = []) {
    this.#typed = names.map((name, seat) => (name === `Player ${seat + 1}` ? "" : name));
    const most = Math.max(players, Setup.USUAL_MOST_PLAYERS);
    element("players").replaceChildren(...Array.from({ length: most }, (_, at) => new Option(at + 1)));
    element("players").value = players;
    this.#addFields();
  }

  #addFields() {
    element("names").replaceChildren();
    for (let seat = 0; seat < Number(element("players").value); seat++) {
      const label = addElement(element("names"), "label");
      label.style.setProperty("--seat", seatColour(seat));
      addElement(label, "span", "badge", seat + 1).setAttribute("aria-hidden", "true");
      const field = addElement(label, "input");
      Object.assign(field, { value: this.#typed[seat] ?? "", placeholder: `Player ${seat + 1}`, maxLength: LONGEST_NAME });
      field.setAttribute("aria-label", `Name of player ${seat + 1}`);
      field.addEventListener("input", () => (this.#typed[seat] = field.value));
    }
  }
}
