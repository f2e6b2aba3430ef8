//! Collects a launch's faults, and puts them into words.

use crate::error::{Error, Result};
use crate::executor::{Program, Source};
use crate::kernel_fault::{FaultKind, FaultPlace, KernelFault};
use std::rc::Rc;

const MOST_FAULTS: usize = 8;
/// How many characters of a long line are shown on each side of the fault.
const SHOWN_CHARACTERS: usize = 100;

pub struct Finding {
    pub site: u32,
    pub thread: [u32; 3],
    pub problem: Problem,
}

/// What an access refers to.
#[derive(Clone, Copy)]
pub struct Place {
    /// None for a value that is no variable.
    pub variable: Option<usize>,
    pub index: Option<i64>,
    pub is_write: bool,
}

pub enum Problem {
    /// `axis` is for a texture.
    OutOfBounds {
        place: Place,
        length: u32,
        axis: Option<&'static str>,
    },
    /// `barrier` is the one that is missing, where both threads are in one workgroup.
    Race {
        place: Place,
        other_site: u32,
        other_thread: [u32; 3],
        other_writes: bool,
        barrier: Option<&'static str>,
    },
    Unwritten {
        place: Place,
    },
    Barrier {
        arrived: usize,
        threads: usize,
    },
    Endless {
        limit: Option<u64>,
    },
    Assert,
    Nan {
        operands: Vec<f32>,
    },
}

impl Problem {
    fn kind(&self) -> FaultKind {
        match self {
            Problem::OutOfBounds { .. } => FaultKind::OutOfBounds,
            Problem::Race { .. } => FaultKind::Race,
            Problem::Unwritten { .. } => FaultKind::Uninitialized,
            Problem::Barrier { .. } => FaultKind::Barrier,
            Problem::Endless { .. } => FaultKind::Endless,
            Problem::Assert => FaultKind::Assert,
            Problem::Nan { .. } => FaultKind::Nan,
        }
    }
}

pub struct Faults {
    kernel: Rc<str>,
    source: Rc<Source>,
    found: Vec<KernelFault>,
    /// The kind of each, its site, and that of a race's other access.
    known: Vec<(FaultKind, u32, Option<u32>)>,
}

impl Faults {
    pub fn new(kernel: &Rc<str>, source: Rc<Source>) -> Faults {
        Faults { kernel: kernel.clone(), source, found: Vec::new(), known: Vec::new() }
    }

    pub fn has_endless_loop(&self) -> bool {
        self.known.last().is_some_and(|(kind, ..)| *kind == FaultKind::Endless)
    }

    pub fn add(&mut self, finding: Finding, program: &Program) {
        let (kind, site) = (finding.problem.kind(), finding.site);
        let other_site = if let Problem::Race { other_site, .. } = finding.problem { Some(other_site) } else { None };
        // The same two accesses also race the other way round.
        let is_known = self.known.iter().any(|&(known_kind, known_site, known_other)| {
            known_kind == kind && (known_site == site || (Some(known_site), known_other) == (other_site, Some(site)))
        });
        // An endless loop cuts the launch short, so it always gets a place.
        if kind == FaultKind::Endless && self.found.len() == MOST_FAULTS {
            self.found.pop();
        }
        if !is_known && self.found.len() < MOST_FAULTS {
            self.known.push((kind, site, other_site));
            self.found.push(self.describe(finding, program));
        }
    }

    pub fn finish(self) -> Result<()> {
        if self.found.is_empty() { Ok(()) } else { Err(Error::kernel_faults(self.found)) }
    }

    fn place(&self, site: u32, thread: [u32; 3]) -> FaultPlace {
        let (line, column) = self.source.position(site);
        FaultPlace { kernel: self.kernel.clone(), line, column, thread }
    }

    fn describe(&self, Finding { site, thread, problem }: Finding, program: &Program) -> KernelFault {
        let mut fault = KernelFault::new(problem.kind(), self.place(site, thread));
        if let Problem::OutOfBounds { place, .. } | Problem::Race { place, .. } | Problem::Unwritten { place } = problem
        {
            (fault.variable, fault.index) = (place.variable.map(|it| program.variables[it].name.clone()), place.index);
        }
        let name = fault.variable.as_deref().map_or("a value".into(), |name| format!("`{name}`"));
        let element = fault.index.map_or(name.clone(), |index| format!("{name} at index {index}"));
        let mut lines = self.quote(site);
        let what = match problem {
            Problem::OutOfBounds { place, length, axis } => {
                fault.length = Some(length.into());
                let (uses, index) = (verb(place.is_write), place.index.unwrap_or(0));
                match axis {
                    Some(axis) => format!("{uses} {name} at {axis} {index}, but its size that way is {length}"),
                    None => format!("{uses} {element}, but the length is {length}"),
                }
            }
            Problem::Race { place, other_site, other_thread, other_writes, barrier } => {
                let other = fault.other.insert(self.place(other_site, other_thread));
                if other.line != fault.line {
                    lines = self.quote(other_site) + &lines;
                }
                let why =
                    barrier.map_or("nothing orders two workgroups".into(), |it| format!("no {it}() lies between"));
                let (uses, rival) = (verb(place.is_write), verb(other_writes));
                format!("{uses} {element}, which thread {other_thread:?} {rival} at line {}, and {why}", other.line)
            }
            Problem::Unwritten { place } if place.is_write => {
                format!("computes {element} from inputs that nothing has written since `empty` made them")
            }
            Problem::Unwritten { .. } => format!("reads {element}, which nothing has written since `empty` made it"),
            Problem::Barrier { arrived, threads } => {
                format!("is one of only {arrived} among its workgroup's {threads} that reach this barrier")
            }
            Problem::Endless { limit: Some(limit) } => format!("has passed `maxIterations`, which is {limit}"),
            Problem::Endless { limit: None } => {
                "is still looping after seconds of work; if it only needs longer, set `maxIterations`".into()
            }
            Problem::Assert => "finds the condition false".into(),
            Problem::Nan { operands } => format!("computes NaN from {operands:?}"),
        };
        let KernelFault { kernel, kind, line, column, .. } = &fault;
        let kind = kind.name();
        let text = if self.source.is_in_prelude(site) { " of the prelude" } else { "" };
        fault.message = format!(
            "{kind} in kernel \"{kernel}\" at line {line}, column {column}{text}: thread {thread:?} {what}{lines}"
        );
        fault
    }

    /// The line of source, on a line of its own.
    fn quote(&self, site: u32) -> String {
        let (line, column) = self.source.position(site);
        let mut next_column = 1;
        let is_near = |c: &char| {
            next_column += c.len_utf16();
            next_column.abs_diff(column as usize) <= SHOWN_CHARACTERS
        };
        let shown: String = self.source.line_at(site).chars().filter(is_near).collect();
        format!("\n{line:>6} | {}", shown.trim())
    }
}

fn verb(is_write: bool) -> &'static str {
    if is_write { "writes" } else { "reads" }
}
