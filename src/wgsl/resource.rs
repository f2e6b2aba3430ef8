//! What a binding takes, and how a variable's declaration says so.

use super::evaluator::{Evaluator, Meaning};
use super::fault::{Outcome, fail_at};
use super::layout::Layout;
use super::scalar::Kind;
use super::syntax::Syntax;
use super::tokens::{Span, Tokens};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub enum Resource {
    Buffer { access: Access, layout: Layout },
    Texture { dimension: Dimension, sample: SampleType, multisampled: bool },
    StorageTexture { dimension: Dimension, format: Rc<str>, readable: bool, writable: bool },
    ExternalTexture,
    Sampler { comparison: bool },
}

impl Resource {
    pub fn is_writable(&self) -> bool {
        matches!(
            self,
            Resource::Buffer { access: Access::ReadWrite, .. } | Resource::StorageTexture { writable: true, .. }
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Uniform,
    Read,
    ReadWrite,
}

impl Access {
    /// As a binding's `kind`.
    pub fn name(self) -> &'static str {
        ["uniform", "read", "read_write"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    D1,
    D2,
    D2Array,
    Cube,
    CubeArray,
    D3,
}

impl Dimension {
    /// As a `GPUTextureViewDimension`.
    pub fn name(self) -> &'static str {
        ["1d", "2d", "2d-array", "cube", "cube-array", "3d"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SampleType {
    Float,
    Sint,
    Uint,
    Depth,
}

pub(super) fn resource_of(evaluator: &mut Evaluator, tokens: &Tokens, variable: &Syntax) -> Outcome<Resource> {
    let (name, words) = (tokens.text(variable.name), tokens.split(variable.words));
    let word = |index: usize| words.get(index).map_or("", |word| tokens.text(word.start));
    if variable.ty.is_empty() {
        fail_at!(tokens, variable.name, Compile, "`{name}` needs a type");
    }
    let access = match (word(0), word(1)) {
        ("", _) => match evaluator.named(tokens, variable.ty)? {
            Meaning::Handle(resource) => return Ok(resource),
            _ => fail_at!(tokens, variable.name, Compile, "`{name}` needs an address space, such as `var<storage>`"),
        },
        ("uniform", "") => Access::Uniform,
        ("storage", "" | "read") => Access::Read,
        ("storage", "read_write") => Access::ReadWrite,
        ("uniform", _) => fail_at!(tokens, words[1].start, Compile, "a uniform takes no access mode"),
        ("storage", _) => return Err(tokens.expected(words[1].start, "`read` or `read_write`")),
        ("push_constant", _) => {
            fail_at!(
                tokens,
                variable.name,
                Unsupported,
                "`push_constant` is not WGSL; make `{name}` a `var<immediate>`"
            )
        }
        _ => return Err(tokens.expected(variable.words.start, "an address space")),
    };
    let ty = match evaluator.named(tokens, variable.ty)? {
        Meaning::Type(ty) => ty,
        Meaning::Bytes(0) if access == Access::Uniform => {
            fail_at!(tokens, variable.ty.start, Compile, "the uniform `{name}` needs a size, as in `buffer<64>`")
        }
        Meaning::Bytes(size) => return Ok(Resource::Buffer { access, layout: Layout::untyped(size) }),
        _ => return Err(tokens.expected(variable.ty.start, "a data type")),
    };
    if ty.has_bool {
        fail_at!(tokens, variable.ty.start, Compile, "`{name}` holds a bool, which no buffer can; use u32");
    }
    if access == Access::Uniform && ty.runtime_array().is_some() {
        fail_at!(tokens, variable.ty.start, Compile, "the uniform `{name}` cannot hold a runtime-sized array");
    }
    Ok(Resource::Buffer { access, layout: Layout::new(ty) })
}

/// The texture or sampler type named at `at`; None for other names.
pub(super) fn handle_type(
    evaluator: &mut Evaluator,
    tokens: &Tokens,
    at: usize,
    arguments: &[Span],
) -> Outcome<Option<Resource>> {
    let name = tokens.text(at);
    let mut rest = match name {
        "sampler" | "sampler_comparison" => return Ok(Some(Resource::Sampler { comparison: name != "sampler" })),
        "texture_external" => return Ok(Some(Resource::ExternalTexture)),
        "binding_array" | "texel_buffer" | "input_attachment" => {
            fail_at!(tokens, at, Unsupported, "Sluice cannot bind a `{name}`")
        }
        _ => name,
    };
    let [is_texture, is_storage, is_depth, multisampled] = ["texture_", "storage_", "depth_", "multisampled_"]
        .map(|prefix| rest.strip_prefix(prefix).map(|tail| rest = tail).is_some());
    let dimension = match rest {
        _ if !is_texture => return Ok(None),
        "1d" => Dimension::D1,
        "2d" => Dimension::D2,
        "2d_array" => Dimension::D2Array,
        "cube" => Dimension::Cube,
        "cube_array" => Dimension::CubeArray,
        "3d" => Dimension::D3,
        _ => return Ok(None),
    };
    let sample = match *arguments {
        [format, access] if is_storage => {
            let (readable, writable) = match tokens.text(access.start) {
                "read" => (true, false),
                "write" => (false, true),
                "read_write" => (true, true),
                _ => return Err(tokens.expected(access.start, "`read`, `write` or `read_write`")),
            };
            let format = tokens.text(format.start).into();
            return Ok(Some(Resource::StorageTexture { dimension, format, readable, writable }));
        }
        [] if is_depth => SampleType::Depth,
        [scalar, ..] if !is_depth && !is_storage => match evaluator.scalar_kind(tokens, scalar)? {
            Kind::F32 => SampleType::Float,
            Kind::I32 => SampleType::Sint,
            Kind::U32 => SampleType::Uint,
            _ => return Err(tokens.expected(scalar.start, "f32, i32 or u32")),
        },
        _ => fail_at!(tokens, at, Compile, "`{name}` has the wrong number of template arguments"),
    };
    Ok(Some(Resource::Texture { dimension, sample, multisampled }))
}
