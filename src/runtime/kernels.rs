//! Modules, kernels, launches and compilation.

use super::{Op, Runtime};
use crate::backend::Urgency;
use crate::cause::{Cause, Task};
use crate::data::Slice;
use crate::error::{Diagnostic, Error, Result, Severity};
use crate::kernel::{
    Argument, Arguments, CheckedGrid, Generated, Grid, Kernel, KernelOptions, Launch, Library, Module, Origin, Variant,
    lead_in,
};
use rustc_hash::FxHashSet;
use std::cell::RefMut;
use std::hash::Hash;
use std::rc::Rc;

impl Runtime {
    /// Scans a text of the app's, unless its module is cached.
    pub fn module(&self, text: &str) -> Result<Rc<Module>> {
        let state = &mut *self.alive()?;
        state.library.module(text, Origin::App, None, &state.properties)
    }

    pub fn kernel(&self, module: &Rc<Module>, options: &KernelOptions) -> Result<Kernel> {
        let state = &mut *self.alive()?;
        state.library.kernel(module, options, &state.properties)
    }

    /// A kernel of our own. `generate` runs only if none is cached under `key`, which must hold all that the result
    /// depends on. Keys of different types never meet.
    pub fn generated_kernel<'a, K>(&self, key: &K, generate: impl FnOnce() -> Result<Generated<'a>>) -> Result<Kernel>
    where
        K: Hash + Eq + ToOwned + ?Sized + 'static,
    {
        if let Some(kernel) = self.alive()?.library.find_generated(key) {
            return Ok(kernel);
        }
        let generated = generate()?;
        let state = &mut *self.alive()?;
        state.library.add_generated(key, generated, &state.properties)
    }

    pub(crate) fn library(&self) -> RefMut<'_, Library> {
        RefMut::map(self.state(), |state| &mut state.library)
    }

    /// `arguments` are by `@binding`. Those that the entry point does not use are ignored.
    pub fn launch(&self, kernel: &Kernel, arguments: &[Argument], grid: Grid) -> Result<()> {
        self.launch_by(kernel, &mut { arguments }, &grid)
    }

    /// Checks the launch, and then records it. Every launch, the app's or a built-in's, comes through here.
    pub(crate) fn launch_by(&self, kernel: &Kernel, arguments: &mut dyn Arguments, grid: &Grid) -> Result<()> {
        let state = &mut *self.alive()?;
        let mut launch = state.spares.launch().unwrap_or_else(|| Box::new(Launch::new(kernel)));
        launch.check(kernel, arguments, grid, &state.memory, &state.properties)?;
        match launch.grid {
            CheckedGrid::Counted(grid) => state.perform_counted(launch, grid),
            grid if grid.is_empty() => Ok(()),
            _ => state.perform(Op::Launch(launch)),
        }
    }

    /// How many bytes before `slice` its binding begins, when it is given as an `Argument::View`.
    pub fn lead_in(&self, slice: &Slice) -> u64 {
        lead_in(slice, &self.state().properties.limits)
    }

    /// Begins to compile in the background, unless that has begun.
    pub(crate) fn start_compiling(&self, kernel: &Kernel, variant: Variant) -> Result<Cause> {
        let state = &mut *self.alive()?;
        let (backend, limits) = (state.stream.backend(), &state.properties.limits);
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
        let compilations: Vec<Cause> = compilations.collect::<Result<_>>()?;
        let (mut seen, mut checks) = (FxHashSet::default(), Vec::new());
        for module in modules.iter().chain(kernels.iter().map(|(kernel, _)| &kernel.program.module)) {
            if seen.insert(module.id) {
                let state = &mut *self.state();
                let shader = module.shader(state.stream.backend());
                checks.push((module.user_text, state.stream.backend().diagnostics(&shader)));
            }
        }
        Ok(Box::pin(async move {
            let mut diagnostics = Vec::new();
            for (user_text, check) in checks {
                diagnostics.extend(user_text.locate(check.await));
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
