//! Elona: statuses, Greater Evasion and crits come first, and only then accuracy against evasion.

use super::{Attack, Rule, Ruleset, Setup, Workings, refuse_both};
use crate::dice::{Dice, Die};
use crate::error::Result;
use crate::input::{Fields, fields, named};
use crate::outcome::Outcome;

pub const RULESET: Ruleset = Ruleset {
    name: "elona",
    game: "Elona",
    editions: &[("wiki", "the wiki's Evade page"), ("1.22", "the game, as translated in Elona foobar")],
    default_luck: "independent",
    attacker: &[Attacker::FIELDS],
    defender: &[Defender::FIELDS],
    assumptions: &[
        "Where the wiki's pseudocode and its prose disagree, the side that the game agrees with is followed.",
        "Not modelled: the modulo bias of the game's generator, accuracy and crit rating from skills, and Elona+.",
    ],
    starter: "attacker = { accuracy = 100, perception = 10 }\ndefender = { evasion = 50 }",
    build,
};

fields! {
    struct Attacker {
        /// The accuracy.
        accuracy: i64 [0..],
        /// Each point adds 1 in 5,000 to the chance to crit.
        perception: i64 [0..] = 0,
        /// A second chance to crit, out of 200.
        crit_rating: i64 [0..=30] = 0,
        /// The kind of attack.
        attack: Kind = "melee",
        /// The statuses in effect.
        status: Vec<Impairment>,
    }
}

fields! {
    struct Defender {
        /// The total evasion. Give this, or any of `dv`, `perception` and `evasion_skill`.
        evasion: Option<i64> [0..],
        /// The defence value.
        dv: i64 = 0,
        /// A third of it counts towards evasion.
        perception: i64 [0..] = 0,
        /// The Evasion skill.
        evasion_skill: i64 [0..] = 0,
        /// The Greater Evasion skill.
        greater_evasion: i64 [0..] = 0,
        /// The statuses in effect.
        status: Vec<Condition>,
    }
}

named! { enum Kind { Melee = "melee", Ranged = "ranged" } }
named! { enum Impairment { Blind = "blind", Confused = "confused", Dimmed = "dimmed" } }
named! { enum Condition { Dimmed = "dimmed", Asleep = "asleep", Blind = "blind" } }

struct Blow {
    dimmed: bool,
    asleep: bool,
    greater_evasion: Die,
    /// What each Greater Evasion roll must exceed to evade.
    bars: Vec<i64>,
    perception_crit: f64,
    rating_crit: f64,
    accuracy: i64,
    evasion: i64,
}

fn build(setup: &Setup<'_>, workings: &mut Workings) -> Result<Box<dyn Rule>> {
    let wiki = setup.edition == "wiki";
    let defender = Defender::read(setup.defender)?;
    refuse_both(setup.defender, "evasion", ["dv", "perception", "evasion_skill"])?;
    let evasion = evasion(&defender, wiki, workings);
    let blows = setup.each(workings, |attacker: Attacker, _, workings| {
        let accuracy = accuracy(&attacker, wiki, workings);
        workings.derive("accuracy", accuracy as f64);
        workings.derive("evasion", evasion as f64);
        let blow = Blow {
            dimmed: defender.status.contains(&Condition::Dimmed),
            asleep: defender.status.contains(&Condition::Asleep),
            greater_evasion: Die::below(defender.greater_evasion + 250),
            bars: greater_evasion_bars(accuracy, evasion, defender.greater_evasion, wiki),
            perception_crit: (attacker.perception + 50).min(5000) as f64 / 5000.0,
            rating_crit: attacker.crit_rating as f64 / 200.0,
            accuracy,
            evasion,
        };
        blow.describe(&attacker, workings);
        Ok(blow)
    })?;
    Ok(Box::new(blows))
}

fn evasion(defender: &Defender, wiki: bool, workings: &mut Workings) -> i64 {
    let mut evasion = defender.evasion.unwrap_or_else(|| {
        let Defender { perception, evasion_skill, dv, .. } = defender;
        let total = perception / 3 + evasion_skill + dv + 25;
        workings.step(format!("evasion: Perception {perception} ÷ 3 + skill {evasion_skill} + DV {dv} + 25 = {total}"));
        total
    });
    if defender.status.contains(&Condition::Dimmed) && !wiki {
        workings.adjust("dimmed, evasion", &mut evasion, |evasion| evasion / 2);
    }
    if defender.status.contains(&Condition::Blind) {
        workings.adjust("blind, evasion", &mut evasion, |evasion| evasion / 2);
    }
    evasion
}

fn accuracy(attacker: &Attacker, wiki: bool, workings: &mut Workings) -> i64 {
    let mut accuracy = attacker.accuracy;
    if attacker.status.contains(&Impairment::Blind) {
        workings.adjust("blind, accuracy", &mut accuracy, |accuracy| accuracy / 2);
    }
    if attacker.status.contains(&Impairment::Confused) || attacker.status.contains(&Impairment::Dimmed) {
        workings.adjust("confused or dimmed, accuracy", &mut accuracy, |accuracy| match attacker.attack {
            Kind::Ranged => accuracy / 5,
            Kind::Melee if wiki => accuracy * 2 / 3,
            Kind::Melee => accuracy / 3 * 2,
        });
    }
    accuracy
}

/// The wiki's first bar, where the game has 100.
const MISPRINT: i64 = 1;

fn greater_evasion_bars(accuracy: i64, evasion: i64, skill: i64, wiki: bool) -> Vec<i64> {
    let divisor = accuracy.max(1);
    let exceeds =
        |percent: i64| if wiki { 100 * evasion > percent * divisor } else { 100 * evasion / divisor > percent };
    let tiers = [(300, if wiki { MISPRINT } else { 100 }), (200, 150), (150, 200)];
    tiers.into_iter().filter(|(percent, _)| accuracy < 10 * skill && exceeds(*percent)).map(|(_, bar)| bar).collect()
}

impl Blow {
    fn describe(&self, attacker: &Attacker, workings: &mut Workings) {
        if self.dimmed {
            workings.step("the defender is dimmed: 1 attack in 4 crits");
        }
        if self.asleep {
            return workings.step("the defender is asleep: the attack hits");
        }
        for bar in &self.bars {
            workings.step(format!("Greater Evasion: evaded when {} is above {bar}", self.greater_evasion));
        }
        if self.bars.contains(&MISPRINT) {
            workings.note(
                "The wiki's first Greater Evasion roll (> 1) is very likely a misprint for the game's > 100, \
                 and can make hits 50 times rarer; compare edition 1.22.",
            );
        }
        let (perception, rating) = (attacker.perception + 50, attacker.crit_rating);
        workings.step(format!("crits: {perception} in 5,000 from Perception, then {rating} in 200 from the rating"));
        workings.step("1 in 20 misses, then 1 in 20 hits");
        workings.step(match (self.accuracy, self.evasion) {
            (..1, _) => "with no accuracy, the rest miss".to_owned(),
            (_, ..1) => "with no evasion, the rest hit".to_owned(),
            (accuracy, evasion) => format!(
                "accuracy {accuracy} against evasion {evasion}: the rest hit when {} is above {}",
                Die::below(accuracy),
                Die::below(3 * evasion / 2)
            ),
        });
    }
}

impl Attack for Blow {
    fn roll(&self, dice: &mut dyn Dice) -> Outcome {
        if self.dimmed && dice.chance("dimmed", 0.25) {
            Outcome::Crit
        } else if self.asleep {
            Outcome::Hit
        } else if self
            .bars
            .iter()
            .any(|bar| dice.at_least("Greater Evasion", &self.greater_evasion, &Die::fixed(bar + 1)))
        {
            Outcome::Evade
        } else if dice.chance("Perception crit", self.perception_crit) || dice.chance("rated crit", self.rating_crit) {
            Outcome::Crit
        } else if dice.chance("sure miss", 0.05) {
            Outcome::Miss
        } else if dice.chance("sure hit", 0.05) {
            Outcome::Hit
        } else if self.accuracy < 1 || self.evasion < 1 {
            Outcome::hit_if(self.accuracy >= 1)
        } else {
            let (evasion, accuracy) = (Die::below(3 * self.evasion / 2), Die::below(self.accuracy));
            Outcome::hit_if(!dice.at_least("evasion against accuracy", &evasion, &accuracy))
        }
    }
}
