//! Slots and samplers in wgpu's terms.

use crate::command::{SamplerSpec, Slot};
use crate::wgsl::{Access, Dimension, Resource, SampleType};

pub fn dimension_name(dimension: Dimension) -> &'static str {
    view_dimension(dimension).1
}

fn view_dimension(dimension: Dimension) -> (wgpu::TextureViewDimension, &'static str) {
    use wgpu::TextureViewDimension as View;
    match dimension {
        Dimension::D1 => (View::D1, "1d"),
        Dimension::D2 => (View::D2, "2d"),
        Dimension::D2Array => (View::D2Array, "2d-array"),
        Dimension::Cube => (View::Cube, "cube"),
        Dimension::CubeArray => (View::CubeArray, "cube-array"),
        Dimension::D3 => (View::D3, "3d"),
    }
}

/// A name that is not among WGSL's texel formats fails the shader's compilation, whatever the layout says.
fn texel_format(name: &str) -> wgpu::TextureFormat {
    use wgpu::TextureFormat::*;
    const NAMES: &str = "r8unorm r8snorm r8uint r8sint rg8unorm rg8snorm rg8uint rg8sint \
        rgba8unorm rgba8snorm rgba8uint rgba8sint bgra8unorm \
        r16unorm r16snorm r16uint r16sint r16float rg16unorm rg16snorm rg16uint rg16sint rg16float \
        rgba16unorm rgba16snorm rgba16uint rgba16sint rgba16float \
        r32uint r32sint r32float rg32uint rg32sint rg32float rgba32uint rgba32sint rgba32float \
        rgb10a2uint rgb10a2unorm rg11b10ufloat";
    #[rustfmt::skip]
    const FORMATS: [wgpu::TextureFormat; 40] = [
        R8Unorm, R8Snorm, R8Uint, R8Sint, Rg8Unorm, Rg8Snorm, Rg8Uint, Rg8Sint,
        Rgba8Unorm, Rgba8Snorm, Rgba8Uint, Rgba8Sint, Bgra8Unorm,
        R16Unorm, R16Snorm, R16Uint, R16Sint, R16Float, Rg16Unorm, Rg16Snorm, Rg16Uint, Rg16Sint, Rg16Float,
        Rgba16Unorm, Rgba16Snorm, Rgba16Uint, Rgba16Sint, Rgba16Float,
        R32Uint, R32Sint, R32Float, Rg32Uint, Rg32Sint, Rg32Float, Rgba32Uint, Rgba32Sint, Rgba32Float,
        Rgb10a2Uint, Rgb10a2Unorm, Rg11b10Ufloat,
    ];
    NAMES.split(' ').zip(FORMATS).find(|(known, _)| *known == name).map_or(Rgba8Unorm, |(_, format)| format)
}

pub fn layout_entry(slot: &Slot) -> wgpu::BindGroupLayoutEntry {
    let ty = match &slot.resource {
        Resource::Buffer { access, layout } => wgpu::BindingType::Buffer {
            ty: match access {
                Access::Uniform => wgpu::BufferBindingType::Uniform,
                _ => wgpu::BufferBindingType::Storage { read_only: *access == Access::Read },
            },
            has_dynamic_offset: slot.has_dynamic_offset,
            // Spares the browser a check at each dispatch, and catches a layout that it computes differently.
            min_binding_size: wgpu::BufferSize::new(layout.min_bytes()),
        },
        Resource::Texture { dimension, sample, multisampled } => wgpu::BindingType::Texture {
            sample_type: match sample {
                SampleType::Float => wgpu::TextureSampleType::Float { filterable: slot.filters && !multisampled },
                SampleType::Sint => wgpu::TextureSampleType::Sint,
                SampleType::Uint => wgpu::TextureSampleType::Uint,
                SampleType::Depth => wgpu::TextureSampleType::Depth,
            },
            view_dimension: view_dimension(*dimension).0,
            multisampled: *multisampled,
        },
        Resource::StorageTexture { dimension, format, readable, writable } => wgpu::BindingType::StorageTexture {
            access: match (readable, writable) {
                (true, true) => wgpu::StorageTextureAccess::ReadWrite,
                (true, false) => wgpu::StorageTextureAccess::ReadOnly,
                (false, _) => wgpu::StorageTextureAccess::WriteOnly,
            },
            format: texel_format(format),
            view_dimension: view_dimension(*dimension).0,
        },
        Resource::Sampler { comparison } => wgpu::BindingType::Sampler(match (comparison, slot.filters) {
            (true, _) => wgpu::SamplerBindingType::Comparison,
            (false, true) => wgpu::SamplerBindingType::Filtering,
            (false, false) => wgpu::SamplerBindingType::NonFiltering,
        }),
    };
    wgpu::BindGroupLayoutEntry { binding: slot.binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
}

pub fn sampler_descriptor(spec: &SamplerSpec) -> wgpu::SamplerDescriptor<'static> {
    use wgpu::AddressMode::{ClampToEdge, MirrorRepeat, Repeat};
    use wgpu::CompareFunction::*;
    let [u, v, w] = spec.address_modes.map(|mode| [ClampToEdge, Repeat, MirrorRepeat][mode]);
    let filter = |is_linear| if is_linear { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
    wgpu::SamplerDescriptor {
        address_mode_u: u,
        address_mode_v: v,
        address_mode_w: w,
        mag_filter: filter(spec.linear[0]),
        min_filter: filter(spec.linear[1]),
        mipmap_filter: if spec.linear[2] { wgpu::MipmapFilterMode::Linear } else { wgpu::MipmapFilterMode::Nearest },
        lod_min_clamp: spec.lod_clamps[0],
        lod_max_clamp: spec.lod_clamps[1],
        compare: spec.compare.map(|it| [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always][it]),
        anisotropy_clamp: spec.max_anisotropy,
        ..Default::default()
    }
}
