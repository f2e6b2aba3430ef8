//! The one error type. Its codes are part of the public contract.

use crate::kernel_fault::KernelFault;
use serde::Serialize;
use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Unavailable,
    Compile,
    InvalidArgument,
    Aliasing,
    Limit,
    Unsupported,
    OutOfMemory,
    Disposed,
    NotExecuted,
    DeviceLost,
    Tuning,
    KernelFault,
    Internal,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Code::Unavailable => "unavailable",
            Code::Compile => "compile",
            Code::InvalidArgument => "invalid-argument",
            Code::Aliasing => "aliasing",
            Code::Limit => "limit",
            Code::Unsupported => "unsupported",
            Code::OutOfMemory => "out-of-memory",
            Code::Disposed => "disposed",
            Code::NotExecuted => "not-executed",
            Code::DeviceLost => "device-lost",
            Code::Tuning => "tuning",
            Code::KernelFault => "kernel-fault",
            Code::Internal => "internal",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

/// Positions are 1-based. Columns count UTF-16 units, as browsers and editors do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub line: u32,
    pub column: u32,
}

/// A shared pointer, so that a `Result` stays small and one failure can reach many readers.
#[derive(Clone, Debug)]
pub struct Error(Rc<Details>);

#[derive(Clone, Debug)]
struct Details {
    code: Code,
    message: String,
    diagnostics: Vec<Diagnostic>,
    faults: Option<Rc<[KernelFault]>>,
    thrown: Option<Rc<dyn Any>>,
    reported: Cell<bool>,
}

impl Details {
    fn new(code: Code, message: String) -> Details {
        Details { code, message, diagnostics: Vec::new(), faults: None, thrown: None, reported: Cell::new(false) }
    }
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Error(Rc::new(Details::new(code, message.into())))
    }

    /// What the `fail!` macro calls. It is cold, so that formatting stays out of the code that succeeds.
    #[cold]
    #[inline(never)]
    pub fn formatted(code: Code, message: fmt::Arguments<'_>) -> Self {
        Error::new(code, fmt::format(message))
    }

    /// A "compile" error whose message quotes the first diagnostic that is an error.
    pub fn compile(diagnostics: Vec<Diagnostic>) -> Self {
        let message = match diagnostics.iter().find(|found| found.severity == Severity::Error) {
            Some(first) => format!("WGSL error at line {}, column {}: {}", first.line, first.column, first.message),
            None => "the WGSL did not compile".into(),
        };
        Error(Rc::new(Details { diagnostics, ..Details::new(Code::Compile, message) }))
    }

    /// A "kernel-fault" error whose message has those of all the faults.
    pub fn kernel_faults(faults: Vec<KernelFault>) -> Self {
        let messages: Vec<&str> = faults.iter().map(|fault| fault.message.as_str()).collect();
        let details = Details::new(Code::KernelFault, messages.join("\n"));
        Error(Rc::new(Details { faults: Some(faults.into()), ..details }))
    }

    #[cold]
    pub fn limit(what: &str, request: u64, limit_name: &str, limit: u64) -> Self {
        Error::formatted(Code::Limit, format_args!("{what} is {request}, over the limit {limit_name} of {limit}"))
    }

    /// Carries what a callback of the app's threw, so that the app gets that very object back.
    pub fn thrown(code: Code, message: String, thrown: Rc<dyn Any>) -> Self {
        Error(Rc::new(Details { thrown: Some(thrown), ..Details::new(code, message) }))
    }

    /// Says where the error arose, in front of its message.
    #[cold]
    pub fn within(self, place: impl fmt::Display) -> Self {
        self.prefixed(&place)
    }

    /// This is apart from `within` so that it is compiled once, and not for each type of place.
    fn prefixed(mut self, place: &dyn fmt::Display) -> Self {
        let details = Rc::make_mut(&mut self.0);
        details.message = format!("{place}: {}", details.message);
        self
    }

    pub fn code(&self) -> Code {
        self.0.code
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    pub fn faults(&self) -> &[KernelFault] {
        self.0.faults.as_deref().unwrap_or_default()
    }

    pub fn thrown_object(&self) -> Option<&dyn Any> {
        self.0.thrown.as_deref()
    }

    /// Notes that the app is being told, so that `sync` does not tell it again.
    pub fn reported(self) -> Self {
        self.0.reported.set(true);
        self
    }

    pub fn is_reported(&self) -> bool {
        self.0.reported.get()
    }

    /// Whether both stand for the same occurrence, not merely the same words.
    pub fn is(&self, other: &Error) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

/// Makes an error: `error!(Limit, "{n} is too many")`.
#[macro_export]
macro_rules! error {
    ($code:ident, $($message:tt)*) => {
        $crate::error::Error::formatted($crate::error::Code::$code, format_args!($($message)*))
    };
}

/// Returns an error from the enclosing function.
#[macro_export]
macro_rules! fail {
    ($($error:tt)*) => {
        return Err($crate::error!($($error)*))
    };
}
