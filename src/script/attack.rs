//! A call of `attack`, in a one-way fight or a battle: its outcome and its blow, and the stats that it left unread.

use rhai::Dynamic;

use super::Script;
use super::runtime::battle::NEEDS_A_BATTLE;
use super::runtime::damage::{ATTACK, AttackContext};
use super::runtime::scene::{self, Function};
use super::runtime::stats::Stats;
use super::runtime::{ValueKind, number_in};
use crate::common::error::Result;
use crate::dice::{Dice, Die, Halt};
use crate::input::{Table, unknown};
use crate::model::outcome::Outcome;
use crate::model::side::{PerSide, Side};
use crate::rules::{AttackResult, DAMAGE_FIELDS, Deals, Memory, Scene};

impl Script {
    pub(super) fn attack(
        &self,
        sides: [&Stats; 2],
        memory: &mut Memory,
        scene: &mut dyn Scene,
        dice: &mut dyn Dice,
    ) -> Result<AttackResult, Halt> {
        scene::run(Function::Attack, scene, || {
            let mut context = AttackContext::default();
            let returned =
                ATTACK.set(&mut context, || self.call_on("attack", sides.map(Stats::clone), memory, dice))?;
            let outcome = self.outcome(&returned)?;
            let doubled = (context.doubles_dice && outcome == Outcome::Crit).then(|| doubled_damage(sides[0]));
            Ok(AttackResult { outcome, dealt: context.dealt.or(doubled.flatten()) })
        })
    }

    /// For a one-way fight.
    pub(super) fn refuse_turn(&self) -> Result<()> {
        self.turn.as_ref().map_or(Ok(()), |_| Err(self.place_of("fn turn").error(format!("`turn` {NEEDS_A_BATTLE}"))))
    }

    /// A unit's stats, with those counted as read that the script need not read. tohit reads `own_fields` itself.
    pub(super) fn stats(&self, side: Side, table: &Table, own_fields: &[&str]) -> Result<Stats> {
        let applied = own_fields.iter().copied().filter(|field| !(self.deals && DAMAGE_FIELDS.contains(field)));
        // A script that makes up names is given every column of a roster.
        let cells = table.entries.iter().filter(|entry| entry.node.place.is_in_row());
        let spare = cells.filter(|_| self.computes_stat_names()).map(|entry| entry.key.as_str());
        Stats::new(side.name(), table, &Vec::from_iter(applied.chain(spare)))
    }

    pub(super) fn deals_for(&self, attacker: &Stats) -> Deals {
        let doubles = self.doubles_dice && doubled_damage(&attacker.unread_copy()).is_some();
        if self.deals || doubles { Deals::Perhaps } else { Deals::Never }
    }

    /// Counts as read the fields from which tohit makes this attack's blow.
    pub(super) fn read_damage_fields(&self, attacker: &Stats, result: &AttackResult) {
        if !self.deals || result.dealt.is_some() || !result.outcome.lands() {
            return;
        }
        let is_crit = result.outcome == Outcome::Crit;
        if is_crit && !self.takes_over("crit_damage") && attacker.read("crit_damage").is_some() {
            return;
        }
        attacker.read("damage");
        if is_crit {
            attacker.read("crit_multiplier");
        }
    }

    fn outcome(&self, returned: &Dynamic) -> Result<Outcome> {
        let Ok(name) = returned.as_immutable_string_ref() else {
            let message =
                format!("`attack` must return an outcome's name, but gave {}", ValueKind::of(returned).noun());
            return Err(self
                .place_of("fn attack")
                .error(message)
                .help("end every path with such as \"hit\" or \"miss\""));
        };
        let known = Outcome::ALL.into_iter().find(|outcome| outcome.name().eq_ignore_ascii_case(&name));
        let place = || self.place_of(&format!("\"{}\"", *name));
        known.ok_or_else(|| unknown("outcome", &name, Outcome::listed().map(Outcome::name), &place()))
    }
}

/// The blow of a crit after `double_dice`, unless the attacker says what its crits deal.
fn doubled_damage(attacker: &Stats) -> Option<Die> {
    if attacker.current("crit_damage").or(attacker.current("crit_multiplier")).is_some() {
        return None;
    }
    let damage = attacker.current("damage")?.to_string();
    let die = number_in(&damage).map(|number| Die::fixed(number as i64)).or_else(|| Die::thrown_twice(&damage).ok());
    die.map(Die::at_least_zero)
}

/// `own_fields` are those that tohit reads of each side.
pub(super) fn unread_note(key: &str, own_fields: &PerSide<Vec<&'static str>>) -> String {
    let (side, name) = key.split_once('.').unwrap_or_default();
    let owners = Side::BOTH.into_iter().zip(own_fields).filter(|(_, own)| own.contains(&name));
    let owners = Vec::from_iter(owners.map(|(owner, _)| owner.name()));
    let reason = match owners.first() {
        Some(_) if owners.contains(&side) => "what it gives to `deal` takes its place.".to_owned(),
        Some(owner) => format!("did you mean {owner}.{name}?"),
        None => "is it misspelt?".to_owned(),
    };
    format!("The script never read {key}; {reason}")
}
