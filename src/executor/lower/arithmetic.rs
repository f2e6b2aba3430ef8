//! Operators and conversions on whole values.

use super::code::{Code, Data, MODERATE, Operand, Operands, single};
use super::formulas::{self, formula};
use super::types::is_matrix;
use crate::wgsl::Kind;
use naga::{BinaryOperator, UnaryOperator};

impl Code {
    pub fn unary(&mut self, operator: UnaryOperator, value: &Data) -> Operands {
        let formula = match operator {
            UnaryOperator::Negate if value.kind().is_float() => formula!(|x: f32| -x),
            UnaryOperator::Negate => formula!(|x: i32| x.wrapping_neg()),
            UnaryOperator::LogicalNot => formula!(|x: bool| !x),
            UnaryOperator::BitwiseNot => formula!(|x: u32| !x),
        };
        self.each(formula, &[&value.scalars])
    }

    pub fn binary(&mut self, operator: BinaryOperator, left: &Data, right: &Data) -> Operands {
        let has_matrix = is_matrix(&left.ty) || is_matrix(&right.ty);
        if operator == BinaryOperator::Multiply && has_matrix && left.ty.depth > 0 && right.ty.depth > 0 {
            return self.matrix_product(left, right);
        }
        if matches!(operator, BinaryOperator::Divide | BinaryOperator::Modulo) {
            self.formula_cost = MODERATE;
        }
        self.each(formulas::binary(operator, left.kind()), &[&left.scalars, &right.scalars])
    }

    /// Matrices lie column by column. A vector on the left is one row, and a vector on the right one column.
    fn matrix_product(&mut self, left: &Data, right: &Data) -> Operands {
        let shared = left.ty.part_count() as usize;
        let rows = left.scalars.len() / shared;
        let mut product = Operands::new();
        for column in right.scalars.chunks(shared) {
            for row in 0..rows {
                let row: Operands = left.scalars[row..].iter().step_by(rows).copied().collect();
                product.push(self.dot(left.kind(), &row, column));
            }
        }
        product
    }

    pub fn convert(&mut self, value: &Data, to: Kind) -> Operands {
        match formulas::conversion(value.kind(), to) {
            Some(formula) => self.each(formula, &[&value.scalars]),
            None => value.scalars[..].into(),
        }
    }

    /// An f16 is kept as an f32, so it is the one kind whose bits have to change.
    pub fn bitcast(&mut self, value: &Data, to: Kind) -> Operands {
        match (value.kind() == Kind::F16, to == Kind::F16) {
            (true, false) => value.scalars.chunks(2).flat_map(|pair| self.pack_halves(pair)).collect(),
            (false, true) => value.scalars.iter().flat_map(|word| self.unpack_halves(*word)).collect(),
            _ => value.scalars[..].into(),
        }
    }

    pub fn pack_halves(&mut self, pair: &[Operand]) -> Operands {
        let halves = self.each(formulas::F16_TO_BITS, &[pair]);
        single(self.compute(formulas::PACK_F16, &halves))
    }

    pub fn unpack_halves(&mut self, word: Operand) -> Operands {
        self.each(formulas::UNPACK_F16, &[&[word], &[0, 16].map(Operand::Constant)])
    }
}
