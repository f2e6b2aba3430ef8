//! Lowers the texture functions. A `DeviceTexture` has one level and one sample, and holds colours.

use super::code::{Operand, Operands, ZERO, single};
use super::formulas::{self, formula};
use super::function::{FunctionLowering, Value};
use crate::error::Result;
use crate::executor::program::{Action, Geometry, Home, Sampling, TextureAction, TextureUse};
use crate::fail;
use crate::wgsl::Kind;
use naga::{Expression, Handle, ImageClass, ImageDimension, ImageQuery, SampleLevel, TypeInner};

type Argument = Handle<Expression>;

#[derive(Clone, Copy)]
struct Image {
    variable: usize,
    dimension: ImageDimension,
}

impl FunctionLowering<'_, '_> {
    pub fn texture_expression(&mut self, expression: &Expression) -> Result<Operands> {
        match *expression {
            Expression::ImageQuery { image, query } => self.query(image, query),
            Expression::ImageLoad { image, coordinate, array_index, level, .. } => {
                let (image, (inputs, is_signed)) = (self.image(image)?, self.texel(coordinate, array_index, level)?);
                Ok(self.use_texture(image, TextureAction::Load { is_signed }, &inputs, 4))
            }
            Expression::ImageSample {
                image,
                sampler,
                gather,
                coordinate,
                array_index,
                offset,
                level,
                clamp_to_edge,
                ..
            } => {
                let image = self.image(image)?;
                let (layer, is_layer_signed) = self.components::<1>(array_index)?;
                let sampling = Sampling {
                    sampler_slot: self.slot_of(sampler)?,
                    geometry: match image.dimension {
                        ImageDimension::D1 | ImageDimension::D2 => Geometry::Flat,
                        ImageDimension::D3 => Geometry::Volume,
                        ImageDimension::Cube => Geometry::Cube,
                    },
                    gather: gather.map(|channel| channel as usize),
                    clamps_to_edge: clamp_to_edge,
                    is_layer_signed,
                };
                let (point, offsets) = (self.components::<3>(Some(coordinate))?.0, self.components::<3>(offset)?.0);
                let inputs = [&point[..], &offsets, &layer, &[self.level(image, level)?]].concat();
                Ok(self.use_texture(image, TextureAction::Sample(sampling), &inputs, 4))
            }
            _ => fail!(Unsupported, "the CPU backend cannot evaluate this expression"),
        }
    }

    pub fn texture_store(
        &mut self,
        image: Argument,
        at: Argument,
        layer: Option<Argument>,
        value: Argument,
    ) -> Result<()> {
        let (image, (place, is_signed)) = (self.image(image)?, self.texel(at, layer, None)?);
        let inputs = [&place[..], &self.data(value)?.scalars].concat();
        self.use_texture(image, TextureAction::Store { is_signed }, &inputs, 0);
        Ok(())
    }

    fn image(&mut self, handle: Argument) -> Result<Image> {
        let (value, ty) = (self.value(handle)?, self.resolve(handle)?);
        match (value, ty.inner_with(&self.shared.source.module.types)) {
            (
                Value::Handle(variable),
                &TypeInner::Image {
                    dim,
                    class: ImageClass::Sampled { multi: false, .. } | ImageClass::Storage { .. },
                    ..
                },
            ) => Ok(Image { variable, dimension: dim }),
            _ => fail!(Unsupported, "the CPU backend has no depth, multisampled or external textures"),
        }
    }

    fn slot_of(&mut self, sampler: Argument) -> Result<usize> {
        if let Value::Handle(variable) = self.value(sampler)?
            && let Home::Binding(slot) = self.shared.program.variables[variable].home
        {
            return Ok(slot);
        }
        fail!(Compile, "expected a sampler")
    }

    fn use_texture(&mut self, image: Image, action: TextureAction, inputs: &[Operand], results: u32) -> Operands {
        self.code.emit(Action::Texture(Box::new(TextureUse { variable: image.variable, action })), inputs, results)
    }

    /// The argument's components, filled up with zeros, and whether they are i32.
    fn components<const COUNT: usize>(&mut self, argument: Option<Argument>) -> Result<([Operand; COUNT], bool)> {
        let Some(data) = argument.map(|argument| self.data(argument)).transpose()? else {
            return Ok(([ZERO; COUNT], false));
        };
        Ok((std::array::from_fn(|place| data.scalars.get(place).copied().unwrap_or(ZERO)), data.kind() == Kind::I32))
    }

    fn texel(
        &mut self,
        at: Argument,
        layer: Option<Argument>,
        level: Option<Argument>,
    ) -> Result<([Operand; 4], [bool; 4])> {
        let ([x, y, z], is_signed) = self.components(Some(at))?;
        let ([z], is_z_signed) = if layer.is_some() { self.components(layer)? } else { ([z], is_signed) };
        let ([level], is_level_signed) = self.components(level)?;
        Ok(([x, y, z, level], [is_signed, is_signed, is_z_signed, is_level_signed]))
    }

    fn query(&mut self, image: Argument, query: ImageQuery) -> Result<Operands> {
        let image = self.image(image)?;
        let size = self.use_texture(image, TextureAction::Size, &[], 3);
        Ok(match (query, image.dimension) {
            (ImageQuery::Size { .. }, ImageDimension::D1) => size[..1].into(),
            (ImageQuery::Size { .. }, ImageDimension::D3) => size,
            (ImageQuery::Size { .. }, _) => size[..2].into(),
            (ImageQuery::NumLayers, ImageDimension::Cube) => self.code.each(formula!(|x: u32| x / 6), &[&size[2..]]),
            (ImageQuery::NumLayers, _) => size[2..].into(),
            (ImageQuery::NumLevels | ImageQuery::NumSamples, _) => single(Operand::Constant(1)),
        })
    }

    /// With one level there is none to choose, but the level decides between the sampler's two filters.
    fn level(&mut self, image: Image, level: SampleLevel) -> Result<Operand> {
        let (x, y) = match level {
            SampleLevel::Exact(level) => return Ok(self.data(level)?.scalars[0]),
            SampleLevel::Gradient { x, y } => (self.data(x)?, self.data(y)?),
            _ => return Ok(ZERO),
        };
        let size = self.use_texture(image, TextureAction::Size, &[], 3);
        let size = &size[..if image.dimension == ImageDimension::Cube { 1 } else { x.scalars.len() }];
        let squares = [x, y].map(|gradient| {
            let in_texels = self.code.each(formula!(|x: f32, size: u32| x * size as f32), &[&gradient.scalars, size]);
            self.code.dot(Kind::F32, &in_texels, &in_texels)
        });
        let longer = self.code.compute(formulas::max(Kind::F32), &squares);
        Ok(self.code.compute(formula!(|square: f32| libm::log2f(square) / 2.0), &[longer]))
    }
}
