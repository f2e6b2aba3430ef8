//! From WGSL text to naga's validated IR.

mod bulk;
mod comment_finder;
mod constructors;
mod depth;
mod edited;
mod explanations;
mod ir;
mod live_comments;
mod refusals;
mod stores;
mod validation;
mod workarounds;

pub use comment_finder::live_expressions;
pub use ir::offset_of;
pub use live_comments::{LiveNames, LivePrint, PrintedPart};

use crate::command::{Shader, UnwrittenLoads, UserText};
use crate::error::{Error, Result};
use crate::wgsl::{self, Fault, lines_of};
use edited::Edited;
use std::ops::Range;
use std::rc::Rc;

/// What `navigator.gpu.wgslLanguageFeatures` would list.
pub const LANGUAGE_FEATURES: [&str; 8] = [
    "immediate_address_space",
    "packed_4x8_integer_dot_product",
    "pointer_composite_access",
    "readonly_and_readwrite_storage_textures",
    "subgroup_id",
    "subgroup_uniformity",
    "uniform_buffer_standard_layout",
    "unrestricted_pointer_parameters",
];

/// naga's IR takes some hundred times the memory of its text.
const MAX_TEXT_BYTES: u64 = 2 << 20;

pub struct Source {
    pub(super) module: naga::Module,
    pub(super) live_names: LiveNames,
    /// Each `// @print(...)`, by the number that its call passes.
    pub(super) prints: Vec<LivePrint>,
    pub(super) unwritten_loads: UnwrittenLoads,
    text: Edited,
    as_written: Rc<str>,
    pub(super) user_text: UserText,
    /// Where the app's snippet and its prelude lie in the original text, if that was generated around them.
    snippet: Option<Range<usize>>,
}

impl Source {
    pub fn read(text: &str, shader: &Shader) -> Result<Source> {
        let Shader { user_text, unwritten_loads, .. } = *shader;
        check_length(text)?;
        let (mut edited, live_names) = (Edited::new(text), LiveNames::unused_in(text));
        let prints =
            live_comments::activate(&mut edited, &live_names).map_err(|fault| located(fault, &edited, user_text))?;
        let scanned = wgsl::Module::scan(edited.text()).map_err(|error| user_text.locate_error(error))?;
        let module = parse(&scanned, &mut edited).map_err(|fault| located(fault, &edited, user_text))?;
        let snippet = (user_text.lines > 0).then(|| {
            let Range { start, end } = lines_of(text, user_text.lines_before, user_text.lines);
            start..if user_text.has_prelude { text.len() } else { end }
        });
        let as_written = shader.as_written.clone();
        Ok(Source { module, live_names, prints, text: edited, as_written, user_text, snippet, unwritten_loads })
    }

    /// Gives an error that arose at `site` its place in the app's text.
    pub(super) fn blame(&self, site: u32, error: Error) -> Error {
        located(Fault { offset: site, error }, &self.text, self.user_text)
    }

    /// The line and the column in the app's text.
    pub(super) fn position(&self, site: u32) -> (u32, u32) {
        self.user_text.position(self.text.position(site))
    }

    /// The line that holds `site`, as the app wrote it.
    pub(super) fn line_at(&self, site: u32) -> &str {
        let text = self.as_written.trim_start_matches('\u{feff}');
        let before_prelude = if self.is_in_prelude(site) { self.user_text.lines + 1 } else { 0 };
        &text[lines_of(text, before_prelude + self.position(site).0 - 1, 1)]
    }

    pub(super) fn is_in_prelude(&self, site: u32) -> bool {
        self.user_text.is_in_prelude(self.text.position(site).0)
    }

    pub(super) fn has_snippet(&self) -> bool {
        self.snippet.is_some()
    }

    pub(super) fn is_in_snippet(&self, site: u32) -> bool {
        self.snippet.as_ref().is_some_and(|snippet| snippet.contains(&self.text.original_offset(site)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LiveComments {
    Ignored,
    Active,
}

/// The checks that `Source::read` makes, for a module that will not be run. A fault's offset is in the module's text.
pub fn validate_text(module: &wgsl::Module, live_comments: LiveComments) -> Result<(), Fault> {
    let whole_text = |error| Fault { offset: 0, error };
    check_length(module.text()).map_err(whole_text)?;
    let mut edited = Edited::new(module.text());
    let outcome = if live_comments == LiveComments::Active {
        live_comments::activate(&mut edited, &LiveNames::unused_in(module.text()))?;
        parse(&wgsl::Module::scan(edited.text()).map_err(whole_text)?, &mut edited)
    } else {
        parse(module, &mut edited)
    };
    outcome.map(drop).map_err(|fault| Fault { offset: edited.original_offset(fault.offset) as u32, ..fault })
}

/// Has the bindings and overrides that only live comments use count as used, so that a launch supplies them.
pub fn with_live_uses(mut module: wgsl::Module) -> wgsl::Module {
    if live_expressions(module.text()).next().is_none() {
        return module;
    }
    let mut edited = Edited::new(module.text());
    // Whatever is wrong with a comment is reported when the kernel is compiled.
    if live_comments::activate(&mut edited, &LiveNames::unused_in(module.text())).is_ok()
        && let Ok(activated) = wgsl::Module::scan(edited.text())
    {
        module.take_uses_from(activated);
    }
    module
}

fn located(Fault { offset, error }: Fault, text: &Edited, user_text: UserText) -> Error {
    let position = text.position(offset);
    let error = if user_text.is_in_prelude(position.0) { error.within("prelude") } else { error };
    Fault { offset, error }.at(user_text.position(position))
}

/// `scanned` is of the text as it has been edited so far.
fn parse(scanned: &wgsl::Module, edited: &mut Edited) -> Result<naga::Module, Fault> {
    let has_subgroups = scanned.enables().iter().any(|name| name == "subgroups");
    depth::check(edited.text())?;
    bulk::check(scanned)?;
    let elect = if has_subgroups && !scanned.declares("subgroupElect") { workarounds::ELECT } else { "" };
    edited.apply(workarounds::edits(scanned)?, elect);
    let text = edited.text();
    let module = naga::front::wgsl::parse_str(text).map_err(|refusal| refusals::of_parser(&refusal, text))?;
    validation::validate(&module, text, has_subgroups).map(|()| module)
}

fn check_length(text: &str) -> Result<()> {
    let length = text.len() as u64;
    if length > MAX_TEXT_BYTES {
        return Err(Error::limit("the WGSL's length in bytes", length, "of the CPU backend", MAX_TEXT_BYTES));
    }
    Ok(())
}
