//! Scratch textures, which take the writes to the app's raw textures and views while tuning, and are compared.

use super::candidate::Candidate;
use super::compare::Output;
use super::seed::{Data, seed};
use super::texture_uses::{TextureUse, texture_uses};
use crate::data::TextureInfo;
use crate::error::Result;
use crate::kernel::{Argument, BufferUse, Generated, Grid, Operand};
use crate::runtime::{Epoch, Op, Private, Runtime};
use crate::wgsl::Dimension;
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// The scratch texture for one texture or view of the app's.
struct Replacement {
    id: u64,
    info: TextureInfo,
    scratch: Rc<Private>,
    /// The configuration that alone uses this view or temporary, most likely because its `run` made it.
    owner: Option<usize>,
    is_compared: bool,
}

#[derive(Default)]
pub struct ScratchTextures(Vec<Replacement>);

impl ScratchTextures {
    pub async fn new(runtime: &Runtime, candidates: &[Candidate], epoch: Epoch) -> Result<ScratchTextures> {
        let (mut seen, mut shared) = (FxHashSet::default(), FxHashSet::default());
        for candidate in candidates {
            let uses = texture_uses(&candidate.ops.list);
            shared.extend(uses.iter().map(|used| used.id()).filter(|id| seen.contains(id)));
            seen.extend(uses.iter().map(|used| used.id()));
        }
        let mut all = ScratchTextures::default();
        for candidate in candidates {
            let uses = texture_uses(&candidate.ops.list);
            for used in &uses {
                let id = used.id();
                let Some((format, dimension)) = used.written_as.filter(|_| all.find(id).is_none()) else { continue };
                let is_read_last = uses.iter().rfind(|it| it.id() == id).is_some_and(|it| it.written_as.is_none());
                let is_own = !shared.contains(&id) && (is_read_last || used.is_view());
                let info = info_of(runtime, used, format, dimension).await?;
                runtime.check_epoch(epoch)?;
                let (owner, is_temporary) = (is_own.then_some(candidate.config), is_own && is_read_last);
                let scratch = match all.spare_for(&info, owner) {
                    Some(spare) => spare,
                    None => runtime.allocate_private_texture(&info, false)?.into(),
                };
                all.0.push(Replacement { id, info, scratch, owner, is_compared: !is_temporary });
            }
        }
        Ok(all)
    }

    /// Configurations take turns, so the scratch textures that belong to different ones can share memory.
    fn spare_for(&self, info: &TextureInfo, owner: Option<usize>) -> Option<Rc<Private>> {
        let is_taken =
            |by: &Replacement| self.0.iter().any(|it| it.owner == owner && Rc::ptr_eq(&it.scratch, &by.scratch));
        let is_spare = |it: &&Replacement| it.owner.is_some() && it.info == *info && !is_taken(it);
        owner.and(self.0.iter().find(is_spare)).map(|spare| spare.scratch.clone())
    }

    fn find(&self, id: u64) -> Option<&Replacement> {
        self.0.iter().find(|replacement| replacement.id == id)
    }

    /// Makes a launch use the scratch textures.
    pub fn redirect(&self, op: &mut Op) {
        let Op::Launch(launch) = op else { return };
        for operand in &mut launch.operands {
            if let Operand::AppTexture { texture, is_written } = operand
                && let Some(replacement) = self.find(texture.identity.id)
            {
                *operand = Operand::Buffer(BufferUse::of_texture(replacement.scratch.region(), *is_written));
            }
        }
    }

    /// Whether the candidate writes a texture that is compared.
    pub fn has_result_of(&self, candidate: &Candidate) -> bool {
        let is_compared = |id| self.find(id).is_some_and(|replacement| replacement.is_compared);
        texture_uses(&candidate.ops.list).iter().any(|used| used.written_as.is_some() && is_compared(used.id()))
    }

    /// Seeds the scratch textures that the configuration may use. Zeros would hide a wrong filter.
    pub fn reset(&self, runtime: &Runtime, config: usize) -> Result<()> {
        let mut used = self.0.iter().filter(|it| it.owner.is_none_or(|owner| owner == config));
        used.try_for_each(|it| seed(runtime, it.scratch.slice, it.scratch.slice.dtype, Data::Harmless, 0))
    }

    /// The textures in place of the app's, and then those in place of the configuration's own views.
    pub fn outputs(&self, config: usize) -> impl Iterator<Item = Output> {
        let of_owner = |owner| self.0.iter().filter(move |it| it.owner == owner && it.is_compared);
        of_owner(None).chain(of_owner(Some(config))).map(|it| Output::of(&it.scratch, &it.scratch.region()))
    }
}

/// Tells the kernel that measures a view from the others in the cache.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Measurer(Rc<str>, Dimension);

/// What a written texture or view is like. Only a kernel can see how large a view is.
async fn info_of(runtime: &Runtime, used: &TextureUse<'_>, format: &Rc<str>, view: Dimension) -> Result<TextureInfo> {
    if let Some(info) = &used.texture.info {
        return Ok(info.clone());
    }
    let (dimension, other_sizes) = match view {
        Dimension::D1 => ("1d", ", 1, 1"),
        Dimension::D2Array => ("2d", ", textureNumLayers(view)"),
        Dimension::D3 => ("3d", ""),
        _ => ("2d", ", 1"),
    };
    let text = format!(
        "@group(0) @binding(0) var view: texture_storage_{}<{format}, write>;
        @group(0) @binding(1) var<storage, read_write> size: vec3u;
        @compute @workgroup_size(1) fn measure() {{ size = vec3u(textureDimensions(view){other_sizes}); }}",
        view.name().replace('-', "_"),
    );
    let generate = || Ok(Generated { label: "measure", text, ..Generated::default() });
    let kernel = runtime.generated_kernel(&Measurer(format.clone(), view), generate)?;
    let (sizes, _) = runtime.privately(|| {
        let size = runtime.allocate_private(12, true)?;
        let arguments = [Argument::AppTexture(used.texture), Argument::Buffer(size.slice)];
        runtime.launch(&kernel, &arguments, Grid::Workgroups([1; 3]))?;
        runtime.read_numbers(&size.slice)
    })?;
    let sizes = sizes.await?;
    runtime.properties().texture_info(format, dimension, [0, 1, 2].map(|axis| sizes[axis] as u64), view.name())
}
