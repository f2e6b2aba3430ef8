//! Checks the app's text against its arguments, and finds how it uses each.

use super::source::PREFIX;
use super::{Form, Given, Snippet};
use crate::error::Result;
use crate::fail;
use crate::wgsl::{NameUse, Prelude, Surroundings, check_expression, check_statements, is_identifier, scan_statements};

pub fn check<'a>(snippet: &Snippet<'a>, names: &[&str]) -> Result<(Prelude<'a>, Vec<NameUse>)> {
    if let Some(name) = names.iter().find(|name| **name == "i" || !is_identifier(name)) {
        fail!(InvalidArgument, "argument \"{name}\": a name must be a WGSL identifier other than the index \"i\"");
    }
    let prelude = Prelude::scan(snippet.prelude, names, PREFIX)?;
    let mut uses = scan_statements(snippet.text, names)?;
    // The whole prelude is compiled, so the bindings must also suit functions that are never called.
    for ((used, in_prelude), (name, given)) in uses.iter_mut().zip(&prelude.uses).zip(&snippet.args.0) {
        *used = *in_prelude.max(used);
        match given {
            _ if *used != NameUse::Written => {}
            _ if snippet.form == Form::Epilogue && *name != names[0] => {
                fail!(InvalidArgument, "argument \"{name}\": an epilogue can assign only {}", names[0])
            }
            Given::Numbers(_) | Given::Bool(_) => {
                fail!(InvalidArgument, "argument \"{name}\": expected a DeviceBuffer, because it is assigned")
            }
            Given::Elements(_) if snippet.form.is_expression() => {
                fail!(InvalidArgument, "argument \"{name}\": an expression cannot assign an element")
            }
            _ => {}
        }
    }

    let arguments = &names.iter().copied().collect();
    let surroundings = Surroundings { arguments, declared: &prelude.declared, reserved_prefix: PREFIX };
    if snippet.form.is_expression() {
        return check_expression(snippet.text, &surroundings).map(|()| (prelude, uses));
    }
    let reached = prelude.uses_reached_from(snippet.text, names)?;
    let can_be_assigned = |name: &str, given: &Given| match snippet.form {
        Form::Epilogue => name == names[0],
        _ => given.buffer().is_some(),
    };
    let buffers = || snippet.args.0.iter().zip(&reached).filter(|((name, given), _)| can_be_assigned(name, given));
    let unreached: Vec<&str> =
        buffers().filter(|(_, used)| **used == NameUse::Unused).map(|((name, _), _)| *name).collect();
    if check_statements(snippet.text, &unreached, &surroundings)? && !reached.contains(&NameUse::Written) {
        let buffers: Vec<&str> = buffers().map(|((name, _), _)| *name).take(16).collect();
        let fault = if snippet.form == Form::Epilogue { "do not assign" } else { "assign none of the buffers:" };
        fail!(InvalidArgument, "the statements do nothing, as they {fault} {}", buffers.join(", "));
    }
    Ok((prelude, uses))
}

/// On the CPU backend, `// @assert(...)` and `// @print(...)` may read arguments that the code never mentions.
#[cfg(feature = "cpu")]
pub fn with_live_uses(mut uses: Vec<NameUse>, snippet: &Snippet, names: &[&str]) -> Vec<NameUse> {
    let expressions = [snippet.text, snippet.prelude].into_iter().flat_map(crate::executor::live_expressions);
    let words: rustc_hash::FxHashSet<&str> =
        expressions.flat_map(|expression| expression.split(|c| !crate::wgsl::is_word_char(c))).collect();
    for (_, used) in names.iter().zip(&mut uses).filter(|(name, _)| words.contains(*name)) {
        *used = NameUse::Read.max(*used);
    }
    uses
}

/// For each argument, the place of the one whose binding holds its memory. The names of one buffer share a binding:
/// that of the name which is assigned, or else of the first that is read.
pub fn bindings(names: &[&str], uses: &[NameUse], first_names: &[usize]) -> Result<Vec<usize>> {
    let mut by_first_name: Vec<usize> = (0..names.len()).collect();
    for (place, &first) in first_names.iter().enumerate().filter(|(place, first)| place != *first) {
        let holder = &mut by_first_name[first];
        if (uses[*holder], uses[place]) == (NameUse::Written, NameUse::Written) {
            fail!(
                Aliasing,
                "\"{}\" and \"{}\" are the same buffer, and both are assigned",
                names[*holder],
                names[place]
            );
        }
        if uses[place] > uses[*holder] {
            *holder = place;
        }
    }
    Ok(first_names.iter().map(|&first| by_first_name[first]).collect())
}
