//! Growing the wasm's memory in one step.

/// Below this, the few steps that the allocator takes by itself cost nothing much.
const LEAST_BYTES: usize = 1 << 20;

/// Call this before making many small objects that come to about `bytes`. The allocator grows wasm memory by only what
/// it lacks, and V8 may answer each growth with a full garbage collection. Allocating one large block and freeing it
/// grows the memory once, and leaves the allocator room.
pub fn grow_heap(bytes: usize) {
    if bytes >= LEAST_BYTES {
        let mut block = Vec::<u8>::new();
        // If there is no room for it, the small objects may still fit.
        block.try_reserve_exact(bytes).ok();
        std::hint::black_box(block);
    }
}
