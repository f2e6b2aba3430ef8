//! The user's statements, run once for each index. The kernel depends on the statements and on the names and types
//! of the arguments; lengths and numbers are uniforms.

mod source;

use super::primitive::THREADS;
use crate::collect::Collect;
use crate::data::{DType, Slice, Value};
use crate::error::Result;
use crate::fail;
use crate::kernel::Generated;
use crate::memory::Region;
use crate::runtime::Runtime;
use crate::wgsl::{Access, NameUse, Resource, is_identifier, scan_statements};
use std::rc::Rc;

/// The uniform's name. No argument can have it.
const NUMBERS: &str = "(numbers)";
/// The uniform begins with the length, and the elements for each workgroup.
const HEADER_WORDS: usize = 2;
/// From here on a thread takes several runs, to keep memory busy. Below, the statements may be what takes the time.
const LONG: u64 = 1 << 19;

struct Argument<'a> {
    name: &'a Rc<str>,
    kind: Kind,
}

enum Kind {
    /// `first` is the place of the first argument with the same memory.
    Buffer { slice: Slice, region: Region, first: usize },
    /// `word` is its place in the uniform.
    Number { ty: &'static str, word: usize },
}

impl Argument<'_> {
    fn slice(&self) -> Option<Slice> {
        if let Kind::Buffer { slice, .. } = self.kind { Some(slice) } else { None }
    }
}

fn uniform_words(arguments: &[Argument]) -> usize {
    HEADER_WORDS + arguments.iter().filter(|argument| argument.slice().is_none()).count()
}

/// The most elements in one word of any buffer.
fn lanes(arguments: &[Argument]) -> u64 {
    arguments.iter().filter_map(Argument::slice).fold(1, |lanes, slice| lanes.max(4 / slice.dtype.size()))
}

/// The most elements that a thread takes.
fn items(arguments: &[Argument]) -> u64 {
    if lanes(arguments) == 1 { 4 } else { 8 }
}

/// A plain value's WGSL type, and its bits.
fn number(given: &Value) -> Result<(&'static str, u32)> {
    const EXPECTED: &str = "a DeviceBuffer, a number, a boolean, { u32: n }, { i32: n } or { f32: n }";
    let (dtype, value) = match (given, given.fields().unwrap_or(&[])) {
        (Value::Bool(flag), _) => return Ok(("bool", (*flag).into())),
        (Value::Number(_), _) => (DType::F32, given),
        (_, [(ty, value)]) if &**ty == "f32" => (DType::F32, value),
        (_, [(ty, value)]) if &**ty == "i32" => (DType::I32, value),
        (_, [(ty, value)]) if &**ty == "u32" => (DType::U32, value),
        _ => return Err(given.mismatch(EXPECTED)),
    };
    let number = value.number()?;
    if dtype != DType::F32 && dtype.decode(dtype.encode(number)) != number {
        fail!(InvalidArgument, "expected an integer that fits {}, got {value}", dtype.name());
    }
    Ok((dtype.name(), dtype.encode(number)))
}

fn read_argument(runtime: &Runtime, given: &Value, earlier: &[Argument], numbers: &mut Vec<u32>) -> Result<Kind> {
    let Value::Buffer(slice) = *given else {
        let (ty, bits) = number(given)?;
        numbers.push(bits);
        return Ok(Kind::Number { ty, word: numbers.len() - 1 });
    };
    let (region, mut first) = (runtime.region(&slice)?, earlier.len());
    for (place, other) in earlier.iter().enumerate() {
        if let Kind::Buffer { slice: Slice { length, .. }, region: other_region, .. } = &other.kind {
            if *length != slice.length {
                fail!(InvalidArgument, "expected {length} elements, as in \"{}\", got {given}", other.name);
            }
            if region.is_same_range(other_region) && region.bytes > 0 {
                first = first.min(place);
            }
        }
    }
    Ok(Kind::Buffer { slice, region, first })
}

pub fn elementwise(runtime: &Runtime, statements: &Value, args: &Value, options: &Value) -> Result<()> {
    let statements = statements.text().map_err(|error| error.within(format_args!("statements")))?;
    options.allow_only(&["label"])?;
    let label = options.optional("label", Value::text)?;
    let fields = args.fields().map_err(|error| error.within(format_args!("args")))?;
    let (mut arguments, mut numbers) = (Vec::with_capacity(fields.len()), vec![0; HEADER_WORDS]);
    for (name, given) in fields {
        let kind = read_argument(runtime, given, &arguments, &mut numbers)
            .map_err(|error| error.within(format_args!("argument \"{name}\"")))?;
        arguments.push(Argument { name, kind });
    }
    let Some(Slice { length, .. }) = arguments.iter().find_map(Argument::slice) else {
        fail!(InvalidArgument, "expected a DeviceBuffer among the arguments, to give the length");
    };
    let key = key(statements, &arguments);
    let mut kernel = runtime.generated_kernel(key.as_str(), || kernel(statements, &arguments))?;
    if let Some(label) = label {
        kernel.label = label.into();
    }

    let span = THREADS * if length < LONG { lanes(&arguments) } else { items(&arguments) };
    // A length past u32 is also past every binding limit.
    (numbers[0], numbers[1]) = (length.min(u32::MAX.into()) as u32, span as u32);
    let mut bound = Vec::with_capacity(fields.len() + 1);
    bound.push((NUMBERS, Value::packed(&numbers)));
    for binding in &kernel.program.entry.bindings {
        let Value::Buffer(slice) = args.get(&binding.name) else { continue };
        if matches!(binding.resource, Resource::Buffer { access: Access::ReadWrite, .. }) {
            runtime
                .writable_region(slice)
                .map_err(|error| error.within(format_args!("argument \"{}\"", binding.name)))?;
        }
        bound.push((&binding.name, slice.words().into()));
    }
    runtime.launch_with(&kernel, &bound, [length.div_ceil(span), 1, 1])
}

/// All that the kernel's text depends on. Every call makes it, so it avoids formatting.
fn key(statements: &str, arguments: &[Argument]) -> String {
    let mut key = String::with_capacity(statements.len() + 32 * arguments.len());
    for (place, Argument { name, kind }) in arguments.iter().enumerate() {
        let [mark, ty, twin] = match *kind {
            Kind::Buffer { slice, first, .. } if first < place => ["=", slice.dtype.name(), arguments[first].name],
            Kind::Buffer { slice, .. } => ["*", slice.dtype.name(), ""],
            Kind::Number { ty, .. } => [":", ty, ""],
        };
        key.push(char::from(name.len() as u8));
        key.extend([name, mark, ty, twin, ","]);
    }
    key + ";" + statements
}

fn kernel<'a>(statements: &'a str, arguments: &[Argument]) -> Result<Generated<'a>> {
    let names: Vec<&str> = arguments.iter().map(|argument| &**argument.name).collect_vec();
    if let Some(name) = names.iter().find(|name| **name == "i" || !is_identifier(name)) {
        fail!(InvalidArgument, "argument \"{name}\": a name must be a WGSL identifier other than the index \"i\"");
    }
    let statements = statements.strip_prefix("\u{feff}").unwrap_or(statements);
    let uses = scan_statements(statements, &names)?;
    let is_assigned_number = |place: &usize| uses[*place] == NameUse::Written && arguments[*place].slice().is_none();
    if let Some(place) = (0..names.len()).find(is_assigned_number) {
        fail!(InvalidArgument, "argument \"{}\": expected a DeviceBuffer, because it is assigned", names[place]);
    }
    let (text, user_text) = source::wgsl(statements, arguments, &uses, &owners(arguments, &uses)?);
    let binding_names = [NUMBERS.into()].into_iter().chain(arguments.iter().map(|it| it.name.clone())).collect();
    Ok(Generated {
        label: "elementwise",
        text,
        entry_point: None,
        snippet: Some((statements, user_text)),
        binding_names,
    })
}

/// The names of one buffer share a binding: that of the name which is assigned, or else of the first that is used.
fn owners(arguments: &[Argument], uses: &[NameUse]) -> Result<Vec<usize>> {
    let first = |place: usize| if let Kind::Buffer { first, .. } = arguments[place].kind { first } else { place };
    let mut owners = Vec::new();
    for place in 0..arguments.len() {
        let mut owner = first(place);
        for twin in (owner + 1..arguments.len()).filter(|&twin| first(twin) == first(place)) {
            if (uses[owner], uses[twin]) == (NameUse::Written, NameUse::Written) {
                let (one, other) = (arguments[owner].name, arguments[twin].name);
                fail!(Aliasing, "\"{one}\" and \"{other}\" are the same buffer, and both are assigned");
            }
            owner = if uses[twin] > uses[owner] { twin } else { owner };
        }
        owners.push(owner);
    }
    Ok(owners)
}
