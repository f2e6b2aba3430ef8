// A tunable's configurations as a list, and as the text by which a stored winner is found again.

import { mismatch } from "../errors.js";

/** How many there are, and a way to list them once that number has been accepted. */
export function countConfigs<C>(configs: unknown): [count: number, list: () => C[]] {
  if (Array.isArray(configs)) return [configs.length, () => [...configs]];
  if (typeof configs !== "object" || !configs)
    throw mismatch("configs", "an array, or an array for each field", configs);
  const fields = Object.entries(configs);
  for (const [name, values] of fields)
    if (!Array.isArray(values)) throw mismatch(`configs.${name}`, "an array", values);
  const combine = (): C[] =>
    fields.reduce<object[]>(
      (partial, [name, values]) =>
        partial.flatMap((config) => values.map((value: unknown) => ({ ...config, [name]: value }))),
      [{}],
    ) as C[];
  return [fields.reduce((count, [, values]) => count * values.length, 1) || 0, combine];
}

/** JSON with sorted fields. Configurations that JSON cannot tell apart are numbered. */
export function describeConfigs(configs: readonly unknown[]): string[] {
  const counts = new Map<string, number>();
  return configs.map((config) => {
    const text = toJson(config);
    const earlier = counts.get(text) ?? 0;
    counts.set(text, earlier + 1);
    return earlier > 0 ? `${text} #${earlier}` : text;
  });
}

function toJson(config: unknown): string {
  const normal = (_: string, value: unknown): unknown => {
    if (typeof value === "function" || typeof value === "bigint") return String(value);
    if (typeof value !== "object" || !value || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  };
  try {
    return JSON.stringify(config, normal) ?? "null";
  } catch {
    return '"circular"';
  }
}
