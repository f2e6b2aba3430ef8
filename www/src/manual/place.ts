// The reader's place on a page. The browser cannot restore it after Back or a reload, because the page is drawn only
// later. So each entry of the tab's history gets a key, under which its place is stored.

/** How far down the reader was when they left this entry of the history, if they have been here before. */
export function recallPlace(): number | undefined {
  try {
    const place = sessionStorage.getItem(history.state?.placeKey ?? "");
    return place === null ? undefined : Number(place);
  } catch {
    return undefined;
  }
}

export function trackPlace(signal: AbortSignal): void {
  const placeKey: string = history.state?.placeKey ?? `sluice-demo:place:${Math.random()}`;
  history.replaceState({ placeKey }, "");
  const store = (): void => {
    // After Back, the browser scrolls for the next entry before this view hears that it has been left.
    if (history.state?.placeKey !== placeKey) return;
    try {
      sessionStorage.setItem(placeKey, String(scrollY));
    } catch {
      // Without storage, Back leads to the section in the address.
    }
  };
  // A scroll event waits for the next frame, and a link may be followed sooner.
  for (const type of ["scroll", "click"]) addEventListener(type, store, { signal, passive: true });
}
