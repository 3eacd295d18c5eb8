//! Changing one case after the scenario is loaded, as a query or a search does.

use std::sync::Arc;

use super::known_keys::Keys;
use super::matchup::Matchup;
use super::outline::Outline;
use super::setting::{Key, KeyAddress, NamedUnit, Setting, SettingKind};
use super::sides::Side;
use super::unit::MatchupUnit;
use crate::common::error::Result;
use crate::input::{Node, Place, Value};

impl Matchup {
    fn keys_of(&self, index: usize) -> Keys<'_> {
        let (_, luck) = self.coordinates(index);
        Keys {
            game: &self.game,
            lucks: &self.outline.lucks[luck..=luck],
            defender_lucks: &self.defender_lucks,
            is_battle: self.outline.is_battle,
            names: &self.read_names,
            vars: &self.outline.vars,
            units: self.units.as_ref(),
        }
    }

    /// What a key points at in a case. It is an error if the case has no such key, or takes its label from it.
    pub fn address(&self, index: usize, key: &str, place: &Place) -> Result<KeyAddress> {
        let address = self.unit_names.find(key, &self.keys_of(index), &self.outline, place)?;
        match &address.key {
            swept if self.sweep.has_column(swept) => Err(place
                .error(format!("`{key}` is swept"))
                .help("take it out of the sweep, or choose among its cases")),
            Key::OfUnit(unit, field) if !self.has_unit(index, unit, field) => {
                Err(place.error(format!("`{key}` is of another row")))
            }
            Key::Both(field) if !self.takes_from_both(self.coordinates(index).0, field) => {
                Err(place.error(format!("every unit has a `{field}` of its own")).help(set_instead(field)))
            }
            Key::Var(name) if !self.read_names.may_read_var(name) => {
                Err(place.error(format!("no formula or script reads `{name}`")))
            }
            _ => Ok(address),
        }
    }

    pub fn change(&self, index: usize, address: &KeyAddress, node: Node) -> Result<Setting> {
        self.keys_of(index).setting(address.clone(), node)
    }

    /// The rows and named units that can follow `unit`, `attacker` or `defender` in a key.
    pub fn unit_names(&self, scope: &str) -> Vec<String> {
        let side = Side::BOTH.into_iter().find(|side| side.name() == scope);
        self.unit_names.on(side).into_iter().map(str::to_owned).collect()
    }

    /// Whether such a name is that of a swept list of units, and so stands for all of them.
    pub fn is_encounter(&self, name: &str) -> bool {
        self.unit_names.is_encounter(name)
    }

    /// What a change would take the place of in a case: a value or a formula for each table that has one.
    pub fn values(&self, index: usize, KeyAddress { key, field }: &KeyAddress) -> Vec<Node> {
        let (point, luck) = self.coordinates(index);
        let outline = self.outline_of(point, &[]);
        let default =
            || field.and_then(|field| field.default).map(|it| Node::new(it(), &Place::Described("the default".into())));
        let of_units = |side: Side, field: &str, is_chosen: &dyn Fn(&MatchupUnit) -> bool| {
            let units = outline.sides[side].iter().filter(|unit| is_chosen(unit));
            Vec::from_iter(units.map(|unit| unit.values.present(field).cloned()))
        };
        let found = match key {
            Key::Stat(side, field) => of_units(*side, field, &|_| true),
            Key::OfUnit(named, field) => {
                let of_side = |side| of_units(side, field, &|unit| self.is_named(point, side, unit, named, field));
                named.sides().flat_map(of_side).collect()
            }
            Key::Both(field) => vec![outline.both().present(field).cloned()],
            Key::Units(_) => Vec::new(),
            Key::Var(name) => vec![outline.vars.present(name).cloned()],
            Key::Luck(option) => {
                vec![outline.lucks[luck].options.get(option).or_else(|| outline.luck_options.get(option)).cloned()]
            }
            Key::Matchup(name) => vec![outline.keys.get(name).cloned()],
        };
        found.into_iter().filter_map(|node| node.or_else(default)).collect()
    }

    /// Whether a sweep or a roster's column comes before a `--set` of this key, as it never does before a change.
    pub fn overrides_set(&self, address: &KeyAddress) -> bool {
        let Key::OfUnit(unit, field) = &address.key else { return self.sweep.sets(&address.key) };
        let mut sides = unit.sides().filter(|side| self.unit_names.has(*side, unit));
        self.sweep.sets(&address.key)
            || sides.any(|side| !self.unit_names.is_row(side, unit) && self.sweep.sets(&Key::Stat(side, field.clone())))
    }

    /// A notice on each `both.FIELD` that is swept or set, and that no unit takes.
    pub(super) fn notices_on_both(&self) -> impl Iterator<Item = String> {
        let is_taken = |field| (0..self.sweep.points()).any(|point| self.takes_from_both(point, field));
        self.sweep.keys().chain(&self.assigned).filter_map(move |key| match key {
            Key::Both(field) if !is_taken(field) => {
                let (name, advice) = (&self.name, set_instead(field));
                Some(format!("{key} changes no case of \"{name}\", since every unit has its own; {advice}"))
            }
            _ => None,
        })
    }

    fn takes_from_both(&self, point: usize, field: &Arc<str>) -> bool {
        const MARK: &str = "the value in `both`";
        // Such a formula overrides a cell, where the plain value in its place would not.
        if self.outline_of(point, &[]).both().formula(field).is_some() {
            return true;
        }
        let node = Node::new(MARK, &Place::Described(MARK.into()));
        let outline =
            self.outline_of(point, &[Setting { key: Key::Both(field.clone()), node, kind: SettingKind::Plain }]);
        let mut values = outline.sides.iter().flatten().filter_map(|unit| unit.values.present(field));
        values.any(|node| matches!(&node.value, Value::Text(text) if text == MARK))
    }

    fn has_unit(&self, index: usize, named: &NamedUnit, field: &str) -> bool {
        let (point, _) = self.coordinates(index);
        let is_there = |outline: &Outline| {
            named
                .sides()
                .any(|side| outline.sides[side].iter().any(|unit| self.is_named(point, side, unit, named, field)))
        };
        let has_lists = self.sweep.keys().any(|key| matches!(key, Key::Units(_)));
        if has_lists { is_there(&self.outline_of(point, &[])) } else { is_there(&self.outline) }
    }
}

fn set_instead(field: &str) -> String {
    format!("to override that, use attacker.{field}, defender.{field} or unit.NAME.{field}")
}
