//! Outcomes that arrive later. WebGPU reports a failure long after the call, so whatever depends on a call holds
//! its `Cause`, and whoever learns the outcome settles it through the `Verdict`.

use crate::error;
use crate::error::{Code, Error, Result};
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::{Rc, Weak};
use std::task::{Poll, Waker};

pub type Task<T> = Pin<Box<dyn Future<Output = T>>>;

/// Settles when everything that it depends on has. Each outcome is passed to the dependents when it arrives, so asking
/// about a cause never has to look at another.
#[derive(Clone)]
pub struct Cause(Rc<Node>);

#[derive(Default)]
struct Node {
    unsettled: Cell<u32>,
    is_doomed: Cell<bool>,
    failure: RefCell<Option<Error>>,
    dependents: RefCell<Vec<Cause>>,
    wakers: RefCell<Vec<Waker>>,
    /// The causes that this one was joined from.
    joined: SmallVec<[Weak<Node>; 4]>,
}

/// The right to settle a cause. Dropping it unused fails the cause, so nothing waits for ever.
pub struct Verdict(Option<Cause>);

impl Cause {
    pub fn pending() -> (Cause, Verdict) {
        let cause = Cause(Rc::new(Node { unsettled: Cell::new(1), ..Node::default() }));
        (cause.clone(), Verdict(Some(cause)))
    }

    pub fn failed(failure: Error) -> Cause {
        let (cause, verdict) = Cause::pending();
        verdict.settle(Err(failure));
        cause
    }

    /// One cause that stands for all of `causes`, or None if they have all succeeded.
    pub fn join<'a>(causes: impl IntoIterator<Item = &'a Cause>) -> Option<Cause> {
        let mut open: SmallVec<[&Cause; 8]> = SmallVec::new();
        for cause in causes {
            if !cause.succeeded() && !open.iter().any(|known| known.is(cause)) {
                open.push(cause);
            }
        }
        // In a chain of launches, the cause of one input usually covers the others, and then nothing is allocated.
        let widest = open.iter().copied().reduce(|widest, cause| if cause.covers(widest) { cause } else { widest })?;
        if open.iter().all(|cause| widest.covers(cause)) {
            return Some(widest.clone());
        }
        let joined = open.iter().map(|cause| Rc::downgrade(&cause.0)).collect();
        let all = Cause(Rc::new(Node { joined, ..Node::default() }));
        open.iter().for_each(|cause| all.depend_on(cause));
        Some(all)
    }

    pub fn is(&self, other: &Cause) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Whether this cause is known to wait for `other`, and to fail if that does.
    fn covers(&self, other: &Cause) -> bool {
        self.is(other) || self.0.joined.iter().any(|part| part.as_ptr() == Rc::as_ptr(&other.0))
    }

    /// Makes this cause wait for `other` too, and fail if that does. It must not have settled, unless nobody has seen
    /// it yet.
    pub fn depend_on(&self, other: &Cause) {
        if other.is_pending() {
            self.0.unsettled.set(self.0.unsettled.get() + 1);
            other.0.dependents.borrow_mut().push(self.clone());
        }
        if other.is_doomed() {
            self.note_failure(other.0.failure.borrow().clone());
        }
    }

    /// Keeps the first failure, unless a later one explains it. An invalid buffer or pipeline makes its whole submit
    /// invalid too, and that original failure tells the app more.
    fn note_failure(&self, failure: Option<Error>) {
        let is_root = |error: &Error| matches!(error.code(), Code::Compile | Code::OutOfMemory);
        let mut known = self.0.failure.borrow_mut();
        if let Some(failure) = failure
            && known.as_ref().is_none_or(|known| !is_root(known) && is_root(&failure))
        {
            *known = Some(failure);
            self.0.is_doomed.set(true);
        }
    }

    pub fn is_pending(&self) -> bool {
        self.0.unsettled.get() > 0
    }

    pub fn succeeded(&self) -> bool {
        !self.is_pending() && !self.0.is_doomed.get()
    }

    pub fn has_failed(&self) -> bool {
        !self.is_pending() && self.0.is_doomed.get()
    }

    /// Whether it is known to fail, although it may have yet to settle.
    pub fn is_doomed(&self) -> bool {
        self.0.is_doomed.get()
    }

    pub fn failure(&self) -> Option<Error> {
        if self.is_pending() { None } else { self.0.failure.borrow().clone() }
    }

    /// Waits until it has settled, whether or not it succeeds.
    pub async fn settled(&self) {
        self.outcome().await.ok();
    }

    pub async fn outcome(&self) -> Result<()> {
        std::future::poll_fn(|context| {
            if self.is_pending() {
                self.0.wakers.borrow_mut().push(context.waker().clone());
                return Poll::Pending;
            }
            Poll::Ready(self.failure().map_or(Ok(()), Err))
        })
        .await
    }
}

/// For what `Cause::join` gives, where None is a success.
pub async fn outcome_of(cause: Option<Cause>) -> Result<()> {
    if let Some(cause) = cause { cause.outcome().await } else { Ok(()) }
}

impl Verdict {
    pub fn settle(mut self, outcome: Result<()>) {
        self.spread(outcome.err());
    }

    /// This keeps a worklist in place of recursing, because a chain of dependents is as long as the app's loop.
    fn spread(&mut self, failure: Option<Error>) {
        let Some(cause) = self.0.take() else { return };
        let mut told = vec![(cause, failure)];
        while let Some((cause, failure)) = told.pop() {
            cause.note_failure(failure);
            cause.0.unsettled.set(cause.0.unsettled.get() - 1);
            if !cause.is_pending() {
                for dependent in cause.0.dependents.take() {
                    told.push((dependent, cause.failure()));
                }
                cause.0.wakers.take().into_iter().for_each(Waker::wake);
            }
        }
    }
}

impl Drop for Verdict {
    fn drop(&mut self) {
        if self.0.is_some() {
            self.spread(Some(error!(DeviceLost, "the device was gone before this work ended")));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_join_fails_with_the_root_failure_whichever_arrives_first() {
        let ((buffer, allocated), (batch, submitted)) = (Cause::pending(), Cause::pending());
        let both = Cause::join([&buffer, &batch]).unwrap();
        submitted.settle(Err(error!(Internal, "invalid command buffer")));
        assert!(both.is_pending());
        allocated.settle(Err(error!(OutOfMemory, "no room")));
        assert_eq!(both.failure().unwrap().code(), Code::OutOfMemory);
    }

    #[test]
    fn causes_that_succeeded_drop_out_of_a_join() {
        let (cause, verdict) = Cause::pending();
        verdict.settle(Ok(()));
        assert!(Cause::join([&cause]).is_none());
    }

    #[test]
    fn a_failure_reaches_the_end_of_a_very_long_chain() {
        let (mut last, first) = Cause::pending();
        for _ in 0..200_000 {
            let (batch, verdict) = Cause::pending();
            last = Cause::join([&last, &batch]).unwrap();
            verdict.settle(Ok(()));
        }
        drop(first);
        assert_eq!(last.failure().unwrap().code(), Code::DeviceLost);
    }
}
