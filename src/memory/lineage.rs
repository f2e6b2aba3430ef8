//! What an allocation's contents depend on.

use crate::cause::Cause;
use crate::error;
use crate::error::Error;
use std::rc::Rc;

/// The reasons that contents may be wrong. Outputs take over those of their inputs.
#[derive(Clone, Default)]
pub struct Lineage {
    /// Work that has not yet succeeded.
    pub cause: Option<Cause>,
    pub unexecuted: Option<Unexecuted>,
}

impl Lineage {
    pub fn add(&mut self, cause: &Cause) {
        if !cause.succeeded() {
            self.cause = Cause::join(self.cause.iter().chain([cause]));
        }
    }
}

/// The labels of the first and the latest kernel that a dry run skipped on the way to some contents.
#[derive(Clone)]
pub struct Unexecuted {
    pub first: Rc<str>,
    pub latest: Rc<str>,
}

impl Unexecuted {
    pub fn after(earlier: Option<&Unexecuted>, skipped: &Rc<str>) -> Unexecuted {
        Unexecuted { first: earlier.map_or(skipped, |earlier| &earlier.first).clone(), latest: skipped.clone() }
    }

    pub fn error(&self) -> Error {
        let Unexecuted { first, latest } = self;
        let advice =
            "Use the CPU backend of sluice-gpu/cpu, give it a stand-in, or set the option `builtins` or `unexecuted`";
        if first == latest {
            return error!(NotExecuted, "this dry run did not execute kernel \"{first}\". {advice}");
        }
        error!(NotExecuted, "this dry run did not execute kernel \"{first}\", nor \"{latest}\" after it. {advice}")
    }
}
