// Browsers may refuse storage. The page then only forgets.

export function recall(key: string): string | undefined {
  try {
    return localStorage.getItem(`sluice-demo:${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: string): void {
  try {
    localStorage.setItem(`sluice-demo:${key}`, value);
  } catch {
    // See above.
  }
}
