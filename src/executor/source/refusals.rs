//! naga's errors as ours. Where the WGSL may well be right and naga is what falls short, the code is not "compile".

use super::explanations::{Explanation, explain};
use super::ir::offset_of;
use crate::error;
use crate::error::{Code, Error};
use crate::wgsl::{Fault, is_word_char};
use naga::front::wgsl::ParseError;
use naga::valid::ValidationError;
use naga::{Module, WithSpan};

/// Parts of WGSL, or of a browser's extensions to it, that are newer than naga.
const NEWER_NAMES: [&str; 11] = [
    "atomicStoreMax",
    "atomicStoreMin",
    "buffer",
    "bufferArrayView",
    "bufferLength",
    "bufferView",
    "global_invocation_index",
    "subgroup_size",
    "texel_buffer",
    "workgroup_index",
    "print",
];

/// The functions that take untyped numbers, and that naga cannot evaluate.
const UNEVALUATED_FUNCTIONS: [&str; 7] = ["determinant", "frexp", "ldexp", "mix", "modf", "smoothstep", "transpose"];

/// What naga says where a constant expression has no value.
const FAILED_EVALUATIONS: [&str; 5] =
    ["by zero", "is infinite", "is NaN", "Cannot access at the index", "RHS of shift"];

pub fn word_at(text: &str, offset: u32) -> &str {
    text.get(offset as usize..).and_then(|rest| rest.split(|c| !is_word_char(c)).next()).unwrap_or("")
}

pub fn of_parser(refusal: &ParseError, text: &str) -> Fault {
    // The first label of a mismatch is where the value was made, which may be far from where it does not fit.
    let misuse = refusal.labels().filter(|(_, label)| label.ends_with("is required here"));
    let offset = misuse.chain(refusal.labels()).find_map(|(span, _)| offset_of(span)).unwrap_or(0);
    let (word, message) = (word_at(text, offset), refusal.message());
    let statement = text.get(..offset as usize).and_then(|before| before.rsplit([';', '{', '}']).next()).unwrap_or("");
    let mut remarks = refusal.labels().map(|(_, label)| label).chain(refusal.notes());
    let mentions = |words: &str| message.contains(words) || refusal.notes().any(|note| note.contains(words));
    let is_unknown = mentions("unknown") || mentions("no definition in scope");
    let error = if is_unknown && NEWER_NAMES.contains(&word) {
        error!(Unsupported, "the CPU backend has no `{word}`")
    } else if mentions("assignments to swizzles") {
        error!(Unsupported, "the CPU backend has no swizzle assignment; assign the components one by one")
    } else if mentions("to a concrete type") && UNEVALUATED_FUNCTIONS.contains(&word) {
        untyped_arguments()
    } else if FAILED_EVALUATIONS.into_iter().any(mentions) && ["&&", "||"].iter().any(|it| statement.contains(it)) {
        error!(Unsupported, "the CPU backend evaluates a constant that `&&` or `||` may skip: {message}")
    } else if ends_in_frag_depth(statement) && mentions("`)`") {
        error!(Unsupported, "the CPU backend has no modes for `frag_depth`")
    } else if mentions_short_exponent(message, text) {
        error!(Unsupported, "on the CPU backend, the `exp` that `frexp` gives for an f16 must go through `i32(...)`")
    } else if mentions("Not implemented") || mentions("not yet implemented") {
        error!(Unsupported, "the CPU backend lacks this part of WGSL: {message}")
    } else if mentions("recursion limit") || mentions("brace nesting limit") {
        error!(Limit, "the WGSL nests too deep for the CPU backend")
    } else if is_about_size(message) {
        error!(Limit, "{message}, for the CPU backend")
    } else {
        match remarks.find(|remark| !["", "see msg"].contains(remark) && !message.contains(remark)) {
            Some(remark) => error!(Compile, "{message} ({remark})"),
            None => error!(Compile, "{message}"),
        }
    };
    Fault { offset, error }
}

/// naga wraps an error in one for each thing around it. The innermost says what is wrong, and the last span where.
pub fn of_validator(refusal: &WithSpan<ValidationError>, module: &Module, text: &str) -> Fault {
    let outermost: &dyn std::error::Error = refusal.as_inner();
    let innermost = std::iter::successors(Some(outermost), |error| error.source()).last().unwrap_or(outermost);
    let Explanation { offset, message } = explain(refusal.as_inner(), module);
    let offset = offset.or_else(|| refusal.spans().filter_map(|(span, _)| offset_of(*span)).last());
    let offset = offset.or_else(|| offset_of_entry_point(refusal.as_inner(), text)).unwrap_or(0);
    let error = match message.unwrap_or_else(|| innermost.to_string()) {
        message if is_about_size(&message) => Error::new(Code::Limit, message),
        message if message.contains("Abstract types may only") => untyped_arguments(),
        message => match message.split_once(" requires the `naga::") {
            Some((using, _)) => error!(Compile, "{using} is no part of WGSL in browsers"),
            None => Error::new(Code::Compile, message),
        },
    };
    Fault { offset, error }
}

/// naga keeps no place for an entry point.
fn offset_of_entry_point(refusal: &ValidationError, text: &str) -> Option<u32> {
    let ValidationError::EntryPoint { name, .. } = refusal else { return None };
    crate::wgsl::Module::scan(text).ok()?.offset_of(name)
}

/// naga cannot evaluate some functions on constants, and then lacks a type in which to compute them later.
fn untyped_arguments() -> Error {
    error!(Unsupported, "the CPU backend needs a type for these constant arguments; write one as `0.5f`, say")
}

fn ends_in_frag_depth(statement: &str) -> bool {
    statement.trim_end().strip_suffix(',').unwrap_or(statement).trim_end().ends_with("frag_depth")
}

fn is_about_size(message: &str) -> bool {
    ["Size exceeds limit", "is too large", "exceeds the maximum"].iter().any(|words| message.contains(words))
}

/// naga gives `frexp` of an f16 an exponent of the type i16, where WGSL has i32.
fn mentions_short_exponent(message: &str, text: &str) -> bool {
    message.contains("i16") && text.contains("frexp")
}
