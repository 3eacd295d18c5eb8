//! One fight, attack by attack.

use std::fmt;

use crate::case::{Case, Health, Referee, State};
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
    health: Health,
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
}

impl Scenario {
    /// Starts a fight of the case of this number, counted from 1.
    pub fn trace(&self, number: u64) -> Result<Trace, Error> {
        let referee = Referee::live(Box::new(self.case(self.case_index(number)?)?));
        let case = &referee.case;
        let mut dice = Narrator::new(RealDice(case.streams.samples()));
        let state = with_deep_stack(|| referee.start(&mut dice)).map_err(|halt| referee.refusal(halt))?;
        let health = Health::of(case.survival.as_ref());
        Ok(Trace {
            case: case.name.to_string(),
            edition: case.edition,
            attacks: case.attacks,
            start: dice.story(),
            referee,
            dice,
            state,
            health,
        })
    }
}

impl Trace {
    /// Plays the next attack.
    pub fn attack(&mut self) -> TracedAttack {
        let played = with_deep_stack(|| self.referee.attack(&mut self.state, &mut self.dice));
        let (case, story) = (&self.referee.case, self.dice.story());
        let (attacker, outcome) = match played {
            Ok(played) => played,
            Err(halt) => {
                let outcome = Err(self.referee.refusal(halt));
                return TracedAttack { attacker: None, story, outcome, damage: None, health: None };
            }
        };
        let wound = self.health.suffer(case.survival.as_ref(), attacker, outcome, &mut self.dice.real);
        TracedAttack {
            attacker: (case.attackers.len() > 1).then(|| case.attacker_name(attacker)),
            story,
            outcome: Ok(outcome),
            damage: wound.and_then(|wound| wound.damage),
            health: wound.map(|wound| (wound.before, wound.after)),
        }
    }
}
