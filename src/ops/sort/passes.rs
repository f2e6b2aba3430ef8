//! A stable radix sort, with a pass for each eight bits. The dtype and the direction are uniforms.
//!
//! A counted pass takes three launches: it counts, adds up the counts, and scatters. Each thread looks after one value
//! of a digit, so with 128 threads a workgroup a pass takes seven bits. A swept pass takes one launch, in `sweep/`.

use super::config::{Config, STARTS_TILING};
use super::kernels::{Pairs, Pass, Step};
use super::problem::{Goal, Problem};
use crate::data::DType;
use crate::error::Result;
use crate::ops::Context;
use crate::ops::primitive::Threads;

/// Up to this many tiles, each adds up the counts for itself, which saves a launch in every pass.
const FEW_TILES: u64 = 32;
const SMALL_WORKGROUP: u64 = 64;

pub fn launch(problem: &Problem, context: &Context, config: &Config) -> Result<()> {
    let device = context.device();
    let Problem { keys, goal, order, segment, bits, count } = *problem;
    let (to, drops_keys) = (Pairs { keys, values: problem.values() }, matches!(goal, Goal::Places(_)));
    let pass = Pass {
        tiling: &config.tiling,
        workgroup_size: config.workgroup_size(device),
        digits: config.digits(device),
        order,
        segment,
        count,
        mask: u32::MAX.unbounded_shr(u32::BITS - bits),
        shift: 0,
        from: Pairs { keys, values: to.values.filter(|_| !drops_keys) },
        drops_keys,
        to,
        counts: None,
        offsets: None,
        table_rows: 0,
    };
    if config.is_swept() || pass.tiles() > 1 {
        run_passes(problem, context, pass, config.is_swept())
    } else {
        Pass { workgroup_size: one_tile_workgroup_size(&pass), ..pass }.launch(context, Step::OneTile)
    }
}

/// The fewer segments share a tile, the fewer rounds it takes to part them again. So small workgroups are used if the
/// segments fill them as well as they would fill large ones.
fn one_tile_workgroup_size(pass: &Pass) -> u64 {
    let packed = |workgroup_size| pass.tiling.tile(workgroup_size) / pass.segment;
    let packs_as_well =
        packed(SMALL_WORKGROUP) * (pass.workgroup_size / SMALL_WORKGROUP) == packed(pass.workgroup_size);
    // A subgroup may be wider than a small workgroup.
    let is_small = pass.segments() > 1 && packs_as_well && pass.tiling.threads == Threads::Portable;
    if is_small { SMALL_WORKGROUP } else { pass.workgroup_size }
}

fn run_passes(problem: &Problem, context: &Context, mut pass: Pass, is_swept: bool) -> Result<()> {
    let (digit_bits, length) = (pass.digits.ilog2(), problem.keys.length);
    let passes = problem.bits.div_ceil(digit_bits).max(1);
    let scratch = |length| context.empty(DType::U32, length);
    let row = pass.segments() * pass.digits;
    let steps: &[Step] = if is_swept {
        // A table has a row for each tile, one for the starts and one for the tickets.
        pass.table_rows = pass.tiles() + 2;
        pass.counts = Some(context.zeros(DType::U32, u64::from(passes) * pass.table_rows * row)?);
        Pass { tiling: &STARTS_TILING, workgroup_size: pass.digits, ..pass }.launch(context, Step::Starts)?;
        &[Step::Sweep]
    } else if pass.tiles() > FEW_TILES {
        pass.counts = Some(scratch(pass.tiles() * row)?);
        pass.offsets = Some(scratch((pass.blocks() + 1) * row)?);
        &[Step::Count, Step::Offsets, Step::Scatter]
    } else {
        pass.counts = Some(scratch(pass.tiles() * row)?);
        &[Step::Count, Step::Scatter]
    };

    // The passes store into these two by turns. Scratch takes no memory until a launch uses it.
    let given = Pairs { keys: problem.keys, values: problem.values() };
    let mut turns =
        [Pairs { keys: scratch(length)?, values: given.values.map(|_| scratch(length)).transpose()? }, given];
    if let Goal::Places(_) = problem.goal {
        turns[1].keys = scratch(length)?;
        turns.rotate_left(passes as usize % 2);
    }
    for number in 0..passes {
        (pass.to, pass.shift) = (turns[number as usize % 2], number * digit_bits);
        pass.drops_keys = matches!(problem.goal, Goal::Places(_)) && number + 1 == passes;
        if pass.drops_keys {
            pass.to.keys = scratch(1)?;
        }
        steps.iter().try_for_each(|&step| pass.launch(context, step))?;
        pass.from = pass.to;
    }
    if matches!(problem.goal, Goal::InPlace { .. }) && passes % 2 == 1 {
        Pass { to: given, ..pass }.launch(context, Step::Copy)?;
    }
    Ok(())
}
