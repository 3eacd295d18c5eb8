//! The values that a scenario's files give: which units each one reaches, and which reach none.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use super::formulas::{FormulaTable, NAME};
use super::known_keys::UNIT;
use super::matchup::Matchup;
use super::sides::Side;
use crate::input::{Node, Takes};

/// A value, with the key that sets just the units that have it.
pub(crate) struct WrittenValue {
    pub key: String,
    pub node: Node,
    pub takes: Option<Takes>,
}

/// One field's value at one place.
struct FieldUsage {
    field: String,
    node: Node,
    /// The side and the name of each unit that has it.
    units: IndexSet<(Side, Option<String>)>,
    /// The first case in which one does.
    case: usize,
}

impl Matchup {
    /// The variables, and the plain values that some unit has. Those that are swept are left out.
    pub fn written_values(&self) -> Vec<WrittenValue> {
        let vars = self.outline.vars.plain.entries.iter();
        let mut found =
            Vec::from_iter(vars.map(|var| (format!("vars.{}", var.key), var.node.clone(), self.cases.start)));
        let (usages, of_both) = (self.usages(), places_in(self.outline.both()));
        let mut places = IndexMap::<_, usize>::new();
        for usage in usages.values() {
            let names = BTreeSet::from_iter(usage.units.iter().map(|(_, name)| name));
            names.into_iter().for_each(|name| *places.entry((name, &usage.field)).or_default() += 1);
        }
        for (place, FieldUsage { field, node, units, case }) in &usages {
            let (side, name) = &units[0];
            let owner = match name.as_ref().filter(|_| units.iter().all(|(_, other)| other == name)) {
                _ if of_both.contains(place) => "both".to_owned(),
                Some(own) if places[&(name, field)] == 1 => format!("{UNIT}.{own}"),
                Some(own) => format!("{side}.{own}"),
                None => side.to_string(),
            };
            found.push((format!("{owner}.{field}"), node.clone(), *case));
        }
        let settable = |(key, node, case): (String, Node, usize)| {
            let address = self.address(case, &key, &node.place).ok().filter(|own| !self.overrides_set(own))?;
            Some(WrittenValue { key, node, takes: address.accepted_values() })
        };
        found.into_iter().filter_map(settable).collect()
    }

    /// The fields of `both` and of the sides, such as `attacker.accuracy`, that something overrides in every case.
    pub fn overridden_keys(&self) -> Vec<String> {
        let sides = Side::BOTH.map(|side| self.outline.sides[side].iter().map(move |it| (side.name(), &it.listed.own)));
        let tables = [("both", self.outline.both())].into_iter().chain(sides.into_iter().flatten());
        let mut unused = IndexMap::<_, BTreeSet<_>>::new();
        for (owner, table) in tables {
            for entry in table.plain.entries.iter().filter(|entry| entry.key != NAME) {
                unused.entry(format!("{owner}.{}", entry.key)).or_default().insert(place_of(&entry.key, &entry.node));
            }
        }
        for point in 0..self.sweep.points() {
            if unused.is_empty() {
                break;
            }
            let outline = self.outline_of(point, &[]);
            let used = BTreeSet::from_iter(outline.sides.iter().flatten().flat_map(|unit| places_in(&unit.values)));
            unused.retain(|_, places| places.is_disjoint(&used));
        }
        unused.into_keys().collect()
    }

    fn usages(&self) -> IndexMap<FieldPlace, FieldUsage> {
        let mut usages = IndexMap::new();
        for case in self.cases.clone().filter(|case| self.coordinates(*case).1 == 0) {
            let outline = self.outline_of(self.coordinates(case).0, &[]);
            for (side, unit) in
                Side::BOTH.into_iter().flat_map(|side| outline.sides[side].iter().map(move |it| (side, it)))
            {
                let name = unit.values.plain.get(NAME).map(|name| name.value.to_string());
                for (field, node) in present(&unit.values) {
                    let new =
                        || FieldUsage { field: field.to_owned(), node: node.clone(), units: IndexSet::new(), case };
                    usages.entry(place_of(field, node)).or_insert_with(new).units.insert((side, name.clone()));
                }
            }
        }
        usages
    }
}

/// Several fields may be made from one cell.
type FieldPlace = (String, String);

fn place_of(field: &str, node: &Node) -> FieldPlace {
    (field.to_owned(), node.place.identity())
}

/// Each field but the name, with what a key would take the place of.
fn present(table: &FormulaTable) -> impl Iterator<Item = (&str, &Node)> {
    table.names().filter(|field| *field != NAME).filter_map(|field| Some((field, table.present(field)?)))
}

fn places_in(table: &FormulaTable) -> BTreeSet<FieldPlace> {
    present(table).map(|(field, node)| place_of(field, node)).collect()
}
