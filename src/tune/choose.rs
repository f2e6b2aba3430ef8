//! Running the best configuration known, without waiting or measuring. Each attempt is a transaction, so one that
//! fails halfway leaves nothing behind for the next. Every call of a built-in comes through here.

use super::report::nothing_worked;
use super::tunable::default_order;
use super::winners::{User, Winner};
use super::{Author, Tunable, Tuner};
use crate::error::{Code, Error, Result};
use crate::runtime::{Purpose, Recording};
use crate::stream::Chore;
use std::rc::Rc;

/// A stored winner that is one of the call's configurations.
struct Choice {
    winner: Rc<Winner>,
    config: usize,
    user: Option<User>,
}

/// Whether a recording of the winner may be committed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Readiness {
    Ready,
    Compiling,
    /// It has a text that was not verified, or one that does not compile.
    Unusable,
}

impl Tuner {
    /// Returns the configuration that ran.
    pub fn run(&self, call: &dyn Tunable) -> Result<usize> {
        if let Some(config) = self.forced_config(call) {
            return self.attempt(call, config)?.commit().map(|()| config);
        }
        self.meet(call)?;
        let Some(choice) = self.choice_for(call)? else { return self.run_default(call) };

        let mut no_longer_works = false;
        match self.attempt(call, choice.config) {
            Ok(recording) => match self.review(call, &choice, &recording)? {
                Readiness::Ready => match recording.commit() {
                    // Another configuration may need less memory.
                    Err(error) if error.code() == Code::OutOfMemory => {}
                    outcome => return outcome.map(|()| choice.config),
                },
                Readiness::Compiling => self.runtime.note_kernels(recording.with_optional_kernels().kernels()),
                Readiness::Unusable => {}
            },
            // A winner that has worked for other calls may only be unfit for this one.
            Err(error) => no_longer_works = choice.user.is_none() || error.code() == Code::Compile,
        }
        let config = self.run_default(call)?;
        // Only now that the default has taken the same arguments is it clear that they were not to blame.
        if no_longer_works {
            self.drop_winner(&choice.winner);
        }
        Ok(config)
    }

    /// The winner for this call, unless it would launch a text that was not verified.
    pub fn best(&self, call: &dyn Tunable) -> Result<Option<usize>> {
        self.runtime.check_alive()?;
        let Some(choice) = self.choice_for(call)? else { return Ok(None) };
        let is_usable = match self.runtime.record(Purpose::Tuning, &mut || call.run(choice.config)) {
            Ok(recording) => self.review(call, &choice, &recording)? != Readiness::Unusable,
            // The app may ask with only as much of the arguments as the key needs.
            Err(_) => choice.user.is_some(),
        };
        Ok(is_usable.then_some(choice.config))
    }

    fn forced_config(&self, call: &dyn Tunable) -> Option<usize> {
        let forced = self.state.forced.borrow();
        let (_, config) = forced.iter().find(|(name, _)| name == call.name())?;
        Some(*config).filter(|&config| config < call.config_count())
    }

    fn choice_for(&self, call: &dyn Tunable) -> Result<Option<Choice>> {
        if !self.state.winners.borrow().has_name(call.name()) {
            return Ok(None);
        }
        let key = call.key()?;
        let Some(winner) = self.state.winners.borrow().get(call.name(), &key) else { return Ok(None) };
        let user = winner.user(call.author());
        let find = || (0..call.config_count()).find(|&config| call.describe(config) == winner.entry.winner);
        Ok(user.map(|user| user.config).or_else(find).map(|config| Choice { winner, config, user }))
    }

    /// Runs the first configuration that works.
    fn run_default(&self, call: &dyn Tunable) -> Result<usize> {
        let mut failures: Vec<(String, Error)> = Vec::new();
        for config in default_order(call) {
            let error = match self.attempt(call, config).map(Recording::commit) {
                Ok(Err(error)) if error.code() == Code::OutOfMemory => error,
                Ok(outcome) => return outcome.map(|()| config),
                Err(error) => error,
            };
            self.runtime.check_alive()?;
            if call.author() == Author::Builtin && matches!(error.code(), Code::InvalidArgument | Code::Aliasing) {
                return Err(error);
            }
            failures.push((call.describe(config), error));
        }
        Err(match &failures[..] {
            // When all configurations fail alike, the call is at fault, and that error keeps its own code.
            [(_, first), others @ ..]
                if call.author() == Author::Builtin || others.iter().all(|(_, it)| it.message() == first.message()) =>
            {
                first.clone()
            }
            _ => nothing_worked(call.name(), failures.iter().map(|(config, error)| (&**config, error.message()))),
        })
    }

    fn attempt(&self, call: &dyn Tunable, config: usize) -> Result<Recording> {
        let recording = self.runtime.record(Purpose::Transaction, &mut || call.run(config))?;
        // While tuning, a kernel that fails to compile only rules out its configuration, so it must not fail the
        // rehearsal.
        let will_be_tuned = self.runtime.recording_purpose() == Some(Purpose::TuningRehearsal);
        Ok(if will_be_tuned { recording.with_optional_kernels() } else { recording })
    }

    /// Checks that a recording of the winner has only texts that were verified, and starts to compile its kernels.
    fn review(&self, call: &dyn Tunable, choice: &Choice, recording: &Recording) -> Result<Readiness> {
        let (Choice { winner, config, user }, author) = (choice, call.author());
        if !winner.entry.vouches_for(author, recording.kernels()) {
            // If the app's tunable has never launched the verified text, that text has most likely been edited.
            // Otherwise these arguments need another text, and the winner still serves the rest.
            if user.is_none() && author != Author::Builtin {
                self.drop_winner(winner);
            }
            return Ok(Readiness::Unusable);
        }
        if user.is_some_and(|user| user.is_ready) {
            return Ok(Readiness::Ready);
        }
        let mut is_ready = true;
        for used in recording.kernels() {
            let compilation = self.runtime.start_compiling(&used.kernel, used.variant)?;
            if compilation.has_failed() {
                self.drop_winner(winner);
                return Ok(Readiness::Unusable);
            }
            is_ready &= !compilation.is_pending();
        }
        winner.note_user(User { author, config: *config, is_ready });
        Ok(if is_ready { Readiness::Ready } else { Readiness::Compiling })
    }

    pub(super) fn drop_winner(&self, winner: &Winner) {
        self.state.winners.borrow_mut().remove(winner);
        self.runtime.ask(Chore::StoreTuning);
    }
}
