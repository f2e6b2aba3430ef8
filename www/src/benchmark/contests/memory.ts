import { bytes, rounded } from "../../ui/format.ts";
import { type Bench, type Contest, expectEqual, randomWords, repeat } from "../contest.ts";
import copyWgsl from "./copy.wgsl";

/** Moves `data` somewhere, and gives the time and what arrived. */
type Mover = (bench: Bench, data: Uint32Array<ArrayBuffer>) => Promise<[ms: number, arrived: Uint32Array]>;

const WORDS_PER_WORKGROUP = 128 * 4;

const copyWithSluice: Mover = async ({ gpu, time }, data) => {
  const [kernel, x, y] = [gpu.kernel(copyWgsl), gpu.from(data), gpu.empty("u32", data.length)];
  const copy = () => kernel.launch({ x, y }, { workgroups: data.length / WORDS_PER_WORKGROUP });
  return [await time((times) => repeat(times, copy)), await y.read()];
};
const copyByHand: Mover = async ({ hand, time }, data) => {
  const [x, y] = [hand.upload(data), hand.storage(data.byteLength)];
  const copy = await hand.launcher(copyWgsl, [x, y], [data.length / WORDS_PER_WORKGROUP]);
  return [await time(copy), await hand.read(y, new Uint32Array(data.length))];
};

const uploadWithSluice: Mover = async ({ gpu, time }, data) => {
  const x = gpu.empty("u32", data.length);
  return [await time((times) => repeat(times, () => x.write(data))), await x.read()];
};
const uploadByHand: Mover = async ({ hand, time }, data) => {
  const [x, { queue }] = [hand.storage(data.byteLength), hand.device];
  const upload = () => {
    queue.writeBuffer(x, 0, data);
    queue.submit([]);
  };
  return [await time((times) => repeat(times, upload)), await hand.read(x, new Uint32Array(data.length))];
};

const readWithSluice: Mover = async ({ gpu, time }, data) => {
  const [x, into] = [gpu.from(data), new Uint32Array(data.length)];
  return [await time(oneAfterAnother(() => x.read(into))), into];
};
const readByHand: Mover = async ({ hand, time }, data) => {
  const [x, into, staging] = [hand.upload(data), new Uint32Array(data.length), hand.staging(data.byteLength)];
  return [await time(oneAfterAnother(() => hand.read(x, into, staging))), into];
};

const oneAfterAnother = (read: () => Promise<unknown>) => async (times: number) => {
  for (let i = 0; i < times; i++) await read();
};

export function memoryContests(length: number): Contest[] {
  const size = bytes(length * 4);
  const contest = (title: string, words: string, passes: number, movers: [Mover, Mover]): Contest => ({
    title,
    words,
    scale: "rate",
    takesTurns: true,
    format: (ms) => `${rounded((passes * length * 4) / ms / 1e6)} GB/s`,
    entrants: movers.map((move, place) => ({
      label: place === 0 ? "Sluice" : "By hand",
      isSluice: place === 0,
      async measure(bench) {
        const data = randomWords(length);
        const [ms, arrived] = await move(bench, data);
        expectEqual(arrived, data);
        return ms;
      },
    })),
  });
  return [
    contest("Copy kernel", `The same WGSL both ways. ${size} read, and as much written.`, 2, [
      copyWithSluice,
      copyByHand,
    ]),
    contest("Upload", `${size} from a typed array into a GPU buffer.`, 1, [uploadWithSluice, uploadByHand]),
    contest("Read-back", `${size} from a GPU buffer into an existing array.`, 1, [readWithSluice, readByHand]),
  ];
}
