// Programs for `itMatches`, in which neighbouring threads take different paths.

export const CONTROL_FLOW = [
  {
    title: "if, else if and else",
    body: `
      var v = 1u;
      if x % 4 == 0 { v = 10; } else if x % 4 == 1 { if y % 2 == 0 { v = 20; } } else if y % 3 == 0 { v += x; }
      else { let v = y; emit(v); { let v = v + 1; emit(v); } }
      emit(v);
      if y % 5 == 0 { return; }
      emit(7);`,
  },
  {
    title: "a switch with several selectors, and its default in the middle",
    declarations: "const THREE = 3;",
    body: `
      switch i32(x % 9) - 2 {
        case -2, 5: { emit(1); }
        default: { emit(2); }
        case 0, THREE, 1 { if y % 2 == 0 { break; } emit(3); }
        case 4 {}
      }
      switch y % 6 {
        case 0u { emit(4); }
        case 1u, default, 2u { switch x % 3 { case 0u { break; } default { emit(5); } } emit(6); }
        case 3u, 0xffffffffu { emit(7); return; }
      }
      switch x { default { emit(8); } }`,
  },
  {
    title: "continue and break in a switch in a loop",
    body: `
      for (var i = 0u; i < 4 + x % 6; i++) {
        switch (y >> (2 * i)) % 4 {
          case 0u { continue; }
          case 1u { if i % 2 == 0 { break; } emit(100 + i); }
          case 2u {
            for (var j = 0u; j < 3; j++) { switch (x >> j) % 3 { case 0u { continue; } default { emit(j); } } }
          }
          default { switch x % 2 { case 0u { continue; } default {} } emit(200); }
        }
        emit(i);
      }
      emit(0);`,
  },
  {
    title: "continuing and break if",
    body: `
      var i = 0u;
      var sum = 0u;
      loop {
        let step = 1 + (x >> i) % 3;
        if (y >> i) % 3 == 0 { continue; }
        if (y >> i) % 16 == 1 { break; }
        sum += step;
        continuing {
          i += step;
          var j = 0u;
          loop { sum = sum * 3 + j; continuing { j++; break if j >= step; } }
          emit(sum);
          let isDone = i > x % 20;
          break if isDone;
        }
      }
      emit(i);`,
  },
  {
    title: "while and for, with calls in their headers",
    declarations: `
      var<private> calls: u32;
      fn counted(value: u32) -> u32 { calls++; return value; }
      fn advance(i: ptr<function, u32>) { *i += 2; calls += 100; }`,
    body: `
      var n = x % 50 + 1;
      var steps = 0u;
      while counted(n) != 1 { n = select(3 * n + 1, n / 2, n % 2 == 0); steps++; }
      emit(steps);
      for (var i = counted(y % 3); counted(i) < x % 11; advance(&i)) { if i == 4 { continue; } emit(i); }
      for (;;) { n++; if n > y % 7 { break; } }
      while false { emit(9); }
      emit(n); emit(calls);`,
  },
  {
    title: "early returns from nested loops in functions",
    declarations: `
      fn find(wanted: u32, limit: u32) -> vec2u {
        for (var i = 0u; i < limit; i++) {
          var j = 0u;
          loop {
            if i * j == wanted { return vec2(i, j); }
            switch i + j { case 9u { return vec2(99, j); } case 7u { break; } default {} }
            continuing { j++; break if j > i; }
          }
        }
        return vec2(77);
      }
      fn report(a: u32, b: u32) {
        for (var k = 0u; k < 4; k++) {
          let found = find(a % 13 + k, b % 8);
          if found.x == 77 { return; }
          emit(found.x); emit(found.y);
        }
        emit(55);
      }`,
    body: "report(x, y); emit(1); report(y, x);",
  },
  {
    title: "short circuits and the order of side effects",
    declarations: `
      fn note(mark: u32, value: bool) -> bool { emit(mark); return value; }
      var<private> counter: u32;
      fn next() -> u32 { counter++; return counter; }`,
    body: `
      let a = x % 2 == 0; let b = y % 2 == 0; let c = x % 3 == 0;
      emit(u32(note(10, a) && note(11, b)));
      emit(u32(note(20, a) || note(21, b)));
      emit(u32((note(30, a) && note(31, b)) || (note(32, c) && !note(33, a))));
      emit(u32(note(40, a) & note(41, b)));
      emit(u32(select(note(50, a), note(51, b), note(52, c))));
      if note(60, a) {} else if note(61, b) || note(62, c) { emit(63); }
      emit(next() * 10 + next());
      let list = vec3(next(), next(), next());
      emit(list.x); emit(list.z);
      _ = next();
      emit(counter);`,
  },
];
