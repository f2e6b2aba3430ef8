//! Programs as data, and seeded ones.

use fastrand::Rng;

pub const SLOTS: usize = 6;

/// A view of the buffer in a slot: the slot, the start and the length.
#[derive(Clone, Copy, Debug)]
pub struct View(pub usize, pub usize, pub usize);

/// A step that puts a buffer in a slot disposes the one that was there.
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
    Launch {
        kernel: u8,
        x: View,
        y: View,
    },
    StandIn {
        x: View,
        y: View,
    },
    Read(View),
    /// For one of the reads under way, counted round from the oldest.
    Await(usize),
    Sync,
    Flush,
    Age,
    Trim,
}

/// Few, so that buffers are recycled, and on both sides of the limits on staged fills and writes.
const LENGTHS: [usize; 6] = [1, 16, 16, 63, 400, 4200];

fn view(random: &mut Rng, slot: usize, whole: usize) -> View {
    let length = if random.bool() { whole } else { random.usize(1..=whole) };
    View(slot, random.usize(0..=whole - length), length)
}

pub fn seeded(seed: u64, steps: usize, has_stand_ins: bool) -> Vec<Step> {
    let random = &mut Rng::with_seed(seed);
    // Each slot's length, and the step that made its allocation.
    let mut slots = [None; SLOTS];
    let mut program = Vec::new();
    while program.len() < steps {
        let (slot, other, length) = (random.usize(..SLOTS), random.usize(..SLOTS), random.choice(LENGTHS).unwrap());
        let (Some((whole, origin)), Some((other_whole, other_origin))) = (slots[slot], slots[other]) else {
            let slot = if slots[slot].is_none() { slot } else { other };
            slots[slot] = Some((length, program.len()));
            program.push(if random.u8(..3) > 0 { Step::Upload { slot, length } } else { Step::Zeros { slot, length } });
            continue;
        };
        let (x, y) = (view(random, other, other_whole), view(random, slot, whole));
        let is_aliased = origin == other_origin && x.1 < y.1 + y.2 && y.1 < x.1 + x.2;
        program.push(match random.u8(..40) {
            0..6 => {
                slots[slot] = None;
                Step::Dispose { slot }
            }
            6..8 => {
                slots[slot] = slots[other];
                Step::Clone { from: other, slot }
            }
            8..14 => Step::Write(y),
            14..17 => Step::Fill(y, random.u32(..3)),
            17..24 => Step::Copy { from: View(x.0, x.1, x.2.min(y.2)), to: View(y.0, y.1, x.2.min(y.2)) },
            24..30 if is_aliased => continue,
            24..28 if has_stand_ins => Step::StandIn { x, y },
            24..30 => Step::Launch { kernel: random.u8(..2), x, y },
            30..35 => Step::Read(y),
            35..39 => Step::Await(random.usize(..8)),
            _ => random.choice([Step::Sync, Step::Flush, Step::Age, Step::Trim]).unwrap(),
        });
    }
    program
}
