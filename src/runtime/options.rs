//! The options of `createRuntime` that outlast the device.

use crate::stream::FlushPolicy;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub flush: FlushPolicy,
    /// In bytes.
    pub memory_limit: Option<u64>,
    /// New buffers with unspecified contents hold 0xFF bytes.
    pub poisons: bool,
    /// In dry mode, built-ins compute their results on the host.
    pub computes_builtins_on_host: bool,
    /// In dry mode, reading a skipped kernel's output gives zeros and not an error.
    pub reads_unexecuted_as_zeros: bool,
}
