//! What the rule does in each situation that it has met, so that a battle hardly ever runs it.
//!
//! A call is decided by what it reads and what it throws. Its throws are enumerated and folded into an alias table, which
//! is kept in a tree under the answers to all that any of its paths read. A turn is cut into segments at its strikes.
//!
//! A table depends on those answers alone, so what the cache holds never changes what the dice do.

mod choice;
mod luck_checks;
mod odds;
mod recorder;
mod segments;
mod tree;

use luck_checks::LuckChecks;
use odds::CachedOdds;
pub(super) use odds::{CheckedOdds, DrawnBlow, LuckCheck, Ruling};
pub(super) use segments::Strike;
use segments::{PausedTurn, Segment};
use tree::{Link, Tree};

pub(super) use self::choice::EffectSpan;
use self::choice::WeightedChoice;
use super::definition::Battle;
use super::effect::{Effect, Roles};
use super::scene::Call;
use super::state::State;
use super::values::Values;
use crate::dice::{Die, Halt};
use crate::model::outcome::Outcome;

#[derive(Clone)]
pub(crate) struct CallCache {
    pub(super) values: Values,
    tree: Tree,
    /// For each attacking kind, and each attacked one that it has met.
    attack_roots: Vec<Vec<Link>>,
    /// For each [`Call`]: of each kind, or of each unit's turn.
    call_roots: [Vec<Link>; 3],
    pub(super) odds: Vec<CachedOdds>,
    segments: Vec<WeightedChoice<Segment>>,
    paused_turns: Vec<PausedTurn>,
    pub(super) effects: Vec<Effect>,
    /// The blows that have too many values to list.
    pub(super) blows: Vec<Die>,
    pub(super) luck_checks: LuckChecks,
    /// Of all but the values and the checks, which count their own.
    bytes: usize,
    work: u64,
}

impl CallCache {
    pub fn new(battle: &Battle) -> Self {
        Self {
            values: Values::new(battle),
            tree: Tree::default(),
            attack_roots: vec![Vec::new(); battle.lineups.kinds.len()],
            call_roots: [(); 3].map(|()| vec![Link::MISSING; battle.lineups.all().len()]),
            odds: Vec::new(),
            segments: Vec::new(),
            paused_turns: Vec::new(),
            effects: Vec::new(),
            blows: Vec::new(),
            luck_checks: LuckChecks::default(),
            bytes: 0,
            work: 0,
        }
    }

    /// About how much memory it takes.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.bytes + self.values.bytes + self.luck_checks.bytes
    }

    /// What filling it has taken so far.
    pub fn work(&self) -> u64 {
        self.work + self.luck_checks.work
    }

    /// Forgets all but the values of a state, which gets new numbers for them.
    #[cold]
    pub(super) fn clear(&mut self, battle: &Battle, state: &mut State) {
        let old = std::mem::replace(self, Self { work: self.work(), ..Self::new(battle) }).values;
        let memories = state.units.iter_mut().map(|own| &mut own.memory);
        for number in state.stats.iter_mut().chain(memories) {
            *number = self.values.number_of(old.get(*number).cloned());
        }
        battle.lineups.all().for_each(|unit| state.read_profile(battle, &mut self.values, unit));
    }

    /// The place in `odds` of those of an attack.
    #[inline(always)]
    pub(super) fn find_odds(&mut self, battle: &Battle, state: &State, roles: Roles) -> Result<usize, Halt> {
        let [attacker, defender] = roles.map(|unit| battle.lineups.kind_of(unit));
        let root = self.attack_roots[attacker].get(defender).copied().unwrap_or(Link::MISSING);
        match self.tree.find(root, battle, state, roles) {
            Some(odds) => Ok(odds),
            None => self.add_odds(battle, state, roles, root),
        }
    }

    #[cold]
    fn add_odds(&mut self, battle: &Battle, state: &State, roles: Roles, mut root: Link) -> Result<usize, Halt> {
        let (odds, reads) = self.work_out_odds(battle, state, roles)?;
        self.bytes += self.tree.insert(&mut root, reads, self.odds.len());
        self.odds.push(odds);
        let [attacker, defender] = roles.map(|unit| battle.lineups.kind_of(unit));
        self.attack_roots[attacker].resize(battle.lineups.kinds.len(), Link::MISSING);
        self.attack_roots[attacker][defender] = root;
        Ok(self.odds.len() - 1)
    }

    #[inline(always)]
    pub(super) fn find_segment(
        &mut self,
        battle: &Battle,
        state: &State,
        call: Call,
        roles: Roles,
        resumed: Option<(u32, Option<Outcome>)>,
    ) -> Result<&WeightedChoice<Segment>, Halt> {
        let mut root = *self.root_of(battle, call, roles, resumed);
        if let Some(segment) = self.tree.find(root, battle, state, roles) {
            return Ok(&self.segments[segment]);
        }
        let (segment, reads) = self.work_out_segment(battle, state, call, roles, resumed)?;
        self.bytes += self.tree.insert(&mut root, reads, self.segments.len());
        *self.root_of(battle, call, roles, resumed) = root;
        Ok(self.segments.push_mut(segment))
    }

    #[inline(always)]
    fn root_of(
        &mut self,
        battle: &Battle,
        call: Call,
        [unit, _]: Roles,
        resumed: Option<(u32, Option<Outcome>)>,
    ) -> &mut Link {
        match (call, resumed) {
            (_, Some((strike, outcome))) => self.paused_turns[strike as usize].root_after(outcome),
            (Call::Turn, None) => &mut self.call_roots[call as usize][usize::from(unit)],
            (_, None) => &mut self.call_roots[call as usize][battle.lineups.kind_of(unit)],
        }
    }
}
