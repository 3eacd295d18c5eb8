//! A unit's stats, as a script reads and changes them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rhai::{Dynamic, Engine};

use super::scene::{self, Function};
use super::value_kind::{Fallible, ValueKind};
use crate::common::error::Result;
use crate::input::{Entry, Named, Node, Table, Value, listed, nearest};
use crate::model::battle::Targets;
use crate::rules::{StatReads, Who};
use crate::script::this;

/// The stats that no script can change.
pub const FIXED: [&str; 3] = ["name", "count", "health"];

/// A unit's table as it was given; the scene holds what has changed. It refuses a stat that the scenario lacks, and knows
/// which were read.
#[derive(Clone)]
pub struct Stats {
    pub side: &'static str,
    /// A luck's options are nobody's.
    pub who: Option<Who>,
    stats: Arc<[ScriptStat]>,
}

struct ScriptStat {
    name: String,
    value: Dynamic,
    read: AtomicBool,
}

impl Stats {
    /// What stands in place of a side for a luck script's options.
    pub const OPTIONS: &str = "options";

    /// `own` are the fields that tohit reads itself, so that the script need not.
    pub fn new(side: &'static str, table: &Table, own: &[&str]) -> Result<Self> {
        let stat = |Entry { key, node, .. }: &Entry| {
            let is_read = own.contains(&key.as_str()) || table.read_by_formulas.contains(key);
            Ok(ScriptStat { name: key.clone(), value: from_input(key, node)?, read: is_read.into() })
        };
        Ok(Self { side, who: None, stats: table.entries.iter().map(stat).collect::<Result<_>>()? })
    }

    pub fn of(&self, who: Who) -> Self {
        Self { who: Some(who), ..self.clone() }
    }

    /// Each stat with its value and its kind.
    pub fn described(&self) -> impl Iterator<Item = String> {
        self.stats
            .iter()
            .map(|ScriptStat { name, value, .. }| format!("{name} = {value:?}, {}", ValueKind::of(value).noun()))
    }

    pub fn unread(&self) -> impl Iterator<Item = &str> {
        self.stats.iter().filter(|stat| !stat.read.load(Relaxed)).map(|stat| stat.name.as_str())
    }

    /// The same stats, with none read yet.
    pub fn unread_copy(&self) -> Self {
        let copy =
            |stat: &ScriptStat| ScriptStat { name: stat.name.clone(), value: stat.value.clone(), read: false.into() };
        Self { stats: self.stats.iter().map(copy).collect(), ..*self }
    }

    /// Whether a script that has read these would have read the same from the others.
    pub fn holds_for(&self, other: &Self) -> bool {
        let is_same = |(own, other): (&ScriptStat, &ScriptStat)| {
            own.name == other.name
                && (!own.read.load(Relaxed) || format!("{:?}", own.value) == format!("{:?}", other.value))
        };
        self.stats.len() == other.stats.len() && self.stats.iter().zip(other.stats.iter()).all(is_same)
    }

    pub fn read_as(&self, other: &Self) {
        other.stats.iter().filter(|stat| stat.read.load(Relaxed)).for_each(|stat| _ = self.read(&stat.name));
    }

    /// Gives a stat as it was given, and records that it was read.
    pub fn read(&self, name: &str) -> Option<&Dynamic> {
        let stat = self.stats.iter().find(|stat| stat.name == name)?;
        // Writing every time would make the threads fight over the cache line.
        if !stat.read.load(Relaxed) {
            stat.read.store(true, Relaxed);
        }
        Some(&stat.value)
    }

    /// Gives a stat as it stands.
    pub fn current(&self, name: &str) -> Option<Dynamic> {
        let given = self.read(name);
        let changed = self.who.and_then(|who| {
            scene::with(|scene| match scene.slot_of(name) {
                Some(slot) => scene.stat(who, slot).as_ref().map(this::from_memory),
                None if name == "health" => scene.health(who).map(Dynamic::from_int),
                None => None,
            })?
        });
        changed.or_else(|| given.cloned())
    }

    fn get(&mut self, name: &str) -> Fallible<Dynamic> {
        let default = || default_of(name).filter(|_| self.who.is_some());
        self.current(name).or_else(default).ok_or_else(|| self.missing(name).into())
    }

    fn missing(&self, name: &str) -> String {
        let (side, names) = (self.side, Vec::from_iter(self.stats.iter().map(|stat| stat.name.as_str())));
        let optional = format!("if it is optional, test `\"{name}\" in {side}` first");
        let (owner, give) = match side {
            Self::OPTIONS => ("luck", format!("give it after the script's name, as in ({name}=1)")),
            _ => (side, format!("set {side}.{name}")),
        };
        let help = match nearest(name, names.iter().copied()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if names.is_empty() => format!("{give}, or {optional}"),
            None => format!("it has {}; {optional}", listed(&names, "and")),
        };
        let unit = self.read("name").map(Dynamic::to_string).filter(|unit| self.who.is_some() && !unit.is_empty());
        let unit = unit.map(|unit| format!(" {unit}")).unwrap_or_default();
        format!("the scenario's {owner}{unit} has no `{name}`; {help}")
    }

    fn set(&mut self, name: &str, value: Dynamic) -> Fallible<()> {
        let slot = scene::with(|scene| scene.slot_of(name)).flatten();
        let Some((who, slot)) = self.who.zip(slot) else { return self.refuse_change(name, &value) };
        let given = self.stats.iter().find(|stat| stat.name == name).map(|stat| this::to_memory(&stat.value));
        if given.is_none() && scene::running() != Some(Function::Enter) && self.current(name).is_none() {
            let remedy = match nearest(name, self.stats.iter().map(|stat| stat.name.as_str())) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!("give it in the scenario, or in `fn enter(unit) {{ unit.{name} = 0; }}`"),
            };
            return Err(format!("this unit has no `{name}` to change; {remedy}").into());
        }
        let value = this::to_memory(&value).map_err(|problem| format!("a stat {problem}"))?;
        let change = Some(value).filter(|value| given.and_then(Result::ok).as_ref() != Some(value));
        scene::with(|scene| scene.set_stat(who, slot, change)).unwrap_or(Ok(())).map_err(Into::into)
    }

    /// Rhai writes a stat back after any method, even `attacker.status.len()`, so only a change is refused.
    fn refuse_change(&self, name: &str, value: &Dynamic) -> Fallible<()> {
        let current = self.current(name);
        if current.clone().or_else(|| default_of(name)).is_some_and(|stat| format!("{stat:?}") == format!("{value:?}"))
        {
            return Ok(());
        }
        Err(match name {
            _ if self.who.is_none() => format!("{}.{name} cannot be changed; keep what changes in `this`", self.side),
            "health" => "`health` is the full amount, and cannot be changed; use hurt(unit, n) or heal(unit, n)".into(),
            _ if FIXED.contains(&name) => format!("`{name}` cannot be changed"),
            _ if current.is_none() && scene::running() != Some(Function::Enter) => self.missing(name),
            _ => format!("`{name}` cannot be changed in this way; write it out, as in `unit.{name} = 1`"),
        }
        .into())
    }
}

/// What a unit that was not given one of these reads as, so that a battle's script also runs in a one-way fight.
fn default_of(name: &str) -> Option<Dynamic> {
    match name {
        "name" => Some("".into()),
        "strikes" => Some(Dynamic::from_int(1)),
        "targets" => Some(Targets::First.name().into()),
        _ => None,
    }
}

pub fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Stats>("stats")
        .register_indexer_get(Stats::get)
        .register_indexer_set(Stats::set)
        .register_fn("contains", |stats: &mut Stats, name: &str| stats.current(name).is_some())
        // Rhai gives every value a property of this name.
        .register_get("tag", |stats: &mut Stats| stats.get("tag"))
        .register_set("tag", |stats: &mut Stats, value: Dynamic| stats.set("tag", value))
        .register_set("tag", |stats: &mut Stats, value: i64| stats.set("tag", value.into()));
}

pub fn reads<'a>(tables: impl Iterator<Item = &'a Stats>) -> StatReads {
    let of_table = |table: &'a Stats| table.stats.iter().map(|stat| (table.side, &*stat.name, stat.read.load(Relaxed)));
    tables.flat_map(of_table).collect()
}

pub fn from_input(name: &str, node: &Node) -> Result<Dynamic> {
    Ok(match &node.value {
        Value::Flag(flag) => (*flag).into(),
        Value::Whole(whole) => (*whole).into(),
        Value::Decimal(decimal) if decimal.is_finite() => (*decimal).into(),
        Value::Decimal(_) => return Err(node.mismatch(name, "a finite number")),
        Value::Text(text) => node.value.as_percent().map_or_else(|| text.as_str().into(), Dynamic::from_float),
        Value::List(items) => {
            Dynamic::from_array(items.iter().map(|item| from_input(name, item)).collect::<Result<_>>()?)
        }
        Value::Table(table) => {
            let entries =
                table.entries.iter().map(|entry| Ok((entry.key.as_str().into(), from_input(name, &entry.node)?)));
            Dynamic::from_map(entries.collect::<Result<_>>()?)
        }
    })
}
