//! The app's statements, run once for each index. The kernel depends on the statements and on the names and types of
//! the arguments. Lengths, offsets and numbers are uniforms.

mod arguments;
mod source;

pub use arguments::{Arguments, Given, Number};

use super::context::{Argument, Kernel, view};
use super::primitive::workgroup_size;
use super::{Builtin, Context, Results};
use crate::data::Slice;
use crate::error::Result;
use crate::fail;
use crate::wgsl::{Access, Resource};
use serde::Deserialize;
use smallvec::{SmallVec, smallvec};

/// The uniform begins with the length, and the elements for each workgroup. A word for each argument follows.
const HEADER_WORDS: usize = 2;
/// From here on a thread takes several runs, to keep memory busy. Below, the statements may be what takes the time.
const LONG: u64 = 1 << 19;

/// Something for each argument, on the stack for all but the longest calls.
type PerArgument<T> = SmallVec<[T; 8]>;

#[derive(Deserialize)]
pub struct Elementwise<'a> {
    pub statements: &'a str,
    #[serde(borrow)]
    pub args: Arguments<'a>,
    #[serde(borrow)]
    pub options: Options<'a>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Options<'a> {
    #[serde(borrow)]
    pub label: Option<&'a str>,
}

impl Builtin for Elementwise<'_> {
    const NAME: &'static str = "elementwise";

    fn label(&self) -> Option<&str> {
        self.options.label
    }

    fn run(self, context: &Context) -> Result<Results> {
        let Elementwise { statements, args, .. } = &self;
        let (first_names, length) = (args.first_names(context)?, args.length()?);
        let key = key(statements, args, &first_names, workgroup_size(context.device()));
        let kernel = context
            .generated_kernel(&key[..], || source::generate(statements, args, &first_names, context.device()))?;
        launch(context, &kernel, args, length).map(|()| Results::new())
    }
}

/// All that the kernel's text depends on. The names and statements are only borrowed, so the key is their bytes.
fn key(statements: &str, args: &Arguments, first_names: &[usize], threads: u64) -> SmallVec<[u8; 512]> {
    let mut key = SmallVec::new();
    key.extend_from_slice(&threads.to_le_bytes());
    key.extend_from_slice(&args.0.len().to_le_bytes());
    for ((name, given), first_name) in args.0.iter().zip(first_names) {
        key.extend_from_slice(&match given {
            Given::Buffer(slice) => [0, slice.dtype as u8],
            Given::Number(Number { dtype, .. }) => [1, *dtype as u8],
            Given::Bool(_) => [2, 0],
        });
        key.extend_from_slice(&first_name.to_le_bytes());
        key.extend_from_slice(&name.len().to_le_bytes());
        key.extend_from_slice(name.as_bytes());
    }
    key.extend_from_slice(statements.as_bytes());
    key
}

fn launch(context: &Context, kernel: &Kernel, args: &Arguments, length: u64) -> Result<()> {
    check_assigned_ends(context, kernel, args)?;
    let per_thread = if length < LONG { args.run_length() } else { args.most_per_thread() };
    let span = workgroup_size(context.device()) * per_thread;
    // A length past u32 is also past every limit on bindings, which the launch checks.
    let mut words: SmallVec<[u32; 16]> = smallvec![length.min(u32::MAX.into()) as u32, span as u32];
    words.extend(args.0.iter().map(|(_, given)| match given {
        Given::Buffer(slice) => context.start_of(&slice.words()),
        Given::Number(number) => number.bits,
        Given::Bool(flag) => (*flag).into(),
    }));
    let mut bound: PerArgument<Argument> = smallvec![Argument::Bytes(bytemuck::cast_slice(&words))];
    bound.extend(args.0.iter().map(|(_, given)| given.buffer().map_or(Argument::Unused, view)));
    context.launch(kernel, &bound, [length.div_ceil(span), 1, 1])
}

/// The launch sees only whole words, so it cannot tell that a view of small elements ends inside one.
fn check_assigned_ends(context: &Context, kernel: &Kernel, args: &Arguments) -> Result<()> {
    for binding in &kernel.program.entry.bindings {
        if let Resource::Buffer { access: Access::ReadWrite, .. } = binding.resource
            && let (name, Given::Buffer(slice)) = &args.0[binding.binding as usize - 1]
            && !slice.byte_length().is_multiple_of(4)
        {
            context.writable_region(slice).map_err(|error| error.within(format_args!("argument \"{name}\"")))?;
        }
    }
    Ok(())
}

impl Arguments<'_> {
    fn buffers(&self) -> impl Iterator<Item = (usize, &str, Slice)> {
        self.0.iter().enumerate().filter_map(|(place, (name, given))| Some((place, *name, given.buffer()?)))
    }

    fn length(&self) -> Result<u64> {
        let Some((_, first, Slice { length, .. })) = self.buffers().next() else {
            fail!(InvalidArgument, "expected a DeviceBuffer among the arguments, to give the length");
        };
        if let Some((_, name, slice)) = self.buffers().find(|(.., slice)| slice.length != length) {
            fail!(InvalidArgument, "argument \"{name}\": expected {length} elements, as in \"{first}\", got {slice}");
        }
        Ok(length)
    }

    /// For each argument, the place of the first that names the same memory. Mostly that is its own.
    fn first_names(&self, context: &Context) -> Result<PerArgument<usize>> {
        let mut ranges = PerArgument::new();
        for (place, name, slice) in self.buffers() {
            let region = context.region(&slice).map_err(|error| error.within(format_args!("argument \"{name}\"")))?;
            if region.bytes > 0 {
                ranges.push(([region.allocation.0, region.offset, region.bytes], place));
            }
        }
        ranges.sort_unstable();
        let mut first_names: PerArgument<usize> = (0..self.0.len()).collect();
        for names in ranges.chunk_by(|one, other| one.0 == other.0) {
            names.iter().for_each(|&(_, place)| first_names[place] = names[0].1);
        }
        Ok(first_names)
    }

    /// The fewest elements that fill whole words of every buffer.
    fn run_length(&self) -> u64 {
        self.buffers().map(|(.., slice)| 4 / slice.dtype.size()).max().unwrap_or(1)
    }

    fn most_per_thread(&self) -> u64 {
        if self.run_length() == 1 { 4 } else { 8 }
    }
}
