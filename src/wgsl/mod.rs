//! Reads what a launch needs to know from WGSL's declarations, and leaves validation to the browser.
//!
//! `Module::scan` lexes and parses each declaration, and records the names that it uses. `Module::reflect`
//! evaluates only the types and constants that one entry point needs, so what Sluice does not understand is
//! harmless elsewhere in the module. Time and memory are linear in the text, and only nesting recurses.

mod builtins;
#[cfg(feature = "cpu")]
mod comments;
mod constant;
mod evaluator;
mod expression;
mod fault;
mod grid_offset;
mod immediates;
mod layout;
mod lexer;
mod lines;
mod literal;
mod module;
#[cfg(feature = "cpu")]
mod outline;
mod overrides;
mod own_names;
mod pack;
mod prelude;
mod reflect;
mod resource;
mod resource_uses;
mod rewriting;
mod scalar;
mod scope;
mod statement_checks;
mod statements;
mod syntax;
mod tokens;
mod types;
mod words;

pub use grid_offset::GridOffsetVariant;
pub use layout::Layout;
pub use lines::is_line_break;
pub use module::Module;
pub use overrides::{GivenOverride, Override, Overrides};
pub use own_names::OwnNames;
pub use prelude::Prelude;
pub use reflect::{Binding, EntryPoint};
pub use resource::{Access, Dimension, Resource, SampleType};
pub use resource_uses::ResourceUse;
pub use statement_checks::{Surroundings, check_expression, check_statements};
pub use statements::{NameUse, scan_statements};
pub use words::{is_identifier, is_word_char};

/// The executor and `authoring/` read WGSL with the same lexer, and know data by the same types.
#[cfg(feature = "cpu")]
pub(crate) use {
    comments::Comments,
    fault::Fault,
    lexer::each_declaration,
    lines::{lines_of, position_of},
    outline::Outline,
    pack::flat_count,
    scalar::Kind,
    tokens::{Tokens, kind},
    types::{Class, Sequence, Shape, StructBuilder, Type},
};

use crate::error::{Error, Result};

pub const MAX_SOURCE_BYTES: usize = 16 << 20;
/// How deep a type, or an expression that Sluice evaluates, may nest. Function bodies have no limit.
pub const MAX_NESTING: usize = 128;

/// Refuses a text that is too long to scan.
pub fn check_length(bytes: usize) -> Result<()> {
    if bytes > MAX_SOURCE_BYTES {
        return Err(Error::limit(
            "the WGSL's length in bytes",
            bytes as u64,
            "on source text",
            MAX_SOURCE_BYTES as u64,
        ));
    }
    Ok(())
}

pub(crate) fn too_deep() -> Error {
    crate::error!(Limit, "types and constant expressions nest at most {MAX_NESTING} deep")
}
