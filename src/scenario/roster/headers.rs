//! What a header can stand for in one roster.

use std::collections::BTreeSet;

use super::notation::Notation;
use crate::common::error::Result;
use crate::input::{Place, Takes, Value};
use crate::model::outcome::Outcome;
use crate::scenario::address::UnitNames;
use crate::scenario::known_keys::{Keys, UNITS};
use crate::scenario::outline::Outline;
use crate::scenario::setting::{Key, KeyAddress};
use crate::scenario::sides::Side;
use crate::sheet::{header_words, spelling};

#[derive(Clone)]
pub(super) enum ColumnRole {
    Name,
    Sets(KeyAddress),
}

impl ColumnRole {
    pub fn key(&self) -> Option<&Key> {
        if let Self::Sets(address) = self { Some(&address.key) } else { None }
    }

    /// Whether it is a stat that only a script knows.
    pub fn is_scripts_own(&self) -> bool {
        matches!(self, Self::Sets(KeyAddress { key: Key::Stat(..), field: None }))
    }

    fn of_script(side: Side, name: &str) -> Self {
        Self::Sets(KeyAddress { key: Key::Stat(side, name.into()), field: None })
    }
}

pub(super) struct KnownHeaders<'a> {
    /// `None` for `rows`, which moves both sides together.
    pub side: Option<Side>,
    pub keys: &'a Keys<'a>,
    pub outline: &'a Outline,
    /// The keys of the matchup's sweep, as they are written.
    swept: Vec<String>,
    /// In [`spelling`].
    known: Vec<(String, ColumnRole)>,
    /// The names by which a script or a formula may be reading stats.
    in_script: BTreeSet<&'a str>,
    unit_names: UnitNames,
}

impl<'a> KnownHeaders<'a> {
    pub fn new(side: Option<Side>, keys: &'a Keys<'a>, outline: &'a Outline, swept: Vec<String>) -> Self {
        let (mut all, mut in_script) = (keys.all(), BTreeSet::new());
        if keys.game.ruleset().is_none() {
            let mut words = keys.game.script().map(|script| script.likely_fields()).unwrap_or_default();
            words.extend(keys.game.function().into_iter().flat_map(|function| function.names()));
            for side in Side::BOTH {
                let names =
                    outline.sides[side].iter().flat_map(|unit| unit.values.names()).chain(words.iter().copied());
                all.extend(names.map(|name| KeyAddress { key: Key::Stat(side, name.into()), field: None }));
            }
            let text = keys.game.script().map_or("", |script| &script.source.text);
            let is_returned = |name: &&str| {
                Outcome::ALL.iter().any(|outcome| outcome.name().eq_ignore_ascii_case(name))
                    && !text.contains(&format!("[\"{name}\"]"))
            };
            in_script.extend(text.split('"').filter(|name| !is_returned(name)).chain(words));
        }
        for name in &keys.names.bare {
            all.extend(Side::BOTH.map(|side| KeyAddress { key: Key::Stat(side, name.as_str().into()), field: None }));
            in_script.insert(name);
        }
        // Only attackers that come at random have a `weight`. In any other sheet, it is what the weapon weighs.
        if outline.random_order.is_none() && !in_script.contains("weight") {
            all.retain(|address| address.key.to_string() != "attacker.weight");
        }
        let headers = all.iter().flat_map(|address| {
            let whole = spelling(&address.key.to_string());
            let names = match &address.key {
                Key::Stat(own, name) if side == Some(*own) => vec![spelling(name), whole],
                Key::Units(own) if side == Some(*own) => vec![UNITS.to_owned(), whole],
                _ => Vec::from_iter(side.is_none().then_some(whole)),
            };
            names.into_iter().map(|name| (name, ColumnRole::Sets(address.clone())))
        });
        let known = [("name".to_owned(), ColumnRole::Name)].into_iter().chain(headers).collect();
        let unit_names = UnitNames::of(outline, |_| [].iter());
        Self { side, keys, outline, swept, known, in_script, unit_names }
    }

    /// What a column with this header sets: the field so spelt, and each stat by which a script may read it.
    pub fn roles(&self, header: &str) -> Vec<ColumnRole> {
        let spelt = spelling(header);
        let mut alike = self.known.iter().filter(|(known, _)| *known == spelt).map(|(_, role)| role);
        let mut roles = Vec::from_iter(alike.next().cloned());
        let written = self.side_and_stat(header).map(|(side, name)| Key::Stat(side, name.into()));
        for key in alike.filter_map(ColumnRole::key).cloned().chain(written) {
            let is_read = matches!(&key, Key::Stat(_, name) if &**name != "name" && self.is_in_script(name));
            if is_read && roles.iter().all(|role| role.key() != Some(&key)) {
                roles.push(ColumnRole::Sets(KeyAddress { key, field: None }));
            }
        }
        if roles.is_empty() && self.side.is_none() && header.contains('.') {
            let address = self.unit_names.find(header, self.keys, self.outline, &self.outline.keys.place).ok();
            roles.extend(address.filter(|it| matches!(it.key, Key::OfUnit(..) | Key::Both(_))).map(ColumnRole::Sets));
        }
        roles
    }

    /// `health`, if that is a field here and this header is the players' word for it.
    pub fn health_role(&self, header: &str) -> Option<ColumnRole> {
        let spelt = spelling(header);
        let side = ["hp", "hitpoints"].iter().find_map(|word| spelt.strip_suffix(word))?;
        self.roles(&format!("{side}health")).into_iter().next().filter(|role| !role.is_scripts_own())
    }

    /// The names under which a script that computes them may read a column: as written, and in snake case.
    pub fn computed_roles(&self, header: &str) -> Vec<ColumnRole> {
        let computes = self.keys.game.may_read_any_stat();
        let Some((side, name)) = self.side_and_stat(header).filter(|_| computes) else { return Vec::new() };
        let names = BTreeSet::from([name.to_owned(), header_words(name).join("_")]);
        let is_free =
            |name: &&String| self.keys.game.table_fields(side, self.keys.is_battle).iter().all(|it| it.name != *name);
        names.iter().filter(is_free).map(|name| ColumnRole::of_script(side, name)).collect()
    }

    fn side_and_stat<'h>(&self, header: &'h str) -> Option<(Side, &'h str)> {
        let of_side = |side: Side| Some((side, header.strip_prefix(side.name())?.strip_prefix('.')?));
        self.side.map(|side| (side, header)).or_else(|| Side::BOTH.into_iter().find_map(of_side))
    }

    /// What a key of `columns`, or of a table in a list, sets.
    pub fn named(&self, key: &str, place: &Place) -> Result<ColumnRole> {
        Ok(match self.side {
            _ if key == "name" => ColumnRole::Name,
            Some(side) => {
                let name = key.strip_prefix(side.name()).and_then(|rest| rest.strip_prefix('.')).unwrap_or(key);
                ColumnRole::Sets(self.keys.of_side(side, name, place)?)
            }
            None => ColumnRole::Sets(self.unit_names.find(key, self.keys, self.outline, place)?),
        })
    }

    /// The key of `columns` that has this role.
    pub fn name_of(&self, role: &ColumnRole) -> String {
        match role.key() {
            Some(Key::Stat(_, name)) if self.side.is_some() => name.to_string(),
            Some(Key::Units(_)) if self.side.is_some() => UNITS.to_owned(),
            Some(key) => key.to_string(),
            None => "name".to_owned(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &ColumnRole> {
        self.known.iter().map(|(_, role)| role)
    }

    pub fn is_in_script(&self, name: &str) -> bool {
        self.in_script.contains(name)
    }

    pub fn is_swept(&self, role: &ColumnRole) -> bool {
        role.key().is_some_and(|key| self.swept.iter().any(|swept| spelling(swept) == spelling(&key.to_string())))
    }

    /// The value that the matchup itself gives to a stat.
    pub fn given(&self, side: Side, name: &str) -> Option<&Value> {
        self.outline.given(side, name).map(|node| &node.value)
    }

    pub fn notation(&self, KeyAddress { key, field }: &KeyAddress) -> Notation {
        match (field, key) {
            (Some(field), _) => match field.takes() {
                _ if field.name == "seconds" => Notation::Seconds,
                Takes::Dice if ["health", "initiative"].contains(&field.name) => Notation::NumberOrDice,
                Takes::Dice => Notation::Damage,
                Takes::Whole(_) | Takes::Number(_) | Takes::Chance => Notation::Number,
                _ => Notation::Text,
            },
            (None, Key::Stat(_, name)) if self.is_thrown(name) => Notation::Damage,
            (None, Key::Stat(side, name)) => match self.given(*side, name) {
                Some(text @ Value::Text(_)) if !text.is_decimal() => Notation::Text,
                _ if &**name == "seconds" => Notation::Seconds,
                _ => Notation::Number,
            },
            (None, _) => Notation::Number,
        }
    }

    /// Whether a formula or the script makes dice of a stat, as in `dice(attacker.burn)`.
    fn is_thrown(&self, name: &str) -> bool {
        let text = self.keys.game.script().map_or("", |script| &script.source.text);
        let mut arguments = text.split("dice(").skip(1).filter_map(|rest| rest.split(')').next());
        self.keys.names.thrown.contains(name)
            || arguments
                .any(|argument| argument.ends_with(&format!(".{name}")) || argument.ends_with(&format!("[\"{name}\"]")))
    }
}
