// A game as it is stored. Format 1:
//
//   format    1
//   stamp     random, and new at each change, so that a window can tell whether another has written since
//   rules     the hash of the rules
//   names     by seat
//   realDice, pace
//   play      null between games, and else {seed, throws, estimates}. `throws` has the faces of each throw, and
//             `estimates` the estimated chances to win at each state, since they would take long to make again.
"use strict";

const RECORD_FORMAT = 1;

/** Its message is for the players. */
class UnusableRecord extends Error {}

function recordOf(rules, names, { realDice, pace }, game) {
  const play = game && {
    seed: game.seed,
    throws: game.states.slice(1).map(({ steps }) => steps[0].faces),
    estimates: game.states.map(({ odds }) => (odds?.margin ? odds.win.map((chance) => Number(chance.toFixed(3))) : null)),
  };
  return { format: RECORD_FORMAT, stamp: crypto.getRandomValues(new Uint32Array(2)).join("-"), rules, names, realDice, pace, play };
}

/** The names and the game, played again from its throws. Between games, the game is null. */
function readRecord(record, rules, tables) {
  if (record.format > RECORD_FORMAT) throw new UnusableRecord("The game that is kept here needs a newer version of this page.");
  if (record.play && record.rules !== rules) throw new UnusableRecord("The game that is kept here was played under rules that are no longer at hand.");
  try {
    const names = record.names.map(String);
    return { names, game: record.play && replayed(record.play, new Engine(tables, names.length)) };
  } catch {
    throw new UnusableRecord("The game that is kept here is damaged, and cannot go on.");
  }
}

function replayed({ seed, throws, estimates }, engine) {
  const game = new Game(engine, seed);
  for (const faces of throws) game.throwDice(faces);
  game.states.forEach((state, at) => {
    if (estimates[at]) state.odds = { win: estimates[at], margin: Infinity, isRecalled: true };
  });
  return game;
}
