//! Lowers expressions. naga lists each after its operands, so this does not recurse further than to a constant.

use super::code::{CHEAP, Data, Operand, Operands, ZERO, single};
use super::formulas;
use super::function::{FunctionLowering, Value};
use super::pointers::Pointer;
use super::types::{kind_of, kind_of_scalar, offset_of_part};
use crate::error::Result;
use crate::executor::program::Action;
use crate::executor::source::offset_of;
use crate::wgsl::{Kind, Shape, Type};
use crate::{error, fail};
use naga::proc::{ResolveContext, TypeResolution};
use naga::{Expression, Handle, Literal, RelationalFunction};
use std::rc::Rc;

impl FunctionLowering<'_, '_> {
    pub fn value(&mut self, handle: Handle<Expression>) -> Result<Value> {
        if let Some(known) = &self.values[handle.index()] {
            return Ok(known.clone());
        }
        let outer_site = self.code.site;
        self.code.site = offset_of(self.expressions.get_span(handle)).unwrap_or(outer_site);
        self.code.formula_cost = CHEAP;
        let value = self.lower_expression(handle)?;
        self.shared.check_length(self.code.instructions.len())?;
        self.code.site = outer_site;
        Ok(self.values[handle.index()].insert(value).clone())
    }

    pub fn data(&mut self, handle: Handle<Expression>) -> Result<Data> {
        let Value::Data(data) = self.value(handle)? else { fail!(Compile, "expected a value") };
        Ok(data)
    }

    /// The pointer, and whether it leads to an atomic.
    pub fn pointer(&mut self, handle: Handle<Expression>) -> Result<(Pointer, bool)> {
        let Value::Pointer(pointer) = self.value(handle)? else { fail!(Compile, "expected a pointer") };
        let types = &self.shared.source.module.types;
        Ok((pointer, self.resolve(handle)?.inner_with(types).is_atomic_pointer(types)))
    }

    pub fn resolve(&mut self, handle: Handle<Expression>) -> Result<TypeResolution> {
        let naga::Function { local_variables, arguments, .. } = self.function;
        let context = ResolveContext::with_locals(&self.shared.source.module, local_variables, arguments);
        // Each call takes a pass over the expressions, so the first works out the types of them all.
        let last = self.expressions.iter().next_back().map_or(handle, |(last, _)| last);
        self.types.grow(last, self.expressions, &context).map_err(|refusal| error!(Compile, "{refusal}"))?;
        Ok(self.types[handle].clone())
    }

    fn type_of(&mut self, handle: Handle<Expression>) -> Result<Rc<Type>> {
        match self.resolve(handle)? {
            TypeResolution::Handle(ty) => self.shared.ty(ty),
            TypeResolution::Value(inner) => self.shared.unnamed_type(&inner),
        }
    }

    /// For the expressions that stand for a statement's result.
    pub fn define(&mut self, handle: Handle<Expression>, scalars: Operands) -> Result<()> {
        self.values[handle.index()] =
            Some(Value::Data(Data { ty: self.type_of(handle)?, scalars: scalars[..].into() }));
        Ok(())
    }

    fn lower_expression(&mut self, handle: Handle<Expression>) -> Result<Value> {
        Ok(match self.expressions[handle] {
            Expression::Constant(constant) => {
                Value::Data(self.shared.constants[self.shared.source.module.constants[constant].init.index()].clone())
            }
            Expression::Override(declared) => Value::Data(self.shared.override_value(declared)?),
            Expression::FunctionArgument(place) => self.parameters[place as usize].clone(),
            Expression::GlobalVariable(variable) => self.shared.global(variable)?,
            Expression::LocalVariable(variable) => Value::Pointer(self.locals[variable.index()].clone()),
            Expression::AccessIndex { base, index } => self.part(base, Operand::Constant(index), false)?,
            Expression::Access { base, index } => {
                let index = self.data(index)?;
                self.part(base, index.scalars[0], index.kind() == Kind::I32)?
            }
            _ => {
                let ty = self.type_of(handle)?;
                let count = self.shared.count_scalars(&ty)?;
                Value::Data(Data { scalars: self.scalars_of(handle, &ty, count as usize)?[..].into(), ty })
            }
        })
    }

    fn part(&mut self, base: Handle<Expression>, index: Operand, is_signed: bool) -> Result<Value> {
        let whole = match self.value(base)? {
            Value::Pointer(pointer) => return Ok(Value::Pointer(self.pointer_to_part(pointer, index, is_signed)?)),
            Value::Data(whole) => whole,
            Value::Handle(_) => fail!(Compile, "a texture or a sampler has no parts"),
        };
        if let Operand::Constant(index) = index
            && let Some(ty) = whole.ty.part(index.into()).cloned()
        {
            let (start, count) = (offset_of_part(&whole.ty, index) / 4, self.shared.count_scalars(&ty)?);
            return Ok(Value::Data(Data { ty, scalars: whole.scalars[start as usize..][..count as usize].into() }));
        }
        let Some(ty) = whole.ty.part(0).cloned() else { fail!(Compile, "this cannot be indexed") };
        self.shared.count_scalars(&whole.ty)?;
        if self.is_constant() {
            // An override's index is out of bounds. That is valid where the other side of a `&&` has decided already.
            return Ok(Value::Data(Data { scalars: vec![ZERO; (ty.size / 4) as usize].into(), ty }));
        }
        let inputs = [&[index], &whole.scalars[..]].concat();
        let scalars = self.code.emit(Action::Pick { is_signed }, &inputs, (ty.size / 4) as u32);
        Ok(Value::Data(Data { ty, scalars: scalars[..].into() }))
    }

    fn scalars_of(&mut self, handle: Handle<Expression>, ty: &Type, count: usize) -> Result<Operands> {
        let kind = kind_of(ty);
        Ok(match self.expressions[handle] {
            Expression::Literal(literal) => single(Operand::Constant(bits_of(literal)?)),
            Expression::ZeroValue(_) => Operands::from_elem(ZERO, count),
            Expression::Splat { value, .. } => Operands::from_elem(self.data(value)?.scalars[0], count),
            Expression::Compose { ref components, .. } => {
                self.all_data(components.iter().copied())?.iter().flat_map(|it| it.scalars.iter().copied()).collect()
            }
            Expression::Swizzle { vector, pattern, .. } => {
                let vector = self.data(vector)?;
                pattern[..count].iter().map(|component| vector.scalars[*component as usize]).collect()
            }
            Expression::Load { pointer } => {
                let (pointer, is_atomic) = self.pointer(pointer)?;
                self.load(&pointer, is_atomic)?
            }
            Expression::ArrayLength(array) => {
                let (array, _) = self.pointer(array)?;
                self.array_length(array)?
            }
            Expression::Unary { op, expr } => {
                let value = self.data(expr)?;
                self.code.unary(op, &value)
            }
            Expression::Binary { op, left, right } => {
                let operands = self.all_data([left, right])?;
                let results = self.code.binary(op, &operands[0], &operands[1]);
                self.float_results(ty, results, &operands)
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let arguments = self.all_data([Some(arg), arg1, arg2, arg3].into_iter().flatten())?;
                let results = self.code.builtin(fun, &arguments)?;
                self.float_results(ty, results, &arguments)
            }
            Expression::Select { condition, accept, reject } => {
                let all = self.all_data([reject, accept, condition])?;
                match all[2].number() {
                    Some(known) => all[known as usize].scalars[..].into(),
                    None => self.code.each(formulas::SELECT, &[&all[0].scalars, &all[1].scalars, &all[2].scalars]),
                }
            }
            Expression::Relational { fun: fun @ (RelationalFunction::All | RelationalFunction::Any), argument } => {
                let combine = if fun == RelationalFunction::All { formulas::AND } else { formulas::OR };
                let argument = self.data(argument)?;
                single(self.code.fold(combine, &argument.scalars))
            }
            Expression::As { expr, target } => {
                let value = self.data(expr)?;
                let converted = self.code.convert(&value, kind_of_scalar(target)?);
                self.code.rounded(kind, converted)
            }
            Expression::Bitcast { expr, .. } => {
                let value = self.data(expr)?;
                self.code.bitcast(&value, kind)
            }
            ref other => self.texture_expression(other)?,
        })
    }

    fn all_data(&mut self, handles: impl IntoIterator<Item = Handle<Expression>>) -> Result<Vec<Data>> {
        handles.into_iter().map(|handle| self.data(handle)).collect()
    }

    /// Rounds the results of arithmetic that are f16, and has those that are floats checked for a new NaN.
    fn float_results(&mut self, ty: &Type, mut results: Operands, operands: &[Data]) -> Operands {
        // Only `frexp` gives a value of two kinds, and its floats come first.
        let floats = if let (None, Shape::Struct(pair)) = (ty.kind, &ty.shape) { &pair.members[0].ty } else { ty };
        let Some(kind) = floats.kind.filter(|kind| kind.is_float()) else { return results };
        let count = (floats.size / 4) as usize;
        let rounded = self.code.rounded(kind, results[..count].into());
        results[..count].copy_from_slice(&rounded);
        if self.shared.settings.checks.nan && !self.is_constant() {
            let operands = operands.iter().filter(|it| it.kind().is_float()).flat_map(|it| it.scalars.iter().copied());
            let inputs: Vec<Operand> = rounded.into_iter().chain(operands).collect();
            self.code.emit(Action::CheckNan { results: count }, &inputs, 0);
        }
        results
    }
}

fn bits_of(literal: Literal) -> Result<u32> {
    Ok(match literal {
        Literal::F32(value) => value.to_bits(),
        Literal::F16(value) => value.to_f32().to_bits(),
        Literal::U32(value) => value,
        Literal::I16(value) => i32::from(value).cast_unsigned(),
        Literal::I32(value) => value.cast_unsigned(),
        Literal::Bool(value) => value.into(),
        _ => fail!(Unsupported, "the CPU backend has no literals of this type"),
    })
}
