//! One battle on real dice, as a game's combat log would tell it.

use std::collections::{BTreeSet, VecDeque};

use super::traced_attack::TracedAttack;
use crate::battle::{Battle, CallCache, Event, MadeAttack, Observer, PlayMethod, Player, State};
use crate::common::error::Result;
use crate::common::number::significant;
use crate::dice::{RealDice, SharedStory, Story, TracingDice};
use crate::model::battle::{Ending, TurnOrder};
use crate::model::side::Side;
use crate::rules::Memory;

pub(super) struct BattleLog {
    battle: Battle,
    player: Player,
    dice: TracingDice,
    labels: Vec<String>,
    /// What has been played and not yet told.
    entries: VecDeque<(LogEntry, HealthChanges)>,
    /// Each unit's health after the last entry that was told.
    pub healths: Vec<i64>,
}

/// Units, each with its new health.
type HealthChanges = Vec<(u16, i64)>;

pub(super) enum LogEntry {
    /// Round 0 is the opening.
    Line {
        round: u64,
        text: String,
    },
    Attack(TracedAttack),
}

impl LogEntry {
    pub fn round(&self) -> Option<u64> {
        match self {
            Self::Line { round, .. } => Some(*round),
            Self::Attack(attack) => attack.round,
        }
    }
}

impl BattleLog {
    /// A battle in which nobody takes a turn for so long has nothing more to tell.
    const MOST_SILENT_STEPS: usize = 10_000;

    pub fn new(battle: Battle) -> Self {
        let player = Player::new(&battle, PlayMethod::RealDice, CallCache::new(&battle));
        let (dice, labels) = (TracingDice::new(RealDice(battle.streams.samples())), battle.lineups.labels());
        Self { battle, player, dice, labels, entries: VecDeque::new(), healths: Vec::new() }
    }

    pub fn noun(&self) -> &'static str {
        self.battle.noun()
    }

    /// Each unit's label and side.
    pub fn units(&self) -> impl Iterator<Item = (&String, Side)> {
        self.labels.iter().zip(self.battle.lineups.all().map(|unit| self.battle.lineups.side(unit)))
    }

    /// Begins another battle, and plays up to its first round.
    pub fn restart(&mut self) -> Result<()> {
        self.player.restart();
        self.entries.clear();
        while !self.player.state.begins_round() {
            self.step(true)?;
        }
        self.healths = self.battle.lineups.all().map(|unit| self.player.state.health(unit)).collect();
        Ok(())
    }

    /// `None` once all has been told. A script's error comes as an attack that has no outcome.
    pub fn next(&mut self) -> Option<LogEntry> {
        self.play_on();
        let (entry, changes) = self.entries.pop_front()?;
        changes.into_iter().for_each(|(unit, health)| self.healths[usize::from(unit)] = health);
        // Looking ahead shows whether this was the last.
        if !matches!(&entry, LogEntry::Attack(TracedAttack { outcome: Err(_), .. })) {
            self.play_on();
        }
        Some(entry)
    }

    pub fn next_round(&mut self) -> Option<u64> {
        self.play_on();
        self.entries.front()?.0.round()
    }

    pub fn ending(&self) -> Option<(Ending, u64)> {
        let state = &self.player.state;
        (state.is_over() && self.entries.is_empty()).then(|| (state.ending(), state.round()))
    }

    /// Passes over so many lines at most.
    pub fn skip_to_the_next_attack(&mut self, most: usize) {
        for _ in 0..most {
            if !matches!(self.entries.front(), Some((LogEntry::Line { .. }, _))) {
                return;
            }
            self.next();
        }
    }

    /// Each living unit with its health, unless they are many.
    pub fn survivors(&self) -> Option<String> {
        const MOST_NAMED: usize = 12;
        let (state, units) = (&self.player.state, self.battle.lineups.all());
        let living = Vec::from_iter(units.filter(|unit| state.health(*unit) > 0));
        let named = |unit: &u16| format!("{} {}", self.labels[usize::from(*unit)], state.health(*unit));
        (1..=MOST_NAMED).contains(&living.len()).then(|| Vec::from_iter(living.iter().map(named)).join(", "))
    }

    fn play_on(&mut self) {
        for _ in 0..Self::MOST_SILENT_STEPS {
            if !self.entries.is_empty() || self.player.state.is_over() {
                return;
            } else if let Err(error) = self.step(false) {
                let round = Some(self.player.state.round());
                let failed = TracedAttack { round, ..TracedAttack::new(Err(error), self.dice.story()) };
                self.entries.push_back((LogEntry::Attack(failed), Vec::new()));
            }
        }
    }

    fn step(&mut self, is_opening: bool) -> Result<()> {
        const MOST_CACHE_BYTES: usize = 100 << 20;
        let Self { battle, player, dice, labels, entries, .. } = self;
        let round = if is_opening { 0 } else { player.state.round() };
        let (story, changes) = (dice.shared_story(), Vec::new());
        let mut narrator = Narrator { battle, labels, story, entries, changes, round, effects: None, has_acted: false };
        let played = player.step(battle, dice, &mut narrator);
        if is_opening && played.is_ok() {
            narrator.tell_throws(None, &player.state);
        }
        player.limit_memory(battle, MOST_CACHE_BYTES);
        played.map_err(|halt| battle.refusal(halt))
    }
}

/// Puts the events of one step into words.
struct Narrator<'a> {
    battle: &'a Battle,
    labels: &'a [String],
    story: SharedStory,
    entries: &'a mut VecDeque<(LogEntry, HealthChanges)>,
    /// Those that the next entry tells.
    changes: HealthChanges,
    round: u64,
    /// Those of the attack that is being made.
    effects: Option<Vec<String>>,
    has_acted: bool,
}

impl Narrator<'_> {
    fn label(&self, unit: u16) -> &str {
        &self.labels[usize::from(unit)]
    }

    fn seconds(&self, state: &State) -> Option<f64> {
        (self.battle.order == TurnOrder::Speed && self.round > 0).then(|| state.seconds(self.battle))
    }

    fn tell(&mut self, text: String, state: &State) {
        self.has_acted = true;
        if let Some(effects) = &mut self.effects {
            return effects.push(text);
        }
        let time = self.seconds(state).map(|seconds| format!("{} s, ", significant(seconds))).unwrap_or_default();
        self.push(LogEntry::Line { round: self.round, text: format!("{time}{text}") });
    }

    fn push(&mut self, entry: LogEntry) {
        self.entries.push_back((entry, std::mem::take(&mut self.changes)));
    }

    /// Tells what was thrown or printed outside an attack.
    fn tell_throws(&mut self, unit: Option<u16>, state: &State) {
        let story = if self.effects.is_none() { self.story.take() } else { Story::default() };
        if !story.remarks.is_empty() {
            let whose = unit.map(|unit| format!("{}: ", self.label(unit))).unwrap_or_default();
            self.tell(format!("{whose}{}", story.remarks.join("; ")), state);
        }
    }

    /// They were thrown in the order of the units' numbers. A large battle's are left out.
    fn tell_initiatives(&mut self, units: &[u16], state: &State) {
        const MOST_UNITS: usize = 40;
        let throws = self.story.take().remarks;
        if units.len() > MOST_UNITS {
            return;
        }
        for (unit, throw) in BTreeSet::from_iter(units).into_iter().zip(throws) {
            if self.battle.lineups.kind(*unit).profile.initiative.is_some() {
                self.tell(format!("{}: {throw}", self.label(*unit)), state);
            }
        }
    }

    fn health_change(&self, unit: u16, before: i64, state: &State) -> String {
        let after = state.health(unit);
        let verb = if after < before { "is hurt for" } else { "is healed for" };
        let fate = if after == 0 { ": dead" } else { "" };
        format!("{} {verb} {}, health {before} → {after}{fate}", self.label(unit), after.abs_diff(before))
    }

    fn stat_change(&self, unit: u16, slot: u16, values: [Option<&Memory>; 2]) -> Option<String> {
        let name = &self.battle.traits.changeable[usize::from(slot)];
        let given = self.battle.lineups.kind(unit).table.get(name).map(|node| node.value.to_string());
        let [before, after] = values.map(|value| value.map(|value| value.to_input().to_string()).or(given.clone()));
        let change = before.as_ref().map_or("=".to_owned(), |before| format!("{before} →"));
        (before != after).then(|| format!("{}: {name} {change} {}", self.label(unit), after.unwrap_or_default()))
    }

    fn attack(
        &mut self,
        &MadeAttack { by, foe, outcome, has_blow, damage, before, .. }: &MadeAttack,
        state: &State,
    ) -> TracedAttack {
        TracedAttack {
            attacker: Some(self.label(by).to_owned()),
            target: Some(self.label(foe).to_owned()),
            damage: has_blow.then_some(damage),
            health: (before > 0).then(|| (before, state.health(foe))),
            seconds: self.seconds(state),
            round: Some(self.round),
            changes: self.effects.take().unwrap_or_default(),
            ..TracedAttack::new(Ok(outcome), self.story.take())
        }
    }
}

impl Observer for Narrator<'_> {
    fn see(&mut self, event: Event<'_>, state: &State) {
        let actor = Some(state.actor()).filter(|_| self.round > 0);
        match event {
            Event::HealthThrown(unit) => self.tell_throws(Some(unit), state),
            Event::Ordered(units) => {
                match self.battle.order {
                    TurnOrder::Initiative => self.tell_initiatives(units, state),
                    _ => self.tell_throws(None, state),
                }
                let units = Vec::from_iter(units.iter().map(|unit| self.label(*unit)));
                self.tell(format!("order of turns: {}", units.join(", ")), state);
            }
            Event::TurnEnds(unit) => {
                self.tell_throws(actor, state);
                if !self.has_acted {
                    self.tell(format!("{} does nothing", self.label(unit)), state);
                }
            }
            Event::Aimed { .. } => self.effects = Some(Vec::new()),
            Event::Attacked(attack) => {
                self.changes.push((attack.foe, state.health(attack.foe)));
                let attack = self.attack(attack, state);
                self.push(LogEntry::Attack(attack));
                self.has_acted = true;
            }
            Event::Hurt { unit, before, .. } | Event::Healed { unit, before } if state.health(unit) == before => {}
            Event::Hurt { unit, before, .. } | Event::Healed { unit, before } => {
                self.tell_throws(actor, state);
                self.changes.push((unit, state.health(unit)));
                self.tell(self.health_change(unit, before, state), state);
            }
            Event::Changed { unit, slot, before, after } => {
                if let Some(change) = self.stat_change(unit, slot, [before, after]) {
                    self.tell_throws(actor.or(Some(unit)), state);
                    self.tell(change, state);
                }
            }
        }
    }
}
