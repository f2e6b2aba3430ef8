//! Lowers statements. All control flow becomes blocks that threads leave early:
//!
//! ```text
//! if      { { leave unless the condition holds; then; leave 2 } else }
//! loop    { { body } continuing; leave if it ends; repeat }
//! switch  { { leave unless the case matches; its body; leave 2 } ... the default's body }
//! ```

use super::code::{Operand, Operands, single};
use super::formulas::{self, formula};
use super::function::FunctionLowering;
use crate::error::Result;
use crate::executor::program::{Action, Spaces};
use crate::executor::source::offset_of;
use crate::fail;
use naga::{AtomicFunction, Barrier, Expression, Handle, Statement, SwitchCase, SwitchValue};

/// The kinds of block. `return`, `break` and `continue` each leave the innermost block of certain kinds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Block {
    Function,
    Loop,
    LoopBody,
    Switch,
    Plain,
}

const WORKGROUP: Spaces = Spaces { workgroup: true, storage: false, texture: false };

impl FunctionLowering<'_, '_> {
    pub fn in_block(&mut self, block: Block, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.code.open(block == Block::Loop);
        self.blocks.push(block);
        body(self)?;
        self.blocks.pop();
        self.code.close(start);
        Ok(())
    }

    pub fn statements(&mut self, statements: &naga::Block) -> Result<()> {
        let outer_site = self.code.site;
        for (statement, span) in statements.span_iter() {
            self.code.site = offset_of(*span).unwrap_or(outer_site);
            self.statement(statement)?;
            self.shared.check_length(self.code.instructions.len())?;
        }
        self.code.site = outer_site;
        Ok(())
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        match *statement {
            Statement::Emit(ref range) => range.clone().try_for_each(|handle| self.value(handle).map(drop))?,
            Statement::Block(ref inner) => self.statements(inner)?,
            Statement::If { condition, ref accept, ref reject } => self.branch(condition, accept, reject)?,
            Statement::Switch { selector, ref cases } => self.switch(selector, cases)?,
            Statement::Loop { ref body, ref continuing, break_if } => self.in_block(Block::Loop, |this| {
                this.in_block(Block::LoopBody, |this| this.statements(body))?;
                this.statements(continuing)?;
                break_if.map_or(Ok(()), |condition| this.leave_when(0, condition, true))?;
                this.code.emit(Action::Repeat, &[], 0);
                Ok(())
            })?,
            Statement::Break => self.leave(self.depth_of(&[Block::Loop, Block::Switch])),
            Statement::Continue => self.leave(self.depth_of(&[Block::LoopBody])),
            Statement::Return { value } => {
                if let Some(value) = value {
                    let value = self.data(value)?;
                    self.shared.count_scalars(&value.ty)?;
                    self.code.copy(&value.scalars, &self.result);
                }
                self.leave(self.depth_of(&[Block::Function]));
            }
            Statement::ControlBarrier(spaces) => self.barrier(Spaces {
                workgroup: spaces.contains(Barrier::WORK_GROUP),
                storage: spaces.contains(Barrier::STORAGE),
                texture: spaces.contains(Barrier::TEXTURE),
            }),
            Statement::Store { pointer, value } => {
                let ((pointer, is_atomic), value) = (self.pointer(pointer)?, self.data(value)?);
                self.store(&pointer, &value, is_atomic)?;
            }
            Statement::Atomic { pointer, fun, value, result } => {
                let scalars = self.atomic(pointer, fun, value)?;
                result.map_or(Ok(()), |result| self.define(result, scalars))?;
            }
            Statement::WorkGroupUniformLoad { pointer, result } => {
                let (pointer, is_atomic) = self.pointer(pointer)?;
                self.barrier(WORKGROUP);
                let scalars = self.load(&pointer, is_atomic)?;
                self.barrier(WORKGROUP);
                self.define(result, scalars)?;
            }
            Statement::Call { function, ref arguments, result } => {
                let scalars = self.call(function, arguments)?;
                result.map_or(Ok(()), |result| self.define(result, scalars))?;
            }
            Statement::ImageStore { image, coordinate, array_index, value } => {
                self.texture_store(image, coordinate, array_index, value)?;
            }
            Statement::SubgroupBallot { result, predicate } => self.ballot(predicate, result)?,
            Statement::SubgroupGather { mode, argument, result } => self.gather(mode, argument, result)?,
            Statement::SubgroupCollectiveOperation { op, collective_op, argument, result } => {
                self.collective(op, collective_op, argument, result)?;
            }
            _ => fail!(Unsupported, "the CPU backend cannot run this statement"),
        }
        Ok(())
    }

    fn barrier(&mut self, spaces: Spaces) {
        self.code.emit(Action::Barrier(spaces), &[], 0);
    }

    /// How many blocks lie inside the innermost one of these kinds.
    fn depth_of(&self, kinds: &[Block]) -> usize {
        self.blocks.iter().rev().position(|block| kinds.contains(block)).unwrap_or(0)
    }

    fn leave(&mut self, depth: usize) {
        self.code.emit(Action::Leave { depth, when: None }, &[], 0);
    }

    fn leave_when(&mut self, depth: usize, condition: Handle<Expression>, value: bool) -> Result<()> {
        let condition = self.data(condition)?;
        self.code.emit(Action::Leave { depth, when: Some(value) }, &condition.scalars, 0);
        Ok(())
    }

    fn branch(&mut self, condition: Handle<Expression>, accept: &naga::Block, reject: &naga::Block) -> Result<()> {
        let then = |this: &mut Self| this.leave_when(0, condition, false).and_then(|()| this.statements(accept));
        match (&accept[..], &reject[..]) {
            // This is how naga writes the condition of a `for` or a `while`.
            ([], [Statement::Break]) => self.leave_when(self.depth_of(&[Block::Loop, Block::Switch]), condition, false),
            (_, []) => self.in_block(Block::Plain, then),
            _ => self.in_block(Block::Plain, |this| {
                this.in_block(Block::Plain, |this| then(this).map(|()| this.leave(1)))?;
                this.statements(reject)
            }),
        }
    }

    /// naga gives a clause with several selectors as empty cases that fall through to the last one.
    fn switch(&mut self, selector: Handle<Expression>, cases: &[SwitchCase]) -> Result<()> {
        let selector = self.data(selector)?.scalars[0];
        let bits_of = |case: &SwitchCase| match case.value {
            SwitchValue::I32(value) => Some(Operand::Constant(value.cast_unsigned())),
            SwitchValue::U32(value) => Some(Operand::Constant(value)),
            SwitchValue::Default => None,
        };
        self.in_block(Block::Switch, |this| {
            let mut default = None;
            for clause in cases.split_inclusive(|case| !case.fall_through) {
                let body = &clause[clause.len() - 1].body;
                let Some(values) = clause.iter().map(bits_of).collect::<Option<Operands>>() else {
                    default = Some(body);
                    continue;
                };
                let matches = this.code.each(formulas::SAME_BITS, &[&[selector], &values]);
                let matches = this.code.fold(formulas::OR, &matches);
                this.in_block(Block::Plain, |this| {
                    this.code.emit(Action::Leave { depth: 0, when: Some(false) }, &[matches], 0);
                    this.statements(body).map(|()| this.leave(1))
                })?;
            }
            default.map_or(Ok(()), |body| this.statements(body))
        })
    }

    fn atomic(
        &mut self,
        at: Handle<Expression>,
        function: AtomicFunction,
        value: Handle<Expression>,
    ) -> Result<Operands> {
        let ((at, _), value) = (self.pointer(at)?, self.data(value)?);
        let formula = match function {
            AtomicFunction::Add => formulas::add(value.kind()),
            AtomicFunction::Subtract => formulas::subtract(value.kind()),
            AtomicFunction::And => formulas::AND,
            AtomicFunction::ExclusiveOr => formulas::XOR,
            AtomicFunction::InclusiveOr => formulas::OR,
            AtomicFunction::Min => formulas::min(value.kind()),
            AtomicFunction::Max => formulas::max(value.kind()),
            AtomicFunction::Exchange { compare: None } => formula!(|_old: u32, new: u32| new),
            AtomicFunction::Exchange { compare: Some(expected) } => {
                let expected = self.data(expected)?.scalars[0];
                let exchange = formula!(|old: u32, expected: u32, new: u32| if old == expected { new } else { old });
                let old = self.update_atomically(&at, exchange, &[expected, value.scalars[0]])?;
                return Ok([old, self.code.compute(formulas::SAME_BITS, &[old, expected])][..].into());
            }
        };
        Ok(single(self.update_atomically(&at, formula, &value.scalars)?))
    }
}
