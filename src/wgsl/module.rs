//! A module's declarations and what each refers to. Tokens are not kept: reflection reads again the few it needs.

use super::fault::{Fault, Outcome, fail_at};
use super::lexer::{Lexer, each_declaration};
use super::scope::free_names_of_declaration;
use super::syntax::{Form, Syntax, parse};
use super::tokens::{Tokens, kind::WORD};
use crate::error;
use crate::error::Result;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Type,
    Const,
    Override { has_default: bool },
    Resource,
    WorkgroupVariable,
    PrivateVariable,
    Function,
    ComputeEntryPoint,
}

#[derive(Debug)]
pub(super) struct Declaration {
    pub name: Rc<str>,
    pub role: Role,
    start: u32,
    name_offset: u32,
    /// The declarations that this one names, each once.
    uses: Vec<u32>,
}

impl Declaration {
    pub fn fault(&self, error: error::Error) -> Fault {
        Fault { offset: self.name_offset, error }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visit {
    UnderWay,
    Done,
}

/// By declaration. It is a map, so that reflecting one kernel of a large module costs only what that kernel uses.
pub(super) type Visits = FxHashMap<usize, Visit>;

#[derive(Debug, Default)]
pub struct Module {
    text: String,
    enables: Vec<String>,
    requires: Vec<String>,
    pub(super) declarations: Vec<Declaration>,
    by_name: FxHashMap<Rc<str>, u32>,
}

impl Module {
    /// Checks the shape of declarations. Types wait for `reflect`, and function bodies for the browser.
    pub fn scan(text: &str) -> Result<Module> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        super::check_length(text.len())?;
        let module = Module::of(text)?;
        match module.without_immediates().map_err(|fault| fault.locate(text))? {
            Some(rewritten) => Module::of(&rewritten),
            None => Ok(module),
        }
    }

    fn of(text: &str) -> Result<Module> {
        let mut module = Module { text: text.into(), ..Module::default() };
        module.read_declarations(text).map_err(|fault| fault.locate(text))?;
        Ok(module)
    }

    /// What to give the browser.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The `@compute` functions, in source order.
    pub fn entry_points(&self) -> Vec<&str> {
        self.names_where(|role| role == Role::ComputeEntryPoint)
    }

    pub fn enables(&self) -> &[String] {
        &self.enables
    }

    pub fn requires(&self) -> &[String] {
        &self.requires
    }

    pub fn declares(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub fn declares_type(&self, name: &str) -> bool {
        self.find(name).is_some_and(|index| self.declarations[index].role == Role::Type)
    }

    /// Whether a resource has this name, used or not.
    pub fn declares_binding(&self, name: &str) -> bool {
        self.find(name).is_some_and(|index| self.declarations[index].role == Role::Resource)
    }

    /// Whether the entry point uses an override that has no default.
    pub fn needs_constants(&self, entry_point: &str) -> bool {
        let is_required = |&index: &usize| self.declarations[index].role == Role::Override { has_default: false };
        self.find(entry_point).is_some_and(|entry| self.used_by(entry).iter().any(is_required))
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).map(|&index| index as usize)
    }

    /// The declarations of all bindings, used or not.
    pub(super) fn resources(&self) -> impl Iterator<Item = usize> {
        (0..self.declarations.len()).filter(|&index| self.declarations[index].role == Role::Resource)
    }

    pub(super) fn names_where(&self, wanted: fn(Role) -> bool) -> Vec<&str> {
        self.declarations.iter().filter(|found| wanted(found.role)).map(|found| &*found.name).collect()
    }

    pub(super) fn syntax_of(&self, index: usize) -> Outcome<(Tokens<'_>, Syntax)> {
        let tokens = Lexer::new(&self.text, self.declarations[index].start).declaration()?;
        let syntax = parse(&tokens)?;
        Ok((tokens, syntax))
    }

    /// Where the name is declared.
    #[cfg(feature = "cpu")]
    pub(crate) fn offset_of(&self, name: &str) -> Option<u32> {
        self.find(name).map(|index| self.declarations[index].name_offset)
    }

    /// `fuller` is this module with more statements in its functions, and more declarations at its end.
    #[cfg(feature = "cpu")]
    pub(crate) fn take_uses_from(&mut self, fuller: Module) {
        let count = self.declarations.len();
        for (own, Declaration { uses, .. }) in self.declarations.iter_mut().zip(fuller.declarations) {
            own.uses = uses.into_iter().filter(|&used| (used as usize) < count).collect();
        }
    }

    /// Visits each declaration that has a name, after all those that it uses.
    #[cfg(feature = "cpu")]
    pub(crate) fn each_after_its_uses<'a>(&'a self, visit: &mut dyn FnMut(&Tokens<'a>) -> Outcome<()>) -> Outcome<()> {
        let mut visits = Visits::default();
        for root in 0..self.declarations.len() {
            self.visit(root, &mut visits)?.into_iter().try_for_each(|index| visit(&self.syntax_of(index)?.0))?;
        }
        Ok(())
    }

    /// `root` and all that it reaches, each after all that it uses.
    pub(super) fn used_by(&self, root: usize) -> Vec<usize> {
        // `scan` has refused cycles.
        self.visit(root, &mut Visits::default()).unwrap_or_default()
    }

    /// The unvisited declarations that `root` reaches, each after all that it uses.
    pub(super) fn visit(&self, root: usize, visits: &mut Visits) -> Outcome<Vec<usize>> {
        let mut order = Vec::new();
        let mut path = if visits.contains_key(&root) { Vec::new() } else { vec![(root, 0)] };
        while let Some((index, uses_seen)) = path.pop() {
            let user = &self.declarations[index];
            let Some(used) = user.uses.get(uses_seen).map(|&used| used as usize) else {
                visits.insert(index, Visit::Done);
                order.push(index);
                continue;
            };
            visits.insert(index, Visit::UnderWay);
            path.push((index, uses_seen + 1));
            match visits.get(&used) {
                None => path.push((used, 0)),
                Some(Visit::UnderWay) => {
                    let (name, used) = (&user.name, &self.declarations[used].name);
                    return Err(user.fault(error!(Compile, "`{name}` depends on itself, through its use of `{used}`")));
                }
                Some(Visit::Done) => {}
            }
        }
        Ok(order)
    }

    fn read_declarations(&mut self, text: &str) -> Outcome<()> {
        // A name may be used before it is declared, so mentions are numbered now and resolved at the end.
        let mut numbers = FxHashMap::<&str, u32>::default();
        // By number: the name, and the last declaration that has mentioned it.
        let mut mentions: Vec<(&str, Option<usize>)> = Vec::new();
        each_declaration(text, &mut |tokens| {
            let syntax = parse(tokens)?;
            let Some(role) = role_of(tokens, &syntax)? else {
                let list = if syntax.form == Form::Enable { &mut self.enables } else { &mut self.requires };
                let words = (syntax.words.start..syntax.words.end).filter(|&index| tokens.kind(index) == WORD);
                list.extend(words.map(|index| tokens.text(index).into()));
                return Ok(());
            };
            let (index, name) = (self.declarations.len(), Rc::<str>::from(tokens.text(syntax.name)));
            if self.by_name.insert(name.clone(), index as u32).is_some() {
                fail_at!(tokens, syntax.name, Compile, "`{name}` is declared twice");
            }
            let mut uses = Vec::new();
            free_names_of_declaration(tokens, &syntax, &mut |word| {
                let number = *numbers.entry(tokens.text(word)).or_insert_with(|| {
                    mentions.push((tokens.text(word), None));
                    mentions.len() as u32 - 1
                });
                let (_, last_user) = &mut mentions[number as usize];
                if last_user.replace(index) != Some(index) {
                    uses.push(number);
                }
            });
            let (start, name_offset) = (tokens.offset(0), tokens.offset(syntax.name));
            self.declarations.push(Declaration { name, role, start, name_offset, uses });
            Ok(())
        })?;
        let resolved: Vec<_> = mentions.iter().map(|(name, _)| self.by_name.get(*name).copied()).collect();
        for declaration in &mut self.declarations {
            declaration.uses.retain_mut(|used| resolved[*used as usize].map(|index| *used = index).is_some());
        }
        // Visiting every declaration finds any cycle.
        let mut visits = Visits::default();
        (0..self.declarations.len()).try_for_each(|root| self.visit(root, &mut visits).map(drop))
    }
}

/// None for what declares no name.
fn role_of(tokens: &Tokens, syntax: &Syntax) -> Outcome<Option<Role>> {
    Ok(Some(match syntax.form {
        Form::Ignored | Form::Enable | Form::Requires => return Ok(None),
        Form::Alias | Form::Struct => Role::Type,
        Form::Const => Role::Const,
        Form::Override => Role::Override { has_default: !syntax.value.is_empty() },
        Form::Function if tokens.find_attribute(syntax.attributes, "compute").is_some() => Role::ComputeEntryPoint,
        Form::Function => Role::Function,
        Form::Var if syntax.words.is_empty() => Role::Resource,
        Form::Var => match tokens.text(syntax.words.start) {
            "workgroup" => Role::WorkgroupVariable,
            "private" => Role::PrivateVariable,
            "function" => fail_at!(tokens, syntax.words.start, Compile, "`var<function>` belongs inside a function"),
            _ => Role::Resource,
        },
    }))
}
