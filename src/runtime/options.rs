//! The options of `createRuntime` that outlast the device.

use crate::stream::FlushPolicy;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub flush: FlushPolicy,
    /// In bytes.
    pub memory_limit: Option<u64>,
    /// New buffers with unspecified contents hold 0xFF bytes.
    pub poisons: bool,
    /// This and the next are for dry mode.
    pub computes_builtins_on_host: bool,
    pub reads_unexecuted_as_zeros: bool,
}
