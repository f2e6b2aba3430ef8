//! Seeded programs read what plain vectors would hold, wherever the submits fall.

use crate::model::{Case, Model};
use crate::program::{Extras, seeded};
use crate::rig::Rig;

const SEEDS: u64 = 40;

fn check(thresholds: &[(&str, f64)]) {
    for seed in 0..SEEDS {
        let _case = Case(format!("seed {seed}"));
        // A stand-in hands the batch to the device early, which would hide a missing lock. So half have none.
        let (rig, extras) = match Rig::with_thresholds(thresholds) {
            rig if seed & 2 == 0 => (rig, Extras::StandIns),
            rig => (rig.posing_as_real(), Extras::Wraps),
        };
        rig.probe.defers_verdicts.set(seed & 1 == 0);
        let errors = Model::run(&rig, &seeded(seed, 300, extras));
        assert!(errors.is_empty(), "{errors:?}");
        rig.assert_nothing_is_left();
    }
}

#[test]
fn programs_match_the_model_at_the_default_thresholds() {
    check(&[]);
}

#[test]
fn programs_match_the_model_with_a_submit_after_every_command() {
    check(&[("launches", 1.0), ("lockedBuffers", 1.0), ("lockedBytes", 1.0)]);
}

#[test]
fn programs_match_the_model_at_low_thresholds() {
    check(&[("launches", 2.0), ("lockedBuffers", 5.0), ("lockedBytes", 30_000.0)]);
}

#[test]
fn programs_match_the_model_with_no_thresholds() {
    check(&["launches", "lockedBuffers", "lockedBytes"].map(|name| (name, f64::INFINITY)));
}
