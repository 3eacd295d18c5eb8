//! GemStone IV: an outright evade, block or parry, then AS − DS + AvD + d100.

use super::{Attack, Rule, Ruleset, Setup, Workings};
use crate::dice::{Dice, Die};
use crate::error::Result;
use crate::input::{Chance, Field, FieldType, Fields, Named, Node, Table, Takes, Value, fields, named};
use crate::number::{exact_percent, significant};
use crate::outcome::Outcome;

pub const RULESET: Ruleset = Ruleset {
    name: "gemstone",
    game: "GemStone IV",
    editions: &[],
    default_luck: "independent",
    attacker: &[Attacker::FIELDS],
    defender: &[Defender::FIELDS],
    assumptions: &[
        "Evade DS is truncated after every operation.",
        "No formula for the outright evade is public, so it is estimated unless evade_chance is given.",
    ],
    starter: "attacker = { attack_strength = 70, avd = 30, level = 60 }\n\
              defender = { dodge_ranks = 60, agility_bonus = 20, intuition_bonus = 18, armor = \"brigandine\", \
              shield = \"medium\", stance = \"advanced\" }",
    build,
};

fields! {
    struct Attacker {
        /// The attack strength (AS).
        attack_strength: i64,
        /// The weapon's bonus against the armor (AvD).
        avd: i64 = 0,
        /// Thrown weapons and bolts are ranged too.
        attack: Kind = "melee",
        /// The attacker's level; needed unless the defender's `evade_chance` is given.
        level: Option<i64> [1..],
    }
}

fields! {
    struct Defender {
        /// Ranks in Dodging.
        dodge_ranks: i64 [0..] = 0,
        /// The Agility bonus.
        agility_bonus: i64 = 0,
        /// The Intuition bonus; a quarter of it counts.
        intuition_bonus: i64 = 0,
        /// The armor worn.
        armor: Armor = 1,
        /// A whole percent in place of the armor's own, for Armored Evasion.
        armor_hindrance: Option<Chance>,
        /// The shield's size.
        shield: Shield = "none",
        /// The stance.
        stance: Stance = "offensive",
        /// Give it with `encumbered_weight`, or neither.
        body_weight: Option<i64> [1..],
        /// The weight that encumbers.
        encumbered_weight: Option<i64> [0..],
        /// DS from the shield.
        block_ds: i64 = 0,
        /// DS from parrying.
        parry_ds: i64 = 0,
        /// DS from spells and the like.
        generic_ds: i64 = 0,
        /// The chance to evade outright. Left out, it is estimated.
        evade_chance: Option<Chance>,
        /// The chance to block outright.
        block_chance: Chance = 0,
        /// The chance to parry outright.
        parry_chance: Chance = 0,
    }
}

named! { enum Kind { Melee = "melee", Ranged = "ranged" } }
named! { enum Shield { None = "none", Small = "small", Medium = "medium", Large = "large", Tower = "tower" } }
named! {
    enum Stance { Offensive = "offensive", Advanced = "advanced", Forward = "forward", Neutral = "neutral",
        Guarded = "guarded", Defensive = "defensive" }
}

impl Shield {
    fn percent_and_size_penalty(self) -> (i64, i64) {
        match self {
            Self::None => (100, 0),
            Self::Small => (78, 0),
            Self::Medium => (70, 0),
            Self::Large => (62, 5),
            Self::Tower => (54, 10),
        }
    }
}

impl Stance {
    fn percent(self) -> i64 {
        75 + 5 * self as i64
    }
}

/// An armor sub-group (ASG): its number, and the percent of the evade base that it leaves.
#[derive(Clone, Copy, PartialEq)]
struct Group(i64, i64);

impl Named for Group {
    const NAMES: &[(&str, Self)] = &[
        ("normal_clothing", Self(1, 100)),
        ("robes", Self(2, 100)),
        ("light_leather", Self(5, 100)),
        ("full_leather", Self(6, 100)),
        ("reinforced_leather", Self(7, 98)),
        ("double_leather", Self(8, 97)),
        ("leather_breastplate", Self(9, 97)),
        ("cuirbouilli_leather", Self(10, 96)),
        ("studded_leather", Self(11, 95)),
        ("brigandine", Self(12, 94)),
        ("chain_mail", Self(13, 94)),
        ("double_chain", Self(14, 93)),
        ("augmented_chain", Self(15, 92)),
        ("chain_hauberk", Self(16, 91)),
        ("metal_breastplate", Self(17, 90)),
        ("augmented_breastplate", Self(18, 88)),
        ("half_plate", Self(19, 85)),
        ("full_plate", Self(20, 83)),
    ];
}

/// A sub-group, and whether it was given by its number.
struct Armor(Group, bool);

impl FieldType for Armor {
    fn read(node: &Node, field: &Field) -> Result<Self> {
        let Some(number) = node.value.as_number() else { return Ok(Self(Group::read(node, field)?, false)) };
        let group = Group::NAMES.iter().find(|(_, group)| group.0 as f64 == number);
        group
            .map(|(_, group)| Self(*group, true))
            .ok_or_else(|| node.mismatch(field.name, "a name or an ASG number: 1, 2, or 5 to 20"))
    }

    fn takes(field: &Field) -> Takes {
        Group::takes(field)
    }

    fn describe(field: &Field) -> String {
        format!("an ASG number (1, 2, or 5 to 20), or {}", Group::describe(field))
    }

    fn tidy(&self) -> Option<Value> {
        let Self(group, numbered) = self;
        if *numbered { group.0.tidy() } else { group.tidy() }
    }
}

/// What the defender's gear and load leave of the evade base.
struct Hindrance {
    armor: i64,
    shield: i64,
    size_penalty: i64,
    encumbered_weight: i64,
    body_weight: i64,
}

impl Hindrance {
    fn of(defender: &Defender, table: &Table) -> Result<Self> {
        let armor = defender.armor_hindrance.map_or(defender.armor.0.1 as f64, |given| significant(given.0 * 100.0));
        if armor.fract() != 0.0 {
            return Err(table.error("armor_hindrance", "`armor_hindrance` must be a whole percent, such as \"96%\""));
        }
        let (encumbered_weight, body_weight) = match (defender.encumbered_weight, defender.body_weight) {
            (Some(encumbered), Some(body)) => (encumbered, body),
            (None, None) => (0, 1),
            _ => return Err(table.place.error("give both `body_weight` and `encumbered_weight`, or neither")),
        };
        let (shield, size_penalty) = defender.shield.percent_and_size_penalty();
        Ok(Self { armor: armor as i64, shield, size_penalty, encumbered_weight, body_weight })
    }

    fn evade_ds(&self, base: i64, stance: Stance, attack: Kind, workings: &mut Workings) -> i64 {
        let mut chain = vec![base];
        let mut apply = |why: String, to: &dyn Fn(i64) -> i64| {
            let mut ds = chain[chain.len() - 1];
            workings.adjust(&why, &mut ds, to);
            chain.push(ds);
        };
        apply(format!("armor, {}%", self.armor), &|ds| ds * self.armor / 100);
        apply(format!("shield, {}%", self.shield), &|ds| ds * self.shield / 100);
        if attack == Kind::Melee && self.size_penalty > 0 {
            apply(format!("shield size, −{}", self.size_penalty), &|ds| (ds - self.size_penalty).max(0));
        }
        apply(format!("{} stance, {}%", stance.name(), stance.percent()), &|ds| ds * stance.percent() / 100);
        if attack == Kind::Ranged {
            apply("ranged, × 1.5 rounded up".to_owned(), &|ds| (3 * ds + 1) / 2);
        }
        if self.encumbered_weight > 0 {
            apply("encumbrance".to_owned(), &|ds| (ds - ds * self.encumbered_weight / self.body_weight).max(0));
        }
        workings.step(format!("Evade DS: {}", chain.iter().map(i64::to_string).collect::<Vec<_>>().join(" → ")));
        chain[chain.len() - 1]
    }

    /// About 5% for each rank a level, up to three, and less with armor, a shield or a load.
    fn estimated_evade(&self, ranks: i64, level: i64) -> f64 {
        let unburdened = (1.0 - self.encumbered_weight as f64 / self.body_weight as f64).max(0.0);
        0.05 * (ranks as f64 / level as f64).min(3.0) * (self.armor * self.shield) as f64 / 10_000.0 * unburdened
    }
}

struct Swing {
    evade: f64,
    block: f64,
    parry: f64,
    /// The lowest d100 that hits.
    needed: Die,
}

fn build(setup: &Setup<'_>, workings: &mut Workings) -> Result<Box<dyn Rule>> {
    let defender = Defender::read(setup.defender)?;
    let hindrance = Hindrance::of(&defender, setup.defender)?;
    let Defender { dodge_ranks, agility_bonus, intuition_bonus, block_ds, parry_ds, generic_ds, .. } = defender;
    let base = (dodge_ranks + agility_bonus + intuition_bonus / 4).max(0);
    workings.step(format!(
        "base: {dodge_ranks} ranks + Agility {agility_bonus} + Intuition {intuition_bonus} ÷ 4 = {base}"
    ));

    let swings = setup.each(workings, |attacker: Attacker, table, workings| {
        let evade_ds = hindrance.evade_ds(base, defender.stance, attacker.attack, workings);
        let ds = evade_ds + block_ds + parry_ds + generic_ds;
        workings.step(format!("DS: evade {evade_ds} + block {block_ds} + parry {parry_ds} + generic {generic_ds} = {ds}"));
        let evade = match (defender.evade_chance, attacker.level) {
            (Some(Chance(given)), _) => given,
            (None, Some(level)) => {
                workings.note("The outright evade chance is an estimate, as its formula is not public; give evade_chance to replace it.");
                hindrance.estimated_evade(dodge_ranks, level)
            }
            (None, None) => {
                let error = table.place.error("the attacker needs `level`, to estimate the outright evade");
                return Err(error.help("add `level`, or give the defender a measured `evade_chance`"));
            }
        };
        for (stat, value) in [("base", base as f64), ("evade_ds", evade_ds as f64), ("ds", ds as f64), ("evade_chance", evade)] {
            workings.derive(stat, value);
        }
        let (Chance(block), Chance(parry)) = (defender.block_chance, defender.parry_chance);
        let [evaded, blocked, parried] = [evade, block, parry].map(exact_percent);
        workings.step(format!("outright: {evaded} are evaded, then {blocked} blocked, then {parried} parried"));
        let Attacker { attack_strength, avd, .. } = attacker;
        let needed = 101 - (attack_strength - ds + avd);
        workings.step(format!("AS {attack_strength} − DS {ds} + AvD {avd} + d100 is above 100 on a roll of {needed} or more"));
        Ok(Swing { evade, block, parry, needed: Die::fixed(needed) })
    })?;
    Ok(Box::new(swings))
}

impl Attack for Swing {
    fn roll(&self, dice: &mut dyn Dice) -> Outcome {
        if dice.chance("evade", self.evade) {
            Outcome::Evade
        } else if dice.chance("block", self.block) {
            Outcome::Block
        } else if dice.chance("parry", self.parry) {
            Outcome::Parry
        } else {
            Outcome::hit_if(dice.at_least("d100 against the roll needed", &Die::d(100), &self.needed))
        }
    }
}
