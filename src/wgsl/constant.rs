//! Constant values. Composites share their parts, and are zeroed and converted only as parts are taken out.

use super::scalar::{Kind, Scalar};
use super::types::{Class, Shape, Type};
use crate::error::Result;
use crate::{error, fail};
use std::rc::Rc;

#[derive(Clone)]
pub enum Constant {
    Scalar(Scalar),
    /// With no parts, the type's zero value. Parts are shallower than the type, which bounds the depth of a drop.
    Composite(Rc<Type>, Rc<Vec<Constant>>),
}

impl Constant {
    pub fn zero(ty: &Rc<Type>) -> Constant {
        match ty.shape {
            Shape::Scalar(kind) => Constant::Scalar(Scalar::wrapping(kind, 0)),
            _ => Constant::Composite(ty.clone(), Rc::default()),
        }
    }

    /// A scalar from one lane, a vector from more.
    pub fn from_lanes(lanes: &[Scalar]) -> Result<Constant> {
        match lanes {
            [scalar] => Ok(Constant::Scalar(*scalar)),
            [first, ..] if lanes.len() <= 4 => {
                let parts = lanes.iter().map(|&lane| Constant::Scalar(lane)).collect();
                Ok(Constant::Composite(Type::vector(first.kind, lanes.len() as u64)?, Rc::new(parts)))
            }
            _ => fail!(Compile, "a vector has 2 to 4 components"),
        }
    }

    pub fn ty(&self) -> Rc<Type> {
        match self {
            Constant::Scalar(scalar) => Type::scalar(scalar.kind),
            Constant::Composite(ty, _) => ty.clone(),
        }
    }

    pub fn kind(&self) -> Option<Kind> {
        match self {
            Constant::Scalar(scalar) => Some(scalar.kind),
            Constant::Composite(ty, _) => ty.kind,
        }
    }

    pub fn scalar(&self) -> Result<Scalar> {
        if let Constant::Scalar(scalar) = self { Ok(*scalar) } else { fail!(Compile, "expected a scalar") }
    }

    pub fn integer(&self) -> Result<i64> {
        match self.scalar()? {
            scalar if scalar.kind.is_integer() => Ok(scalar.int),
            scalar => fail!(Compile, "expected an integer, found {}", scalar.kind.name()),
        }
    }

    /// The components of a scalar or a vector.
    pub fn lanes(&self) -> Result<Vec<Scalar>> {
        let Constant::Composite(ty, _) = self else { return Ok(vec![self.scalar()?]) };
        match ty.as_sequence().map(|sequence| sequence.class) {
            Some(Class::Vector) => (0..ty.part_count() as i64).map(|lane| self.part(lane)?.scalar()).collect(),
            Some(Class::Matrix) => fail!(Unsupported, "Sluice does not evaluate operations on matrices"),
            _ => fail!(Compile, "expected a scalar or a vector"),
        }
    }

    pub fn coerce(&self, to: &Rc<Type>) -> Result<Constant> {
        match (self, &to.shape) {
            (Constant::Scalar(scalar), Shape::Scalar(kind)) => scalar.coerce(*kind).map(Constant::Scalar),
            (Constant::Composite(from, parts), _) if from.depth == to.depth && from.part_count() == to.part_count() => {
                Ok(Constant::Composite(to.clone(), parts.clone()))
            }
            _ => fail!(Compile, "this value does not have the expected type"),
        }
    }

    pub fn part(&self, index: i64) -> Result<Constant> {
        let Constant::Composite(ty, parts) = self else { fail!(Compile, "a scalar has no parts") };
        let part_type = ty.part(index as u64).ok_or_else(|| error!(Compile, "index {index} is out of bounds"))?;
        parts.get(index as usize).map_or_else(|| Ok(Constant::zero(part_type)), |part| part.coerce(part_type))
    }

    /// A struct's member, or a swizzle.
    pub fn member(&self, name: &str) -> Result<Constant> {
        let missing = || error!(Compile, "this value has no member `{name}`");
        if let Shape::Struct(structure) = &self.ty().shape {
            return self.part(structure.position(name).ok_or_else(missing)? as i64);
        }
        let mut lanes = Vec::new();
        for letter in name.bytes() {
            let lane = b"xyzwrgba".iter().position(|&known| known == letter).ok_or_else(missing)?;
            lanes.push(self.part(lane as i64 % 4)?.scalar()?);
        }
        Constant::from_lanes(&lanes)
    }

    /// Applies `operation` lane by lane. A scalar among vectors goes to every lane.
    pub fn zip(operands: &[Constant], operation: &dyn Fn(&[Scalar]) -> Result<Scalar>) -> Result<Constant> {
        let (mut columns, mut width) = (Vec::new(), 1);
        for operand in operands {
            let lanes = operand.lanes()?;
            width = width.max(lanes.len());
            columns.push(lanes);
        }
        let mut results = Vec::new();
        for lane in 0..width {
            let mut row = Vec::new();
            for column in &columns {
                let scalar = column.get(if column.len() == 1 { 0 } else { lane });
                row.push(*scalar.ok_or_else(|| error!(Compile, "these vectors differ in size"))?);
            }
            results.push(operation(&row)?);
        }
        Constant::from_lanes(&results)
    }

    pub fn binary(self, operator: u8, right: Constant) -> Result<Constant> {
        if let (Constant::Scalar(left), Constant::Scalar(right)) = (&self, &right) {
            return left.binary(operator, *right).map(Constant::Scalar);
        }
        Constant::zip(&[self, right], &|pair| pair[0].binary(operator, pair[1]))
    }

    /// `T(arguments)`.
    pub fn construct(ty: &Rc<Type>, arguments: &[Constant]) -> Result<Constant> {
        let mut parts = Vec::new();
        match (&ty.shape, arguments) {
            (_, []) => return Ok(Constant::zero(ty)),
            (Shape::Scalar(kind), [argument]) => return argument.scalar()?.cast(*kind).map(Constant::Scalar),
            (Shape::Sequence(vector), _) if vector.class == Class::Vector => {
                for argument in arguments {
                    for lane in argument.lanes()? {
                        parts.push(Constant::construct(&vector.element, &[Constant::Scalar(lane)])?);
                    }
                }
                if let [lone] = &parts[..] {
                    parts.resize(ty.part_count() as usize, lone.clone());
                }
            }
            (Shape::Sequence(matrix), [whole @ Constant::Composite(..)]) if matrix.class == Class::Matrix => {
                for column in 0..ty.part_count() {
                    parts.push(Constant::construct(&matrix.element, &[whole.part(column as i64)?])?);
                }
            }
            (Shape::Sequence(matrix), [Constant::Scalar(_), ..]) if matrix.class == Class::Matrix => {
                for column in arguments.chunks(matrix.element.part_count() as usize) {
                    parts.push(Constant::construct(&matrix.element, column)?);
                }
            }
            _ => {
                for (index, argument) in arguments.iter().enumerate() {
                    parts.push(ty.part(index as u64).map_or_else(|| Ok(argument.clone()), |to| argument.coerce(to))?);
                }
            }
        }
        if parts.len() as u64 != ty.part_count() {
            fail!(Compile, "expected {} values, found {}", ty.part_count().max(1), parts.len());
        }
        Ok(Constant::Composite(ty.clone(), Rc::new(parts)))
    }
}

/// For a name such as `vec3f` or `mat2x3`: the rows, the columns of a matrix, and the suffix.
pub fn dimensions(name: &str) -> Option<(u64, Option<u64>, &[u8])> {
    let number = |digit: &u8| u64::from(digit - b'0');
    match name.as_bytes() {
        [b'v', b'e', b'c', rows @ b'2'..=b'4', suffix @ ..] => Some((number(rows), None, suffix)),
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', suffix @ ..] => {
            Some((number(rows), Some(number(columns)), suffix))
        }
        _ => None,
    }
}

pub fn vector_or_matrix(kind: Kind, rows: u64, columns: Option<u64>) -> Result<Rc<Type>> {
    let vector = Type::vector(kind, rows)?;
    if columns.is_some() { Type::sequence(Class::Matrix, vector, columns) } else { Ok(vector) }
}

/// The type that `array(..)`, `vec3(..)` or `mat2x2(..)` takes from its arguments; None for other names.
pub fn inferred_type(name: &str, arguments: &[Constant]) -> Option<Result<Rc<Type>>> {
    let widest = arguments.iter().max_by_key(|argument| argument.kind());
    if name == "array" {
        return Some(Type::sequence(Class::Array, widest?.ty(), Some(arguments.len() as u64)));
    }
    let (rows, columns, []) = dimensions(name)? else { return None };
    let least = if columns.is_some() { Kind::AbstractFloat } else { Kind::AbstractInt };
    Some(vector_or_matrix(widest.and_then(Constant::kind).unwrap_or(least).max(least), rows, columns))
}
