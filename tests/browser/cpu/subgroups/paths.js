// The places in control flow where the operations run. `around` wraps their statements, which a thread reaches at most
// once. `partyOf` gives equal numbers for the threads that reach them together, and undefined for those that never do.
// Both go by `turn`, a seeded number from 0 to 5.

export const PATHS = {
  "with all threads": { around: (statements) => statements, partyOf: () => 0 },
  "in an if": {
    around: (statements) => `if turn != 1 && turn != 4 { ${statements} }`,
    partyOf: (turn) => (turn % 3 === 1 ? undefined : 0),
  },
  "after some threads have returned": {
    around: (statements) => `if turn == 0 { return; } ${statements}`,
    partyOf: (turn) => (turn === 0 ? undefined : 0),
  },
  "in a case of a switch": {
    around: (statements) => `switch turn / 4 { case 0u { ${statements} } default {} }`,
    partyOf: (turn) => (turn < 4 ? 0 : undefined),
  },
  "in different turns of a loop": {
    around: (statements) => `for (var i = 0u; i <= turn; i++) { if i != turn / 3 { continue; } ${statements} }`,
    partyOf: (turn) => Math.floor(turn / 3),
  },
  "after a loop that threads leave at different times": {
    around: (statements) => `var i = 0u; loop { if i >= turn { break; } i++; } if i < 5 { ${statements} }`,
    partyOf: (turn) => (turn < 5 ? 0 : undefined),
  },
};
