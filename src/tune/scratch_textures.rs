//! Scratch textures, which take the writes to the app's textures while tuning, and are compared like buffers.

use super::candidate::Candidate;
use super::compare::Output;
use super::texture_uses::texture_uses;
use crate::backend::ScratchTexture;
use crate::data::DType;
use crate::error::Result;
use crate::kernel::Operand;
use crate::runtime::{Epoch, Op, Private, Runtime};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// The scratch texture for one texture or view of the app's.
struct Replacement {
    id: u64,
    format: Rc<str>,
    scratch: Rc<ScratchTexture>,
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
                let scratch = runtime.scratch_texture(used.texture, format, dimension).await?.into();
                runtime.check_epoch(epoch)?;
                let (owner, is_temporary) = (is_own.then_some(candidate.config), is_own && is_read_last);
                all.add(Replacement { id, format: format.clone(), scratch, owner, is_compared: !is_temporary });
            }
        }
        Ok(all)
    }

    /// Configurations take turns, so the scratch textures that belong to different ones can share memory.
    fn add(&mut self, mut new: Replacement) {
        let is_taken =
            |by: &Replacement| self.0.iter().any(|it| it.owner == new.owner && Rc::ptr_eq(&it.scratch, &by.scratch));
        let is_spare = |it: &&Replacement| it.owner.is_some() && it.scratch.shape == new.scratch.shape && !is_taken(it);
        if let Some(spare) = self.0.iter().find(is_spare).filter(|_| new.owner.is_some()) {
            new.scratch = spare.scratch.clone();
        }
        self.0.push(new);
    }

    fn find(&self, id: u64) -> Option<&Replacement> {
        self.0.iter().find(|replacement| replacement.id == id)
    }

    /// Makes a launch use the scratch textures.
    pub fn redirect(&self, op: &mut Op) {
        let Op::Launch(launch) = op else { return };
        for operand in &mut launch.operands {
            if let Operand::Texture { texture, .. } = operand
                && let Some(replacement) = self.find(texture.id)
            {
                *texture = replacement.scratch.texture.clone();
            }
        }
    }

    /// Whether the candidate writes a texture that is compared.
    pub fn has_result_of(&self, candidate: &Candidate) -> bool {
        let is_compared = |id| self.find(id).is_some_and(|replacement| replacement.is_compared);
        texture_uses(&candidate.ops.list).iter().any(|used| used.written_as.is_some() && is_compared(used.id()))
    }

    /// Gives the scratch textures that the configuration may use their seeded texels again.
    pub fn reset(&self, config: usize) {
        for replacement in self.0.iter().filter(|it| it.owner.is_none_or(|owner| owner == config)) {
            (replacement.scratch.take_texels)();
        }
    }

    /// What the configuration has left in the app's textures, and then in its own views.
    pub fn outputs(&self, runtime: &Runtime, config: usize) -> Result<Vec<Output>> {
        let of_owner = |owner| self.0.iter().filter(move |it| it.owner == owner && it.is_compared);
        let output = |replacement: &Replacement| {
            let texels = (replacement.scratch.take_texels)();
            let memory = runtime.allocate_private(texels.size, false)?;
            runtime.import(&texels, &memory.slice, 0)?;
            Ok(texture_output(memory, &replacement.format))
        };
        of_owner(None).chain(of_owner(Some(config))).map(output).collect()
    }
}

fn texture_output(memory: Private, format: &str) -> Output {
    // Where a float is stored as a normalised integer, rounding may fall either way, by one step.
    let (dtype, slack) = match () {
        () if format.ends_with("32float") => (DType::F32, 0.0),
        () if format.ends_with("16float") => (DType::F16, 0.0),
        () if format.ends_with("8unorm") => (DType::U8, 1.0),
        () if format.ends_with("8snorm") => (DType::I8, 1.0),
        () if format.ends_with("16unorm") => (DType::U16, 1.0),
        () if format.ends_with("16snorm") => (DType::I16, 1.0),
        () => (DType::U32, 0.0),
    };
    let (words, elements) = (memory.slice, memory.slice.byte_length() / dtype.size());
    Output { _memory: memory.into(), words, dtype, elements, slack }
}
