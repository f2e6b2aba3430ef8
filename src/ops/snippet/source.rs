//! Joins a built-in's kernel and the app's text, which comes last: the snippet in a function, and then the prelude.

use super::{Arguments, Form, Given, Numbers, Snippet, Template, uses};
use crate::command::{UnwrittenLoads, UserText};
use crate::data::DType;
use crate::device::Properties;
use crate::error::Result;
use crate::ops::context::{Generated, Pasted};
use crate::ops::preprocessor::Definitions;
use crate::wgsl::{NameUse, OwnNames, is_line_break, is_word_char};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each of the kernel's own names gets this before it.
pub const PREFIX: &str = "sluice_";

pub fn generate(
    snippet: &Snippet,
    template: &Template,
    own: Definitions,
    device: &Properties,
) -> Result<Generated<'static>> {
    let names: Vec<&str> = snippet.args.0.iter().map(|(name, _)| *name).collect();
    let (prelude, uses) = uses::check(snippet, &names)?;
    let uses = match device.is_cpu() {
        #[cfg(feature = "cpu")]
        true => uses::with_live_uses(uses, snippet, &names),
        _ => uses,
    };
    let bindings = uses::bindings(&names, &uses, &snippet.first_names)?;
    let (result, opening, closing) = match snippet.form {
        // The inner block lets the statements declare an `i` of their own.
        Form::Statements | Form::Epilogue => ("", "{ {".into(), "} }"),
        Form::Value(dtype) => (dtype.name(), format!("-> {} {{ return (", dtype.name()), "); }"),
        Form::Condition => ("bool", "-> bool { return (".into(), "); }"),
    };
    let kernel = with_arguments(own, &snippet.args, &uses, &bindings)
        .with("own_bindings", 1 + template.buffer_names.len() as u64)
        .with("is_expression", snippet.form.is_expression())
        .with("result", result)
        .with_file("from_f16.wgsl", include_str!("../primitive/from_f16.wgsl"))
        .with_file("snippet.wgsl", include_str!("snippet.wgsl"))
        .expand(template.wgsl)?;

    let own_names = OwnNames::of(&kernel)?;
    let mut borrowed = own_names.borrowed();
    // The snippet's own function needs the first, and the CPU backend's assertions the second.
    borrowed.extend([result, "bool"]);
    let is_clashing = |name: &&str| name.starts_with(PREFIX) || borrowed.contains(name);
    let new_names = new_names(snippet, &names, names.iter().chain(&prelude.declared).copied().filter(is_clashing));
    let before =
        own_names.renamed(|name| match name.strip_prefix("argument").and_then(|place| place.parse::<usize>().ok()) {
            Some(place) => rename(names[place], &new_names),
            None => format!("{PREFIX}{name}"),
        }) + &format!("fn {PREFIX}snippet(i: u32) {opening}\n");
    let [text, prelude] = [snippet.text, snippet.prelude].map(|text| with_line_feeds(&rename(text, &new_names)));
    let has_prelude = !prelude.is_empty();
    let pasted = Pasted {
        // The space keeps a carriage return at the snippet's end from pairing with the line feed.
        text: if has_prelude { format!("{} \n\n{}", snippet.text, snippet.prelude) } else { snippet.text.into() },
        place: UserText { lines_before: line_breaks(&before), lines: line_breaks(&text) + 1, has_prelude },
    };
    Ok(Generated {
        label: template.label,
        text: format!("{before}{text}\n{closing}\n{prelude}"),
        pasted: Some(pasted),
        // No argument can have the uniform's name.
        binding_names: ["(numbers)"].iter().chain(template.buffer_names).chain(&names).map(|&it| it.into()).collect(),
        entry_point: None,
        unwritten_loads: UnwrittenLoads::MatterIfUsed,
    })
}

/// Adds the lists that `snippet.wgsl` loops over, in which an item's text is the argument's place. An argument that the
/// app's text never mentions is left out.
fn with_arguments(own: Definitions, args: &Arguments, uses: &[NameUse], bindings: &[usize]) -> Definitions {
    let (mut bound, mut arrays, mut numbers, mut elements) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut variables, mut words) = (Vec::new(), 0);
    let first_words: Vec<u64> = (args.0.iter())
        .map(|(_, given)| {
            words += given.words() as u64;
            words - given.words() as u64
        })
        .collect();
    for (place, (_, given)) in args.0.iter().enumerate() {
        let (item, is_assigned) = (place.to_string(), uses[place] == NameUse::Written);
        let access = if is_assigned || matches!(given, Given::Atomics(_)) { "read_write" } else { "read" };
        let fields = || Definitions::new().with("word", first_words[bindings[place]]).with("access", access);
        match *given {
            Given::Variable(dtype) => variables.push((item, Definitions::new().with("type", dtype.name()))),
            _ if uses[place] == NameUse::Unused => {}
            Given::Bool(_) => {
                numbers.push((item, fields().with("type", "bool").with("is_bool", true).with("width", 1u64)))
            }
            Given::Numbers(Numbers { dtype, width, .. }) => {
                let ty = if width == 1 { dtype.name().into() } else { format!("vec{width}<{}>", dtype.name()) };
                let fields = fields().with("type", ty.as_str()).with("scalar", dtype.name());
                numbers.push((item, fields.with("is_bool", false).with("width", u64::from(width))));
            }
            Given::Array(slice) => arrays.push((item, fields().with("type", slice.dtype.name()))),
            Given::Atomics(slice) => {
                arrays.push((item, fields().with("type", format!("atomic<{}>", slice.dtype.name()).as_str())));
            }
            Given::Elements(slice) => {
                let per_word = 4 / slice.dtype.size();
                if bindings[place] == place {
                    bound.push((item.clone(), fields().with("is_assigned", is_assigned).with("per_word", per_word)));
                }
                let fields = fields()
                    .with("type", slice.dtype.widened().name())
                    .with("binding", bindings[place] as u64)
                    .with("bits", 32 / per_word)
                    .with("per_word", per_word)
                    .with("fills_word", per_word == 1)
                    .with("is_half", slice.dtype == DType::F16);
                elements.push((item, fields));
            }
        }
    }
    own.with("argument_quads", words.div_ceil(4).max(1))
        .with("bindings", bound)
        .with("arrays", arrays)
        .with("numbers", numbers)
        .with("variables", variables)
        .with("elements", elements)
}

/// New names for those of the app's that clash with the kernel's, or would hide a built-in that it uses. Only the first
/// letter changes, so that the columns in the browser's diagnostics stay right.
fn new_names<'a>(
    snippet: &Snippet,
    names: &[&str],
    clashing: impl Iterator<Item = &'a str>,
) -> FxHashMap<&'a str, String> {
    let words = [snippet.text, snippet.prelude].into_iter().flat_map(|text| text.split(|c| !is_word_char(c)));
    let taken: FxHashSet<&str> = words.chain(names.iter().copied()).collect();
    let (mut new_names, mut given_out) = (FxHashMap::default(), FxHashSet::default());
    for name in clashing {
        let mut candidates = ('A'..='Z').chain('一'..='龥').map(|letter| format!("{letter}{}", &name[1..]));
        if let Some(new) = candidates.find(|new| !taken.contains(new.as_str()) && !given_out.contains(new)) {
            given_out.insert(new.clone());
            new_names.insert(name, new);
        }
    }
    new_names
}

fn rename(text: &str, new_names: &FxHashMap<&str, String>) -> String {
    let pieces = text.split_inclusive(|c| !is_word_char(c)).flat_map(|piece| {
        let word = piece.trim_end_matches(|c| !is_word_char(c));
        [new_names.get(word).map_or(word, |new| new), &piece[word.len()..]]
    });
    pieces.collect()
}

/// WGSL has eight kinds of line break, but the line numbers in Firefox's messages count only line feeds.
fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace(is_line_break, "\n")
}

fn line_breaks(text: &str) -> u32 {
    text.matches('\n').count() as u32
}
