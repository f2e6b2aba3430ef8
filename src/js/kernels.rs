//! Exports for modules, kernels and built-ins. A kernel's number lapses when it leaves the cache; the face then asks
//! for the kernel again.

use super::convert::{Decoder, caught, diagnostics, to_js};
use super::{Core, JsResult};
use crate::backend::webgpu::JsBytes;
use crate::collect::Collect;
use crate::data::{DType, HostArray, Value};
use crate::error::Result;
use crate::kernel::{Kernel, Variant};
use crate::runtime::StandIn;
use crate::wgsl::{Access, Binding, Layout, Resource, check_length};
use crate::{error, fail, ops};
use js_sys::{Array, Function, Promise, Uint8Array};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

fn describe_binding(Binding { name, group, binding, resource }: &Binding) -> (Rc<str>, Value) {
    let (kind, min_bytes, stride) = match resource {
        Resource::Buffer { access, layout } => {
            let kind = match access {
                Access::Uniform => "uniform",
                Access::Read => "read",
                Access::ReadWrite => "read_write",
            };
            (kind, layout.min_bytes(), layout.stride())
        }
        Resource::Texture { .. } => ("texture", 0, 0),
        Resource::StorageTexture { .. } => ("storage_texture", 0, 0),
        Resource::Sampler { .. } => ("sampler", 0, 0),
    };
    let fields = [
        ("group", (*group).into()),
        ("binding", (*binding).into()),
        ("kind", kind.into()),
        ("minBytes", min_bytes.into()),
        ("stride", stride.into()),
    ];
    (name.clone(), Value::record(fields))
}

/// The stand-in gets `[name, dtype, bytes]` for each buffer, and changes the bytes in place.
fn call_stand_in(stand_in: &Function, arrays: &[(Rc<str>, HostArray)], workgroups: [u32; 3]) -> Result<()> {
    let has_halves = js_sys::Reflect::has(&js_sys::global(), &"Float16Array".into()) == Ok(true);
    let as_dtype = |array: &HostArray, dtype| match array.dtype == dtype {
        true => array.bytes.to_vec(),
        false => Ok(dtype.encode_all(&array.numbers()?)),
    };
    let (mut copies, described): (Vec<(DType, Uint8Array)>, _) = (Vec::new(), Array::new());
    for (name, array) in arrays {
        let twin =
            arrays.iter().position(|(_, it)| Rc::ptr_eq(&it.bytes.0, &array.bytes.0)).and_then(|it| copies.get(it));
        let dtype = if array.dtype == DType::F16 && !has_halves { DType::F32 } else { array.dtype };
        let copy = match twin {
            Some((_, copy)) => copy.clone(),
            None => Uint8Array::from(&as_dtype(array, dtype)?[..]),
        };
        described.push(&Array::of3(&JsValue::from_str(name), &(dtype as u32).into(), &copy));
        copies.push((dtype, copy));
    }
    stand_in.call2(&JsValue::UNDEFINED, &described, &to_js(&workgroups.into())).map_err(caught)?;
    for ((name, array), (dtype, copy)) in arrays.iter().zip(copies) {
        let bytes = as_dtype(&HostArray { dtype, bytes: JsBytes::wrap(copy) }, array.dtype)?;
        if bytes.len() as u64 != array.bytes.byte_length() {
            fail!(InvalidArgument, "the stand-in detached the array \"{name}\"");
        }
        array.bytes.write_at(0, &bytes)?;
    }
    Ok(())
}

impl Core {
    fn with_layout<T>(&self, number: f64, name: &str, call: impl FnOnce(&Layout) -> Result<T>) -> JsResult<T> {
        let kernel = self.runtime.numbered_kernel(number as u64);
        let binding = kernel.iter().flat_map(|it| &it.program.entry.bindings).find(|binding| &*binding.name == name);
        let result = match binding.map(|binding| &binding.resource) {
            Some(Resource::Buffer { layout, .. }) => call(layout),
            _ => Err(error!(InvalidArgument, "only a buffer binding has bytes")),
        };
        self.js(result.map_err(|error| error.within(format_args!("binding \"{name}\""))))
    }

    fn in_place_of(&self, args: &Value, stand_in: Function, launch: &mut dyn FnMut() -> Result<()>) -> JsResult {
        let stand_in: StandIn = Box::new(move |arrays, workgroups| call_stand_in(&stand_in, arrays, workgroups));
        self.js(self.runtime.with_stand_in(args, stand_in, launch))
    }
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = checkTextLength)]
    pub fn check_text_length(&self, length: usize) -> JsResult {
        self.js(check_length(length))
    }

    #[wasm_bindgen(js_name = entryPoints)]
    pub fn entry_points(&self, text: &str) -> JsResult<JsValue> {
        let module = self.js(self.runtime.module(text))?;
        Ok(to_js(&Value::List(module.wgsl.entry_points().into_iter().map(Value::from).collect_vec())))
    }

    /// Tokens: the kernel's options.
    pub fn kernel(&self, text: &str, tokens: &[f64], objects: &JsValue) -> JsResult<JsValue> {
        let [options] = &self.args(tokens, objects);
        let kernel = self.js(self.runtime.module(text).and_then(|module| self.runtime.kernel(&module, options)))?;
        let entry = &kernel.program.entry;
        Ok(to_js(&Value::record([
            ("label", Value::Text(kernel.label.clone())),
            ("workgroupSize", entry.workgroup_size.into()),
            ("workgroupMemoryBytes", entry.workgroup_memory_bytes.into()),
            ("bindings", Value::Record(entry.bindings.iter().map(describe_binding).collect_vec())),
            ("number", self.runtime.number_kernel(kernel.clone()).into()),
        ])))
    }

    /// Tokens: a list of kernels' options. With none, every entry point that needs no constants.
    pub fn compile(&self, text: &str, tokens: &[f64], objects: &JsValue) -> JsResult<Promise> {
        let [taken] = &self.args(tokens, objects);
        let start = || {
            let module = self.runtime.module(text)?;
            let mut options = taken.list()?.to_vec();
            if options.is_empty() {
                let ready = module.wgsl.entry_points().into_iter().filter(|name| !module.wgsl.needs_constants(name));
                options = ready.map(|name| Value::record([("entryPoint", name.into())])).collect_vec();
            }
            let kernels =
                options.iter().map(|options| Ok((self.runtime.kernel(&module, options)?, Variant::default())));
            let kernels: Vec<(Kernel, Variant)> = kernels.try_collect_vec()?;
            self.runtime.compile(&[module], &kernels)
        };
        let compiled = self.js(start())?;
        Ok(self.host.promise(Box::pin(async { Ok(to_js(&diagnostics(&compiled.await?))) })))
    }

    /// Undefined if the number has lapsed.
    #[wasm_bindgen(js_name = isCompiled)]
    pub fn is_compiled(&self, number: f64) -> Option<bool> {
        self.runtime.numbered_kernel(number as u64).map(|kernel| kernel.program.is_compiled())
    }

    /// Tokens: the arguments, the grid. False if the number has lapsed.
    pub fn launch(&self, number: f64, tokens: &[f64], objects: &JsValue, stand_in: Option<Function>) -> JsResult<bool> {
        let Some(kernel) = self.runtime.numbered_kernel(number as u64) else { return Ok(false) };
        let [args, grid] = &self.args(tokens, objects);
        let mut launch = || self.runtime.launch(&kernel, args, grid);
        match stand_in {
            Some(stand_in) => self.in_place_of(args, stand_in, &mut launch)?,
            None => self.js(launch())?,
        }
        Ok(true)
    }

    /// Makes room for the tokens of quick launches, and gives its address.
    #[wasm_bindgen(js_name = quickTokens)]
    pub fn quick_tokens(&self, capacity: usize) -> *mut f64 {
        let mut tokens = self.quick_tokens.borrow_mut();
        tokens.resize(capacity, 0.0);
        tokens.as_mut_ptr()
    }

    /// Quick tokens: the arguments in the order of the bindings. False if `launch` must be asked instead.
    #[wasm_bindgen(js_name = launchQuickly)]
    pub fn launch_quickly(&self, number: f64, x: u32, y: u32, z: u32, of_threads: bool) -> bool {
        let Some(kernel) = self.runtime.numbered_kernel(number as u64) else { return false };
        let (tokens, names, no_objects) = (self.quick_tokens.borrow(), self.names.borrow(), JsValue::UNDEFINED);
        self.runtime.launch_quickly(&kernel, &mut Decoder::new(&tokens, &no_objects, &names), [x, y, z], of_threads)
    }

    /// Tokens: the value.
    pub fn pack(&self, number: f64, name: &str, tokens: &[f64], objects: &JsValue) -> JsResult<Vec<u8>> {
        let [value] = &self.args(tokens, objects);
        let mut bytes = Vec::new();
        self.with_layout(number, name, |layout| layout.pack(value, &mut bytes)).map(|()| bytes)
    }

    pub fn unpack(&self, number: f64, name: &str, bytes: Uint8Array) -> JsResult<JsValue> {
        let bytes = JsBytes::wrap(bytes);
        self.with_layout(number, name, |layout| Ok(to_js(&layout.unpack(&bytes.to_vec()?)?)))
    }

    /// Tokens: the built-in's name, and its three arguments. A stand-in gets the buffers among the second.
    pub fn builtin(&self, tokens: &[f64], objects: &JsValue, stand_in: Option<Function>) -> JsResult<JsValue> {
        let [name, first, second, third] = &self.args(tokens, objects);
        let call = || ops::call(&self.tuner, name.text()?, [first, second, third]);
        match stand_in {
            Some(stand_in) => self.in_place_of(second, stand_in, &mut || call().map(drop)).map(|()| JsValue::UNDEFINED),
            None => Ok(to_js(&self.js(call())?.map_or(Value::Nothing, Value::Buffer))),
        }
    }
}
