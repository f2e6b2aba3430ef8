//! Programs that are sure to reach each path that a fault can strike.

use super::{Announced, Shape, Step, View, slots_of};

pub const BUFFERS: &[Step] = &[
    Step::Upload { slot: 0, length: 64 },
    Step::Zeros { slot: 1, length: 64 },
    Step::Upload { slot: 2, length: 4200 },
    Step::Copy { from: View(0, 0, 64), to: View(1, 0, 64) },
    Step::Launch { kernel: 0, x: View(1, 0, 64), y: View(0, 0, 32), count: None },
    Step::Write(View(1, 8, 8)),
    Step::Read(View(0, 0, 64)),
    // Recycling, and a launch whose misaligned views need temporaries.
    Step::Dispose { slot: 0 },
    Step::Upload { slot: 0, length: 64 },
    Step::Launch { kernel: 1, x: View(0, 1, 16), y: View(2, 3, 100), count: None },
    Step::Copy { from: View(2, 0, 400), to: View(2, 50, 400) },
    Step::Read(View(2, 0, 4200)),
    Step::Await(1),
    // From here on the verdicts on the above are known.
    Step::Fill(View(2, 1, 1000), 9),
    Step::Write(View(2, 0, 4200)),
    Step::Clone { from: 1, slot: 3 },
    Step::Dispose { slot: 1 },
    Step::Launch { kernel: 0, x: View(2, 0, 64), y: View(3, 0, 4), count: None },
    Step::Zeros { slot: 4, length: 16 },
    Step::Write(View(4, 2, 4)),
    Step::Read(View(3, 0, 64)),
    Step::Trim,
    Step::Await(0),
    Step::Sync,
    Step::Fill(View(0, 0, 64), 5),
    Step::Launch { kernel: 1, x: View(4, 0, 16), y: View(0, 60, 4), count: None },
];

/// On a kernel that no program has had the chance to spoil.
pub const AFTERWARDS: &[Step] = &[
    Step::Upload { slot: 0, length: 64 },
    Step::Zeros { slot: 1, length: 4200 },
    Step::Copy { from: View(0, 0, 64), to: View(1, 0, 64) },
    Step::Launch { kernel: 9, x: View(0, 0, 16), y: View(1, 1, 16), count: None },
];

const PADDED: Shape = Shape("r32uint", [5, 3, 1]);
const UNPADDED: Shape = Shape("r32uint", [64, 1, 1]);

pub const TEXTURES_AND_WRAPS: &[Step] = &[
    // What these leave in the pool must not show through the zeros of the next ones.
    Step::Texture { slot: 0, shape: PADDED },
    Step::Write(View(0, 0, 15)),
    Step::Upload { slot: 1, length: 64 },
    Step::Texture { slot: 0, shape: PADDED },
    Step::Zeros { slot: 1, length: 64 },
    Step::Write(View(0, 0, 15)),
    Step::Write(View(1, 0, 64)),
    Step::Texture { slot: 2, shape: UNPADDED },
    Step::Copy { from: View(1, 0, 64), to: View(2, 0, 64) },
    Step::Copy { from: View(0, 0, 15), to: View(1, 1, 15) },
    Step::Read(View(0, 0, 15)),
    Step::Read(View(1, 0, 64)),
    Step::Wrap { slot: 3, object: 0 },
    Step::Wrap { slot: 4, object: 2 },
    Step::AppWrites(0),
    Step::Copy { from: View(3, 2, 15), to: View(4, 0, 15) },
    Step::Await(0),
    Step::Launch { kernel: 0, x: View(4, 0, 15), y: View(0, 0, 15), count: Some(View(3, 1, 1)) },
    Step::WrapExposed { from: 2, slot: 5 },
    Step::Wrap { slot: 6, object: 0 },
    Step::Copy { from: View(5, 0, 64), to: View(6, 0, 64) },
    Step::Write(View(4, 0, 15)),
];

const FIRST: usize = slots_of(0).start;
const SECOND: usize = slots_of(1).start;

pub const GRAPHS: &[Step] = &[
    Step::Upload { slot: 0, length: 64 },
    Step::Zeros { slot: 1, length: 64 },
    Step::Capture { graph: 0, steps: 10 },
    // An older buffer changes before an upload that may be refused, and another after it.
    Step::Copy { from: View(0, 0, 32), to: View(0, 32, 32) },
    Step::Upload { slot: FIRST + 2, length: 4200 },
    Step::Texture { slot: FIRST + 3, shape: PADDED },
    Step::Launch { kernel: 0, x: View(FIRST + 3, 0, 15), y: View(FIRST + 2, 0, 8), count: Some(View(0, 0, 1)) },
    Step::Copy { from: View(FIRST + 2, 0, 16), to: View(1, 0, 16) },
    Step::Dispose { slot: FIRST + 2 },
    // This result takes over the memory of that temporary.
    Step::Zeros { slot: FIRST, length: 4200 },
    Step::Copy { from: View(0, 0, 64), to: View(FIRST, 9, 64) },
    Step::Upload { slot: FIRST + 1, length: 16 },
    Step::Launch { kernel: 1, x: View(0, 0, 16), y: View(FIRST + 1, 0, 4), count: None },
    Step::LaunchGraph(0),
    Step::Read(View(0, 0, 64)),
    Step::Read(View(FIRST, 0, 4200)),
    Step::Await(0),
    Step::Write(View(0, 0, 64)),
    Step::LaunchGraph(0),
    Step::Read(View(1, 0, 64)),
    Step::Read(View(FIRST + 1, 0, 16)),
    Step::Capture { graph: 1, steps: 3 },
    Step::LaunchGraph(0),
    Step::Texture { slot: SECOND, shape: PADDED },
    Step::Copy { from: View(FIRST, 40, 15), to: View(SECOND, 0, 15) },
    Step::LaunchGraph(0),
    Step::DisposeGraph(0),
    Step::LaunchGraph(1),
    Step::Sync,
    Step::LaunchGraph(1),
];

/// More than one of the pieces that a load uploads.
const LONG: usize = 540_000;

pub const LOADS: &[Step] = &[
    Step::Upload { slot: 0, length: 64 },
    Step::Load { length: LONG, announced: Announced::About(LONG) },
    Step::Load { length: LONG, announced: Announced::Not },
    Step::Load { length: 64, announced: Announced::Exactly },
    Step::Fill(View(0, 0, 8), 3),
    Step::Launch { kernel: 0, x: View(0, 0, 8), y: View(0, 8, 8), count: None },
    Step::Receive { slot: 1 },
    Step::Receive { slot: 2 },
    Step::Copy { from: View(1, LONG - 16, 16), to: View(0, 16, 16) },
    Step::Copy { from: View(2, LONG - 16, 16), to: View(0, 32, 16) },
    Step::Dispose { slot: 1 },
    Step::Dispose { slot: 2 },
];
