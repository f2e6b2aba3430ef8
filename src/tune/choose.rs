//! Running the best configuration known, without waiting or measuring. Each attempt is a transaction, so one that
//! fails halfway leaves nothing behind for the next.

use super::report::nothing_worked;
use super::{Author, Tunable, Tuner};
use crate::error::{Code, Error, Result};
use crate::runtime::{Purpose, Recording};
use crate::stream::Chore;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Ready,
    Compiling,
    /// Its kernels are other text now, or do not compile.
    Outdated,
}

/// The preferred configuration, then the others.
pub(super) fn default_order(call: &dyn Tunable) -> impl Iterator<Item = usize> + use<> {
    let preferred = call.preferred();
    [preferred].into_iter().chain((0..call.config_count()).filter(move |&config| config != preferred))
}

impl Tuner {
    /// Returns the configuration that ran.
    pub fn run(&self, call: &dyn Tunable) -> Result<usize> {
        let forced = self.state.forced.borrow().iter().find(|(name, _)| name == call.name()).map(|(_, config)| *config);
        if let Some(config) = forced.filter(|&config| config < call.config_count()) {
            return self.attempt(call, config)?.commit().map(|()| config);
        }
        self.meet(call)?;

        let winner = self.stored_winner(call);
        // A transaction is a third of a small call's cost.
        if let (config, true) = winner.unwrap_or((call.preferred(), true))
            && call.sole_output().is_some_and(|output| self.runtime.has_nothing_to_lose(&output))
            && call.run(config).is_ok()
        {
            return Ok(config);
        }

        let mut winner_no_longer_works = false;
        if let Some((config, is_confirmed)) = winner {
            match self.attempt(call, config) {
                Ok(recording) => match if is_confirmed { Standing::Ready } else { self.review(call, &recording)? } {
                    Standing::Ready => match recording.commit() {
                        // Another configuration may need less.
                        Err(error) if error.code() == Code::OutOfMemory => {}
                        outcome => return outcome.map(|()| config),
                    },
                    Standing::Compiling => self.runtime.note_kernels(recording.with_optional_kernels().kernels()),
                    Standing::Outdated => {}
                },
                // One that has worked here may only be unfit for this call.
                Err(error) => winner_no_longer_works = !is_confirmed || error.code() == Code::Compile,
            }
        }
        let config = self.run_default(call)?;
        // Only now is it clear that the arguments were not to blame.
        if winner_no_longer_works {
            self.drop_winner(call);
        }
        Ok(config)
    }

    fn run_default(&self, call: &dyn Tunable) -> Result<usize> {
        let mut failures: Vec<(String, Error)> = Vec::new();
        for config in default_order(call) {
            let error = match self.attempt(call, config).map(Recording::commit) {
                Ok(Err(error)) if error.code() == Code::OutOfMemory => error,
                Ok(outcome) => return outcome.map(|()| config),
                Err(error) => error,
            };
            self.runtime.epoch()?;
            if call.author() == Author::Builtin && matches!(error.code(), Code::InvalidArgument | Code::Aliasing) {
                return Err(error);
            }
            failures.push((call.describe(config), error));
        }
        Err(match &failures[..] {
            // One fault in all of them lies with the call, and deserves its own code.
            [(_, first), others @ ..]
                if call.author() == Author::Builtin || others.iter().all(|(_, it)| it.message() == first.message()) =>
            {
                first.clone()
            }
            _ => nothing_worked(call.name(), failures.iter().map(|(config, error)| (&**config, error.message()))),
        })
    }

    /// The winner for this call, unless its kernels have changed since it was measured.
    pub fn best(&self, call: &dyn Tunable) -> Result<Option<usize>> {
        self.runtime.epoch()?;
        let Some((config, is_confirmed)) = self.stored_winner(call) else { return Ok(None) };
        if is_confirmed {
            return Ok(Some(config));
        }
        let Ok(recording) = self.runtime.record(Purpose::Tuning, &mut || call.run(config)) else { return Ok(None) };
        Ok((self.review(call, &recording)? != Standing::Outdated).then_some(config))
    }

    fn attempt(&self, call: &dyn Tunable, config: usize) -> Result<Recording> {
        let recording = self.runtime.record(Purpose::Transaction, &mut || call.run(config))?;
        // There, the search judges what compiles.
        let will_be_tuned = self.runtime.recording_purpose() == Some(Purpose::TuningRehearsal);
        Ok(if will_be_tuned { recording.with_optional_kernels() } else { recording })
    }

    /// The winner's place among the configurations, and whether it is confirmed.
    pub(super) fn stored_winner(&self, call: &dyn Tunable) -> Option<(usize, bool)> {
        let winners = &mut *self.state.winners.borrow_mut();
        let entry = winners.of(call)?;
        // A built-in's list never changes, so the place at which it was confirmed holds.
        if call.author() == Author::Builtin && entry.confirmed_for.contains(&Author::Builtin) {
            return Some((entry.place, true));
        }
        let mut places = [entry.place].into_iter().chain(0..call.config_count());
        entry.place = places.find(|&place| place < call.config_count() && call.describe(place) == entry.winner)?;
        Some((entry.place, entry.confirmed_for.contains(&call.author())))
    }

    /// Holds a recording of the stored winner against what was measured, and has its kernels compiled.
    fn review(&self, call: &dyn Tunable, recording: &Recording) -> Result<Standing> {
        let is_same =
            self.state.winners.borrow_mut().of(call).is_some_and(|it| it.was_measured_with(recording.kernels()));
        let mut standing = if is_same { Standing::Ready } else { Standing::Outdated };
        for used in recording.kernels().iter().filter(|_| is_same) {
            let compilation = self.runtime.start_compiling(&used.kernel, used.variant)?;
            if compilation.has_failed() {
                standing = Standing::Outdated;
            } else if compilation.is_pending() && standing == Standing::Ready {
                standing = Standing::Compiling;
            }
        }
        match standing {
            Standing::Ready => {
                self.state.winners.borrow_mut().of(call).into_iter().for_each(|it| it.confirm(call.author()))
            }
            // A built-in may use other kernels for other arguments under the same key.
            Standing::Outdated if is_same || call.author() != Author::Builtin => self.drop_winner(call),
            _ => {}
        }
        Ok(standing)
    }

    fn drop_winner(&self, call: &dyn Tunable) {
        self.state.winners.borrow_mut().remove(call.name(), call.key());
        self.runtime.ask(Chore::StoreTuning);
    }
}
