//! Checks the app's statements against its arguments, and fills in `elementwise.wgsl` around them.

use super::{Arguments, Given, HEADER_WORDS};
use crate::command::{UnwrittenLoads, UserText};
use crate::data::DType;
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use crate::ops::context::{Generated, Snippet};
use crate::ops::preprocessor::Definitions;
use crate::ops::primitive::workgroup_size;
use crate::wgsl::{NameUse, check_statements, is_identifier, is_line_break, is_word_char, scan_statements};
use rustc_hash::{FxHashMap, FxHashSet};

const TEMPLATE: &str = include_str!("elementwise.wgsl");
/// The line of the template after which the statements begin.
const LINE_BEFORE_STATEMENTS: &str = "fn sluice_statements(";
/// The template's own names at module scope begin with this.
const PREFIX: &str = "sluice_";
/// What the template takes from the language. An argument of the same name would hide it.
const PREDECLARED_NAMES: [&str; 16] = [
    "array",
    "bitcast",
    "bool",
    "extractBits",
    "f32",
    "i32",
    "max",
    "min",
    "private",
    "read_write",
    "select",
    "storage",
    "u32",
    "uniform",
    "vec3u",
    "vec4u",
];

/// `first_names` has, for each argument, the place of the first that names the same memory.
pub fn generate<'a>(
    statements: &'a str,
    args: &Arguments,
    first_names: &[usize],
    device: &Properties,
) -> Result<Generated<'a>> {
    let statements = statements.strip_prefix('\u{feff}').unwrap_or(statements);
    let names: Vec<&str> = args.0.iter().map(|(name, _)| *name).collect();
    let uses = check(statements, args, &names)?;
    #[cfg(feature = "cpu")]
    let uses = if device.is_cpu() { with_live_uses(uses, statements, &names) } else { uses };
    let bindings = bindings(&names, &uses, first_names)?;

    let new_names = new_names(statements, &names);
    let wgsl_names: Vec<&str> = names.iter().map(|name| new_names.get(name).map_or(*name, |new| new)).collect();
    let text = definitions(args, &wgsl_names, &uses, &bindings)
        .with("threads", workgroup_size(device))
        .with("statements", rename(statements, &new_names).as_str())
        .expand(TEMPLATE)?;

    let before = text.split(LINE_BEFORE_STATEMENTS).next().unwrap_or_default();
    let place = UserText { lines_before: line_breaks(before) + 1, lines: line_breaks(statements) + 1 };
    // The argument at `place` has the binding `place + 1`. No argument can have the uniform's name.
    let binding_names = ["(numbers)"].iter().chain(&names).map(|&name| name.into()).collect();
    Ok(Generated {
        label: "elementwise",
        text,
        snippet: Some(Snippet { statements, place }),
        binding_names,
        entry_point: None,
        unwritten_loads: UnwrittenLoads::MatterIfUsed,
    })
}

/// Gives how the statements use each argument.
fn check(statements: &str, args: &Arguments, names: &[&str]) -> Result<Vec<NameUse>> {
    if let Some(name) = names.iter().find(|name| **name == "i" || !is_identifier(name)) {
        fail!(InvalidArgument, "argument \"{name}\": a name must be a WGSL identifier other than the index \"i\"");
    }
    let uses = scan_statements(statements, names)?;
    let mut assigned = args.0.iter().zip(&uses).filter(|(_, used)| **used == NameUse::Written);
    if let Some(((name, _), _)) = assigned.find(|((_, given), _)| given.buffer().is_none()) {
        fail!(InvalidArgument, "argument \"{name}\": expected a DeviceBuffer, because it is assigned");
    }
    let mut buffers: Vec<&str> = args.buffers().map(|(_, name, _)| name).collect();
    let has_statements = check_statements(statements, names, &buffers, PREFIX)?;
    if has_statements && !uses.contains(&NameUse::Written) {
        buffers.truncate(16);
        fail!(InvalidArgument, "the statements do nothing, as they assign none of the buffers: {}", buffers.join(", "));
    }
    Ok(uses)
}

/// On the CPU backend, `// @assert(...)` and `// @print(...)` may read arguments that the statements never mention.
#[cfg(feature = "cpu")]
fn with_live_uses(mut uses: Vec<NameUse>, statements: &str, names: &[&str]) -> Vec<NameUse> {
    let expressions = crate::executor::live_expressions(statements);
    let words: FxHashSet<&str> = expressions.flat_map(|expression| expression.split(|c| !is_word_char(c))).collect();
    for (_, used) in names.iter().zip(&mut uses).filter(|(name, _)| words.contains(*name)) {
        *used = NameUse::Read.max(*used);
    }
    uses
}

/// For each argument, the place of the one whose binding holds its memory. The names of one buffer share a binding:
/// that of the name which is assigned, or else of the first that is read.
fn bindings(names: &[&str], uses: &[NameUse], first_names: &[usize]) -> Result<Vec<usize>> {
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

/// An item of each list is the argument's place. Those that the statements never mention are left out.
fn definitions(args: &Arguments, names: &[&str], uses: &[NameUse], bindings: &[usize]) -> Definitions {
    let (mut bound, mut numbers, mut elements) = (Vec::new(), Vec::new(), Vec::new());
    for (place, (_, given)) in args.0.iter().enumerate().filter(|(place, _)| uses[*place] != NameUse::Unused) {
        let (item, named) = (place.to_string(), Definitions::new().with("name", names[place]));
        match given {
            Given::Bool(_) => numbers.push((item, named.with("type", "bool").with("is_bool", true))),
            Given::Number(number) => {
                numbers.push((item, named.with("type", number.dtype.name()).with("is_bool", false)))
            }
            Given::Buffer(slice) => {
                let per_word = 4 / slice.dtype.size();
                if bindings[place] == place {
                    let fields = Definitions::new().with("is_assigned", uses[place] == NameUse::Written);
                    bound.push((item.clone(), fields.with("per_word", per_word)));
                }
                let fields = named
                    .with("type", widened(slice.dtype).name())
                    .with("binding", bindings[place] as u64)
                    .with("bits", 32 / per_word)
                    .with("per_word", per_word)
                    .with("fills_word", per_word == 1)
                    .with("is_half", slice.dtype == DType::F16);
                elements.push((item, fields));
            }
        }
    }
    Definitions::new()
        .with("uniform_quads", (HEADER_WORDS + args.0.len()).div_ceil(4) as u64)
        .with("run", args.run_length())
        .with("items", args.most_per_thread())
        .with("bindings", bound)
        .with("numbers", numbers)
        .with("elements", elements)
}

/// The type that an element has in the statements.
fn widened(dtype: DType) -> DType {
    match dtype {
        DType::F32 | DType::F16 => DType::F32,
        DType::I32 | DType::I16 | DType::I8 => DType::I32,
        DType::U32 | DType::U16 | DType::U8 => DType::U32,
    }
}

/// Other names for the arguments whose own would clash with the template's. Only the first letter changes, so that
/// the columns in the browser's diagnostics stay right.
fn new_names<'a>(statements: &str, names: &[&'a str]) -> FxHashMap<&'a str, String> {
    let taken: FxHashSet<&str> = statements.split(|c| !is_word_char(c)).collect();
    let clashing = names.iter().filter(|name| name.starts_with(PREFIX) || PREDECLARED_NAMES.contains(name));
    let mut new_names = FxHashMap::<&str, String>::default();
    let mut given_out = FxHashSet::default();
    for name in clashing {
        let mut candidates = ('A'..='Z').chain('一'..='龥').map(|letter| format!("{letter}{}", &name[1..]));
        if let Some(new) = candidates.find(|new| !taken.contains(new.as_str()) && !given_out.contains(new)) {
            given_out.insert(new.clone());
            new_names.insert(name, new);
        }
    }
    new_names
}

fn rename(statements: &str, new_names: &FxHashMap<&str, String>) -> String {
    let pieces = statements.split_inclusive(|c| !is_word_char(c)).flat_map(|piece| {
        let word = piece.trim_end_matches(|c| !is_word_char(c));
        [new_names.get(word).map_or(word, |new| new), &piece[word.len()..]]
    });
    pieces.collect()
}

fn line_breaks(text: &str) -> u32 {
    (text.matches(is_line_break).count() - text.matches("\r\n").count()) as u32
}
