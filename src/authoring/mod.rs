//! What the command `sluice-gpu` and the Vite plugin say about one `.wgsl` file. It needs no runtime and no device.
//!
//! ```text
//! check(text)     gives the file's errors and warnings
//! declare(text)   gives its TypeScript declaration
//! ```

mod declaration;
mod finding;
mod typescript;

pub use declaration::FIRST_LINE;
pub use finding::{Finding, Place};

use crate::error::Code;
use crate::executor::{LiveComments, live_expressions, validate_text};
use crate::wgsl::{Comments, Module, Outline};
use serde::Serialize;

#[derive(Serialize)]
pub struct Declared {
    /// None if one of the findings is an error.
    pub declaration: Option<String>,
    pub findings: Vec<Finding>,
}

/// Reads only the declarations, so a file gets its types while a function's body is still being written.
pub fn declare(text: &str) -> Declared {
    let text = without_byte_order_mark(text);
    let declared = || {
        let module = scan(text)?;
        let refuse = |fault| Finding::error(fault, &module, text);
        let (outline, comments) = (module.outline().map_err(refuse)?, Comments::of(text).map_err(refuse)?);
        let warnings = unsupported_bindings(&outline, &module, text);
        Ok(Declared { declaration: Some(declaration::write(&outline, &comments)), findings: warnings })
    };
    declared().unwrap_or_else(|error| Declared { declaration: None, findings: vec![error] })
}

/// Gives the first error, if there is one, and otherwise the warnings.
pub fn check(text: &str) -> Vec<Finding> {
    warnings_of(without_byte_order_mark(text)).unwrap_or_else(|error| vec![error])
}

fn warnings_of(text: &str) -> Result<Vec<Finding>, Finding> {
    let module = scan(text)?;
    let refuse = |fault| Finding::error(fault, &module, text);
    let warn = |consequence, fault| Finding::warning(consequence, fault, &module, text);

    // This comes first, as the runtime's own words for a mistake in a binding are plainer than naga's.
    let outline = module.outline().map_err(refuse)?;
    let has_live_comments = || live_expressions(module.text()).next().is_some();
    let warning = match validate_text(&module, LiveComments::Ignored) {
        Err(fault) if fault.error.code() == Code::Compile => return Err(refuse(fault)),
        Err(fault) => Some(warn("the file is only partly checked", fault)),
        // A browser ignores `// @assert(...)`, so a mistake in one must not stop a build.
        Ok(()) if has_live_comments() => validate_text(&module, LiveComments::Active)
            .err()
            .map(|fault| warn("the CPU backend will refuse this", fault)),
        Ok(()) => None,
    };
    Ok(warning.into_iter().chain(unsupported_bindings(&outline, &module, text)).collect())
}

fn without_byte_order_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

fn scan(text: &str) -> Result<Module, Finding> {
    Module::scan(text).map_err(|error| Finding::of_error(&error, text))
}

fn unsupported_bindings(outline: &Outline, module: &Module, text: &str) -> Vec<Finding> {
    let faults = outline.unsupported.iter().cloned();
    faults.map(|fault| Finding::warning("no kernel that uses this can be launched", fault, module, text)).collect()
}
