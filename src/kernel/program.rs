//! A module's entry point with its constants, and the pipelines made from it.

use super::binding_limits::size_limit;
use super::{Module, filtering, support};
use crate::backend::{Backend, Urgency};
use crate::cause::Cause;
use crate::command::{Pipeline, PipelineSpec, Slot};
use crate::device::{Limit, Limits, Properties};
use crate::error::{Error, Result};
use crate::wgsl::{self, Access, Binding, EntryPoint, Overrides, Resource};
use crate::{error, fail};
use std::cell::RefCell;
use std::rc::Rc;

pub struct Program {
    pub module: Rc<Module>,
    pub entry: EntryPoint,
    /// Why the device cannot launch it. That is for a launch to report, as `compile` gives the browser's own words.
    pub(super) refusal: Option<Error>,
    pipelines: RefCell<Vec<(Variant, Rc<Pipeline>)>>,
}

/// A program under the label by which errors and traces call it. Kernels with different labels share a program.
#[derive(Clone)]
pub struct Kernel {
    pub program: Rc<Program>,
    pub label: Rc<str>,
}

/// How a pipeline differs from the plain one, where a launch needs that. Each variant is compiled on its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    /// Adds a base to the built-in ids, for a grid that takes several dispatches.
    pub offsets_grid: bool,
    /// A bit for each sampler or texture that is kept out of filtering, for the sake of a texture's format.
    pub unfiltered: u64,
}

/// Declares a uniform like the one that a grid-offset variant adds, so that its layout can be reflected.
const GRID_OFFSET_WGSL: &str = "struct Grid { base: vec3u, total: vec3u }
@group(0) @binding(0) var<uniform> grid: Grid;
@compute @workgroup_size(1) fn main() { _ = grid.base.x; }";

impl Program {
    pub(super) fn new(module: Rc<Module>, entry: EntryPoint, device: &Properties) -> Result<Program> {
        let mut program = Program { module, entry, refusal: None, pipelines: RefCell::default() };
        program.check_workgroup(&device.limits)?;
        program.check_bindings(device)?;
        program.refusal = support::check(&program.entry, device).err();
        Ok(program)
    }

    fn check_workgroup(&self, limits: &Limits) -> Result<()> {
        let [x, y, z] = self.entry.workgroup_size.map(u64::from);
        limits.check(Limit::WorkgroupSizeX, "the workgroup's x size", x)?;
        limits.check(Limit::WorkgroupSizeY, "the workgroup's y size", y)?;
        limits.check(Limit::WorkgroupSizeZ, "the workgroup's z size", z)?;
        limits.check(Limit::Invocations, "the number of threads in a workgroup", (x * y).saturating_mul(z))?;
        limits.check(Limit::WorkgroupMemory, "workgroup memory in bytes", self.entry.workgroup_memory_bytes)
    }

    fn check_bindings(&self, device: &Properties) -> Result<()> {
        let limits = &device.limits;
        for Binding { group, binding, resource, .. } in &self.entry.bindings {
            limits.check(Limit::BindGroups, "the number of bind groups", u64::from(*group) + 1)?;
            limits.check(Limit::BindingsPerGroup, "the number of bindings in a group", u64::from(*binding) + 1)?;
            if matches!(resource, Resource::ExternalTexture) && !device.imports_video {
                fail!(Unsupported, "this browser has no `texture_external`; write the frame to a DeviceTexture");
            }
            if let Resource::Buffer { access, layout } = resource {
                limits.check(size_limit(*access), "a binding's least size in bytes", layout.min_bytes())?;
                if !layout.is_typed() {
                    device.check_requires("buffer_view")?;
                }
            }
        }
        [
            (Limit::StorageBuffers, "the number of storage buffers"),
            (Limit::UniformBuffers, "the number of uniform buffers"),
            (Limit::SampledTextures, "the number of textures"),
            (Limit::StorageTextures, "the number of storage textures"),
            (Limit::Samplers, "the number of samplers"),
        ]
        .into_iter()
        .try_for_each(|(limit, what)| limits.check(limit, what, self.count(limit)))
    }

    /// How many bindings count against a limit.
    pub(super) fn count(&self, limit: Limit) -> u64 {
        let cost = |binding: &Binding| match (&binding.resource, limit) {
            (Resource::Buffer { access: Access::Uniform, .. }, Limit::UniformBuffers)
            | (Resource::Buffer { access: Access::Read | Access::ReadWrite, .. }, Limit::StorageBuffers)
            | (Resource::Texture { .. }, Limit::SampledTextures)
            | (Resource::StorageTexture { .. }, Limit::StorageTextures)
            | (Resource::Sampler { .. }, Limit::Samplers) => 1,
            // The browser binds a video frame as its planes and a table of colours, a sampler and a uniform.
            (Resource::ExternalTexture, Limit::SampledTextures) => 4,
            (Resource::ExternalTexture, Limit::Samplers | Limit::UniformBuffers) => 1,
            _ => 0,
        };
        self.entry.bindings.iter().map(cost).sum()
    }

    pub(super) fn existing_pipeline(&self, variant: Variant) -> Option<Rc<Pipeline>> {
        self.pipelines.borrow().iter().find(|(made, _)| *made == variant).map(|(_, pipeline)| pipeline.clone())
    }

    pub fn is_compiled(&self) -> bool {
        self.pipelines.borrow().iter().any(|(_, pipeline)| pipeline.compilation.succeeded())
    }

    pub(crate) fn known_failure(&self, variant: Variant) -> Option<Error> {
        let pipelines = self.pipelines.borrow();
        let (_, failed) = pipelines.iter().find(|(made, it)| *made == variant && it.compilation.has_failed())?;
        failed.compilation.failure()
    }
}

impl Kernel {
    /// Says in an error which kernel it is about.
    #[cold]
    pub(crate) fn blame(&self, error: Error) -> Error {
        error.within(format_args!("kernel \"{}\"", self.label))
    }

    /// Refuses the name of an argument that the entry point does not take, unless the module declares it for another.
    pub(crate) fn check_extra_argument(&self, name: &str) -> Result<()> {
        if self.program.module.wgsl.declares_binding(name) {
            return Ok(());
        }
        let names: Vec<&str> = self.program.entry.bindings.iter().map(|binding| &*binding.name).collect();
        Err(self.blame(error!(
            InvalidArgument,
            "there is no argument \"{name}\"; the kernel takes {}",
            names.join(", ")
        )))
    }

    /// The same kernel, with other names in errors and traces, by `@binding`. The new kernel compiles on its own.
    pub(super) fn with_binding_names(&self, names: &[Rc<str>]) -> Kernel {
        let mut entry = self.program.entry.clone();
        for binding in &mut entry.bindings {
            binding.name = names.get(binding.binding as usize).unwrap_or(&binding.name).clone();
        }
        let program = Program {
            module: self.program.module.clone(),
            entry,
            refusal: self.program.refusal.clone(),
            pipelines: RefCell::default(),
        };
        Kernel { program: Rc::new(program), label: self.label.clone() }
    }

    pub(super) fn create_pipeline(
        &self,
        id: u64,
        variant: Variant,
        urgency: Urgency,
        backend: &mut dyn Backend,
        limits: &Limits,
    ) -> Result<Rc<Pipeline>> {
        let Program { module, entry, pipelines, .. } = &*self.program;
        let mut slots = self.slots(variant, limits);
        let (shader, entry_point, constants) = if variant.offsets_grid {
            let rewritten = module.wgsl.with_grid_offset(entry);
            let uniform = wgsl::Module::scan(GRID_OFFSET_WGSL)?.reflect("main", &Overrides::new())?.bindings;
            slots.extend(uniform.into_iter().map(|Binding { resource, .. }| Slot {
                group: 0,
                binding: rewritten.binding,
                resource,
                has_dynamic_offset: false,
                filters: false,
            }));
            (module.shader_of(backend, &rewritten.text), rewritten.entry_point, rewritten.pipeline_constants)
        } else {
            (module.shader(backend), entry.name.clone(), entry.pipeline_constants.clone())
        };

        let spec = PipelineSpec {
            label: &self.label,
            shader: &shader,
            entry_point: &entry_point,
            constants: &constants,
            slots: &slots,
            offsets_grid: variant.offsets_grid,
        };
        let (compilation, verdict) = Cause::pending();
        let raw = backend.create_pipeline(&spec, urgency, verdict);
        let pipeline = Rc::new(Pipeline { id, slots, compilation, raw });
        pipelines.borrow_mut().push((variant, pipeline.clone()));
        Ok(pipeline)
    }

    fn slots(&self, variant: Variant, limits: &Limits) -> Vec<Slot> {
        let mut uniforms = 0;
        let slot = |(index, Binding { group, binding, resource, .. }): (usize, &Binding)| {
            let is_uniform = matches!(resource, Resource::Buffer { access: Access::Uniform, .. });
            uniforms += u64::from(is_uniform);
            Slot {
                group: *group,
                binding: *binding,
                resource: resource.clone(),
                has_dynamic_offset: is_uniform && uniforms <= limits[Limit::DynamicUniforms],
                filters: filtering::filters(&self.program.entry, index, variant.unfiltered),
            }
        };
        self.program.entry.bindings.iter().enumerate().map(slot).collect()
    }
}
