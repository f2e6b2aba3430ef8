// Each operation is WGSL of the thread's value `v`, its `lane`, and the `width` of subgroups, with a reference.
// That gets `{ lane, width, lanes }`, where `lanes` has each active lane's value and is undefined elsewhere. It gives
// undefined where WGSL's result is indeterminate.
import { range } from "../../../support/runtimes.js";
import { SCALARS } from "../scalars.js";

const active = (lanes) => lanes.filter((value) => value !== undefined);

const MOVES = {
  "subgroupBroadcast(v, 2)": ({ lanes }) => lanes[2],
  "subgroupBroadcastFirst(v)": ({ lanes }) => active(lanes)[0],
  "subgroupShuffle(v, (lane * 5 + 3) % width)": ({ lanes, lane, width }) => lanes[(lane * 5 + 3) % width],
  "subgroupShuffle(v, i32(lane / 2))": ({ lanes, lane }) => lanes[lane >> 1],
  "subgroupShuffleXor(v, 1)": ({ lanes, lane }) => lanes[lane ^ 1],
  "subgroupShuffleXor(v, width - 1)": ({ lanes, lane, width }) => lanes[lane ^ (width - 1)],
  "subgroupShuffleUp(v, 1)": ({ lanes, lane }) => lanes[lane - 1],
  "subgroupShuffleDown(v, width / 2)": ({ lanes, lane, width }) => lanes[lane + width / 2],
  "quadBroadcast(v, 3)": ({ lanes, lane }) => lanes[lane | 3],
  "quadSwapX(v)": ({ lanes, lane }) => lanes[lane ^ 1],
  "quadSwapY(v)": ({ lanes, lane }) => lanes[lane ^ 2],
  "quadSwapDiagonal(v)": ({ lanes, lane }) => lanes[lane ^ 3],
};

export function operationsOn(scalar) {
  const { narrow } = SCALARS[scalar];
  const isInteger = scalar === "u32" || scalar === "i32";
  const fold = (combine, start, endOf = () => undefined) => {
    return ({ lanes, lane }) => active(lanes.slice(0, endOf(lane))).reduce((a, b) => narrow(combine(a, b)), start);
  };
  const add = (a, b) => a + b;
  const multiply = isInteger ? Math.imul : (a, b) => a * b;
  const bitwise = {
    "subgroupAnd(v)": fold((a, b) => a & b, -1),
    "subgroupOr(v)": fold((a, b) => a | b, 0),
    "subgroupXor(v)": fold((a, b) => a ^ b, 0),
  };
  return {
    "subgroupAdd(v)": fold(add, 0),
    "subgroupExclusiveAdd(v)": fold(add, 0, (lane) => lane),
    "subgroupInclusiveAdd(v)": fold(add, 0, (lane) => lane + 1),
    "subgroupMul(v)": fold(multiply, 1),
    "subgroupExclusiveMul(v)": fold(multiply, 1, (lane) => lane),
    "subgroupInclusiveMul(v)": fold(multiply, 1, (lane) => lane + 1),
    "subgroupMin(v)": fold(Math.min, Infinity),
    "subgroupMax(v)": fold(Math.max, -Infinity),
    ...(isInteger && bitwise),
    ...MOVES,
  };
}

function ballotWord(word) {
  const bit = (value, index) => (value % 8 > 4 ? 2 ** index : 0);
  return ({ lanes }) => lanes.slice(32 * word, 32 * (word + 1)).reduce((sum, ...lane) => sum + bit(...lane), 0);
}

/** For values of u32. */
export const VOTES = {
  "u32(subgroupAll(v % 32 > 1))": ({ lanes }) => Number(active(lanes).every((value) => value % 32 > 1)),
  "u32(subgroupAny(v % 32 == 1))": ({ lanes }) => Number(active(lanes).some((value) => value % 32 === 1)),
  // In a wide subgroup, those two seldom come out the other way. No value is zero.
  "u32(subgroupAll(v != 0))": () => 1,
  "u32(subgroupAny(v == 0))": () => 0,
  ...Object.fromEntries(range(4, (word) => [`subgroupBallot(v % 8 > 4)[${word}]`, ballotWord(word)])),
};

export const ELECTION = {
  "u32(subgroupElect())": ({ lanes, lane }) => Number(lane === lanes.findIndex((value) => value !== undefined)),
};
