import * as home from "../home/index.ts";
import { byId } from "../ui/dom.ts";
import { messageOf } from "../ui/format.ts";
import type { Connection } from "./connection.ts";
import { clearGoodNews, drawViewFailure } from "./notice.ts";
import type { View } from "./view.ts";

const HOME = { title: document.title, load: async (): Promise<View> => home };
const ROUTES = new Map<string, { title: string; load(): Promise<View> }>([
  ["#/playground", { title: "Playground · Sluice", load: () => import("../playground/index.ts") }],
  ["#/images", { title: "An image pipeline · Sluice", load: () => import("../images/index.ts") }],
  ["#/sound", { title: "A spectrogram · Sluice", load: () => import("../sound/index.ts") }],
  ["#/pool", { title: "The pool and the lock · Sluice", load: () => import("../pool/index.ts") }],
  ["#/tuning", { title: "Autotuning · Sluice", load: () => import("../tuning/index.ts") }],
  ["#/device", { title: "Your device · Sluice", load: () => import("../device/index.ts") }],
  ["#/benchmark", { title: "Benchmark · Sluice", load: () => import("../benchmark/index.ts") }],
  ["#/manual", { title: "Manual · Sluice", load: () => import("../manual/index.ts") }],
]);

/** Shows one view at a time, so that none disturbs another's measurements. */
export function startRouter(connection: Connection): void {
  const root = byId("view");
  let current = new AbortController();
  let usesRuntime = false;

  async function show(): Promise<void> {
    current.abort();
    const { signal } = (current = new AbortController());
    const [path, query] = location.hash.split("?");
    const route = ROUTES.get(path) ?? HOME;
    const visit = { signal, query: new URLSearchParams(query) };
    document.title = route.title;
    for (const link of document.querySelectorAll<HTMLAnchorElement>(".top nav a")) {
      link.ariaCurrent = link.hash === path ? "page" : null;
    }
    // A control inside the old view would take the focus away with it.
    const hadFocus = root.contains(document.activeElement);
    [root.inert, root.ariaBusy, usesRuntime] = [true, "true", false];
    let isDrawn = false;
    try {
      const view = await route.load();
      if (signal.aborted) return;
      [root.innerHTML, isDrawn] = [view.html, true];
      // Until a view has opened or started, its controls would do nothing.
      const wake = () => {
        root.inert = false;
        if (hadFocus && !root.contains(document.activeElement)) root.focus({ preventScroll: true });
      };
      if (view.open) {
        wake();
        await view.open(visit);
      }
      if (!view.start || signal.aborted) return;
      usesRuntime = true;
      const gpu = await connection.runtime;
      if (signal.aborted) return;
      wake();
      await view.start({ ...visit, gpu });
    } catch (error) {
      if (signal.aborted) return;
      if (!isDrawn) root.replaceChildren();
      root.prepend(drawViewFailure(messageOf(error)));
    } finally {
      if (!signal.aborted) [root.inert, root.ariaBusy] = [false, "false"];
    }
  }

  addEventListener("hashchange", () => {
    scrollTo(0, 0);
    clearGoodNews();
    void show();
  });
  connection.onChange = () => {
    if (usesRuntime) void show();
  };
  void show();
}
