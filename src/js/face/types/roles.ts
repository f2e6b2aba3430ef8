// Some methods take more than they did in release 0.1.0. An app's function in the place of one, such as a spy, gets its
// parameters' types from the declaration, and must still compile. So such a method has a type parameter `Role`.
//
// - Inside the app's function, `Role` is known only to be "implementer", which picks the released type. So does
//   `Parameters<Method>`.
// - A call leaves `Role` at its default, `any`. A conditional type then gives both of its branches.
//
// Each file has its own copy of the alias `Added`, because the compiler cannot write an exported alias into an app's
// declarations. `scripts/docs/callers-view.js` leaves all this out of the API reference.

// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Caller = any;
