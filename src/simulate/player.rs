//! Attacks on the defenders one at a time, for fights that have no set length.

use std::borrow::Cow;

use rand::Rng as _;

use super::cost;
use super::kernel::DieSampler;
use crate::case::{AttackResolver, Case, DefenderState, FightState};
use crate::common::budget::Budget;
use crate::common::error::Result;
use crate::dice::alias::{self, AliasColumn};
use crate::dice::{Halt, RealDice};
use crate::machine::{Blow, Machine, Move};
use crate::model::outcome::Outcome;
use crate::plan;

/// A case's attacks, drawn from its machine, or on real dice if it has none.
pub(super) struct AttackSource<'a> {
    case: &'a Case,
    tables: Option<MachineTables>,
}

/// An alias table over a machine's first states, and one over each state's moves with their damages.
struct MachineTables {
    start: Vec<AliasColumn>,
    /// Where each state's draws lie in the two lists that follow.
    rows: Vec<RowSpan>,
    columns: Vec<AliasColumn>,
    draws: Vec<DrawnAttack>,
    blows: Vec<DieSampler>,
    /// As [`Machine::healths`].
    healths: Option<Vec<i64>>,
}

#[derive(Clone, Copy, Default)]
struct RowSpan {
    first: u32,
    length: u32,
}

#[derive(Clone, Copy)]
struct DrawnAttack {
    next: RowSpan,
    next_state: u32,
    outcome: Outcome,
    damage: i64,
    /// It is rolled apart, where its damages are too many to list.
    blow: Option<Blow>,
}

impl MachineTables {
    fn new(case: &Case, machine: &Machine) -> Self {
        const MOST_LISTED: usize = 20_000;
        let blows = DieSampler::all(case, machine);
        let damages = |step: &Move| step.blow.map_or(&[][..], |blow| &blows[blow.index()].damages);
        let are_few = machine.moves.iter().flatten().map(|step| damages(step).len()).sum::<usize>() <= MOST_LISTED;
        let listed = |step: &Move| if are_few { damages(step) } else { &[] };
        let (mut rows, mut first) = (Vec::new(), 0);
        for moves in &machine.moves {
            let length = moves.iter().map(|step| listed(step).len().max(1) as u32).sum();
            rows.push(RowSpan { first, length });
            first += length;
        }
        let (mut columns, mut draws) = (Vec::new(), Vec::new());
        for moves in &machine.moves {
            let mut row = Vec::new();
            for step in moves {
                let draw = |damage, blow| DrawnAttack {
                    next: rows[step.next as usize],
                    next_state: step.next,
                    outcome: step.outcome,
                    damage,
                    blow,
                };
                row.extend(listed(step).iter().map(|(damage, share)| (draw(*damage, None), step.chance * share)));
                row.extend(listed(step).is_empty().then(|| (draw(0, step.blow), step.chance)));
            }
            columns.extend(alias::columns(row.iter().map(|(_, chance)| *chance), row.len()));
            draws.extend(row.into_iter().map(|(draw, _)| draw));
        }
        let start = alias::columns(machine.start.iter().copied(), machine.start.len());
        Self { start, rows, columns, draws, blows, healths: machine.healths.clone() }
    }
}

impl<'a> AttackSource<'a> {
    fn new(case: &'a Case, machine: Option<&Machine>) -> Self {
        Self { case, tables: machine.map(|machine| MachineTables::new(case, machine)) }
    }

    pub fn work_of_an_attack(&self) -> Result<f64> {
        if self.tables.is_some() { Ok(plan::ATTACK_FROM_TABLES) } else { cost::work_of_an_attack(self.case) }
    }

    pub fn player(&self) -> AttackPlayer<'_> {
        let (resolver, target) = (AttackResolver::live(self.case), DefenderState::default());
        AttackPlayer { resolver, tables: self.tables.as_ref(), row: RowSpan::default(), state: None, target }
    }
}

/// Plays, and plays again on machines that reach further each time that a fight runs off the end of one. The same random
/// numbers then make the same fights, so nothing is biased. A machine that cannot be extended gives way to real dice.
pub(super) fn with_source<T>(
    case: &Case,
    machine: Option<&Machine>,
    budget: Budget,
    play: impl Fn(&AttackSource<'_>) -> Result<T, Halt>,
) -> Result<T> {
    let mut machine = machine.map(Cow::Borrowed);
    loop {
        match play(&AttackSource::new(case, machine.as_deref())) {
            Ok(played) => return Ok(played),
            Err(Halt::Failed(error)) => return Err(error),
            Err(_) => machine = machine.and_then(|shorter| shorter.extended(case, budget)).map(Cow::Owned),
        }
    }
}

/// One fight at a time. It halts with [`Halt::States`] where its machine ends.
pub(super) struct AttackPlayer<'a> {
    resolver: AttackResolver<&'a Case>,
    tables: Option<&'a MachineTables>,
    /// Where it stands in its machine, or else on real dice.
    row: RowSpan,
    state: Option<FightState>,
    /// Those whom it attacks.
    pub target: DefenderState,
}

impl AttackPlayer<'_> {
    pub fn start(&mut self, dice: &mut RealDice) -> Result<(), Halt> {
        let Some(tables) = self.tables else {
            let state = self.resolver.start(dice).map_err(|halt| self.resolver.refusal(halt))?;
            (self.target, self.state) = (state.defender, Some(state));
            return Ok(());
        };
        let first = alias::draw(&tables.start, dice.0.next_u64());
        self.row = tables.rows[first];
        if let Some(defenders) = &self.resolver.case.defenders {
            let health = tables.healths.as_ref().map_or_else(|| defenders.throw_health(dice), |healths| healths[first]);
            self.target = DefenderState::BEFORE_THE_FIRST.arrived(health);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn attack(&mut self, dice: &mut RealDice) -> Result<Outcome, Halt> {
        let case = self.resolver.case;
        let Some(tables) = self.tables else {
            let state = self.state.as_mut().expect("a fight is started before its first attack");
            let attack = self.resolver.attack(state, dice).map_err(|halt| self.resolver.refusal(halt))?;
            case.strike(&attack, &mut state.defender, dice);
            self.target = state.defender;
            return Ok(attack.result.outcome);
        };
        let (first, length) = (self.row.first as usize, self.row.length as usize);
        if length == 0 {
            return Err(Halt::States);
        }
        let draw = tables.draws[first + alias::draw(&tables.columns[first..first + length], dice.0.next_u64())];
        self.row = draw.next;
        let Some(defenders) = &case.defenders else { return Ok(draw.outcome) };
        if let Some(healths) = &tables.healths {
            self.target = defenders.left_with(self.target, healths[draw.next_state as usize]);
        } else {
            let damage = draw.blow.map_or(draw.damage, |blow| tables.blows[blow.index()].roll(&mut dice.0));
            self.target = defenders.attacked(self.target, damage);
            if !self.target.has_arrived() {
                self.target = self.target.arrived(defenders.throw_health(dice));
            }
        }
        Ok(draw.outcome)
    }
}

/// What a few trial fights show of the length of the others.
#[derive(Clone, Copy)]
pub(crate) struct Pilot {
    /// The attacks after which a fight is given up.
    pub limit: u64,
    pub mean_attacks: f64,
    pub has_endings: bool,
}

impl Pilot {
    /// `play` plays a fight of `most` attacks at most, and gives its length if it ends. The limit is `at_least` so many.
    pub(super) fn run(
        most: u64,
        at_least: u64,
        mut play: impl FnMut(u64) -> Result<Option<u64>, Halt>,
    ) -> Result<Self, Halt> {
        const FIGHTS: usize = 8;
        const MOST_UNFINISHED: usize = 2;
        let (mut lengths, mut unfinished) = (Vec::new(), 0);
        while lengths.len() + unfinished < FIGHTS && unfinished < MOST_UNFINISHED {
            match play(most)? {
                Some(length) => lengths.push(length),
                None => unfinished += 1,
            }
        }
        // Even a geometric wait is a hundred times the longest of eight about once in 10¹¹ fights.
        let limit = lengths.iter().fold(at_least.max(1_000), |limit, length| limit.max(100 * length));
        let attacks = lengths.iter().sum::<u64>() as f64 + unfinished as f64 * limit as f64;
        Ok(Self {
            limit,
            mean_attacks: attacks / (lengths.len() + unfinished) as f64,
            has_endings: !lengths.is_empty(),
        })
    }
}
