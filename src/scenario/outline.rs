//! A matchup's values as they are given: what settings change, before formulas are worked out.

use std::sync::Arc;

use super::formulas::{FormulaTable, NAME, SideFields, set_stat};
use super::known_keys::{Keys, UNIT};
use super::luck::LuckChoice;
use super::setting::{Key, Setting, SettingKind};
use super::sides::Side;
use super::unit::{COUNT, ListedUnit, MatchupUnit};
use crate::common::error::Result;
use crate::input::{Node, Place, Table, Value};
use crate::model::side::PerSide;
use crate::script::Formula;

#[derive(Clone)]
pub(super) struct Outline {
    pub sides: PerSide<Vec<MatchupUnit>>,
    layers: Arc<Layers>,
    pub fields: Arc<PerSide<SideFields>>,
    pub vars: FormulaTable,
    pub lucks: Vec<LuckChoice>,
    /// The `luck.OPTION`s that were set, for the defender's luck.
    pub luck_options: Table,
    /// Its own keys, but for the nested ones.
    pub keys: Table,
    /// Where `order = "random"` was asked for, if it was.
    pub random_order: Option<Place>,
    /// Whether each unit's table has the fields of both roles, as in any matchup with `battle` or `duel`.
    pub is_battle: bool,
}

/// What the units are made from, each part overriding those before it.
#[derive(Clone)]
struct Layers {
    both: FormulaTable,
    /// A side that is one table lends its fields to the units of a list that takes its place.
    defaults: PerSide<FormulaTable>,
    lists: PerSide<Arc<[Arc<ListedUnit>]>>,
    /// The fields that the command line set.
    assigned: Vec<Setting>,
}

impl SideFields {
    fn of(keys: &Keys<'_>, side: Side) -> Self {
        let [own, others] = [side, side.other()].map(|side| keys.game.table_fields(side, keys.is_battle));
        let is_used = |name: &str| own.iter().any(|field| field.name == name) || keys.game.names_stat(name);
        let may_read_any = keys.game.may_read_any_stat();
        let foreign = others.iter().map(|field| field.name).filter(|name| !keys.names.bare.contains(*name));
        let is_spare = |name: &&String| !is_used(name) && (!may_read_any || others.iter().any(|it| it.name == *name));
        Self {
            checked: own.iter().filter_map(|field| keys.game.field_to_check(field, keys.is_battle)).collect(),
            spare: keys.names.bare.iter().filter(is_spare).cloned().collect(),
            foreign: foreign.filter(|name| !is_used(name)).collect(),
        }
    }
}

impl Outline {
    /// Each side is one unit with the fields of `both`, until [`Self::read_sides`].
    pub fn new(matchup: &Table, keys: &Keys<'_>, own_keys: Table, random_order: Option<Place>) -> Result<Self> {
        let empty = || FormulaTable::new(&matchup.place);
        let both = matchup.get("both").map(|both| keys.table(None, both.table("both")?.clone())).transpose()?;
        let lists = Side::BOTH.map(|_| [Arc::new(ListedUnit { row: None, own: empty() })].into());
        let layers =
            Layers { both: both.unwrap_or_else(empty), defaults: [empty(), empty()], lists, assigned: Vec::new() };
        let mut outline = Self {
            sides: Default::default(),
            layers: layers.into(),
            fields: Side::BOTH.map(|side| SideFields::of(keys, side)).into(),
            vars: keys.vars.clone(),
            lucks: keys.lucks.to_vec(),
            luck_options: Table::new(&matchup.place),
            keys: own_keys,
            random_order,
            is_battle: keys.is_battle,
        };
        outline.make_units();
        Ok(outline)
    }

    pub fn read_sides(&mut self, matchup: &Table, keys: &Keys<'_>) -> Result<()> {
        let layers = Arc::make_mut(&mut self.layers);
        for side in Side::BOTH {
            let Some(node) = matchup.get(side.name()) else { continue };
            layers.lists[side] = keys.list(side, node)?;
            if matches!(&node.value, Value::Table(table) if keys.units.is_none() || !table.has(UNIT)) {
                layers.defaults[side] = layers.lists[side][0].own.clone();
                [NAME, COUNT].into_iter().for_each(|field| layers.defaults[side].remove(field));
            }
        }
        self.make_units();
        Ok(())
    }

    fn make_units(&mut self) {
        let layers = self.layers.clone();
        for side in Side::BOTH {
            let mut defaults = layers.both.clone();
            self.fields[side].foreign.iter().for_each(|field| defaults.remove(field));
            defaults.override_with(&layers.defaults[side]);
            self.sides[side] =
                layers.lists[side].iter().map(|listed| MatchupUnit::new(defaults.clone(), listed)).collect();
        }
        layers.assigned.iter().for_each(|setting| self.apply(setting));
    }

    pub fn both(&self) -> &FormulaTable {
        &self.layers.both
    }

    /// Whether any unit of a side has a field.
    pub fn gives(&self, side: Side, field: &str) -> bool {
        self.sides[side].iter().any(|unit| unit.values.has(field))
    }

    /// The first plain value that a unit of a side has for a field.
    pub fn given(&self, side: Side, field: &str) -> Option<&Node> {
        self.sides[side].iter().find_map(|unit| unit.values.plain.get(field))
    }

    /// Each formula, with its value.
    pub fn formulas(&self) -> Result<Vec<String>> {
        let lines = |owner: &str, table: &FormulaTable, values: &Table| {
            let line = |(name, formula): &(Arc<str>, Arc<Formula>)| {
                let expression = Formula::expression(&formula.node.value)?.split_whitespace();
                Some(format!("{owner}.{name} = {} → {}", Vec::from_iter(expression).join(" "), values.get(name)?.value))
            };
            Vec::from_iter(table.formulas.iter().filter_map(line))
        };
        let vars = self.vars.clone().into_vars()?;
        let mut all = lines("vars", &self.vars, &vars);
        for side in Side::BOTH {
            for (MatchupUnit { values, .. }, number) in self.sides[side].iter().zip(1..) {
                let name = values.plain.get(NAME).map(|name| format!(".{}", name.value));
                let name = name.or_else(|| (self.sides[side].len() > 1).then(|| format!(" {number}")));
                // One that is left out may lack what its formulas read.
                let Ok(found) = values.clone().into_fields(&self.fields[side], &vars) else { continue };
                all.extend(lines(&format!("{side}{}", name.unwrap_or_default()), values, &found));
            }
        }
        Ok(all)
    }

    /// As [`Self::apply`], and to the units of any list that a case puts in a side's place too.
    pub fn assign(&mut self, setting: &Setting) {
        self.apply(setting);
        if matches!(setting.key, Key::Stat(..) | Key::OfUnit(..)) {
            Arc::make_mut(&mut self.layers).assigned.push(setting.clone());
        }
    }

    pub fn apply(&mut self, setting: &Setting) {
        let Setting { key, node, kind } = setting;
        match key {
            Key::Stat(side, field) => self.sides[*side].iter_mut().for_each(|unit| set_field(unit, field, setting)),
            Key::OfUnit(named, field) => {
                for side in named.sides() {
                    let units = self.sides[side].iter_mut().filter(|unit| unit.is_named(&named.canonical_name, field));
                    units.for_each(|unit| set_field(unit, field, setting));
                }
            }
            Key::Both(field) => {
                setting.write(&mut Arc::make_mut(&mut self.layers).both, field);
                self.make_units();
            }
            Key::Units(side) => {
                if let SettingKind::Units(list) = kind {
                    Arc::make_mut(&mut self.layers).lists[*side] = list.clone();
                }
                self.make_units();
            }
            Key::Var(name) => setting.write(&mut self.vars, name),
            Key::Luck(option) => {
                let takers = self.lucks.iter_mut().filter(|luck| luck.has_option(option));
                takers.for_each(|luck| set_stat(&mut luck.options, option, node));
                self.luck_options.set(option, node.clone());
            }
            Key::Matchup(name) => {
                let is_other_name =
                    |own: &str| *name != own && [*name, own].iter().all(|it| ["battle", "duel"].contains(it));
                self.keys.entries.retain(|entry| !is_other_name(&entry.key));
                self.keys.set(name, node.clone());
            }
        }
    }
}

pub(super) fn set_field(unit: &mut MatchupUnit, field: &str, setting: &Setting) {
    setting.write(&mut unit.values, field);
    if !matches!(setting.kind, SettingKind::Formula(_)) {
        unit.faults.retain(|(own, _)| own.as_deref() != Some(field));
    }
    // Under a roster's row, a unit still answers to the name that the matchup gave it.
    if field == NAME && !matches!(setting.kind, SettingKind::Cell) {
        unit.update_name();
    }
}
