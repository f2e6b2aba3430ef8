//! A runtime's bounded caches of modules and programs. Whatever falls out is made again on demand.

use super::{Kernel, Module, Program, Variant};
use crate::backend::{Backend, Urgency};
use crate::cache::{Cache, fingerprint};
use crate::command::{Pipeline, UserText};
use crate::data::Value;
use crate::device::{Limits, Properties};
use crate::error::Result;
use crate::{fail, wgsl};
use std::cell::OnceCell;
use std::rc::Rc;

/// A generation of the module cache holds 512 modules, or 32 MiB of text.
const MODULES: usize = 512;
const TEXT_PER_MODULE: usize = 64 << 10;
const PROGRAMS: usize = 1024;

pub struct Library {
    modules: Cache<Rc<str>, Rc<Module>>,
    programs: Cache<Rc<str>, Rc<Program>>,
    generated: Cache<Rc<str>, Kernel>,
    /// For callers that cannot hold a `Kernel`, and would have to free it.
    numbered: Cache<u64, Kernel>,
    /// In front of it, for the kernels of a loop.
    recent: [Option<(u64, Kernel)>; 16],
    last_id: u64,
    pub pipelines_created: u64,
}

impl Default for Library {
    fn default() -> Self {
        Library {
            modules: Cache::new(MODULES),
            programs: Cache::new(PROGRAMS),
            generated: Cache::new(PROGRAMS),
            numbered: Cache::new(PROGRAMS),
            recent: Default::default(),
            last_id: 0,
            pipelines_created: 0,
        }
    }
}

impl Library {
    /// Ids and counts carry on, so that a number from before finds nothing.
    pub fn clear(&mut self) {
        *self = Library { last_id: self.last_id, pipelines_created: self.pipelines_created, ..Library::default() };
    }

    pub fn module(&mut self, text: &str, user_text: UserText, properties: &Properties) -> Result<Rc<Module>> {
        if let Some(module) = self.modules.get(text) {
            return Ok(module);
        }
        let wgsl = wgsl::Module::scan(text).map_err(|error| user_text.locate_error(error))?;
        wgsl.enables().iter().try_for_each(|extension| properties.check_enable(extension))?;
        wgsl.requires().iter().try_for_each(|feature| properties.check_requires(feature))?;
        self.last_id += 1;
        let (id, fingerprint, shader) = (self.last_id, fingerprint(text.as_bytes()), OnceCell::new());
        let module = Rc::new(Module { text: text.into(), wgsl, fingerprint, user_text, id, shader });
        if self.modules.insert(module.text.clone(), module.clone(), 1 + text.len() / TEXT_PER_MODULE) {
            let is_cached = |program: &Program| self.modules.contains(&program.module.text);
            self.recent = Default::default();
            self.programs.retain(&|_, program| is_cached(program));
            self.generated.retain(&|_, kernel| is_cached(&kernel.program));
            self.numbered.retain(&|_, kernel| is_cached(&kernel.program));
        }
        Ok(module)
    }

    /// `options` are `entryPoint`, `constants` and `label`.
    pub fn kernel(&mut self, module: &Rc<Module>, options: &Value, limits: &Limits) -> Result<Kernel> {
        options.allow_only(&["entryPoint", "constants", "label"])?;
        let entry_point = match (options.optional("entryPoint", Value::text)?, &module.wgsl.entry_points()[..]) {
            (Some(name), _) | (None, &[name]) => name,
            (None, []) => fail!(InvalidArgument, "the module has no @compute entry point"),
            (None, names) => fail!(InvalidArgument, "name one of the module's entry points: {}", names.join(", ")),
        };
        let label: Rc<str> = options.optional("label", Value::text)?.unwrap_or(entry_point).into();
        let program = self.program(module, entry_point, options.required("constants", Value::fields)?, limits);
        Ok(Kernel { program: program.map_err(|error| error.within(format_args!("kernel \"{label}\"")))?, label })
    }

    fn program(
        &mut self,
        module: &Rc<Module>,
        entry_point: &str,
        constants: &[(Rc<str>, Value)],
        limits: &Limits,
    ) -> Result<Rc<Program>> {
        let entry =
            module.wgsl.reflect(entry_point, constants).map_err(|error| module.user_text.locate_error(error))?;
        let mut settings: Vec<String> = Vec::new();
        for (name, value) in &entry.pipeline_constants {
            let setting = format!("{name}={}", value.to_bits());
            settings.insert(settings.partition_point(|earlier| *earlier < setting), setting);
        }
        let key: Rc<str> = format!("{} {entry_point} {}", module.id, settings.join(" ")).into();
        if let Some(program) = self.programs.get(&key) {
            return Ok(program);
        }
        let program = Rc::new(Program::new(module.clone(), entry, limits)?);
        self.programs.insert(key, program.clone(), 1);
        Ok(program)
    }

    pub fn generated(&mut self, key: &str) -> Option<Kernel> {
        self.generated.get(key)
    }

    pub fn remember_generated(&mut self, key: &str, kernel: Kernel) {
        self.generated.insert(key.into(), kernel, 1);
    }

    pub fn number(&mut self, kernel: Kernel) -> u64 {
        self.last_id += 1;
        self.numbered.insert(self.last_id, kernel, 1);
        self.last_id
    }

    pub fn numbered(&mut self, number: u64) -> Option<Kernel> {
        let recent = &mut self.recent[number as usize % 16];
        if !matches!(recent, Some((known, _)) if *known == number) {
            *recent = Some((number, self.numbered.get(&number)?));
        }
        recent.as_ref().map(|(_, kernel)| kernel.clone())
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
