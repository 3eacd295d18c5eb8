//! World of Darkness: a pool of d10s, less a Defense that wears down over the turn.

use super::{Memory, Rule, Ruleset, Setup, Workings, refuse_both};
use crate::dice::{Dice, Die, Halt};
use crate::error::Result;
use crate::input::{Fields, Table, fields, named};
use crate::outcome::Outcome;

pub const RULESET: Ruleset = Ruleset {
    name: "wod",
    game: "World of Darkness (the Storytelling system, first edition)",
    editions: &[],
    default_luck: "independent",
    attacker: &[Attacker::FIELDS],
    defender: &[Defender::FIELDS],
    assumptions: &[
        "One pass through the attackers is one turn.",
        "Not modelled: the action that a dodge costs, and successes as damage.",
    ],
    starter: "attacker = { pool = 7, count = 3 }\ndefender = { defense = 3, armor = 1, dodge = true }",
    build,
};

fields! {
    struct Attacker {
        /// The dice before Defense and armor.
        pool: i64 [0..=500],
        /// The kind of attack.
        attack: Kind = "melee",
        /// Defense applies to a firearm only at close range.
        close_range: bool = false,
        /// A die that shows this or more adds a die.
        again: i64 [8..=10] = 10,
        /// Each failed die of the first throw is thrown once more.
        rote: bool = false,
    }
}

fields! {
    struct Defender {
        /// Defense. Give this, or `dexterity` and `wits`.
        defense: Option<i64> [0..],
        /// The lower of Dexterity and Wits is Defense.
        dexterity: Option<i64> [0..],
        /// See `dexterity`.
        wits: Option<i64> [0..],
        /// Dice taken off every attack.
        armor: i64 [0..] = 0,
        /// Takes the place of `armor` against firearms. Left out, it equals `armor`.
        ballistic_armor: Option<i64> [0..],
        /// Dodging doubles Defense.
        dodge: bool = false,
        /// The attacks of each turn that go by before the dodge begins.
        dodge_after: i64 [0..] = 0,
        /// With that merit, the dots in Brawl, which a dodge adds in place of doubling.
        brawling_dodge: Option<i64> [0..],
        /// With that merit, the dots in Weaponry, likewise.
        weaponry_dodge: Option<i64> [0..],
        /// The points in hand; one is spent each turn for +2.
        willpower: i64 [0..] = 0,
        /// Which attack of the turn the point is spent on.
        willpower_against: i64 [1..] = 1,
    }
}

named! { enum Kind { Melee = "melee", Thrown = "thrown", Firearm = "firearm" } }

const WILLPOWER_BONUS: i64 = 2;

/// The rule's memory is the Willpower left.
struct Turn {
    willpower: i64,
    attacks: Vec<Strike>,
}

struct Strike {
    /// `None` is a chance die.
    pool: Option<Die>,
    /// The pool against a point of Willpower, if this is the attack that draws one.
    resisted: Option<Option<Die>>,
}

fn build(setup: &Setup<'_>, workings: &mut Workings) -> Result<Box<dyn Rule>> {
    if let Some(place) = setup.random_order {
        let error = place.error("`wod` attackers cannot come in random order");
        return Err(error
            .note("one pass through them is a turn, over which Defense wears down")
            .help("take `order` out"));
    }
    if setup.attackers.iter().any(|attacker| attacker.has("damage")) {
        workings.note("Damage is rolled as given; the game's successes as damage are not modelled.");
    }
    let defender = Defender::read(setup.defender)?;
    let defense = defense(&defender, setup.defender, workings)?;
    let dodging = defense + defender.brawling_dodge.max(defender.weaponry_dodge).unwrap_or(defense);
    let (mut gone_by, mut worn) = (0, 0);
    let attacks = setup.each(workings, |attacker: Attacker, _, workings| {
        let firearm = attacker.attack == Kind::Firearm;
        let applies = !firearm || attacker.close_range;
        let mut defence = if applies { defense } else { 0 };
        if !applies {
            workings.step("Defense does not apply to a firearm beyond close range");
        } else {
            if defender.dodge && gone_by >= defender.dodge_after {
                workings.adjust("dodging, Defense", &mut defence, |_| dodging);
            }
            if worn > 0 {
                workings.adjust("earlier attacks this turn, Defense", &mut defence, |defence| (defence - worn).max(0));
            }
            worn += 1;
        }
        gone_by += 1;

        let armor = defender.ballistic_armor.filter(|_| firearm).unwrap_or(defender.armor);
        let dice_left = |defence: i64| (attacker.pool - defence - armor).max(0);
        let pool = |dice: i64| (dice > 0).then(|| Die::successes(dice as u64, 10, 8, attacker.again, attacker.rote));
        let mut strike = Strike { pool: pool(dice_left(defence)), resisted: None };
        if applies && defender.willpower > 0 && gone_by == defender.willpower_against {
            workings.adjust("Willpower, while it lasts, Defense", &mut defence, |defence| defence + WILLPOWER_BONUS);
            strike.resisted = Some(pool(dice_left(defence)));
        }
        let dice = dice_left(defence);
        workings.derive("defense", defence as f64);
        workings.derive("dice", dice as f64);
        workings.step(format!(
            "pool {} − Defense {defence} − armor {armor} leaves {}",
            attacker.pool,
            match dice {
                0 => "a chance die: only a 10 succeeds, and a 1 is a fumble".to_owned(),
                _ => format!(
                    "{dice}: each succeeds on 8 or more, {}-again{}",
                    attacker.again,
                    if attacker.rote { ", rote" } else { "" }
                ),
            }
        ));
        Ok(strike)
    })?;
    if defender.willpower > 0 && attacks.iter().all(|strike| strike.resisted.is_none()) {
        workings.note("No Willpower is spent: willpower_against names no attack that Defense applies to.");
    }
    Ok(Box::new(Turn { willpower: defender.willpower, attacks }))
}

fn defense(defender: &Defender, table: &Table, workings: &mut Workings) -> Result<i64> {
    refuse_both(table, "defense", ["dexterity", "wits"])?;
    match (defender.defense, defender.dexterity, defender.wits) {
        (Some(defense), ..) => Ok(defense),
        (_, Some(dexterity), Some(wits)) => {
            workings.step(format!("Defense: the lower of Dexterity {dexterity} and Wits {wits}"));
            Ok(dexterity.min(wits))
        }
        _ => Err(table.place.error("the defender needs `defense`, or both `dexterity` and `wits`")),
    }
}

impl Rule for Turn {
    fn start(&self, _: &mut dyn Dice) -> Result<Memory, Halt> {
        Ok(Memory::Whole(self.willpower))
    }

    fn attack(&self, attacker: usize, memory: &mut Memory, dice: &mut dyn Dice) -> Result<Outcome, Halt> {
        let strike = &self.attacks[attacker];
        let pool = match (&strike.resisted, memory) {
            (Some(resisted), Memory::Whole(willpower @ 1..)) => {
                *willpower -= 1;
                dice.remark(format_args!("Willpower spent"));
                resisted
            }
            _ => &strike.pool,
        };
        let successes = match pool {
            Some(pool) => dice.roll("successes", pool),
            None => match dice.roll("chance die", &Die::d(10)) {
                1 => return Ok(Outcome::Fumble),
                10 => 1 + dice.roll("further successes", &Die::successes(1, 10, 10, 10, false)),
                _ => 0,
            },
        };
        Ok(match successes {
            0 => Outcome::Miss,
            1..5 => Outcome::Hit,
            _ => Outcome::Crit,
        })
    }
}
