//! Sampling and gathering, by the formulas that WebGPU takes from Vulkan.

use super::texels::Format;
use crate::command::{AddressMode, Filter, Sampler};
use crate::executor::program::{Geometry, Sampling};

pub struct Image<'a> {
    pub bytes: &'a [u8],
    pub size: [u32; 3],
    pub format: Format,
    pub sampler: &'a Sampler,
    pub sampling: &'a Sampling,
}

pub struct Request {
    pub point: [f32; 3],
    pub offsets: [i64; 3],
    pub layer: i64,
    pub level: f32,
}

/// For each face of a cube: the axis and the sign of its normal, of its u, and of its v.
const FACES: [[(usize, f32); 3]; 6] = [
    [(0, 1.0), (2, -1.0), (1, -1.0)],
    [(0, -1.0), (2, 1.0), (1, -1.0)],
    [(1, 1.0), (0, 1.0), (2, 1.0)],
    [(1, -1.0), (0, 1.0), (2, -1.0)],
    [(2, 1.0), (0, 1.0), (1, -1.0)],
    [(2, -1.0), (0, -1.0), (1, -1.0)],
];

impl Image<'_> {
    pub fn sample(&self, Request { mut point, offsets, layer, level }: Request) -> [u32; 4] {
        // 1. Find the layer, and the point in texels.
        let Sampling { geometry, gather, clamps_to_edge, .. } = *self.sampling;
        let layers = i64::from(self.size[2]);
        let layer = match geometry {
            Geometry::Flat => layer.clamp(0, layers - 1),
            Geometry::Volume => 0,
            Geometry::Cube => {
                let face;
                (face, point) = on_cube(point);
                6 * layer.clamp(0, layers / 6 - 1) + face
            }
        };
        let point: [f32; 3] = std::array::from_fn(|axis| {
            let size = self.size[axis] as f32;
            if clamps_to_edge { (point[axis] * size).clamp(0.5, size - 0.5) } else { point[axis] * size }
        });
        // The limit keeps the sums below from overflowing.
        let floor = |by: f32| [0, 1, 2].map(|axis| i64::from((point[axis] - by).floor() as i32) + offsets[axis]);

        // 2. Take the nearest texel, or four for a gather.
        let [magnifying, minifying, _] = self.sampler.filters();
        let level = f64::from(level).max(self.sampler.lod_min_clamp).min(self.sampler.lod_max_clamp);
        let [x, y, z] = floor(0.5);
        if let Some(channel) = gather {
            return [(0, 1), (1, 1), (1, 0), (0, 0)].map(|(dx, dy)| self.texel([x + dx, y + dy, z], layer)[channel]);
        }
        if (if level > 0.0 { minifying } else { magnifying }) == Filter::Nearest {
            let within_face =
                |at: i64| if geometry == Geometry::Cube { at.min(i64::from(self.size[0]) - 1) } else { at };
            return self.texel(floor(0.0).map(within_face), layer);
        }

        // 3. Or blend the texels around the point.
        let fractions = point.map(|at| at - 0.5 - (at - 0.5).floor());
        let axes = if geometry == Geometry::Volume { 3 } else { 2 };
        let mut sum = [0f32; 4];
        for corner in 0..1 << axes {
            let steps: [i64; 3] = [0, 1, 2].map(|axis| corner >> axis & 1);
            let weight: f32 =
                (0..axes).map(|it| if steps[it] == 1 { fractions[it] } else { 1.0 - fractions[it] }).product();
            if weight != 0.0 {
                let texel = self.texel([x + steps[0], y + steps[1], z + steps[2]], layer);
                sum.iter_mut().zip(texel).for_each(|(sum, word)| *sum += weight * f32::from_bits(word));
            }
        }
        sum.map(f32::to_bits)
    }

    fn texel(&self, at: [i64; 3], layer: i64) -> [u32; 4] {
        let (size, modes) = (self.size.map(i64::from), self.sampler.address_modes());
        let wrapped = |axis: usize| wrap(at[axis], size[axis], modes[axis]);
        let [x, y, z] = match self.sampling.geometry {
            Geometry::Flat => [wrapped(0), wrapped(1), layer],
            Geometry::Volume => [0, 1, 2].map(wrapped),
            Geometry::Cube => across_edges(at, layer, size[0]),
        };
        let start = ((z * size[1] + y) * size[0] + x) as usize * self.format.bytes;
        self.format.decode(&self.bytes[start..][..self.format.bytes])
    }
}

fn wrap(at: i64, size: i64, mode: AddressMode) -> i64 {
    match mode {
        AddressMode::ClampToEdge => at.clamp(0, size - 1),
        AddressMode::Repeat => at.rem_euclid(size),
        AddressMode::MirrorRepeat => at.rem_euclid(2 * size).min(2 * size - 1 - at.rem_euclid(2 * size)),
    }
}

/// The face that a direction points at, and where on it, from 0 to 1.
fn on_cube(direction: [f32; 3]) -> (i64, [f32; 3]) {
    let along = |(axis, sign): (usize, f32)| direction[axis] * sign;
    let face = (0..6).max_by(|&a, &b| along(FACES[a][0]).total_cmp(&along(FACES[b][0]))).unwrap_or(0);
    let [normal, u, v] = FACES[face].map(along);
    (face as i64, [(u / normal + 1.0) / 2.0, (v / normal + 1.0) / 2.0, 0.0])
}

/// A texel beyond the edge of a cube's face is the one on the next face that lies in the same direction.
fn across_edges([x, y, _]: [i64; 3], layer: i64, size: i64) -> [i64; 3] {
    let centre = |at: i64| (2 * at + 1) as f32 / size as f32 - 1.0;
    let mut direction = [0.0; 3];
    for ((axis, sign), amount) in FACES[layer as usize % 6].into_iter().zip([1.0, centre(x), centre(y)]) {
        direction[axis] = sign * amount;
    }
    let (face, [u, v, _]) = on_cube(direction);
    let [x, y] = [u, v].map(|at| ((at * size as f32) as i64).clamp(0, size - 1));
    [x, y, layer - layer % 6 + face]
}
