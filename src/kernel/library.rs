//! A runtime's bounded caches of modules and kernels. Whatever falls out is made again on demand.

use super::{Kernel, Module, Origin, Pasted, Program, Variant};
use crate::backend::{Backend, Urgency};
use crate::cache::{Cache, fingerprint};
use crate::command::{Pipeline, UnwrittenLoads};
use crate::device::{Limits, Properties};
use crate::error::Result;
use crate::fail;
use crate::wgsl::Overrides;
use rustc_hash::FxBuildHasher;
use serde::Deserialize;
use std::any::{Any, TypeId};
use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

/// A generation of the module cache holds 512 modules, or 32 MiB of text.
const MODULES: usize = 512;
const TEXT_PER_MODULE: usize = 64 << 10;
const PROGRAMS: usize = 1024;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct KernelOptions {
    /// It may be left out where the module has only one.
    pub entry_point: Option<String>,
    pub constants: Overrides,
    /// The default is the entry point's name.
    pub label: Option<Rc<str>>,
}

/// The text of one of Sluice's own kernels, and what else goes into it.
#[derive(Default)]
pub struct Generated<'a> {
    pub label: &'a str,
    pub text: String,
    /// It may be left out where the text has only one.
    pub entry_point: Option<&'a str>,
    pub pasted: Option<Pasted>,
    pub unwritten_loads: UnwrittenLoads,
    /// Names for errors and traces in place of the WGSL's, by `@binding`. Bindings past its end keep theirs.
    pub binding_names: Vec<Rc<str>>,
}

/// A module's id, an entry point, and the bits of each constant.
type ProgramKey = (u64, String, Vec<(String, u64)>);

pub struct Library {
    modules: Cache<Rc<str>, Rc<Module>>,
    programs: Cache<ProgramKey, Rc<Program>>,
    /// By the hash of a key, which may be of any type. The key is kept too, as two may share a hash.
    generated: Cache<u64, (Rc<dyn Any>, Kernel)>,
    /// JS holds these by id, so that it has nothing to free. An id that has fallen out finds nothing.
    lent_modules: Cache<u64, Rc<Module>>,
    lent_kernels: Cache<u64, Kernel>,
    last_id: u64,
    pipelines_created: u64,
}

impl Default for Library {
    fn default() -> Self {
        Library {
            modules: Cache::new(MODULES),
            programs: Cache::new(PROGRAMS),
            generated: Cache::new(PROGRAMS),
            lent_modules: Cache::new(MODULES),
            lent_kernels: Cache::new(PROGRAMS),
            last_id: 0,
            pipelines_created: 0,
        }
    }
}

impl Library {
    /// Ids and counts carry on, so that an id from before finds nothing.
    pub fn clear(&mut self) {
        *self = Library { last_id: self.last_id, pipelines_created: self.pipelines_created, ..Library::default() };
    }

    pub fn pipelines_created(&self) -> u64 {
        self.pipelines_created
    }

    pub fn module(
        &mut self,
        text: &str,
        origin: Origin,
        pasted: Option<&Pasted>,
        device: &Properties,
    ) -> Result<Rc<Module>> {
        if let Some(module) = self.modules.get(text) {
            return Ok(module.clone());
        }
        self.last_id += 1;
        let module = Rc::new(Module::new(self.last_id, text, origin, pasted, device)?);
        let has_dropped_modules =
            self.modules.insert(module.text.clone(), module.clone(), 1 + text.len() / TEXT_PER_MODULE);
        if has_dropped_modules {
            // The other caches would keep the dropped text alive, and so break the bound on memory.
            let kept: rustc_hash::FxHashSet<u64> = self.modules.values().map(|module| module.id).collect();
            self.programs.retain(|_, program| kept.contains(&program.module.id));
            self.generated.retain(|_, (_, kernel)| kept.contains(&kernel.program.module.id));
            self.lent_modules.retain(|id, _| kept.contains(id));
            self.lent_kernels.retain(|_, kernel| kept.contains(&kernel.program.module.id));
        }
        Ok(module)
    }

    pub fn kernel(&mut self, module: &Rc<Module>, options: &KernelOptions, device: &Properties) -> Result<Kernel> {
        let Some(entry_point) = options.entry_point.as_ref().or(module.only_entry_point.as_ref()) else {
            match &module.wgsl.entry_points()[..] {
                [] => fail!(InvalidArgument, "the module has no @compute entry point"),
                names => fail!(InvalidArgument, "name one of the module's entry points: {}", names.join(", ")),
            }
        };
        let label = options.label.clone().unwrap_or_else(|| entry_point.as_str().into());
        let program = self.program(module, entry_point, &options.constants, device);
        Ok(Kernel { program: program.map_err(|error| error.within(format_args!("kernel \"{label}\"")))?, label })
    }

    fn program(
        &mut self,
        module: &Rc<Module>,
        name: &str,
        constants: &Overrides,
        device: &Properties,
    ) -> Result<Rc<Program>> {
        let entry = module.wgsl.reflect(name, constants).map_err(|error| module.user_text.locate_error(error))?;
        let constants = entry.pipeline_constants.iter().map(|(name, value)| (name.clone(), value.to_bits()));
        let key = (module.id, name.into(), constants.collect());
        if let Some(program) = self.programs.get(&key) {
            return Ok(program.clone());
        }
        let program = Rc::new(Program::new(module.clone(), entry, device)?);
        self.programs.insert(key, program.clone(), 1);
        Ok(program)
    }

    /// The kernel that `add_generated` stored under this key, unless it has fallen out since.
    pub fn find_generated<K>(&mut self, key: &K) -> Option<Kernel>
    where
        K: Hash + Eq + ToOwned + ?Sized + 'static,
    {
        let (known, kernel) = self.generated.get(&hash_of(key))?;
        (known.downcast_ref::<K::Owned>()?.borrow() == key).then(|| kernel.clone())
    }

    pub fn add_generated<K>(&mut self, key: &K, generated: Generated, device: &Properties) -> Result<Kernel>
    where
        K: Hash + ToOwned + ?Sized + 'static,
    {
        let kernel = self.kernel_of(generated, device)?;
        self.generated.insert(hash_of(key), (Rc::new(key.to_owned()), kernel.clone()), 1);
        Ok(kernel)
    }

    fn kernel_of(&mut self, generated: Generated, device: &Properties) -> Result<Kernel> {
        let Generated { label, text, entry_point, pasted, unwritten_loads, binding_names } = generated;
        let origin = Origin::Generated {
            snippet: pasted.as_ref().map(|pasted| fingerprint(pasted.text.as_bytes())),
            unwritten_loads,
        };
        let module = self.module(&text, origin, pasted.as_ref(), device)?;
        let (entry_point, label) = (entry_point.map(String::from), Some(label.into()));
        let kernel = self.kernel(&module, &KernelOptions { entry_point, label, ..Default::default() }, device)?;
        Ok(if binding_names.is_empty() { kernel } else { kernel.with_binding_names(&binding_names) })
    }

    pub fn lend_module(&mut self, module: Rc<Module>) {
        self.lent_modules.insert(module.id, module, 1);
    }

    pub fn lent_module(&mut self, id: u64) -> Option<Rc<Module>> {
        self.lent_modules.get(&id).cloned()
    }

    pub fn lend_kernel(&mut self, kernel: Kernel) -> u64 {
        self.last_id += 1;
        self.lent_kernels.insert(self.last_id, kernel, 1);
        self.last_id
    }

    pub fn lent_kernel(&mut self, id: u64) -> Option<Kernel> {
        self.lent_kernels.get(&id).cloned()
    }

    pub fn pipeline(
        &mut self,
        kernel: &Kernel,
        variant: Variant,
        urgency: Urgency,
        backend: &mut dyn Backend,
        limits: &Limits,
    ) -> Result<Rc<Pipeline>> {
        if let Some(pipeline) = kernel.program.existing_pipeline(variant) {
            return Ok(pipeline);
        }
        self.pipelines_created += 1;
        kernel.create_pipeline(self.pipelines_created, variant, urgency, backend, limits)
    }
}

fn hash_of<K: Hash + ?Sized + 'static>(key: &K) -> u64 {
    FxBuildHasher.hash_one((TypeId::of::<K>(), key))
}
