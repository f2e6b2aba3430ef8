//! Which configuration runs untuned, and which are worth measuring at a size.

use super::configs::{
    CONFIGS, Config, Family, quantized, tiled, tiled_reading_ahead, tiles_of, vector, wide_vector, workgroups,
};
use super::problem::Problem;
use super::teams;
use crate::data::DType;
use crate::device::{Limit, Properties};
use crate::ops::primitive::{most_threads, workgroup_size};

/// These fit the limits of compatibility mode.
const THIN_SPLIT: Config = tiled([16, 64, 16], [4, 4], 1, 1024);
const SMALL: Config = tiled([32, 32, 16], [4, 4], 1, 0);
const SMALL_SPLIT: Config = tiled([32, 32, 16], [4, 4], 1, 1024);
const MEDIUM: Config = tiled([64, 64, 16], [8, 4], 1, 0);
const MEDIUM_SPLIT: Config = tiled([64, 64, 16], [8, 4], 1, 512);
const WIDE: Config = tiled_reading_ahead([64, 128, 16], [8, 8], 0);
const WIDE_SPLIT: Config = tiled_reading_ahead([64, 128, 16], [8, 8], 256);
/// This needs WebGPU's default limits, and the next a little more workgroup memory than those allow.
const LARGE: Config = tiled_reading_ahead([128, 128, 8], [8, 8], 0);
const LARGE_AND_DEEP: Config = tiled([128, 128, 16], [8, 8], 1, 0);
const DEEP_BYTES: u64 = 2 * 16 * (128 + 8) * 4;

const FEW_LANES: Config = vector(8, 0);
const FEW_LANES_SPLIT: Config = vector(8, 1024);
const MANY_LANES: Config = vector(32, 0);
const MANY_TEAMS: Config = wide_vector(8, 1024);
const SHORT_WEIGHTS: Config = quantized(16, 0);
const LONG_WEIGHTS: Config = quantized(64, 0);

/// The place of the configuration that runs untuned.
pub fn untuned(problem: &Problem, device: &Properties) -> usize {
    let (thinnest, longest) = (problem.m.min(problem.n), problem.m.max(problem.n));
    let matrix_size = longest * problem.k;
    // Each vector reads the matrix again. For more than a few, that pays only where tiles would be too few to fill a
    // GPU, and a GPU in software has few cores to fill.
    let is_small = matrix_size.saturating_mul(problem.products()) <= 1 << 20;
    let most_vectors = if is_small && teams::is_along_k(problem) && !device.is_software { 16 } else { 4 };
    let chosen = match problem.weights {
        Some(_) if problem.m <= 8 && problem.k < 1024 => SHORT_WEIGHTS,
        Some(_) if problem.m <= 8 => LONG_WEIGHTS,
        None if thinnest <= most_vectors && matrix_size > 1 << 16 => for_vectors(problem, device),
        _ => for_tiles(problem, device),
    };
    CONFIGS.iter().position(|config| *config == chosen).unwrap_or_default()
}

/// Splitting k takes a second launch. Where the outputs are enough to fill a large GPU, wide workgroups do without.
fn for_vectors(problem: &Problem, device: &Properties) -> Config {
    let has_room = most_threads(device) >= 1024;
    let is_large = problem.outputs() >= 3072;
    let is_along_k = teams::is_along_k(problem);
    if problem.k < 1024 {
        FEW_LANES
    } else if is_large && is_along_k {
        MANY_LANES
    } else if is_large && has_room {
        MANY_TEAMS
    } else {
        FEW_LANES_SPLIT
    }
}

/// The largest tile that still gives each core of a large GPU two workgroups or more, if need be by splitting k.
/// Where k is short, starting and storing take much of a workgroup's time, and more workgroups are needed to hide that.
fn for_tiles(problem: &Problem, device: &Properties) -> Config {
    let thinnest = problem.m.min(problem.n);
    let tiles = |size: u32| workgroups(problem, tiles_of(problem, size, size));
    let fills = |size: u32, wanted: u64| thinnest * 2 > size.into() && tiles(size) >= wanted;
    // Phones have too few registers for 64 sums a thread, and a software GPU takes long to compile them.
    let is_modest = device.is_software || matches!(&*device.vendor, "arm" | "qualcomm" | "img-tec" | "samsung");
    let suits_wide = !is_modest && problem.n > 64 && problem.m > 32;
    let wide_tiles = workgroups(problem, tiles_of(problem, 64, 128));
    // Split wide tiles are chosen only where their parts come to nearly two for each core, so that all run at once.
    let wide_parts = || wide_tiles * WIDE_SPLIT.plan(problem, device).splits;
    if problem.k >= 1024 && fills(128, 256) && !is_modest && workgroup_size(device) == 256 {
        for_large_tiles(problem, device)
    } else if suits_wide && wide_tiles >= 384 {
        WIDE
    } else if suits_wide && problem.k >= 2048 && wide_tiles >= 32 && (224..=256).contains(&wide_parts()) {
        WIDE_SPLIT
    } else if fills(64, 256) {
        MEDIUM
    } else if problem.k >= 1024 && fills(64, 32) {
        MEDIUM_SPLIT
    } else if problem.k >= 1024 && problem.m <= 16 && problem.n >= 64 {
        THIN_SPLIT
    } else if problem.k >= 1024 && tiles(32) <= 256 {
        SMALL_SPLIT
    } else {
        SMALL
    }
}

/// Reading ahead is the quicker, but its tiles are shallow. Deep ones win where a fetch is more work: where elements
/// must be converted to f32, or rows along k start between runs.
fn for_large_tiles(problem: &Problem, device: &Properties) -> Config {
    let converts = !problem.is_exact && [problem.a.slice.dtype, problem.b.slice.dtype] != [DType::F32; 2];
    let has_room = device.limits[Limit::WorkgroupMemory] >= DEEP_BYTES;
    if has_room && (converts || !problem.k.is_multiple_of(4)) { LARGE_AND_DEEP } else { LARGE }
}

pub fn is_promising(config: &Config, problem: &Problem, device: &Properties) -> bool {
    let thinnest = problem.m.min(problem.n);
    let is_mostly_padding = |size: [u32; 3]| {
        (size[0] > 32 && u64::from(size[0]) >= 2 * problem.m) || (size[1] > 64 && u64::from(size[1]) >= 2 * problem.n)
    };
    // One that would split k, and does not at this size, only repeats another configuration.
    let is_redundant = || config.split_to > 0 && config.plan(problem, device).splits == 1;
    let fits = |threads: u32| u64::from(threads) <= device.limits[Limit::Invocations];
    // The kernel for quantized weights takes a's rows as its vectors, however few the columns are.
    let vectors = if problem.weights.is_some() { problem.m } else { thinnest };
    config.family.unmet_need(problem, device).is_none()
        && !is_redundant()
        && match config.family {
            Family::Tiled(tile) => vectors > 2 && !is_mostly_padding(tile.size) && fits(tile.threads()),
            Family::Matrix(_) => vectors > 2,
            Family::Vector(team) | Family::Quantized(team) => vectors <= 16 && fits(team.threads_on(device)),
        }
}

#[test]
fn the_rule_chooses_among_the_configurations() {
    let tiles = [THIN_SPLIT, SMALL, SMALL_SPLIT, MEDIUM, MEDIUM_SPLIT, WIDE, WIDE_SPLIT, LARGE, LARGE_AND_DEEP];
    for config in tiles.iter().chain(&[FEW_LANES, FEW_LANES_SPLIT, MANY_LANES, MANY_TEAMS, SHORT_WEIGHTS, LONG_WEIGHTS])
    {
        assert!(CONFIGS.contains(config), "{}", config.describe());
    }
}
