//! The first k of one long segment, for a k that is too large for `select.wgsl`. It has the same idea as that kernel,
//! made of other built-ins: the elements form teams, the kth best of the teams' bests is a threshold, and only what
//! reaches it is sorted.

use super::Problem;
use crate::error::Result;
use crate::ops::compact::{self, Compact};
use crate::ops::primitive::{Count, Order};
use crate::ops::reduce::{self, Operation, Reduce};
use crate::ops::snippet::{Arguments, Given};
use crate::ops::sort::{self, Sort};
use crate::ops::{Builtin, Context};
use smallvec::smallvec;

/// Below this length, launches take most of a sort's time, and the sieve would only add to them.
const SHORTEST: u64 = 1 << 19;
const TEAMS_PER_RESULT: u64 = 4;
const LEAST_PER_TEAM: u64 = 8;

pub fn is_worthwhile(length: u64, k: u64) -> bool {
    length >= SHORTEST.max(k * TEAMS_PER_RESULT * LEAST_PER_TEAM)
}

pub fn first_k(context: &Context, &Problem { x, k, is_descending, values, indices, .. }: &Problem) -> Result<()> {
    let prelude = Order::new(x.dtype, is_descending).as_prelude()?;
    let (prelude, teams) = (Some(prelude.as_str()), k * TEAMS_PER_RESULT);

    // The few elements that fill no whole row are in no team. That can only make the threshold easier to reach.
    let rows = x.words().view(0, Some(x.length / teams * teams))?;
    let options = reduce::Options { inner: Some(teams), map: Some("rank_of(x)"), prelude, ..Default::default() };
    let bests = Reduce { x: rows, op: Operation::Min, options }.run(context)?[0];
    Sort { keys: bests, options: sort::Options::default() }.run(context)?;

    let args = Arguments(smallvec![("bests", Given::Array(bests.view(0, Some(k))?))]);
    let options = compact::Options { args, prelude, indices: true, ..Default::default() };
    let kept = Compact { x: x.words(), keep: "rank_of(x) <= bests[arrayLength(&bests) - 1]", options }.run(context)?;
    let (keys, count, places) = (kept[0].cast(x.dtype)?, Count(Some(kept[1])), kept[2]);
    let options = sort::Options { values: Some(places), descending: is_descending, count, ..Default::default() };
    Sort { keys, options }.run(context)?;
    context.copy(&keys.view(0, Some(k))?, &values)?;
    context.copy(&places.view(0, Some(k))?, &indices)
}
