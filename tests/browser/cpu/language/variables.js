// Programs for `itMatches`, on declarations and indexing.
import { range } from "../../../support/runtimes.js";

export const VARIABLES = [
  {
    title: "variables declared in loops and functions start afresh",
    declarations:
      "fn fresh(add: u32) -> u32 { var sum: u32; var start = 5u; sum += add; start++; return sum + start; }",
    body: `
      for (var i = 0u; i < 2 + x % 4; i++) {
        var zeroed: u32; var constant = 7u; var computed = y + i; var list: array<u32, 3>; var pair = vec2u(1, 2);
        zeroed += i + 1; constant *= 3; computed ^= x; list[i % 3] += 1; pair[i % 2] += 5;
        emit(zeroed); emit(constant); emit(computed); emit(list[0] + 2 * list[1] + 4 * list[2]); emit(pair.x * pair.y);
        emit(fresh(i));
      }`,
    // On Vulkan, Chromium and Firefox leave a variable with no initialiser as the last round of the loop left it.
    suits: () => false,
    reference: (x, y) =>
      range(2 + (x % 4)).flatMap((i) => [i + 1, 21, ((y + i) ^ x) >>> 0, 2 ** (i % 3), i % 2 === 0 ? 12 : 7, i + 6]),
  },
  {
    title: "each thread has private variables of its own, initialised or zero",
    declarations: `
      struct Record { flag: bool, pair: vec2i, list: array<u32, 3> }
      const BASE = 6;
      var<private> zeroed: Record;
      var<private> filled = Record(true, vec2(-1, BASE), array(1, 2, BASE * 7));
      var<private> turn = mat2x2f(1, 2, 3, 4);
      var<private> splat = vec3(BASE);
      fn show(r: Record) { emit(u32(r.flag)); emit(u32(r.pair.x + r.pair.y)); emit(r.list[0] + r.list[2]); }`,
    body: `
      show(zeroed); show(filled); show(Record());
      zeroed.list[x % 3] = y; filled.pair[y % 2] += i32(thread); filled.flag = x % 2 == 0;
      workgroupBarrier();
      show(zeroed); show(filled);
      emit(u32(turn[x % 2][y % 2])); emit(u32(splat[x % 3]));`,
  },
  {
    title: "dynamic indices into values and constants",
    declarations: `
      struct Entry { key: u32, parts: array<vec2u, 2> }
      const PRIMES = array(2u, 3u, 5u, 7u, 11u);
      const GRID = array(array(1, 2, 3), array(4, 5, 6));
      const AXIS = vec4(10, 20, 30, 40);
      const TURN = mat3x2f(1, 2, 3, 4, 5, 6);
      const ENTRIES = array(Entry(1, array(vec2u(2, 3), vec2u(4, 5))), Entry(6, array(vec2u(7, 8), vec2u(9, 10))));
      fn spread(a: u32) -> array<u32, 3> { return array(a, a + 1, a * 2); }`,
    body: `
      emit(PRIMES[x % 5]); emit(u32(GRID[x % 2][i32(y % 3)])); emit(u32(AXIS[y % 4])); emit(u32(TURN[x % 3][y % 2]));
      emit(ENTRIES[x % 2].parts[y % 2][(x >> 1) % 2]); emit(ENTRIES[y % 2].key);
      let list = array(x, y, x ^ y, 4);
      let vector = vec3(x, y, 9);
      let matrix = mat2x3f(vec3f(vector % 100), vec3f(7, 8, 9));
      emit(list[y % 4]); emit(list[list[x % 4] % 4]); emit(vector[y % 3]); emit(vector.zyx[x % 3]);
      emit(u32(matrix[y % 2][x % 3])); emit(u32(matrix[x % 2].z)); emit(spread(x)[y % 3]);`,
  },
  {
    title: "stores at dynamic indices, and copies that stay as they were",
    declarations: "struct Pair { first: array<u32, 2>, second: array<u32, 2> }",
    body: `
      var grid: array<array<vec3u, 2>, 3>;
      grid[x % 3][y % 2] = vec3(1, 2, 3); grid[y % 3][x % 2][x % 3] = x; grid[1][1].y += 4;
      let before = grid;
      grid[x % 3] = grid[(x + 1) % 3];
      for (var i = 0u; i < 6; i++) {
        emit(dot(grid[i / 2][i % 2], vec3(1, 3, 5))); emit(dot(before[i / 2][i % 2], vec3(1, 3, 5)));
      }
      var matrix: mat3x3f;
      matrix[x % 3] = vec3(1, 2, 3); matrix[y % 3][x % 3] = 9; matrix = transpose(matrix);
      for (var i = 0u; i < 9; i++) { emit(u32(matrix[i / 3][i % 3])); }
      var vector = vec3(x, y, 3); vector = vector.zxy; vector = vec3(vector.y, vector.x, vector.x + vector.z);
      emit(vector.x); emit(vector.y); emit(vector.z);
      var pair = Pair(array(x, 1), array(2, y)); pair = Pair(pair.second, pair.first);
      emit(pair.first[1]); emit(pair.second[0]);
      var changing = x; let old = changing; changing = y; emit(old); emit(changing);`,
  },
  {
    title: "compound assignments, which find their target once",
    declarations: "var<private> calls: u32; fn place() -> u32 { calls++; return calls % 3; }",
    body: `
      var v = vec2i(i32(x), i32(y));
      ${[..."+*-/%^|&"].map((op, at) => `v ${op}= vec2(i32(y >> ${at + 8}) + 77); emit(u32(v.x));`).join("")}
      v <<= vec2(x % 7); v.y >>= y % 9; v.x--; v.y++; v *= 3; emit(u32(v.x)); emit(u32(v.y));
      var list = array(x, y, 5);
      list[place()] += 10; list[place()]++;
      emit(list[0]); emit(list[1]); emit(list[2]); emit(calls);`,
  },
  {
    title: "overrides, derived ones, and an array that one sizes",
    constants: { SCALE: -3, IS_ON: true, GAIN: 2.5, LENGTH: 20, GIVEN: 4000000000, REPLACED: 8 },
    declarations: `
      override SCALE: i32 = 1;
      override IS_ON = false;
      override GAIN: f32;
      override LENGTH = 16u;
      @id(7) override GIVEN: u32;
      override KEPT = 11u;
      override DERIVED = SCALE * 2 + i32(KEPT);
      override TWICE_DERIVED = select(1u, u32(DERIVED) << 2, IS_ON);
      override REPLACED = KEPT + 1;
      var<private> start = DERIVED + 1;
      var<workgroup> tile: array<u32, LENGTH>;`,
    body: `
      emit(u32(SCALE * i32(x))); emit(u32(IS_ON)); emit(u32(GAIN * 4)); emit(GIVEN); emit(KEPT); emit(u32(DERIVED));
      emit(TWICE_DERIVED); emit(REPLACED); emit(u32(start));
      tile[LENGTH - 1 - local] = x;
      workgroupBarrier();
      emit(tile[y % LENGTH]);`,
  },
  {
    title: "an immediate",
    declarations: `
      struct Settings { shift: u32, tint: vec3i, gain: f32 }
      var<immediate> settings: Settings;`,
    args: () => ({ settings: { shift: 5, tint: [-1, 2, -3], gain: 1.5 } }),
    body: "emit(x >> settings.shift); emit(u32(settings.tint[y % 3])); emit(u32(settings.gain * 2));",
  },
  {
    title: "arrayLength of buffers, views and tails",
    declarations: `
      struct Tailed { head: vec4u, count: u32, tail: array<vec3u> }
      @group(1) @binding(0) var<storage> plain: array<u32>;
      @group(1) @binding(1) var<storage> tailed: Tailed;
      @group(1) @binding(2) var<storage, read_write> triples: array<array<u32, 3>>;`,
    args(gpu) {
      const counting = (length) => gpu.from(Uint32Array.from({ length }, (_, index) => index));
      return { plain: counting(200).view(64, 37), tailed: counting(31), triples: counting(17) };
    },
    body: `
      let tail = &tailed.tail;
      emit(arrayLength(&plain)); emit(arrayLength(tail)); emit(arrayLength(&triples));
      emit(plain[x % arrayLength(&plain)]); emit((*tail)[x % arrayLength(tail)][y % 3]); emit(tailed.count);
      emit(triples[arrayLength(&triples) - 1][y % 3]);`,
  },
];
