import { byId, onAbort } from "../ui/dom.ts";
import { recallJson, rememberJson } from "../ui/memory.ts";
import { Clip } from "./clip.ts";
import type { Sound } from "./sound.ts";

interface Place {
  /** The clip's description, which names its file and its length. */
  clip: string;
  position: number;
}

const clock = (seconds: number): string =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** Starts, stops and moves the sound, and plays a clip aloud once the visitor asks for that. */
export class Transport {
  readonly #slider = byId<"input">("sound-position");
  readonly #time = byId("sound-time");
  readonly #listen = byId<"button">("sound-listen");
  #sound?: Sound;
  #isRunning = false;
  #isAudible = false;
  #speaker?: AudioContext;
  #voice?: AudioBufferSourceNode;
  /** The clip as the speaker takes it, which is a copy and so is made once. */
  #playable?: AudioBuffer;

  constructor(signal: AbortSignal, events: { onSeek(): void; onListen(): void }) {
    this.#slider.oninput = () => {
      if (!this.#clip) return;
      this.#clip.seconds = this.#slider.valueAsNumber;
      this.#changed();
      events.onSeek();
    };
    this.#listen.onclick = () => {
      this.#setAudible(!this.#isAudible);
      if (this.#isAudible) events.onListen();
      this.#changed();
    };
    addEventListener("pagehide", () => this.#keepPlace(), { signal });
    onAbort(signal, () => {
      this.#keepPlace();
      void this.#speaker?.close();
    });
  }

  get #clip(): Clip | undefined {
    return this.#sound instanceof Clip ? this.#sound : undefined;
  }

  use(sound: Sound, isRunning: boolean): void {
    const isFirst = !this.#sound;
    [this.#sound, this.#playable] = [sound, undefined];
    const clip = this.#clip;
    const kept = recallJson<Place>("sound:place", ({ position }) => Number.isSafeInteger(position) && position > 0);
    if (isFirst && clip && kept?.clip === clip.description) clip.moveTo(kept.position);
    this.#slider.disabled = this.#listen.disabled = !clip;
    this.#slider.max = String(clip?.duration ?? 0);
    // A new sound may be far louder than the last, so it waits to be asked for too.
    this.#setAudible(false);
    this.setRunning(isRunning);
  }

  setRunning(isRunning: boolean): void {
    this.#isRunning = isRunning;
    this.#sound?.setRunning(isRunning);
    this.#changed();
  }

  showPosition(): void {
    const clip = this.#clip;
    this.#slider.valueAsNumber = clip?.seconds ?? 0;
    this.#time.textContent = clip ? clock(clip.seconds) : "Live";
    this.#slider.ariaValueText = clip ? `${clock(clip.seconds)} of ${clock(clip.duration)}` : "Live";
  }

  #setAudible(isAudible: boolean): void {
    this.#isAudible = isAudible;
    this.#listen.textContent = isAudible ? "Mute" : "Listen";
  }

  #changed(): void {
    this.showPosition();
    this.#keepPlace();
    this.#voice?.stop();
    this.#voice = this.#clip && this.#isAudible && this.#isRunning ? this.#play(this.#clip) : undefined;
  }

  #play({ samples, rate, seconds, duration }: Clip): AudioBufferSourceNode {
    this.#speaker ??= new AudioContext();
    if (!this.#playable) {
      this.#playable = new AudioBuffer({ length: samples.length, sampleRate: rate });
      this.#playable.copyToChannel(samples, 0);
    }
    const voice = new AudioBufferSourceNode(this.#speaker, { buffer: this.#playable, loop: true });
    voice.connect(this.#speaker.destination);
    voice.start(0, seconds % duration);
    return voice;
  }

  #keepPlace(): void {
    if (this.#clip) rememberJson("sound:place", { clip: this.#clip.description, position: this.#clip.position() });
  }
}
