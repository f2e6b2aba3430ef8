// Runs on the audio thread, and hands each block of the microphone's samples to the page.

// TypeScript's DOM library lacks the globals of that thread.
declare const AudioWorkletProcessor: new () => { port: MessagePort };
declare function registerProcessor(name: string, processor: unknown): void;

registerProcessor(
  "tap",
  class extends AudioWorkletProcessor {
    process([[samples]]: (Float32Array | undefined)[][]): boolean {
      if (samples) this.port.postMessage(samples);
      return true;
    }
  },
);

export {};
