//! From WGSL text to naga's validated IR.

mod bulk;
mod constructors;
mod depth;
mod edited;
mod explanations;
mod live_comments;
mod refusals;
mod validation;
mod workarounds;

pub use live_comments::{LiveNames, LivePrint, PrintedPart};

use crate::command::{UnwrittenLoads, UserText};
use crate::error::{Error, Result};
use crate::fail;
use crate::wgsl::{self, Fault, is_line_break};
use edited::Edited;
use std::ops::Range;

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
    pub(super) user_text: UserText,
    /// Where the app's snippet lies in the original text, if that was generated around one.
    snippet: Option<Range<usize>>,
}

impl Source {
    pub fn read(text: &str, user_text: UserText, unwritten_loads: UnwrittenLoads) -> Result<Source> {
        if text.len() as u64 > MAX_TEXT_BYTES {
            let length = text.len() as u64;
            return Err(Error::limit("the WGSL's length in bytes", length, "of the CPU backend", MAX_TEXT_BYTES));
        }
        let (mut edited, live_names) = (Edited::new(text), LiveNames::unused_in(text));
        let locate =
            |edited: &Edited, fault: Fault| fault.clone().at(user_text.position(edited.position(fault.offset)));
        let prints = live_comments::activate(&mut edited, &live_names).map_err(|fault| locate(&edited, fault))?;
        let scanned = wgsl::Module::scan(edited.text()).map_err(|error| user_text.locate_error(error))?;
        let module = parse(&scanned, has_subgroups(&scanned)?, &mut edited).map_err(|fault| locate(&edited, fault))?;
        let snippet = (user_text.lines > 0).then(|| lines_of(text, user_text));
        Ok(Source { module, live_names, prints, text: edited, user_text, snippet, unwritten_loads })
    }

    /// Puts an error that arose at `site` into the app's text.
    pub(super) fn blame(&self, site: u32, error: Error) -> Error {
        Fault { offset: site, error }.at(self.position(site))
    }

    /// The line and the column in the app's text.
    pub(super) fn position(&self, site: u32) -> (u32, u32) {
        self.user_text.position(self.text.position(site))
    }

    /// The line that holds `site`: the part before it, and the rest.
    pub(super) fn line_around(&self, site: u32) -> (&str, &str) {
        let (before, after) = self.text.original().split_at(self.text.original_offset(site));
        let start = before.trim_end_matches(|c| !is_line_break(c)).len();
        (&before[start..], after.split(is_line_break).next().unwrap_or_default())
    }

    pub(super) fn text_at(&self, site: u32) -> &str {
        self.text.text().get(site as usize..).unwrap_or_default()
    }

    pub(super) fn has_snippet(&self) -> bool {
        self.snippet.is_some()
    }

    pub(super) fn is_in_snippet(&self, site: u32) -> bool {
        self.snippet.as_ref().is_some_and(|snippet| snippet.contains(&self.text.original_offset(site)))
    }
}

/// Has the bindings and overrides that only live comments use count as used, so that a launch supplies them.
pub fn with_live_uses(mut module: wgsl::Module) -> wgsl::Module {
    let mut edited = Edited::new(module.text());
    // Whatever is wrong with a comment is reported when the kernel is compiled.
    if live_comments::activate(&mut edited, &LiveNames::unused_in(module.text())).is_ok()
        && let Ok(activated) = wgsl::Module::scan(edited.text())
    {
        module.take_uses_from(activated);
    }
    module
}

/// `scanned` is of the text as it has been edited so far.
fn parse(scanned: &wgsl::Module, has_subgroups: bool, edited: &mut Edited) -> Result<naga::Module, Fault> {
    depth::check(edited.text())?;
    bulk::check(scanned)?;
    let elect = if has_subgroups && !scanned.declares("subgroupElect") { workarounds::ELECT } else { "" };
    edited.apply(workarounds::edits(scanned)?, elect);
    let text = edited.text();
    let module = naga::front::wgsl::parse_str(text).map_err(|refusal| refusals::of_parser(&refusal, text))?;
    validation::validate(&module, has_subgroups).map(|()| module)
}

fn has_subgroups(module: &wgsl::Module) -> Result<bool> {
    if let Some(other) = module.enables().iter().find(|name| !["f16", "subgroups"].contains(&name.as_str())) {
        fail!(Unsupported, "the CPU backend has no `enable {other};`");
    }
    Ok(module.enables().iter().any(|name| name == "subgroups"))
}

fn lines_of(text: &str, UserText { lines_before, lines }: UserText) -> Range<usize> {
    let is_end = |&(at, found): &(usize, &str)| !(found == "\r" && text[at + 1..].starts_with('\n'));
    let mut ends = text.match_indices(is_line_break).filter(is_end).map(|(at, _)| at);
    let start = lines_before.checked_sub(1).and_then(|before| ends.nth(before as usize)).unwrap_or(0);
    start..ends.nth(lines as usize - 1).unwrap_or(text.len())
}
