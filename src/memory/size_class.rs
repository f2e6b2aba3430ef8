//! Sizes as tiny floats: eight classes for each doubling, which bounds padding at 12.5%.

const SMALLEST: u64 = 256;
const MANTISSA_BITS: u32 = 3;

/// The size of the smallest class that holds `bytes`.
pub fn rounded(bytes: u64) -> u64 {
    let bytes = bytes.max(SMALLEST);
    ((bytes - 1) | ((1 << (bytes.ilog2() - MANTISSA_BITS)) - 1)) + 1
}

/// The place of the class that holds `bytes`, counted from the smallest.
pub fn index(bytes: u64) -> usize {
    let size = rounded(bytes);
    let mantissa = (size >> (size.ilog2() - MANTISSA_BITS)) as u32 - (1 << MANTISSA_BITS);
    (((size.ilog2() - SMALLEST.ilog2()) << MANTISSA_BITS) + mantissa) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_is_at_most_an_eighth_up_to_sizes_past_four_gibibytes() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let top = random.u32(9..40);
            let bytes = random.u64(SMALLEST..1 << top);
            assert!((bytes..=bytes + bytes / 8).contains(&rounded(bytes)), "{bytes}");
        }
    }

    #[test]
    fn classes_are_numbered_without_gaps() {
        let mut size = SMALLEST;
        for expected in 0..250 {
            assert_eq!(index(size), expected);
            size = rounded(size + 1);
        }
    }
}
