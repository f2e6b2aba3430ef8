//! naga recurses over expressions, statements and declarations, and a stack that overflows ends the runtime. So their
//! depth is measured first, without recursion.

use crate::error;
use crate::wgsl::{Fault, Tokens, each_declaration, kind::*};

/// Each bracket, operator and `else` on the way to an operand is one level.
const MAX_DEPTH: usize = 512;
/// In the worst case they form one chain, which naga follows to its end.
const MAX_DECLARATIONS: usize = 4096;

/// What has been seen between one pair of brackets.
#[derive(Default)]
struct Group {
    /// The operators in the expression that is being read, or the `else` clauses in the `if` statement.
    links: usize,
    /// The depth of the operand that is being read, with its indices and members, and the greatest of those before it.
    operand: usize,
    deepest_operand: usize,
    /// The greatest depth among the expressions and statements that have ended.
    deepest: usize,
}

impl Group {
    fn end_operand(&mut self) {
        self.deepest_operand = self.deepest_operand.max(std::mem::take(&mut self.operand));
    }

    fn depth(&self) -> usize {
        self.links + self.deepest_operand.max(self.operand)
    }

    fn end_chain(&mut self) {
        *self = Group { deepest: self.deepest.max(self.depth()), ..Group::default() };
    }
}

pub fn check(text: &str) -> Result<(), Fault> {
    let mut declarations = 0;
    each_declaration(text, &mut |tokens| {
        declarations += 1;
        if declarations > MAX_DECLARATIONS {
            let error = error!(Limit, "on the CPU backend, a module has at most {MAX_DECLARATIONS} declarations");
            return Err(tokens.fault(0, error));
        }
        check_declaration(tokens)
    })
}

fn check_declaration(tokens: &Tokens) -> Result<(), Fault> {
    let (mut outer, mut group) = (Vec::new(), Group::default());
    for at in 0..tokens.all().end {
        let kind = tokens.kind(at);
        match kind {
            b'(' | b'[' | b'{' | TEMPLATE_START => {
                group.operand += usize::from(kind == b'[');
                outer.push(std::mem::take(&mut group));
            }
            b')' | b']' | b'}' | TEMPLATE_END => {
                group.end_chain();
                let depth = group.deepest + 1;
                group = outer.pop().unwrap_or_default();
                group.operand = group.operand.max(depth);
            }
            b',' | b';' => group.end_chain(),
            WORD if tokens.text(at) == "else" => group.links += 1,
            WORD | NUMBER | b'@' | b':' => {}
            b'.' => group.operand += 1,
            _ => {
                group.end_operand();
                group.links += 1;
            }
        }
        if outer.len() + group.depth() > MAX_DEPTH {
            let error = error!(Limit, "on the CPU backend, expressions and statements nest at most {MAX_DEPTH} deep");
            return Err(tokens.fault(at, error));
        }
        if kind == b'}' && tokens.text(at + 1) != "else" {
            group.end_chain();
        }
    }
    Ok(())
}
