//! Learns when submitted work ends, although nobody waits for it.

use super::bridge::{Waiter, settled};
use crate::backend::Progress;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;

#[derive(Default)]
pub struct Follower {
    is_asking: Rc<Cell<bool>>,
}

impl Follower {
    /// Only one question to the browser is open at a time, so a burst of submits costs no more than one does. None
    /// outlasts a read or a `sync`, after which Node's `webgpu` package may be gone, and would crash on the answer.
    pub fn follow(&self, waiter: &Waiter, progress: &Rc<Progress>) {
        if self.is_asking.replace(true) {
            return;
        }
        let (waiter, progress, is_asking) = (waiter.clone(), Rc::downgrade(progress), self.is_asking.clone());
        // The stream lets go of its progress when the device is lost or the runtime disposed, which ends the questions.
        let ask = move || {
            let unfinished = progress.upgrade().filter(|progress| progress.needs_following())?;
            Some((progress.clone(), unfinished.submitted(), waiter.work_done()))
        };
        let mut question = ask();
        spawn_local(async move {
            while let Some((progress, mark, answer)) = question {
                settled(answer).await.ok();
                if let Some(progress) = progress.upgrade() {
                    progress.reach(mark);
                }
                question = ask();
            }
            is_asking.set(false);
        });
    }
}
