//! Dispatches as calls on a compute pass. The calls for a `Sequence` are worked out once, and made many times.

use super::{WebGpuBackend, raw, wgpu_buffer};
use crate::command::{Command, Dispatch, Pipeline, Workgroups};
use smallvec::SmallVec;
use std::rc::Rc;

enum Call {
    SetPipeline(Rc<Pipeline>),
    SetBindGroup { index: u32, group: Rc<wgpu::BindGroup>, offsets: SmallVec<[u32; 2]> },
    Dispatch(Workgroups),
}

/// What is worked out ahead for a `Sequence`.
pub struct Prepared {
    calls: Vec<Call>,
    pub uses_app_objects: bool,
}

/// What the calls so far have set, so that it is not set again.
#[derive(Default)]
struct Current {
    pipeline: u64,
    groups: Vec<Option<Rc<wgpu::BindGroup>>>,
    /// Kept so that a dispatch allocates nothing.
    offsets: Vec<u32>,
}

impl WebGpuBackend {
    pub(super) fn encode_dispatches(&mut self, mut pass: wgpu::ComputePass<'_>, run: &[Command]) {
        let mut current = Current::default();
        for command in run {
            if let Command::Sequence(sequence) = command {
                raw::<Prepared>(&*sequence.prepared).calls.iter().for_each(|call| self.issue(call, &mut pass));
                current = Current::default();
            } else if let Command::Dispatch(dispatch) = command {
                self.calls_for(dispatch, &mut current, |backend, call| backend.issue(&call, &mut pass));
            }
        }
    }

    pub(super) fn prepare_calls(&mut self, dispatches: &[Dispatch]) -> Prepared {
        let (mut current, mut calls) = (Current::default(), Vec::new());
        // A pipeline or a buffer may turn out to be invalid. That is reported through its own cause, and the errors of
        // the bind groups that name it must not reach the app's handlers.
        self.bridge.push_scopes();
        dispatches.iter().for_each(|dispatch| self.calls_for(dispatch, &mut current, |_, call| calls.push(call)));
        drop(self.bridge.pop_scopes());
        Prepared { calls, uses_app_objects: dispatches.iter().any(Dispatch::uses_app_objects) }
    }

    fn calls_for(&mut self, dispatch: &Dispatch, current: &mut Current, mut emit: impl FnMut(&Self, Call)) {
        if std::mem::replace(&mut current.pipeline, dispatch.pipeline.id) != dispatch.pipeline.id {
            current.groups.resize(self.adopted(&dispatch.pipeline).layouts.len(), None);
            emit(self, Call::SetPipeline(dispatch.pipeline.clone()));
        }
        for (index, known) in (0..).zip(&mut current.groups) {
            current.offsets.clear();
            let group = self.bind_group(dispatch, index, &mut current.offsets);
            if !current.offsets.is_empty() || !known.as_ref().is_some_and(|known| Rc::ptr_eq(known, &group)) {
                *known = Some(group.clone());
                emit(self, Call::SetBindGroup { index, group, offsets: SmallVec::from_slice(&current.offsets) });
            }
        }
        emit(self, Call::Dispatch(dispatch.workgroups.clone()));
    }

    #[inline]
    fn issue(&self, call: &Call, pass: &mut wgpu::ComputePass<'_>) {
        match call {
            Call::SetPipeline(pipeline) => pass.set_pipeline(&self.adopted(pipeline).pipeline),
            Call::SetBindGroup { index, group, offsets } => pass.set_bind_group(*index, &**group, offsets),
            Call::Dispatch(Workgroups::Direct([x, y, z])) => pass.dispatch_workgroups(*x, *y, *z),
            Call::Dispatch(Workgroups::Indirect(counts)) => {
                pass.dispatch_workgroups_indirect(wgpu_buffer(&counts.buffer), counts.offset)
            }
        }
    }
}
