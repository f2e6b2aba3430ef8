//! Has naga validate a module, as near as it can to how a browser would.

use super::ir::{each_block, functions_of, offset_of};
use super::refusals::of_validator;
use super::stores::check_stores;
use crate::error;
use crate::wgsl::Fault;
use naga::front::Typifier;
use naga::proc::{ResolveContext, TypeResolution};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{
    AddressSpace, Arena, Block, Expression, Function, Handle, ImageClass, Module, Override, Span, Statement, Type,
    TypeInner, UniqueArena,
};

pub fn validate(module: &Module, text: &str, has_subgroups: bool) -> Result<(), Fault> {
    // Layouts are the packer's, as naga forgets an `@align` that raises a nested struct's alignment. A barrier that
    // not all threads reach is found as the kernel runs.
    let flags = ValidationFlags::all() - ValidationFlags::STRUCT_LAYOUTS - ValidationFlags::CONTROL_FLOW_UNIFORMITY;
    let mut capabilities = Capabilities::default()
        | Capabilities::LINEAR_INTERPOLATION
        | Capabilities::SHADER_FLOAT16
        | Capabilities::STORAGE_TEXTURE_16BIT_NORM_FORMATS
        | Capabilities::TEXTURE_EXTERNAL
        // naga gives `frexp` of an f16 an exponent of this type. No text can name it.
        | Capabilities::SHADER_INT16;
    capabilities.set(Capabilities::SUBGROUP, has_subgroups);
    let mut copy = module.clone();
    for function in functions_of(&mut copy.functions, &mut copy.entry_points) {
        check_stores(module, function, text)?;
    }
    replace_parameters(module, &mut copy)?;
    // naga refuses subgroup ids in a workgroup of several dimensions, which WGSL allows.
    for size in copy.entry_points.iter_mut().flat_map(|entry| &mut entry.workgroup_size[1..]) {
        *size = 1.min(*size);
    }
    for function in functions_of(&mut copy.functions, &mut copy.entry_points) {
        drop_unreachable_returns(function);
        hide_values_of_lets(function, module, &mut copy.types, &mut copy.overrides);
    }
    Validator::new(flags, capabilities).validate(&copy).map(drop).map_err(|refusal| of_validator(&refusal, &copy, text))
}

/// naga puts a bare `return` after a loop that only a `return` can end, and then finds that it lacks a value.
fn drop_unreachable_returns(function: &mut Function) {
    each_block(&mut function.body, |block| {
        if let [.., Statement::Loop { body, break_if: None, .. }, Statement::Return { value: None }] = &block[..]
            && !has_break(body)
        {
            block.cull(block.len() - 1..);
        }
    });
}

fn has_break(block: &Block) -> bool {
    let mut reachable = block.iter().take_while(|it| !matches!(it, Statement::Return { .. }));
    reachable.any(|statement| match statement {
        Statement::Block(inner) => has_break(inner),
        Statement::If { accept, reject, .. } => has_break(accept) || has_break(reject),
        other => matches!(other, Statement::Break),
    })
}

/// naga looks through `let d = 0;` and refuses `x / d`, even under a guard. But in WGSL a `let` is never a constant.
/// So each such value becomes an override, which the validator does not look through.
fn hide_values_of_lets(
    function: &mut Function,
    module: &Module,
    types: &mut UniqueArena<Type>,
    overrides: &mut Arena<Override>,
) {
    for &handle in function.named_expressions.keys() {
        let inner = match function.expressions[handle] {
            Expression::Literal(literal) => literal.ty_inner(),
            Expression::Constant(constant) => module.types[module.constants[constant].ty].inner.clone(),
            _ => continue,
        };
        if matches!(inner, TypeInner::Scalar(_)) {
            let ty = types.insert(Type { name: None, inner }, Span::UNDEFINED);
            let hidden = Override { name: Some(format!("let {}", overrides.len())), id: None, ty, init: None };
            function.expressions[handle] = Expression::Override(overrides.append(hidden, Span::UNDEFINED));
        }
    }
}

/// The variable that stands in for a parameter of this type, if naga needs one: its type and its address space.
fn variable_for(module: &Module, parameter: Handle<Type>) -> Option<(Handle<Type>, AddressSpace)> {
    match module.types[parameter].inner {
        TypeInner::Pointer { space: AddressSpace::Function | AddressSpace::Private, .. } => None,
        TypeInner::Pointer { base, space } => Some((base, space)),
        TypeInner::Image { class: ImageClass::Storage { .. }, .. } => Some((parameter, AddressSpace::Handle)),
        _ => None,
    }
}

/// naga refuses parameters that point into buffers or workgroup memory, and storage textures that are written through
/// a parameter. WGSL allows both. So in the copy that naga validates, each such parameter is a `u32`, and its uses
/// refer to a variable of the right type.
fn replace_parameters(module: &Module, copy: &mut Module) -> Result<(), Fault> {
    let number = Type { name: None, inner: TypeInner::Scalar(naga::Scalar::U32) };
    let number = copy.types.insert(number, Span::UNDEFINED);
    for function in functions_of(&mut copy.functions, &mut copy.entry_points) {
        pass_numbers(module, function)?;
        for (_, expression) in function.expressions.iter_mut() {
            let Expression::FunctionArgument(place) = *expression else { continue };
            let Some((ty, space)) = variable_for(module, function.arguments[place as usize].ty) else { continue };
            let binding = naga::ResourceBinding { group: u32::MAX, binding: copy.global_variables.len() as u32 };
            let variable = naga::GlobalVariable {
                name: None,
                space,
                binding: (space != AddressSpace::WorkGroup).then_some(binding),
                ty,
                init: None,
                memory_decorations: naga::MemoryDecorations::empty(),
            };
            *expression = Expression::GlobalVariable(copy.global_variables.append(variable, Span::UNDEFINED));
        }
        function.arguments.iter_mut().filter(|it| variable_for(module, it.ty).is_some()).for_each(|it| it.ty = number);
    }
    Ok(())
}

/// Has the function's calls pass a number for each such parameter. naga then never sees the real arguments, so their
/// types are checked here.
fn pass_numbers(module: &Module, function: &mut Function) -> Result<(), Fault> {
    let zero = function.expressions.append(Expression::Literal(naga::Literal::U32(0)), Span::UNDEFINED);
    let context = ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
    let (mut types, mut outcome) = (Typifier::new(), Ok(()));
    each_block(&mut function.body, |block| {
        for (statement, span) in block.span_iter_mut() {
            let Statement::Call { function: callee, arguments, .. } = statement else { continue };
            let pairs = arguments.iter_mut().zip(&module.functions[*callee].arguments);
            for (argument, parameter) in pairs.filter(|(_, parameter)| variable_for(module, parameter.ty).is_some()) {
                let fits = types.grow(zero, &function.expressions, &context).is_ok()
                    && module.compare_types(&types[*argument], &TypeResolution::Handle(parameter.ty));
                if !fits {
                    let name = parameter.name.as_deref().unwrap_or_default();
                    let offset = span.as_ref().and_then(|span| offset_of(**span)).unwrap_or(0);
                    outcome = Err(Fault { offset, error: error!(Compile, "`{name}` takes another type") });
                }
                *argument = zero;
            }
        }
    });
    outcome
}
