// Programs for `itMatches`.
import { has } from "../compare.js";

const takesAnyPointer = (gpu) => has(gpu, "unrestricted_pointer_parameters");

export const POINTERS = [
  {
    title: "pointers to function and private variables",
    declarations: `
      struct Bag { count: u32, items: array<u32, 4> }
      var<private> kept: Bag;
      var<private> total: u32;
      fn swap(a: ptr<function, u32>, b: ptr<function, u32>) { let old = *a; *a = *b; *b = old; }
      fn push(bag: ptr<function, Bag>, item: u32) { (*bag).items[(*bag).count] = item; (*bag).count++; }
      fn pushTwo(bag: ptr<function, Bag>, item: u32) { push(bag, item); if item % 2 == 0 { push(bag, item / 2); } }
      fn keep(bag: ptr<private, Bag>, item: u32) { bag.items[item % 4] += item; }
      fn raise(sum: ptr<private, u32>, by: u32) -> u32 { *sum += by; return *sum; }`,
    body: `
      var a = x; var b = y; var bag: Bag;
      if x % 2 == 0 { swap(&a, &b); }
      pushTwo(&bag, a); pushTwo(&bag, b); keep(&kept, a); keep(&kept, b);
      emit(raise(&total, a)); emit(raise(&total, b)); emit(bag.count);
      for (var i = 0; i < 4; i++) { emit(bag.items[i]); emit(kept.items[i]); }`,
  },
  {
    title: "pointers bound by let, which keep the index that they were made with",
    declarations: `
      var<workgroup> rows: array<array<u32, 2>, GROUP_SIZE>;
      @group(1) @binding(0) var<storage, read_write> cells: array<vec2u>;`,
    args: (gpu) => ({ cells: gpu.zeros("u32", 96) }),
    body: `
      var list = array(vec2(1u, 2u), vec2(3u, 4u), vec2(5u, 6u));
      var index = x % 3;
      let item = &list[index];
      let again = &*item;
      index = (index + 1) % 3;
      (*item).x = y; again.y += 10; item[y % 2] ^= 1;
      for (var i = 0; i < 3; i++) { let each = &list[i]; emit((*each).x); emit(each.y); }
      let row = &rows[local]; let cell = &(*row)[x % 2]; *cell = y; emit(row[0]); emit(rows[local][1]);
      let stored = &cells[thread]; *stored = vec2(x, y); (*stored)[y % 2]++; emit(cells[thread].x); emit(stored.y);`,
  },
  {
    title: "pointers to parts of variables, as parameters",
    suits: takesAnyPointer,
    declarations: `
      struct Bag { count: u32, items: array<u32, 2> }
      var<private> kept: array<u32, 2>;
      fn assign(place: ptr<function, u32>, value: u32) { *place = value; }
      fn setOne(items: ptr<function, array<u32, 2>>, value: u32) { assign(&(*items)[value % 2], value); }
      fn keep(place: ptr<private, u32>, value: u32) { *place = value; }`,
    body: `
      var bag: Bag;
      assign(&bag.count, y); setOne(&bag.items, x); keep(&kept[y % 2], x);
      emit(bag.count); emit(bag.items[0]); emit(bag.items[1]); emit(kept[1]);`,
    reference: (x, y) => [y, x % 2 ? 0 : x, x % 2 ? x : 0, y % 2 ? x : 0],
  },
  {
    title: "pointers to workgroup, storage and uniform memory, as parameters",
    suits: takesAnyPointer,
    declarations: `
      var<workgroup> tile: array<u32, GROUP_SIZE>;
      var<workgroup> arrivals: atomic<u32>;
      @group(1) @binding(0) var<storage, read_write> cells: array<u32>;
      @group(1) @binding(1) var<uniform> steps: vec4u;
      fn share(place: ptr<workgroup, u32>, value: u32) { *place = value; }
      fn arrive(counter: ptr<workgroup, atomic<u32>>) { atomicAdd(counter, 1); }
      fn put(list: ptr<storage, array<u32>, read_write>, at: u32) { (*list)[at] = arrayLength(list) + at; }
      fn second(pair: ptr<storage, vec2u>) -> u32 { return (*pair).y; }
      fn pick(choices: ptr<uniform, vec4u>, at: u32) -> u32 { return (*choices)[at]; }`,
    args: (gpu) => ({ cells: gpu.zeros("u32", 50), steps: [10, 11, 12, 13] }),
    body: `
      share(&tile[local], thread); arrive(&arrivals); put(&cells, thread);
      workgroupBarrier();
      emit(tile[local ^ 1]); emit(atomicLoad(&arrivals)); emit(cells[thread]);
      emit(second(&seeds[thread])); emit(pick(&steps, x % 4));`,
    reference: (x, y, thread) => [thread ^ 1, 16, 50 + thread, y, 10 + (x % 4)],
  },
];
