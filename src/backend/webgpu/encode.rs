//! A list of commands as one command buffer.

use super::bridge::settled;
use super::own_kernels::OwnKernel;
use super::{WebGpuBackend, js_of, raw, wgpu_buffer};
use crate::backend::{Interval, MAX_TIMED_DISPATCHES, Timing};
use crate::cause::Task;
use crate::command::{Command, Span};
use wasm_bindgen::JsCast;
use wgpu::BufferUsages;

fn is_dispatch(command: &Command) -> bool {
    matches!(command, Command::Dispatch(_) | Command::Sequence(_))
}

impl WebGpuBackend {
    pub(super) fn encode_and_submit(&mut self, commands: &[Command], timing: Timing) -> Option<Task<Vec<Interval>>> {
        self.bind_groups.evict();
        let runs = commands.chunk_by(|a, b| timing != Timing::EachDispatch && is_dispatch(a) && is_dispatch(b));
        let timed_passes =
            if timing == Timing::Off { 0 } else { runs.clone().filter(|run| is_dispatch(&run[0])).count() };
        let queries = self.timestamps.clone().filter(|_| (1..=MAX_TIMED_DISPATCHES).contains(&timed_passes));

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut passes = 0;
        for run in runs {
            match &run[0] {
                Command::Clear(span) => encoder.clear_buffer(wgpu_buffer(&span.buffer), span.offset, Some(span.size)),
                Command::Repeat(span) => self.encode_own(&mut encoder, OwnKernel::Repeat, &[span]),
                Command::Restride { from, to, uniform, .. } => {
                    self.encode_own(&mut encoder, OwnKernel::Restride, &[to, from, uniform])
                }
                Command::ToRows { from, to } => self.encode_rows(from, to, true),
                Command::FromRows { from, to } => self.encode_rows(to, from, false),
                Command::Copy { from, to } if to.buffer.texture.is_some() => {
                    self.encode_texture_copy(&from.buffer, &to.buffer)
                }
                Command::Copy { from, to } => copy(&mut encoder, wgpu_buffer(&from.buffer), from.offset, to),
                Command::Import { from, to } => copy(&mut encoder, &self.adopt_buffer(raw(&*from.raw)), 0, to),
                Command::Dispatch(_) | Command::Sequence(_) => {
                    let timestamp_writes = queries.as_ref().map(|query_set| wgpu::ComputePassTimestampWrites {
                        query_set,
                        beginning_of_pass_write_index: Some(2 * passes),
                        end_of_pass_write_index: Some(2 * passes + 1),
                    });
                    let pass =
                        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
                    self.encode_dispatches(pass, run);
                    passes += 1;
                }
            }
        }
        match queries {
            Some(queries) => Some(self.submit_timed(encoder, &queries, 2 * passes)),
            None => {
                self.queue.submit([encoder.finish()]);
                None
            }
        }
    }

    /// `count` is how many of the set's timestamps the encoder writes.
    fn submit_timed(
        &self,
        mut encoder: wgpu::CommandEncoder,
        queries: &wgpu::QuerySet,
        count: u32,
    ) -> Task<Vec<Interval>> {
        let size = u64::from(count) * 8;
        let resolved = self.new_buffer(size, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let staging = self.new_buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        encoder.resolve_query_set(queries, 0..count, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &staging, 0, size);
        self.queue.submit([encoder.finish()]);
        self.bridge.destroy(&js_of(&resolved));
        let times = settled(self.bridge.read_timestamps(&js_of(&staging)));
        Box::pin(async {
            let times = times.await.map(|times| times.unchecked_into::<js_sys::Float64Array>().to_vec());
            times.unwrap_or_default().chunks_exact(2).map(|pair| (pair[0], pair[1])).collect()
        })
    }
}

fn copy(encoder: &mut wgpu::CommandEncoder, from: &wgpu::Buffer, offset: u64, to: &Span) {
    encoder.copy_buffer_to_buffer(from, offset, wgpu_buffer(&to.buffer), to.offset, to.size);
}
