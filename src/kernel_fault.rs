//! A bug that the CPU backend has found in a kernel, as the app gets it.

use serde::{Serialize, Serializer};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    OutOfBounds,
    Race,
    Uninitialized,
    Barrier,
    Endless,
    Assert,
    Nan,
}

impl FaultKind {
    pub fn name(self) -> &'static str {
        ["out-of-bounds", "race", "uninitialized", "barrier", "endless", "assert", "nan"][self as usize]
    }
}

impl Serialize for FaultKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Positions are as in a `Diagnostic`. For the host's own read, the kernel is "" and the rest are zeros.
#[derive(Clone, Debug, Default, Serialize)]
pub struct FaultPlace {
    pub kernel: Rc<str>,
    pub line: u32,
    pub column: u32,
    /// The global invocation id.
    pub thread: [u32; 3],
}

#[derive(Clone, Debug, Serialize)]
pub struct KernelFault {
    pub kind: FaultKind,
    pub message: String,
    pub kernel: Rc<str>,
    pub line: u32,
    pub column: u32,
    pub thread: [u32; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<u64>,
    /// A race's other access.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<FaultPlace>,
}

impl KernelFault {
    /// With no message and no details yet.
    pub fn new(kind: FaultKind, FaultPlace { kernel, line, column, thread }: FaultPlace) -> KernelFault {
        let message = String::new();
        KernelFault {
            kind,
            message,
            kernel,
            line,
            column,
            thread,
            variable: None,
            index: None,
            length: None,
            other: None,
        }
    }
}
