//! Damaged WGSL must not make the scanner, the packer or the executor panic.

use crate::*;

const PIECES: &str = "( ) [ ] { } < > >> >= , ; : . @ = - ~ ! && / % << /* */ // \r \u{2028} é 😀 0 1 -1 0x 1e \
    1e99 0x1p999 4294967295 9223372036854775807 2147483648u var let const fn struct alias override for array vec3 \
    mat2x2 bool f16 @size(4000000000) @align(1073741824) uniform vec3u World TILE COUNTS WIDTH \
    bitcast<f32> extractBits true";

/// Calls `exercise` with each mutant and its seed.
fn each_mutant(text: &str, count: u64, exercise: impl Fn(&str, u64)) {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens: Vec<String> = Vec::new();
    for c in text.chars() {
        match tokens.last_mut() {
            Some(last) if is_word(c) && last.ends_with(is_word) => last.push(c),
            _ => tokens.push(c.into()),
        }
    }
    let pieces: Vec<&str> = PIECES.split(' ').collect();
    for seed in 0..count {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut mutant: Vec<&str> = tokens.iter().map(String::as_str).collect();
        for _ in 0..rng.u32(1..4) {
            let (at, piece) = (rng.usize(..mutant.len()), *rng.choice(&pieces).unwrap());
            match rng.u32(..4) {
                0 => mutant[at] = "",
                1 => mutant[at] = piece,
                2 => mutant[at] = rng.choice(&tokens).unwrap(),
                _ => mutant.insert(at, piece),
            }
        }
        exercise(&mutant.concat(), seed);
    }
}

#[test]
fn no_mutation_of_the_sample_panics() {
    each_mutant(SAMPLE, 2000, |mutant, seed| {
        exercise::scanner(mutant);
        exercise::packer(mutant, seed);
    });
}

#[test]
fn no_mutation_of_a_kernel_with_every_kind_of_statement_stops_the_executor() {
    let kernel = include_str!("samples/everything.wgsl");
    assert_eq!(exercise::executor(kernel, 0), 1, "the kernel itself runs with no fault");
    each_mutant(kernel, 1000, |mutant, seed| _ = exercise::executor(mutant, seed));
}
