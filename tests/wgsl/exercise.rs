//! What must hold for any input. The mutation test and the fuzz targets both run this.

#[path = "../common/cpu.rs"]
mod cpu;

use fastrand::Rng;
use sluice::authoring;
use sluice::data::{DType, HostArray, Value};
use sluice::error::{Code, Error, Severity};
use sluice::executor::{Checks, Settings};
use sluice::kernel::{Argument, Grid, KernelOptions};
use sluice::runtime::{Runtime, TextureDimension, TextureOptions};
use sluice::wgsl::{
    Binding, Dimension, GivenOverride, Layout, Module, Override, Overrides, Prelude, Resource, SampleType,
    Surroundings, check_expression, check_statements, scan_statements,
};
use std::rc::Rc;

/// Keeps each run quick. Larger layouts still get values, which they must refuse or survive.
const MAX_UNPACKED_BYTES: u64 = 1 << 14;

pub fn scanner(text: &str) {
    let check = |error: Error| {
        assert!(matches!(error.code(), Code::Compile | Code::InvalidArgument | Code::Limit | Code::Unsupported));
        assert!(error.diagnostics().iter().all(|found| found.line >= 1 && found.column >= 1));
    };
    scan_statements(text, &["a", "i", "world"]).map_or_else(check, drop);
    let (arguments, declared) = (&["a", "i", "world"].into_iter().collect(), &["hello"].into_iter().collect());
    let surroundings = Surroundings { arguments, declared, reserved_prefix: "b" };
    check_statements(text, &["a", "world"], &surroundings).map_or_else(check, drop);
    check_expression(text, &surroundings).unwrap_or_else(check);
    Prelude::scan(text, &["a", "world"], "b").map_or_else(check, drop);
    let declared = authoring::declare(text);
    assert_eq!(declared.declaration.is_none(), declared.findings.iter().any(|found| found.severity == Severity::Error));
    let Ok(module) = Module::scan(text).map_err(check) else { return };
    for name in module.entry_points().into_iter().take(4) {
        module
            .reflect(name, &[("WIDTH".into(), GivenOverride(Ok(Override::Number(3.0))))].into())
            .map_or_else(check, drop);
        let Ok(entry) = module.reflect(name, &Overrides::new()).map_err(check) else { continue };
        assert!(!module.needs_constants(name));
        let variant = module.with_grid_offset(&entry);
        let rewritten = Module::scan(&variant.text).unwrap_or_else(|error| panic!("{error}\n{}", variant.text));
        assert!(rewritten.entry_points().contains(&&*variant.entry_point));
    }
}

pub fn packer(text: &str, seed: u64) {
    let Ok(module) = Module::scan(text) else { return };
    let Some(Ok(entry)) = module.entry_points().first().map(|name| module.reflect(name, &Overrides::new())) else {
        return;
    };
    for binding in entry.bindings {
        if let Resource::Buffer { layout, .. } = binding.resource {
            round_trip(&layout, &mut Rng::with_seed(seed));
        }
    }
}

/// Runs the first few entry points on seeded data. Returns how many of them ran with no error.
pub fn executor(text: &str, seed: u64) -> usize {
    let checks = if seed % 4 == 3 { Checks::NONE } else { Checks { nan: seed % 4 == 1, ..Checks::default() } };
    let settings = Settings { checks, seed, subgroup_size: Some(8), max_iterations: Some(64), ..Settings::default() };
    let runtime = cpu::Cpu::open(settings).runtime;
    let is_refused = authoring::check(text).iter().any(|found| found.severity == Severity::Error);
    let Ok(module) = runtime.module(text) else { return 0 };
    let run = |name: &&str| {
        let kernel =
            runtime.kernel(&module, &KernelOptions { entry_point: Some((*name).into()), ..Default::default() })?;
        let (bindings, sampler) = (&kernel.program.entry.bindings, Rc::default());
        let mut arguments = Vec::new();
        for number in 0..=bindings.iter().map(|it| it.binding).max().unwrap_or(0) {
            arguments.push(match bindings.iter().find(|it| it.binding == number) {
                Some(binding) => argument_for(&runtime, binding, seed)?.unwrap_or(Argument::Sampler(&sampler)),
                None => Argument::Unused,
            });
        }
        runtime.launch(&kernel, &arguments, Grid::Workgroups([2, 1, 1]))?;
        cpu::finish(runtime.sync()?)
    };
    let outcomes = module.wgsl.entry_points().into_iter().take(2).map(|name| run(&name));
    let runs = outcomes
        .filter(|it| it.as_ref().inspect_err(|error| assert_ne!(error.code(), Code::Internal, "{error}")).is_ok())
        .count();
    // The check looks at the bindings of every entry point, also of one that fails here or is not tried.
    assert!(!is_refused || runs < module.wgsl.entry_points().len().max(1), "the check refuses what runs");
    runs
}

/// None for a sampler.
fn argument_for(runtime: &Runtime, binding: &Binding, seed: u64) -> Result<Option<Argument<'static>>, Error> {
    let (dimension, format) = match &binding.resource {
        Resource::Buffer { layout, .. } => {
            let dtype = layout.dtype().unwrap_or(DType::U32);
            let length = (layout.min_bytes() + 63 * layout.stride()).min(MAX_UNPACKED_BYTES) / dtype.size();
            let mut random = Rng::with_seed(seed);
            let numbers: Vec<f64> = (0..length).map(|_| random.u8(..8).into()).collect();
            let buffer = match seed % 8 {
                7 => runtime.allocate(dtype, length, false)?,
                _ => runtime.upload(&HostArray::of_numbers(dtype, &numbers))?,
            };
            return Ok(Some(Argument::Buffer(buffer)));
        }
        Resource::Texture { dimension, sample: SampleType::Uint, .. } => (dimension, "rgba8uint"),
        Resource::Texture { dimension, sample: SampleType::Sint, .. } => (dimension, "rg16sint"),
        Resource::Texture { dimension, .. } => (dimension, "rgba8unorm"),
        Resource::StorageTexture { dimension, format, .. } => (dimension, &**format),
        _ => return Ok(None),
    };
    let size = vec![Some(8), Some(8), (*dimension != Dimension::D2).then_some(6)];
    let dimension = (*dimension == Dimension::D3).then_some(TextureDimension::Volume);
    let texture = runtime.texture(&TextureOptions { size, format: format.into(), dimension, label: None })?;
    Ok(Some(Argument::DeviceTexture(texture)))
}

fn round_trip(layout: &Layout, rng: &mut Rng) {
    let mut bytes = vec![0; (layout.min_bytes() + rng.u64(..200)).min(MAX_UNPACKED_BYTES) as usize];
    rng.fill(&mut bytes);
    let mut value = layout.unpack(&bytes).unwrap_or_default();
    if !value.is_nothing() {
        let (mut once, mut twice) = (Vec::new(), Vec::new());
        layout.pack(&value, &mut once).unwrap();
        layout.pack(&layout.unpack(&once).unwrap(), &mut twice).unwrap();
        assert_eq!(once, twice);
    }
    for _ in 0..4 {
        damage(&mut value, rng);
        let mut out = vec![7];
        match layout.pack(&value, &mut out) {
            Ok(()) => assert!(out[0] == 7 && out.len() as u64 > layout.min_bytes()),
            Err(_) => assert_eq!(out, [7]),
        }
    }
}

fn damage(value: &mut Value, rng: &mut Rng) {
    let index = rng.usize(..1000);
    match value {
        Value::List(items) if !items.is_empty() && rng.u32(..4) != 0 => {
            let index = index % items.len();
            if rng.bool() { damage(&mut items[index], rng) } else { items.push(items[index].clone()) }
        }
        Value::Record(fields) if rng.u32(..8) != 0 => {
            let index = index % fields.len();
            if rng.bool() { damage(&mut fields[index].1, rng) } else { fields.push(fields[index].clone()) }
        }
        _ => {
            let numbers = vec![f64::from(rng.u32(..3)); rng.usize(..20)];
            let dtype = DType::ALL[index % DType::ALL.len()];
            *value = match rng.u32(..6) {
                0 => Value::Nothing,
                1 => Value::Bool(true),
                2 => Value::Number(f64::from_bits(rng.u64(..))),
                3 => Value::List(numbers.into_iter().map(Value::Number).collect()),
                4 => Value::Array(HostArray { dtype, bytes: dtype.encode_all(&numbers).into() }),
                _ => Value::Numbers(numbers),
            }
        }
    }
}
