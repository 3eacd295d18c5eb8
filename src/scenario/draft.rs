//! One case's plain values: its formulas worked out, its sides counted, and its scripts given their variables.

use super::formulas::SideFields;
use super::game::Game;
use super::keys::{self, MatchupKeys};
use super::known_keys::too_many_units;
use super::luck::LuckChoice;
use super::outline::Outline;
use super::sides::{Attacker, Side, UnitFields};
use super::single_lucks::SingleLucks;
use super::unit::{COUNT, MatchupUnit};
use crate::common::error::{Error, Result};
use crate::common::limits;
use crate::input::{Fields, Node, Place, Table};
use crate::model::side::PerSide;

pub(super) struct Draft {
    pub game: Game,
    sides: PerSide<Vec<Table>>,
    pub luck: LuckChoice,
    /// With the options that `luck.OPTION` gave it. Without one, the defender's side has the attacker's luck.
    pub defender_luck: Option<LuckChoice>,
    pub crit_luck: Option<LuckChoice>,
    /// The matchup's own keys, but for the nested ones.
    pub keys: Table,
    /// Where `order = "random"` was asked for, if it was.
    pub random_order: Option<Place>,
    /// Whether each table has the fields of both roles. So it has under `battle = false` too.
    pub is_battle: bool,
}

impl Draft {
    /// `outline` has all of the case's settings applied, and `luck` is the place of its luck there.
    pub fn of(outline: Outline, luck: usize, game: &Game, single_lucks: &SingleLucks) -> Result<Self> {
        let Outline { sides, fields, vars, lucks, luck_options, keys, random_order, is_battle, .. } = outline;
        let (vars, [attackers, defenders]) = (vars.into_vars()?, sides);
        let single = |key| keys.get(key).map(|node| single_lucks.get(key, node)?.with_vars(&vars)).transpose();
        let tables = |units, side: Side| tables(units, side, &fields[side], &vars);
        let mut draft = Self {
            game: game.with_vars(&vars)?,
            sides: [tables(attackers, Side::Attacker)?, tables(defenders, Side::Defender)?],
            luck: lucks[luck].clone().with_vars(&vars)?,
            defender_luck: single("defender_luck")?.map(|luck| luck.with_defaults(&luck_options)),
            crit_luck: single("crit_luck")?,
            keys,
            random_order,
            is_battle,
        };
        match is_battle && MatchupKeys::read(&draft.keys)?.battle().is_some() {
            true => draft.check_duel()?,
            false => draft.make_one_way()?,
        }
        Ok(draft)
    }

    /// A side's tables in order, each standing for its `count` of units. There is at least one, and no count is 0.
    pub fn tables(&self, side: Side) -> &[Table] {
        &self.sides[side]
    }

    /// All that the case is built from, but for the text of its scripts.
    pub fn fingerprint(&self) -> String {
        let lucks = || [Some(&self.luck), self.defender_luck.as_ref(), self.crit_luck.as_ref()];
        let scripts = lucks().into_iter().flatten().filter_map(LuckChoice::script).chain(self.game.script());
        let parts = serde_json::json!([
            self.sides.each_ref().map(|tables| Vec::from_iter(tables.iter().map(Table::to_json))),
            self.keys.to_json(),
            self.is_battle,
            lucks().map(|luck| luck.map(|luck| luck.to_json(""))),
            Vec::from_iter(scripts.map(|script| &script.vars.values)),
        ]);
        parts.to_string()
    }

    fn check_duel(&self) -> Result<()> {
        for side in Side::BOTH.into_iter().filter(|_| self.keys.has("duel")) {
            let message = || format!("a duel is one against one, and there are several {side}s");
            match self.tables(side) {
                [table] if count(table)? > 1 => return Err(keys::needs_battle(table.error(COUNT, message()))),
                [_, second, ..] => return Err(keys::needs_battle(second.place.error(message()))),
                _ => {}
            }
        }
        Ok(())
    }

    /// Of a battle's tables, a unit that takes no turn makes no attack, and a defender's copies come in a row.
    fn make_one_way(&mut self) -> Result<()> {
        let [attackers, defenders] = &mut self.sides;
        if let Some(second) = defenders.get(1) {
            let error = second.place.error("a one-way fight has one kind of defender, and this is a second");
            return Err(error.help(match self.is_battle {
                true => "to attack them all unopposed, keep the battle, and set defender.rounds=0",
                false => "to fight them all at once, give the matchup battle = true",
            }));
        } else if !self.is_battle {
            return Ok(());
        }
        let first = attackers[0].place_of("rounds").clone();
        attackers.retain(|table| !UnitFields::read(table).is_ok_and(|unit| unit.rounds == Some(0)));
        if attackers.is_empty() {
            let error = first.error("no attacker takes a turn, so a one-way fight has no attacks");
            return Err(error.help("give one of them `rounds` above 0, or leave that out"));
        }
        if let copies @ 2.. = count(&defenders[0])?
            && !self.keys.has("defenders")
        {
            self.keys.set("defenders", Node::new(copies, defenders[0].place_of(COUNT)));
        }
        Ok(())
    }
}

fn count(table: &Table) -> Result<i64> {
    if table.has(COUNT) { Ok(Attacker::read(table)?.count) } else { Ok(1) }
}

fn tables(units: Vec<MatchupUnit>, side: Side, fields: &SideFields, vars: &Table) -> Result<Vec<Table>> {
    let has_copies = fields.checked.iter().any(|field| field.name == COUNT);
    let (mut tables, mut total, mut left_out) = (Vec::new(), 0, None);
    for MatchupUnit { values, faults, .. } in units {
        let is_absent = values.formula(COUNT).is_none() && has_copies && count(&values.plain)? == 0;
        if is_absent {
            left_out = Some(values.plain);
            continue;
        } else if let Some((_, fault)) = faults.into_iter().next() {
            return Err(fault);
        }
        let name = values.plain.get("name").filter(|_| !values.formulas.is_empty()).map(|name| name.value.clone());
        let of_unit = |error: Error| match &name {
            Some(name) => error.note(format!("for the {side} {name}")),
            None => error.note(format!("for the {side}")),
        };
        let mut table = values.into_fields(fields, vars).map_err(of_unit)?;
        table.entries.retain(|entry| !fields.spare.contains(&entry.key));
        let copies = if has_copies { count(&table)? } else { 1 };
        total += copies;
        match copies {
            _ if total > limits::UNITS => return Err(too_many_units(side, table.place_of(COUNT))),
            0 => left_out = Some(table),
            _ => tables.push(table),
        }
    }
    match left_out.filter(|_| tables.is_empty()) {
        Some(table) => Err(table
            .place_of(COUNT)
            .error(format!("the {side}'s side is empty, since every `count` there is 0"))
            .help("keep at least one unit on each side")),
        None => Ok(tables),
    }
}
