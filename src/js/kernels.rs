//! Calls on modules and kernels. The face holds each by an id, which lapses when the library drops what it names. The
//! face then gets a new one.

use super::Core;
use crate::backend::webgpu::JsBytes;
use crate::data::{Bytes, grow_heap};
use crate::error::Result;
use crate::kernel::{Kernel, KernelOptions, Module, Variant};
use crate::wgsl::{Binding, Layout, Override, Resource, check_length};
use crate::{error, fail};
use js_sys::{Promise, Uint8Array};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// About what a byte takes once it is unpacked.
const UNPACKED_BYTES_PER_BYTE: usize = 12;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ModuleFacts {
    id: u64,
    entry_points: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct KernelFacts {
    id: u64,
    label: Rc<str>,
    workgroup_size: [u32; 3],
    workgroup_memory_bytes: u64,
    /// In the order in which `launch` takes their arguments.
    bindings: Vec<(Rc<str>, BindingFacts)>,
    /// For a stand-in, so only in dry mode.
    constants: Vec<(Rc<str>, Override)>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct BindingFacts {
    group: u32,
    binding: u32,
    kind: &'static str,
    min_bytes: u64,
    stride: u64,
}

impl BindingFacts {
    fn of(Binding { group, binding, resource, .. }: &Binding) -> BindingFacts {
        let kind = match resource {
            Resource::Buffer { access, .. } => access.name(),
            Resource::Texture { .. } | Resource::ExternalTexture => "texture",
            Resource::StorageTexture { .. } => "storage_texture",
            Resource::Sampler { .. } => "sampler",
        };
        let (min_bytes, stride) = match resource {
            Resource::Buffer { layout, .. } => (layout.min_bytes(), layout.stride()),
            _ => (0, 0),
        };
        BindingFacts { group: *group, binding: *binding, kind, min_bytes, stride }
    }
}

#[derive(Deserialize)]
struct TakeKernel {
    options: KernelOptions,
}

#[derive(Deserialize)]
struct Compile {
    kernels: Vec<KernelOptions>,
}

#[wasm_bindgen]
impl Core {
    /// Refuses a text that is too long before it is copied into wasm memory.
    #[wasm_bindgen(js_name = checkTextLength)]
    pub fn check_text_length(&self, length: usize) {
        self.host.answer(|| check_length(length));
    }

    pub fn module(&self, text: &str) -> JsValue {
        self.host.answer_data(|| {
            let module = self.runtime.module(text)?;
            self.runtime.library().lend_module(module.clone());
            let entry_points = module.wgsl.entry_points().into_iter().map(String::from).collect();
            Ok(ModuleFacts { id: module.id, entry_points })
        })
    }

    #[wasm_bindgen(js_name = hasModule)]
    pub fn has_module(&self, module: f64) -> bool {
        self.lent_module(module).is_ok()
    }

    #[wasm_bindgen(js_name = hasKernel)]
    pub fn has_kernel(&self, kernel: f64) -> bool {
        self.lent_kernel(kernel).is_some()
    }

    pub fn kernel(&self, at: usize, module: f64) -> JsValue {
        self.host.answer_data(|| {
            let TakeKernel { options } = self.channel.arguments(at)?;
            let kernel = self.runtime.kernel(&self.lent_module(module)?, &options)?;
            let (entry, is_dry) = (&kernel.program.entry, self.runtime.properties().is_dry());
            Ok(KernelFacts {
                id: self.runtime.library().lend_kernel(kernel.clone()),
                label: kernel.label.clone(),
                workgroup_size: entry.workgroup_size,
                workgroup_memory_bytes: entry.workgroup_memory_bytes,
                bindings: entry.bindings.iter().map(|it| (it.name.clone(), BindingFacts::of(it))).collect(),
                constants: if is_dry {
                    kernel.program.module.wgsl.override_values(&options.constants)
                } else {
                    Vec::new()
                },
            })
        })
    }

    #[wasm_bindgen(js_name = isCompiled)]
    pub fn is_compiled(&self, kernel: f64) -> bool {
        self.lent_kernel(kernel).is_some_and(|kernel| kernel.program.is_compiled())
    }

    /// With no kernels given, this compiles every entry point that needs no constants.
    pub fn compile(&self, at: usize, module: f64) -> Promise {
        self.host.answer_later(|| {
            let (Compile { mut kernels }, module) = (self.channel.arguments(at)?, self.lent_module(module)?);
            if kernels.is_empty() {
                let names = module.wgsl.entry_points().into_iter().filter(|name| !module.wgsl.needs_constants(name));
                kernels
                    .extend(names.map(|name| KernelOptions { entry_point: Some(name.into()), ..Default::default() }));
            }
            let take = |options| Ok((self.runtime.kernel(&module, options)?, Variant::default()));
            let kernels: Vec<_> = kernels.iter().map(take).collect::<Result<_>>()?;
            self.runtime.compile(&[module], &kernels)
        })
    }

    /// `place` is that of the binding among the kernel's.
    pub fn pack(&self, at: usize, kernel: f64, place: usize) -> Vec<u8> {
        self.host.answer(|| {
            let mut bytes = Vec::new();
            self.with_layout(kernel, place, |layout| layout.pack(&self.channel.values(at)[0], &mut bytes))?;
            Ok(bytes)
        })
    }

    pub fn unpack(&self, kernel: f64, place: usize, bytes: Uint8Array) -> JsValue {
        let bytes: Bytes = JsBytes::wrap(bytes);
        self.host.answer_data(|| {
            self.with_layout(kernel, place, |layout| {
                layout.check_unpackable(bytes.byte_length())?;
                let bytes = bytes.to_vec()?;
                grow_heap(bytes.len().saturating_mul(UNPACKED_BYTES_PER_BYTE).min(1 << 28));
                layout.unpack(&bytes)
            })
        })
    }
}

impl Core {
    fn lent_module(&self, id: f64) -> Result<Rc<Module>> {
        self.runtime.check_alive()?;
        self.runtime.library().lent_module(id as u64).ok_or_else(|| error!(Internal, "the module's id has lapsed"))
    }

    pub(super) fn lent_kernel(&self, id: f64) -> Option<Kernel> {
        self.runtime.library().lent_kernel(id as u64)
    }

    fn with_layout<T>(&self, kernel: f64, place: usize, work: impl FnOnce(&Layout) -> Result<T>) -> Result<T> {
        let Some(kernel) = self.lent_kernel(kernel) else { fail!(Internal, "the kernel's id has lapsed") };
        let Binding { name, resource, .. } = &kernel.program.entry.bindings[place];
        let result = match resource {
            Resource::Buffer { layout, .. } => work(layout),
            _ => Err(error!(InvalidArgument, "only a buffer binding has bytes")),
        };
        result.map_err(|error| error.within(format_args!("binding \"{name}\"")))
    }
}
