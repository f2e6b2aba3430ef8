//! The kernel of register tiles. In workgroup memory both tiles have one line for each step of k, so an operand that
//! is stored along k is transposed on its way in.

use super::problem::Problem;
use super::side::{Alignment, Parts, Side, tile_kernel};
use crate::ops::template::{fill, unroll};
use crate::wgsl::include_wgsl;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tile {
    /// Rows, columns and depth.
    pub size: [u32; 3],
    /// The rows and columns of one thread.
    pub thread: [u32; 2],
    pub stages: u32,
}

/// One side's tile in workgroup memory.
struct Stash<'a> {
    side: &'a Side,
    per_thread: u32,
    stages: u32,
}

impl Stash<'_> {
    /// A transposed tile is made of floats, because threads must not write parts of one vector. Its lines are padded
    /// and interleaved, so that the scattered stores fall in different banks.
    fn pitch(&self) -> u32 {
        if self.side.is_along_k { self.side.width + 128 / self.side.depth } else { self.side.width / 4 }
    }

    fn declaration(&self) -> String {
        let cell = if self.side.is_along_k { "f32" } else { "vec4f" };
        format!(
            "var<workgroup> {}_tile: array<{cell}, {}>;\n",
            self.side.name,
            self.pitch() * self.side.depth * self.stages
        )
    }

    fn cell(&self, index: &str) -> String {
        let stage =
            if self.stages > 1 { format!("turn % 2u * {}u + ", self.pitch() * self.side.depth) } else { String::new() };
        format!("{}_tile[{stage}{index}]", self.side.name)
    }

    fn stores(&self) -> String {
        let (pitch, line) = (self.pitch(), self.side.line());
        let store = |index: String, lane| [&self.cell(&index), " = {{next}}", lane, ";"].concat();
        self.side.for_each_load(&match self.side.is_along_k {
            true => unroll(4, &|lane| {
                store(format!("({{{{place}}}} + {}u) * {pitch}u + {{{{line}}}}", lane * line), LANES[lane as usize])
            }),
            false => store("thread + {{load}}u * THREADS".into(), ""),
        })
    }

    /// The quads that the thread at `place` needs for step `k`.
    fn reads(&self, place: &str, k: u32) -> String {
        unroll(self.per_thread / 4, &|quad| {
            let offset = self.offset(quad * 4);
            let value = match self.side.is_along_k {
                true => {
                    let first = (k % 4 * self.side.line() + k / 4) * self.pitch() + offset;
                    format!(
                        "vec4f({})",
                        unroll(4, &|lane| self.cell(&format!("{place} * 4u + {}u", first + lane)) + ",")
                    )
                }
                false => self.cell(&format!("{place} + {}u", k * self.pitch() + offset / 4)),
            };
            format!("let {}{k}_{quad} = {value};", self.side.name)
        })
    }

    /// How far a thread's element `index` is from its first.
    fn offset(&self, index: u32) -> u32 {
        index / 4 * (self.side.width / self.per_thread * 4) + index % 4
    }
}

const LANES: [&str; 4] = [".x", ".y", ".z", ".w"];

const SETUP: &str = "let x = thread % LANES_X + thread / (LANES_X * THREADS_Y) * LANES_X;
let y = thread / LANES_X % THREADS_Y;\n";

const STORE: &str = "let c_start = group.z * p.stride_c;
let row = group.y * ROWS + y * 4u;
let column = group.x * COLUMNS + x * 4u;
let has_whole_words = (c_start | p.ldc) % PER_WORD == 0u;
if p.beta == 0.0 && has_whole_words && all((group.xy + 1u) * vec2(COLUMNS, ROWS) <= vec2(p.n, p.m)) {
{{inside}}
} else {
{{at_edge}}
}";

impl Tile {
    pub fn wgsl(&self, problem: &Problem) -> String {
        let Tile { size, thread: [rows, columns], stages } = *self;
        let (threads_y, quads) = (size[0] / rows, columns / 4);
        let sides = Side::both(problem, size, threads_y * (size[1] / columns));
        let (a, b) = (
            Stash { side: &sides[0], per_thread: rows, stages },
            Stash { side: &sides[1], per_thread: columns, stages },
        );
        let for_each_sum = |code: &dyn Fn(&str, u32, u32) -> String| {
            unroll(rows * quads, &|sum| code(&format!("sum{sum}"), sum / quads, sum % quads))
        };
        let multiply = unroll(size[2], &|k| {
            let steps = for_each_sum(&|sum, row, quad| {
                format!("{sum} = fma(vec4f(a{k}_{}{}), b{k}_{quad}, {sum});", row / 4, LANES[row as usize % 4])
            });
            [a.reads("y", k), b.reads("x", k), steps].join("\n")
        });
        let place = |row, quad: u32| (format!("row + {}u", a.offset(row)), format!("column + {}u", b.offset(quad * 4)));
        let inside = for_each_sum(&|sum, row, quad| {
            let (row, column) = place(row, quad);
            format!("overwrite_quad(c_start + ({row}) * p.ldc + {column}, {sum});")
        });
        let at_edge = for_each_sum(&|sum, row, quad| {
            let (row, column) = place(row, quad);
            format!("store_edge(c_start, {row}, {column}, {sum});")
        });
        let tiles = a.declaration() + &b.declaration();
        let parts = Parts {
            declarations: fill(include_wgsl!("tiled.wgsl"), &[("threads_y", &threads_y), ("tiles", &tiles)]),
            more_builtins: "",
            setup: String::from(SETUP) + &for_each_sum(&|sum, _, _| format!("var {sum} = vec4f();")),
            stash: a.stores() + &b.stores(),
            multiply,
            store: fill(STORE, &[("inside", &inside), ("at_edge", &at_edge)]),
            stages,
            alignment: if rows * columns >= 64 { Alignment::BeforeTheLoop } else { Alignment::InTheLoop },
        };
        tile_kernel(&sides, &parts)
    }
}
