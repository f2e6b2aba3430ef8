//! Sizes and offsets of generated types, compared with naga's.

use crate::*;
use fastrand::Rng;
use naga::proc::Layouter;
use naga::{ArraySize, Handle, ScalarKind, TypeInner};
use sluice::data::DType;

struct Generator {
    rng: Rng,
    scalars: Vec<&'static str>,
    declarations: String,
    struct_count: u32,
}

impl Generator {
    fn ty(&mut self, depth: u32) -> String {
        let scalar = *self.rng.choice(&self.scalars).unwrap();
        let (rows, columns, is_float) = (self.rng.u32(2..=4), self.rng.u32(2..=4), scalar.starts_with('f'));
        match self.rng.u32(0..if depth == 0 { 5 } else { 8 }) {
            0 | 1 => scalar.into(),
            2 => format!("vec{rows}<{scalar}>"),
            3 => format!("vec{rows}{}", if scalar == "f16" { "h" } else { &scalar[..1] }),
            4 if is_float => format!("mat{columns}x{rows}<{scalar}>"),
            4 => format!("atomic<{scalar}>"),
            5 => format!("array<{}, {}>", self.ty(depth - 1), self.rng.u32(1..4)),
            _ => self.structure(depth - 1, false, false),
        }
    }

    fn structure(&mut self, depth: u32, is_outermost: bool, ends_in_runtime_array: bool) -> String {
        let mut members = String::new();
        for index in 0..self.rng.u32(1..5) {
            let ty = self.ty(depth);
            let attribute = self.rng.u32(0..10);
            if attribute < 3 {
                let (_, layouter, handle) = naga_type(&self.declarations, &ty);
                let natural = layouter[handle];
                if attribute != 0 {
                    // Against the specification, naga forgets a raised alignment once the struct is nested.
                    let factor = if is_outermost { 1 << self.rng.u32(0..3) } else { 1 };
                    members += &format!("@align({}) ", natural.alignment * factor);
                }
                if attribute != 1 {
                    members += &format!("@size({}) ", natural.size + self.rng.u32(0..20));
                }
            }
            members += &format!("m{index}: {ty}, ");
        }
        if ends_in_runtime_array {
            members += &format!("tail: array<{}>", self.ty(depth));
        }
        self.struct_count += 1;
        self.declarations += &format!("struct S{} {{ {members} }}\n", self.struct_count);
        format!("S{}", self.struct_count)
    }
}

fn naga_type(declarations: &str, ty: &str) -> (naga::Module, Layouter, Handle<naga::Type>) {
    let module = naga_parse(&format!("{declarations} @group(0) @binding(0) var<storage, read_write> data: {ty};"));
    let mut layouter = Layouter::default();
    layouter.update(module.to_ctx()).unwrap();
    let handle = module.global_variables.iter().next().unwrap().1.ty;
    (module, layouter, handle)
}

/// Makes a value of a type, and writes it where naga says that its scalars go.
struct Oracle<'a> {
    module: &'a naga::Module,
    rng: &'a mut Rng,
    bytes: Vec<u8>,
    dtypes: Vec<DType>,
    stride: u32,
    /// Where the runtime-sized array ends.
    end: usize,
}

impl Oracle<'_> {
    fn number(&mut self, scalar: naga::Scalar, offset: u32) -> f64 {
        let dtype = match (scalar.kind, scalar.width) {
            (ScalarKind::Sint, _) => DType::I32,
            (ScalarKind::Uint, _) => DType::U32,
            (_, 2) => DType::F16,
            _ => DType::F32,
        };
        let number = self.rng.u32(1..2000).into();
        self.bytes.resize(offset as usize, 0);
        self.bytes.extend(dtype.encode_all(&[number]));
        self.dtypes.push(dtype);
        number
    }

    fn vector(&mut self, scalar: naga::Scalar, count: u32, offset: u32) -> Value {
        Value::Numbers((0..count).map(|lane| self.number(scalar, offset + lane * u32::from(scalar.width))).collect())
    }

    fn value(&mut self, ty: Handle<naga::Type>, offset: u32) -> Value {
        match self.module.types[ty].inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => self.number(scalar, offset).into(),
            TypeInner::Vector { size, scalar } => self.vector(scalar, size as u32, offset),
            ref matrix @ TypeInner::Matrix { columns, rows, scalar } => {
                let stride = matrix.size(self.module.to_ctx()) / columns as u32;
                Value::List(
                    (0..columns as u32).map(|at| self.vector(scalar, rows as u32, offset + at * stride)).collect(),
                )
            }
            TypeInner::Array { base, size, stride } => {
                let count = if let ArraySize::Constant(count) = size { count.get() } else { self.rng.u32(1..4) };
                if size == ArraySize::Dynamic {
                    (self.stride, self.end) = (stride, (offset + count * stride) as usize);
                }
                let items: Vec<_> = (0..count).map(|index| self.value(base, offset + index * stride)).collect();
                items.iter().map(Value::number).collect::<Result<_>>().map_or(Value::List(items), Value::Numbers)
            }
            TypeInner::Struct { ref members, .. } => Value::Record(
                members
                    .iter()
                    .map(|member| {
                        (member.name.as_deref().unwrap().into(), self.value(member.ty, offset + member.offset))
                    })
                    .collect(),
            ),
            ref other => panic!("not generated: {other:?}"),
        }
    }
}

#[test]
fn generated_types_are_laid_out_as_naga_lays_them_out_and_round_trip() {
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let mut scalars = vec!["f32", "f16", "i32", "u32"];
        rng.shuffle(&mut scalars);
        scalars.truncate([1, 2, 4][seed as usize % 3]);
        let mut generator = Generator { rng: rng.fork(), scalars, declarations: "enable f16;".into(), struct_count: 0 };
        let ty = match seed % 4 {
            0 => generator.ty(3),
            1 => format!("array<{}>", generator.ty(2)),
            kind => generator.structure(2, true, kind == 2),
        };
        let context = format!("{}\n{ty}", generator.declarations);
        let (module, layouter, handle) = naga_type(&generator.declarations, &ty);
        let mut oracle = Oracle { module: &module, rng: &mut rng, bytes: vec![], dtypes: vec![], stride: 0, end: 0 };
        let value = oracle.value(handle, 0);
        let size = layouter[handle].size as usize;
        let Oracle { mut bytes, dtypes, stride, end, .. } = oracle;
        bytes.resize(size.max(end), 0);

        let layout = layout(&generator.declarations, &ty);
        assert_eq!((layout.min_bytes(), layout.stride()), (size as u64, stride.into()), "{context}");
        assert_eq!(pack(&layout, &value).unwrap(), bytes, "{context}");
        let dtype = Some(dtypes[0]).filter(|first| dtypes.iter().all(|dtype| dtype == first));
        let filled = dtype.map(|dtype| dtype.size() as usize * dtypes.len());
        assert_eq!(layout.dtype(), dtype, "{context}");
        assert_eq!(layout.is_dense(), filled == Some(if stride == 0 { size } else { end }), "{context}");
        let unpacked = layout.unpack(&bytes).unwrap();
        assert_eq!(pack(&layout, &unpacked).unwrap(), bytes, "{context}");
        // Otherwise the struct's own padding reads as more elements.
        if stride == 0 || end >= size {
            assert_eq!(format!("{unpacked:?}"), format!("{value:?}"), "{context}");
        }
    }
}

#[test]
fn a_lone_vec3_or_f16_is_not_padded() {
    assert_eq!(layout("", "vec3f").min_bytes(), 12);
    assert_eq!(pack(&layout("enable f16;", "f16"), &1.0.into()).unwrap(), [0, 0x3c]);
}

#[test]
fn sizes_go_past_32_bits() {
    assert_eq!(layout("", "array<mat4x4f, 1 << 30>").min_bytes(), 1 << 36);
}

#[test]
fn a_raised_alignment_carries_into_the_outer_struct() {
    let layout = layout("struct Inner { @align(64) a: u32 } struct Outer { x: u32, inner: Inner }", "Outer");
    let value = Value::record([("x", 1.0.into()), ("inner", Value::record([("a", 2.0.into())]))]);
    let bytes = pack(&layout, &value).unwrap();
    assert_eq!((bytes.len(), bytes[64]), (128, 2));
}
