//! Moves the chances of a battle's states through its graph, round by round, and reads the figures off where they end.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::graph::{Graph, NodeKind, StepReward};
use super::odds::{AttackMeans, BattleOdds, UnitOdds};
use crate::common::number::share_of;
use crate::exact::{ExactDistribution, TINY};
use crate::metric::Measure;
use crate::model::battle::{Ending, PerEnding};
use crate::model::side::{PerSide, Side};

/// So few battles show in no digit of a figure that is not itself rare.
pub(super) const NEGLIGIBLE: f64 = 1e-15;

pub(super) struct Flow {
    /// For each state, the chance of being there now, and the mean number of steps that were taken from it.
    chances: Vec<f64>,
    visits: Vec<f64>,
    /// For each state, the chance that the battle stops there.
    stops: Vec<f64>,
    /// From round 0, which is the opening.
    by_round: Vec<PerEnding<f64>>,
    /// The chance of a state in which nobody can die any more.
    stalemate: f64,
    /// The states that a round begins with, and then the others with each before those that it leads to.
    round_starts: Vec<u32>,
    within_round: Vec<u32>,
}

impl Flow {
    /// As far as matters, but if the graph is not whole for no more than the rounds that it has. `None` if the work runs out.
    pub fn through(graph: &mut Graph<'_>, rounds: u64) -> Option<Self> {
        let is_stalemate = stalemates(graph);
        let (mut flow, last_round) = (Self::new(graph), graph.battle.last_round.unwrap_or(u64::MAX));
        let mut most_rounds = if graph.is_whole() { u64::MAX } else { rounds };
        for round in 0.. {
            let work = flow.play_round(graph);
            let is_affordable = graph.budget().spend(work).is_some();
            let is_last = round == last_round;
            for state in flow.round_starts.iter().map(|state| *state as usize) {
                if is_last || is_stalemate[state] {
                    let chance = std::mem::take(&mut flow.chances[state]);
                    flow.stops[state] += chance;
                    *if is_last {
                        &mut flow.by_round[round as usize][Ending::Draw as usize]
                    } else {
                        &mut flow.stalemate
                    } += chance;
                }
            }
            let undecided = flow.undecided();
            if undecided < NEGLIGIBLE {
                // A rare ending deserves its digits too, within reason.
                most_rounds = most_rounds.min(4 * round);
            }
            if undecided <= NEGLIGIBLE * flow.rarest_ending() || round >= most_rounds {
                break;
            } else if !is_affordable {
                return (undecided < NEGLIGIBLE).then_some(flow);
            }
        }
        Some(flow)
    }

    fn new(graph: &Graph<'_>) -> Self {
        let zeros = || vec![0.0; graph.nodes.len()];
        let begins_round = |state: &u32| graph.nodes[*state as usize].kind == NodeKind::RoundStart;
        let round_starts = Vec::from_iter((0..graph.nodes.len() as u32).filter(begins_round));
        // Kahn's algorithm. Within a round a battle only moves on, so there is no circle.
        let mut ways_in = vec![0u32; graph.nodes.len()];
        graph.edges.iter().for_each(|edge| ways_in[edge.to as usize] += 1);
        let (mut sorted, mut next) = ([&round_starts[..], &[0]].concat(), 0);
        while let Some(state) = sorted.get(next) {
            for to in graph.edges_of(*state as usize).iter().map(|edge| edge.to).filter(|to| !begins_round(to)) {
                ways_in[to as usize] -= 1;
                sorted.extend((ways_in[to as usize] == 0).then_some(to));
            }
            next += 1;
        }
        let (mut chances, within_round) = (zeros(), sorted.split_off(round_starts.len()));
        chances[0] = 1.0;
        Self {
            chances,
            visits: zeros(),
            stops: zeros(),
            by_round: Vec::new(),
            stalemate: 0.0,
            round_starts,
            within_round,
        }
    }

    /// Gives the work that it took.
    fn play_round(&mut self, graph: &Graph<'_>) -> u64 {
        let Self { chances, visits, stops, round_starts, within_round, .. } = self;
        let starts = Vec::from_iter(round_starts.iter().map(|state| std::mem::take(&mut chances[*state as usize])));
        let (mut endings, mut work) = ([0.0; 3], 3 * graph.nodes.len());
        for (place, state) in round_starts.iter().chain(&*within_round).map(|state| *state as usize).enumerate() {
            let chance = starts.get(place).copied().unwrap_or_else(|| std::mem::take(&mut chances[state]));
            if chance == 0.0 {
                continue;
            }
            // What can happen keeps a chance above 0.
            let chance = chance.max(TINY);
            if let NodeKind::Over(ending) = graph.nodes[state].kind {
                stops[state] += chance;
                endings[ending as usize] += chance;
            }
            visits[state] += chance;
            graph.edges_of(state).iter().for_each(|edge| chances[edge.to as usize] += chance * edge.chance);
            work += 2 * graph.edges_of(state).len();
        }
        self.by_round.push(endings);
        work as u64
    }

    /// The chance that the battle goes on, and may yet change.
    pub fn undecided(&self) -> f64 {
        self.round_starts.iter().map(|state| self.chances[*state as usize]).sum()
    }

    fn ended(&self) -> PerEnding<f64> {
        self.by_round.iter().fold([0.0; 3], |sums, own| [0, 1, 2].map(|ending| sums[ending] + own[ending]))
    }

    fn rarest_ending(&self) -> f64 {
        if self.undecided() < NEGLIGIBLE {
            self.ended().into_iter().filter(|own| *own > 0.0).fold(1.0, f64::min)
        } else {
            1.0
        }
    }

    pub fn into_odds(mut self, mut graph: Graph<'_>, wants_healths: PerSide<bool>) -> BattleOdds {
        let battle = graph.battle;
        let goes_on = self.undecided() > 0.0;
        let mut endings = self.ended();
        endings[Ending::Draw as usize] += self.stalemate;
        // An ending that was not reached in time is not thereby impossible.
        for (state, node) in graph.nodes.iter().enumerate().filter(|_| goes_on) {
            if let NodeKind::Over(ending) = node.kind {
                self.stops[state] = self.stops[state].max(TINY);
                endings[ending as usize] = endings[ending as usize].max(TINY);
            }
        }
        for (ending, chance) in endings.iter_mut().enumerate().filter(|_| goes_on) {
            let is_by_time = ending == Ending::Draw as usize && battle.last_round.is_some();
            *chance = if is_by_time || !graph.is_whole() { chance.max(TINY) } else { *chance };
        }

        let ends = self.stalemate == 0.0;
        let at_the_end = FinalStanding::of(&mut graph, &self.stops);
        let (attacks, by_unit) = self.attacks(&graph);
        let unit_odds = |(unit, [attacks, dealt]): (usize, [f64; 2])| UnitOdds {
            death_chance: share_of(at_the_end.fates[unit][1], at_the_end.fates[unit][0]),
            health_left: ends.then_some(at_the_end.health_left[unit]),
            attacks: ends.then_some(attacks),
            damage_dealt: ends.then_some(dealt),
        };
        let rounds = self.rounds(battle.last_round);
        let earlier_rounds: f64 = rounds.iter().map(|(round, chance)| (round - 1) as f64 * chance).sum();
        let health = |side: Side| ExactDistribution::of_values(&at_the_end.healths[side]).map(Arc::new);
        BattleOdds {
            endings: [0, 1, 2].map(|own| share_of(endings[own], endings[(own + 1) % 3] + endings[(own + 2) % 3])),
            by_round: (0..).zip(self.by_round.iter().copied()).skip(1).collect(),
            deaths: at_the_end.deaths.each_ref().map(|deaths| Arc::new(ExactDistribution::of_chances(deaths.clone()))),
            healths: Side::BOTH.map(|side| (ends && wants_healths[side]).then(|| health(side))?),
            seconds: ends.then_some((earlier_rounds * battle.round_length as f64 + at_the_end.time_in_round) / 1e9),
            attacks: ends.then_some(attacks),
            units: by_unit.into_iter().enumerate().map(unit_odds).collect(),
            rounds: Arc::new(rounds),
            wins_by_leader: None,
            is_coarse: false,
        }
    }

    fn rounds(&self, last_round: Option<u64>) -> ExactDistribution {
        let chances = self.by_round.iter().map(|endings| endings.iter().sum()).skip(1);
        let (listed, later) =
            (ExactDistribution::of_chances([0.0].into_iter().chain(chances).collect()), self.undecided());
        let first = if listed.total() > 0.0 { *listed.possible.start() } else { Measure::ENDLESS };
        let last = match last_round {
            _ if self.stalemate > 0.0 => Measure::ENDLESS,
            _ if later == 0.0 => *listed.possible.end(),
            last_round => last_round.unwrap_or(Measure::ENDLESS - 1),
        };
        ExactDistribution {
            horizon: if later > 0.0 { self.by_round.len() as u64 - 1 } else { Measure::ENDLESS },
            later,
            never: self.stalemate,
            ..ExactDistribution::new(1, listed.per_fight[1..].to_vec(), first..=last)
        }
    }

    /// Those of the attacker's side, and each unit's number of attacks and damage dealt.
    fn attacks(&self, graph: &Graph<'_>) -> (AttackMeans, Vec<[f64; 2]>) {
        let lineups = &graph.battle.lineups;
        let (mut means, mut by_unit) = (AttackMeans::default(), vec![[0.0; 2]; lineups.all().len()]);
        for (node, visits) in graph.nodes.iter().zip(&self.visits) {
            for (reward, amount) in &graph.rewards[node.rewards.start as usize..node.rewards.end as usize] {
                match *reward {
                    StepReward::Attack(by, outcome) => {
                        by_unit[usize::from(by)][0] += visits * amount;
                        if lineups.side(by) == Side::Attacker {
                            means.outcomes[outcome as usize] += visits * amount;
                        }
                    }
                    StepReward::Damage(_) => means.damage += visits * amount,
                    StepReward::Dealt(by) => by_unit[usize::from(by)][1] += visits * amount,
                }
            }
        }
        (means, by_unit)
    }
}

/// For each state, whether it is known that no death and no end can follow. With a last round, an end always does.
fn stalemates(graph: &Graph<'_>) -> Vec<bool> {
    let states = graph.nodes.len();
    if graph.battle.last_round.is_some() {
        return vec![false; states];
    }
    // The sources of the edges, sorted by where they lead.
    let mut ends = vec![0u32; states + 1];
    graph.edges.iter().for_each(|edge| ends[edge.to as usize + 1] += 1);
    (0..states).for_each(|state| ends[state + 1] += ends[state]);
    let (mut sources, mut open) = (vec![0u32; graph.edges.len()], Vec::new());
    let mut is_stalemate = vec![true; states];
    for (state, node) in graph.nodes.iter().enumerate() {
        is_stalemate[state] = !node.edges.is_empty();
        for to in graph.edges_of(state).iter().map(|edge| edge.to as usize) {
            sources[ends[to] as usize] = state as u32;
            ends[to] += 1;
            is_stalemate[state] &= graph.nodes[to].survivors == node.survivors;
        }
        open.extend((!is_stalemate[state]).then_some(state));
    }
    while let Some(state) = open.pop() {
        let first = state.checked_sub(1).map_or(0, |before| ends[before]);
        for source in sources[first as usize..ends[state] as usize].iter().map(|source| *source as usize) {
            open.extend(std::mem::take(&mut is_stalemate[source]).then_some(source));
        }
    }
    is_stalemate
}

/// How the units stand where battles stop, by their chances.
struct FinalStanding {
    deaths: PerSide<Vec<f64>>,
    healths: PerSide<BTreeMap<u64, f64>>,
    /// Each unit's chance of living and of dying, and its mean health.
    fates: Vec<[f64; 2]>,
    health_left: Vec<f64>,
    /// The mean, in nanoseconds.
    time_in_round: f64,
}

impl FinalStanding {
    fn of(graph: &mut Graph<'_>, stops: &[f64]) -> Self {
        let battle = graph.battle;
        let (sizes, units) = (battle.lineups.sizes(), battle.lineups.all());
        let mut end = Self {
            deaths: sizes.map(|size| vec![0.0; size + 1]),
            healths: PerSide::default(),
            fates: vec![[0.0; 2]; units.len()],
            health_left: vec![0.0; units.len()],
            time_in_round: 0.0,
        };
        for (number, chance) in stops.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
            let state = graph.state(number);
            for side in Side::BOTH {
                end.deaths[side][sizes[side] - state.survivors()[side]] += chance;
                *end.healths[side].entry(state.health_of(side)).or_default() += chance;
            }
            for (unit, health) in units.clone().map(|unit| state.health(unit)).enumerate() {
                end.fates[unit][usize::from(health == 0)] += chance;
                end.health_left[unit] += chance * health as f64;
            }
            end.time_in_round +=
                chance * if state.is_over() { state.time_in_round() } else { battle.round_length } as f64;
        }
        end
    }
}
