//! Pipelines. JS creates one, in the background where it can, and wgpu is lent it when a dispatch first needs it.

use super::bridge::{Bridge, field, settled, to_js};
use super::layout::Recipe;
use super::{WebGpuBackend, raw, scope_outcome};
use crate::backend::Urgency;
use crate::cause::Verdict;
use crate::command::{Pipeline, PipelineSpec, Shader};
use crate::error::{Code, Diagnostic, Error, Severity};
use std::cell::OnceCell;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;

/// The `raw` of a `Pipeline`.
pub struct RawPipeline {
    compilation: JsValue,
    groups: u32,
    adopted: OnceCell<Adopted>,
}

/// A pipeline that wgpu has been lent, and so can bind.
pub struct Adopted {
    pub js: JsValue,
    pub pipeline: wgpu::ComputePipeline,
    /// There is one for every group up to the last that is used.
    pub layouts: Vec<wgpu::BindGroupLayout>,
}

pub fn diagnostics(bridge: &Bridge, shader: &Shader) -> impl Future<Output = Vec<Diagnostic>> + use<> {
    let messages = settled(bridge.diagnostics(raw(&*shader.raw)));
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
        messages.map(|messages| messages.iter().map(diagnostic).collect()).unwrap_or_default()
    }
}

impl WebGpuBackend {
    pub(super) fn new_pipeline(&self, spec: &PipelineSpec<'_>, urgency: Urgency, verdict: Verdict) -> RawPipeline {
        let recipe = Recipe::of(spec);
        self.bridge.push_scopes();
        let compilation = self.bridge.describe_pipeline(raw(&*spec.shader.raw), &to_js(&recipe));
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
        RawPipeline { compilation, groups: recipe.groups.len() as u32, adopted: OnceCell::new() }
    }

    pub(super) fn adopted<'a>(&self, pipeline: &'a Pipeline) -> &'a Adopted {
        let RawPipeline { compilation, groups, adopted } = raw(&*pipeline.raw);
        adopted.get_or_init(|| self.adopt_pipeline(compilation, *groups))
    }

    pub(super) fn adopt_pipeline(&self, compilation: &JsValue, groups: u32) -> Adopted {
        // wgpu is lent both the module and the pipeline, so these descriptors never reach the browser.
        self.bridge.lend(compilation);
        let source = wgpu::ShaderSource::Wgsl("".into());
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let js = self.bridge.pipeline_of(compilation);
        self.bridge.lend(&js);
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Adopted { layouts: (0..groups).map(|group| pipeline.get_bind_group_layout(group)).collect(), pipeline, js }
    }
}
