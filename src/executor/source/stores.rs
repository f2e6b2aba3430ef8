//! Two mistakes in an assignment that naga's validator misses, or takes for a gap of its own.

use super::ir::{each_block, offset_of};
use super::refusals::word_at;
use crate::error;
use crate::error::Error;
use crate::wgsl::Fault;
use naga::common::wgsl::TypeContext;
use naga::front::Typifier;
use naga::proc::ResolveContext;
use naga::{Function, Module, Statement, TypeInner};

pub fn check_stores(module: &Module, function: &mut Function, text: &str) -> Result<(), Fault> {
    let context = ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
    let (mut types, mut outcome) = (Typifier::new(), Ok(()));
    each_block(&mut function.body, |block| {
        for (statement, &span) in block.span_iter() {
            let (&Statement::Store { pointer, value }, Some(offset)) = (statement, offset_of(span)) else { continue };
            // The validator reports an expression that has no type.
            if types.grow(pointer.max(value), &function.expressions, &context).is_err() {
                continue;
            }
            let (pointer, value) = (types.get(pointer, &module.types), types.get(value, &module.types));
            if let Some(error) = mistake_in(module, pointer, value, word_at(text, offset)) {
                outcome = Err(Fault { offset, error });
            }
        }
    });
    outcome
}

fn mistake_in(module: &Module, pointer: &TypeInner, value: &TypeInner, first_word: &str) -> Option<Error> {
    let types = &module.types;
    if pointer.is_atomic_pointer(types) {
        // naga makes the same statement of an assignment and of `atomicStore`.
        return (first_word != "atomicStore")
            .then(|| error!(Compile, "an atomic cannot be assigned; use `atomicStore`"));
    }
    let target = pointer.pointer_base_type()?;
    if !value.is_abstract(types) || value.automatically_converts_to(target.inner_with(types), types).is_some() {
        return None;
    }
    let target = module.to_ctx().type_resolution_to_string(&target);
    Some(error!(Compile, "this assignment needs a value of the type `{target}`"))
}
