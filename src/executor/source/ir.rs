//! Ways to find things in naga's IR.

use naga::{Arena, Block, EntryPoint, Function, Span, Statement};

/// Where the span begins in the text that naga read. None for what naga made up itself.
pub fn offset_of(span: Span) -> Option<u32> {
    span.to_range().map(|range| range.start as u32)
}

pub fn functions_of<'a>(
    functions: &'a mut Arena<Function>,
    entry_points: &'a mut [EntryPoint],
) -> impl Iterator<Item = &'a mut Function> {
    functions.iter_mut().map(|(_, function)| function).chain(entry_points.iter_mut().map(|entry| &mut entry.function))
}

/// Visits the block and all those inside it, without recursion.
pub fn each_block(outermost: &mut Block, mut visit: impl FnMut(&mut Block)) {
    let mut blocks = vec![outermost];
    while let Some(block) = blocks.pop() {
        visit(block);
        for statement in block.iter_mut() {
            match statement {
                Statement::Block(inner) => blocks.push(inner),
                Statement::If { accept, reject, .. } => blocks.extend([accept, reject]),
                Statement::Loop { body, continuing, .. } => blocks.extend([body, continuing]),
                Statement::Switch { cases, .. } => blocks.extend(cases.iter_mut().map(|case| &mut case.body)),
                _ => {}
            }
        }
    }
}
