type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** `typeOf(value).is<T>()` compiles only if the value's type is exactly T, so `any` does not pass. */
export declare function typeOf<Actual>(value: Actual): {
  is<Expected>(...mismatch: Same<Actual, Expected> extends true ? [] : [never]): void;
};
