//! Programs as data.

pub mod fixed;
mod seeded;

pub use seeded::{Extras, seeded};
use std::ops::Range;

/// A slot holds a buffer or a texture. Any step may fill one of these first ones.
pub const FREE_SLOTS: usize = 7;
pub const GRAPHS: usize = 2;
const SLOTS_OF_GRAPH: usize = 4;
pub const SLOTS: usize = FREE_SLOTS + GRAPHS * SLOTS_OF_GRAPH;

/// Those that the graph's body may fill. What the first two hold at its end are its results.
pub const fn slots_of(graph: usize) -> Range<usize> {
    FREE_SLOTS + graph * SLOTS_OF_GRAPH..FREE_SLOTS + (graph + 1) * SLOTS_OF_GRAPH
}

pub fn temporary_slots_of(graph: usize) -> Range<usize> {
    slots_of(graph).start + 2..slots_of(graph).end
}

/// A texture's format and size. Its bytes are whole words, though its rows need not be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape(pub &'static str, pub [u64; 3]);

impl Shape {
    pub fn words(self) -> usize {
        let texel = sluice::data::Texel::of(self.0).unwrap();
        (self.1.iter().product::<u64>() * texel.bytes / 4) as usize
    }
}

/// The app's own buffers and textures, by their length in words or their shape.
pub const APP_OBJECTS: [(usize, Option<Shape>); 3] =
    [(64, None), (4200, None), (15, Some(Shape("r32uint", [5, 3, 1])))];

/// A view of what is in a slot: the slot, the start and the length, in words. That of a texture is all of it.
#[derive(Clone, Copy, Debug)]
pub struct View(pub usize, pub usize, pub usize);

/// A step that fills a slot disposes what was there.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Upload {
        slot: usize,
        length: usize,
    },
    Zeros {
        slot: usize,
        length: usize,
    },
    Texture {
        slot: usize,
        shape: Shape,
    },
    /// `object` is a place in `APP_OBJECTS`.
    Wrap {
        slot: usize,
        object: usize,
    },
    /// Exposes the buffer or texture in `from`, and wraps that.
    WrapExposed {
        from: usize,
        slot: usize,
    },
    /// The app flushes, and overwrites that object by itself.
    AppWrites(usize),
    Clone {
        from: usize,
        slot: usize,
    },
    Dispose {
        slot: usize,
    },
    Write(View),
    Fill(View, u32),
    Copy {
        from: View,
        to: View,
    },
    /// With a `count`, the grid comes from the first word of that view.
    Launch {
        kernel: u8,
        x: View,
        y: View,
        count: Option<View>,
    },
    StandIn {
        x: View,
        y: View,
    },
    /// Disposes the graph of that number, and captures the next `steps` in its place.
    Capture {
        graph: usize,
        steps: usize,
    },
    LaunchGraph(usize),
    DisposeGraph(usize),
    /// The load goes on a little after each later step. `announced` is the length that it is told to expect.
    Load {
        length: usize,
        announced: Announced,
    },
    /// Waits for the oldest load.
    Receive {
        slot: usize,
    },
    Read(View),
    /// For one of the reads under way, counted round from the oldest.
    Await(usize),
    Sync,
    Flush,
    Age,
    Trim,
}

#[derive(Clone, Copy, Debug)]
pub enum Announced {
    Exactly,
    /// A hint, in words, which may be false.
    About(usize),
    Not,
}
