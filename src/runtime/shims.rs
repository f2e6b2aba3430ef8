//! SHIM: calls that the built-ins and the tuner are moving off. Each goes with its last user.

use super::{Op, Runtime};
use crate::data::{Slice, Value};
use crate::error::Result;
use crate::kernel::{Argument, Generated, Grid, Kernel};

impl Runtime {
    pub fn kernel_of_text(&self, label: &str, key: &str, generate: &dyn Fn() -> String) -> Result<Kernel> {
        self.generated_kernel(key, || Ok(Generated { label, text: generate(), ..Default::default() }))
    }

    pub fn launch_with(&self, kernel: &Kernel, args: &[(&str, Value)], workgroups: [u64; 3]) -> Result<()> {
        let argument_for = |_, binding: &crate::wgsl::Binding| match args.iter().find(|it| *it.0 == *binding.name) {
            Some((_, Value::Buffer(slice))) => Argument::Buffer(*slice),
            Some((_, Value::Packed(bytes))) => Argument::Bytes(bytes),
            Some((_, value)) => Argument::Plain(value),
            None => Argument::Unused,
        };
        self.launch_by(kernel, argument_for, Grid::Workgroups(workgroups))
    }

    pub fn discard(&self, slice: &Slice) -> Result<()> {
        let mut state = self.alive()?;
        let region = state.memory.resolve_writable(slice)?;
        if region.bytes == 0 { Ok(()) } else { state.perform(&Op::Discard(region)) }
    }
}
