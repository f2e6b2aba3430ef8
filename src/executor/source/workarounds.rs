//! Edits that turn WGSL which naga refuses into WGSL with the same meaning which it takes.

use super::LANGUAGE_FEATURES;
use super::constructors::Constructors;
use super::edited::Edit;
use crate::error;
use crate::wgsl::{Fault, Module, Tokens, each_declaration, kind::*};

/// naga lacks this one function.
pub const ELECT: &str = "\nfn subgroupElect() -> bool { return subgroupExclusiveAdd(1u) == 0u; }";

pub fn edits(module: &Module) -> Result<Vec<Edit>, Fault> {
    let mut edits = Vec::new();
    each_declaration(module.text(), &mut |tokens| directive(tokens).map(|edit| edits.extend(edit)))?;
    let mut constructors = Constructors::new(module);
    module.each_after_its_uses(&mut |tokens| {
        for at in 0..tokens.all().end {
            let word = tokens.text(at);
            let is_across_threads = word.starts_with("subgroup") || word.starts_with("quad");
            if is_across_threads && tokens.kind(at + 1) == b'(' && !module.declares(word) {
                subgroup_call(tokens, at + 1, &mut edits);
            }
            // naga reads no hexadecimal f16. Each is an f32 too.
            if let Some(number) = word.strip_suffix('h').filter(|it| is_hexadecimal_float(it)) {
                let start = tokens.offset(at) as usize;
                edits.push(Edit { range: start..start + word.len(), text: format!("f16({number}f)") });
            }
        }
        constructors.read(tokens, &mut edits);
        Ok(())
    })?;
    Ok(edits)
}

fn is_hexadecimal_float(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0', b'x' | b'X', ..]) && word.contains(['p', 'P'])
}

/// naga has subgroups and our language features, but refuses the directives that ask for them.
fn directive(tokens: &Tokens) -> Result<Option<Edit>, Fault> {
    let known: &[&str] = match tokens.text(0) {
        "enable" => &["f16", "subgroups"],
        "requires" => &LANGUAGE_FEATURES,
        _ => return Ok(None),
    };
    let mut names = (1..tokens.all().end).filter(|&at| tokens.kind(at) == WORD);
    if let Some(at) = names.clone().find(|&at| !known.contains(&tokens.text(at))) {
        let (directive, name) = (tokens.text(0), tokens.text(at));
        return Err(tokens.fault(at, error!(Unsupported, "the CPU backend has no `{directive} {name};`")));
    }
    let kept = if names.any(|at| tokens.text(at) == "f16") { "enable f16;" } else { "" };
    Ok(Some(Edit { range: tokens.byte_range(tokens.all()), text: kept.into() }))
}

/// naga takes only a `u32` as a thread's id, which is the second argument.
fn subgroup_call(tokens: &Tokens, open: usize, edits: &mut Vec<Edit>) {
    if let Some(&id) = tokens.split(tokens.inside(open)).get(1) {
        let range = tokens.byte_range(id);
        edits.extend([Edit::insert(range.start, "u32("), Edit::insert(range.end, ")")]);
    }
}
