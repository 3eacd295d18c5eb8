//! Sweep keys and their values: what sweeps, rosters, `--set` and `solve` change in a matchup.

use std::fmt;
use std::sync::Arc;

use super::game::Game;
use super::luck::LuckChoice;
use super::matchup::Length;
use super::sides::Side;
use crate::error::Result;
use crate::figures::Label;
use crate::input::{Field, Node, Place, Table, Value, unknown};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Stat(Side, Arc<str>),
    Luck(&'static str),
    Edition,
    Attacks,
}

/// Something that can be set, and the field that checks its values, if there is one.
#[derive(Clone, Debug)]
pub(super) struct Key {
    pub target: Target,
    pub field: Option<&'static Field>,
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stat(side, name) => write!(f, "{side}.{name}"),
            Self::Luck(option) => write!(f, "luck.{option}"),
            Self::Edition => f.write_str("edition"),
            Self::Attacks => f.write_str("attacks"),
        }
    }
}

/// A checked value for a key, in its one spelling.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(super) target: Target,
    pub(super) node: Node,
}

impl Setting {
    pub fn label(&self) -> Label {
        match (&self.target, &self.node.value, self.node.value.as_percent()) {
            (_, _, Some(chance)) => Label::Chance(chance),
            (Target::Edition, value, _) | (_, value @ (Value::Text(_) | Value::Flag(_)), _) => {
                Label::Text(value.to_string().into())
            }
            (_, value, _) => value.as_number().map_or_else(|| Label::Text(format!("[{value}]").into()), Label::Number),
        }
    }
}

/// The keys that one matchup has.
pub(super) struct Keys<'a> {
    pub game: &'a Game,
    pub lucks: &'a [LuckChoice],
}

impl Keys<'_> {
    pub const GROUPS: &'static [&'static str] = &["attacker", "defender", "luck"];

    /// A script has further keys, which only running it can show.
    pub fn all(&self) -> Vec<Key> {
        let stats = Side::BOTH.into_iter().flat_map(|side| self.game.fields(side).map(move |field| (side, field)));
        let stats = stats.map(|(side, field)| (Target::Stat(side, field.name.into()), Some(field)));
        let options = self.lucks.iter().flat_map(|luck| luck.kind.options);
        let options = options.map(|option| (Target::Luck(option.name), Some(option)));
        let edition = self.game.editions().take(1).map(|_| (Target::Edition, None));
        let all = stats.chain(options).chain(edition).chain([(Target::Attacks, Some(Length::attacks_field()))]);
        all.map(|(target, field)| Key { target, field }).collect()
    }

    pub fn stat(&self, side: Side, name: &str, place: &Place) -> Result<Key> {
        let field = self.game.field(side, name, place)?;
        Ok(Key { target: Target::Stat(side, field.map_or(name, |field| field.name).into()), field })
    }

    pub fn find(&self, text: &str, place: &Place) -> Result<Key> {
        for side in Side::BOTH {
            if let Some(name) = text.strip_prefix(side.name()).and_then(|rest| rest.strip_prefix('.')) {
                return self.stat(side, name, place);
            }
        }
        let all = self.all();
        let names: Vec<String> = all.iter().map(|key| key.target.to_string()).collect();
        if let Some(found) = names.iter().position(|name| name == text) {
            return Ok(all[found].clone());
        }
        let error = unknown("key", text, names.iter().map(String::as_str), place);
        Err(match text.split_once('.') {
            Some(("luck", _)) => error.note("an option needs a luck that has it; `tohit rules` lists them"),
            _ if text == "luck" => error.help("name several in the matchup's `luck`, or with --luck"),
            _ if ["fights", "seed"].contains(&text) => {
                error.help(format!("set `{text}` in the file, or with --{text}"))
            }
            _ => error.note("the keys are attacker.FIELD, defender.FIELD, luck.OPTION, edition and attacks"),
        })
    }

    pub fn setting(&self, Key { target, field }: Key, node: Node) -> Result<Setting> {
        let value = match field {
            Some(field) => field.tidy(&node)?,
            None if target == Target::Edition => self.game.edition(&node)?.into(),
            None => node.value,
        };
        Ok(Setting { target, node: Node { value, place: node.place } })
    }
}

/// The parts of a matchup that settings change.
pub(super) struct Draft {
    pub attackers: Vec<Table>,
    pub defender: Table,
    pub lucks: Vec<LuckChoice>,
    pub edition: Option<Node>,
    /// `fights` and `attacks`.
    pub length: Table,
}

impl Draft {
    /// A copy for one case.
    pub fn with_one_luck(&self, luck: usize) -> Self {
        Self {
            attackers: self.attackers.clone(),
            defender: self.defender.clone(),
            lucks: vec![self.lucks[luck].clone()],
            edition: self.edition.clone(),
            length: self.length.clone(),
        }
    }

    pub fn apply(&mut self, Setting { target, node }: &Setting) {
        match target {
            Target::Stat(Side::Attacker, name) => {
                self.attackers.iter_mut().for_each(|attacker| set_stat(attacker, name, node));
            }
            Target::Stat(Side::Defender, name) => set_stat(&mut self.defender, name, node),
            Target::Luck(option) => self.lucks.iter_mut().for_each(|luck| luck.set(option, node)),
            Target::Edition => self.edition = Some(node.clone()),
            Target::Attacks => self.length.set("attacks", node.clone()),
        }
    }

    pub fn tables(&self, side: Side) -> &[Table] {
        match side {
            Side::Attacker => &self.attackers,
            Side::Defender => std::slice::from_ref(&self.defender),
        }
    }
}

/// A stat that the matchup gives as a decimal stays one, since a script divides whole numbers differently.
fn set_stat(table: &mut Table, name: &str, Node { value, place }: &Node) {
    let is_decimal = table.get(name).is_some_and(|given| given.value.is_decimal());
    table.set(name, Node::new(if is_decimal { value.clone().into_decimal() } else { value.clone() }, place));
}
