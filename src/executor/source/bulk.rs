//! A short text can make naga take all of wasm's memory, or minutes. So its bulk is measured first.

use crate::error::{Code, Error};
use crate::wgsl::{Fault, Module, Tokens, kind::WORD};
use rustc_hash::FxHashMap;

/// naga's time for a function grows with the square of its length.
const MAX_TOKENS_IN_DECLARATION: usize = 1 << 18;
/// naga copies a constant at each use. With `const b = array(a, a);` and so on, the copies double at every line.
const MAX_COPIED_TOKENS: u64 = 1 << 22;
/// Each `array(...)` may nest a type one level deeper than any before it, and naga follows types by recursion.
const MAX_UNTYPED_ARRAYS: usize = 4096;

#[derive(Default)]
struct Bulk<'a> {
    /// At most how many tokens it takes to write out each constant that holds arrays or structs.
    constants: FxHashMap<&'a str, u64>,
    copied_tokens: u64,
    untyped_arrays: usize,
}

pub fn check(module: &Module) -> Result<(), Fault> {
    let mut bulk = Bulk::default();
    module.each_after_its_uses(&mut |tokens| bulk.read(module, tokens))
}

impl<'a> Bulk<'a> {
    fn read(&mut self, module: &Module, tokens: &Tokens<'a>) -> Result<(), Fault> {
        let refuse = |at, what: &str, most: u64| {
            Err(tokens.fault(at, Error::new(Code::Limit, format!("the CPU backend takes at most {most} {what}"))))
        };
        if tokens.all().end > MAX_TOKENS_IN_DECLARATION {
            return refuse(0, "tokens in one declaration", MAX_TOKENS_IN_DECLARATION as u64);
        }
        let mut constant = None;
        for at in 0..tokens.all().end {
            match tokens.text(at) {
                "const" => constant = Some(at + 1),
                ";" => constant.take().into_iter().for_each(|name| self.note_constant(module, tokens, name, at)),
                "array" => self.untyped_arrays += usize::from(tokens.kind(at + 1) == b'('),
                _ => self.copied_tokens += self.size_of(tokens, at),
            }
            if self.copied_tokens > MAX_COPIED_TOKENS {
                return refuse(at, "tokens of constants, counted at each use", MAX_COPIED_TOKENS);
            }
            if self.untyped_arrays > MAX_UNTYPED_ARRAYS {
                return refuse(at, "`array(...)` with no type in a module", MAX_UNTYPED_ARRAYS as u64);
            }
        }
        Ok(())
    }

    fn size_of(&self, tokens: &Tokens, at: usize) -> u64 {
        let is_use = tokens.kind(at) == WORD && tokens.kind_before(at) != b'.';
        self.constants.get(tokens.text(at)).copied().filter(|_| is_use).unwrap_or(0)
    }

    /// Only a constructor can make a value that is larger than each of those that it is computed from.
    fn note_constant(&mut self, module: &Module, tokens: &Tokens<'a>, name: usize, end: usize) {
        let constructs =
            |at| tokens.text(at) == "array" || (tokens.kind(at + 1) == b'(' && module.declares_type(tokens.text(at)));
        let used = (name + 1..end).map(|at| self.size_of(tokens, at));
        let size = if (name + 1..end).any(constructs) {
            (end - name) as u64 + used.sum::<u64>()
        } else {
            used.max().unwrap_or(0)
        };
        // A name may be declared again in a block, and mean the earlier one after it.
        let known = self.constants.entry(tokens.text(name)).or_default();
        *known = size.max(*known);
    }
}
