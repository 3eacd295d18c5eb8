//! A case as a finite Markov machine. The fast simulator and the exact solver run on it, and know no game.

use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::case::{AttackResolver, Case, Defenders, FightState};
use crate::common::budget::Budget;
use crate::dice::{Dice, Die, Enumerator, Halt};
use crate::model::outcome::Outcome;

/// States are numbered in the order in which a fight can first reach them.
#[derive(Clone)]
pub(crate) struct Machine {
    /// The chance of starting in each of the first states.
    pub start: Vec<f64>,
    /// The moves out of each state. A state that only the last attack of a fight can reach has none.
    pub moves: Vec<Vec<Move>>,
    /// The fewest attacks that reach each state.
    pub depths: Vec<u64>,
    /// The die of each [`Blow`].
    pub blows: Vec<Die>,
    /// The defender's health in each state, if that is part of a state, and 0 after a kill. Then blows are thrown, and
    /// moves know their kills.
    pub healths: Option<Vec<i64>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Move {
    pub chance: f64,
    pub next: u32,
    pub attacker: u16,
    pub outcome: Outcome,
    pub blow: Option<Blow>,
    pub kills: bool,
}

/// A blow that can hurt, by its place in [`Machine::blows`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Blow(pub u16);

impl Blow {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The states and the blows that have been met so far.
struct MachineBuilder<'a> {
    resolver: AttackResolver<&'a Case>,
    states: IndexSet<FightState, FxBuildHasher>,
    blows: IndexSet<Die, FxBuildHasher>,
    most_states: usize,
}

/// In states of the usual size. One that holds something for each of many attackers takes more memory and more time.
fn size_of_a_state(case: &Case) -> usize {
    const ATTACKERS_THAT_FIT: usize = 8;
    let parts = if case.rule.changing_stats().is_some() { case.attackers.len() } else { case.luck_states() };
    parts.div_ceil(ATTACKERS_THAT_FIT)
}

impl MachineBuilder<'_> {
    /// Whether a state shows that health must be followed, though it is not: because `regen` has changed, or because the
    /// defender's stats are not the same all fight, so that it matters when a fresh one takes its place.
    fn lacks_health(&self, state: &FightState) -> bool {
        let is_left_out = self.resolver.case.defenders.is_some() && !self.resolver.follows_health;
        let stats = state.defenders_stats().filter(|_| is_left_out);
        stats.is_some_and(|stats| stats.get("regen").is_some() || Some(stats) != self.states[0].defenders_stats())
    }

    /// Plays one attack. The move's chance is for the enumerator to fill in.
    fn play(&mut self, mut state: FightState, dice: &mut dyn Dice) -> Result<Move, Halt> {
        let (case, attack) = (self.resolver.case, self.resolver.attack(&mut state, dice)?);
        let blow = match self.resolver.follows_health {
            true => case.strike(&attack, &mut state.defender, dice).map(Die::fixed),
            false => case.blow(&attack).map(|blow| blow.into_owned()),
        };
        let blow = blow.filter(|blow| blow.high > 0).map(|blow| u16::try_from(self.blows.insert_full(blow).0));
        let blow = blow.transpose().map_err(|_| Halt::Moves)?.map(Blow);
        // Every defender starts alike, so a state need not know how many came before.
        let kills = state.defender.kills > 0;
        if kills {
            state.forget_the_dead();
        } else if !case.heals() {
            // Nor need it know how much health there was, if none comes back.
            state.defender.full = state.defender.health;
        }
        let next =
            Some(self.states.insert_full(state).0).filter(|next| *next < self.most_states).ok_or(Halt::States)?;
        Ok(Move {
            chance: 0.0,
            next: next as u32,
            attacker: attack.attacker as u16,
            outcome: attack.result.outcome,
            blow,
            kills,
        })
    }
}

impl Machine {
    pub const MOST_STATES: usize = 250_000;
    pub const MOST_MOVES: usize = 2_000_000;

    pub fn of(case: &Case) -> Result<Self, Halt> {
        Self::reaching(case, case.attacks, Enumerator::WORK)
    }

    /// The machine of so many attacks. A smaller budget than an enumerator's own allows fewer states and moves too.
    pub fn reaching(case: &Case, attacks: u64, budget: Budget) -> Result<Self, Halt> {
        match Self::built(AttackResolver::for_machine(case, budget, false), attacks, budget)? {
            Some(machine) => Ok(machine),
            None => Self::built(AttackResolver::for_machine(case, budget, true), attacks, budget)?.ok_or(Halt::States),
        }
    }

    /// `None` if it turns out that health must be followed, and the resolver does not.
    fn built(resolver: AttackResolver<&Case>, attacks: u64, budget: Budget) -> Result<Option<Self>, Halt> {
        let (case, mut enumerator) = (resolver.case, Enumerator::new(budget));
        let allowed = |most: usize| {
            (most as u64 * budget.0.min(Enumerator::WORK.0) / Enumerator::WORK.0) as usize / size_of_a_state(case)
        };
        let starts = enumerator.explore(
            |dice| resolver.start(dice),
            |starts: &mut IndexMap<FightState, f64, FxBuildHasher>, state, chance| {
                *starts.entry(state).or_default() += chance;
                if starts.len() > allowed(Self::MOST_STATES) { Err(Halt::States) } else { Ok(()) }
            },
        )?;
        let (states, start): (_, Vec<f64>) = starts.into_iter().unzip();
        let (follows_health, mut depths) = (resolver.follows_health, vec![0; start.len()]);
        let mut builder =
            MachineBuilder { resolver, states, blows: IndexSet::default(), most_states: allowed(Self::MOST_STATES) };

        let (mut all_moves, mut room) = (Vec::new(), allowed(Self::MOST_MOVES));
        while let Some(from) = builder.states.get_index(all_moves.len()).cloned() {
            if builder.lacks_health(&from) {
                return Ok(None);
            }
            let (depth, mut moves) = (depths[all_moves.len()], Vec::new());
            if depth < attacks {
                let gather = |moves: &mut Vec<Move>, step: Move, chance| {
                    moves.push(Move { chance, ..step });
                    if moves.len() > room { Err(Halt::Moves) } else { Ok(()) }
                };
                moves = match enumerator.explore(|dice| builder.play(from.clone(), dice), gather) {
                    // Each attacker's branches were few enough once, so it is all states' that used up the budget.
                    Err(Halt::Branches) if all_moves.len() > case.attackers.len() => return Err(Halt::Moves),
                    other => other?,
                };
            }
            room -= moves.len();
            depths.resize(builder.states.len(), depth + 1);
            all_moves
                .push(merged(moves, |step| ((step.attacker, step.outcome, step.blow, step.next), &mut step.chance)));
        }
        let healths = follows_health.then(|| builder.states.iter().map(|state| state.defender.health).collect());
        Ok(Some(Self { start, moves: all_moves, depths, blows: builder.blows.into_iter().collect(), healths }))
    }

    /// The attacks for which it has every move: `u64::MAX` if no state is left out.
    pub fn reach(&self) -> u64 {
        let deepest = self.moves.iter().zip(&self.depths).next_back();
        deepest.filter(|(moves, _)| moves.is_empty()).map_or(u64::MAX, |(_, depth)| *depth)
    }

    /// The same machine, reaching so many attacks. What goes wrong out there harms no fight, so it is only `None`.
    pub fn extended_to(&self, case: &Case, attacks: u64, budget: Budget) -> Option<Cow<'_, Self>> {
        if self.reach() >= attacks {
            return Some(Cow::Borrowed(self));
        }
        Self::reaching(case, attacks, budget).ok().map(Cow::Owned)
    }

    /// One that reaches four times as far.
    pub fn extended(&self, case: &Case, budget: Budget) -> Option<Self> {
        Self::reaching(case, self.reach().max(16).saturating_mul(4), budget).ok()
    }

    /// If the machine follows their health itself, an engine has only its kills to count: each is a blow of 1.
    pub fn defenders_left_to_follow(&self, defenders: &Defenders) -> Defenders {
        match self.healths {
            Some(_) => Defenders { health: Die::fixed(1), regen: 0, ..*defenders },
            None => defenders.clone(),
        }
    }

    pub fn states(&self) -> usize {
        self.moves.len()
    }

    /// The machine, its blows aside, in a form that is equal only for equal machines.
    pub fn as_words(&self) -> Vec<u64> {
        let mut words = vec![self.start.len() as u64, self.healths.is_some().into()];
        words.extend(self.start.iter().map(|chance| chance.to_bits()));
        for moves in &self.moves {
            words.push(moves.len() as u64);
            for Move { chance, next, attacker, outcome, blow, kills } in moves {
                words.extend([
                    chance.to_bits(),
                    u64::from(*next) << 32 | u64::from(*attacker) << 8 | *outcome as u64,
                    blow.map_or(0, |blow| u64::from(blow.0) + 1) << 1 | u64::from(*kills),
                ]);
            }
        }
        words
    }

    /// Whether some attack of a fight can end this way.
    pub fn can_give(&self, outcome: Outcome) -> bool {
        self.moves.iter().flatten().any(|step| step.outcome == outcome)
    }
}

/// Sorts items by their key, and adds up the chances of those that share one.
pub(crate) fn merged<T: Copy, K: Ord>(mut items: Vec<T>, parts: impl Fn(&mut T) -> (K, &mut f64)) -> Vec<T> {
    items.sort_by_key(|item| parts(&mut item.clone()).0);
    items.dedup_by(|later, earlier| {
        let ((later_key, later), (earlier_key, earlier)) = (parts(later), parts(earlier));
        if later_key == earlier_key {
            *earlier += *later;
        }
        later_key == earlier_key
    });
    items
}
