import * as home from "../home/index.ts";
import { byId } from "../ui/dom.ts";
import { messageOf } from "../ui/format.ts";
import type { Connection } from "./connection.ts";
import { showNotice } from "./notice.ts";
import type { View } from "./view.ts";

const HOME = { title: document.title, load: async () => home };
const ROUTES = new Map<string, { title: string; load(): Promise<View> }>([
  ["#/playground", { title: "Playground · Sluice", load: () => import("../playground/index.ts") }],
  ["#/pool", { title: "The pool and the lock · Sluice", load: () => import("../pool/index.ts") }],
  ["#/tuning", { title: "Autotuning · Sluice", load: () => import("../tuning/index.ts") }],
  ["#/device", { title: "Your device · Sluice", load: () => import("../device/index.ts") }],
  ["#/benchmark", { title: "Benchmark · Sluice", load: () => import("../benchmark/index.ts") }],
]);

/** Shows one view at a time, so that none disturbs another's measurements. */
export function startRouter(connection: Connection): void {
  const root = byId("view");
  let visit = new AbortController();

  async function show(): Promise<void> {
    visit.abort();
    const { signal } = (visit = new AbortController());
    const [path, query] = location.hash.split("?");
    const route = ROUTES.get(path) ?? HOME;
    document.title = route.title;
    for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
      link.ariaCurrent = link.hash === path ? "page" : null;
    }
    // A control inside the old view would take the focus away with it.
    const hadFocus = root.contains(document.activeElement);
    root.inert = true;
    root.ariaBusy = "true";
    try {
      const view = await route.load();
      if (signal.aborted) return;
      root.innerHTML = view.html;
      const gpu = await connection.runtime;
      if (signal.aborted) return;
      root.inert = false;
      if (hadFocus) root.focus({ preventScroll: true });
      await view.start({ gpu, signal, query: new URLSearchParams(query) });
    } catch (error) {
      if (!signal.aborted) showNotice("bad", "This view could not start.", messageOf(error));
    } finally {
      if (!signal.aborted) [root.inert, root.ariaBusy] = [false, "false"];
    }
  }

  addEventListener("hashchange", () => {
    scrollTo(0, 0);
    void show();
  });
  connection.onLoss = show;
  void show();
}
