//! Rewrites an entry point so that a dispatch can run one part of a larger grid, or have more workgroups along x than
//! its grid.

use super::evaluator::Evaluator;
use super::fault::Outcome;
use super::lexer::each_declaration;
use super::module::Module;
use super::reflect::EntryPoint;
use super::rewriting::{blank, replace_ranges};
use super::syntax::{Field, Form, Syntax};
use super::tokens::{Span, Tokens, kind::*};
use rustc_hash::FxHashSet;

/// WebGPU's default `maxBindingsPerBindGroup`.
const BINDING_NUMBERS: usize = 1000;
/// More than WGSL has compute built-ins, so only an entry point that the browser refuses anyway is cut short.
const MAX_INPUTS: usize = 32;
/// The predeclared names that the wrapper relies on, and that a module is free to redeclare.
const NEEDED_NAMES: [&str; 2] = ["uniform", "vec3u"];

/// The module with a new entry point that calls the old one. All of the user's text keeps its line and column.
#[derive(Clone, Debug, Default)]
pub struct GridOffsetVariant {
    pub text: String,
    pub entry_point: String,
    /// In group 0, a uniform of 32 bytes: the dispatch's first workgroup as a vec3u at 0, the whole grid at 16.
    pub binding: u32,
    /// The entry point's own, but for an override that had to be renamed.
    pub pipeline_constants: Vec<(String, f64)>,
}

impl Module {
    pub fn with_grid_offset(&self, entry: &EntryPoint) -> GridOffsetVariant {
        // `scan` has read this very text, so only an entry point of another module fails.
        let rewrite = |index| Rewriter::new(self, entry).and_then(|rewriter| rewriter.finish(index)).ok();
        self.find(&entry.name).and_then(rewrite).unwrap_or_default()
    }

    /// The lowest number in group 0 that the module does not declare. If it declares them all, then the lowest that the
    /// entry point does not use.
    fn free_binding(&self, entry: &EntryPoint) -> u32 {
        let mut claims = [0u8; BINDING_NUMBERS];
        let mut claim = |(group, binding): (u32, u32), strength| {
            if let Some(slot) = claims.get_mut(binding as usize).filter(|_| group == 0) {
                *slot = strength;
            }
        };
        let mut evaluator = Evaluator::new(self);
        for index in self.resources() {
            evaluator.slot(index).into_iter().for_each(|slot| claim(slot, 1));
        }
        entry.bindings.iter().for_each(|used| claim((used.group, used.binding), 2));
        (0..BINDING_NUMBERS).min_by_key(|&number| claims[number]).unwrap_or(0) as u32
    }

    /// The struct that a type names, through any aliases.
    fn struct_named<'a>(&'a self, mut name: &'a str) -> Option<(Tokens<'a>, Syntax)> {
        loop {
            let (tokens, syntax) = self.syntax_of(self.find(name)?).ok()?;
            match syntax.form {
                Form::Alias => name = tokens.text(syntax.ty.start),
                Form::Struct => return Some((tokens, syntax)),
                _ => return None,
            }
        }
    }
}

struct Rewriter<'a> {
    module: &'a Module,
    entry: &'a EntryPoint,
    /// The user's text, at the same byte offsets.
    text: String,
    /// Every word of the module, none of which a new name may be.
    words: FxHashSet<&'a str>,
    names_tried: u32,
    pipeline_constants: Vec<(String, f64)>,
    /// The wrapper's names: the uniform's value, and the ids within the whole grid.
    grid: String,
    workgroup: String,
    invocation: String,
    /// Built-ins that the wrapper takes only to pass on.
    parameters: String,
    input_count: usize,
}

impl<'a> Rewriter<'a> {
    fn new(module: &'a Module, entry: &'a EntryPoint) -> Outcome<Self> {
        let mut rewriter = Rewriter {
            module,
            entry,
            text: module.text().into(),
            words: FxHashSet::default(),
            names_tried: 0,
            pipeline_constants: entry.pipeline_constants.clone(),
            grid: String::new(),
            workgroup: String::new(),
            invocation: String::new(),
            parameters: String::new(),
            input_count: 0,
        };
        each_word(module.text(), &mut |tokens, index| _ = rewriter.words.insert(tokens.text(index)))?;
        for name in NEEDED_NAMES.into_iter().filter(|name| module.find(name).is_some()) {
            rewriter.rename(name)?;
        }
        rewriter.grid = rewriter.fresh_name("grid_");
        rewriter.workgroup = rewriter.fresh_name("workgroup_");
        rewriter.invocation = rewriter.fresh_name("invocation_");
        Ok(rewriter)
    }

    /// The stem and four letters. No text within the limit on length can have all such names, so the search ends.
    fn fresh_name(&mut self, stem: &str) -> String {
        const LETTERS: &[u8; 52] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        loop {
            let mut name = String::from(stem);
            for place in (0..4).rev() {
                name.push(LETTERS[(self.names_tried / 52u32.pow(place) % 52) as usize].into());
            }
            self.names_tried += 1;
            if !self.words.contains(&*name) {
                return name;
            }
        }
    }

    /// Gives a user's declaration another name of the same length.
    fn rename(&mut self, name: &str) -> Outcome<()> {
        let new_name = self.fresh_name(&"ZZZ"[..name.len() - 4]);
        for (key, _) in self.pipeline_constants.iter_mut().filter(|(key, _)| key == name) {
            key.clone_from(&new_name);
        }
        let mut edits = Vec::new();
        each_word(self.module.text(), &mut |tokens, index| {
            // Some browsers read an address space as such even where it is redeclared.
            let is_address_space =
                tokens.kind_before(index) == TEMPLATE_START && matches!(tokens.text(index - 2), "var" | "ptr");
            if tokens.text(index) == name && !is_address_space {
                edits.push((tokens.bytes_of(index), new_name.clone()));
            }
        })?;
        self.text = replace_ranges(&self.text, edits);
        Ok(())
    }

    fn source(&self, tokens: &Tokens, span: Span) -> &str {
        self.text.get(tokens.byte_range(span)).unwrap_or("")
    }

    /// The expression that the wrapper passes for a built-in.
    fn builtin(&mut self, tokens: &Tokens, field: &Field) -> String {
        self.input_count += 1;
        let Rewriter { grid, workgroup, invocation, .. } = &*self;
        let [x, y, _] = self.entry.workgroup_size;
        let name_at = tokens.find_attribute(field.attributes, "builtin").map(|at| at + 2);
        let builtin = name_at.filter(|&at| tokens.kind(at) == WORD).map_or("", |at| tokens.text(at));
        match builtin {
            "workgroup_id" => workgroup.clone(),
            "global_invocation_id" => invocation.clone(),
            "num_workgroups" => format!("{grid}.total"),
            "workgroup_index" => {
                format!("{workgroup}.x + {grid}.total.x * ({workgroup}.y + {grid}.total.y * {workgroup}.z)")
            }
            "global_invocation_index" => {
                format!(
                    "{invocation}.x + {grid}.total.x * {x}u * ({invocation}.y + {grid}.total.y * {y}u * {invocation}.z)"
                )
            }
            _ => {
                let name = self.fresh_name("input_");
                self.parameters += &format!(", @builtin({builtin}) {name}: {}", self.source(tokens, field.ty));
                name
            }
        }
    }

    /// A struct is rebuilt from separate built-ins, so that each keeps its own uniformity.
    fn argument(&mut self, tokens: &Tokens, parameter: &Field) -> String {
        let Some((struct_tokens, structure)) = self.module.struct_named(tokens.text(parameter.ty.start)) else {
            return self.builtin(tokens, parameter);
        };
        let members = self.list(&struct_tokens, &structure.fields, Self::builtin);
        format!("{}({members})", self.source(tokens, parameter.ty))
    }

    fn list(&mut self, tokens: &Tokens, fields: &[Field], item: fn(&mut Self, &Tokens, &Field) -> String) -> String {
        let mut list = String::new();
        for field in fields {
            if self.input_count < MAX_INPUTS {
                list += if list.is_empty() { "" } else { ", " };
                list += &item(self, tokens, field);
            }
        }
        list
    }

    fn finish(mut self, index: usize) -> Outcome<GridOffsetVariant> {
        let (tokens, function) = &self.module.syntax_of(index)?;
        let arguments = self.list(tokens, &function.fields, Self::argument);

        // The attributes move to the wrapper, which leaves the old entry point an ordinary function.
        let (mut attributes, mut blanked) = (String::new(), Vec::new());
        let mut at = function.attributes.start;
        while at < function.attributes.end {
            let attribute = tokens.attribute_at(at);
            if tokens.text(at + 1) != "diagnostic" {
                attributes = attributes + self.source(tokens, attribute) + " ";
                blanked.push(tokens.byte_range(attribute));
            }
            at = attribute.end;
        }
        function.fields.iter().for_each(|parameter| blanked.push(tokens.byte_range(parameter.attributes)));

        let [ty, variable, entry_point, local_workgroup, local_invocation] =
            ["Grid_", "grid_", "offset_", "workgroup_", "invocation_"].map(|stem| self.fresh_name(stem));
        let Rewriter { grid, workgroup, invocation, parameters, .. } = &self;
        let (binding, [x, y, z]) = (self.module.free_binding(self.entry), self.entry.workgroup_size);
        let callee = self.source(tokens, Span { start: function.name, end: function.name + 1 });
        let wrapper = format!(
            "
struct {ty} {{ base: vec3u, total: vec3u }}
@group(0) @binding({binding}) var<uniform> {variable}: {ty};
{attributes}fn {entry_point}(@builtin(workgroup_id) {local_workgroup}: vec3u, \
@builtin(global_invocation_id) {local_invocation}: vec3u{parameters}) {{
  let {grid} = {variable};
  let {workgroup} = {local_workgroup} + {grid}.base;
  let {invocation} = {local_invocation} + {grid}.base * vec3u({x}, {y}, {z});
  if {workgroup}.x < {grid}.total.x {{ {callee}({arguments}); }}
}}
"
        );
        let blanks = blanked.into_iter().map(|range| (range.clone(), blank(&self.text[range])));
        let text = replace_ranges(&self.text, blanks) + &wrapper;
        Ok(GridOffsetVariant { text, entry_point, binding, pipeline_constants: self.pipeline_constants })
    }
}

fn each_word<'a>(text: &'a str, visit: &mut dyn FnMut(&Tokens<'a>, usize)) -> Outcome<()> {
    each_declaration(text, &mut |tokens| {
        (0..tokens.all().end).filter(|&index| tokens.kind(index) == WORD).for_each(|index| visit(tokens, index));
        Ok(())
    })
}
