//! Calls on modules, kernels and built-ins. A kernel's number lapses when it leaves the cache; the face then asks
//! for the kernel again.

use super::buffers::host_array;
use super::calls::Answer;
use super::convert::{Decoder, caught, diagnostics};
use super::{Core, JsResult};
use crate::backend::webgpu::JsBytes;
use crate::collect::Collect;
use crate::data::{DType, HostArray, Value, to_js};
use crate::error::Result;
use crate::kernel::{Kernel, Module, Variant};
use crate::runtime::{Runtime, StandIn};
use crate::wgsl::{Access, Binding, Layout, Resource, check_length};
use crate::{error, fail, ops};
use js_sys::{Array, Function, Uint8Array};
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

fn in_place_of(
    runtime: &Runtime,
    args: &Value,
    stand_in: &JsValue,
    launch: &mut dyn FnMut() -> Result<()>,
) -> Result<()> {
    if stand_in.is_undefined() {
        return launch();
    }
    let stand_in: Function = stand_in.clone().unchecked_into();
    let stand_in: StandIn = Box::new(move |arrays, workgroups| call_stand_in(&stand_in, arrays, workgroups));
    runtime.with_stand_in(args, stand_in, launch)
}

impl Core {
    fn module(&self, text: &JsValue) -> Result<Rc<Module>> {
        self.runtime.module(&text.as_string().unwrap_or_default())
    }

    fn numbered(&self, number: &JsValue) -> Option<Kernel> {
        self.runtime.numbered_kernel(number.as_f64()? as u64)
    }

    pub(super) fn entry_points(&self, text: &JsValue) -> Result<Value> {
        Ok(Value::List(self.module(text)?.wgsl.entry_points().into_iter().map(Value::from).collect_vec()))
    }

    pub(super) fn kernel(&self, text: &JsValue, options: &Value) -> Result<Value> {
        let kernel = self.runtime.kernel(&self.module(text)?, options)?;
        let entry = &kernel.program.entry;
        Ok(Value::record([
            ("label", Value::Text(kernel.label.clone())),
            ("workgroupSize", entry.workgroup_size.into()),
            ("workgroupMemoryBytes", entry.workgroup_memory_bytes.into()),
            ("bindings", Value::Record(entry.bindings.iter().map(describe_binding).collect_vec())),
            ("number", self.runtime.number_kernel(kernel.clone()).into()),
        ]))
    }

    /// `taken` is a list of kernels' options. With none, every entry point that needs no constants.
    pub(super) fn compile(&self, text: &JsValue, taken: &Value) -> Result<Answer> {
        let (module, mut kernels) = (self.module(text)?, Vec::new());
        let mut take =
            |options: &Value| self.runtime.kernel(&module, options).map(|it| kernels.push((it, Variant::default())));
        match taken.list()? {
            [] => {
                for name in module.wgsl.entry_points().into_iter().filter(|name| !module.wgsl.needs_constants(name)) {
                    take(&Value::record([("entryPoint", name.into())]))?;
                }
            }
            taken => taken.iter().try_for_each(take)?,
        }
        let compiled = self.runtime.compile(&[module], &kernels)?;
        Ok(Box::pin(async { Ok(diagnostics(&compiled.await?)) }))
    }

    /// False if the number has lapsed.
    pub(super) fn launch(&self, number: &JsValue, args: &Value, grid: &Value, stand_in: &JsValue) -> Result<bool> {
        let Some(kernel) = self.numbered(number) else { return Ok(false) };
        in_place_of(&self.runtime, args, stand_in, &mut || self.runtime.launch(&kernel, args, grid)).map(|()| true)
    }

    fn with_layout(&self, number: &JsValue, name: &str, call: &dyn Fn(&Layout) -> Result<Value>) -> Result<Value> {
        let kernel = self.numbered(number);
        let binding = kernel.iter().flat_map(|it| &it.program.entry.bindings).find(|binding| &*binding.name == name);
        let result = match binding.map(|binding| &binding.resource) {
            Some(Resource::Buffer { layout, .. }) => call(layout),
            _ => Err(error!(InvalidArgument, "only a buffer binding has bytes")),
        };
        result.map_err(|error| error.within(format_args!("binding \"{name}\"")))
    }

    pub(super) fn pack(&self, number: &JsValue, binding: &str, value: &Value) -> Result<Value> {
        self.with_layout(number, binding, &|layout| {
            let mut bytes = Vec::new();
            layout.pack(value, &mut bytes).map(|()| Value::Packed(bytes))
        })
    }

    pub(super) fn unpack(&self, number: &JsValue, binding: &str, bytes: &Value) -> Result<Value> {
        self.with_layout(number, binding, &|layout| layout.unpack(&host_array(bytes)?.bytes.to_vec()?))
    }

    /// A stand-in gets the buffers among the second argument.
    pub(super) fn builtin(&self, [name, first, second, third]: &[Value; 4], stand_in: &JsValue) -> Result<Value> {
        let mut result = None;
        let mut call = || ops::call(&self.tuner, name.text()?, [first, second, third]).map(|it| result = it);
        in_place_of(&self.runtime, second, stand_in, &mut call)?;
        Ok(result.map_or(Value::Nothing, Value::Buffer))
    }
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = checkTextLength)]
    pub fn check_text_length(&self, length: usize) -> JsResult {
        self.js(check_length(length))
    }

    /// Undefined if the number has lapsed.
    #[wasm_bindgen(js_name = isCompiled)]
    pub fn is_compiled(&self, number: f64) -> Option<bool> {
        self.runtime.numbered_kernel(number as u64).map(|kernel| kernel.program.is_compiled())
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
}
