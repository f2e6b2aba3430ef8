//! Scanning WGSL declarations, memory layout, packing values, and rewriting.
