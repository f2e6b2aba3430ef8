//! What one entry point needs, given the values of its overrides.

use super::constant::Constant;
use super::evaluator::{Evaluator, Meaning};
use super::fault::{Outcome, fail_at};
use super::module::{Module, Role};
use super::overrides::{Override, Overrides};
use super::resource::{Resource, resource_of};
use super::resource_uses::ResourceUse;
use crate::error::{Code, Error, Result};
use crate::{error, fail};
use rustc_hash::FxHashSet;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: String,
    pub workgroup_size: [u32; 3],
    /// As WebGPU counts it: each variable rounded up to 16 bytes.
    pub workgroup_memory_bytes: u64,
    /// Those statically used, sorted by group and binding.
    pub bindings: Vec<Binding>,
    /// What the code does with textures and `buffer`s.
    pub uses: Vec<ResourceUse>,
    /// The given overrides that it uses, in the order of their declarations, keyed by `@id` where they have one.
    pub pipeline_constants: Vec<(String, f64)>,
}

#[derive(Clone, Debug)]
pub struct Binding {
    pub name: Rc<str>,
    pub group: u32,
    pub binding: u32,
    pub resource: Resource,
}

impl Module {
    pub fn reflect(&self, entry_point: &str, constants: &Overrides) -> Result<EntryPoint> {
        let entry = self.find_where(entry_point, "compute entry point", |role| role == Role::ComputeEntryPoint)?;
        let mut evaluator = Evaluator::new(self);
        for (name, value) in constants {
            let index = self.find_where(name, "override", |role| matches!(role, Role::Override { .. }))?;
            let value = value.0.clone().map_err(|error| error.within(format_args!("constant \"{name}\"")))?;
            evaluator.given.insert(index, value);
        }
        let used = self.used_by(entry);
        for &index in &used {
            let declaration = &self.declarations[index];
            if declaration.role == (Role::Override { has_default: false }) && !evaluator.given.contains_key(&index) {
                fail!(
                    InvalidArgument,
                    "the override \"{}\" has no default, so `constants` must give it",
                    declaration.name
                );
            }
        }
        evaluator.entry_point(entry, &used).map_err(|fault| fault.locate(self.text()))
    }

    /// Each override with its given value, or else its default. One that has neither is left out.
    pub fn override_values(&self, constants: &Overrides) -> Vec<(Rc<str>, Override)> {
        let mut evaluator = Evaluator::new(self);
        let given = constants.iter().filter_map(|(name, value)| Some((self.find(name)?, value.0.clone().ok()?)));
        evaluator.given.extend(given);
        let overrides = self.declarations.iter().enumerate().filter(|(_, it)| matches!(it.role, Role::Override { .. }));
        let values = overrides.filter_map(|(index, declaration)| match evaluator.meaning_of(index) {
            Ok(Meaning::Constant(Constant::Scalar(scalar))) => Some((declaration.name.clone(), Override::of(scalar))),
            _ => None,
        });
        values.collect()
    }

    fn find_where(&self, name: &str, what: &str, wanted: fn(Role) -> bool) -> Result<usize> {
        let found = self.find(name).filter(|&index| wanted(self.declarations[index].role));
        found.ok_or_else(|| unknown_name(name, what, &self.names_where(wanted)))
    }
}

fn unknown_name(name: &str, what: &str, known: &[&str]) -> Error {
    let list = if known.is_empty() { "none".into() } else { known.join(", ") };
    error!(InvalidArgument, "the module has no {what} \"{name}\"; it has {list:.1000}")
}

impl Evaluator<'_> {
    fn entry_point(&mut self, entry: usize, used: &[usize]) -> Outcome<EntryPoint> {
        let mut entry = EntryPoint {
            name: (*self.module.declarations[entry].name).into(),
            pipeline_constants: self.pipeline_constants(used)?,
            workgroup_size: self.workgroup_size(entry)?,
            workgroup_memory_bytes: self.workgroup_memory_bytes(used)?,
            bindings: self.bindings(used)?,
            uses: Vec::new(),
        };
        // The declaration of a typed buffer says all, so most kernels' bodies need not be read.
        if !entry.bindings.iter().all(|it| matches!(&it.resource, Resource::Buffer { layout, .. } if layout.is_typed()))
        {
            self.add_uses(&mut entry, used)?;
        }
        Ok(entry)
    }

    fn add_uses(&mut self, entry: &mut EntryPoint, used: &[usize]) -> Outcome<()> {
        entry.uses = self.resource_uses(used, &entry.bindings)?;
        for found in &entry.uses {
            if let ResourceUse::View { buffer, bytes } = *found
                && let Resource::Buffer { layout, .. } = &mut entry.bindings[buffer].resource
            {
                layout.make_room_for_view(bytes);
            }
        }
        Ok(())
    }

    /// WebGPU allows a value for an override that the entry point does not use, but Safari refuses it.
    fn pipeline_constants(&mut self, used: &[usize]) -> Outcome<Vec<(String, f64)>> {
        let (used, mut constants): (FxHashSet<&usize>, _) = (used.iter().collect(), Vec::new());
        for (index, value) in self.given.clone() {
            // Evaluating it checks that the value fits.
            self.meaning_of(index)?;
            if !used.contains(&index) {
                continue;
            }
            let (tokens, syntax) = self.module.syntax_of(index)?;
            let id = self.attribute(&tokens, syntax.attributes, "id")?;
            let key = id.map_or_else(|| tokens.text(syntax.name).into(), |id| id.to_string());
            constants.push((key, value.as_number()));
        }
        Ok(constants)
    }

    fn workgroup_size(&mut self, entry: usize) -> Outcome<[u32; 3]> {
        let (tokens, syntax) = self.module.syntax_of(entry)?;
        let attribute = tokens.find_attribute(syntax.attributes, "workgroup_size");
        let arguments = attribute.map(|at| tokens.split(tokens.inside(at + 1))).unwrap_or_default();
        if !(1..=3).contains(&arguments.len()) {
            fail_at!(
                tokens,
                attribute.unwrap_or(syntax.name),
                Compile,
                "an entry point needs @workgroup_size with 1 to 3 sizes"
            );
        }
        let mut size = [1; 3];
        for (side, argument) in size.iter_mut().zip(arguments) {
            *side = self.count(&tokens, argument, 1, "a workgroup size")?;
        }
        Ok(size)
    }

    fn workgroup_memory_bytes(&mut self, used: &[usize]) -> Outcome<u64> {
        let (module, mut total) = (self.module, 0u64);
        for &index in used.iter().filter(|&&index| module.declarations[index].role == Role::WorkgroupVariable) {
            let (tokens, syntax) = module.syntax_of(index)?;
            if !syntax.value.is_empty() {
                fail_at!(tokens, syntax.value.start, Compile, "a workgroup variable cannot have an initializer");
            }
            let size = match self.named(&tokens, syntax.ty) {
                Ok(Meaning::Type(ty)) if ty.runtime_array().is_none() => ty.size,
                Ok(Meaning::Bytes(size)) => size,
                Ok(_) => return Err(tokens.expected(syntax.ty.start, "a type of fixed size")),
                // It may be valid, and a launch does not need its size. The browser checks the limit.
                Err(fault) if fault.error.code() == Code::Unsupported => 0,
                Err(fault) => return Err(fault),
            };
            total = total.saturating_add(size.next_multiple_of(16));
        }
        Ok(total)
    }

    /// A resource's group and binding.
    pub fn slot(&mut self, index: usize) -> Outcome<(u32, u32)> {
        let (tokens, syntax) = self.module.syntax_of(index)?;
        let group = self.attribute(&tokens, syntax.attributes, "group")?;
        match group.zip(self.attribute(&tokens, syntax.attributes, "binding")?) {
            Some(slot) => Ok(slot),
            None => fail_at!(tokens, syntax.name, Compile, "`{}` needs @group and @binding", tokens.text(syntax.name)),
        }
    }

    pub fn bindings(&mut self, used: &[usize]) -> Outcome<Vec<Binding>> {
        let module = self.module;
        let mut resources = Vec::new();
        for &index in used.iter().filter(|&&index| module.declarations[index].role == Role::Resource) {
            let (tokens, syntax) = module.syntax_of(index)?;
            let resource = resource_of(self, &tokens, &syntax)?;
            resources.push((self.slot(index)?, index, resource));
        }
        resources.sort_unstable_by_key(|&(slot, index, _)| (slot, index));
        let mut bindings: Vec<Binding> = Vec::new();
        for ((group, binding), index, resource) in resources {
            let declaration = &module.declarations[index];
            let name = declaration.name.clone();
            if let Some(other) = bindings.last().filter(|last| (last.group, last.binding) == (group, binding)) {
                let error = error!(
                    Compile,
                    "`{}` and `{name}` are both used, and both at @group({group}) @binding({binding})", other.name
                );
                return Err(declaration.fault(error));
            }
            bindings.push(Binding { name, group, binding, resource });
        }
        Ok(bindings)
    }
}
