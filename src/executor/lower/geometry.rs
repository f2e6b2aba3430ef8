//! The built-in functions whose results mix their arguments' components. Each follows the specification's formula.

use super::code::{Code, Data, Operand, Operands, single};
use super::formulas::{self, formula};
use crate::error::Result;
use crate::fail;
use crate::wgsl::Kind;
use naga::MathFunction::{self, *};

impl Code {
    pub fn geometric(&mut self, function: MathFunction, arguments: &[Data]) -> Result<Operands> {
        let argument = |place: usize| arguments.get(place).map_or(&[][..], |argument| &argument.scalars);
        let (a, b, c) = (argument(0), argument(1), argument(2));
        let columns = arguments[0].ty.part_count() as usize;
        Ok(match function {
            Dot => single(self.dot(arguments[0].kind(), a, b)),
            Length => single(self.length(a)),
            Distance => {
                let difference = self.each(formulas::subtract(Kind::F32), &[a, b]);
                single(self.length(&difference))
            }
            Normalize => {
                let length = self.length(a);
                self.each(formula!(|x: f32, length: f32| x / length), &[a, &[length]])
            }
            Cross => {
                let turned = |vector: &[Operand], by: usize| [0, 1, 2].map(|place| vector[(place + by) % 3]);
                let difference = formula!(|a: f32, b: f32, c: f32, d: f32| a * b - c * d);
                self.each(difference, &[&turned(a, 1), &turned(b, 2), &turned(a, 2), &turned(b, 1)])
            }
            FaceForward => {
                let facing = self.dot(Kind::F32, b, c);
                self.each(formula!(|x: f32, facing: f32| if facing < 0.0 { x } else { -x }), &[a, &[facing]])
            }
            Reflect => {
                let cosine = self.dot(Kind::F32, b, a);
                self.each(
                    formula!(|ray: f32, normal: f32, cosine: f32| ray - 2.0 * cosine * normal),
                    &[a, b, &[cosine]],
                )
            }
            Refract => self.refract(a, b, c[0]),
            Transpose => {
                let rows = a.len() / columns;
                (0..rows).flat_map(|row| a[row..].iter().step_by(rows).copied()).collect()
            }
            Determinant => single(self.determinant(a, columns)),
            _ => fail!(Unsupported, "the CPU backend lacks this built-in function"),
        })
    }

    fn length(&mut self, vector: &[Operand]) -> Operand {
        if let [_] = vector {
            return self.compute(formula!(|x: f32| x.abs()), vector);
        }
        let square = self.dot(Kind::F32, vector, vector);
        self.compute(formula!(|x: f32| x.sqrt()), &[square])
    }

    fn refract(&mut self, ray: &[Operand], normal: &[Operand], ratio: Operand) -> Operands {
        let cosine = self.dot(Kind::F32, normal, ray);
        let k = formula!(|ratio: f32, cosine: f32| 1.0 - ratio * ratio * (1.0 - cosine * cosine));
        let k = self.compute(k, &[ratio, cosine]);
        let bend = formula!(|ratio: f32, cosine: f32, k: f32| ratio * cosine + k.sqrt());
        let bend = self.compute(bend, &[ratio, cosine, k]);
        let bent = formula!(|ray: f32, normal: f32, ratio: f32, bend: f32| ratio * ray - bend * normal);
        let bent = self.each(bent, &[ray, normal, &[ratio], &[bend]]);
        // Where k is negative, the whole ray is reflected.
        self.each(formula!(|x: f32, k: f32| if k < 0.0 { 0.0 } else { x }), &[&bent, &[k]])
    }

    /// By expansion along the first column.
    fn determinant(&mut self, matrix: &[Operand], size: usize) -> Operand {
        let (first_column, rest) = matrix.split_at(size);
        if rest.is_empty() {
            return first_column[0];
        }
        let mut terms = Operands::new();
        for (row, factor) in first_column.iter().enumerate() {
            let minor: Vec<Operand> = (0..rest.len()).filter(|at| at % size != row).map(|at| rest[at]).collect();
            let minor = self.determinant(&minor, size - 1);
            let term = if row % 2 == 0 { formulas::multiply(Kind::F32) } else { formula!(|a: f32, b: f32| -a * b) };
            terms.push(self.compute(term, &[*factor, minor]));
        }
        self.fold(formulas::add(Kind::F32), &terms)
    }
}
