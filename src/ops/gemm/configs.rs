//! GEMM's configurations, and how each covers a problem.

use super::matrix::{self, MatrixTile};
use super::problem::Problem;
use super::teams::Team;
use super::tiled::{Tile, cell_depth};
use crate::device::Properties;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    Tiled(Tile),
    Matrix(MatrixTile),
    Vector(Team),
    Quantized(Team),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Config {
    pub family: Family,
    /// k is split until there are about this many workgroups. 0 never splits.
    pub split_to: u32,
}

pub const fn tiled(size: [u32; 3], thread: [u32; 2], stages: u32, split_to: u32) -> Config {
    Config { family: Family::Tiled(Tile { size, thread, stages, reads_ahead: false }), split_to }
}

pub const fn tiled_reading_ahead(size: [u32; 3], thread: [u32; 2], split_to: u32) -> Config {
    Config { family: Family::Tiled(Tile { size, thread, stages: 1, reads_ahead: true }), split_to }
}

const fn matrix(size: [u32; 3], subgroups: [u32; 2], split_to: u32) -> Config {
    Config { family: Family::Matrix(MatrixTile { size, subgroups }), split_to }
}

pub const fn vector(lanes: u32, split_to: u32) -> Config {
    Config { family: Family::Vector(Team { lanes, threads: None }), split_to }
}

pub const fn wide_vector(lanes: u32, threads: u32) -> Config {
    Config { family: Family::Vector(Team { lanes, threads: Some(threads) }), split_to: 0 }
}

pub const fn quantized(lanes: u32, split_to: u32) -> Config {
    Config { family: Family::Quantized(Team { lanes, threads: None }), split_to }
}

/// Untuned, `rule.rs` chooses among these. Where its choice does not fit the device, they are tried in this order.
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
    tiled([256, 128, 16], [16, 8], 1, 0),
    tiled_reading_ahead([128, 128, 8], [8, 8], 0),
    tiled_reading_ahead([64, 128, 16], [8, 8], 0),
    tiled_reading_ahead([64, 128, 16], [8, 8], 256),
    tiled_reading_ahead([128, 64, 16], [8, 8], 768),
    tiled([64, 64, 16], [8, 8], 1, 1536),
    tiled([128, 32, 16], [8, 4], 1, 0),
    wide_vector(8, 1024),
    wide_vector(4, 512),
    quantized(16, 0),
    quantized(64, 0),
    quantized(128, 0),
    quantized(64, 512),
    matrix([128, 256, 32], [4, 4], 0),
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

/// How many tiles of this size cover one result, across and down.
pub fn tiles_of(problem: &Problem, rows: u32, columns: u32) -> [u64; 2] {
    [problem.n.div_ceil(columns.into()), problem.m.div_ceil(rows.into())]
}

/// The workgroups for the whole batch, if k is not split.
pub fn workgroups(problem: &Problem, tiles: [u64; 2]) -> u64 {
    (tiles[0] * tiles[1]).saturating_mul(problem.products()).max(1)
}

impl Family {
    /// What the family needs, if the problem or the device lacks it.
    pub fn unmet_need(&self, problem: &Problem, device: &Properties) -> Option<&'static str> {
        match self {
            Family::Matrix(_) if !matrix::applies(problem, device) => {
                Some("f16 inputs, and 16×16×16 subgroup matrices on subgroups of 32")
            }
            Family::Vector(_) if problem.weights.is_some() => Some("a b that is not quantized"),
            Family::Quantized(_) if problem.weights.is_none() => Some("quantized weights"),
            _ => None,
        }
    }

    /// How many neighbouring elements of a, and of b, a thread fetches together.
    pub fn runs(&self, problem: &Problem) -> [u64; 2] {
        [!problem.a.is_transposed, problem.b.is_transposed].map(|is_along_k| match self {
            Family::Matrix(_) => 8,
            Family::Tiled(_) if is_along_k => 4 * cell_depth(problem.sum_dtype()),
            _ => 4,
        })
    }

    /// This family with its number of threads filled in, where that depends on the device.
    pub fn fitted_to(self, device: &Properties) -> Family {
        let fitted = |team: Team| Team { threads: Some(team.threads_on(device)), ..team };
        match self {
            Family::Vector(team) => Family::Vector(fitted(team)),
            Family::Quantized(team) => Family::Quantized(fitted(team)),
            Family::Tiled(_) | Family::Matrix(_) => self,
        }
    }

    pub fn wgsl(&self) -> &'static str {
        match self {
            Family::Tiled(_) => include_str!("tiled.wgsl"),
            Family::Matrix(_) => include_str!("matrix.wgsl"),
            Family::Vector(_) => include_str!("vector.wgsl"),
            Family::Quantized(_) => include_str!("quantized.wgsl"),
        }
    }
}

impl Config {
    pub fn describe(&self) -> String {
        let team = |name: &str, Team { lanes, threads }| match threads {
            Some(threads) => format!(r#""{name}","lanes":{lanes},"threads":{threads}"#),
            None => format!(r#""{name}","lanes":{lanes}"#),
        };
        let family = match self.family {
            Family::Tiled(Tile { size: [rows, columns, depth], thread: [down, across], stages, reads_ahead }) => {
                let ahead = if reads_ahead { r#","readsAhead":true"# } else { "" };
                format!(
                    r#""tiled","tile":[{rows},{columns},{depth}],"thread":[{down},{across}],"stages":{stages}{ahead}"#
                )
            }
            Family::Matrix(MatrixTile { size: [rows, columns, depth], subgroups: [down, across] }) => {
                format!(r#""matrix","tile":[{rows},{columns},{depth}],"subgroups":[{down},{across}]"#)
            }
            Family::Vector(it) => team("vector", it),
            Family::Quantized(it) => team("quantized", it),
        };
        format!(r#"{{"family":{family},"splitTo":{}}}"#, self.split_to)
    }

    pub fn plan(&self, problem: &Problem, device: &Properties) -> Plan {
        let (tiles, step) = match self.family {
            Family::Tiled(Tile { size, .. }) | Family::Matrix(MatrixTile { size, .. }) => {
                (tiles_of(problem, size[0], size[1]), u64::from(size[2]) * cell_depth(problem.sum_dtype()))
            }
            Family::Vector(team) | Family::Quantized(team) => team.coverage(problem, device),
        };
        let wanted = (u64::from(self.split_to) / workgroups(problem, tiles)).min(problem.k / LEAST_SPLIT_DEPTH).max(1);
        let split_depth = problem.k.div_ceil(wanted).next_multiple_of(step).max(step);
        Plan { tiles, splits: problem.k.div_ceil(split_depth).max(1), split_depth }
    }
}
