//! Undo and redo. A step is all that changed between the start of one gesture and the start of the next.

use super::State;
use crate::scene::Scene;
use std::collections::VecDeque;

const MOST_STEPS: usize = 1000;

struct Step {
    before: Scene,
    after: Scene,
}

pub(super) struct History {
    /// The scene as the last step left it, with the time that play has brought it to.
    pub(super) settled: Scene,
    done: VecDeque<Step>,
    undone: Vec<Step>,
}

impl History {
    pub(super) fn new(settled: Scene) -> Self {
        Self { settled, done: VecDeque::new(), undone: Vec::new() }
    }
}

impl State {
    /// A key, a button or a finger has gone down, so what has changed until now is a step of its own.
    pub(in crate::viewer) fn begin_gesture(&mut self) {
        self.preview = None;
        if self.has_changed() {
            let history = &mut self.history;
            let before = std::mem::replace(&mut history.settled, self.scene.clone());
            history.done.push_back(Step { before, after: self.scene.clone() });
            history.done.drain(..history.done.len().saturating_sub(MOST_STEPS));
            history.undone.clear();
        }
    }

    pub(in crate::viewer) fn can_undo(&self) -> bool {
        self.has_changed() || !self.history.done.is_empty()
    }

    pub(in crate::viewer) fn can_redo(&self) -> bool {
        !self.has_changed() && !self.history.undone.is_empty()
    }

    pub(super) fn undo(&mut self) {
        self.begin_gesture();
        let Some(step) = self.history.done.pop_back() else { return self.tell("Nothing to undo") };
        self.retrace("Undid", &step.after, &step.before);
        self.history.undone.push(step);
    }

    pub(super) fn redo(&mut self) {
        self.begin_gesture();
        let Some(step) = self.history.undone.pop() else { return self.tell("Nothing to redo") };
        self.retrace("Redid", &step.before, &step.after);
        self.history.done.push_back(step);
    }

    fn has_changed(&self) -> bool {
        !self.is_at(&self.history.settled)
    }

    /// Time that has run on since is left alone, unless the step was one through time.
    fn retrace(&mut self, verb: &str, from: &Scene, to: &Scene) {
        let time = if from.time == to.time { self.scene.time } else { to.time };
        self.scrub = None;
        self.adopt(Ok(Scene { time, size: self.scene.size, ..to.clone() }));
        self.history.settled = self.scene.clone();
        let names = from.differences(to).into_iter().map(|(name, _)| name).filter(|name| *name != "size");
        match &names.collect::<Vec<_>>()[..] {
            names @ ([_] | [_, _]) => self.tell(format!("{verb} {}", names.join(" and ").replace('-', " "))),
            names => self.tell(format!("{verb} {} changes", names.len())),
        }
    }
}
