//! Dungeon Crawl Stone Soup: a to-hit roll against a roll of EV.

mod ev;

use ev::{Build, Defender, Ev};

use super::{Attack, Rule, Ruleset, Setup, Workings};
use crate::dice::{Dice, Die};
use crate::error::Result;
use crate::input::{Fields, fields, named};
use crate::outcome::Outcome;

pub const RULESET: Ruleset = Ruleset {
    name: "dcss",
    game: "Dungeon Crawl Stone Soup",
    editions: &[("wiki", "the wiki's Evasion page"), ("0.34", "the game's source")],
    default_luck: "independent",
    attacker: &[Attacker::FIELDS],
    defender: &[Defender::FIELDS, Build::FIELDS],
    assumptions: &[
        "The wiki does not say how the average of two dice or a fractional EV is rounded, so both follow the game.",
        "Gear is not checked against species or form.",
        "Not modelled: monsters' own EV modifiers, shield blocks, and versions before 0.32.",
    ],
    starter: "attacker = { to_hit = 25 }\n\
              defender = { dexterity = 15, strength = 10, dodging = 10, armour = \"leather\" }",
    build,
};

fields! {
    struct Attacker {
        /// The to-hit number; 1500 or more always hits.
        to_hit: i64 [0..],
        /// The kind of attack.
        attack: Kind = "melee",
        /// The defender cannot see the attacker: −10 EV.
        unseen: bool = false,
        /// The player attacks a monster, which takes `ev` alone. Set it on every attacker or on none.
        player: bool = false,
    }
}

named! { enum Kind { Melee = "melee", Ranged = "ranged", Beam = "beam" } }

#[derive(Clone, Copy, PartialEq)]
enum Edition {
    Wiki,
    Source,
}

const AUTOMATIC_HIT: i64 = 1500;

struct Swing {
    automatic: bool,
    /// Whether one attack in twenty is settled by a coin, whatever the dice.
    forced: bool,
    to_hit: Die,
    /// The chance that EV is rounded up.
    round_up: f64,
    /// With EV rounded down, and rounded up.
    defence: [Defence; 2],
}

enum Defence {
    Rolled(Die),
    /// EV is rolled, and that roll is then averaged.
    RolledTwice(Die),
}

fn build(setup: &Setup<'_>, workings: &mut Workings) -> Result<Box<dyn Rule>> {
    let edition = if setup.edition == "wiki" { Edition::Wiki } else { Edition::Source };
    let player = Attacker::read(setup.attackers[0])?.player;
    let ev = Ev::of(setup.defender, player, edition, workings)?;
    let swings = setup.each(workings, |attacker: Attacker, table, workings| {
        if attacker.player != player {
            return Err(table.error("player", "`player` must be the same on every attacker"));
        }
        if player && attacker.unseen {
            return Err(table.error("unseen", "`unseen` does not apply when the player attacks").help("take it out"));
        }
        let (whole, round_up) = ev.against(&attacker, workings);
        let defence = [whole, whole + 1].map(|ev| defence(ev, &attacker, edition));
        let wiki_or_monster_weapon = edition == Edition::Wiki || (!player && attacker.attack != Kind::Beam);
        let swing = Swing {
            automatic: attacker.to_hit >= AUTOMATIC_HIT,
            forced: edition == Edition::Wiki || attacker.attack != Kind::Beam,
            to_hit: Die::below(attacker.to_hit + i64::from(wiki_or_monster_weapon)),
            round_up,
            defence,
        };
        swing.describe(whole, workings);
        Ok(swing)
    })?;
    Ok(Box::new(swings))
}

fn defence(ev: i64, attacker: &Attacker, edition: Edition) -> Defence {
    match (edition, attacker.player, attacker.attack == Kind::Beam) {
        (Edition::Wiki, ..) => Defence::Rolled((Die::below(2 * ev) + Die::below(2 * ev)) / 2),
        (Edition::Source, false, false) => Defence::Rolled(averaged(2 * ev)),
        (Edition::Source, false, true) => Defence::Rolled(averaged(ev)),
        (Edition::Source, true, false) => Defence::Rolled(Die::fixed(ev)),
        (Edition::Source, true, true) => Defence::RolledTwice(Die::below(ev)),
    }
}

/// The game's `random2avg(max, 2)`.
fn averaged(max: i64) -> Die {
    (Die::below(max) + Die::below(max + 1)) / 2
}

impl Swing {
    fn describe(&self, ev: i64, workings: &mut Workings) {
        if self.automatic {
            return workings.step(format!("a to-hit of {AUTOMATIC_HIT} or more always hits"));
        }
        if self.forced {
            workings.step("2.5% of attacks miss and 2.5% hit, whatever the dice");
        }
        let defence = match &self.defence[0] {
            Defence::Rolled(die) => die.to_string(),
            Defence::RolledTwice(die) => format!("the average of two rolls under a roll of {die}"),
        };
        workings.step(format!("at EV {ev}, it hits when {} is at least {defence}", self.to_hit));
        if self.round_up > 0.0 {
            workings.step(format!("{:.0}% of attacks meet EV {} instead", self.round_up * 100.0, ev + 1));
        }
    }
}

impl Attack for Swing {
    fn roll(&self, dice: &mut dyn Dice) -> Outcome {
        if self.automatic {
            return Outcome::Hit;
        }
        if self.forced && dice.chance("forced", 0.05) {
            return Outcome::hit_if(dice.chance("forced hit", 0.5));
        }
        Outcome::hit_if(match &self.defence[usize::from(dice.chance("EV rounds up", self.round_up))] {
            Defence::Rolled(die) => dice.at_least("to-hit against EV", &self.to_hit, die),
            Defence::RolledTwice(die) => {
                let ev = dice.roll("EV", die);
                dice.at_least("to-hit against EV", &self.to_hit, &averaged(ev))
            }
        })
    }
}
