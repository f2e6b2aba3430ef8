//! Keeps the elements for which the app's expression holds, in three launches: one marks them, one adds up the tiles'
//! totals, and one moves them. So the expression runs just once for each element, and no workgroup waits for another.

use super::context::{optional_view, uniform, view};
use super::primitive::{Count, Threads, word_buffer, workgroup_size};
use super::snippet::{Arguments, Form, Snippet, Template};
use super::{Builtin, Context, Results, scan};
use crate::data::{DType, Slice};
use crate::error::Result;
use bytemuck::{Pod, Zeroable};
use serde::Deserialize;
use smallvec::smallvec;

const MARK: Template =
    Template { label: "compact mark", wgsl: include_str!("mark.wgsl"), buffer_names: &["count", "marks", "totals"] };
/// As in `common.wgsl`.
const ITEMS: u64 = 16;

#[derive(Deserialize)]
pub struct Compact<'a> {
    pub x: Slice,
    pub keep: &'a str,
    #[serde(borrow)]
    pub options: Options<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options<'a> {
    pub label: Option<&'a str>,
    #[serde(borrow)]
    pub args: Arguments<'a>,
    pub prelude: Option<&'a str>,
    pub indices: bool,
    pub count: Count,
}

/// All that the text of the two kernels depends on, but for the expression.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    threads: u64,
    has_count: bool,
    has_indices: bool,
}

/// As in `common.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    x_start: u32,
    count_start: u32,
    length: u32,
    tiles: u32,
}

impl Builtin for Compact<'_> {
    const NAME: &'static str = "compact";

    fn label(&self) -> Option<&str> {
        self.options.label
    }

    fn run(self, context: &Context) -> Result<Results> {
        let Compact { x, keep, options: Options { args, prelude, indices: has_indices, count, .. } } = self;
        word_buffer(context, "x", &x)?;
        let (count, keep) = (count.checked(context)?, Snippet::over(context, x, Form::Condition, keep, prelude, args)?);
        let (threads, has_count) = (workgroup_size(context.device()), count.is_given());
        let definitions = |is_marking: bool| {
            let definitions = Threads::Portable.definitions(threads).with("has_count", has_count);
            definitions.with("is_marking", is_marking).with_file("common.wgsl", include_str!("common.wgsl"))
        };
        let mark = keep.kernel(context, &MARK, &(threads, has_count), || definitions(true))?;

        let values = context.partly_written(x.dtype, x.length)?;
        let indices = has_indices.then(|| context.partly_written(DType::U32, x.length)).transpose()?;
        let kept = if x.length == 0 { context.zeros(DType::U32, 1)? } else { context.empty(DType::U32, 1)? };
        let tiles = x.length.div_ceil(ITEMS * threads);
        let (marks, totals) = (context.empty(DType::U32, tiles * threads)?, context.empty(DType::U32, tiles)?);
        let parameters = Parameters {
            x_start: context.start_of(&x),
            count_start: count.start(context),
            length: x.length as u32,
            tiles: tiles as u32,
        };
        let kernel = context.kernel("compact", &Variant { threads, has_count, has_indices }, || {
            definitions(false).with("has_indices", has_indices).expand(include_str!("move.wgsl"))
        })?;
        let arguments = [
            uniform(&parameters),
            count.argument(),
            view(marks),
            view(totals),
            view(x),
            view(values),
            view(kept),
            optional_view(indices),
        ];
        context.all_or_nothing(|| {
            keep.launch(
                context,
                &mark,
                bytemuck::cast_slice(&[parameters]),
                &[count.argument(), view(marks), view(totals)],
                [tiles, 1, 1],
            )?;
            if tiles > 1 {
                scan::sum_in_place(context, totals)?;
            }
            context.launch(&kernel, &arguments, [tiles, 1, 1])
        })?;
        let mut results: Results = smallvec![values, kept];
        results.extend(indices);
        Ok(results)
    }
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    super::layout_test::assert_declared::<Parameters>(include_str!("common.wgsl"));
}
