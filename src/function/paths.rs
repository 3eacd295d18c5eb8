//! The paths that a function has taken through its dice, as a tree. One that is known is played without it.

use rustc_hash::FxHashMap;

use super::throw::{Throw, ThrowResult, ThrowStep};
use crate::dice::{Dice, Halt};
use crate::rules::{AttackResult, Memory};

/// All that the function is given: the attacker, the health left if it reads that, and the memory.
pub(super) type CallSituation = (usize, Option<i64>, Memory);

/// The attack's result, and the memory after it.
pub(super) type End = (AttackResult, Memory);

#[derive(PartialEq)]
enum PathNode {
    Throw(Throw),
    End(End),
}

#[derive(Default)]
pub(super) struct Paths {
    nodes: Vec<PathNode>,
    roots: FxHashMap<CallSituation, usize>,
    children: FxHashMap<(usize, ThrowResult), usize>,
    /// Roughly how many values it holds.
    size: usize,
}

pub(super) enum PathLookup {
    Known(End),
    /// The throws so far, after which the function must be asked.
    New(Vec<ThrowStep>),
}

impl Paths {
    /// Past this, new paths are not kept.
    const MOST_SIZE: usize = 500_000;

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn walk(&self, situation: &CallSituation, dice: &mut dyn Dice) -> Result<PathLookup, Halt> {
        let (mut next, mut steps) = (self.roots.get(situation), Vec::new());
        while let Some(&node) = next {
            let throw = match &self.nodes[node] {
                PathNode::End(end) => return Ok(PathLookup::Known(end.clone())),
                PathNode::Throw(throw) => throw,
            };
            let edge = (node, throw.answer(dice)?);
            next = self.children.get(&edge);
            steps.push((throw, edge.1));
        }
        Ok(PathLookup::New(steps.into_iter().map(|(throw, answer)| (throw.clone(), answer)).collect()))
    }

    /// False if the path contradicts one that is known.
    #[must_use]
    pub fn add(&mut self, situation: CallSituation, steps: Vec<ThrowStep>, end: End) -> bool {
        if self.size > Self::MOST_SIZE {
            return true;
        }
        self.size += 1 + situation.2.size() + end.1.size();
        let mut place = *self.roots.entry(situation).or_insert(self.nodes.len());
        for (throw, answer) in steps {
            self.size += answer.len();
            if !self.put(place, PathNode::Throw(throw)) {
                return false;
            }
            place = *self.children.entry((place, answer)).or_insert(self.nodes.len());
        }
        self.put(place, PathNode::End(end))
    }

    fn put(&mut self, place: usize, node: PathNode) -> bool {
        if place < self.nodes.len() {
            return self.nodes[place] == node;
        }
        self.nodes.push(node);
        true
    }
}
