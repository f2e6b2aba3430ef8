//! GEMM's configurations, the rule that picks one untuned, and which are worth measuring at a size.

use super::problem::Problem;
use super::tiled::Tile;
use super::vector;
use crate::device::Properties;
use crate::tune::bucket;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Tiled(Tile),
    /// This many threads read side by side.
    Vector {
        lanes: u32,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Config {
    pub family: Family,
    /// k is split until there are about this many workgroups. 0 never splits.
    pub split_to: u32,
}

const fn tiled(
    [rows, columns, depth]: [u32; 3],
    [thread_rows, thread_columns]: [u32; 2],
    stages: u32,
    split_to: u32,
) -> Config {
    x([rows, columns, depth], [thread_rows, thread_columns], stages, split_to, 8, true)
}
const fn x(
    [rows, columns, depth]: [u32; 3],
    [thread_rows, thread_columns]: [u32; 2],
    stages: u32,
    split_to: u32,
    lanes_x: u32,
    staged_store: bool,
) -> Config {
    Config {
        family: Family::Tiled(Tile {
            rows,
            columns,
            depth,
            thread_rows,
            thread_columns,
            stages,
            lanes_x,
            staged_store,
        }),
        split_to,
    }
}

const fn vector(lanes: u32, split_to: u32) -> Config {
    Config { family: Family::Vector { lanes }, split_to }
}

const SMALL: Config = tiled([64, 64, 16], [4, 4], 1, 0);
const SMALL_SPLIT: Config = tiled([64, 64, 16], [4, 4], 1, 256);
const MEDIUM: Config = tiled([64, 64, 16], [8, 4], 1, 0);
const LARGE: Config = tiled([128, 128, 16], [8, 8], 1, 0);
const VECTOR: Config = vector(8, 512);

pub const CONFIGS: &[Config] = &[
    SMALL,
    SMALL_SPLIT,
    MEDIUM,
    LARGE,
    VECTOR,
    x([128, 128, 16], [8, 8], 1, 0, 16, true),
    x([128, 128, 16], [8, 8], 1, 0, 8, false),
    x([128, 128, 16], [8, 8], 1, 0, 4, true),
    x([128, 128, 16], [8, 8], 2, 0, 16, false),
    tiled([128, 128, 16], [8, 8], 2, 0),
    x([128, 128, 8], [8, 8], 2, 0, 8, false),
    x([128, 128, 8], [8, 8], 1, 0, 8, false),
    tiled([128, 128, 32], [8, 8], 1, 0),
    tiled([128, 128, 16], [16, 8], 1, 0),
    tiled([128, 128, 16], [16, 8], 2, 0),
    tiled([128, 128, 8], [16, 8], 2, 0),
    tiled([128, 128, 8], [16, 8], 1, 0),
    tiled([128, 128, 16], [8, 16], 1, 0),
    tiled([128, 128, 8], [8, 16], 2, 0),
    tiled([128, 256, 16], [8, 16], 1, 0),
    tiled([128, 256, 8], [8, 16], 2, 0),
    tiled([256, 128, 8], [16, 8], 2, 0),
    tiled([256, 128, 16], [16, 8], 1, 0),
    tiled([128, 64, 16], [8, 8], 1, 0),
    tiled([128, 64, 16], [8, 8], 2, 0),
    tiled([64, 128, 16], [8, 8], 1, 0),
    tiled([64, 128, 16], [8, 8], 2, 0),
    tiled([64, 128, 8], [8, 8], 2, 0),
    tiled([64, 128, 16], [8, 8], 2, 256),
    tiled([64, 128, 16], [8, 8], 2, 512),
    tiled([128, 128, 16], [8, 8], 2, 128),
    tiled([128, 128, 16], [8, 8], 2, 256),
    tiled([64, 64, 16], [8, 8], 1, 0),
    tiled([64, 64, 16], [8, 8], 2, 0),
    tiled([64, 64, 16], [8, 8], 2, 512),
    tiled([128, 64, 16], [8, 4], 2, 0),
    x([128, 64, 16], [8, 4], 2, 0, 16, false),
    tiled([64, 128, 16], [4, 8], 2, 0),
    tiled([64, 128, 32], [4, 8], 1, 0),
    tiled([64, 64, 16], [8, 4], 2, 0),
    x([64, 64, 16], [8, 4], 2, 0, 16, false),
    tiled([64, 64, 32], [8, 4], 1, 0),
    tiled([64, 64, 16], [8, 4], 2, 256),
    tiled([64, 64, 16], [8, 4], 2, 512),
    tiled([64, 64, 32], [4, 4], 2, 0),
    tiled([64, 64, 16], [4, 4], 2, 128),
    tiled([32, 64, 32], [4, 4], 2, 0),
    x([32, 64, 32], [4, 4], 2, 0, 16, false),
    tiled([32, 64, 16], [4, 4], 2, 512),
    tiled([32, 32, 32], [4, 4], 2, 0),
    tiled([32, 32, 16], [4, 4], 1, 1024),
    tiled([16, 64, 16], [4, 4], 1, 1024),
    vector(8, 0),
    vector(4, 0),
    vector(8, 1024),
    vector(32, 0),
    vector(32, 512),
    vector(32, 1024),
    vector(64, 1024),
    vector(256, 1024),
];

/// A part of k shorter than this does not repay the pass that adds the parts.
const LEAST_SPLIT_DEPTH: u64 = 64;

/// How a configuration covers a problem.
pub struct Plan {
    pub tiles: [u64; 2],
    pub splits: u64,
    pub split_depth: u64,
}

impl Config {
    pub fn describe(&self) -> String {
        let family = match self.family {
            Family::Tiled(Tile {
                rows,
                columns,
                depth,
                thread_rows,
                thread_columns,
                stages,
                lanes_x,
                staged_store,
            }) => format!(
                r#""tiled","tile":[{rows},{columns},{depth}],"thread":[{thread_rows},{thread_columns}],"stages":{stages},"lx":{lanes_x},"st":{staged_store}"#
            ),
            Family::Vector { lanes } => format!(r#""vector","lanes":{lanes}"#),
        };
        format!(r#"{{"family":{family},"splitTo":{}}}"#, self.split_to)
    }

    pub fn plan(&self, problem: &Problem) -> Plan {
        let tiles_of = |rows: u32, columns: u32| [problem.n.div_ceil(columns.into()), problem.m.div_ceil(rows.into())];
        let (tiles, step) = match self.family {
            Family::Tiled(tile) => (tiles_of(tile.rows, tile.columns), u64::from(tile.depth)),
            Family::Vector { lanes } => vector::coverage(problem, lanes),
        };
        let workgroups = (tiles[0] * tiles[1]).saturating_mul(problem.batch).max(1);
        let wanted = (u64::from(self.split_to) / workgroups).min(problem.k / LEAST_SPLIT_DEPTH).max(1);
        let split_depth = problem.k.div_ceil(wanted).next_multiple_of(step).max(step);
        Plan { tiles, splits: problem.k.div_ceil(split_depth).max(1), split_depth }
    }

    pub fn is_promising(&self, problem: &Problem) -> bool {
        let thinnest = problem.m.min(problem.n);
        (self.split_to == 0 || self.plan(problem).splits > 1)
            && match self.family {
                Family::Tiled(_) => thinnest > 2,
                Family::Vector { .. } => thinnest <= 16,
            }
    }
}

/// The untuned choice. It looks only at bucketed sizes, so that nearby shapes share a kernel.
pub fn rule(problem: &Problem, device: &Properties) -> Config {
    let [m, n, k, batch] = [problem.m, problem.n, problem.k, problem.batch].map(bucket);
    let tiles = |size: u64| (m.div_ceil(size) * n.div_ceil(size)).saturating_mul(batch);
    if m.min(n) <= 4 && m.max(n) * k > 1 << 14 {
        VECTOR
    } else if tiles(64) < 128 && k >= 1024 {
        SMALL_SPLIT
    } else if device.is_software || tiles(64) < 128 {
        SMALL
    } else if tiles(128) < 128 || m.min(n) < 128 {
        MEDIUM
    } else {
        LARGE
    }
}
