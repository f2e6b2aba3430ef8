//! A function's instructions while they are being made, and the values that they compute.

use super::formulas;
use crate::executor::program::{Action, Formula, Instruction, Register, evaluate};
use crate::wgsl::{Kind, Type};
use smallvec::{SmallVec, smallvec};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    Constant(u32),
    Fixed(Register),
    /// It is written once, and its register is used again after its last use.
    Temporary(u32),
}

pub const ZERO: Operand = Operand::Constant(0);

pub type Operands = SmallVec<[Operand; 4]>;

/// A value that is no pointer.
#[derive(Clone)]
pub struct Data {
    pub ty: Rc<Type>,
    pub scalars: Rc<[Operand]>,
}

impl Data {
    pub fn kind(&self) -> Kind {
        super::types::kind_of(&self.ty)
    }

    /// The bits of a scalar that is known already.
    pub fn number(&self) -> Option<u32> {
        if let [Operand::Constant(bits)] = *self.scalars { Some(bits) } else { None }
    }
}

/// These costs are rough times. They only decide how long an endless loop runs before it is stopped.
pub const CHEAP: u32 = 1;
pub const MODERATE: u32 = 12;
pub const EXPENSIVE: u32 = 60;

#[derive(Default)]
pub struct Code {
    pub instructions: Vec<Instruction<Operand>>,
    /// The place in the text that the next instruction comes from.
    pub site: u32,
    /// The cost of each formula that is emitted from now on.
    pub formula_cost: u32,
    temporaries: u32,
}

impl Code {
    /// Gives the instruction's results.
    pub fn emit(&mut self, action: Action, inputs: &[Operand], results: u32) -> Operands {
        let outputs: Operands = (self.temporaries..self.temporaries + results).map(Operand::Temporary).collect();
        self.temporaries += results;
        self.push(action, inputs, outputs.clone());
        outputs
    }

    pub fn copy(&mut self, from: &[Operand], to: &[Operand]) {
        if !to.is_empty() {
            self.push(Action::Copy, from, to.into());
        }
    }

    fn push(&mut self, action: Action, inputs: &[Operand], outputs: Operands) {
        let scalars = inputs.len().max(outputs.len()).max(1) as u32;
        let cost = match &action {
            Action::Compute(_) => self.formula_cost.max(CHEAP),
            Action::Zero { count, .. } => *count,
            Action::Copy => scalars,
            Action::Load(access) | Action::Store(access) if access.path.steps.is_empty() => 2 * scalars,
            Action::Pick { .. } => MODERATE * outputs.len() as u32,
            Action::Load(_) | Action::Store(_) | Action::Subgroup(_) => 2 * MODERATE * scalars,
            Action::Atomic(..) | Action::Texture(_) | Action::Print(_) => EXPENSIVE * scalars,
            _ => 3 * CHEAP,
        };
        self.instructions.push(Instruction { action, inputs: inputs.into(), outputs, site: self.site, cost });
    }

    /// Where all the operands are known, so is the result, and nothing is emitted.
    pub fn compute(&mut self, formula: Formula, operands: &[Operand]) -> Operand {
        let known = |operand: &Operand| if let Operand::Constant(bits) = operand { Some(*bits) } else { None };
        match operands.iter().map(known).collect::<Option<SmallVec<[u32; 4]>>>() {
            Some(numbers) => Operand::Constant(evaluate(formula, &numbers)),
            None => self.emit(Action::Compute(formula), operands, 1)[0],
        }
    }

    /// Computes component by component. A scalar argument goes with each component of the others.
    pub fn each(&mut self, formula: Formula, arguments: &[&[Operand]]) -> Operands {
        let count = arguments.iter().map(|argument| argument.len()).max().unwrap_or(0);
        let operands = |place: usize| arguments.iter().map(|it| it[place % it.len()]).collect::<Operands>();
        (0..count).map(|place| self.compute(formula, &operands(place))).collect()
    }

    /// Combines the operands from left to right.
    pub fn fold(&mut self, formula: Formula, operands: &[Operand]) -> Operand {
        operands[1..].iter().fold(operands[0], |all, next| self.compute(formula, &[all, *next]))
    }

    pub fn dot(&mut self, kind: Kind, a: &[Operand], b: &[Operand]) -> Operand {
        let products = self.each(formulas::multiply(kind), &[a, b]);
        self.fold(formulas::add(kind), &products)
    }

    /// f16 is computed as f32, and each result is then rounded.
    pub fn rounded(&mut self, kind: Kind, scalars: Operands) -> Operands {
        if kind != Kind::F16 {
            return scalars;
        }
        self.formula_cost = MODERATE;
        self.each(formulas::ROUND_TO_F16, &[&scalars])
    }

    /// Begins a block, and gives its start for `close`.
    pub fn open(&mut self, is_loop: bool) -> usize {
        self.emit(Action::Open { length: 0, is_loop }, &[], 0);
        self.instructions.len() - 1
    }

    pub fn close(&mut self, start: usize) {
        let distance = self.instructions.len() - start;
        if let Action::Open { length, .. } = &mut self.instructions[start].action {
            *length = distance;
        }
        self.emit(Action::Join, &[], 0);
    }
}

pub fn single(operand: Operand) -> Operands {
    smallvec![operand]
}
