//! Whether a candidate gives the reference's results.

use super::candidate::Candidate;
use super::compare::{Output, difference};
use super::idle::idle_kernel;
use super::report::Status;
use super::seed::Data;
use super::workbench::Workbench;
use super::{Author, Tolerance};
use crate::error::Result;
use crate::runtime::Runtime;

/// Why a candidate that ran cannot win.
pub struct Objection {
    pub status: Status,
    pub reason: String,
}

pub struct Verifier {
    runtime: Runtime,
    author: Author,
    tolerance: Tolerance,
    /// The first candidate that ran.
    pub reference: Option<usize>,
    /// What the reference made of the inputs as they are now.
    expected: Vec<Output>,
    /// A candidate was skipped because these inputs gave one of its kernels no work. Others might.
    pub needs_other_data: bool,
}

impl Verifier {
    pub fn new(runtime: &Runtime, author: Author, tolerance: Tolerance) -> Verifier {
        Verifier {
            runtime: runtime.clone(),
            author,
            tolerance,
            reference: None,
            expected: Vec::new(),
            needs_other_data: false,
        }
    }

    /// Runs a candidate once, and compares. The first that runs becomes the reference.
    pub async fn check(&mut self, bench: &Workbench, all: &[Candidate], index: usize) -> Result<Option<Objection>> {
        let Some(reference) = self.reference else {
            self.expected = self.run_reference(bench, &all[index]).await?;
            self.reference = Some(index);
            return Ok(None);
        };
        let objection = self.compare(bench, &all[index]).await?;
        if objection.is_some() || self.tolerance == Tolerance::Unchecked {
            return Ok(objection);
        }
        Ok(self
            .why_inconclusive(bench, [&all[reference], &all[index]])
            .await?
            .map(|reason| Objection { status: Status::Skipped, reason }))
    }

    /// Gives a reason if the two candidates' equal results prove nothing about their kernels.
    async fn why_inconclusive(&mut self, bench: &Workbench, pair: [&Candidate; 2]) -> Result<Option<String>> {
        if !pair.iter().any(|candidate| bench.has_results(candidate)) {
            let reason = "it leaves no result to compare; return its buffers, or set the tolerance to \"unchecked\"";
            return Ok(Some(reason.into()));
        }
        for candidate in pair {
            if let Some(label) = idle_kernel(&self.runtime, bench, candidate).await? {
                self.needs_other_data = true;
                return Ok(Some(format!("the grid of kernel \"{label}\" is empty; tune on data that gives it work")));
            }
        }
        Ok(None)
    }

    /// Checks a candidate that is about to win, because its first pass may have been luck: threads that race come out
    /// right now and then, and a fault may show only on ties or on negative numbers. A built-in therefore gets every
    /// kind of data. The app's tunable gets the app's data again, as no other is known to be valid for it.
    pub async fn confirm(&mut self, bench: &Workbench, all: &[Candidate], index: usize) -> Result<Option<Objection>> {
        let is_in_doubt = |&reference: &usize| reference != index && self.tolerance != Tolerance::Unchecked;
        let Some(reference) = self.reference.filter(is_in_doubt) else { return Ok(None) };
        if self.author != Author::Builtin {
            return self.compare(bench, &all[index]).await;
        }
        for data in Data::FOR_BUILTINS {
            self.expected.clear();
            bench.seed_inputs(data)?;
            self.expected = bench.run_once(&all[reference]).await?;
            if let Some(Objection { status, reason }) = self.compare(bench, &all[index]).await? {
                return Ok(Some(Objection { status, reason: format!("on {}, {reason}", data.description()) }));
            }
        }
        Ok(None)
    }

    async fn compare(&self, bench: &Workbench, candidate: &Candidate) -> Result<Option<Objection>> {
        let outputs = bench.run_once(candidate).await?;
        if self.tolerance == Tolerance::Unchecked {
            return Ok(None);
        }
        let difference = difference(&self.runtime, &self.expected, &outputs, self.tolerance).await?;
        Ok(difference.map(|reason| Objection { status: Status::WrongResult, reason }))
    }

    async fn run_reference(&self, bench: &Workbench, reference: &Candidate) -> Result<Vec<Output>> {
        let outputs = bench.run_once(reference).await?;
        if self.tolerance == Tolerance::Unchecked {
            return Ok(Vec::new());
        }
        // The app's buffers may hold the answer already, from an earlier run, and then a kernel that writes nothing
        // would pass. So if the reference has changed nothing, the ranges that it writes get other contents.
        let before = bench.written_ranges()?;
        let exactly = Tolerance::Relative(0.0);
        if before.is_empty() || difference(&self.runtime, &before, &outputs, exactly).await?.is_some() {
            return Ok(outputs);
        }
        drop(outputs);
        bench.seed_written_ranges()?;
        bench.run_once(reference).await
    }
}
