//! Path of Exile: accuracy against evasion, then dodge, block and a crit that must be confirmed.

use libm::pow;

use super::{Attack, EvasionCheck, Rule, Ruleset, Setup, Workings, refuse_both};
use crate::dice::Dice;
use crate::error::Result;
use crate::input::{Chance, Fields, Table, fields};
use crate::number::{exact_percent, significant, trimmed};
use crate::outcome::Outcome;

pub const RULESET: Ruleset = Ruleset {
    name: "poe",
    game: "Path of Exile",
    editions: &[
        ("3.15", "the published formula"),
        ("3.6", "the older formula, capped at 95%"),
        ("3.16", "the reworked formula; blindness cuts accuracy"),
        ("poe2-0.3.1", "Path of Exile 2, with a player defending"),
    ],
    default_luck: "entropy",
    attacker: &[Attacker::FIELDS],
    defender: &[Defender::FIELDS],
    assumptions: &[
        "The percent to hit is rounded to a whole number, as in Path of Building.",
        "Blindness halves the chance after the 5% floor; the server's own order is not public.",
        "Luck governs the evasion check alone, so a dodged or blocked attack has used up its hit.",
    ],
    starter: "attacker = { accuracy = 538, crit_chance = \"5%\" }\n\
              defender = { evasion = 20_000, dodge_chance = \"20%\" }",
    build,
};

fields! {
    struct Attacker {
        /// The accuracy rating. Give this or `hit_chance`.
        accuracy: Option<f64> [1..],
        /// The chance to pass the evasion check, in place of the formula.
        hit_chance: Option<Chance>,
        /// Halves the chance to hit; from 3.16 on, takes a fifth off accuracy.
        blind: bool = false,
        /// The chance to crit, before it is confirmed against evasion.
        crit_chance: Chance = 0,
    }
}

fields! {
    struct Defender {
        /// The evasion rating; needed with `accuracy`.
        evasion: Option<f64> [0..],
        /// The chance to dodge an attack that was not evaded; capped at 75%.
        dodge_chance: Chance = 0,
        /// The chance to block an attack that was not dodged; capped at 75%.
        block_chance: Chance = 0,
    }
}

struct Edition {
    formula: &'static str,
    percent: fn(f64, f64) -> f64,
    ceiling: f64,
    /// From 3.16 on, blindness acts on accuracy, and the game has no attack dodge.
    reworked: bool,
}

impl Edition {
    fn named(name: &str) -> Self {
        let (formula, percent, ceiling, reworked): (_, fn(f64, f64) -> f64, _, _) = match name {
            "3.6" => ("100A / (A + (E/4)^0.8)", |a, e| 100.0 * a / (a + pow(e / 4.0, 0.8)), 95.0, false),
            "3.15" => ("115A / (A + (E/4)^0.8)", |a, e| 115.0 * a / (a + pow(e / 4.0, 0.8)), 100.0, false),
            "3.16" => ("125A / (A + (E/5)^0.9)", |a, e| 125.0 * a / (a + pow(e / 5.0, 0.9)), 100.0, true),
            _ => ("100 − 95E / (E + 4A)", |a, e| 100.0 - 95.0 * e / (e + 4.0 * a), 100.0, true),
        };
        Self { formula, percent, ceiling, reworked }
    }

    fn chance(&self, mut accuracy: f64, evasion: f64, blind: bool, workings: &mut Workings) -> f64 {
        if blind && self.reworked {
            workings.step(format!("blind: accuracy {accuracy} → {}", significant(accuracy * 0.8)));
            accuracy *= 0.8;
        }
        let raw = significant((self.percent)(accuracy, evasion));
        let (formula, a) = (self.formula, significant(accuracy));
        workings.step(format!("accuracy A = {a}, evasion E = {evasion}: {formula} = {}%", trimmed(raw, 3)));
        let percent = raw.round().clamp(5.0, self.ceiling);
        workings.step(format!("rounded, and kept from 5% to {}%: {percent}%", self.ceiling));
        percent / 100.0
    }
}

struct Strike {
    check: f64,
    dodge: f64,
    block: f64,
    crit: f64,
}

fn build(setup: &Setup<'_>, workings: &mut Workings) -> Result<Box<dyn Rule>> {
    let edition = Edition::named(setup.edition);
    let defender = Defender::read(setup.defender)?;
    let dodge = capped("dodge_chance", defender.dodge_chance, workings);
    let block = capped("block_chance", defender.block_chance, workings);
    if dodge > 0.0 && edition.reworked {
        workings.note("The game dropped attack dodge in 3.16; dodge_chance is applied all the same.");
    }
    if defender.evasion.is_some() && setup.attackers.iter().all(|attacker| attacker.has("hit_chance")) {
        workings.note("evasion has no effect, because hit_chance skips the formula.");
    }
    let strikes = setup.each(workings, |attacker: Attacker, table, workings| {
        let check = check_chance(&attacker, table, defender.evasion, &edition, workings)?;
        let crit = attacker.crit_chance.0;
        workings.derive("check_chance", check);
        let [passing, dodged, blocked, critting] = [check, dodge, block, crit].map(exact_percent);
        workings.step(format!("{passing} pass the evasion check; then {dodged} are dodged, then {blocked} blocked"));
        if crit > 0.0 {
            workings.step(format!("{critting} of hits would crit, and {passing} of those are confirmed"));
        }
        Ok(Strike { check, dodge, block, crit })
    })?;
    Ok(Box::new(strikes))
}

fn capped(name: &str, Chance(chance): Chance, workings: &mut Workings) -> f64 {
    const CAP: f64 = 0.75;
    if chance > CAP {
        workings.note(format!("{name} is capped at 75%, as in the game."));
    }
    chance.min(CAP)
}

fn check_chance(
    attacker: &Attacker,
    table: &Table,
    evasion: Option<f64>,
    edition: &Edition,
    workings: &mut Workings,
) -> Result<f64> {
    refuse_both(table, "hit_chance", ["accuracy"])?;
    let chance = match (attacker.hit_chance, attacker.accuracy, evasion) {
        (Some(_), ..) if attacker.blind && edition.reworked => {
            let error =
                table.error("blind", "in this edition blindness acts on accuracy, so `hit_chance` cannot be blind");
            return Err(error.help("give `accuracy` and the defender's `evasion`, or take `blind` out"));
        }
        (Some(Chance(given)), ..) => given,
        (_, Some(accuracy), Some(evasion)) => edition.chance(accuracy, evasion, attacker.blind, workings),
        (_, Some(_), None) => {
            let error = table.error("accuracy", "`accuracy` needs the defender's `evasion`");
            return Err(error.help("add such as: defender = { evasion = 20_000 }"));
        }
        (None, None, _) => return Err(table.place.error("the attacker needs `accuracy` or `hit_chance`")),
    };
    if attacker.blind && !edition.reworked {
        workings.step(format!("blind: {} → {}", exact_percent(chance), exact_percent(chance / 2.0)));
        return Ok(chance / 2.0);
    }
    Ok(chance)
}

impl Attack for Strike {
    fn roll(&self, dice: &mut dyn Dice) -> Outcome {
        if dice.chance("evasion check", self.check) { self.follow_through(dice) } else { Outcome::Evade }
    }

    fn evasion_check(&self) -> Option<&dyn EvasionCheck> {
        Some(self)
    }
}

impl EvasionCheck for Strike {
    fn chance(&self) -> f64 {
        self.check
    }

    fn follow_through(&self, dice: &mut dyn Dice) -> Outcome {
        if dice.chance("dodge", self.dodge) {
            Outcome::Dodge
        } else if dice.chance("block", self.block) {
            Outcome::Block
        } else if dice.chance("crit", self.crit) && dice.chance("confirm", self.check) {
            Outcome::Crit
        } else {
            Outcome::Hit
        }
    }
}
