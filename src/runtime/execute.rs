//! Turning operations into commands: allocations get their buffers, and outputs take on their inputs' lineage.

use super::checking::counts_as_written;
use super::{Op, State};
use crate::backend::Upload;
use crate::cause::Cause;
use crate::command::{Command, Span, round_to_word};
use crate::error::Result;
use crate::memory::{AllocationId, Lineage, Need, Region, Sharing};
use crate::stream::{BatchKind, Event, Stream};

impl State {
    /// Gives the operation to the recording under way, or else executes it.
    pub(super) fn perform(&mut self, op: Op) -> Result<()> {
        self.check_usages(&op)?;
        if !self.frames.is_empty() {
            return self.hold_back(op);
        }
        self.check_budget(std::slice::from_ref(&op), false)?;
        self.execute(&op)?;
        self.spares.keep_op(op);
        Ok(())
    }

    /// Past the checks and the budget, this fails only where the host has no memory for an upload.
    pub(super) fn execute(&mut self, op: &Op) -> Result<()> {
        match op {
            Op::Write { to, data } => {
                self.stream.trace(|| Event::Transfer("write", to.bytes));
                self.upload_to(to, |stream, span| stream.write(span, Upload::Host(data)))?;
            }
            Op::Fill { to, word } => {
                self.stream.trace(|| Event::Transfer("fill", to.bytes));
                let span = self.span_to_overwrite(to, Need::Any);
                let cause = self.stream.fill(span, to.bytes, *word);
                self.overwritten(to, cause, Lineage::default());
            }
            Op::Copy { from, to } => {
                self.stream.trace(|| Event::Transfer("copy", to.bytes));
                let spans = (self.ensure_span(from, Need::Any), self.span_to_overwrite(to, Need::Any));
                let cause = self.stream.copy(spans.0, spans.1);
                self.overwritten(to, cause, self.memory[from.allocation].lineage.clone());
            }
            Op::Import { from, to } => {
                self.stream.trace(|| Event::Transfer("copy", to.bytes));
                let span = self.span_to_overwrite(to, Need::Any);
                self.stream.join_batch(BatchKind::AppObjects);
                self.stream.record(Command::Import { from: from.clone(), to: span });
                let cause = self.stream.batch().clone();
                // A `GPUBuffer` that is exposed or wrapped carries the failures of its allocation.
                let lineage = self.allocation_of(&from.identity).map(|id| self.memory[id].lineage.clone());
                self.overwritten(to, cause, lineage.unwrap_or_default());
            }
            Op::Launch(launch) => self.dispatch(launch)?,
            Op::Renew { to, word } => {
                self.forget_contents(to);
                if let Some(word) = word.filter(|_| to.bytes > 0) {
                    let span = self.ensure_span(to, Need::Any);
                    let cause = self.stream.fill(span, to.bytes, word);
                    self.overwritten(to, cause, Lineage::default());
                }
                if !counts_as_written(*word) {
                    self.mark_unwritten(to.allocation);
                }
            }
            // This may run the app's code, so `Runtime::execute_one` does it, with the state not borrowed.
            Op::ComputeOnHost(_) => {}
            Op::StoreFromHost(work) => self.store_from_host(work)?,
        }
        self.stream.end_operation();
        Ok(())
    }

    /// If `send` is refused, the allocation reads as it did.
    pub(super) fn upload_to(
        &mut self,
        to: &Region,
        send: impl FnOnce(&mut Stream, Span) -> Result<Cause>,
    ) -> Result<()> {
        let first_word = self.memory[to.allocation].first_word;
        let span = self.span_to_overwrite(to, Need::Unlocked);
        let sent = send(&mut self.stream, span);
        if sent.is_err() && first_word.is_some() {
            // The buffer has just come from the pool, and still holds what its last user left.
            let allocation = &mut self.memory[to.allocation];
            (allocation.first_word, allocation.lineage) = (first_word, Lineage::default());
            if let Some(buffer) = allocation.buffer.take() {
                self.stream.recycle(buffer);
            }
        }
        sent.map(|cause| self.overwritten(to, cause, Lineage::default()))
    }

    pub(super) fn is_whole(&self, region: &Region) -> bool {
        region.bytes >= self.memory[region.allocation].bytes
    }

    /// Visits the regions whose allocations' earlier contents matter to what the operation leaves behind.
    pub(super) fn for_each_input(&self, op: &Op, mut visit: impl FnMut(&Region)) {
        if let Op::Launch(launch) = op {
            let inputs = launch.buffers().filter(|(_, used)| !(used.is_overwritten && self.is_whole(&used.region)));
            return inputs.for_each(|(_, used)| visit(&used.region));
        }
        op.for_each_region(|region, is_written| {
            if !(is_written && self.is_whole(region)) {
                visit(region);
            }
        });
    }

    /// If the region is all of its allocation and is about to be overwritten, the first contents and the earlier
    /// failures no longer matter.
    pub(super) fn forget_contents(&mut self, region: &Region) {
        if self.is_whole(region) {
            let allocation = &mut self.memory[region.allocation];
            (allocation.lineage, allocation.first_word) = (Lineage::default(), None);
        }
    }

    /// Gives the allocation a GPU buffer if it has none. This may submit.
    pub(super) fn ensure_buffer(&mut self, id: AllocationId, need: Need) {
        let allocation = &mut self.memory[id];
        match &allocation.buffer {
            Some(buffer) if allocation.sharing != Sharing::Private || !buffer.creation.has_failed() => return,
            // A buffer that the device refused would void every batch that it enters. The lineage keeps the failure.
            Some(refused) => self.stream.discard(refused.clone()),
            None => {}
        }
        let first_word = allocation.first_word.take().filter(|_| allocation.bytes > 0);
        let need = if first_word.is_some() { Need::Any } else { need };
        let (buffer, is_new) = self.stream.acquire(allocation.texture.as_ref(), allocation.bytes, need);
        if let Some(word) = first_word.filter(|&word| word != 0 || !is_new) {
            let whole = Span { buffer: buffer.clone(), offset: 0, size: round_to_word(allocation.bytes) };
            allocation.lineage.add(&self.stream.fill(whole, allocation.bytes, word));
        }
        allocation.lineage.add(&buffer.creation);
        allocation.buffer = Some(buffer);
        if !counts_as_written(first_word) {
            self.mark_unwritten(id);
        }
    }

    /// The allocation must have a GPU buffer, as it does after `ensure_buffer`.
    pub(super) fn span_of(&self, region: &Region) -> Span {
        let buffer = self.memory[region.allocation].buffer.clone().expect("the allocation was given a GPU buffer");
        Span { buffer, offset: region.offset, size: region.padded_bytes() }
    }

    pub(super) fn ensure_span(&mut self, region: &Region, need: Need) -> Span {
        self.ensure_buffer(region.allocation, need);
        self.span_of(region)
    }

    fn span_to_overwrite(&mut self, region: &Region, need: Need) -> Span {
        if self.is_whole(region) {
            self.memory[region.allocation].first_word = None;
        }
        self.ensure_span(region, need)
    }

    /// Sets the lineage after a transfer to `region`. `lineage` is that of the source, and `cause` the outcome of the
    /// transfer.
    fn overwritten(&mut self, region: &Region, cause: Cause, mut lineage: Lineage) {
        lineage.add(&cause);
        if !self.is_whole(region) {
            let before = &self.memory[region.allocation].lineage;
            lineage.unexecuted = lineage.unexecuted.or_else(|| before.unexecuted.clone());
            if let Some(cause) = &before.cause {
                lineage.add(cause);
            }
        }
        self.memory[region.allocation].lineage = lineage;
    }
}
