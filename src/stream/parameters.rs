//! The parameter ring: small values gathered in pages, each uploaded once, just ahead of its batch.

use super::Stream;
use crate::backend::{Backend, Upload};
use crate::command::{GpuBuffer, Span, Usage, round_to_word};
use crate::error::{Error, Result};
use std::rc::Rc;

const PAGE_BYTES: u64 = 64 << 10;
/// A graph keeps its pages, and may have only a few values. So its pages begin at this size, and double.
const FIRST_KEPT_PAGE_BYTES: u64 = 1 << 10;
/// Anything larger gets a buffer of its own.
pub const MAX_STAGED_BYTES: u64 = 16 << 10;

#[derive(Default)]
pub struct Parameters {
    /// The batch's pages. They go back to the pool only after its submit.
    pages: Vec<Rc<GpuBuffer>>,
    /// The bytes of the last page so far, of which the first `written` have been uploaded.
    contents: Vec<u8>,
    written: usize,
    failure: Option<Error>,
    /// The pages of disposed graphs, which the batch may still read.
    retired: Vec<Rc<GpuBuffer>>,
    /// The pages will belong to a graph, and not to a batch.
    is_for_keeping: bool,
}

impl Parameters {
    pub fn for_keeping() -> Parameters {
        Parameters { is_for_keeping: true, ..Parameters::default() }
    }

    pub fn release_after_submit(&mut self, pages: Vec<Rc<GpuBuffer>>) {
        self.retired.extend(pages);
    }

    /// The size of the next page, which must hold at least `bytes`.
    fn next_page_size(&self, bytes: u64) -> u64 {
        let doubled = self.pages.last().map_or(FIRST_KEPT_PAGE_BYTES, |page| 2 * page.size);
        if self.is_for_keeping { doubled.max(bytes.next_power_of_two()).min(PAGE_BYTES) } else { PAGE_BYTES }
    }

    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    fn write_page(&mut self, backend: &mut dyn Backend) {
        let fresh = &self.contents[self.written..];
        if let Some(page) = self.pages.last().filter(|page| !fresh.is_empty() && !page.creation.has_failed()) {
            let to = Span { buffer: page.clone(), offset: self.written as u64, size: fresh.len() as u64 };
            self.failure = backend.write_buffer(&to, Upload::Borrowed(fresh)).err().or(self.failure.take());
        }
        self.written = self.contents.len();
    }

    /// Uploads what has been staged since the last call, and fails if this or an earlier page's upload did.
    pub fn write_out(&mut self, backend: &mut dyn Backend) -> Result<()> {
        self.write_page(backend);
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Gives up the pages, the last one first, so that the pool lends them to the next batch in the same order.
    pub fn take_pages(&mut self) -> impl Iterator<Item = Rc<GpuBuffer>> + use<> {
        self.contents.clear();
        self.written = 0;
        std::mem::take(&mut self.retired).into_iter().chain(std::mem::take(&mut self.pages).into_iter().rev())
    }
}

impl Stream {
    /// Puts at most `MAX_STAGED_BYTES` where the commands of this batch, and only those, can read them.
    pub fn stage(&mut self, data: Upload<'_>, alignment: u64) -> Span {
        let size = round_to_word(data.byte_length());
        let mut offset = (self.parameters.contents.len() as u64 + alignment - 1) & !(alignment - 1);
        let buffer = match self.parameters.pages.last() {
            Some(page) if offset + size <= page.size => page.clone(),
            _ => {
                offset = 0;
                self.turn_page(size)
            }
        };
        self.parameters.contents.resize((offset + size) as usize, 0);
        data.read_rest(0, &mut self.parameters.contents[offset as usize..]);
        Span { buffer, offset, size }
    }

    fn turn_page(&mut self, bytes: u64) -> Rc<GpuBuffer> {
        self.parameters.write_page(&mut *self.backend);
        self.parameters.contents.clear();
        self.parameters.written = 0;
        let page = self.acquire_auxiliary(Usage::Parameters, self.parameters.next_page_size(bytes));
        self.batch().depend_on(&page.creation);
        self.parameters.pages.push(page.clone());
        page
    }
}
