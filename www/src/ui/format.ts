import type { StaticProperties } from "sluice-gpu";

export const count = (value: number): string => value.toLocaleString("en-US");

/** Three significant digits. */
export const rounded = (value: number): string => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

export function bytes(value: number): string {
  const units = ["B", "KiB", "MiB", "GiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(value, 1) * 1.0005) / 10), units.length - 1);
  return `${rounded(value / 1024 ** power)} ${units[power]}`;
}

export function duration(ms: number): string {
  return ms < 1 ? `${rounded(ms * 1000)} µs` : ms < 1000 ? `${rounded(ms)} ms` : `${rounded(ms / 1000)} s`;
}

export function flops(operations: number, ms: number): string {
  const giga = operations / ms / 1e6;
  if (giga < 1) return `${rounded(giga * 1000)} MFLOP/s`;
  return giga < 1000 ? `${rounded(giga)} GFLOP/s` : `${rounded(giga / 1000)} TFLOP/s`;
}

export const plural = (value: number, one: string, many = `${one}s`): string =>
  `${count(value)} ${value === 1 ? one : many}`;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function deviceName({ backend, vendor, architecture, description, isSoftware }: StaticProperties): string {
  if (backend === "dry") return "Dry mode, no GPU";
  const name = description || `${vendor} ${architecture}`.trim() || "Unnamed GPU";
  return isSoftware ? `${name} (software)` : name;
}
