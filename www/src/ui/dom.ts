type Tags = HTMLElementTagNameMap;

/** Strings become text nodes, never markup. */
export function element<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Omit<Tags[Tag], "style" | "innerHTML">> & { style?: string } = {},
  ...children: (string | Node)[]
): Tags[Tag] {
  const made = Object.assign(document.createElement(tag), properties as object);
  made.append(...children);
  return made;
}

export function byId<Tag extends keyof Tags = "div">(id: string): Tags[Tag] {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as Tags[Tag];
}

export function fillSelect(select: HTMLSelectElement, items: readonly { name: string }[]): void {
  select.replaceChildren(...items.map(({ name }) => new Option(name)));
}

export function onAbort(signal: AbortSignal, cleanUp: () => void): void {
  if (signal.aborted) cleanUp();
  else signal.addEventListener("abort", cleanUp, { once: true });
}

export const prefersStillness = (): boolean => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Says on the button whether it worked. */
export async function copyText(button: HTMLElement, text: string): Promise<boolean> {
  const label = (button.dataset.label ??= button.textContent ?? "");
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    isCopied = false;
  }
  button.textContent = isCopied ? "Copied" : "Could not copy";
  setTimeout(() => (button.textContent = label), 1500);
  return isCopied;
}

export function saveJson(name: string, value: unknown): void {
  saveBlob(name, new Blob([JSON.stringify(value, null, 2), "\n"], { type: "application/json" }));
}

export function saveBlob(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
