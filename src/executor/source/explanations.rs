//! naga's validator speaks of numbered expressions, and points at where a value was made. For the usual mistakes, this
//! finds the statement that misuses the value, and says what is wrong in terms of WGSL's types.

use super::ir::{each_block, offset_of};
use naga::common::wgsl::TypeContext;
use naga::front::Typifier;
use naga::proc::ResolveContext;
use naga::valid::{EntryPointError, ExpressionError, FunctionError, ValidationError};
use naga::{Expression, Function, Handle, Module, Statement};

/// Either may be unknown.
#[derive(Default)]
pub struct Explanation {
    pub offset: Option<u32>,
    pub message: Option<String>,
}

pub fn explain(refusal: &ValidationError, module: &Module) -> Explanation {
    let (function, error) = match refusal {
        ValidationError::Function { handle, source, .. } => (Some(&module.functions[*handle]), source),
        ValidationError::EntryPoint { name, source: EntryPointError::Function(source), .. } => {
            (module.entry_points.iter().find(|entry| entry.name == *name).map(|entry| &entry.function), source)
        }
        ValidationError::EntryPoint { name, source: EntryPointError::ForbiddenStageOperations, .. } => {
            let examples =
                "`textureSample`, derivatives and `discard` are for fragment shaders, and barriers for compute";
            return Explanation {
                offset: None,
                message: Some(format!("`{name}` uses what its stage cannot: {examples}")),
            };
        }
        _ => return Explanation::default(),
    };
    function.map(|function| Explainer { module, function }.explain(error)).unwrap_or_default()
}

struct Explainer<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl Explainer<'_> {
    fn explain(&self, error: &FunctionError) -> Explanation {
        let (offset, message) = match *error {
            FunctionError::Expression { handle, ref source } => {
                let offset = offset_of(self.function.expressions.get_span(handle));
                return Explanation { offset, message: self.of_expression(source) };
            }
            FunctionError::InvalidIfType(given) => (
                self.find(|it| matches!(*it, Statement::If { condition, .. } if condition == given)),
                format!("a condition must be a bool, not {}", self.type_of(given)),
            ),
            FunctionError::InvalidReturnType { expression, expected_ty } => {
                let expected =
                    expected_ty.map_or("nothing".into(), |ty| format!("`{}`", self.module.to_ctx().type_to_string(ty)));
                let name = self.function.name.as_deref().unwrap_or_default();
                let found =
                    expression.map_or("can end with no value".into(), |it| format!("gives {}", self.type_of(it)));
                let offset = self.find(|it| matches!(*it, Statement::Return { value } if value == expression));
                (offset, format!("`{name}` must return {expected}, but {found}"))
            }
            FunctionError::InvalidStoreTypes { pointer: to, value: given } => (
                self.find(|it| matches!(*it, Statement::Store { pointer, value } if (pointer, value) == (to, given))),
                format!("{} cannot be stored through {}", self.type_of(given), self.type_of(to)),
            ),
            FunctionError::InvalidStorePointer(to) => (
                self.find(|it| matches!(*it, Statement::Store { pointer, .. } if pointer == to)),
                format!("nothing can be stored through {}; a buffer needs `read_write`", self.type_of(to)),
            ),
            FunctionError::MissingCapability(_) => (None, "subgroup operations need `enable subgroups;`".into()),
            _ => return Explanation::default(),
        };
        Explanation { offset, message: Some(message) }
    }

    fn of_expression(&self, error: &ExpressionError) -> Option<String> {
        Some(match *error {
            ExpressionError::InvalidBinaryOperandTypes { lhs_expr, rhs_expr, .. } => {
                format!("this operator cannot take {} and {}", self.type_of(lhs_expr), self.type_of(rhs_expr))
            }
            ExpressionError::InvalidUnaryOperandType(_, given) => {
                format!("this operator cannot take {}", self.type_of(given))
            }
            ExpressionError::InvalidIndexType(given) => {
                format!("an index must be an i32 or a u32, not {}", self.type_of(given))
            }
            ExpressionError::InvalidImageCoordinateType(_, given) => {
                format!("this call cannot take coordinates of the type {}", self.type_of(given))
            }
            ExpressionError::NegativeIndex(_) => "this index is negative".into(),
            ExpressionError::IndexOutOfBounds(_, index) => format!("the index {index} is out of bounds"),
            ExpressionError::InvalidPointerType(given) => {
                format!("{} cannot be loaded whole; a function that takes a pointer needs `&`", self.type_of(given))
            }
            _ => return None,
        })
    }

    /// The offset of the first such statement in the text.
    fn find(&self, is_wanted: impl Fn(&Statement) -> bool) -> Option<u32> {
        let mut offsets = Vec::new();
        each_block(&mut self.function.body.clone(), |block| {
            offsets.extend(block.span_iter().filter(|(it, _)| is_wanted(it)).filter_map(|(_, span)| offset_of(*span)));
        });
        offsets.into_iter().min()
    }

    fn type_of(&self, expression: Handle<Expression>) -> String {
        let Function { local_variables, arguments, expressions, .. } = self.function;
        let (mut types, context) =
            (Typifier::new(), ResolveContext::with_locals(self.module, local_variables, arguments));
        match types.grow(expression, expressions, &context) {
            Ok(()) => format!("`{}`", self.module.to_ctx().type_resolution_to_string(&types[expression])),
            Err(_) => "this value".into(),
        }
    }
}
