//! A workgroup's registers, each a row with a word for every thread.

use super::threads::Threads;
use crate::error::Result;
use crate::executor::program::{Formula, Register};
use crate::executor::zeroed;
use std::ops::Range;

#[derive(Clone)]
pub struct Registers {
    words: Vec<u32>,
    threads: usize,
}

impl Registers {
    pub fn new(count: u32, threads: usize) -> Result<Registers> {
        Ok(Registers { words: zeroed(u64::from(count) * threads as u64)?, threads })
    }

    pub fn row(&self, register: Register) -> &[u32] {
        &self.words[register as usize * self.threads..][..self.threads]
    }

    pub fn row_mut(&mut self, register: Register) -> &mut [u32] {
        &mut self.words[register as usize * self.threads..][..self.threads]
    }

    pub fn get(&self, register: Register, thread: usize) -> u32 {
        self.words[register as usize * self.threads + thread]
    }

    pub fn set(&mut self, register: Register, thread: usize, word: u32) {
        self.words[register as usize * self.threads + thread] = word;
    }

    pub fn zero(&mut self, first: Register, count: u32) {
        self.words[first as usize * self.threads..][..count as usize * self.threads].fill(0);
    }

    pub fn compute(&mut self, formula: Formula, inputs: &[Register], output: Register, span: Range<usize>) {
        let (before, rest) = self.words.split_at_mut(output as usize * self.threads);
        let (results, after) = rest.split_at_mut(self.threads);
        let mut operands: [&[u32]; 4] = [&[]; 4];
        for (operand, &input) in operands.iter_mut().zip(inputs) {
            let (rows, row) = if input < output { (&*before, input) } else { (&*after, input - output - 1) };
            *operand = &rows[row as usize * self.threads + span.start..];
        }
        formula(&mut results[span], &operands[..inputs.len()]);
    }

    /// The words of threads that are not active stay as they are.
    pub fn copy(&mut self, from: Register, to: Register, active: &Threads) {
        let (from, to) = (from as usize * self.threads, to as usize * self.threads);
        if active.fills_span() && active.list().len() > 1 {
            let span = active.span();
            self.words.copy_within(from + span.start..from + span.end, to + span.start);
        } else {
            active.iter().for_each(|thread| self.words[to + thread] = self.words[from + thread]);
        }
    }
}
