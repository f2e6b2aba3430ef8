//! What `// @print(...)` gives.

use super::machine::Machine;
use crate::error::{Error, Result};
use crate::executor::program::{Instruction, Piece, Printing};
use crate::kernel_fault::FaultPlace;
use crate::wgsl::{Kind, Shape, Type};
use std::rc::Rc;

/// More would bury a console.
const PRINTS_BY_DEFAULT: usize = 100;
/// They are all held until the launch has ended. Each counts as its text, and as this much more.
const MAX_PRINTED_BYTES: u64 = 256 << 20;
const BYTES_FOR_EACH: u64 = 64;

pub struct Print {
    pub text: String,
    pub place: FaultPlace,
}

pub struct Prints {
    kernel: Rc<str>,
    keeps_all: bool,
    kept: Vec<Print>,
    bytes: u64,
    left_out: u64,
}

impl Prints {
    pub fn new(kernel: &Rc<str>, keeps_all: bool) -> Prints {
        Prints { kernel: kernel.clone(), keeps_all, kept: Vec::new(), bytes: 0, left_out: 0 }
    }

    fn is_full(&self) -> bool {
        self.bytes > MAX_PRINTED_BYTES || (!self.keeps_all && self.kept.len() == PRINTS_BY_DEFAULT)
    }

    /// Fails if all were wanted, and some had no room.
    pub fn finish(mut self) -> (Vec<Print>, Result<()>) {
        match self.kept.last() {
            Some(_) if self.left_out > 0 && self.keeps_all => {
                let error =
                    Error::limit("the launch's printed text in bytes", self.bytes, "on prints", MAX_PRINTED_BYTES);
                return (self.kept, Err(error));
            }
            Some(Print { place, .. }) if self.left_out > 0 => {
                let text = format!("{} more prints were left out; the option `onPrint` gets them all", self.left_out);
                self.kept.push(Print { text, place: place.clone() });
            }
            _ => {}
        }
        (self.kept, Ok(()))
    }
}

impl Machine<'_> {
    pub fn print(&mut self, instruction: &Instruction, Printing { line, column, pieces }: &Printing) {
        let (prints, group) = (&mut self.launch.prints, &*self.workgroup);
        for thread in group.active.ascending() {
            if prints.is_full() {
                prints.left_out += 1;
                continue;
            }
            let mut words = instruction.inputs.iter().map(|input| group.registers.get(*input, thread));
            let texts = pieces.iter().map(|piece| match piece {
                Piece::Text(text) => text.clone(),
                Piece::Value(ty) => text_of(ty, &mut words),
            });
            let text = texts.collect::<Vec<_>>().join(" ");
            let thread = group.global_id(self.program, group.number, thread);
            let place = FaultPlace { kernel: prints.kernel.clone(), line: *line, column: *column, thread };
            prints.bytes += text.len() as u64 + BYTES_FOR_EACH;
            prints.kept.push(Print { text, place });
        }
    }
}

fn text_of(ty: &Type, words: &mut impl Iterator<Item = u32>) -> String {
    let Shape::Scalar(kind) = ty.shape else {
        let parts = (0..).map_while(|index| ty.part(index)).map(|part| text_of(part, words));
        return format!("({})", parts.collect::<Vec<_>>().join(", "));
    };
    let word = words.next().unwrap_or(0);
    match kind {
        Kind::Bool => (word != 0).to_string(),
        Kind::I32 => word.cast_signed().to_string(),
        Kind::U32 => word.to_string(),
        _ => ryu_js::Buffer::new().format(f32::from_bits(word)).into(),
    }
}
