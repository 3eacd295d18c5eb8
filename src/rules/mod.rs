//! What a to-hit rule is, and what it is built from.

mod battle;
mod changes;
mod derivation;
mod distribution;
mod games;
mod memory;
mod reads;
mod scene;

use games::{dcss, elona, flat, gemstone, poe, wod};

pub(crate) use battle::{BattleRule, RuleTraits};
pub(crate) use changes::{Changes, ChangingStats, Fighter, MemoryWithStats};
pub(crate) use derivation::Derivation;
pub(crate) use distribution::{AttackDistribution, enumerate_attack};
pub(crate) use memory::Memory;
pub(crate) use reads::StatReads;
pub(crate) use scene::{BattleScene, Rank, Scene, Who};

use crate::common::error::Result;
use crate::dice::{Dice, Die, Enumerator, Halt};
use crate::input::{Field, Fields, Named, Place, Table, normalized};
use crate::model::outcome::Outcome;
use crate::model::side::Side;

pub(crate) const RULESETS: &[Ruleset] =
    &[poe::RULESET, dcss::RULESET, elona::RULESET, gemstone::RULESET, wod::RULESET, flat::RULESET];

#[derive(Debug)]
pub(crate) struct Ruleset {
    pub name: &'static str,
    pub game: &'static str,
    /// Each edition's name and what it follows. The default comes first.
    pub editions: &'static [(&'static str, &'static str)],
    /// The edition that every later version of the game still follows.
    pub current_since: Option<&'static str>,
    pub default_luck: &'static str,
    pub attacker: &'static [&'static [Field]],
    pub defender: &'static [&'static [Field]],
    /// What the model takes for granted or leaves out.
    pub assumptions: &'static [&'static str],
    /// The `attacker` and `defender` lines of a starter scenario.
    pub starter: &'static str,
    pub build: fn(&Setup<'_>, &mut Derivation) -> Result<Box<dyn Rule>>,
}

impl Ruleset {
    pub fn named(name: &str) -> Option<&'static Self> {
        RULESETS.iter().find(|ruleset| ruleset.name == normalized(name))
    }

    /// The default comes first.
    pub fn edition_names(&self) -> Vec<&'static str> {
        self.editions.iter().map(|(name, _)| *name).collect()
    }

    /// The edition that a later version of the game follows, such as `3.16` for `3.25`. `3.150` is no version.
    pub fn edition_of_version(&self, version: &str) -> Option<&'static str> {
        let edition = self.current_since?;
        match (&version_numbers(version)?[..], &version_numbers(edition)?[..]) {
            ([major, minor @ ..100, ..], [same_major, first]) if major == same_major && minor >= first => Some(edition),
            _ => None,
        }
    }
}

fn version_numbers(version: &str) -> Option<Vec<u32>> {
    version.trim().split('.').map(|number| number.parse().ok()).collect()
}

/// Declares a game's `Edition`, and the `EDITIONS` of its [`Ruleset`]. Each line is `Variant = name: what it follows`.
macro_rules! editions {
    ($($variant:ident = $name:literal: $follows:literal,)+) => {
        $crate::input::named! { enum Edition { $($variant = $name),+ } }

        const EDITIONS: &[(&str, &str)] = &[$(($name, $follows)),+];
    };
}
use editions;

/// What a rule is built from.
pub(crate) struct Setup<'a> {
    pub edition: &'a str,
    /// Whether the scenario names the edition.
    pub edition_is_given: bool,
    /// In order, copies counted.
    pub attackers: &'a [&'a Table],
    pub defender: &'a Table,
    /// Where `order = "random"` was asked for, if it was.
    pub random_order: Option<&'a Place>,
    /// The side of the scenario that attacks. In a battle, the defender does too.
    pub side: Side,
    /// Whether each table has the fields of both roles, as a battle's have.
    pub has_both_roles: bool,
    /// Whether its attacks come among those of a battle's other units.
    pub is_in_battle: bool,
}

impl Setup<'_> {
    fn edition<Edition: Named>(&self) -> Result<Edition> {
        Edition::named(self.edition, "edition", &self.defender.place)
    }

    /// Whether a defender's field may be there for the sake of its own attacks.
    fn attacks_with<Attacker: Fields>(&self, name: &str) -> bool {
        self.has_both_roles && Attacker::FIELDS.iter().any(|field| field.name == name)
    }

    /// Reads each attacker's stats and works out its attack, under its own number in the derivation.
    fn each<Stats: Fields, T>(
        &self,
        derivation: &mut Derivation,
        mut work_out: impl FnMut(Stats, &Table, &mut Derivation) -> Result<T>,
    ) -> Result<Vec<T>> {
        let attacks = self.attackers.iter().map(|table| {
            derivation.next_attacker();
            work_out(Stats::read(table)?, table, derivation)
        });
        attacks.collect()
    }
}

/// What a rule makes of an attack.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AttackResult {
    pub outcome: Outcome,
    /// The blow, of 0 or more, if the rule decides it in place of the `damage` field.
    pub dealt: Option<Die>,
}

impl From<Outcome> for AttackResult {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, dealt: None }
    }
}

/// The fields in whose place a rule's `deal` stands.
pub(crate) const DAMAGE_FIELDS: [&str; 3] = ["damage", "crit_multiplier", "crit_damage"];
/// The fields that tohit applies unless a script or a function does.
pub(crate) const OPTIONAL_FIELDS: [&str; 2] = ["soak", "crit_damage"];

/// How often a rule decides an attacker's damage itself.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Deals {
    Never,
    Perhaps,
    /// Then `damage` holds a word of the rule's own, and no dice.
    Always,
}

/// A game's rule for one matchup. Attackers are counted from 0.
pub(crate) trait Rule: Send + Sync {
    /// What the rule remembers at the start of a fight.
    fn start(&self, _dice: &mut dyn Dice) -> Result<Memory, Halt> {
        Ok(Memory::Nothing)
    }

    /// `health_left` is given only to a rule that [reads it](Self::reads_health), against a defender who has health.
    fn attack(
        &self,
        attacker: usize,
        health_left: Option<i64>,
        memory: &mut Memory,
        dice: &mut dyn Dice,
    ) -> Result<AttackResult, Halt>;

    /// Tries every branch of an attack.
    fn distribution(
        &self,
        attacker: usize,
        health_left: Option<i64>,
        memory: &Memory,
        enumerator: &mut Enumerator,
    ) -> Result<AttackDistribution, Halt> {
        enumerate_attack(enumerator, memory, |memory, dice| self.attack(attacker, health_left, memory, dice))
    }

    /// The first attacker that is known to have the same odds as this one.
    fn first_alike(&self, attacker: usize) -> usize {
        attacker
    }

    fn deals(&self, _attacker: usize) -> Deals {
        Deals::Never
    }

    /// Whether it applies a field such as `soak` itself, so that tohit must not.
    fn takes_over(&self, _field: &str) -> bool {
        false
    }

    fn reads_health(&self) -> bool {
        false
    }

    fn changing_stats(&self) -> Option<&dyn ChangingStats> {
        None
    }

    fn has_memory(&self) -> bool {
        true
    }

    /// If in a battle its memory is of the unit that is attacked, what becomes of that when a round ends.
    fn end_round(&self) -> Option<fn(&Memory) -> Memory> {
        None
    }

    /// What its author can do about a case with too many states.
    fn state_advice(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// The step that luck governs, where that is not the whole attack.
    fn evasion_check(&self, _attacker: usize) -> Option<&dyn EvasionCheck> {
        None
    }

    /// Which stats it has read so far. A built-in rule has none to tell of, as it refuses those that it does not know.
    fn reads(&self) -> StatReads {
        StatReads::default()
    }

    /// The notes that only playing the rule can show, given the keys that were never read.
    fn runtime_notes(&self, _unread: &[String]) -> Vec<String> {
        Vec::new()
    }
}

/// A first step that an attack must pass or be evaded.
pub(crate) trait EvasionCheck {
    fn chance(&self) -> f64;

    /// The rest of an attack that has passed.
    fn follow_through(&self, dice: &mut dyn Dice) -> Outcome;
}

/// An attack that remembers nothing. A list of them, one for each attacker, is a [`Rule`].
trait Roll: Send + Sync {
    fn roll(&self, dice: &mut dyn Dice) -> Outcome;

    fn evasion_check(&self) -> Option<&dyn EvasionCheck> {
        None
    }
}

impl<Attack: Roll> Rule for Vec<Attack> {
    fn attack(
        &self,
        attacker: usize,
        _: Option<i64>,
        _: &mut Memory,
        dice: &mut dyn Dice,
    ) -> Result<AttackResult, Halt> {
        Ok(self[attacker].roll(dice).into())
    }

    fn has_memory(&self) -> bool {
        false
    }

    fn evasion_check(&self, attacker: usize) -> Option<&dyn EvasionCheck> {
        self[attacker].evasion_check()
    }
}

/// Refuses a total that is given together with a stat that it would be worked out from.
fn refuse_both<'a>(table: &Table, total: &str, parts: impl IntoIterator<Item = &'a str>) -> Result<()> {
    match parts.into_iter().find(|part| table.has(total) && table.has(part)) {
        Some(part) => Err(table
            .error(part, format!("`{total}` and `{part}` cannot both be given"))
            .help(format!("give `{total}` itself, or the stats that it is worked out from"))),
        None => Ok(()),
    }
}
