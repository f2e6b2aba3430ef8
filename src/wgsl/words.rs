//! What a WGSL name may be.

use super::lines::is_line_break;

const KEYWORDS: &str = "alias break case const const_assert continue continuing default diagnostic discard else \
    enable false fn for if let loop override requires return struct switch true var while";

const RESERVED: &str = "NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await \
    become cast catch class co_await co_return co_yield coherent column_major common compile compile_fragment \
    concept const_cast consteval constexpr constinit crate debugger decltype delete demote demote_to_helper do \
    dynamic_cast enum explicit export extends extern external fallthrough filter final finally friend from fxgroup \
    get goto groupshared highp impl implements import inline instanceof interface layout lowp macro macro_rules \
    match mediump meta mod module move mut mutable namespace new nil noexcept noinline nointerpolation non_coherent \
    noncoherent noperspective null nullptr of operator package packoffset partition pass patch pixelfragment precise \
    precision premerge priv protected pub public readonly ref regardless register reinterpret_cast require resource \
    restrict self set shared sizeof smooth snorm static static_assert static_cast std subroutine super target \
    template this thread_local throw trait try type typedef typeid typename typeof union unless unorm unsafe unsized \
    use using varying virtual volatile wgsl where with writeonly yield";

/// Whether a declaration may have this name.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(is_word_char)
        && name != "_"
        && !name.starts_with("__")
        && !is_keyword(name)
        && !is_listed(RESERVED, name)
}

pub fn is_keyword(word: &str) -> bool {
    is_listed(KEYWORDS, word)
}

/// Whether `word` is in a list separated by spaces.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word.as_bytes())
}

pub fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{200e}' | '\u{200f}') || is_line_break(c)
}

/// A superset of XID_Continue, without its tables. It leaves out the spaces, quotes and symbols that arrive by
/// pasting, and the browser judges the rest.
pub fn is_word_char(c: char) -> bool {
    match u32::from(c) {
        0..0x80 => c.is_ascii_alphanumeric() || c == '_',
        0xaa | 0xb5 | 0xb7 | 0xba | 0x200c | 0x200d | 0x203f | 0x2040 | 0x2054 => true,
        0x80..0xc0 | 0xd7 | 0xf7 | 0x2000..0x2070 | 0x20a0..0x20d0 | 0x2190..0x2c00 | 0x3000..0x3005 => false,
        0xfeff | 0xfffd | 0x1f000..0x1fb00 => false,
        _ => true,
    }
}
