import type { Finding } from "./checker.js";

/** In the form that terminals and editors turn into a link. */
export function reportOf(path: string, { severity, message, place }: Finding): string {
  if (!place) return `${path}: ${severity}: ${message}`;
  return `${path}:${place.line}:${place.column}: ${severity}: ${message}\n${place.excerpt}`;
}
