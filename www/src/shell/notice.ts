import { byId, element } from "../ui/dom.ts";

const THINGS_TO_TRY = [
  "Use a current Chrome, Edge, Firefox or Safari, and open the page over HTTPS or from localhost.",
  "Turn on hardware acceleration in the browser's settings, then restart the browser.",
  "See what blocks WebGPU at chrome://gpu, or at about:support in Firefox.",
  "On Linux, try chrome://flags/#enable-unsafe-webgpu, or dom.webgpu.enabled in Firefox's about:config.",
];

/** Replaces the banner above the view. */
export function showNotice(tone: "good" | "warn" | "bad", title: string, ...body: (string | Node)[]): void {
  const close = element("button", { className: "icon-button", ariaLabel: "Dismiss" }, "×");
  const words = element("div", {}, element("strong", {}, title), " ", ...body);
  const notice = element("div", { className: `notice ${tone}` }, words, close);
  close.onclick = () => notice.remove();
  byId("notice").replaceChildren(notice);
  notice.scrollIntoView({ block: "nearest" });
}

export function showNoWebGpu(why: string): void {
  const advice = element("ul", {}, ...THINGS_TO_TRY.map((words) => element("li", {}, words)));
  showNotice(
    "warn",
    "No WebGPU here, so Sluice is in dry mode.",
    `${why} The pool view and the playground's checks still work.`,
    element("details", {}, element("summary", {}, "What to try"), advice),
  );
}
