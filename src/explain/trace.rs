//! One fight or battle, attack by attack.

use std::fmt;

use super::battle_log::{BattleLog, LogEntry};
use super::traced_attack::TracedAttack;
use crate::battle::{Battle, BuiltCase};
use crate::case::{AttackResolver, Case, FightState};
use crate::common::error::{Error, Result};
use crate::common::parallel::with_deep_stack;
use crate::dice::{RealDice, Story, TracingDice};
use crate::model::battle::Ending;
use crate::model::side::Side;
use crate::scenario::Scenario;

/// A fight on real dice, played as its attacks are asked for.
#[non_exhaustive]
pub struct Trace {
    /// The case's number, matchup, sweep point and luck.
    pub case: String,
    /// The ruleset's edition, if it has editions.
    pub edition: Option<&'static str>,
    /// The attacks in a one-way fight. Playing may go on past them.
    pub attacks: u64,
    /// What was thrown before the first attack of a one-way fight.
    pub start: Story,
    /// Whether the defender strikes back.
    pub is_battle: bool,
    /// Whether it is a battle of one against one.
    pub is_duel: bool,
    pub(super) log: TraceLog,
}

pub(super) enum TraceLog {
    OneWay(Box<FightLog>),
    Battle(Box<BattleLog>),
}

pub(super) struct FightLog {
    resolver: AttackResolver<Box<Case>>,
    state: FightState,
    dice: TracingDice,
    seconds: f64,
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trace").field("case", &self.case).finish_non_exhaustive()
    }
}

impl Scenario {
    /// Starts a fight of the case of this number, counted from 1.
    pub fn trace(&self, number: u64) -> Result<Trace, Error> {
        let index = self.case_index(number)?;
        let (case, built) = (self.case_name(index).to_string(), self.case(index)?);
        with_deep_stack(|| match built {
            BuiltCase::OneWay(built) => {
                let (edition, attacks, log) = (built.edition, built.attacks, Box::new(FightLog::new(built)?));
                let start = log.dice.story();
                Ok(Trace {
                    case,
                    edition,
                    attacks,
                    start,
                    is_battle: false,
                    is_duel: false,
                    log: TraceLog::OneWay(log),
                })
            }
            BuiltCase::Battle(battle) => {
                let (edition, is_duel, mut log) = (battle.edition, battle.is_duel(), Box::new(BattleLog::new(battle)));
                log.restart()?;
                let (attacks, start) = (Battle::NOMINAL_ATTACKS, Story::default());
                Ok(Trace { case, edition, attacks, start, is_battle: true, is_duel, log: TraceLog::Battle(log) })
            }
        })
    }
}

impl Trace {
    /// Starts another fight, with the dice going on from where they are.
    pub fn next_fight(&mut self) -> Result<(), Error> {
        with_deep_stack(|| match &mut self.log {
            TraceLog::OneWay(log) => log.restart().map(|()| self.start = log.dice.story()),
            TraceLog::Battle(log) => log.restart(),
        })
    }

    /// How a battle has ended, and in which round, once it has.
    pub fn ending(&self) -> Option<(Ending, u64)> {
        if let TraceLog::Battle(log) = &self.log { log.ending() } else { None }
    }

    /// What the lines call each unit of a battle: the attacker's side, and then the defender's.
    pub fn units(&self) -> [Vec<String>; 2] {
        let TraceLog::Battle(log) = &self.log else { return Default::default() };
        Side::BOTH.map(|side| log.units().filter(|(_, own)| *own == side).map(|(label, _)| label.clone()).collect())
    }

    /// Plays the next attack. It is an error if a battle has none left. [`Self::narrate`] also tells what lies between.
    pub fn attack(&mut self) -> TracedAttack {
        const MOST_LINES: usize = 100_000;
        with_deep_stack(|| {
            let mut entries = std::iter::from_fn(|| self.log.next()).take(MOST_LINES);
            let attack = entries.find_map(|entry| if let LogEntry::Attack(own) = entry { Some(own) } else { None });
            if let TraceLog::Battle(log) = &mut self.log {
                log.skip_to_the_next_attack(MOST_LINES);
            }
            attack.unwrap_or_else(|| {
                TracedAttack::new(Err(Error::input("the battle has no attack left")), Story::default())
            })
        })
    }
}

impl TraceLog {
    /// The round of a battle's next entry.
    pub(super) fn next_round(&mut self) -> Option<u64> {
        if let Self::Battle(log) = self { log.next_round() } else { None }
    }

    pub(super) fn healths(&self) -> &[i64] {
        if let Self::Battle(log) = self { &log.healths } else { &[] }
    }

    /// A deep stack costs more than an attack, so the caller provides it.
    pub(super) fn next(&mut self) -> Option<LogEntry> {
        match self {
            Self::OneWay(log) => {
                let attack = log.attack().unwrap_or_else(|error| TracedAttack::new(Err(error), log.dice.story()));
                Some(LogEntry::Attack(attack))
            }
            Self::Battle(log) => log.next(),
        }
    }
}

impl FightLog {
    fn new(case: Case) -> Result<Self> {
        let (mut dice, resolver) =
            (TracingDice::new(RealDice(case.streams.samples())), AttackResolver::live(Box::new(case)));
        let state = resolver.start(&mut dice).map_err(|halt| resolver.refusal(halt))?;
        Ok(Self { resolver, state, dice, seconds: 0.0 })
    }

    fn restart(&mut self) -> Result<()> {
        self.state = self.resolver.start(&mut self.dice).map_err(|halt| self.resolver.refusal(halt))?;
        self.seconds = 0.0;
        Ok(())
    }

    fn attack(&mut self) -> Result<TracedAttack> {
        let Self { resolver, state, dice, seconds } = self;
        let attack = resolver.attack(state, dice).map_err(|halt| resolver.refusal(halt))?;
        let (case, before) = (&resolver.case, state.defender);
        let damage = case.strike(&attack, &mut state.defender, &mut dice.real);
        let is_killed = state.defender.kills > before.kills;
        let left = if is_killed { before.health - damage.unwrap_or(0) } else { state.defender.health };
        let defenders = case.defenders.as_ref().and_then(|defenders| defenders.in_a_row).filter(|_| before.is_alive());
        *seconds += case.seconds.as_ref().map_or(0.0, |seconds| seconds[attack.attacker]);
        Ok(TracedAttack {
            attacker: (case.attackers.len() > 1).then(|| case.attacker_name(attack.attacker)),
            damage,
            health: before.is_alive().then_some((before.health, left)),
            changes: case.changes(&attack),
            defender: defenders.map(|all| (before.kills + 1, all)),
            seconds: case.seconds.as_ref().map(|_| *seconds),
            ..TracedAttack::new(Ok(attack.result.outcome), dice.story())
        })
    }
}
