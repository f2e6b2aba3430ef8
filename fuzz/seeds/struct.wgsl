struct L { c: vec3f, @size(12) k: u32, @align(32) m: mat2x3<f16> } struct World { n: atomic<i32>, a: array<vec3h, 3>, l: array<L> }
