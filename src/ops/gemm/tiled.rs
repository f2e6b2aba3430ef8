//! The unrolled parts of `tiled.wgsl`. A tile lies in workgroup memory as its operand lies in its buffer, four elements
//! at a time, so no transposition costs more than another.

use super::problem::Problem;
use crate::ops::template::{fill, unroll};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tile {
    pub rows: u32,
    pub columns: u32,
    pub depth: u32,
    pub thread_rows: u32,
    pub thread_columns: u32,
    /// With two, a tile is stored while the last is still being read, which saves a barrier.
    pub stages: u32,
    pub lanes_x: u32,
    pub staged_store: bool,
}

/// One side of the product, in terms that are the same for both.
struct Side {
    name: &'static str,
    /// The WGSL for the thread's place along this side, the workgroup's, and the side's length.
    words: [&'static str; 3],
    width: u32,
    per_thread: u32,
    is_along_k: bool,
    padding: u32,
    depth: u32,
    threads: u32,
}

const LANES: [&str; 4] = ["x", "y", "z", "w"];

impl Side {
    /// Quads in one stored line of the tile.
    fn line(&self) -> u32 {
        if self.is_along_k { self.depth / 4 } else { self.width / 4 }
    }

    fn quads(&self) -> u32 {
        self.width * self.depth / 4
    }

    fn size(&self) -> u32 {
        self.quads() + if self.is_along_k { self.padding * (self.depth / 4) } else { 0 }
    }

    /// Code for each quad that a thread brings in, given that quad's line and its place in the line.
    fn for_each_load(&self, code: &dyn Fn(u32, &str, &str) -> String) -> String {
        let (line, threads) = (self.line(), self.threads.min(self.quads()));
        // Where there are more threads than quads, the extra ones repeat the work of the first.
        let thread = format!("thread % {threads}u");
        unroll(self.quads() / threads, &|load| {
            code(load, &format!("({thread} / {line}u + {}u)", load * threads / line), &format!("({thread} % {line}u)"))
        })
    }

    fn declare(&self) -> String {
        let (name, width, [_, group, length]) = (self.name, self.width, self.words);
        self.for_each_load(&|load, line, place| {
            let start = match self.is_along_k {
                true => format!("min({group} * {width}u + {line}, {length} - 1u) * p.ld{name} + {place} * 4u"),
                false => format!("{line} * p.ld{name} + min({group} * {width}u + {place} * 4u, ({length} - 1u) & ~3u)"),
            };
            format!("  let {name}_start{load} = batch * p.stride_{name} + {start};\n  var {name}_next{load}: vec4f;")
        })
    }

    fn fetch(&self) -> String {
        let (name, width, [_, group, length]) = (self.name, self.width, self.words);
        let step = if self.is_along_k { "k".into() } else { format!("k * p.ld{name}") };
        let whole = self.for_each_load(&|load, _, _| {
            format!("        {name}_next{load} = {name}_quad({name}_start{load} / 4u + {step} / 4u);")
        });
        let partial = self.for_each_load(&|load, line, place| {
            let count = match self.is_along_k {
                true => format!("i32(k_end - k - {place} * 4u)"),
                false => format!("select(0, i32({length} - {group} * {width}u - {place} * 4u), k + {line} < k_end)"),
            };
            format!("        {name}_next{load} = {name}_some({name}_start{load} + {step}, {count});")
        });
        format!(
            "      if p.{name}_has_quads != 0u && k + DEPTH <= k_end {{\n{whole}\n      }} else {{\n{partial}\n      }}"
        )
    }

    fn stash(&self) -> String {
        let (name, pitch, quads, threads) = (self.name, self.width + self.padding, self.quads(), self.threads);
        let stores = self.for_each_load(&|load, line, place| {
            let index = match self.is_along_k {
                true => format!("{place} * {pitch}u + {line}"),
                false => format!("{line} * {}u + {place}", self.line()),
            };
            format!("    {name}_tile[stage][{index}] = {name}_next{load};")
        });
        if threads > quads { format!("    if thread < {quads}u {{\n{stores}\n    }}") } else { stores }
    }

    /// Reads what the thread needs of step `k`: every fourth step a quad for each of its lines, or else at every step.
    fn read(&self, k: u32) -> String {
        let (name, place, spread) = (self.name, self.words[0], self.width / self.per_thread);
        let (count, first) = match self.is_along_k {
            true => (if k.is_multiple_of(4) { self.per_thread } else { 0 }, k / 4 * (self.width + self.padding)),
            false => (self.per_thread / 4, k * self.line()),
        };
        unroll(count, &|index| {
            format!("    let {name}{k}_{index} = {name}_tile[stage][{place} + {}u];", first + index * spread)
        })
    }

    /// The thread's element `index` at step `k`.
    fn element(&self, k: u32, index: u32) -> String {
        match self.is_along_k {
            true => format!("{}{}_{index}.{}", self.name, k & !3, LANES[k as usize % 4]),
            false => format!("{}{k}_{}.{}", self.name, index / 4, LANES[index as usize % 4]),
        }
    }

    /// Where element `index` of the thread at `place` lies in the tile. Threads interleave, to read without conflicts.
    fn position(&self, place: &str, index: u32) -> String {
        let spread = self.width / self.per_thread;
        match self.is_along_k {
            true => format!("{place} + {}u", index * spread),
            false => format!("{place} * 4u + {}u", index / 4 * spread * 4 + index % 4),
        }
    }
}

impl Tile {
    fn threads(&self) -> [u32; 2] {
        [self.columns / self.thread_columns, self.rows / self.thread_rows]
    }

    fn sides(&self, problem: &Problem, padding: u32) -> [Side; 2] {
        let (depth, threads) = (self.depth, self.threads().iter().product());
        let side = |name, words, width, per_thread, is_along_k| Side {
            name,
            words,
            width,
            per_thread,
            is_along_k,
            padding,
            depth,
            threads,
        };
        [
            side("a", ["y", "group.y", "p.m"], self.rows, self.thread_rows, !problem.a.is_transposed),
            side("b", ["x", "group.x", "p.n"], self.columns, self.thread_columns, problem.b.is_transposed),
        ]
    }

    /// Padding spreads a tile's stores over the memory banks, where the device has room for it.
    pub fn wgsl(&self, problem: &Problem, workgroup_memory: u64) -> String {
        let padded = self.sides(problem, (32 / self.depth).max(1));
        let bytes = u64::from((padded[0].size() + padded[1].size()) * 16 * self.stages);
        let [a, b] = &if bytes <= workgroup_memory { padded } else { self.sides(problem, 0) };
        let both = |part: fn(&Side) -> String| format!("{}\n{}", part(a), part(b));
        let quads = self.thread_columns / 4;
        let for_each_sum =
            |code: &dyn Fn(u32, u32) -> String| unroll(self.thread_rows * quads, &|it| code(it / quads, it % quads));
        let sums = for_each_sum(&|row, quad| format!("  var sum{row}_{quad} = vec4f();"));
        let multiply = unroll(self.depth, &|k| {
            let steps = for_each_sum(&|row, quad| {
                let right = match b.is_along_k {
                    true => format!("vec4f({})", [0, 1, 2, 3].map(|lane| b.element(k, quad * 4 + lane)).join(", ")),
                    false => format!("b{k}_{quad}"),
                };
                format!("    sum{row}_{quad} = fma(vec4f({}), {right}, sum{row}_{quad});", a.element(k, row))
            });
            format!("{}\n{}\n{steps}", a.read(k), b.read(k))
        });
        let [threads_x, threads_y] = self.threads();
        let is_staged = self.staged_store && !b.is_along_k && b.size() >= threads_y * self.columns / 4;
        let store = if is_staged { self.store_through_memory(a) } else { self.store_directly(a, b) };
        fill(
            include_str!("tiled.wgsl"),
            &[
                ("rows", &self.rows),
                ("columns", &self.columns),
                ("depth", &self.depth),
                ("threads_x", &threads_x),
                ("threads_y", &threads_y),
                ("lanes_x", &self.lanes_x.min(threads_x)),
                ("stages", &self.stages),
                ("a_size", &a.size()),
                ("b_size", &b.size()),
                ("declare", &format!("{}\n{sums}", both(Side::declare))),
                ("fetch", &both(Side::fetch)),
                ("stash", &both(Side::stash)),
                ("store", &store),
                ("multiply", &multiply),
            ],
        )
    }

    fn store_directly(&self, a: &Side, b: &Side) -> String {
        let stores = unroll(self.thread_rows * self.thread_columns / 4, &|it| {
            let (row, quad) = (it / (self.thread_columns / 4), it % (self.thread_columns / 4));
            let (row_place, column) = (a.position("y", row), b.position("x", quad * 4));
            format!(
                "  store_quad(c_start, group.y * ROWS + {row_place}, group.x * COLUMNS + {column}, sum{row}_{quad});"
            )
        });
        let step = if b.is_along_k { "THREADS_X" } else { "1u" };
        format!(
            "{stores}\n}}\nfn store_quad(start: u32, row: u32, column: u32, sums: vec4f) {{
  if row >= p.m {{ return; }}
  let at = start + row * p.ldc + column;\n{}",
            unroll(4, &|lane| format!(
                "  if column + {lane}u * {step} < p.n {{ store(at + {lane}u * {step}, sums[{lane}]); }}"
            ))
        )
    }

    /// A thread's columns come in fours, but stores are fastest where neighbouring threads write neighbouring elements.
    fn store_through_memory(&self, a: &Side) -> String {
        unroll(self.thread_rows, &|row| {
            let stash = unroll(self.thread_columns / 4, &|quad| {
                format!("  b_tile[0][y * (COLUMNS / 4u) + x + {quad}u * THREADS_X] = sum{row}_{quad};")
            });
            let position = a.position("line", row);
            format!(
                "  workgroupBarrier();\n{stash}\n  workgroupBarrier();
  for (var at = thread; at < THREADS_Y * COLUMNS; at += THREADS_X * THREADS_Y) {{
    let line = at / COLUMNS;
    let place = vec2(group.x * COLUMNS + at % COLUMNS, group.y * ROWS + {position});
    if all(place < vec2(p.n, p.m)) {{ store(c_start + place.y * p.ldc + place.x, b_tile[0][at / 4u][at % 4u]); }}
  }}"
            )
        })
    }
}
