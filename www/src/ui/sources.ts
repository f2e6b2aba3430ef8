import { type CaptureDevice, capture } from "./capture.ts";
import { onAbort } from "./dom.ts";
import { messageOf } from "./format.ts";
import { forgetFile, recallFile, rememberFile } from "./kept-files.ts";
import { recall, remember } from "./memory.ts";
import { SourceBar, type SourceKind, type SourceLabels } from "./source-bar.ts";

export interface Described {
  /** Says what is being shown, in a sentence or two. */
  description: string;
}

/** What a source throws while it opens is shown to the visitor. */
export interface SourceOffer<Source extends Described> {
  /** The name under which the choice and the file are kept. */
  key: string;
  labels: SourceLabels;
  device: CaptureDevice;
  own(): Source;
  fromFile(file: File): Promise<Source>;
  /** `signal` aborts when the source is no longer wanted. */
  fromStream(stream: MediaStream, signal: AbortSignal): Promise<Source>;
  use(source: Source, kind: SourceKind): void;
}

/**
 * Lets the visitor choose between the view's own source, a file and a device, and resolves once the first is in use.
 * A source stays in use until the next has opened, so one that fails changes nothing.
 */
export async function offerSources<Source extends Described>(
  offer: SourceOffer<Source>,
  signal: AbortSignal,
): Promise<void> {
  const { key, device } = offer;
  let file: File | undefined;
  let current: { kind: SourceKind; description: string; life: AbortController } | undefined;
  let latest: AbortController | undefined;
  const bar = new SourceBar(offer.labels, { choose, pick, forget }, signal);
  onAbort(signal, () => [current?.life, latest].forEach((life) => life?.abort()));

  /** Resolves with whether the source opened, and no later choice had overtaken it by then. */
  async function open(kind: SourceKind, make: (life: AbortSignal) => Source | Promise<Source>): Promise<boolean> {
    stay();
    const life = (latest = new AbortController());
    try {
      const source = await make(life.signal);
      if (life !== latest) return false;
      remember(`${key}:source`, kind);
      if (signal.aborted) return true;
      offer.use(source, kind);
      current?.life.abort();
      current = { kind, description: source.description, life };
      bar.showChoice(kind);
      bar.showStatus(source.description);
      return true;
    } catch (error) {
      if (life.signal.aborted) return false;
      life.abort();
      if (!current && kind !== "own") await open("own", offer.own);
      bar.showStatus(current?.description ?? "");
      bar.showProblem(messageOf(error));
      return false;
    }
  }

  function openFile(chosen: File): Promise<boolean> {
    return open("file", async () => {
      bar.showStatus(`Opening ${chosen.name}…`);
      await checkReadable(chosen);
      return offer.fromFile(chosen);
    });
  }

  async function openDevice(life: AbortSignal): Promise<Source> {
    bar.showStatus(`Asking the browser for the ${device.name}…`);
    const stream = await capture(device, life);
    const onEnded = async (): Promise<void> => {
      await open("own", offer.own);
      bar.showProblem(`The ${device.name} has stopped. It was unplugged, or its permission was withdrawn.`);
    };
    for (const track of stream.getTracks()) track.addEventListener("ended", onEnded, { signal: life });
    return offer.fromStream(stream, life);
  }

  function choose(kind: SourceKind): void {
    if (kind === current?.kind) stay();
    else if (kind === "live") void open(kind, openDevice);
    else if (kind === "file" && file) void openFile(file);
    else void open("own", offer.own);
  }

  /** Gives up a source that is still opening. */
  function stay(): void {
    if (latest !== current?.life) latest?.abort();
    latest = current?.life;
    bar.showStatus(current?.description ?? "");
    bar.showProblem(undefined);
  }

  async function pick(picked: File): Promise<void> {
    if (!(await openFile(picked))) return;
    bar.showFile((file = picked));
    const shown = current;
    if ((await rememberFile(key, picked)) || current !== shown) return;
    bar.showStatus(`${shown?.description} The browser would not store the file, so a reload loses it.`);
  }

  /** The file is shown as gone only once it is, or a quick reload would bring it back. */
  async function forget(): Promise<void> {
    const unwanted = file;
    await forgetFile(key);
    if (file !== unwanted || signal.aborted) return;
    bar.showFile((file = undefined));
    choose(current?.kind === "live" ? "live" : "own");
  }

  const kept = recall(`${key}:source`);
  const keptFile = await recallFile(key);
  if (signal.aborted) return;
  bar.showFile((file ??= keptFile));
  if (latest) return;
  if (kept === "file" && file) await openFile(file);
  else await open("own", offer.own);
  // A device is opened only on a click, so that coming back to the view never turns one on.
  if (kept === "live") bar.showStatus(`The ${device.name} was released. Choose it again to go on with it.`);
}

async function checkReadable(file: File): Promise<void> {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new Error(`${file.name} could not be read. It may be a folder, or have been moved or changed.`);
  }
  if (file.size === 0) throw new Error(`${file.name} is empty.`);
}
