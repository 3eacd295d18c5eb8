//! Runs a call on every path of its dice, and records what it reads and what it would do, leaving the state as it is.

use std::cell::RefCell;
use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::battle::definition::Battle;
use crate::battle::effect::{Effect, Roles, SceneQuery};
use crate::battle::scene::{Backend, CallScene};
use crate::battle::state::State;
use crate::battle::values::Values;
use crate::dice::{Dice, Die, Enumerator, Halt};
use crate::model::outcome::Outcome;

/// What the paths have asked of the state, in the order of first asking, with the answers.
pub(super) type Reads = IndexMap<SceneQuery, u64, FxBuildHasher>;

/// Each distinct path, with its chance.
pub(super) type RecordedPaths<T> = IndexMap<Path<T>, f64, FxBuildHasher>;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Path<T> {
    pub effects: Vec<Effect>,
    pub end: PathEnd<T>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum PathEnd<T> {
    Returned(T),
    /// `history` has every answer and throw from the start of the call, so that it can be run up to here again.
    Struck {
        by: u16,
        foe: Option<u16>,
        history: Vec<i64>,
    },
}

pub(super) struct CallExplorer<'a> {
    pub battle: &'a Battle,
    pub state: &'a State,
    pub roles: Roles,
    pub values: &'a mut Values,
    pub reads: Reads,
    pub work: &'a mut u64,
}

impl CallExplorer<'_> {
    /// The call is first run through a `history`, whose effects were applied earlier.
    pub fn explore<T: Eq + Hash>(
        &mut self,
        history: &[i64],
        call: impl Fn(&mut CallScene<'_>, &mut dyn Dice) -> Result<T, Halt>,
    ) -> Result<RecordedPaths<T>, Halt> {
        const WORK_PER_PATH: u64 = 500;
        let play = |enumerator: &mut Enumerator| {
            let history = RefCell::new(History { answers: history.to_vec(), next: 0 });
            let (battle, roles) = (self.battle, self.roles);
            let mut recorder = Recorder { recording: self, history: &history, effects: Vec::new(), strike: None };
            let mut dice = RecordedDice { enumerator, history: &history };
            dice.spend_work(WORK_PER_PATH);
            let returned = call(&mut CallScene { battle, roles, backend: &mut recorder }, &mut dice);
            let end = match recorder.strike {
                Some((by, foe)) => PathEnd::Struck { by, foe, history: history.take().answers },
                None => PathEnd::Returned(returned?),
            };
            Ok(Path { effects: recorder.effects, end })
        };
        let mut enumerator = Enumerator::new(Enumerator::WORK);
        let paths = enumerator.explore(play, |paths: &mut RecordedPaths<T>, path, chance| {
            *paths.entry(path).or_default() += chance;
            Ok(())
        });
        *self.work += Enumerator::WORK.0 - enumerator.budget.0;
        paths
    }
}

#[derive(Default)]
struct History {
    answers: Vec<i64>,
    next: usize,
}

impl History {
    fn is_replayed(&self) -> bool {
        self.next < self.answers.len()
    }

    /// The answer that was given here before, or else a fresh one.
    fn answer(&mut self, fresh: impl FnOnce() -> i64) -> i64 {
        if !self.is_replayed() {
            self.answers.push(fresh());
        }
        self.next += 1;
        self.answers[self.next - 1]
    }
}

/// How a strike's outcome stands in a history.
pub(super) fn as_answer(outcome: Option<Outcome>) -> usize {
    outcome.map_or(0, |outcome| outcome as usize + 1)
}

struct Recorder<'a, 'b> {
    recording: &'a mut CallExplorer<'b>,
    history: &'a RefCell<History>,
    effects: Vec<Effect>,
    strike: Option<(u16, Option<u16>)>,
}

impl Recorder<'_, '_> {
    /// As the state would answer if this path's effects had been applied.
    fn read_afresh(&mut self, mut query: SceneQuery) -> u64 {
        let written = self.effects.iter().rev().find_map(|effect| match *effect {
            Effect::SetStat { who, slot, value } if query == SceneQuery::Stat(who, slot) => Some(value),
            Effect::Remember { who, value } if query == SceneQuery::Memory(who) => Some(value),
            _ => None,
        });
        if let Some(value) = written {
            return value.into();
        }
        let effects = self.effects.iter().copied();
        match &mut query {
            SceneQuery::HealthLeft { who, after, .. } => {
                *after = effects.filter(|own| own.whose_health() == Some(*who)).collect()
            }
            SceneQuery::FirstBy { after, .. } => *after = effects.filter(|own| own.whose_health().is_some()).collect(),
            _ => {}
        }
        let CallExplorer { battle, state, roles, reads, .. } = &mut *self.recording;
        *reads.entry(query).or_insert_with_key(|query| query.answer(battle, state, *roles))
    }
}

impl Backend for Recorder<'_, '_> {
    fn values(&mut self) -> &mut Values {
        self.recording.values
    }

    fn read(&mut self, query: SceneQuery, _: Roles) -> u64 {
        self.history.borrow_mut().answer(|| self.read_afresh(query) as i64) as u64
    }

    fn apply(&mut self, effect: Effect, _: Roles) {
        if !self.history.borrow().is_replayed() {
            self.effects.push(effect);
        }
    }

    /// A new strike stops the call.
    fn strike(&mut self, by: u16, foe: Option<u16>, _: &mut dyn Dice) -> Result<Option<Outcome>, Halt> {
        let mut history = self.history.borrow_mut();
        if !history.is_replayed() {
            self.strike = Some((by, foe));
            return Err(Halt::Branches);
        }
        Ok((history.answer(|| 0) as usize).checked_sub(1).map(|outcome| Outcome::ALL[outcome]))
    }
}

struct RecordedDice<'a> {
    enumerator: &'a mut Enumerator,
    history: &'a RefCell<History>,
}

impl RecordedDice<'_> {
    fn throw(&mut self, fresh: impl FnOnce(&mut Enumerator) -> i64) -> i64 {
        self.history.borrow_mut().answer(|| fresh(self.enumerator))
    }
}

impl Dice for RecordedDice<'_> {
    fn chance(&mut self, what: &str, p: f64) -> bool {
        self.throw(|dice| dice.chance(what, p).into()) == 1
    }

    fn roll(&mut self, what: &str, die: &Die) -> i64 {
        self.throw(|dice| dice.roll(what, die))
    }

    fn at_least(&mut self, what: &str, a: &Die, b: &Die) -> bool {
        self.throw(|dice| dice.at_least(what, a, b).into()) == 1
    }

    fn pool(&mut self, count: usize, die: &Die) -> Vec<i64> {
        let fresh = if self.history.borrow().is_replayed() { Vec::new() } else { self.enumerator.pool(count, die) };
        (0..count).map(|place| self.throw(|_| fresh[place])).collect()
    }

    fn pick(&mut self, shares: &[f64]) -> usize {
        self.throw(|dice| dice.pick(shares) as i64) as usize
    }

    fn spend_work(&mut self, work: u64) -> bool {
        self.enumerator.spend_work(work)
    }

    fn enter_retry_loop(&mut self) -> usize {
        if self.history.borrow().is_replayed() { 0 } else { self.enumerator.enter_retry_loop() }
    }

    fn retry(&mut self, id: usize) {
        if !self.history.borrow().is_replayed() {
            self.enumerator.retry(id);
        }
    }

    fn drop_if_negligible(&mut self) {
        self.enumerator.drop_if_negligible();
    }
}
