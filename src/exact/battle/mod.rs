//! A battle's exact figures: from the graph of its states, or in a duel from each side's attacks alone.

mod duel;
mod duel_attacks;
mod duel_turns;
mod flow;
mod graph;
mod odds;
mod state_count;

pub(crate) use duel::{DuelOdds, DuelRequest};
pub(crate) use duel_turns::Turns;
use flow::Flow;
use graph::Graph;
pub(crate) use odds::BattleOdds;

use crate::battle::{Battle, CallCache, PlayMethod, Player};
use crate::common::budget::Budget;
use crate::common::error::Result;
use crate::dice::Halt;
use crate::model::side::PerSide;

/// What to work out.
#[derive(Clone, Copy)]
pub(crate) struct BattleRequest<'a> {
    pub most_states: usize,
    pub work: u64,
    /// Whether the distribution of each side's health is wanted.
    pub healths: PerSide<bool>,
    pub check_cancelled: &'a (dyn Fn() -> Result<()> + Sync),
}

/// Follows the battle for ever more rounds, until all its states are known or the rest cannot matter.
pub(crate) fn by_states(battle: &Battle, cache: CallCache, request: BattleRequest<'_>) -> Result<BattleOdds, Halt> {
    const FIRST_ROUNDS: u64 = 32;
    let (mut player, mut budget) = (Player::new(battle, PlayMethod::Cached, cache), Budget(request.work));
    if state_count::is_too_large(battle, &mut player, request.most_states, &mut budget)? {
        return Err(Halt::States);
    }
    let (mut graph, mut rounds) = (Graph::new(battle, player, request, budget)?, FIRST_ROUNDS);
    loop {
        graph.explore(rounds)?;
        let flow = Flow::through(&mut graph, rounds).ok_or(Halt::Moves)?;
        if graph.is_whole() || flow.undecided() < flow::NEGLIGIBLE {
            return Ok(flow.into_odds(graph, request.healths));
        }
        rounds *= 2;
    }
}
