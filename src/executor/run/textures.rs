//! Loads, stores and samples on textures. As for buffers, a load out of bounds gives zeros, and a store does nothing.

use super::faults::Place;
use super::machine::Machine;
use super::memory::Resource;
use super::races::{Tracking, Visit};
use super::reports::as_written;
use super::sampling::{Image, Request};
use super::texels::Format;
use super::workgroup::Workgroup;
use crate::error::Result;
use crate::executor::program::{Home, Instruction, Sampling, TextureAction, TextureUse};
use crate::fail;

const AXES: [&str; 4] = ["x", "y", "z or layer", "level"];

impl Machine<'_> {
    pub fn use_texture(&mut self, instruction: &Instruction, used: &TextureUse) -> Result<()> {
        let Home::Binding(slot) = self.program.variables[used.variable].home else {
            unreachable!("textures are bound")
        };
        let Resource::Texture(texture) = &self.resources[slot] else { fail!(Internal, "expected a texture") };
        let (size, format) = (texture.info.size.map(|size| size as u32), Format::named(&texture.info.format));
        match &used.action {
            TextureAction::Size => {
                instruction
                    .outputs
                    .iter()
                    .zip(size)
                    .for_each(|(to, size)| self.workgroup.registers.row_mut(*to).fill(size));
                Ok(())
            }
            TextureAction::Sample(sampling) => {
                let Resource::Sampler(sampler) = &self.resources[sampling.sampler_slot] else {
                    fail!(Internal, "expected a sampler");
                };
                let image = Image { bytes: texture.memory.bytes.get(), size, format, sampler, sampling };
                sample(self.workgroup, instruction, sampling, &image);
                Ok(())
            }
            TextureAction::Load { is_signed } | TextureAction::Store { is_signed } => {
                self.move_texels(instruction, used.variable, slot, &format, is_signed)
            }
        }
    }

    fn move_texels(
        &mut self,
        Instruction { inputs, outputs, .. }: &Instruction,
        variable: usize,
        slot: usize,
        format: &Format,
        is_signed: &[bool; 4],
    ) -> Result<()> {
        let now = Visit::new(self.workgroup.number, self.workgroup.barriers.texture, self.current());
        let Resource::Texture(texture) = &mut self.resources[slot] else { fail!(Internal, "expected a texture") };
        let Workgroup { registers, active, .. } = &mut *self.workgroup;
        let ([width, height, depth], is_write) = (texture.info.size.map(|size| size as u32), outputs.is_empty());
        let is_tracked = self.launch.settings.checks.races && texture.memory.is_writable;
        let (mut tracking, mut last_tracked, mut stray) =
            (Tracking::new(&mut self.launch.accesses[variable], now, 0), 0, None);
        for thread in active.iter() {
            let (at, size) = ([0, 1, 2, 3].map(|axis| registers.get(inputs[axis], thread)), [width, height, depth, 1]);
            if let Some(axis) = (0..4).find(|&axis| at[axis] >= size[axis]) {
                stray.get_or_insert((thread, as_written(at[axis], is_signed[axis]), size[axis], AXES[axis]));
                outputs.iter().for_each(|output| registers.set(*output, thread, 0));
                continue;
            }
            let texel = (at[2] as usize * height as usize + at[1] as usize) * width as usize + at[0] as usize;
            let range = texel * format.bytes..(texel + 1) * format.bytes;
            let mut changes_value = false;
            if is_write {
                let (bytes, new) = (&mut texture.memory.bytes.get_mut()[range], &mut [0; 16][..format.bytes]);
                format.encode([4, 5, 6, 7].map(|channel| registers.get(inputs[channel], thread)), new);
                changes_value = bytes != new;
                bytes.copy_from_slice(new);
            } else {
                let channels = format.decode(&texture.memory.bytes.get()[range]);
                outputs.iter().zip(channels).for_each(|(output, word)| registers.set(*output, thread, word));
            }
            if is_tracked && tracking.race.is_none() {
                let visit = [(thread, texel, changes_value)].into_iter();
                if is_write { tracking.visit::<true>(visit) } else { tracking.visit::<false>(visit) }?;
                last_tracked = texel;
            }
        }
        let race = tracking.race;
        let place = |index| Place { variable: Some(variable), index: Some(index), is_write };
        if let Some((thread, index, length, axis)) = stray {
            self.report_out_of_bounds(thread, place(index), length, Some(axis));
        }
        if let Some((thread, rival)) = race {
            self.report_rival(thread, place(last_tracked as i64), rival, "textureBarrier");
        }
        Ok(())
    }
}

fn sample(
    group: &mut Workgroup,
    Instruction { inputs, outputs, .. }: &Instruction,
    sampling: &Sampling,
    image: &Image,
) {
    for thread in group.active.iter() {
        let input = |place: usize| group.registers.get(inputs[place], thread);
        let channels = image.sample(Request {
            point: [0, 1, 2].map(|place| f32::from_bits(input(place))),
            offsets: [3, 4, 5].map(|place| input(place).cast_signed().into()),
            layer: as_written(input(6), sampling.is_layer_signed),
            level: f32::from_bits(input(7)),
        });
        outputs.iter().zip(channels).for_each(|(output, word)| group.registers.set(*output, thread, word));
    }
}
