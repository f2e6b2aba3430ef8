// What the visitor typed, chose or measured is kept in the browser's storage, so that it outlasts a reload.

const PREFIX = "sluice-demo:";

/** Stands in for what the browser refuses to store, until the page is closed. */
const unstored = new Map<string, string>();

export function recall(key: string): string | undefined {
  try {
    return unstored.get(key) ?? localStorage.getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Returns whether the value will outlast a reload. */
export function remember(key: string, value: string): boolean {
  try {
    localStorage.setItem(PREFIX + key, value);
    unstored.delete(key);
    return true;
  } catch {
    unstored.set(key, value);
    return false;
  }
}

export function forget(key: string): void {
  unstored.delete(key);
  if (recall(key) !== undefined) localStorage.removeItem(PREFIX + key);
}

export function onChangeInOtherTab(signal: AbortSignal, listener: (key: string) => void): void {
  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length)), { signal });
}

/** Another version of the site may have stored it, so the caller says what it accepts. */
export function recallJson<T>(key: string, isValid: (value: T) => boolean): T | undefined {
  try {
    const value: T = JSON.parse(recall(key) ?? "");
    return isValid(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export const rememberJson = (key: string, value: unknown): boolean => remember(key, JSON.stringify(value));

/**
 * Gives a control the value that the visitor last left it at, and keeps each new one. Call it once the control has its
 * options and its default. Code that sets the value dispatches an "input" event to have that kept too.
 */
export function keepValue(control: HTMLInputElement | HTMLSelectElement): void {
  const key = `control:${control.id}`;
  const kept = recall(key);
  const isCheckbox = control instanceof HTMLInputElement && control.type === "checkbox";
  if (kept !== undefined) {
    if (isCheckbox) control.checked = kept === "true";
    else if (control instanceof HTMLInputElement || [...control.options].some(({ value }) => value === kept)) {
      control.value = kept;
    }
  }
  control.addEventListener("input", () => remember(key, isCheckbox ? String(control.checked) : control.value));
}
