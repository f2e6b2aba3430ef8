//! How a length is factored into passes, and the length of a pass into butterflies. The number of blocks plays no
//! part, so a new one needs no new kernel.

use crate::device::{Limit, Properties};
use crate::ops::primitive::workgroup_size;
use std::cmp::Reverse;

/// The primes that have a butterfly, from the largest down.
const PRIMES: [u64; 6] = [13, 11, 7, 5, 3, 2];
/// About as many numbers as this stay in each thread's registers.
const NUMBERS_PER_THREAD: u64 = 16;

pub struct Config {
    /// A workgroup takes several lines, up to this many numbers in all.
    pub tile: u64,
    /// Where a line's numbers lie apart, a workgroup takes at least this many neighbouring lines, even if the lines
    /// must then be shorter. Eight numbers are 64 bytes, which memory delivers at nearly its full speed.
    pub run: u64,
}

pub const CONFIGS: &[Config] = &[
    Config { tile: 1024, run: 8 },
    Config { tile: 2048, run: 8 },
    Config { tile: 1024, run: 2 },
    Config { tile: 4096, run: 16 },
];

/// The length of the transforms that are launched for a signal of this length. Where it differs, it holds Bluestein's
/// convolution with no wrapping around.
pub fn span_for(length: u64) -> u64 {
    if factors(length).iter().product::<u64>() == length {
        return length;
    }
    let power = (2 * length - 1).next_power_of_two();
    [power / 8 * 5, power / 8 * 6].into_iter().find(|&span| span >= 2 * length - 1).unwrap_or(power)
}

/// The prime factors that have a butterfly, from the largest down.
fn factors(mut length: u64) -> Vec<u64> {
    let mut factors = Vec::new();
    for prime in PRIMES {
        while length.is_multiple_of(prime) {
            factors.push(prime);
            length /= prime;
        }
    }
    factors
}

/// Multiplies the factors into `count` products that are about equal.
fn share_out(factors: &[u64], count: usize) -> Vec<u64> {
    let mut products = vec![1; count];
    for factor in factors {
        if let Some(least) = products.iter_mut().min() {
            *least *= factor;
        }
    }
    products
}

/// What one workgroup transforms.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tile {
    pub length: u64,
    pub lines: u64,
    pub threads: u64,
}

/// The radix of each stage of a line's transform. The largest is first, since the first stage needs no twiddles.
pub fn radices(length: u64) -> Vec<u64> {
    let factors = factors(length);
    let (odd, twos) = factors.split_at(factors.len() - length.trailing_zeros() as usize);
    let mut radices = [&share_out(twos, twos.len().div_ceil(4)), odd].concat();
    match (0..radices.len()).min_by_key(|&stage| Reverse(radices[stage])) {
        Some(largest) => radices.swap(0, largest),
        None => radices.push(1),
    }
    radices
}

/// The cells that a line takes in workgroup memory, which `pass.wgsl` pads against bank conflicts.
pub fn pitch(length: u64) -> u64 {
    let first = radices(length)[0];
    (length + if first.is_multiple_of(2) { length / first } else { 0 }) | 1
}

/// The fewest passes for a transform of the length `span`, whose numbers lie `inner` apart.
pub fn passes(config: &Config, device: &Properties, span: u64, inner: u64) -> Vec<Tile> {
    passes_within(config, device.limits[Limit::WorkgroupMemory] / 4, workgroup_size(device), span, inner)
}

/// The same, for workgroups of at most so many cells and threads.
fn passes_within(config: &Config, cells: u64, threads: u64, span: u64, inner: u64) -> Vec<Tile> {
    let most_lines = |length| (cells / pitch(length)).min(threads * NUMBERS_PER_THREAD / length);
    let factors = factors(span);
    let (mut lengths, mut least_lines) = (vec![span], config.run.min(inner.next_power_of_two()));
    while lengths.len() < factors.len() && lengths.iter().any(|&length| most_lines(length) < least_lines) {
        (lengths, least_lines) = (share_out(&factors, lengths.len() + 1), config.run);
    }
    // A run of twice the least is better still, where it fits.
    let wanted = if least_lines > 1 { 2 * least_lines } else { 1 };
    let tile = |length| {
        let lines = 1 << wanted.max(config.tile / length).min(most_lines(length)).max(1).ilog2();
        Tile { length, lines, threads: (lines * length).div_ceil(NUMBERS_PER_THREAD).next_multiple_of(32).min(threads) }
    };
    lengths.into_iter().map(tile).collect()
}

#[test]
fn common_sizes_take_few_passes() {
    let passes = |kibibytes: u64, span, inner| -> Vec<_> {
        let tiles = passes_within(&CONFIGS[0], kibibytes * 256, 256, span, inner);
        tiles.iter().map(|tile| (tile.length, tile.lines, tile.threads)).collect()
    };
    assert_eq!(passes(48, 1024, 1), [(1024, 1, 64)]);
    assert_eq!(passes(48, 4096, 1), [(4096, 1, 256)]);
    assert_eq!(passes(48, 2048, 2048), [(64, 16, 64), (32, 32, 64)]);
    assert_eq!(passes(48, 1 << 22, 1), [(256, 16, 256), (128, 16, 128), (128, 16, 128)]);
    assert_eq!(passes(16, 1000, 1), [(1000, 1, 64)]);
    assert_eq!(radices(1024), [16, 8, 8]);
}
