//! The search, where kernels really run and so can be wrong.

use crate::gpu::{Gpu, ramp};
use sluice::data::Slice;
use sluice::error::Result;
use sluice::tune::{Author, Controls, Status, Tolerance, Tunable, Tuner};
use std::rc::Rc;
use wasm_bindgen_test::wasm_bindgen_test;

/// Each configuration adds `x` to `y` once for each of its factors. The one with the least work is wrong.
const FACTORS: [&[f64]; 3] = [&[1.0; 4], &[3.0], &[2.0; 2]];

struct AddFourTimes<'a> {
    gpu: &'a Gpu,
    x: Slice,
    y: Slice,
}

impl Tunable for AddFourTimes<'_> {
    fn name(&self) -> &str {
        "add four times"
    }

    fn author(&self) -> Author {
        Author::App(1)
    }

    fn key(&self) -> Result<String> {
        Ok(self.y.length.to_string())
    }

    fn config_count(&self) -> usize {
        FACTORS.len()
    }

    fn describe(&self, config: usize) -> String {
        format!("{:?}", FACTORS[config])
    }

    fn run(&self, config: usize) -> Result<()> {
        FACTORS[config].iter().try_for_each(|&a| self.gpu.saxpy(a, self.x, self.y))
    }

    fn tolerance(&self) -> Tolerance {
        Tolerance::Default
    }
}

#[wasm_bindgen_test]
async fn a_wrong_configuration_loses_and_tuning_leaves_the_apps_buffers_alone() {
    let gpu = Gpu::open().await;
    let call = AddFourTimes { gpu: &gpu, x: gpu.upload(&ramp(256)), y: gpu.upload(&[1.0; 256]) };
    let tuner = Tuner::new(gpu.runtime.clone());
    let controls = Controls { budget_ms: None, force: false, progress: Rc::new(|_, _| Ok(())) };
    let report = tuner.tune(&call, controls).unwrap().await.unwrap();
    let statuses: Vec<Status> = report.results.iter().map(|result| result.status).collect();
    assert_eq!(statuses, [Status::Ok, Status::WrongResult, Status::Ok]);
    assert_eq!(gpu.read(call.y).await, [1.0; 256]);

    assert_eq!(tuner.run(&call).unwrap(), report.best);
    assert_eq!(gpu.read(call.y).await, ramp(256).iter().map(|x| 4.0 * x + 1.0).collect::<Vec<_>>());
}
