//! GEMM's configurations, the rule that picks one untuned, and which are worth measuring at a size.

use super::matrix::{self, MatrixTile};
use super::problem::Problem;
use super::tiled::Tile;
use super::vector;
use crate::device::{Limit, Properties};
use crate::ops::primitive::workgroup_size;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    Tiled(Tile),
    Matrix(MatrixTile),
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

const fn tiled(size: [u32; 3], thread: [u32; 2], stages: u32, split_to: u32) -> Config {
    Config { family: Family::Tiled(Tile { size, thread, stages }), split_to }
}

const fn matrix(size: [u32; 3], subgroups: [u32; 2], split_to: u32) -> Config {
    Config { family: Family::Matrix(MatrixTile { size, subgroups }), split_to }
}

const fn vector(lanes: u32, split_to: u32) -> Config {
    Config { family: Family::Vector { lanes }, split_to }
}

/// The places in `CONFIGS` of those that the rule picks from. They fit WebGPU's default limits, and all but
/// `LARGE` those of compatibility mode.
const SMALL: usize = 0;
const SMALL_SPLIT: usize = 1;
const MEDIUM: usize = 2;
const LARGE: usize = 3;
const VECTOR: usize = 4;

pub const CONFIGS: &[Config] = &[
    tiled([32, 32, 16], [4, 4], 1, 0),
    tiled([32, 32, 16], [4, 4], 1, 1024),
    tiled([64, 64, 16], [8, 4], 1, 0),
    tiled([128, 128, 8], [8, 8], 1, 0),
    vector(8, 1024),
    tiled([256, 128, 8], [16, 8], 1, 0),
    tiled([128, 128, 16], [16, 8], 1, 0),
    tiled([128, 128, 16], [8, 8], 1, 0),
    tiled([128, 128, 16], [8, 8], 1, 128),
    tiled([128, 128, 16], [8, 8], 1, 256),
    tiled([64, 128, 16], [8, 8], 1, 0),
    tiled([64, 128, 16], [8, 8], 1, 256),
    tiled([64, 128, 16], [8, 8], 1, 512),
    tiled([128, 64, 16], [8, 8], 2, 0),
    tiled([64, 64, 16], [8, 4], 1, 256),
    tiled([64, 64, 16], [8, 4], 1, 512),
    tiled([64, 64, 16], [4, 4], 1, 0),
    tiled([64, 64, 16], [4, 4], 1, 256),
    tiled([32, 64, 32], [4, 4], 1, 0),
    tiled([32, 64, 32], [4, 4], 2, 0),
    tiled([32, 32, 32], [4, 4], 1, 0),
    tiled([32, 32, 32], [4, 4], 2, 0),
    tiled([16, 64, 16], [4, 4], 1, 1024),
    vector(4, 0),
    vector(8, 0),
    vector(32, 0),
    vector(32, 512),
    vector(256, 1024),
    matrix([128, 128, 32], [2, 2], 0),
    matrix([128, 256, 32], [2, 4], 0),
    matrix([256, 128, 32], [4, 2], 0),
    matrix([64, 64, 32], [2, 2], 0),
    matrix([64, 64, 32], [2, 2], 512),
];

/// A part of k shorter than this does not repay the pass that adds the parts.
const LEAST_SPLIT_DEPTH: u64 = 64;

/// How a configuration covers a problem.
pub struct Plan {
    /// Workgroups along x and y.
    pub tiles: [u64; 2],
    /// The parts that k is split into, and the steps of k in each.
    pub splits: u64,
    pub split_depth: u64,
}

fn tiles_of(problem: &Problem, rows: u32, columns: u32) -> [u64; 2] {
    [problem.n.div_ceil(columns.into()), problem.m.div_ceil(rows.into())]
}

fn workgroups(problem: &Problem, tiles: [u64; 2]) -> u64 {
    (tiles[0] * tiles[1]).saturating_mul(problem.batch).max(1)
}

impl Config {
    pub fn describe(&self) -> String {
        let family = match self.family {
            Family::Tiled(Tile { size: [rows, columns, depth], thread: [down, across], stages }) => {
                format!(r#""tiled","tile":[{rows},{columns},{depth}],"thread":[{down},{across}],"stages":{stages}"#)
            }
            Family::Matrix(MatrixTile { size: [rows, columns, depth], subgroups: [down, across] }) => {
                format!(r#""matrix","tile":[{rows},{columns},{depth}],"subgroups":[{down},{across}]"#)
            }
            Family::Vector { lanes } => format!(r#""vector","lanes":{lanes}"#),
        };
        format!(r#"{{"family":{family},"splitTo":{}}}"#, self.split_to)
    }

    pub fn plan(&self, problem: &Problem, device: &Properties) -> Plan {
        let (tiles, step) = match self.family {
            Family::Tiled(Tile { size, .. }) | Family::Matrix(MatrixTile { size, .. }) => {
                (tiles_of(problem, size[0], size[1]), u64::from(size[2]))
            }
            Family::Vector { lanes } => vector::coverage(problem, lanes, vector::threads(lanes, device)),
        };
        let wanted = (u64::from(self.split_to) / workgroups(problem, tiles)).min(problem.k / LEAST_SPLIT_DEPTH).max(1);
        let split_depth = problem.k.div_ceil(wanted).next_multiple_of(step).max(step);
        Plan { tiles, splits: problem.k.div_ceil(split_depth).max(1), split_depth }
    }

    pub fn is_promising(&self, problem: &Problem, device: &Properties) -> bool {
        let (plan, thinnest) = (self.plan(problem, device), problem.m.min(problem.n));
        let is_mostly_padding = |size: [u32; 3]| {
            (size[0] > 32 && u64::from(size[0]) >= 2 * problem.m)
                || (size[1] > 64 && u64::from(size[1]) >= 2 * problem.n)
        };
        // One that would split k, and does not at this size, only repeats another configuration.
        let is_redundant = self.split_to > 0 && plan.splits == 1;
        let fits = |threads: u32| u64::from(threads) <= device.limits[Limit::Invocations];
        !is_redundant
            && match self.family {
                Family::Tiled(tile) => thinnest > 2 && !is_mostly_padding(tile.size) && fits(tile.threads()),
                Family::Matrix(_) => thinnest > 2 && matrix::applies(problem, device),
                Family::Vector { lanes } => thinnest <= 16 && fits(lanes),
            }
    }
}

/// The untuned choice: the largest tile that still gives a large GPU two workgroups for each of its cores.
pub fn rule(problem: &Problem, device: &Properties) -> usize {
    let (thinnest, longest) = (problem.m.min(problem.n), problem.m.max(problem.n));
    let fills_with =
        |size: u32| thinnest * 2 > size.into() && workgroups(problem, tiles_of(problem, size, size)) >= 256;
    // Phones have too few registers for 64 sums a thread, and a software GPU takes long to compile them.
    let is_modest = device.is_software || matches!(&*device.vendor, "arm" | "qualcomm" | "img-tec" | "samsung");
    if thinnest <= 4 && longest * problem.k > 1 << 16 {
        VECTOR
    } else if fills_with(128) && !is_modest && workgroup_size(device) == 256 {
        LARGE
    } else if fills_with(64) {
        MEDIUM
    } else if problem.k >= 1024 && workgroups(problem, tiles_of(problem, 32, 32)) <= 256 {
        SMALL_SPLIT
    } else {
        SMALL
    }
}
