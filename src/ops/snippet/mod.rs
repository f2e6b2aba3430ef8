//! A piece of the app's WGSL inside a built-in's kernel, with its arguments and its prelude.
//!
//! The kernel includes `snippet.wgsl`, and depends on the app's text and on the names and types of the arguments.
//! Lengths, offsets and numbers are uniforms. Its own names are rewritten with a prefix, so none can clash with the
//! app's.

mod arguments;
mod source;
mod uses;

pub use arguments::{Arguments, Given, Numbers};

use super::Context;
use super::context::{Argument, Kernel, view};
use super::preprocessor::Definitions;
use super::primitive::check_apart;
use crate::data::{DType, Slice};
use crate::error::Result;
use crate::fail;
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

/// Something for each argument, on the stack for all but the longest calls.
type PerArgument<T> = SmallVec<[T; 8]>;

#[derive(Clone, Copy, Hash, PartialEq, Eq)]
pub enum Form {
    Statements,
    /// Statements that assign their first argument, which is a `Given::Variable`, and only read the others.
    Epilogue,
    /// An expression that gives this dtype.
    Value(DType),
    /// An expression that gives a bool.
    Condition,
}

impl Form {
    fn is_expression(self) -> bool {
        matches!(self, Form::Value(_) | Form::Condition)
    }
}

/// A WGSL file that includes `snippet.wgsl`.
pub struct Template {
    pub label: &'static str,
    pub wgsl: &'static str,
    /// What errors and traces call the kernel's own buffers. Their bindings lie between the uniform and the arguments.
    pub buffer_names: &'static [&'static str],
}

pub struct Snippet<'a> {
    form: Form,
    text: &'a str,
    prelude: &'a str,
    pub args: Arguments<'a>,
    /// For each argument, the place of the first that names the same elements. Mostly that is its own.
    first_names: PerArgument<usize>,
}

impl<'a> Snippet<'a> {
    pub fn new(
        context: &Context,
        form: Form,
        text: &'a str,
        prelude: Option<&'a str>,
        args: Arguments<'a>,
    ) -> Result<Self> {
        let [text, prelude] = [text, prelude.unwrap_or_default()].map(|it| it.strip_prefix('\u{feff}').unwrap_or(it));
        Ok(Snippet { form, text, prelude, first_names: first_names(context, &args)?, args })
    }

    /// For a snippet that the app may leave out, and whose option has this `name`.
    pub fn check_optional(name: &str, text: Option<&str>, prelude: Option<&str>, args: &Arguments) -> Result<()> {
        if text.is_none() && (prelude.is_some() || !args.0.is_empty()) {
            fail!(InvalidArgument, "{name}: args and prelude need one");
        }
        Ok(())
    }

    /// An expression of the elements of `x`, which it knows by that name.
    pub fn over(
        context: &Context,
        x: Slice,
        form: Form,
        text: &'a str,
        prelude: Option<&'a str>,
        mut args: Arguments<'a>,
    ) -> Result<Self> {
        if args.0.iter().any(|(name, _)| *name == "x") {
            fail!(InvalidArgument, "argument \"x\": the name stands for the element of the input");
        }
        args.0.insert(0, ("x", Given::Elements(x)));
        let snippet = Snippet::new(context, form, text, prelude, args)?;
        snippet.length().map(|_| snippet)
    }

    /// Gives each element of `x`, which may be of any dtype, widened to 32 bits.
    pub fn widening(context: &Context, x: Slice) -> Result<Self> {
        Snippet::over(context, x, Form::Value(x.dtype.widened()), "x", None, Arguments::default())
    }

    /// The length of the buffers that are taken element by element, which must all agree. None if there are none.
    pub fn length(&self) -> Result<Option<u64>> {
        let Some((_, first, Slice { length, .. })) = self.args.elements().next() else { return Ok(None) };
        if let Some((_, name, slice)) = self.args.elements().find(|(.., slice)| slice.length != length) {
            fail!(InvalidArgument, "argument \"{name}\": expected {length} elements, as in \"{first}\", got {slice}");
        }
        Ok(Some(length))
    }

    /// Refuses an argument that overlaps `written`, a buffer of the app's that another launch of the same call writes.
    pub fn check_apart(&self, context: &Context, name: &str, written: &Slice) -> Result<()> {
        let mut buffers = self.args.0.iter().filter_map(|(name, given)| Some((*name, given.buffer()?)));
        buffers.try_for_each(|(argument, slice)| check_apart(context, (name, written), (argument, &slice)))
    }

    /// `variant` must hold all that `definitions` depends on, since that runs only the first time.
    pub fn kernel(
        &self,
        context: &Context,
        template: &Template,
        variant: &impl Hash,
        definitions: impl FnOnce() -> Definitions,
    ) -> Result<Kernel> {
        let mut key = Key::default();
        (template.label, variant, self.form, self.text, self.prelude, &self.first_names[..]).hash(&mut key);
        for (name, given) in &self.args.0 {
            let dtype = if let Given::Numbers(numbers) = given {
                Some(numbers.dtype)
            } else {
                given.buffer().map(|it| it.dtype)
            };
            (name, std::mem::discriminant(given), dtype, given.words()).hash(&mut key);
        }
        context.generated_kernel(&key.0[..], || source::generate(self, template, definitions(), context.device()))
    }

    /// The kernel's `Parameters` are `parameters`, and then the arguments' words.
    pub fn launch(
        &self,
        context: &Context,
        kernel: &Kernel,
        parameters: &[u32],
        buffers: &[Argument],
        workgroups: [u64; 3],
    ) -> Result<()> {
        self.check_assigned(context, kernel, 1 + buffers.len())?;
        let mut words = SmallVec::<[u32; 64]>::from_slice(parameters);
        words.resize(words.len().next_multiple_of(4), 0);
        for (_, given) in &self.args.0 {
            match given {
                Given::Elements(slice) => words.push(context.start_of(&slice.words())),
                Given::Numbers(numbers) => words.extend_from_slice(&numbers.bits[..given.words()]),
                Given::Bool(flag) => words.push((*flag).into()),
                Given::Array(_) | Given::Atomics(_) | Given::Variable(_) => words.push(0),
            }
        }
        let mut bound = SmallVec::<[Argument; 16]>::new();
        bound.push(Argument::Bytes(bytemuck::cast_slice(&words)));
        bound.extend_from_slice(buffers);
        bound.extend(self.args.0.iter().map(|(_, given)| match *given {
            Given::Elements(slice) => view(slice),
            // The app's own indices count from the start of the binding, so it cannot begin early.
            Given::Array(slice) | Given::Atomics(slice) => Argument::Buffer(slice),
            Given::Numbers(_) | Given::Bool(_) | Given::Variable(_) => Argument::Unused,
        }));
        context.launch(kernel, &bound, workgroups)
    }

    /// Makes two checks that the launch cannot. A launch sees only whole words, so it cannot tell that an assigned view
    /// of small elements ends inside one. And where an expression never names `x`, the launch does not bind that, and
    /// so misses a written array that overlaps it. A later launch of the same call may still read `x`.
    fn check_assigned(&self, context: &Context, kernel: &Kernel, own_bindings: usize) -> Result<()> {
        let bindings = kernel.program.entry.bindings.iter().filter(|binding| binding.resource.is_writable());
        for place in bindings.filter_map(|binding| (binding.binding as usize).checked_sub(own_bindings)) {
            match (&self.args.0[place], &self.args.0[0]) {
                ((name, Given::Elements(slice)), _) if !slice.byte_length().is_multiple_of(4) => {
                    context
                        .writable_region(slice)
                        .map_err(|error| error.within(format_args!("argument \"{name}\"")))?;
                }
                ((name, Given::Array(slice) | Given::Atomics(slice)), (_, Given::Elements(x)))
                    if self.form.is_expression() =>
                {
                    check_apart(context, (name, slice), ("x", x))?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Works out `Snippet::first_names`, and checks that each buffer is live.
fn first_names(context: &Context, args: &Arguments) -> Result<PerArgument<usize>> {
    let mut ranges = PerArgument::new();
    for (place, (name, given)) in args.0.iter().enumerate() {
        let Some(slice) = given.buffer() else { continue };
        let region = context.region(&slice).map_err(|error| error.within(format_args!("argument \"{name}\"")))?;
        if region.bytes > 0 && matches!(given, Given::Elements(_)) {
            ranges.push(([region.allocation.0, region.offset, region.bytes], place));
        }
    }
    ranges.sort_unstable();
    let mut first_names: PerArgument<usize> = (0..args.0.len()).collect();
    for names in ranges.chunk_by(|one, other| one.0 == other.0) {
        names.iter().for_each(|&(_, place)| first_names[place] = names[0].1);
    }
    Ok(first_names)
}

/// The names and the text are only borrowed, so a kernel's key is the bytes that they would be hashed from.
#[derive(Default)]
struct Key(SmallVec<[u8; 512]>);

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        crate::cache::fingerprint(&self.0)
    }
}
