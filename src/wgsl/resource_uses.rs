//! Finds what function bodies do with resources, where that decides a pipeline's layout or what a launch must give.
//!
//! A texture, a sampler or a pointer can reach a built-in function only by its own name, a parameter or a `let`. So
//! each function is read once, after its callers, and a parameter stands for every resource that any of them passes.

use super::evaluator::Evaluator;
use super::fault::Outcome;
use super::module::{Module, Role};
use super::reflect::Binding;
use super::scope::names_of_declaration;
use super::syntax::Syntax;
use super::tokens::Tokens;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// What a call of a built-in function does. Resources are named by their places among the bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ResourceUse {
    Sample {
        texture: usize,
        sampler: usize,
        /// False where a function is passed several textures and several samplers, so that these two may never meet.
        /// Chromium counts every such pair, and Firefox only those that do meet.
        is_certain: bool,
    },
    Load {
        texture: usize,
    },
    /// A `buffer` is viewed as a type of this size.
    View {
        buffer: usize,
        bytes: u64,
    },
}

/// Where a function gets a resource from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Declaration(usize),
    Parameter { function: usize, place: usize },
}

struct Finder<'a, 'b> {
    evaluator: &'a mut Evaluator<'b>,
    /// The bindings that each source may be.
    bindings: FxHashMap<Source, BTreeSet<usize>>,
    uses: BTreeSet<ResourceUse>,
}

impl Evaluator<'_> {
    /// `used` has each declaration after all that it uses.
    pub(super) fn resource_uses(&mut self, used: &[usize], bindings: &[Binding]) -> Outcome<Vec<ResourceUse>> {
        let module = self.module;
        let own_binding = |(place, binding): (usize, &Binding)| {
            Some((Source::Declaration(module.find(&binding.name)?), BTreeSet::from([place])))
        };
        let bindings = bindings.iter().enumerate().filter_map(own_binding).collect();
        let mut finder = Finder { evaluator: self, bindings, uses: BTreeSet::new() };
        for &index in used.iter().rev() {
            if matches!(module.declarations[index].role, Role::Function | Role::ComputeEntryPoint) {
                let (tokens, syntax) = module.syntax_of(index)?;
                let function = Function::read(module, index, &tokens, &syntax);
                function.calls.iter().for_each(|&at| finder.follow_call(&function, at));
            }
        }
        Ok(finder.uses.into_iter().collect())
    }
}

impl Finder<'_, '_> {
    fn follow_call(&mut self, caller: &Function, at: usize) {
        let (tokens, name) = (caller.tokens, caller.tokens.text(at));
        let arguments = tokens.split(tokens.inside(tokens.after_template(at))).into_iter().enumerate();
        let resources = arguments.filter_map(|(place, argument)| {
            Some((place, self.bindings.get(&caller.source_at(argument.start)?)?.clone()))
        });
        let resources: Vec<(usize, BTreeSet<usize>)> = resources.collect();
        if let Some(function) = self.evaluator.module.find(name) {
            for (place, passed) in resources {
                self.bindings.entry(Source::Parameter { function, place }).or_default().extend(passed);
            }
            return;
        }
        match (name, &resources[..]) {
            ("textureLoad", [(_, textures), ..]) => {
                self.uses.extend(textures.iter().map(|&texture| ResourceUse::Load { texture }));
            }
            ("bufferView" | "bufferArrayView", [(_, buffers), ..]) => {
                let bytes = caller.viewed_bytes(at, self.evaluator).unwrap_or(0);
                self.uses.extend(buffers.iter().map(|&buffer| ResourceUse::View { buffer, bytes }));
            }
            (_, [(_, textures), (_, samplers), ..])
                if name.starts_with("textureSample") || name.starts_with("textureGather") =>
            {
                let is_certain = textures.len() == 1 || samplers.len() == 1;
                for &texture in textures {
                    self.uses.extend(samplers.iter().map(|&sampler| ResourceUse::Sample {
                        texture,
                        sampler,
                        is_certain,
                    }));
                }
            }
            _ => {}
        }
    }
}

/// What the words of one function stand for. All keys are indices of tokens.
struct Function<'a> {
    tokens: &'a Tokens<'a>,
    /// The words that name a parameter or a resource, directly or through a `let`.
    sources: FxHashMap<usize, Source>,
    /// The words that name a parameter or a local.
    locals: BTreeSet<usize>,
    /// The names in calls.
    calls: Vec<usize>,
}

impl<'a> Function<'a> {
    fn read(module: &Module, index: usize, tokens: &'a Tokens<'a>, syntax: &Syntax) -> Function<'a> {
        let mut function = Function { tokens, sources: FxHashMap::default(), locals: BTreeSet::new(), calls: vec![] };
        let parameters = syntax.fields.iter().enumerate();
        let mut declared: FxHashMap<usize, Option<Source>> = parameters
            .map(|(place, parameter)| (parameter.name, Some(Source::Parameter { function: index, place })))
            .collect();
        names_of_declaration(tokens, syntax, &mut |at, declared_at| {
            let source = if let Some(name) = declared_at {
                function.locals.insert(at);
                *declared.entry(name).or_insert_with(|| function.source_of_local(name))
            } else {
                if tokens.kind(tokens.after_template(at)) == b'(' {
                    function.calls.push(at);
                }
                let is_resource = |&index: &usize| module.declarations[index].role == Role::Resource;
                module.find(tokens.text(at)).filter(is_resource).map(Source::Declaration)
            };
            function.sources.extend(source.map(|source| (at, source)));
        });
        function
    }

    fn source_of_local(&self, name: usize) -> Option<Source> {
        let has_type = self.tokens.kind(name + 1) == b':';
        let equals = if has_type { self.tokens.after_template(name + 2) } else { name + 1 };
        self.source_at(equals + 1).filter(|_| self.tokens.kind(equals) == b'=')
    }

    /// For an expression that is one name, with any parentheses, `&` and `*` around it.
    fn source_at(&self, mut at: usize) -> Option<Source> {
        while matches!(self.tokens.kind(at), b'(' | b'&' | b'*') {
            at += 1;
        }
        self.sources.get(&at).copied().filter(|_| matches!(self.tokens.kind(at + 1), b')' | b',' | b';'))
    }

    /// The evaluator knows only module scope, so a type that depends on a local constant has no size here.
    fn viewed_bytes(&self, at: usize, evaluator: &mut Evaluator) -> Option<u64> {
        if self.locals.range(at..self.tokens.after_template(at)).next().is_some() {
            return None;
        }
        let ty = *self.tokens.split(self.tokens.inside(at + 1)).first()?;
        evaluator.data_type(self.tokens, ty).ok().map(|ty| ty.size)
    }
}
