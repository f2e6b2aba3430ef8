import { element } from "../ui/dom.ts";
import { bytes, count, duration } from "../ui/format.ts";
import { Clip } from "./clip.ts";
import { CLIP_RATE } from "./scale.ts";

/** A browser decodes a file whole, at about 20 MiB a minute, and a tab that runs out of memory is closed. */
const MOST_MINUTES = 15;
const MOST_BYTES = 200 * 2 ** 20;
/** Some phones load nothing for an <audio> until it plays. */
const PATIENCE_MS = 2000;

export async function fileClip(file: File): Promise<Clip> {
  if (file.size > MOST_BYTES) {
    throw new Error(`${file.name} is too large: it has ${bytes(file.size)}, and this view takes ${bytes(MOST_BYTES)}.`);
  }
  const minutes = (await statedSeconds(file)) / 60;
  if (minutes > MOST_MINUTES) {
    const length = `it lasts ${count(Math.ceil(minutes))} minutes, and this view takes ${MOST_MINUTES}`;
    throw new Error(`${file.name} is too long: ${length}.`);
  }
  // An offline context decodes and resamples without opening the speakers.
  const audio = await new OfflineAudioContext(1, 1, CLIP_RATE).decodeAudioData(await file.arrayBuffer()).catch(() => {
    throw new Error(whyUndecodable(file));
  });
  const mixed = audio.numberOfChannels > 1 ? ", mixed to one channel" : "";
  const description = `${file.name}: ${duration(audio.duration * 1000)}${mixed}, repeating. It stays in this browser.`;
  return new Clip(mixDown(audio), description);
}

/** The length that the file's header gives, or 0 if it gives none. */
async function statedSeconds(file: File): Promise<number> {
  const src = URL.createObjectURL(file);
  const audio = element("audio", { preload: "metadata", src });
  await new Promise((resolve) => {
    audio.onloadedmetadata = audio.onerror = resolve;
    setTimeout(resolve, PATIENCE_MS);
  });
  const seconds = audio.duration;
  audio.removeAttribute("src");
  audio.load();
  URL.revokeObjectURL(src);
  return Number.isFinite(seconds) ? seconds : 0;
}

function whyUndecodable({ name, type }: File): string {
  if (/^(audio|video)\//.test(type)) {
    return `${name} could not be decoded. It is damaged, has no sound, or is in a format that this browser lacks.`;
  }
  return `${name} is not an audio file${type ? `: its type is ${type}` : ""}. Try a WAV, MP3, FLAC or Ogg file.`;
}

function mixDown(audio: AudioBuffer): Float32Array<ArrayBuffer> {
  const channels = audio.numberOfChannels;
  const mixed = new Float32Array(audio.length);
  for (let channel = 0; channel < channels; channel++) {
    const samples = audio.getChannelData(channel);
    // A file of floats may hold a NaN or an infinity, which would spoil every window around it.
    for (let i = 0; i < mixed.length; i++) if (Number.isFinite(samples[i])) mixed[i] += samples[i] / channels;
  }
  return mixed;
}
