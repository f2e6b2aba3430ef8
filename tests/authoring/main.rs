//! What the command and the Vite plugin say about WGSL. `tests/package/` has TypeScript judge the declarations.
#![cfg(not(target_arch = "wasm32"))]

mod checks;
mod comments;
mod declarations;

use sluice::authoring::declare;

fn declaration_of(text: &str) -> String {
    let declared = declare(text);
    declared.declaration.unwrap_or_else(|| panic!("{:?}", declared.findings))
}
