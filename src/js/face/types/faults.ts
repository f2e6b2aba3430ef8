export interface FaultPlace {
  /** The kernel's label. A fault of the host's own read has "", and zeros for its line, column and thread. */
  kernel: string;
  /** 1-based, in the text that you gave. */
  line: number;
  column: number;
  /** The global invocation id. */
  thread: [number, number, number];
}

/** A bug that the CPU backend has found in a kernel. */
export interface KernelFault extends FaultPlace {
  /**
   * "race": two threads use one place in storage or workgroup memory, not both atomically and one of them writing, with
   * no barrier for that address space between (none orders two workgroups); two writes of one value are let pass.
   * "uninitialized": a kernel loads, or a read covers, bytes of an `empty` buffer that nothing wrote (padding aside).
   * "barrier": only some threads of a workgroup reach one.
   */
  kind: "out-of-bounds" | "race" | "uninitialized" | "barrier" | "endless" | "assert" | "nan";
  message: string;
  variable?: string;
  index?: number;
  length?: number;
  /** A race's other access. */
  other?: FaultPlace;
}
