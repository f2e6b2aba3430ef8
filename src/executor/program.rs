//! What `lower/` makes and `run/` executes.
//!
//! Every value is taken apart into 32-bit scalars: a bool is 0 or 1, and an f16 is kept as the f32 of the same value. A
//! register holds one such scalar for each thread of the workgroup.

use super::source::Source;
use crate::wgsl::Type;
use smallvec::SmallVec;
use std::rc::Rc;

pub type Register = u32;

/// Computes one register from up to four others, for a range of threads.
pub type Formula = fn(&mut [u32], &[&[u32]]);

/// A formula's result for one thread.
pub fn evaluate(formula: Formula, operands: &[u32]) -> u32 {
    let mut result = [0];
    formula(&mut result, &operands.iter().map(std::slice::from_ref).collect::<SmallVec<[_; 4]>>());
    result[0]
}

pub struct Program {
    pub(super) source: Rc<Source>,
    pub(super) workgroup_size: [u32; 3],
    /// The entry point begins at 0.
    pub(super) code: Vec<Instruction>,
    /// Where each function begins in `code`.
    pub(super) functions: Vec<usize>,
    pub(super) variables: Vec<Variable>,
    pub(super) register_count: u32,
    /// Registers that hold one value from start to end.
    pub(super) constants: Vec<(Register, u32)>,
    /// The built-in values, each with the first of its registers.
    pub(super) inputs: Vec<(Input, Register)>,
    pub(super) workgroup_bytes: u32,
    /// In a kernel around the app's snippet, the register that tells which element the snippet is working on.
    pub(super) snippet_index: Option<Register>,
}

impl Program {
    pub(super) fn threads(&self) -> usize {
        self.workgroup_size.iter().product::<u32>() as usize
    }
}

#[derive(Clone, Copy)]
pub enum Input {
    LocalId,
    LocalIndex,
    WorkgroupId,
    WorkgroupCount,
    SubgroupCount,
    SubgroupId,
    SubgroupSize,
    IdInSubgroup,
}

pub struct Variable {
    pub name: String,
    pub home: Home,
    /// Some of its scalars take two bytes.
    pub has_halves: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// Each thread has its own, in consecutive registers from this one on.
    Thread(Register),
    /// At this offset in the workgroup's memory.
    Workgroup(u32),
    /// The pipeline's slot with this number.
    Binding(usize),
}

/// `R` is a placeholder until the registers have been assigned.
pub struct Instruction<R = Register> {
    pub action: Action,
    pub inputs: SmallVec<[R; 4]>,
    pub outputs: SmallVec<[R; 4]>,
    /// An offset in the text that naga read.
    pub site: u32,
    /// Roughly how long it takes for each thread, where an addition takes 1.
    pub cost: u32,
}

impl Instruction {
    /// Only for a load, a store or an atomic update.
    pub fn is_write(&self) -> bool {
        !matches!(self.action, Action::Load(_))
    }
}

/// Control flow has the shape of WebAssembly's: nested blocks, which threads may leave early. Those that leave wait at
/// the block's end until the others arrive. A block with no active thread left is skipped to its end.
pub enum Action {
    /// `length` counts the instructions from here to the block's `Join`.
    Open {
        length: usize,
        is_loop: bool,
    },
    /// Leaves `depth + 1` blocks. With `when`, a thread leaves only if its input has that value.
    Leave {
        depth: usize,
        when: Option<bool>,
    },
    Join,
    /// Jumps back to the start of the innermost block.
    Repeat,
    Call {
        function: usize,
    },
    Return,
    Barrier(Spaces),

    Compute(Formula),
    /// Copies the inputs to the outputs, for the active threads alone.
    Copy,
    /// Zeroes consecutive registers.
    Zero {
        first: Register,
        count: u32,
    },
    /// The first input chooses among the others, which are consecutive groups as long as the outputs.
    Pick {
        is_signed: bool,
    },

    /// In this and the next two, the inputs begin with an index for each of the path's steps.
    Load(Box<Access>),
    Store(Box<Access>),
    /// Gives the old value, and stores what the formula makes of that and the remaining inputs.
    Atomic(Box<Access>, Formula),
    ArrayLength(Box<Path>),

    Texture(Box<TextureUse>),
    Subgroup(SubgroupAction),

    Assert,
    /// The first `results` inputs were computed from the rest.
    CheckNan {
        results: usize,
    },
    Print(Box<Printing>),
}

/// The address spaces whose accesses a barrier orders.
#[derive(Clone, Copy)]
pub struct Spaces {
    pub workgroup: bool,
    pub storage: bool,
    pub texture: bool,
}

/// The way from a variable to a part of it. Offsets count bytes, and a scalar of a thread's own takes four.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Path {
    pub variable: usize,
    pub offset: u32,
    pub steps: SmallVec<[Step; 2]>,
}

/// An index that is checked as the kernel runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Step {
    pub stride: u32,
    pub length: Length,
    pub is_signed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u32),
    /// As many as fit between this offset and the end of the binding.
    Rest(u32),
}

impl Step {
    pub fn length_within(&self, binding_bytes: usize) -> u32 {
        match self.length {
            Length::Fixed(length) => length,
            Length::Rest(start) => (binding_bytes as u32).saturating_sub(start) / self.stride,
        }
    }
}

pub struct Access {
    pub path: Path,
    /// One for each register that is loaded or stored.
    pub scalars: Vec<StoredScalar>,
    pub is_atomic: bool,
    /// It stands in the app's part of a kernel that was generated around a snippet.
    pub is_in_snippet: bool,
}

#[derive(Clone, Copy)]
pub struct StoredScalar {
    /// From the end of the path.
    pub offset: u32,
    /// It is an f16 in two bytes.
    pub is_half: bool,
}

pub struct TextureUse {
    pub variable: usize,
    pub action: TextureAction,
}

/// Inputs have a fixed order, with zeros for what the call leaves out.
pub enum TextureAction {
    /// Gives the width, the height, and the depth or the number of layers.
    Size,
    /// Takes x, y, z or the layer, and the level.
    Load { is_signed: [bool; 4] },
    /// Takes the same four, and then the channels.
    Store { is_signed: [bool; 4] },
    /// Takes three coordinates, three offsets, the layer and the level.
    Sample(Sampling),
}

pub struct Sampling {
    pub sampler_slot: usize,
    pub geometry: Geometry,
    /// The channel that `textureGather` takes.
    pub gather: Option<usize>,
    pub clamps_to_edge: bool,
    pub is_layer_signed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Geometry {
    Flat,
    Volume,
    Cube,
}

#[derive(Clone, Copy)]
pub enum SubgroupAction {
    Ballot,
    BroadcastFirst,
    /// Each thread takes the value of another. The formula gives that one's id, from its own id and the last input.
    Shuffle(Formula),
    Reduce(Formula),
    Scan {
        combine: Formula,
        identity: u32,
        is_inclusive: bool,
    },
}

pub struct Printing {
    pub line: u32,
    pub column: u32,
    pub pieces: Vec<Piece>,
}

pub enum Piece {
    Text(String),
    /// Takes as many of the inputs as the type has scalars.
    Value(Rc<Type>),
}
