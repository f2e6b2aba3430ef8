// Translates between the repository's paths and the manual's addresses, such as #/manual?page=kernels&section=grids.

import { foldersOf, textPaths } from "./files.ts";

export const README = "README.md";

/** docs/kernels.md is "kernels", a README goes by its folder, and anything else goes by its path. */
const pageOf = (path: string): string => path.replace(/(^|\/)README\.md$/, "").replace(/^docs\/(.+)\.md$/, "$1");

// Files come last, so that a README takes the place of its folder's listing.
const PATHS = new Map([...textPaths.flatMap(foldersOf), ...textPaths].map((path) => [pageOf(path), path]));

export const pathOf = (page: string): string | undefined => PATHS.get(page);

export const hasPage = (path: string): boolean => PATHS.has(pageOf(path));

export function routeTo(path: string, section = ""): string {
  const query = new URLSearchParams(Object.entries({ page: pageOf(path), section }).filter(([, value]) => value));
  // A slash needs no escape here, and reads better without one.
  return query.size > 0 ? `#/manual?${String(query).replaceAll("%2F", "/")}` : "#/manual";
}

/** Where a link in the file `from` leads. Gives nothing for a link to another site. */
export function resolveLink(link: string, from: string): { path: string; section: string } | undefined {
  if (/^(\w+:|\/\/)/.test(link)) return undefined;
  const { pathname, hash } = new URL(link, `file:///${from}`);
  return { path: decodeURIComponent(pathname).replace(/^\/|\/$/g, ""), section: decodeURIComponent(hash.slice(1)) };
}
