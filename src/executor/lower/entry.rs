//! What each thread begins with: its built-in values and its private variables.

use super::code::{Data, Operand};
use super::formulas::formula;
use super::function::{FunctionLowering, Value};
use crate::error::Result;
use crate::executor::program::Input;
use crate::fail;
use naga::{AddressSpace, Binding, BuiltIn, Handle, TypeInner};

impl FunctionLowering<'_, '_> {
    pub fn entry_point(&mut self) -> Result<()> {
        for parameter in &self.function.arguments {
            let scalars = self.input(parameter.ty, &parameter.binding)?.into();
            self.parameters.push(Value::Data(Data { ty: self.shared.ty(parameter.ty)?, scalars }));
        }
        for (handle, declared) in self.shared.source.module.global_variables.iter() {
            if declared.space == AddressSpace::Private {
                let (pointer, first) = self.shared.thread_variable(&declared.name, declared.ty)?;
                self.initialize(&pointer, first, declared.init.map(|init| self.shared.constants[init.index()].clone()));
                self.shared.globals.insert(handle, Value::Pointer(pointer));
            }
        }
        Ok(())
    }

    fn input(&mut self, ty: Handle<naga::Type>, binding: &Option<Binding>) -> Result<Vec<Operand>> {
        if let TypeInner::Struct { members, .. } = &self.shared.source.module.types[ty].inner {
            let members = members.iter().map(|member| self.input(member.ty, &member.binding));
            return Ok(members.collect::<Result<Vec<_>>>()?.concat());
        }
        let (input, count) = match binding {
            Some(Binding::BuiltIn(BuiltIn::GlobalInvocationId)) => {
                let (workgroup, local) = (self.built_in(Input::WorkgroupId, 3), self.built_in(Input::LocalId, 3));
                let size = self.shared.program.workgroup_size.map(Operand::Constant);
                let global =
                    formula!(|workgroup: u32, size: u32, local: u32| workgroup.wrapping_mul(size).wrapping_add(local));
                return Ok(self.code.each(global, &[&workgroup, &size, &local]).into_vec());
            }
            Some(Binding::BuiltIn(BuiltIn::LocalInvocationId)) => (Input::LocalId, 3),
            Some(Binding::BuiltIn(BuiltIn::LocalInvocationIndex)) => (Input::LocalIndex, 1),
            Some(Binding::BuiltIn(BuiltIn::WorkGroupId)) => (Input::WorkgroupId, 3),
            Some(Binding::BuiltIn(BuiltIn::NumWorkGroups)) => (Input::WorkgroupCount, 3),
            Some(Binding::BuiltIn(BuiltIn::NumSubgroups)) => (Input::SubgroupCount, 1),
            Some(Binding::BuiltIn(BuiltIn::SubgroupId)) => (Input::SubgroupId, 1),
            Some(Binding::BuiltIn(BuiltIn::SubgroupSize)) => (Input::SubgroupSize, 1),
            Some(Binding::BuiltIn(BuiltIn::SubgroupInvocationId)) => (Input::IdInSubgroup, 1),
            _ => fail!(Compile, "a compute entry point cannot take this parameter"),
        };
        Ok(self.built_in(input, count))
    }

    fn built_in(&mut self, input: Input, count: u32) -> Vec<Operand> {
        let first = self.shared.registers.reserve(count);
        self.shared.program.inputs.push((input, first));
        (first..first + count).map(Operand::Fixed).collect()
    }
}
