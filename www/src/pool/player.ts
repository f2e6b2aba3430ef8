import { byId, onAbort, prefersStillness } from "../ui/dom.ts";

const STEP_MS = 80;

/** Wires the play button and the step slider. Returns a function that starts on a new recording. */
export function setUpPlayer(signal: AbortSignal): (length: number, show: (place: number) => void) => void {
  const [button, slider] = [byId("play"), byId<"input">("step")];
  let showStep: (place: number) => void = () => {};
  let timer: number | undefined;

  const isAtEnd = () => slider.value === slider.max;
  function moveTo(place: number): void {
    slider.valueAsNumber = place;
    showStep(place);
  }
  function pause(): void {
    clearInterval(timer);
    timer = undefined;
    button.textContent = isAtEnd() ? "Replay" : "Play";
  }
  function play(): void {
    pause();
    if (isAtEnd()) moveTo(0);
    button.textContent = "Pause";
    timer = window.setInterval(() => (isAtEnd() ? pause() : moveTo(slider.valueAsNumber + 1)), STEP_MS);
  }

  button.onclick = () => (timer === undefined ? play() : pause());
  slider.oninput = () => {
    pause();
    showStep(slider.valueAsNumber);
  };
  onAbort(signal, pause);

  return (length, show) => {
    showStep = show;
    slider.max = String(length - 1);
    // The last step is the flush, which unlocks everything. The one before has more to show.
    moveTo(prefersStillness() ? length - 2 : 0);
    if (prefersStillness()) pause();
    else play();
  };
}
