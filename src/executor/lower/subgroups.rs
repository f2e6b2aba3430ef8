//! Lowers subgroup and quad operations, one component at a time.

use super::code::{Operand, Operands, ZERO};
use super::formulas::{self, formula};
use super::function::FunctionLowering;
use crate::error::Result;
use crate::executor::program::{Action, SubgroupAction};
use naga::{CollectiveOperation, Expression, GatherMode, Handle, SubgroupOperation};

impl FunctionLowering<'_, '_> {
    pub fn ballot(&mut self, predicate: Option<Handle<Expression>>, result: Handle<Expression>) -> Result<()> {
        let predicate = predicate.map_or(Ok(Operand::Constant(1)), |it| self.data(it).map(|data| data.scalars[0]))?;
        let words = self.code.emit(Action::Subgroup(SubgroupAction::Ballot), &[predicate], 4);
        self.define(result, words)
    }

    pub fn gather(&mut self, mode: GatherMode, value: Handle<Expression>, result: Handle<Expression>) -> Result<()> {
        let mut shuffle = |by, source| Ok((SubgroupAction::Shuffle(source), self.data(by)?.scalars[0]));
        let planned: Result<_> = match mode {
            GatherMode::BroadcastFirst => Ok((SubgroupAction::BroadcastFirst, ZERO)),
            GatherMode::Broadcast(id) | GatherMode::Shuffle(id) => shuffle(id, formula!(|_own: u32, id: u32| id)),
            GatherMode::ShuffleDown(by) => shuffle(by, formula!(|own: u32, by: u32| own.saturating_add(by))),
            GatherMode::ShuffleUp(by) => shuffle(by, formula!(|own: u32, by: u32| own.checked_sub(by).unwrap_or(!0))),
            GatherMode::ShuffleXor(mask) => shuffle(mask, formulas::XOR),
            GatherMode::QuadBroadcast(id) => shuffle(id, formula!(|own: u32, id: u32| own & !3 | id)),
            GatherMode::QuadSwap(axis) => {
                Ok((SubgroupAction::Shuffle(formulas::XOR), Operand::Constant(axis as u32 + 1)))
            }
        };
        let (action, operand) = planned?;
        let value = self.data(value)?;
        let scalars = self.across_subgroup(action, &value.scalars, operand);
        self.define(result, scalars)
    }

    pub fn collective(
        &mut self,
        operation: SubgroupOperation,
        extent: CollectiveOperation,
        value: Handle<Expression>,
        result: Handle<Expression>,
    ) -> Result<()> {
        let value = self.data(value)?;
        let kind = value.kind();
        let combine = match operation {
            SubgroupOperation::All | SubgroupOperation::And => formulas::AND,
            SubgroupOperation::Any | SubgroupOperation::Or => formulas::OR,
            SubgroupOperation::Xor => formulas::XOR,
            SubgroupOperation::Add => formulas::add(kind),
            SubgroupOperation::Mul => formulas::multiply(kind),
            SubgroupOperation::Min => formulas::min(kind),
            SubgroupOperation::Max => formulas::max(kind),
        };
        let action = match extent {
            CollectiveOperation::Reduce => SubgroupAction::Reduce(combine),
            _ => {
                let identity = formulas::from_number(kind, f64::from(operation == SubgroupOperation::Mul));
                SubgroupAction::Scan { combine, identity, is_inclusive: extent == CollectiveOperation::InclusiveScan }
            }
        };
        let scalars = self.across_subgroup(action, &value.scalars, ZERO);
        let scalars = self.code.rounded(kind, scalars);
        self.define(result, scalars)
    }

    fn across_subgroup(&mut self, action: SubgroupAction, value: &[Operand], operand: Operand) -> Operands {
        value.iter().flat_map(|scalar| self.code.emit(Action::Subgroup(action), &[*scalar, operand], 1)).collect()
    }
}
