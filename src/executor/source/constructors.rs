//! naga's evaluator of constants mistakes vectors that are made of other vectors, such as `vec4(v, 1)`. `select` panics
//! on one, and a part that is a zero value counts as a single component. So each is followed by operations that change
//! nothing, and that naga answers with a plain list of components.

use super::edited::Edit;
use crate::wgsl::{Module, Tokens, kind::*};
use rustc_hash::{FxHashMap, FxHashSet};

/// Finds those edits. It must be given each declaration after those that the declaration uses.
pub struct Constructors<'a> {
    module: &'a Module,
    /// The aliases of vector types.
    aliases: FxHashMap<&'a str, Vector>,
    /// The constants that are made from a zero value such as `vec3f()`.
    zero_values: FxHashSet<&'a str>,
}

#[derive(Clone, Copy)]
struct Vector {
    width: usize,
    /// None where the arguments decide.
    is_bool: Option<bool>,
}

impl<'a> Constructors<'a> {
    pub fn new(module: &'a Module) -> Self {
        Constructors { module, aliases: FxHashMap::default(), zero_values: FxHashSet::default() }
    }

    pub fn read(&mut self, tokens: &Tokens<'a>, edits: &mut Vec<Edit>) {
        let mut constant = None;
        for at in 0..tokens.all().end {
            match tokens.text(at) {
                "alias" => self.aliases.extend(self.vector_at(tokens, at + 3).map(|it| (tokens.text(at + 1), it))),
                "const" => constant = Some(tokens.text(at + 1)),
                ";" => constant = None,
                // Where a constant is used, nothing shows that it is a bool. So it must not be a zero value at all.
                _ if self.is_zero_bool(tokens, at) => edits.push(Edit::insert(tokens.offset(at + 2) as usize, "false")),
                _ if self.is_zero_value(tokens, at) => self.zero_values.extend(constant),
                _ => self.vector_at(tokens, at).into_iter().for_each(|it| self.flatten(tokens, at, it, edits)),
            }
        }
    }

    /// Whether a type that is called with no arguments ends here, or a constant that was made from such a call.
    fn is_zero_value(&self, tokens: &Tokens, at: usize) -> bool {
        let name = tokens.text(at);
        let is_function =
            self.module.declares(name) && !self.module.declares_type(name) || name.starts_with("subgroup");
        (tokens.kind(at + 1), tokens.kind(at + 2)) == (b'(', b')') && !is_function || self.zero_values.contains(name)
    }

    /// Whether the type of `bool()`, or of a vector such as `vec2<bool>()`, ends here.
    fn is_zero_bool(&self, tokens: &Tokens, at: usize) -> bool {
        let scalar = if tokens.kind(at) == TEMPLATE_END { at - 1 } else { at };
        let has_no_arguments = (tokens.kind(at + 1), tokens.kind(at + 2)) == (b'(', b')');
        tokens.text(scalar) == "bool" && has_no_arguments && !self.module.declares("bool")
    }

    fn vector_at(&self, tokens: &Tokens, at: usize) -> Option<Vector> {
        let name = tokens.text(at);
        let (digit, is_bool) = match *name.as_bytes() {
            _ if self.module.declares(name) => return self.aliases.get(name).copied(),
            [b'v', b'e', b'c', digit @ b'2'..=b'4', b'f' | b'h' | b'i' | b'u'] => (digit, Some(false)),
            [b'v', b'e', b'c', digit @ b'2'..=b'4'] => {
                (digit, (tokens.kind(at + 1) == TEMPLATE_START).then(|| tokens.text(at + 2) == "bool"))
            }
            _ => return None,
        };
        Some(Vector { width: usize::from(digit - b'0'), is_bool })
    }

    /// The tokens of a constructor's arguments that its parts may come from. What is only compared, or passed to a
    /// function that makes a new value, is left out: in `vec3(v > vec2f(), true)` the `vec2f()` is no part, and says
    /// nothing of the vector's type.
    fn sources_of_parts(&self, tokens: &Tokens, open: usize) -> Vec<usize> {
        let (mut sources, mut lists) = (Vec::new(), vec![open]);
        while let Some(list) = lists.pop() {
            for argument in tokens.split(tokens.inside(list)) {
                let is_comparison =
                    |at| matches!(tokens.kind(at), b'<' | b'>' | AT_MOST | AT_LEAST | EQUAL | NOT_EQUAL);
                if tokens.outermost(argument).any(is_comparison) {
                    continue;
                }
                for at in tokens.outermost(argument) {
                    // For a bracket, this takes the closing one, which is where `vec2<f32>()` counts as a zero value.
                    let last = tokens.after(at) - 1;
                    sources.push(last);
                    if last > at && !self.makes_new_value(tokens.text(at - 1)) {
                        lists.push(at);
                    }
                }
            }
        }
        sources
    }

    fn makes_new_value(&self, callee: &str) -> bool {
        if self.module.declares(callee) {
            return !self.module.declares_type(callee);
        }
        matches!(callee, "all" | "any" | "f16" | "f32" | "i32" | "u32")
    }

    fn flatten(&self, tokens: &Tokens, name: usize, Vector { width, is_bool }: Vector, edits: &mut Vec<Edit>) {
        let open = tokens.after_template(name);
        if tokens.kind(open) != b'(' || !(2..width).contains(&tokens.split(tokens.inside(open)).len()) {
            return;
        }
        let (close, components) = (tokens.after(open) - 1, &"xyzw"[..width]);
        let (start, end) = (tokens.offset(name) as usize, tokens.offset(close) as usize + 1);
        let sources = self.sources_of_parts(tokens, open);
        if sources.iter().any(|&at| self.is_zero_value(tokens, at)) {
            let is_bool = is_bool.unwrap_or_else(|| sources.iter().any(|&at| tokens.text(at) == "bool"));
            let nothing = if is_bool { format!("& vec{width}(true)") } else { "* 1".into() };
            edits.extend([Edit::insert(start, "("), Edit::insert(end, &format!(" {nothing}).{components}"))]);
        } else {
            edits.push(Edit::insert(end, &format!(".{components}")));
        }
    }
}
