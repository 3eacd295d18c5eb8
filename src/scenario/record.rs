//! A matchup as `run.json` records it.

use std::sync::Arc;

use serde_json::json;

use super::build;
use super::files::short_name;
use super::keys;
use super::known_keys::{UNIT, UNITS};
use super::luck::LuckChoice;
use super::matchup::Matchup;
use super::outline::Outline;
use super::sides::Side;
use super::single_lucks;
use super::unit::MatchupUnit;
use crate::input::{Table, Value};
use crate::metric::Condition;

impl Matchup {
    /// The matchup with every default filled in.
    pub(super) fn to_json(&self) -> serde_json::Value {
        let Outline { sides, vars, lucks, keys, is_battle, .. } = &self.outline;
        let stats = |side: Side, unit: &MatchupUnit| {
            let mut table = unit.values.written().filled(self.game.table_fields(side, *is_battle)).to_json();
            unit.listed.row.iter().for_each(|row| table[UNIT] = json!(row.name));
            table
        };
        let unless_empty = |table: Table| json!((!table.entries.is_empty()).then(|| table.to_json()));
        let luck = |(luck, label): (&LuckChoice, &Arc<str>)| luck.to_json(label);
        let with_defaults = keys::all().filter(|(_, scope)| scope.fits(*is_battle) || scope.is_inherited);
        let filled = keys.filled(with_defaults.map(|(field, _)| field)).to_json();
        let mut all = serde_json::Value::from_iter(keys::names(|_| true).map(|key| (key, filled[key].clone())));
        for key in single_lucks::KEYS {
            let named = keys.get(key).and_then(|node| self.single_lucks.get(key, node).ok());
            all[key] = json!(named.map(|luck| luck.to_json(&luck.full_label())));
        }
        all["name"] = json!(*self.name);
        all["rules"] = json!(self.game.name());
        all["edition"] = json!(build::edition(&self.game, keys));
        all["luck"] = lucks.iter().zip(&self.luck_labels).map(luck).collect();
        all["attacker"] = sides[Side::Attacker].iter().map(|unit| stats(Side::Attacker, unit)).collect();
        all["defender"] = match &sides[Side::Defender][..] {
            [only] => stats(Side::Defender, only),
            units => units.iter().map(|unit| stats(Side::Defender, unit)).collect(),
        };
        all["vars"] = unless_empty(vars.written());
        all["both"] = unless_empty(self.outline.both().written());
        all[UNITS] = json!(self.written.get(UNITS).map(|units| match &units.value {
            Value::Text(file) => short_name(file).into(),
            tables => tables.to_json(),
        }));
        all["sweep"] = self.sweep.to_json();
        all["roster"] = json!(self.written.get("roster").map(|options| options.value.to_json()));
        all["expect"] = self.targets.iter().map(Condition::to_string).collect();
        all
    }
}
