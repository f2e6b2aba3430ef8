struct Parameters { segment: u32, part: u32, parts: u32, outputs: u32, lane_bits: u32 }

alias Partial = {{element}};
const NOTHING = Partial();

fn partial_of(element: Partial, index: u32) -> Partial { return element; }
fn combine(a: Partial, b: Partial) -> Partial { return a + b; }
fn store(place: u32, start: u32, sum: Partial) { out[place] = sum; }
