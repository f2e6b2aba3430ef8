//! From naga's IR to a `Program`, for one entry point with its overrides.
//!
//! WGSL has no recursion, so each function has registers of its own and there is no stack. A function is lowered once
//! for each variable that its pointer parameters lead into. So every access knows its variable, and can name it.

mod arithmetic;
mod builtins;
mod code;
mod entry;
mod expressions;
mod formulas;
mod function;
mod geometry;
mod pointers;
mod registers;
mod statements;
mod subgroups;
mod textures;
mod types;

use super::program::{Home, Instruction, Path, Program, Register, Variable};
use super::{Settings, Source};
use crate::command::PipelineSpec;
use crate::error::{Error, Result};
use crate::wgsl::{Resource, Type};
use crate::{error, fail};
use code::{Data, Operand};
use function::{FunctionLowering, Value};
use naga::{AddressSpace, Handle};
use pointers::Pointer;
use registers::Registers;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// In `run/races.rs`, the record of an access has 20 bits for its instruction, and 12 for its thread.
const MAX_INSTRUCTIONS: u64 = 1 << 20;
const MAX_THREADS: u64 = 1 << 12;

pub fn lower(source: &Rc<Source>, spec: &PipelineSpec<'_>, settings: &Settings) -> Result<Program> {
    let module = &source.module;
    let Some(entry) = module.entry_points.iter().find(|entry| entry.name == spec.entry_point) else {
        fail!(Internal, "the module has no entry point \"{}\"", spec.entry_point);
    };
    let mut lowering = Lowering {
        source,
        spec,
        settings,
        types: Vec::new(),
        constants: Vec::new(),
        globals: FxHashMap::default(),
        instances: Vec::new(),
        instance_numbers: FxHashMap::default(),
        registers: Registers::default(),
        scalars_spent: 0,
        program: Program {
            source: source.clone(),
            workgroup_size: entry.workgroup_size,
            code: Vec::new(),
            functions: Vec::new(),
            variables: Vec::new(),
            register_count: 0,
            constants: Vec::new(),
            inputs: Vec::new(),
            workgroup_bytes: 0,
            snippet_index: None,
        },
    };
    lowering.evaluate_constants()?;
    lowering.size_workgroup(entry)?;
    FunctionLowering::new(&mut lowering, &entry.function).lower(FunctionLowering::entry_point)?;
    while let Some(instance) = lowering.instances.get(lowering.program.functions.len()).cloned() {
        lowering.program.functions.push(lowering.program.code.len());
        FunctionLowering::new(&mut lowering, &module.functions[instance.function]).lower(|it| it.callee(instance))?;
    }
    let (register_count, constants) = lowering.registers.finish();
    Ok(Program { register_count, constants, ..lowering.program })
}

/// What the functions of one program share.
struct Lowering<'a> {
    source: &'a Source,
    spec: &'a PipelineSpec<'a>,
    settings: &'a Settings,
    /// By naga's handle, once they have been asked for.
    types: Vec<Option<Rc<Type>>>,
    /// The value of each of the module's constant and override expressions.
    constants: Vec<Data>,
    globals: FxHashMap<Handle<naga::GlobalVariable>, Value>,
    /// Those past the end of `Program::functions` are still to be lowered.
    instances: Vec<Instance>,
    instance_numbers: FxHashMap<(Handle<naga::Function>, Vec<Path>), usize>,
    registers: Registers,
    scalars_spent: u64,
    program: Program,
}

/// A function, with the registers through which its callers pass values.
#[derive(Clone)]
struct Instance {
    function: Handle<naga::Function>,
    parameters: Vec<Value>,
    result: Rc<[Operand]>,
}

impl Lowering<'_> {
    /// They are lowered like any expression. As all their operands are known, that leaves numbers and no instructions.
    fn evaluate_constants(&mut self) -> Result<()> {
        let no_function = naga::Function::default();
        FunctionLowering::new(self, &no_function).constant_expressions()
    }

    /// An override that has neither a value nor a default belongs to another entry point, so any value will do.
    fn override_value(&mut self, handle: Handle<naga::Override>) -> Result<Data> {
        let declared = &self.source.module.overrides[handle];
        let key = declared.id.map(|id| id.to_string()).or_else(|| declared.name.clone());
        let given = self.spec.constants.iter().find(|(name, _)| Some(name) == key.as_ref()).map(|(_, value)| *value);
        if let (None, Some(default)) = (given, declared.init) {
            return Ok(self.constants[default.index()].clone());
        }
        let ty = self.ty(declared.ty)?;
        let bits = formulas::from_number(types::kind_of(&ty), given.unwrap_or(0.0));
        Ok(Data { ty, scalars: [Operand::Constant(bits)].into() })
    }

    fn size_workgroup(&mut self, entry: &naga::EntryPoint) -> Result<()> {
        for (size, expression) in
            self.program.workgroup_size.iter_mut().zip(entry.workgroup_size_overrides.iter().flatten())
        {
            *size = expression.and_then(|it| self.constants[it.index()].number()).unwrap_or(*size);
        }
        let threads = self.program.workgroup_size.iter().fold(1u64, |all, &size| all.saturating_mul(size.into()));
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::limit(
                "the number of threads in a workgroup",
                threads,
                "of the CPU backend",
                MAX_THREADS,
            ));
        }
        Ok(())
    }

    fn add_variable(&mut self, name: &Option<String>, home: Home) -> usize {
        self.program.variables.push(Variable { name: name.clone().unwrap_or_default(), home, has_halves: false });
        self.program.variables.len() - 1
    }

    fn thread_variable(&mut self, name: &Option<String>, ty: Handle<naga::Type>) -> Result<(Pointer, Register)> {
        let ty = self.ty(ty)?;
        let count = self.count_scalars(&ty)?;
        let first = self.registers.reserve(count);
        Ok((Pointer::to(self.add_variable(name, Home::Thread(first)), ty), first))
    }

    /// Private variables are there from the start. The others come into being at their first use.
    fn global(&mut self, handle: Handle<naga::GlobalVariable>) -> Result<Value> {
        if let Some(known) = self.globals.get(&handle) {
            return Ok(known.clone());
        }
        let declared = &self.source.module.global_variables[handle];
        let value = if declared.space == AddressSpace::WorkGroup {
            let (ty, start) = (self.ty(declared.ty)?, self.program.workgroup_bytes);
            self.program.workgroup_bytes += 4 * self.count_scalars(&ty)?;
            Value::Pointer(Pointer::to(self.add_variable(&declared.name, Home::Workgroup(start)), ty))
        } else {
            let binding = declared.binding.as_ref().map(|it| (it.group, it.binding));
            let slot = self.spec.slots.iter().position(|slot| Some((slot.group, slot.binding)) == binding);
            let slot = slot.ok_or_else(|| error!(Internal, "a variable that the kernel uses has no binding"))?;
            let variable = self.add_variable(&declared.name, Home::Binding(slot));
            match &self.spec.slots[slot].resource {
                Resource::Buffer { layout, .. } => Value::Pointer(Pointer::to(variable, layout.ty()?.clone())),
                Resource::ExternalTexture => fail!(Unsupported, "the CPU backend has no `texture_external`"),
                _ => Value::Handle(variable),
            }
        };
        self.globals.insert(handle, value.clone());
        Ok(value)
    }

    /// Registers that belong to one value for the whole run.
    fn fixed_operands(&mut self, count: u32) -> Rc<[Operand]> {
        let first = self.registers.reserve(count);
        (first..first + count).map(Operand::Fixed).collect()
    }

    fn append(&mut self, code: Vec<Instruction<Operand>>) -> Result<()> {
        self.program.code.extend(self.registers.assign(code));
        self.check_length(0)
    }

    fn check_length(&self, more: usize) -> Result<()> {
        if (self.program.code.len() + self.instances.len() + more) as u64 >= MAX_INSTRUCTIONS {
            fail!(Limit, "on the CPU backend, a kernel has at most {MAX_INSTRUCTIONS} scalar operations");
        }
        Ok(())
    }
}
