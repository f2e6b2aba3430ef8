//! Each call that a program makes on the device fails in turn. Reads give the right data or that failure, nothing
//! hangs or leaks, and the runtime goes on.

use crate::device::{Call, Fault, INJECTED};
use crate::model::{Case, Model};
use crate::program::{Step, View, seeded};
use crate::rig::Rig;
use sluice::device::Properties;
use sluice::error::Code;

const MIXED: &[Step] = &[
    Step::Upload { slot: 0, length: 64 },
    Step::Zeros { slot: 1, length: 64 },
    Step::Upload { slot: 2, length: 4200 },
    Step::Copy { from: View(0, 0, 64), to: View(1, 0, 64) },
    Step::Launch { kernel: 0, x: View(1, 0, 64), y: View(0, 0, 32) },
    Step::Write(View(1, 8, 8)),
    Step::Read(View(0, 0, 64)),
    // Recycling, and a launch whose misaligned views need temporaries.
    Step::Dispose { slot: 0 },
    Step::Upload { slot: 0, length: 64 },
    Step::Launch { kernel: 1, x: View(0, 1, 16), y: View(2, 3, 100) },
    Step::Copy { from: View(2, 0, 400), to: View(2, 50, 400) },
    Step::Read(View(2, 0, 4200)),
    Step::Await(1),
    // From here on the verdicts on the above are known.
    Step::Fill(View(2, 1, 1000), 9),
    Step::Write(View(2, 0, 4200)),
    Step::Clone { from: 1, slot: 3 },
    Step::Dispose { slot: 1 },
    Step::Launch { kernel: 0, x: View(2, 0, 64), y: View(3, 0, 4) },
    Step::Zeros { slot: 4, length: 16 },
    Step::Write(View(4, 2, 4)),
    Step::Read(View(3, 0, 64)),
    Step::Trim,
    Step::Await(0),
    Step::Sync,
    Step::Fill(View(0, 0, 64), 5),
    Step::Launch { kernel: 1, x: View(4, 0, 16), y: View(0, 60, 4) },
];

/// On a kernel that no program has had the chance to spoil.
const AFTERWARDS: &[Step] = &[
    Step::Upload { slot: 0, length: 64 },
    Step::Zeros { slot: 1, length: 4200 },
    Step::Copy { from: View(0, 0, 64), to: View(1, 0, 64) },
    Step::Launch { kernel: 9, x: View(0, 0, 16), y: View(1, 1, 16) },
];

fn rig(defers_verdicts: bool) -> Rig {
    let rig = Rig::new();
    rig.probe.defers_verdicts.set(defers_verdicts);
    rig
}

fn survive(rig: &Rig, program: &[Step], place: usize, fault: Fault) {
    rig.probe.fault.set(Some((place, fault)));
    let errors = Model::run(rig, program);
    assert!(!errors.is_empty(), "the app was never told");
    for error in errors {
        match fault {
            Fault::Refusal(code) => assert_eq!((error.code(), error.message()), (code, INJECTED)),
            Fault::Loss => assert_eq!(error.code(), Code::DeviceLost, "{error}"),
        }
    }
    if fault == Fault::Loss {
        rig.runtime.recover(rig.probe.device(&Properties::dry().limits), Properties::dry()).unwrap();
    }
    let errors = Model::run(rig, AFTERWARDS);
    assert!(errors.is_empty(), "afterwards: {errors:?}");
    rig.assert_nothing_is_left();
}

fn inject(fault: Fault, applies: impl Fn(Call) -> bool) {
    let programs = [MIXED.to_vec()].into_iter().chain((0..4).map(|seed| seeded(seed, 50, false)));
    for (number, program) in programs.enumerate() {
        for defers_verdicts in [false, true] {
            let faultless = rig(defers_verdicts);
            assert!(Model::run(&faultless, &program).is_empty());
            let calls = faultless.probe.calls.take();
            assert!(number > 0 || calls.iter().any(|&call| applies(call)));
            for (place, call) in calls.into_iter().enumerate().filter(|&(_, call)| applies(call)) {
                let _case = Case(format!("program {number}, call {place} ({call:?}), deferred: {defers_verdicts}"));
                survive(&rig(defers_verdicts), &program, place, fault);
            }
        }
    }
}

#[test]
fn any_allocation_may_be_refused() {
    inject(Fault::Refusal(Code::OutOfMemory), |call| call == Call::CreateBuffer);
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
    inject(Fault::Refusal(Code::Internal), |call| call == Call::Map);
}

#[test]
fn the_device_may_be_lost_at_any_call() {
    inject(Fault::Loss, |_| true);
}
