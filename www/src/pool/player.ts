import { byId, onAbort, prefersStillness } from "../ui/dom.ts";

const STEP_MS = 80;

type ShowStep = (place: number) => void;

export interface Player {
  /** Starts on the recording of another workload. */
  start(length: number, show: ShowStep): void;
  /** Takes another recording of the same calls. It stays at its step, and goes on only if it was playing. */
  swap(show: ShowStep): void;
}

/** Wires the play button and the step slider. */
export function setUpPlayer(signal: AbortSignal): Player {
  const [button, slider] = [byId("play"), byId<"input">("step")];
  let showStep: ShowStep = () => {};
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

  return {
    start(length, show) {
      showStep = show;
      slider.max = String(length - 1);
      // The last step is the flush, which unlocks everything. The one before has more to show.
      moveTo(prefersStillness() ? length - 2 : 0);
      if (prefersStillness()) pause();
      else play();
    },
    swap(show) {
      showStep = show;
      showStep(slider.valueAsNumber);
    },
  };
}
