//! Writes the kernel around the user's statements.

use super::{Argument, Kind};
use crate::cache::fingerprint;
use crate::command::UserText;
use crate::data::DType;
use crate::ops::template::expand;
use crate::text::{find, replace};
use crate::wgsl::{NameUse, include_wgsl, is_line_break, is_listed, is_word_char};

/// What `elementwise.wgsl` and the lines below take from the language. An argument must not shadow these.
const NEEDED_NAMES: &str =
    "array bitcast bool extractBits f32 i32 max min private read_write select storage u32 uniform vec3u vec4u";

/// The pieces of `elementwise.wgsl` that depend on the arguments. `#` is which of its elements a thread is at.
#[derive(Default)]
struct Pieces {
    declarations: String,
    loads: String,
    words: String,
    inputs: String,
    stores: String,
}

impl Pieces {
    /// The buffer of the argument at `place` has the binding `place + 1`.
    fn bind(&mut self, place: usize, dtype: DType, is_written: bool) {
        let (access, lanes) = (if is_written { ", read_write" } else { "" }, 4 / dtype.size());
        self.declarations +=
            &format!("@group(0) @binding({}) var<storage{access}> $b{place}: array<u32>;\n", place + 1);
        self.loads += &format!(
            "let $word{place}_# = min($run# * ($RUN / {lanes}u) + #u % $RUN / {lanes}u, $last / {lanes}u);
            let $b{place}_# = $b{place}[$word{place}_#];\n"
        );
    }

    fn declare(&mut self, name: &str, ty: &str, value: &str) {
        self.declarations += &format!("var<private> {name}: {ty};\n");
        let convert = if ty == "bool" { "bool" } else { &format!("bitcast<{ty}>") };
        self.inputs += &format!("{name} = {convert}({value});\n");
    }

    fn store(&mut self, place: usize, dtype: DType, name: &str) {
        let (lanes, width) = (4 / dtype.size(), dtype.size() * 8);
        let convert = if dtype == DType::F16 { "$to_f16" } else { "" };
        self.words += &format!("var $w{place} = 0u;\n");
        self.stores += &format!(
            "$w{place} = select($w{place}, 0u, #u % {lanes}u == 0u);
            $w{place} |= extractBits({convert}(bitcast<u32>({name})), 0u, {width}u) << (#u % {lanes}u * {width}u);
            if (#u % {lanes}u + 1u == {lanes}u || $at# + 1u == $count) {{ $b{place}[$word{place}_#] = $w{place}; }}\n"
        );
    }
}

/// The type of an element in the statements, and its value there.
fn element(place: usize, dtype: DType) -> (&'static str, String) {
    let (lanes, width) = (4 / dtype.size(), dtype.size() * 8);
    let (ty, convert, word) = match dtype {
        DType::F32 => ("f32", "", "u32"),
        DType::F16 => ("f32", "$from_f16", "u32"),
        DType::I32 | DType::I16 | DType::I8 => ("i32", "", "i32"),
        DType::U32 | DType::U16 | DType::U8 => ("u32", "", "u32"),
    };
    (ty, format!("{convert}(extractBits({word}($b{place}_#), #u % {lanes}u * {width}u, {width}u))"))
}

/// Gives `name` another first letter throughout the statements, so that positions stay as they are.
fn rename(statements: &mut String, name: &str) -> String {
    let mut letters = ('A'..='Z').chain('一'..='龥');
    let renamed = loop {
        let candidate = format!("{}{}", letters.next().unwrap_or('_'), &name[1..]);
        if candidate.starts_with("_") || find(statements, &candidate).is_none() {
            break candidate;
        }
    };
    let mut text = String::new();
    for piece in statements.split_inclusive(|c| !is_word_char(c)) {
        match piece.strip_prefix(name).filter(|rest| !rest.starts_with(is_word_char)) {
            Some(rest) => text = text + &renamed + rest,
            None => text += piece,
        }
    }
    *statements = text;
    renamed
}

fn line_breaks(text: &str) -> u32 {
    let (mut count, mut previous) = (0, ' ');
    for c in text.chars() {
        count += u32::from(is_line_break(c) && (previous, c) != ('\r', '\n'));
        previous = c;
    }
    count
}

/// `owners` has, for each buffer that is used, the place of the argument whose binding holds it.
pub fn wgsl(statements: &str, arguments: &[Argument], uses: &[NameUse], owners: &[usize]) -> (String, UserText) {
    let (mut statements, mut pieces) = (String::from(statements), Pieces::default());
    for (place, argument) in arguments.iter().enumerate().filter(|(place, _)| uses[*place] != NameUse::Unused) {
        let is_needed = is_listed(NEEDED_NAMES, argument.name);
        let name = if is_needed { &rename(&mut statements, argument.name) } else { &**argument.name };
        match argument.kind {
            Kind::Number { ty, word } => pieces.declare(name, ty, &format!("$numbers[{}][{}]", word / 4, word % 4)),
            Kind::Buffer { slice, .. } => {
                let (is_written, (ty, value)) = (uses[place] == NameUse::Written, element(owners[place], slice.dtype));
                if owners[place] == place {
                    pieces.bind(place, slice.dtype, is_written);
                }
                pieces.declare(name, ty, &value);
                if is_written {
                    pieces.store(place, slice.dtype, name);
                }
            }
        }
    }
    let values: [(&str, &dyn ToString); 8] = [
        ("quads", &super::uniform_words(arguments).div_ceil(4)),
        ("lanes", &super::lanes(arguments)),
        ("items", &super::items(arguments)),
        ("declarations", &pieces.declarations),
        ("loads", &pieces.loads),
        ("words", &pieces.words),
        ("inputs", &pieces.inputs),
        ("stores", &pieces.stores),
    ];
    let prefix = format!("sluice_{:016x}_", fingerprint(statements.as_bytes()));
    let before = replace(&expand(include_wgsl!("elementwise.wgsl"), &values), "$", &prefix);
    let user_text = UserText { lines_before: line_breaks(&before), lines: line_breaks(&statements) + 1 };
    ([&before, &statements, "\n}}\n"].concat(), user_text)
}
