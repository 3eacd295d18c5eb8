//! The fields that attackers and defenders have in every game: names, copies, damage and health.

use crate::common::error::Result;
use crate::common::limits;
use crate::common::number::{grouped, significant};
use crate::dice::Die;
use crate::input::{Field, FieldType, Fields, Multiplier, Node, Table, Takes, Value, fields};
use crate::model::battle::Targets;
pub(crate) use crate::model::side::Side;

impl Side {
    /// The fields that tohit itself reads, beside a ruleset's or a script's own.
    pub fn common_fields(self) -> impl Iterator<Item = &'static Field> {
        let lists: &[&[Field]] = match self {
            Self::Attacker => &[Attacker::FIELDS, DamageFields::FIELDS, CritDamage::FIELDS, AttackTime::FIELDS],
            Self::Defender => &[Defender::FIELDS, Soak::FIELDS],
        };
        lists.iter().copied().flatten()
    }
}

fields! {
    pub(super) struct Attacker {
        /// A name for tables and traces.
        name: Option<String>,
        /// So many copies in a row. With 0, it is left out.
        count: i64 [0..=limits::UNITS] = 1,
        /// With order = "random", how often each copy attacks, relative to the others.
        weight: f64 [0..] = 1,
    }
}

fields! {
    pub(super) struct DamageFields {
        /// The damage of a hit.
        damage: Option<Die> [0..],
        /// A crit's damage is multiplied by this, and rounded down.
        crit_multiplier: CritMultiplier [0..] = 2,
    }
}

fields! {
    pub(super) struct Defender {
        /// A name for your own use.
        name: Option<String>,
        /// It dies at 0 or less. Dice are thrown once for each copy. A built-in ruleset needs `damage` with it.
        health: Option<Health> [1..],
        /// Healed after every attack that does not kill.
        regen: i64 [0..] = 0,
    }
}

// `crit_damage` and `soak` are read apart, since a script that names one gives it a meaning of its own.
fields! {
    pub(super) struct CritDamage {
        /// What a crit deals, in place of `damage` × `crit_multiplier`.
        crit_damage: Option<Die> [0..],
    }
}

/// `crit_damage` is what tohit read of it from the table.
pub(super) fn check_crit_damage(crit_damage: Option<&Die>, table: &Table) -> Result<()> {
    if crit_damage.is_some() && table.has("crit_multiplier") {
        let error = table.error("crit_damage", "`crit_damage` and `crit_multiplier` cannot both be given");
        return Err(error.help("keep one: `crit_damage` is all that a crit deals"));
    }
    Ok(())
}

fields! {
    pub(super) struct Soak {
        /// Taken off each blow, after a crit has raised it.
        soak: Option<Die> [0..],
    }
}

fields! {
    pub(super) struct AttackTime {
        /// How long an attack takes. Attacks follow one another.
        seconds: Option<Seconds> [0..],
    }
}

fields! {
    pub(crate) struct UnitFields {
        /// In a battle, its attacks in each of its turns.
        strikes: i64 [0..=limits::STRIKES] = 1,
        /// In a battle, it takes a turn only in the first so many rounds.
        rounds: Option<i64> [0..=limits::ROUNDS],
        /// In a battle, whom each strike is aimed at, among the living foes.
        targets: Targets = "first",
        /// Thrown once a battle; the highest goes first in every round.
        initiative: Option<Die>,
    }
}

pub(super) struct Health(pub Die);

impl FieldType for Health {
    fn read(node: &Node, field: &Field) -> Result<Self> {
        let die = Die::read(node, field)?;
        if die.high > limits::STAT && !die.has_no_top() {
            let (most, limit) = (grouped(die.high), grouped(limits::STAT));
            let error = node.place.error(format!("`health` can come to {most}, past the limit of {limit}"));
            return Err(error.help("count health and damage in larger units"));
        }
        Ok(Self(die))
    }

    fn takes(field: &Field) -> Takes {
        Die::takes(field)
    }

    fn describe(field: &Field) -> String {
        Die::describe(field)
    }
}

pub(super) struct Seconds(pub f64);

impl FieldType for Seconds {
    fn read(node: &Node, field: &Field) -> Result<Self> {
        let seconds = Some(f64::read(node, field)?).filter(|seconds| *seconds > 0.0);
        seconds.map(Self).ok_or_else(|| node.mismatch(field.name, &field.describe()))
    }

    fn takes(field: &Field) -> Takes {
        f64::takes(field)
    }

    fn describe(_: &Field) -> String {
        "a number above 0".to_owned()
    }
}

pub(super) struct CritMultiplier(pub Multiplier);

impl FieldType for CritMultiplier {
    fn read(node: &Node, field: &Field) -> Result<Self> {
        let multiplier = Multiplier::read(node, field)?;
        let factor = multiplier.factor();
        if factor >= 100.0 {
            let help = format!("for {factor}% of the damage, write {} or \"{factor}%\"", significant(factor / 100.0));
            return Err(node.mismatch(field.name, &field.describe()).help(help));
        }
        Ok(Self(multiplier))
    }

    fn takes(field: &Field) -> Takes {
        Multiplier::takes(field)
    }

    fn describe(field: &Field) -> String {
        format!("{}, and below 100", Multiplier::describe(field))
    }

    fn normalize(&self) -> Option<Value> {
        self.0.normalize()
    }
}
