// What a generated declaration says of a `.wgsl` file. Apps commit those declarations, so this form may only gain
// optional parts. `src/authoring/declaration.rs` writes it, and `arguments.ts` says which JS values fit it.

import type { DType } from "../values/arrays.js";

/** The type of an imported `.wgsl` file. It is a plain string, and only the compiler sees the facts. */
export type Wgsl<Facts extends WgslFacts = WgslFacts> = string & { readonly "~wgsl": Facts };

interface WgslFacts {
  /** A `BindingFacts` for each name. */
  bindings: object;
  /** A `Scalar`, or "bool", for each name. */
  overrides: object;
  /** An `EntryPointFacts` for each name. */
  entryPoints: object;
}

export interface EntryPointFacts {
  /** The names of the bindings that it uses. */
  bindings: string;
  /** The names of the overrides that it uses and that have no default. */
  needs: string;
}

export type BindingFacts = BufferFacts | { kind: "texture" | "video" | "sampler" | "unknown" };

export interface BufferFacts {
  kind: "uniform" | "read" | "read_write";
  /** Left out where the scalars have several types. */
  dtype?: DType;
  /** Left out, as `value` is, for WGSL's `buffer`. */
  type?: Scalar | SequenceFacts | StructFacts;
  /** What `unpack` gives. */
  value?: unknown;
}

export type Scalar = "f32" | "f16" | "i32" | "u32";

/** A vector, a matrix as its columns, or an array. */
export interface SequenceFacts {
  each: Scalar | SequenceFacts | StructFacts;
  /** `number` for a runtime-sized array. */
  length: number;
  /** Where its elements are sequences with no struct in them: the type and the count of all its scalars. */
  flat?: SequenceFacts;
}

export interface StructFacts {
  members: object;
}
