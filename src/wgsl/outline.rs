//! All that a module offers to its callers, whatever values its overrides get. Each list is in source order.

use super::evaluator::{Evaluator, Meaning};
use super::fault::{Fault, Outcome};
use super::module::{Module, Role};
use super::resource::{Resource, resource_of};
use super::scalar::Kind;
use super::syntax::Form;
use super::types::Type;
use crate::error::Code;
use std::rc::Rc;

/// Finding the line of each takes a pass over the text.
const MAX_UNSUPPORTED: usize = 20;

#[derive(Default)]
pub struct Outline<'a> {
    /// Those that a buffer can hold.
    pub structs: Vec<(&'a str, Rc<Type>)>,
    /// The resource is None where Sluice cannot read its type.
    pub bindings: Vec<(&'a str, Option<Resource>)>,
    /// The kind is None where it comes from a default that Sluice cannot evaluate.
    pub overrides: Vec<(&'a str, Option<Kind>)>,
    pub entry_points: Vec<EntryPointOutline<'a>>,
    /// The first reasons why `kernel` will refuse some entry points whose WGSL may well be right.
    pub unsupported: Vec<Fault>,
}

pub struct EntryPointOutline<'a> {
    pub name: &'a str,
    pub bindings: Vec<&'a str>,
    /// The overrides that it uses and that have no default.
    pub needs: Vec<&'a str>,
}

impl Module {
    /// Fails only for a binding that an entry point uses, as `reflect` would.
    pub(crate) fn outline(&self) -> Outcome<Outline<'_>> {
        let (mut outline, mut evaluator) = (Outline::default(), Evaluator::new(self));
        for (index, declaration) in self.declarations.iter().enumerate() {
            let name = &*declaration.name;
            match declaration.role {
                Role::Type if self.syntax_of(index)?.1.form == Form::Struct => match evaluator.meaning_of(index) {
                    Ok(Meaning::Type(ty)) if !ty.has_bool => outline.structs.push((name, ty)),
                    _ => {}
                },
                Role::Resource => {
                    let (tokens, syntax) = self.syntax_of(index)?;
                    outline.bindings.push((name, resource_of(&mut evaluator, &tokens, &syntax).ok()));
                }
                Role::Override { .. } => outline.overrides.push((name, evaluator.kind_of_override(index))),
                Role::ComputeEntryPoint => {
                    let mut used = self.used_by(index);
                    used.sort_unstable();
                    match evaluator.bindings(&used) {
                        Err(fault) if fault.error.code() == Code::Unsupported => outline.unsupported.push(fault),
                        bindings => drop(bindings?),
                    }
                    let bindings = self.names_among(&used, Role::Resource);
                    let needs = self.names_among(&used, Role::Override { has_default: false });
                    outline.entry_points.push(EntryPointOutline { name, bindings, needs });
                }
                _ => {}
            }
        }
        outline.unsupported.sort_by_key(|fault| fault.offset);
        outline.unsupported.dedup_by_key(|fault| fault.offset);
        outline.unsupported.truncate(MAX_UNSUPPORTED);
        Ok(outline)
    }

    fn names_among(&self, indices: &[usize], role: Role) -> Vec<&str> {
        let declarations = indices.iter().map(|&index| &self.declarations[index]);
        declarations.filter(|found| found.role == role).map(|found| &*found.name).collect()
    }
}

impl Evaluator<'_> {
    fn kind_of_override(&mut self, index: usize) -> Option<Kind> {
        let (tokens, syntax) = self.module.syntax_of(index).ok()?;
        self.override_kind(&tokens, &syntax).ok()?
    }
}
