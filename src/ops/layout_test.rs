//! Holds a `#[repr(C)]` struct against the uniform `p` of a kernel, as naga lays that out.

use bytemuck::Pod;
use naga::{Handle, Module, Scalar, Type, TypeInner};
use std::fmt::Debug;

/// Fills a `P` with words that all differ, and prints it twice: as Rust sees it, and as the WGSL would. The two agree
/// only if the names, types and offsets of all fields do.
pub fn assert_matches<P: Pod + Debug>(wgsl: &str) {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    let (_, uniform) = module.global_variables.iter().find(|(_, it)| it.name.as_deref() == Some("p")).unwrap();
    assert_eq!(module.types[uniform.ty].inner.size(module.to_ctx()) as usize, size_of::<P>());
    let words: Vec<u32> = (1..).take(size_of::<P>() / 4).collect();
    let in_rust: P = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words));
    assert_eq!(format!("{in_rust:?}"), print(&module, uniform.ty, &words));
}

/// The same for a WGSL file that has yet to be expanded. A snippet's arguments follow the struct in Rust.
pub fn assert_declared<P: Pod + Debug>(template: &str) {
    let files = [include_str!("primitive/order.wgsl"), template];
    let structs = files.iter().flat_map(|file| file.split("\nstruct ").skip(1));
    let structs: String = structs.map(|rest| format!("struct {}}}\n", rest.split_once('}').unwrap().0)).collect();
    let is_wanted = |line: &&str| !line.trim_start().starts_with('#') && !line.contains("ArgumentWords");
    let wgsl: Vec<&str> = structs.lines().filter(is_wanted).chain(["var<private> p: Parameters;"]).collect();
    assert_matches::<P>(&wgsl.join("\n"));
}

fn print(module: &Module, ty: Handle<Type>, words: &[u32]) -> String {
    match &module.types[ty].inner {
        TypeInner::Scalar(Scalar::U32 | Scalar::I32) => format!("{:?}", words[0]),
        TypeInner::Scalar(Scalar::F32) => format!("{:?}", f32::from_bits(words[0])),
        TypeInner::Struct { members, .. } => {
            let fields = members.iter().map(|member| {
                let value = print(module, member.ty, &words[member.offset as usize / 4..]);
                format!("{}: {value}", member.name.as_ref().unwrap())
            });
            format!("{} {{ {} }}", module.types[ty].name.as_ref().unwrap(), fields.collect::<Vec<_>>().join(", "))
        }
        other => panic!("cannot print {other:?}"),
    }
}
