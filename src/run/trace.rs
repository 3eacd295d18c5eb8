//! One fight, attack by attack.

use std::fmt;

use crate::case::{Case, Referee, State};
use crate::dice::{Narrator, RealDice, Story};
use crate::error::{Error, Result};
use crate::outcome::Outcome;
use crate::parallel::with_deep_stack;
use crate::scenario::Scenario;

/// A fight on real dice, played as its attacks are asked for.
#[non_exhaustive]
pub struct Trace {
    /// The case's number, matchup, sweep point and luck.
    pub case: String,
    /// The ruleset's edition, if it has editions.
    pub edition: Option<&'static str>,
    /// The attacks in a fight. Playing may go on past them.
    pub attacks: u64,
    /// What was thrown before the first attack.
    pub start: Story,
    referee: Referee<Box<Case>>,
    dice: Narrator,
    state: State,
    seconds: f64,
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trace").field("case", &self.case).finish_non_exhaustive()
    }
}

/// One attack of a [`Trace`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TracedAttack {
    /// Who made it, if there are several attackers.
    pub attacker: Option<String>,
    /// What was thrown.
    pub story: Story,
    /// How it ended, or why the fight cannot go on.
    pub outcome: Result<Outcome, Error>,
    /// What it dealt, if it struck a blow.
    pub damage: Option<i64>,
    /// The health of a living defender before it, and after it and the healing that follows.
    pub health: Option<(i64, i64)>,
    /// Which defender it was made on, from 1, and how many there are, if the matchup has `defenders`.
    pub defender: Option<(u32, u32)>,
    /// The time from the fight's start to this attack's end, if attacks take time.
    pub seconds: Option<f64>,
}

impl Scenario {
    /// Starts a fight of the case of this number, counted from 1.
    pub fn trace(&self, number: u64) -> Result<Trace, Error> {
        let referee = Referee::live(Box::new(self.case(self.case_index(number)?)?));
        let case = &referee.case;
        let mut dice = Narrator::new(RealDice(case.streams.samples()));
        let state = with_deep_stack(|| referee.start(&mut dice)).map_err(|halt| referee.refusal(halt))?;
        Ok(Trace {
            case: case.name.to_string(),
            edition: case.edition,
            attacks: case.attacks,
            start: dice.story(),
            referee,
            dice,
            state,
            seconds: 0.0,
        })
    }
}

impl Trace {
    /// Plays the next attack.
    pub fn attack(&mut self) -> TracedAttack {
        let played = with_deep_stack(|| self.referee.attack(&mut self.state, &mut self.dice));
        let (case, story) = (&self.referee.case, self.dice.story());
        let attack = match played {
            Ok(played) => played,
            Err(halt) => {
                let outcome = Err(self.referee.refusal(halt));
                return TracedAttack {
                    attacker: None,
                    story,
                    outcome,
                    damage: None,
                    health: None,
                    defender: None,
                    seconds: None,
                };
            }
        };
        let before = self.state.standing;
        let damage = case.strike(&attack, &mut self.state.standing, &mut self.dice.real);
        let after = self.state.standing;
        let left = if after.kills > before.kills { before.health - damage.unwrap_or(0) } else { after.health };
        let defenders = case.survival.and_then(|survival| survival.defenders).filter(|_| before.is_alive());
        self.seconds += case.seconds.as_ref().map_or(0.0, |seconds| seconds[attack.attacker]);
        TracedAttack {
            attacker: (case.attackers.len() > 1).then(|| case.attacker_name(attack.attacker)),
            story,
            outcome: Ok(attack.ruling.outcome),
            damage,
            health: before.is_alive().then_some((before.health, left)),
            defender: defenders.map(|all| (before.kills + 1, all)),
            seconds: case.seconds.as_ref().map(|_| self.seconds),
        }
    }
}
