//! The state of one function's lowering, and calls between functions.

use super::code::{Code, Data, Operand, Operands};
use super::pointers::Pointer;
use super::statements::Block;
use super::{Instance, Lowering};
use crate::error::Result;
use crate::executor::program::{Action, Path, Piece, Printing, Register};
use crate::executor::source::{PrintedPart, offset_of};
use crate::fail;
use naga::front::Typifier;
use naga::{Arena, Expression, Handle};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone)]
pub enum Value {
    Data(Data),
    Pointer(Pointer),
    /// A texture or a sampler, by its place among the program's variables.
    Handle(usize),
}

pub struct FunctionLowering<'l, 'a> {
    pub shared: &'l mut Lowering<'a>,
    pub function: &'l naga::Function,
    pub expressions: &'l Arena<Expression>,
    pub types: Typifier,
    /// By naga's handle, for each expression that has been lowered.
    pub values: Vec<Option<Value>>,
    pub parameters: Vec<Value>,
    pub locals: Vec<Pointer>,
    locals_by_name: FxHashMap<&'l str, usize>,
    pub result: Rc<[Operand]>,
    /// The blocks that are open, innermost last.
    pub blocks: Vec<Block>,
    pub code: Code,
}

impl<'l, 'a> FunctionLowering<'l, 'a> {
    pub fn new(shared: &'l mut Lowering<'a>, function: &'l naga::Function) -> Self {
        FunctionLowering {
            shared,
            function,
            expressions: &function.expressions,
            types: Typifier::new(),
            values: vec![None; function.expressions.len()],
            parameters: Vec::new(),
            locals: Vec::new(),
            locals_by_name: FxHashMap::default(),
            result: [].into(),
            blocks: Vec::new(),
            code: Code::default(),
        }
    }

    /// `begin` sets up the parameters.
    pub fn lower(mut self, begin: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let lowered = begin(&mut self).and_then(|()| self.body());
        lowered.map_err(|error| self.shared.source.blame(self.code.site, error))?;
        self.shared.append(self.code.instructions)
    }

    pub fn constant_expressions(mut self) -> Result<()> {
        self.expressions = &self.shared.source.module.global_expressions;
        self.values = vec![None; self.expressions.len()];
        for (handle, _) in self.expressions.iter() {
            let data = self.data(handle).map_err(|error| self.shared.source.blame(self.code.site, error))?;
            self.shared.constants.push(data);
        }
        Ok(())
    }

    /// Whether this is lowering the module's constant expressions, which must leave no instructions.
    pub fn is_constant(&self) -> bool {
        std::ptr::eq(self.expressions, &self.shared.source.module.global_expressions)
    }

    pub fn callee(&mut self, Instance { parameters, result, .. }: Instance) -> Result<()> {
        let source = self.shared.source;
        // The first function that holds the app's text is the snippet, whose parameter is the element's index.
        let mut sites = self.expressions.iter().filter_map(|(it, _)| offset_of(self.expressions.get_span(it)));
        if let Some(Value::Data(first)) = parameters.first()
            && let [Operand::Fixed(register)] = *first.scalars
            && sites.any(|site| source.is_in_snippet(site))
        {
            self.shared.program.snippet_index.get_or_insert(register);
        }
        (self.parameters, self.result) = (parameters, result);
        Ok(())
    }

    fn body(&mut self) -> Result<()> {
        for (_, local) in self.function.local_variables.iter() {
            let (pointer, first) = self.shared.thread_variable(&local.name, local.ty)?;
            let value = local.init.map(|init| self.data(init)).transpose()?;
            self.initialize(&pointer, first, value);
            self.locals_by_name.extend(local.name.as_deref().map(|name| (name, self.locals.len())));
            self.locals.push(pointer);
        }
        self.in_block(Block::Function, |this| this.statements(&this.function.body))?;
        self.code.emit(Action::Return, &[], 0);
        Ok(())
    }

    /// A variable with no value of its own begins as zeros.
    pub fn initialize(&mut self, variable: &Pointer, first: Register, value: Option<Data>) {
        let count = (variable.ty.size / 4) as u32;
        match value {
            Some(value) => self.code.copy(&value.scalars, &Vec::from_iter((first..first + count).map(Operand::Fixed))),
            None => _ = self.code.emit(Action::Zero { first, count }, &[], 0),
        }
    }

    /// Gives the scalars of the result.
    pub fn call(&mut self, callee: Handle<naga::Function>, arguments: &[Handle<Expression>]) -> Result<Operands> {
        let source = self.shared.source;
        let name = source.module.functions[callee].name.as_ref();
        if name == Some(&source.live_names.assert) {
            let condition = self.data(arguments[0])?;
            return Ok(self.code.emit(Action::Assert, &condition.scalars, 0));
        }
        if name == Some(&source.live_names.print) {
            return self.print(arguments[0]);
        }
        let arguments = arguments.iter().map(|argument| self.value(*argument)).collect::<Result<Vec<_>>>()?;
        let function = self.instance(callee, &arguments)?;
        let Instance { parameters, result, .. } = self.shared.instances[function].clone();
        for (argument, parameter) in arguments.iter().zip(&parameters) {
            self.shared.spend_scalars(passed(argument).len() as u64)?;
            self.code.copy(passed(argument), passed(parameter));
        }
        self.code.emit(Action::Call { function }, &[], 0);
        // The next call will overwrite the callee's registers.
        self.shared.spend_scalars(result.len() as u64)?;
        Ok(self.code.emit(Action::Copy, &result, result.len() as u32))
    }

    /// The number of the function's copy for arguments that lead into the same variables as these.
    fn instance(&mut self, function: Handle<naga::Function>, arguments: &[Value]) -> Result<usize> {
        let path_of = |argument: &Value| match argument {
            Value::Data(_) => None,
            Value::Pointer(pointer) => Some(pointer.path.clone()),
            Value::Handle(variable) => Some(Path { variable: *variable, offset: 0, steps: Default::default() }),
        };
        let shared = &mut *self.shared;
        let number = shared.instances.len();
        let key = (function, arguments.iter().filter_map(path_of).collect());
        let known = *shared.instance_numbers.entry(key).or_insert(number);
        if known == number {
            let parameters = arguments.iter().map(|argument| {
                let own = shared.fixed_operands(passed(argument).len() as u32);
                match argument.clone() {
                    Value::Data(data) => Value::Data(Data { scalars: own, ..data }),
                    Value::Pointer(pointer) => Value::Pointer(Pointer { indices: own[..].into(), ..pointer }),
                    handle => handle,
                }
            });
            let parameters = parameters.collect();
            let result_count = match &shared.source.module.functions[function].result {
                Some(result) => shared.ty(result.ty).and_then(|ty| shared.count_scalars(&ty))?,
                None => 0,
            };
            let result = shared.fixed_operands(result_count);
            shared.instances.push(Instance { function, parameters, result });
        }
        Ok(known)
    }

    fn print(&mut self, number: Handle<Expression>) -> Result<Operands> {
        let source = self.shared.source;
        let print = &source.prints[self.data(number)?.number().unwrap_or(0) as usize];
        let (mut pieces, mut inputs) = (Vec::new(), Vec::new());
        for part in &print.parts {
            pieces.push(match part {
                PrintedPart::Text(text) => Piece::Text(text.clone()),
                PrintedPart::Variable(name) => {
                    let Some(&local) = self.locals_by_name.get(name.as_str()) else {
                        fail!(Internal, "the variable for a printed value is gone");
                    };
                    let variable = self.locals[local].clone();
                    inputs.extend(self.load(&variable, false)?);
                    Piece::Value(variable.ty)
                }
            });
        }
        let (line, column) = source.user_text.position(print.position);
        Ok(self.code.emit(Action::Print(Box::new(Printing { line, column, pieces })), &inputs, 0))
    }
}

/// What a call passes in registers. The rest of a pointer or a handle is built into the callee's copy.
fn passed(value: &Value) -> &[Operand] {
    match value {
        Value::Data(data) => &data.scalars,
        Value::Pointer(pointer) => &pointer.indices,
        Value::Handle(_) => &[],
    }
}
