//! Each call that a program makes on the device fails in turn. Reads give the right data or that failure, nothing
//! hangs or leaks, and the runtime goes on.

use crate::device::{Call, Fault, INJECTED, Probe};
use crate::model::{Case, Model};
use crate::program::{Extras, Step, fixed, seeded};
use crate::rig::Rig;
use sluice::command::Usage;
use sluice::error::Code;

const SEEDS: u64 = 4;

fn rig(defers_verdicts: bool) -> Rig {
    let rig = Rig::new().posing_as_real();
    rig.probe.defers_verdicts.set(defers_verdicts);
    rig
}

/// Whether the app may lose nothing by the failure of that call. A load, for one, maps buffers ahead of its data.
fn may_be_unneeded(probe: &Probe, place: usize) -> bool {
    match probe.calls.borrow()[place] {
        Call::CreateBuffer(Usage::Upload) | Call::Map(Usage::Upload) => true,
        Call::CreateBuffer(_) | Call::CreateTexture | Call::Map(_) => {
            probe.doubtful_calls.borrow().iter().any(|it| it.contains(&place))
        }
        _ => false,
    }
}

fn survive(rig: &Rig, program: &[Step], place: usize, fault: Fault) {
    rig.probe.fault.set(Some((place, fault)));
    let errors = Model::run(rig, program);
    assert!(!errors.is_empty() || may_be_unneeded(&rig.probe, place), "the app was never told");
    for error in errors {
        match fault {
            Fault::Refusal(code) => assert_eq!((error.code(), error.message()), (code, INJECTED)),
            Fault::Loss => assert_eq!(error.code(), Code::DeviceLost, "{error}"),
        }
    }
    if fault == Fault::Loss {
        rig.replace_device((*rig.runtime.properties()).clone());
    }
    let errors = Model::run(rig, fixed::AFTERWARDS);
    assert!(errors.is_empty(), "afterwards: {errors:?}");
    rig.assert_nothing_is_left();
}

fn inject(fault: Fault, applies: impl Fn(Call) -> bool) {
    let fixed = [fixed::BUFFERS, fixed::TEXTURES_AND_WRAPS, fixed::GRAPHS, fixed::LOADS].map(<[Step]>::to_vec);
    let programs = fixed.into_iter().chain((0..SEEDS).map(|seed| seeded(seed, 60, Extras::Wraps)));
    let mut cases = 0;
    for (number, program) in programs.enumerate() {
        for defers_verdicts in [false, true] {
            let faultless = rig(defers_verdicts);
            assert!(Model::run(&faultless, &program).is_empty());
            let calls = faultless.probe.calls.take();
            for (place, call) in calls.into_iter().enumerate().filter(|&(_, call)| applies(call)) {
                let _case = Case(format!("program {number}, call {place} ({call:?}), deferred: {defers_verdicts}"));
                survive(&rig(defers_verdicts), &program, place, fault);
                cases += 1;
            }
        }
    }
    assert!(cases > 0, "no program makes such a call");
}

#[test]
fn any_allocation_may_be_refused() {
    inject(Fault::Refusal(Code::OutOfMemory), |call| matches!(call, Call::CreateBuffer(_)));
}

#[test]
fn any_texture_may_be_refused() {
    inject(Fault::Refusal(Code::OutOfMemory), |call| call == Call::CreateTexture);
}

#[test]
fn any_upload_to_a_buffer_may_be_refused() {
    inject(Fault::Refusal(Code::OutOfMemory), |call| matches!(call, Call::WriteBuffer(_)));
}

#[test]
fn any_upload_to_a_texture_may_be_refused() {
    inject(Fault::Refusal(Code::OutOfMemory), |call| matches!(call, Call::WriteRows(_)));
}

#[test]
fn any_pipeline_may_fail_to_compile() {
    inject(Fault::Refusal(Code::Compile), |call| call == Call::CreatePipeline);
}

#[test]
fn any_submit_may_fail() {
    inject(Fault::Refusal(Code::Internal), |call| call == Call::Submit);
}

#[test]
fn any_mapping_may_fail() {
    inject(Fault::Refusal(Code::Internal), |call| matches!(call, Call::Map(_)));
}

#[test]
fn any_use_of_mapped_memory_may_fail() {
    inject(Fault::Refusal(Code::Internal), |call| matches!(call, Call::ReadMapped | Call::WriteMapped));
}

#[test]
fn the_device_may_be_lost_at_any_call() {
    inject(Fault::Loss, |_| true);
}
