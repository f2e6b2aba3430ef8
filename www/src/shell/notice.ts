import { byId, element } from "../ui/dom.ts";

type Tone = "good" | "warn" | "bad";

const THINGS_TO_TRY = [
  "Use a current Chrome, Edge, Firefox or Safari, and open the page over HTTPS or from localhost.",
  "Turn on hardware acceleration in the browser's settings, then restart the browser.",
  "See what blocks WebGPU at chrome://gpu, or at about:support in Firefox.",
  "On Linux, try chrome://flags/#enable-unsafe-webgpu, or dom.webgpu.enabled in Firefox's about:config.",
];

/** Replaces the banner above the view. */
export function showNotice(tone: Tone, title: string, ...body: (string | Node)[]): void {
  const close = element("button", { className: "icon-button", ariaLabel: "Dismiss" }, "×");
  const words = element("div", {}, element("strong", {}, title), " ", ...body);
  const notice = element("div", { className: `notice ${tone}` }, words, close);
  close.onclick = () => notice.remove();
  byId("notice").replaceChildren(notice);
  notice.scrollIntoView({ block: "nearest" });
}

/** Good news is about the view that it interrupted. A warning holds for every view, and so stays. */
export function clearGoodNews(): void {
  byId("notice").querySelector(".good")?.remove();
}

export function showNoWebGpu(why: string): void {
  const advice = element("ul", {}, ...THINGS_TO_TRY.map((words) => element("li", {}, words)));
  showNotice(
    "warn",
    "No WebGPU here, so Sluice is in dry mode.",
    `${why} The playground runs on the CPU instead, and the pool and the manual work as ever.`,
    element("details", {}, element("summary", {}, "What to try"), advice),
  );
}

/** Goes inside the view, so that it leaves with it. */
export function drawViewFailure(why: string): HTMLElement {
  // A browser remembers that a module failed to load, and only a reload makes it ask again.
  const retry = element("button", { onclick: () => location.reload() }, "Try again");
  const words = element("p", {}, element("strong", {}, "This view could not start."), " ", why);
  return element("div", { className: "notice bad", role: "alert" }, words, retry);
}
