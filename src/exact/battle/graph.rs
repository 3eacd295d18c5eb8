//! The states that a battle can reach and the steps between them, found round by round.

use std::ops::Range;

use super::BattleRequest;
use crate::battle::{Battle, Event, MadeAttack, Observer, Player, State, StateSet};
use crate::common::budget::Budget;
use crate::dice::Halt;
use crate::machine::merged;
use crate::model::battle::Ending;
use crate::model::outcome::Outcome;
use crate::model::side::Side;

pub(super) struct Graph<'a> {
    pub battle: &'a Battle,
    request: BattleRequest<'a>,
    player: Player,
    states: StateSet,
    /// In the order of the states' numbers. The first is that before anything is thrown.
    pub nodes: Vec<GraphNode>,
    pub edges: Vec<Edge>,
    pub rewards: Vec<(StepReward, f64)>,
    /// The states with which the next round can begin, and that no earlier one could.
    frontier: Vec<u32>,
    /// The rounds that have been explored, and the opening.
    stages: u64,
}

#[derive(Clone, Default)]
pub(super) struct GraphNode {
    pub kind: NodeKind,
    /// Of both sides.
    pub survivors: u16,
    pub edges: Range<u32>,
    pub rewards: Range<u32>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum NodeKind {
    #[default]
    WithinRound,
    RoundStart,
    Over(Ending),
}

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Edge {
    pub to: u32,
    pub chance: f64,
}

/// Something that a step adds to, on average.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum StepReward {
    Attack(u16, Outcome),
    Damage(u16),
    Dealt(u16),
}

/// These bound its memory to under 1 GB.
const MOST_EDGES: usize = 20_000_000;
const MOST_CACHE_BYTES: usize = 100 << 20;

impl<'a> Graph<'a> {
    pub fn new(
        battle: &'a Battle,
        mut player: Player,
        request: BattleRequest<'a>,
        budget: Budget,
    ) -> Result<Self, Halt> {
        let mut states = StateSet::new(battle, request.most_states, budget);
        player.restart();
        let frontier = vec![states.number_of(battle, &player.state)?];
        let (nodes, edges, rewards) = (vec![GraphNode::default()], Vec::new(), Vec::new());
        Ok(Self { battle, request, player, states, nodes, edges, rewards, frontier, stages: 0 })
    }

    /// Whether every state that can be reached by the last round is known.
    pub fn is_whole(&self) -> bool {
        self.frontier.is_empty() || self.battle.last_round.is_some_and(|last| self.stages > last)
    }

    pub fn budget(&mut self) -> &mut Budget {
        self.states.budget()
    }

    pub fn state(&mut self, number: usize) -> &State {
        self.states.load(number as u32, self.battle, &mut self.player);
        &self.player.state
    }

    pub fn edges_of(&self, node: usize) -> &[Edge] {
        &self.edges[self.nodes[node].edges.start as usize..self.nodes[node].edges.end as usize]
    }

    /// Finds the steps of all the states that can be reached in so many rounds.
    pub fn explore(&mut self, rounds: u64) -> Result<(), Halt> {
        while self.stages <= rounds && !self.is_whole() {
            let mut open = std::mem::take(&mut self.frontier);
            while let Some(state) = open.pop() {
                self.add_steps(state)?;
                for new in self.nodes.len() as u32..self.states.len() as u32 {
                    let begins_round = self.states.begins_round(new);
                    let kind = if begins_round { NodeKind::RoundStart } else { NodeKind::WithinRound };
                    self.nodes.push(GraphNode { kind, ..GraphNode::default() });
                    if begins_round { &mut self.frontier } else { &mut open }.push(new);
                }
            }
            self.stages += 1;
        }
        Ok(())
    }

    fn add_steps(&mut self, number: u32) -> Result<(), Halt> {
        const STATES_PER_CHECK: u32 = 4_096;
        if number.is_multiple_of(STATES_PER_CHECK) {
            (self.request.check_cancelled)()?;
        }
        self.states.load(number, self.battle, &mut self.player);
        let node = &mut self.nodes[number as usize];
        node.survivors = self.player.state.survivors().iter().sum::<usize>() as u16;
        if self.player.state.is_over() {
            node.kind = NodeKind::Over(self.player.state.ending());
            return Ok(());
        }
        let worked = self.player.cache.work();
        let steps = self.states.steps_from_loaded::<SeenStep>(self.battle, &mut self.player)?;
        self.states.budget().spend(self.player.cache.work() - worked).ok_or(Halt::Branches)?;

        let (first_edge, first_reward) = (self.edges.len() as u32, self.rewards.len() as u32);
        let edges = merged(steps.iter().map(|(to, chance, _)| (*to, *chance)).collect(), |(to, chance)| (*to, chance));
        self.edges.extend(edges.into_iter().map(|(to, chance)| Edge { to, chance }));
        for (_, chance, seen) in steps {
            for (reward, amount) in seen.rewards(self.battle).filter(|(_, amount)| *amount > 0) {
                match self.rewards[first_reward as usize..].iter_mut().find(|(own, _)| *own == reward) {
                    Some((_, mean)) => *mean += chance * amount as f64,
                    None => self.rewards.push((reward, chance * amount as f64)),
                }
            }
        }
        (node.edges, node.rewards) = (first_edge..self.edges.len() as u32, first_reward..self.rewards.len() as u32);
        let is_too_large =
            self.edges.len() + self.rewards.len() > MOST_EDGES || self.player.cache.bytes() > MOST_CACHE_BYTES;
        if is_too_large { Err(Halt::Moves) } else { Ok(()) }
    }
}

/// What happened on one path of a step.
#[derive(Default)]
struct SeenStep {
    /// Who made it, its outcome, its damage and the health that it took.
    attack: Option<(u16, Outcome, i64, i64)>,
    /// By whom, on whom, and how much.
    hurts: Vec<(u16, u16, i64)>,
}

impl SeenStep {
    fn rewards(self, battle: &Battle) -> impl Iterator<Item = (StepReward, i64)> {
        let side = |unit: u16| battle.lineups.side(unit);
        let of_attack = self.attack.into_iter().flat_map(move |(by, outcome, damage, lost)| {
            let damage = if side(by) == Side::Attacker { damage } else { 0 };
            [(StepReward::Attack(by, outcome), 1), (StepReward::Damage(by), damage), (StepReward::Dealt(by), lost)]
        });
        let on_foes = self.hurts.into_iter().filter(move |(by, unit, _)| side(*by) != side(*unit));
        of_attack.chain(on_foes.map(|(by, _, lost)| (StepReward::Dealt(by), lost)))
    }
}

impl Observer for SeenStep {
    fn see(&mut self, event: Event<'_>, state: &State) {
        match event {
            Event::Attacked(&MadeAttack { by, outcome, damage, lost, .. }) => {
                self.attack = Some((by, outcome, damage, lost));
            }
            Event::Hurt { by, unit, before } => self.hurts.push((by, unit, before - state.health(unit))),
            _ => {}
        }
    }
}
