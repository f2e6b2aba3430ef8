//! Shaders and pipelines. wgpu describes a pipeline, JS creates it (in the background where it can), and wgpu is lent
//! the result when a dispatch first needs it.

use super::bridge::{Bridge, field, settled};
use super::layout::layout_entry;
use super::{WebGpuBackend, raw, scope_outcome};
use crate::backend::Urgency;
use crate::cause::Verdict;
use crate::collect::Collect;
use crate::command::{Pipeline, PipelineSpec, Shader};
use crate::error::{Code, Diagnostic, Error, Severity};
use std::cell::OnceCell;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;

pub struct RawShader {
    js: JsValue,
    pub module: wgpu::ShaderModule,
}

pub struct RawPipeline {
    /// For every group up to the last that is used.
    pub layouts: Vec<wgpu::BindGroupLayout>,
    compilation: JsValue,
    pipeline: OnceCell<wgpu::ComputePipeline>,
}

pub fn bare_descriptor(module: &wgpu::ShaderModule) -> wgpu::ComputePipelineDescriptor<'_> {
    let compilation_options = Default::default();
    wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module,
        entry_point: None,
        compilation_options,
        cache: None,
    }
}

pub fn diagnostics(bridge: &Bridge, shader: &Shader) -> impl Future<Output = Vec<Diagnostic>> + use<> {
    let messages = settled(bridge.diagnostics(&raw::<RawShader>(&*shader.raw).js));
    let diagnostic = |message: JsValue| {
        let position = |name| (field(&message, name).as_f64().unwrap_or(0.0) as u32).max(1);
        Diagnostic {
            severity: match field(&message, "type").as_string().as_deref() {
                Some("error") => Severity::Error,
                Some("warning") => Severity::Warning,
                _ => Severity::Info,
            },
            message: super::message_of(&message),
            line: position("lineNum"),
            column: position("linePos"),
        }
    };
    async move {
        let messages = messages.await.map(JsCast::unchecked_into::<js_sys::Array>);
        messages.map(|messages| messages.iter().map(diagnostic).collect_vec()).unwrap_or_default()
    }
}

impl WebGpuBackend {
    pub(super) fn new_shader(&self, text: &str) -> RawShader {
        let js = self.bridge.create_shader(text);
        self.bridge.lend(&js);
        let source = wgpu::ShaderSource::Wgsl("".into());
        RawShader { js, module: self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }) }
    }

    pub(super) fn new_pipeline(&self, spec: &PipelineSpec<'_>, urgency: Urgency, verdict: Verdict) -> RawPipeline {
        self.bridge.push_scopes();
        let layout_of = |group| {
            let entries = spec.slots.iter().filter(|slot| slot.group == group).map(layout_entry).collect_vec();
            self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let layouts: Vec<_> =
            (0..spec.slots.iter().map(|slot| slot.group + 1).max().unwrap_or(0)).map(layout_of).collect_vec();
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &layouts.iter().map(Some).collect_vec(),
            immediate_size: 0,
        });
        let constants = spec.constants.iter().map(|(name, value)| (name.as_str(), *value)).collect_vec();
        drop(self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(spec.label),
            layout: Some(&layout),
            entry_point: Some(spec.entry_point),
            compilation_options: wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() },
            ..bare_descriptor(&raw::<RawShader>(&*spec.shader.raw).module)
        }));
        let compilation = self.bridge.take_compilation();
        let compiled = settled(self.bridge.compile(&compilation, urgency == Urgency::Now));
        let scopes = scope_outcome(self.bridge.pop_scopes(), Code::Compile);

        let (bridge, shader, label) = (self.bridge.clone(), spec.shader.clone(), String::from(spec.label));
        spawn_local(async move {
            let in_scopes = scopes.await.err().map(|error| error.message().into());
            let Some(message) = in_scopes.or(compiled.await.map_or_else(Some, |failure| failure.as_string())) else {
                return verdict.settle(Ok(()));
            };
            let mut found = shader.user_text.locate(diagnostics(&bridge, &shader).await);
            if !found.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
                found.push(Diagnostic { severity: Severity::Error, message, line: 1, column: 1 });
            }
            verdict.settle(Err(Error::compile(found).within(format_args!("kernel \"{label}\""))));
        });
        RawPipeline { layouts, compilation, pipeline: OnceCell::new() }
    }

    pub(super) fn wgpu_pipeline<'a>(&self, pipeline: &'a Pipeline) -> &'a wgpu::ComputePipeline {
        let ours = raw::<RawPipeline>(&*pipeline.raw);
        ours.pipeline.get_or_init(|| {
            self.bridge.lend(&self.bridge.pipeline_of(&ours.compilation));
            self.device.create_compute_pipeline(&bare_descriptor(&raw::<RawShader>(&*pipeline.shader.raw).module))
        })
    }
}
