// The repository's files that the manual can show, by their paths from its root. Each loads only when it is asked for.

const texts = fromRoot(
  import.meta.glob<string>(
    [
      "../../../{README.md,LICENSE}",
      "../../../docs/**/*.md",
      "../../../examples/**/*.{md,js,ts,wgsl,html,css,json,snap}",
      "!**/{dist/**,package-lock.json}",
    ],
    { query: "?raw", import: "default" },
  ),
);

const images = fromRoot(
  import.meta.glob<string>("../../../{docs,examples}/**/*.{png,jpg,jpeg,gif,webp,svg}", {
    query: "?url",
    import: "default",
    eager: true,
  }),
);

function fromRoot<T>(modules: Record<string, T>): Map<string, T> {
  return new Map(Object.entries(modules).map(([path, value]) => [path.replace(/^(\.\.\/)+/, ""), value]));
}

export const textPaths: readonly string[] = [...texts.keys()];

/** Gives nothing for a folder. */
export const loadText = async (path: string): Promise<string | undefined> => texts.get(path)?.();

export const imageUrl = (path: string): string | undefined => images.get(path);

/** The names directly inside a folder. Those of folders end in a slash. */
export function namesIn(folder: string): string[] {
  const inside = textPaths.filter((path) => path.startsWith(`${folder}/`));
  return [...new Set(inside.map((path) => path.slice(folder.length + 1).replace(/\/.*/, "/")))];
}

/** The folders that a path lies in, the outermost first. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
