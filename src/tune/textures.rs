//! Stand-ins for the textures that configurations write. A view does not show which texture it is of, so objects are
//! all that can be told apart.

use super::compare::Output;
use super::job::Candidate;
use crate::backend::ScratchTexture;
use crate::data::{AppTexture, DType};
use crate::error::Result;
use crate::fail;
use crate::kernel::Launch;
use crate::runtime::{Epoch, Op, Private, Runtime};
use crate::wgsl::{Dimension, Resource};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// One texture argument of one launch.
struct Use<'a> {
    texture: &'a AppTexture,
    id: u64,
    /// The launch's place among the operations.
    launch: usize,
    is_read: bool,
    written_as: Option<(&'a Rc<str>, Dimension)>,
}

fn uses(ops: &[Op]) -> Vec<Use<'_>> {
    let mut uses = Vec::new();
    for (launch, op) in ops.iter().enumerate() {
        let Op::Launch(it @ Launch { kernel, .. }) = op else { continue };
        for (place, texture, _) in it.textures() {
            let (is_read, written_as) = match &kernel.program.entry.bindings[place].resource {
                Resource::StorageTexture { format, dimension, readable, writable: true } => {
                    (*readable, Some((format, *dimension)))
                }
                _ => (true, None),
            };
            uses.push(Use { texture, id: texture.id, launch, is_read, written_as });
        }
    }
    uses
}

impl Use<'_> {
    fn is_view(&self) -> bool {
        self.texture.info.is_none()
    }
}

/// What is written goes to a stand-in. A later read through another object would miss it, and so would the comparison.
pub fn check_verifiable(ops: &[Op]) -> Result<()> {
    let uses = uses(ops);
    let mut written: Vec<&Use> = Vec::new();
    for used in &uses {
        if written.iter().any(|earlier| earlier.id == used.id) {
            continue;
        }
        for earlier in written.iter().filter(|earlier| used.is_read && (used.is_view() || earlier.is_view())) {
            // WebGPU lets no launch write what it also reads by another name.
            if !uses.iter().any(|it| it.id == used.id && it.launch == earlier.launch) {
                fail!(
                    Unsupported,
                    "a view hides whether one launch reads what another wrote; pass the GPUTextures, use one view \
                     object for both, or set the tolerance to \"unchecked\""
                );
            }
        }
        if used.written_as.is_some() {
            written.push(used);
        }
    }
    Ok(())
}

struct StandIn {
    id: u64,
    format: Rc<str>,
    scratch: Rc<ScratchTexture>,
    /// The configuration, for a view or a temporary that it alone uses, as when `run` has made it.
    owner: Option<usize>,
    is_compared: bool,
}

#[derive(Default)]
pub struct StandIns(Vec<StandIn>);

impl StandIns {
    pub async fn new(runtime: &Runtime, candidates: &[Candidate], epoch: Epoch) -> Result<StandIns> {
        let (mut seen, mut shared) = (FxHashSet::default(), FxHashSet::default());
        for candidate in candidates {
            let uses = uses(&candidate.ops.list);
            shared.extend(uses.iter().map(|used| used.id).filter(|id| seen.contains(id)));
            seen.extend(uses.iter().map(|used| used.id));
        }
        let mut all = StandIns::default();
        for candidate in candidates {
            let uses = uses(&candidate.ops.list);
            for used in &uses {
                let Some((format, dimension)) = used.written_as.filter(|_| all.of(used.id).is_none()) else { continue };
                let is_temporary = uses.iter().rfind(|it| it.id == used.id).is_some_and(|it| it.written_as.is_none());
                let is_own = !shared.contains(&used.id) && (is_temporary || used.is_view());
                let scratch = runtime.scratch_texture(used.texture, format, dimension).await?.into();
                runtime.check_epoch(epoch)?;
                let (owner, is_compared) = (is_own.then_some(candidate.config), !(is_own && is_temporary));
                all.add(StandIn { id: used.id, format: format.clone(), scratch, owner, is_compared });
            }
        }
        Ok(all)
    }

    /// Configurations take turns, so their own stand-ins share memory.
    fn add(&mut self, mut new: StandIn) {
        let is_taken =
            |by: &StandIn| self.0.iter().any(|it| it.owner == new.owner && Rc::ptr_eq(&it.scratch, &by.scratch));
        let is_spare = |it: &&StandIn| it.owner.is_some() && it.scratch.shape == new.scratch.shape && !is_taken(it);
        if let Some(spare) = self.0.iter().find(is_spare).filter(|_| new.owner.is_some()) {
            new.scratch = spare.scratch.clone();
        }
        self.0.push(new);
    }

    pub fn of(&self, id: u64) -> Option<&Rc<AppTexture>> {
        self.0.iter().find(|stand_in| stand_in.id == id).map(|stand_in| &stand_in.scratch.texture)
    }

    /// Gives the configuration's stand-ins the contents that they start with.
    pub fn reset(&self, config: usize) {
        for stand_in in self.0.iter().filter(|it| it.owner.is_none_or(|owner| owner == config)) {
            (stand_in.scratch.take_texels)();
        }
    }

    /// Adds what the configuration has left in the app's textures, and then in its own views.
    pub fn add_outputs(&self, runtime: &Runtime, config: usize, outputs: &mut Vec<Output>) -> Result<()> {
        for owner in [None, Some(config)] {
            for stand_in in self.0.iter().filter(|it| it.owner == owner && it.is_compared) {
                let texels = (stand_in.scratch.take_texels)();
                let memory = runtime.allocate_private(texels.size, false)?;
                runtime.import(&texels, &memory.slice, 0)?;
                outputs.push(texture_output(memory, &stand_in.format));
            }
        }
        Ok(())
    }
}

fn texture_output(memory: Private, format: &str) -> Output {
    let (dtype, steps) = match () {
        () if format.ends_with("32float") => (DType::F32, 0.0),
        () if format.ends_with("16float") => (DType::F16, 0.0),
        // Rounding may fall either way.
        () if format.ends_with("8unorm") => (DType::U8, 1.0),
        () if format.ends_with("8snorm") => (DType::I8, 1.0),
        () if format.ends_with("16unorm") => (DType::U16, 1.0),
        () if format.ends_with("16snorm") => (DType::I16, 1.0),
        () => (DType::U32, 0.0),
    };
    let (words, elements) = (memory.slice, memory.slice.byte_length() / dtype.size());
    Output { _memory: memory.into(), words, dtype, elements, slack: steps }
}
