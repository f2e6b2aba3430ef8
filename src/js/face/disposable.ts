/** Makes `using` call `dispose`. Where the engine lacks `Symbol.dispose`, compilers use the registered symbol. */
export function supportUsing(prototype: { dispose(): void }): void {
  const symbol = Symbol.dispose ?? Symbol.for("Symbol.dispose");
  Object.defineProperty(prototype, symbol, { value: prototype.dispose, writable: true, configurable: true });
}
