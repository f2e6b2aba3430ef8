//! Which texts a winner was verified with. One configuration may launch other WGSL for other arguments under the
//! same key, and the app may edit its WGSL. Either way the new text has not been verified, and must not win.

use super::Author;
use super::format::{Entry, Fingerprint};
use crate::kernel::Origin;
use crate::runtime::KernelUse;

/// How many earlier texts an entry keeps when it gains new ones.
const MOST_EARLIER_TEXTS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Text {
    Kernel(Fingerprint),
    Statements(Fingerprint),
}

/// The texts that a tunable's author wrote, among the kernels of a recording.
///
/// The WGSL that Sluice generates changes between releases, which must not cost the app its winners, so only the
/// app's statements within it count. The kernels of an inner tunable are left to that tunable's own entry.
pub fn texts_of(author: Author, kernels: &[KernelUse]) -> impl Iterator<Item = Text> {
    kernels.iter().filter(|used| !used.is_nested).filter_map(move |used| {
        let module = &used.kernel.program.module;
        match (author, module.origin) {
            (Author::App(_), Origin::Generated { snippet, .. }) => snippet.map(Fingerprint).map(Text::Statements),
            _ => Some(Text::Kernel(Fingerprint(module.fingerprint))),
        }
    })
}

impl Entry {
    /// Whether the winner was verified with every text in this recording of it. Each run of a winner asks this.
    pub fn vouches_for(&self, author: Author, kernels: &[KernelUse]) -> bool {
        let texts = || texts_of(author, kernels);
        if texts().next().is_none() {
            return self.kernels.is_empty() && self.statements.as_ref().is_none_or(Vec::is_empty);
        }
        texts().all(|text| match (text, &self.statements) {
            (Text::Kernel(kernel), _) => self.kernels.contains(&kernel),
            (Text::Statements(statements), Some(verified)) => verified.contains(&statements),
            // An entry from 0.1.0 has only the hash of the WGSL that was generated around the statements, which
            // cannot be made again. So any hash that the app's own kernels do not account for is taken to be that.
            (Text::Statements(_), None) => self.kernels.iter().any(|&it| texts().all(|own| own != Text::Kernel(it))),
        })
    }

    /// Notes that the winner has now been verified with the texts in this recording of it as well.
    pub fn add_texts(&mut self, author: Author, kernels: &[KernelUse]) {
        let statements = self.statements.get_or_insert_default();
        for list in [&mut self.kernels, &mut *statements] {
            list.drain(..list.len().saturating_sub(MOST_EARLIER_TEXTS));
        }
        for text in texts_of(author, kernels) {
            let (list, fingerprint) = match text {
                Text::Kernel(fingerprint) => (&mut self.kernels, fingerprint),
                Text::Statements(fingerprint) => (&mut *statements, fingerprint),
            };
            if !list.contains(&fingerprint) {
                list.push(fingerprint);
            }
        }
    }
}
