//! The kernels behind the two commands that WebGPU has no call for.

use super::WebGpuBackend;
use super::bind_groups::buffer_binding;
use crate::command::Span;
use wasm_bindgen::JsValue;

/// Both kernels loop over words, with 128 threads in a workgroup. This gives each thread about eight.
const BYTES_PER_WORKGROUP: u64 = 128 * 4 * 8;

#[derive(Clone, Copy)]
pub enum OwnKernel {
    Repeat,
    Restride,
}

impl WebGpuBackend {
    /// `spans` are by `@binding`, and the first is the one that is written.
    pub(super) fn encode_own(&mut self, encoder: &mut wgpu::CommandEncoder, kernel: OwnKernel, spans: &[&Span]) {
        let adopted = self.own_kernels[kernel as usize].take().unwrap_or_else(|| {
            let module = self.bridge.create_shader(match kernel {
                OwnKernel::Repeat => include_str!("repeat.wgsl"),
                OwnKernel::Restride => include_str!("restride.wgsl"),
            });
            self.adopt_pipeline(&self.bridge.describe_pipeline(&module, &JsValue::UNDEFINED), 1)
        });
        let group = self.own_bind_group(kernel as u64, spans, |device| {
            let resources = spans.iter().map(|span| buffer_binding(span, span.offset));
            let entries = (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
            let (layout, entries) = (&adopted.layouts[0], &entries.collect::<Vec<_>>());
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
        });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&adopted.pipeline);
        pass.set_bind_group(0, &*group, &[]);
        pass.dispatch_workgroups(spans[0].size.div_ceil(BYTES_PER_WORKGROUP) as u32, 1, 1);
        self.own_kernels[kernel as usize] = Some(adopted);
    }
}
