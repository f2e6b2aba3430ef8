//! Modules, kernels, launches and compilation.

use super::{Op, Runtime};
use crate::backend::Urgency;
use crate::cause::{Cause, Task};
use crate::collect::Collect;
use crate::command::UserText;
use crate::data::Value;
use crate::error::{Diagnostic, Error, Result, Severity};
use crate::kernel::{Kernel, Launch, Module, Variant};
use std::rc::Rc;

impl Runtime {
    pub fn module(&self, text: &str) -> Result<Rc<Module>> {
        self.module_around(text, UserText::default())
    }

    /// A module that was generated around some lines of the user's. Diagnostics point into those.
    pub fn module_around(&self, text: &str, user_text: UserText) -> Result<Rc<Module>> {
        let state = &mut *self.alive()?;
        state.library.module(text, user_text, &state.properties)
    }

    /// `options` are `entryPoint`, `constants` and `label`.
    pub fn kernel(&self, module: &Rc<Module>, options: &Value) -> Result<Kernel> {
        let state = &mut *self.alive()?;
        state.library.kernel(module, options, &state.properties.limits)
    }

    /// The kernel that `key` names. `make` runs only if it is not cached.
    pub fn cached_kernel(&self, key: &str, make: &dyn Fn() -> Result<Kernel>) -> Result<Kernel> {
        if let Some(kernel) = self.alive()?.library.generated(key) {
            return Ok(kernel);
        }
        let kernel = make()?;
        self.state().library.remember_generated(key, kernel.clone());
        Ok(kernel)
    }

    /// The only entry point of the WGSL that `generate` writes. `key` must tell it from every other text.
    pub fn generated_kernel(&self, label: &str, key: &str, generate: &dyn Fn() -> String) -> Result<Kernel> {
        self.cached_kernel(key, &|| self.kernel(&self.module(&generate())?, &Value::record([("label", label.into())])))
    }

    /// A number for the kernel. It lapses when the kernel leaves the cache, and is never given out again.
    pub fn number_kernel(&self, kernel: Kernel) -> u64 {
        self.state().library.number(kernel)
    }

    pub fn numbered_kernel(&self, number: u64) -> Option<Kernel> {
        self.state().library.numbered(number)
    }

    pub fn launch(&self, kernel: &Kernel, args: &Value, grid: &Value) -> Result<()> {
        if self.launch_record_quickly(kernel, args, grid).is_some() {
            return Ok(());
        }
        self.launch_checked(kernel, args, grid)
    }

    fn launch_checked(&self, kernel: &Kernel, args: &Value, grid: &Value) -> Result<()> {
        let mut state = self.alive()?;
        let launch = Launch::check(kernel, args, grid, &state.memory, &state.properties)?;
        if launch.grid.is_empty() { Ok(()) } else { state.perform(Op::Launch(launch)) }
    }

    /// `launch` for built-ins, which spares them the records. An argument that the kernel does not take is ignored.
    pub fn launch_with(&self, kernel: &Kernel, args: &[(&str, Value)], workgroups: [u64; 3]) -> Result<()> {
        let find = |name: &str| {
            for (given, value) in args {
                if given.len() == name.len() && *given == name {
                    return value;
                }
            }
            &Value::Nothing
        };
        if self.launch_named_quickly(kernel, &find, workgroups, false) {
            return Ok(());
        }
        let taken = kernel.program.entry.bindings.iter().map(|it| (it.name.clone(), find(&it.name).clone()));
        let grid = Value::record([("workgroups", Value::Numbers(workgroups.map(|count| count as f64).to_vec()))]);
        self.launch_checked(kernel, &Value::Record(taken.collect_vec()), &grid)
    }

    /// Begins to compile in the background, unless that has begun.
    pub fn start_compiling(&self, kernel: &Kernel, variant: Variant) -> Result<Cause> {
        let state = &mut *self.alive()?;
        let (backend, limits) = (&mut *state.stream.backend, &state.properties.limits);
        Ok(state.library.pipeline(kernel, variant, Urgency::Background, backend, limits)?.compilation.clone())
    }

    /// Checks the modules' text and compiles the kernels, all at once. Gives the warnings.
    pub fn compile(
        &self,
        modules: &[Rc<Module>],
        kernels: &[(Kernel, Variant)],
    ) -> Result<Task<Result<Vec<Diagnostic>>>> {
        let (runtime, epoch) = (self.clone(), self.epoch()?);
        let compilations = kernels.iter().map(|(kernel, variant)| self.start_compiling(kernel, *variant));
        let compilations = compilations.try_collect_vec()?;
        let mut checks: Vec<(Rc<Module>, _)> = Vec::new();
        for module in modules.iter().chain(kernels.iter().map(|(kernel, _)| &kernel.program.module)) {
            if !checks.iter().any(|(checked, _)| Rc::ptr_eq(checked, module)) {
                let backend = &mut *self.state().stream.backend;
                let shader = module.shader(backend);
                checks.push((module.clone(), backend.diagnostics(&shader)));
            }
        }
        Ok(Box::pin(async move {
            let mut diagnostics = Vec::new();
            for (module, check) in checks {
                diagnostics.extend(module.user_text.locate(check.await));
            }
            let mut outcome = Ok(());
            for compilation in compilations {
                outcome = outcome.and(compilation.outcome().await.map_err(Error::reported));
            }
            runtime.check_epoch(epoch)?;
            outcome?;
            let has_error = diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
            if has_error { Err(Error::compile(diagnostics)) } else { Ok(diagnostics) }
        }))
    }
}
