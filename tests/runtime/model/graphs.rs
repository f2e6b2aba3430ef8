//! The model of a graph is the list of changes that its body made.

use super::Model;
use super::contents::{Change, Part};
use crate::program::{Step, slots_of, temporary_slots_of};
use sluice::data::HandleId;
use sluice::error::Result;
use sluice::runtime::Survivors;

#[derive(Default)]
pub struct Body {
    pub changes: Vec<Change>,
    /// Its own allocations, which have no contents until a launch.
    pub made: Vec<Part>,
}

#[derive(Clone)]
pub struct Graph {
    name: HandleId,
    changes: Vec<Change>,
}

impl Model<'_> {
    pub(super) fn capture(&mut self, graph: usize, steps: &[Step]) -> Result<()> {
        self.dispose_graph(graph);
        self.body = Some(Body::default());
        let name = self.rig.runtime.capture(&mut || {
            self.take_all(steps);
            // The runtime disposes these handles by itself.
            self.slots[temporary_slots_of(graph)].fill(None);
            Ok(Survivors::These(self.slots[slots_of(graph)].iter().flatten().map(|it| it.slice.handle).collect()))
        });
        let Body { changes, made } = self.body.take().expect("the body is still there");
        made.iter().for_each(Part::mark_unlaunched);
        self.graphs[graph] = Some(Graph { name: name?, changes });
        Ok(())
    }

    pub(super) fn launch_graph(&mut self, graph: usize) -> Result<()> {
        let Graph { name, changes } = self.unless_missing(self.graphs[graph].clone())?;
        // The first launch takes memory for all later ones too.
        self.rig.doubtfully(|| self.rig.runtime.launch_graph(name))?;
        changes.into_iter().for_each(|change| self.change(change));
        Ok(())
    }

    /// Its results end with it.
    pub(super) fn dispose_graph(&mut self, graph: usize) {
        if let Some(Graph { name, .. }) = self.graphs[graph].take() {
            self.rig.runtime.dispose_handle(name);
        }
        self.slots[slots_of(graph)].fill(None);
    }
}
