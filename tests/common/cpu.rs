//! A runtime on the CPU backend, for the tests that run natively.

use sluice::backend::cpu::CpuBackend;
use sluice::cause::Task;
use sluice::device::{Description, Profile};
use sluice::executor::Settings;
use sluice::runtime::{Options, Runtime};
use std::cell::RefCell;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

pub struct Cpu {
    pub runtime: Runtime,
    #[allow(dead_code, reason = "not every test that includes this file prints")]
    pub printed: Rc<RefCell<Vec<String>>>,
}

impl Cpu {
    /// The device has f16.
    pub fn open(settings: Settings) -> Cpu {
        let printed = Rc::<RefCell<Vec<String>>>::default();
        let texts = printed.clone();
        let printer = Rc::new(move |prints: Vec<sluice::executor::Print>, verdict: sluice::cause::Verdict| {
            texts.borrow_mut().extend(prints.into_iter().map(|print| print.text));
            verdict.settle(Ok(()));
        });
        let profile =
            Profile::Described(Description { features: Some(vec!["shader-f16".into()]), ..Default::default() });
        let (backend, properties) = CpuBackend::open(settings, Some(&profile), printer).unwrap();
        Cpu { runtime: Runtime::new(Box::new(backend), properties, Options::default(), Rc::new(|_| {})), printed }
    }
}

/// The backend has done its work by the time that it is asked, so nothing has to wait.
pub fn finish<T>(mut task: Task<T>) -> T {
    let Poll::Ready(result) = task.as_mut().poll(&mut Context::from_waker(Waker::noop())) else {
        panic!("a task on the CPU backend had to wait");
    };
    result
}
