//! One operand's way from its buffer into registers, a tile at a time. Both tile kernels share it.

use super::problem::Problem;
use crate::ops::template::{fill, unroll};
use crate::wgsl::include_wgsl;

/// One side of the product, in terms that are the same for both.
pub struct Side {
    pub name: &'static str,
    /// WGSL for the workgroup's first row or column, and for how many the matrix has.
    first: &'static str,
    length: &'static str,
    pub width: u32,
    /// Whether k runs along the lines that the buffer stores.
    pub is_along_k: bool,
    pub depth: u32,
    threads: u32,
}

/// The parts of `tiles.wgsl` in which the kernels differ.
pub struct Parts {
    pub declarations: String,
    pub more_builtins: &'static str,
    pub setup: String,
    pub stash: String,
    pub multiply: String,
    pub store: String,
    pub stages: u32,
    pub alignment: Alignment,
}

/// Where a kernel decides between reading whole quads and single elements. The later, the fewer kernels and the less
/// text; the earlier, the more registers are left.
pub enum Alignment {
    InTheLoop,
    BeforeTheLoop,
    /// In the generator: whether both operands have quads.
    Known(bool),
}

impl Side {
    pub fn both(problem: &Problem, [rows, columns, depth]: [u32; 3], threads: u32) -> [Side; 2] {
        let side =
            |name, first, length, width, is_along_k| Side { name, first, length, width, is_along_k, depth, threads };
        [
            side("a", "group.y * ROWS", "p.m", rows, !problem.a.is_transposed),
            side("b", "group.x * COLUMNS", "p.n", columns, problem.b.is_transposed),
        ]
    }

    /// Quads in one stored line of a tile.
    pub fn line(&self) -> u32 {
        if self.is_along_k { self.depth / 4 } else { self.width / 4 }
    }

    pub fn lines(&self) -> u32 {
        if self.is_along_k { self.width } else { self.depth }
    }

    /// Fills in `code` for each quad that a thread brings in.
    pub fn for_each_load(&self, code: &str) -> String {
        let lines_at_once = self.threads / self.line();
        let step = if self.is_along_k { "1u" } else { "p.ld{{x}}" };
        unroll(self.lines() / lines_at_once, &|load| {
            let line = format!("(thread / {}u + {}u)", self.line(), load * lines_at_once);
            let values: [(&str, &dyn ToString); 9] = [
                ("next", &"{{x}}_next{{load}}"),
                ("start", &"{{x}}_start{{load}}"),
                ("step", &step),
                ("line", &line),
                ("place", &format!("(thread % {}u)", self.line())),
                ("first", &self.first),
                ("length", &self.length),
                ("load", &load),
                ("x", &self.name),
            ];
            fill(code, &values)
        })
    }

    fn fetch_last(&self) -> String {
        self.for_each_load(if self.is_along_k {
            "let {{start}} = batch * p.stride_{{x}} + min({{first}} + {{line}}, {{length}} - 1u) * p.ld{{x}}
              + {{place}} * 4u;
            var {{next}} = {{x}}_some({{start}} + k_last, i32(k_end - k_last - {{place}} * 4u));"
        } else {
            "let {{start}} = batch * p.stride_{{x}} + {{line}} * {{step}}
              + min({{first}} + {{place}} * 4u, ({{length}} - 1u) & ~3u);
            var {{next}} = {{x}}_some(
              {{start}} + k_last * {{step}},
              select(0, i32({{length}} - {{first}} - {{place}} * 4u), k_last + {{line}} < k_end));"
        })
    }
}

pub fn tile_kernel([a, b]: &[Side; 2], parts: &Parts) -> String {
    let both = |code| a.for_each_load(code) + &b.for_each_load(code);
    let aligned = both("{{next}} = {{x}}_quad({{start}} / 4u + k / 4u * {{step}});");
    let unaligned = both("{{next}} = {{x}}_four({{start}} + k * {{step}});");
    let looped = |fetch: &String| fill(include_wgsl!("tile_loop.wgsl"), &[("fetch", fetch)]);
    let either = |aligned, unaligned| {
        format!("if (p.a_has_quads & p.b_has_quads) != 0u {{\n{aligned}\n}} else {{\n{unaligned}\n}}")
    };
    let loops = match parts.alignment {
        Alignment::InTheLoop => looped(&either(aligned, unaligned)),
        Alignment::BeforeTheLoop => either(looped(&aligned), looped(&unaligned)),
        Alignment::Known(has_quads) => looped(if has_quads { &aligned } else { &unaligned }),
    };
    fill(
        include_wgsl!("tiles.wgsl"),
        &[
            ("rows", &a.width),
            ("columns", &b.width),
            ("depth", &a.depth),
            ("threads", &a.threads),
            ("stages", &parts.stages),
            ("declarations", &parts.declarations),
            ("more_builtins", &parts.more_builtins),
            ("setup", &parts.setup),
            ("fetch_last", &(a.fetch_last() + &b.fetch_last())),
            ("loops", &loops),
            ("stash", &parts.stash),
            ("store", &parts.store),
            ("multiply", &parts.multiply),
        ],
    )
}
