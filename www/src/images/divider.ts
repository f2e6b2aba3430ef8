import { byId } from "../ui/dom.ts";
import { keepValue } from "../ui/memory.ts";

/** Lets the slider, or a drag over the picture, divide before from after. Returns a reader of the source's share. */
export function setUpDivider(onChange: () => void): () => number {
  const [slider, frame] = [byId<"input">("image-split"), byId("image-frame")];
  const share = (): number => slider.valueAsNumber / 100;
  const show = (): void => {
    frame.style.setProperty("--split", `${slider.value}%`);
    slider.ariaValueText = `${slider.value}% before, ${100 - slider.valueAsNumber}% after`;
  };
  keepValue(slider);
  show();
  slider.oninput = () => {
    show();
    onChange();
  };

  const follow = ({ clientX }: PointerEvent): void => {
    const { left, width } = frame.getBoundingClientRect();
    slider.valueAsNumber = ((clientX - left) / width) * 100;
    slider.dispatchEvent(new Event("input"));
  };
  frame.onpointerdown = (event) => {
    if (event.button !== 0) return;
    frame.setPointerCapture(event.pointerId);
    // A finger may be beginning to scroll the page, so it counts only once it moves sideways.
    if (event.pointerType !== "touch") follow(event);
  };
  frame.onpointermove = (event) => {
    if (frame.hasPointerCapture(event.pointerId)) follow(event);
  };
  return share;
}
