//! What waits for the GPU: reads, `sync` and `throttle`.

use super::{Epoch, Runtime};
use crate::backend::Urgency;
use crate::cause::{Cause, Task, outcome_of};
use crate::command::GpuBuffer;
use crate::data::{Bytes, HostArray, Slice};
use crate::error::{Error, Result};
use crate::fail;
use crate::stream::{Event, FlushCause, Readback};
use std::rc::Rc;

impl Runtime {
    /// Reads the contents as they are at this call. A read that is known to fail leaves `into` as it was.
    pub fn read(&self, from: &Slice, into: &HostArray) -> Result<Task<Result<()>>> {
        let state = &mut *self.alive()?;
        let region = state.memory.resolve(from)?;
        if into.dtype != from.dtype || into.bytes.byte_length() != region.bytes {
            let (dtype, length) = (into.dtype.name(), into.bytes.byte_length() / into.dtype.size());
            fail!(InvalidArgument, "expected an array of {} {}, got {length} {dtype}", from.length, from.dtype.name());
        }
        if state.memory[region.allocation].texture.is_some() {
            state.plain_texture(from)?;
        }
        state.check_copy_source(&region)?;
        state.check_not_recording("read")?;
        state.stream.trace(|| Event::Transfer("read", region.bytes));
        let allocation = &state.memory[region.allocation];
        let lineage = if region.bytes > 0 { allocation.lineage.clone() } else { Default::default() };
        let unexecuted = lineage.unexecuted.filter(|_| !state.options.reads_unexecuted_as_zeros).map(|it| it.error());
        let first_byte = allocation.first_byte();
        let has_failed = lineage.cause.as_ref().is_some_and(|cause| cause.has_failed());
        let is_readable = |buffer: &Rc<GpuBuffer>| region.bytes > 0 && !has_failed && !buffer.creation.has_failed();
        let span = allocation.buffer.as_ref().is_some_and(is_readable).then(|| state.span_of(&region));
        let readback = span.map(|span| state.stream.start_read(&span));
        if readback.is_none() {
            state.stream.submit(FlushCause::Read);
            state.stream.follow_progress();
        }

        let never_computed = unexecuted.or_else(|| state.unwritten_read(&region));
        let cause = Cause::join(lineage.cause.iter().chain(readback.as_ref().map(|readback| &readback.batch)));
        let (runtime, epoch, into) = (self.clone(), state.epoch, into.bytes.clone());
        Ok(Box::pin(async move {
            let checked = async {
                let outcome = outcome_of(cause).await;
                runtime.check_epoch(epoch)?;
                outcome.map_err(Error::reported)?;
                never_computed.map_or(Ok(()), Err)
            };
            let Some(mut readback) = readback else { return checked.await.and_then(|()| fill(&into, first_byte)) };
            let outcome = runtime.drain(&mut readback, checked, epoch, &into).await;
            runtime.state().stream.end_read(readback);
            outcome
        }))
    }

    async fn drain(
        &self,
        readback: &mut Readback,
        checked: impl Future<Output = Result<()>>,
        epoch: Epoch,
        into: &Bytes,
    ) -> Result<()> {
        let mut checked = Some(checked);
        while let Some(mapping) = readback.next_mapping() {
            let mapped = mapping.await;
            if let Some(checked) = checked.take() {
                checked.await?;
            }
            self.check_epoch(epoch)?;
            mapped?;
            self.state().stream.drain_piece(readback, into)?;
        }
        Ok(())
    }

    /// For small results that the runtime itself looks at.
    pub fn read_numbers(&self, from: &Slice) -> Result<Task<Result<Vec<f64>>>> {
        let into = HostArray { dtype: from.dtype, bytes: Bytes::zeroed_vec(from.byte_length())?.into() };
        let read = self.read(from, &into)?;
        Ok(Box::pin(async move { read.await.and_then(|()| into.numbers()) }))
    }

    /// Waits for all work, and fails with the first failure that nothing has reported.
    pub fn sync(&self) -> Result<Task<Result<()>>> {
        let mut state = self.alive()?;
        state.stream.submit(FlushCause::Sync);
        let (finished, outstanding) = (state.stream.finished(Urgency::Now), state.stream.outstanding());
        let (runtime, epoch) = (self.clone(), state.epoch);
        Ok(Box::pin(async move {
            finished.await;
            for cause in outstanding {
                cause.settled().await;
            }
            runtime.check_epoch(epoch)?;
            runtime.state().stream.report_failure().map_or(Ok(()), Err)
        }))
    }

    /// Submits, and waits for the work from before the previous call. That work's failures are left to reads and
    /// `sync`.
    pub fn throttle(&self) -> Result<Task<Result<()>>> {
        let mut state = self.alive()?;
        let (earlier_work, runtime, epoch) = (state.stream.throttle(), self.clone(), state.epoch);
        Ok(Box::pin(async move {
            if let Some(earlier_work) = earlier_work {
                earlier_work.await;
            }
            runtime.check_epoch(epoch)
        }))
    }
}

/// Gives the contents of an allocation that has no GPU buffer yet, which are one byte repeated.
fn fill(into: &Bytes, byte: u8) -> Result<()> {
    const PIECE: u64 = 64 << 10;
    let length = into.byte_length();
    let piece = vec![byte; length.min(PIECE) as usize];
    (0..length.div_ceil(PIECE))
        .try_for_each(|index| into.write_at(index * PIECE, &piece[..PIECE.min(length - index * PIECE) as usize]))
}
