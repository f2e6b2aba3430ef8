//! Errors that know their byte offset. Lines are counted only for the one that reaches the caller.

use super::lines::position_of;
use crate::error::{Code, Diagnostic, Error, Severity};

pub type Outcome<T> = Result<T, Fault>;

#[derive(Clone, Debug)]
pub struct Fault {
    pub offset: u32,
    pub error: Error,
}

impl Fault {
    pub fn locate(self, text: &str) -> Error {
        let position = position_of(text, self.offset as usize);
        self.at(position)
    }

    /// Puts the line and the column into the error, unless that is about an argument and not about the text.
    pub fn at(self, (line, column): (u32, u32)) -> Error {
        match self.error.code() {
            Code::Compile => {
                let message = self.error.message().into();
                Error::compile(vec![Diagnostic { severity: Severity::Error, message, line, column }])
            }
            Code::InvalidArgument => self.error,
            _ => self.error.within(format_args!("WGSL at line {line}, column {column}")),
        }
    }
}

/// Returns a fault at a token: `fail_at!(tokens, index, Compile, "...")`.
macro_rules! fail_at {
    ($tokens:expr, $index:expr, $($error:tt)*) => {
        return Err($tokens.fault($index, $crate::error!($($error)*)))
    };
}
pub(super) use fail_at;
