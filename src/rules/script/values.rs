//! Values on their way in and out of a script: the stats, and its memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rhai::{Array, Dynamic, Engine, EvalAltResult, Map};

use crate::error::Result;
use crate::input::{Entry, Node, Table, Value, listed, nearest};
use crate::limits;
use crate::rules::Memory;

/// One side's table. It refuses a stat that the scenario lacks, and knows which were read.
#[derive(Clone)]
pub(super) struct Stats {
    side: &'static str,
    stats: Arc<[Stat]>,
}

struct Stat {
    name: String,
    value: Dynamic,
    read: AtomicBool,
}

impl Stats {
    pub fn new(side: &'static str, table: &Table, own: &[&str]) -> Result<Self> {
        let stat = |Entry { key, node, .. }: &Entry| {
            Ok(Stat { name: key.clone(), value: from_input(key, node)?, read: own.contains(&key.as_str()).into() })
        };
        Ok(Self { side, stats: table.entries.iter().map(stat).collect::<Result<_>>()? })
    }

    fn find(&self, name: &str) -> Option<&Stat> {
        self.stats.iter().find(|stat| stat.name == name)
    }

    fn get(&mut self, name: &str) -> Result<Dynamic, Box<EvalAltResult>> {
        let Some(stat) = self.find(name) else {
            let names: Vec<&str> = self.stats.iter().map(|stat| stat.name.as_str()).collect();
            let help = match nearest(name, names.iter().copied()) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None if names.is_empty() => format!("set {}.{name}", self.side),
                None => format!("it has {}", listed(&names, "and")),
            };
            return Err(format!("the scenario's {} has no `{name}`; {help}", self.side).into());
        };
        // Writing every time would make the threads fight over the cache line.
        if !stat.read.load(Ordering::Relaxed) {
            stat.read.store(true, Ordering::Relaxed);
        }
        Ok(stat.value.clone())
    }
}

pub(super) fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Stats>("stats")
        .register_indexer_get(Stats::get)
        .register_fn("contains", |stats: &mut Stats, name: &str| stats.find(name).is_some())
        .register_indexer_set(|stats: &mut Stats, name: &str, _: Dynamic| -> Result<(), Box<EvalAltResult>> {
            Err(format!("{}.{name} cannot be changed; keep what changes during a fight in `this`", stats.side).into())
        });
    // Rhai would quietly call text neither less nor more than any number, so a mistyped stat would pass.
    for symbol in ["<", "<=", ">", ">="] {
        engine
            .register_fn(symbol, |text: &str, _: i64| not_a_number(text))
            .register_fn(symbol, |text: &str, _: f64| not_a_number(text))
            .register_fn(symbol, |_: i64, text: &str| not_a_number(text))
            .register_fn(symbol, |_: f64, text: &str| not_a_number(text));
    }
}

fn not_a_number(text: &str) -> Result<bool, Box<EvalAltResult>> {
    Err(format!("the text \"{text}\" is compared with a number; give that stat as a number, without quotes").into())
}

/// A note for each stat that was read from none of the tables.
pub(super) fn unread(tables: &[Stats]) -> Vec<String> {
    let mut read = indexmap::IndexMap::new();
    for (side, stat) in tables.iter().flat_map(|table| table.stats.iter().map(|stat| (table.side, stat))) {
        *read.entry((side, &stat.name)).or_insert(false) |= stat.read.load(Ordering::Relaxed);
    }
    let unread = read.into_iter().filter(|(_, read)| !read);
    unread.map(|((side, name), _)| never_read(&format!("{side}.{name}"))).collect()
}

pub(crate) fn never_read(key: &str) -> String {
    format!("The script never read {key}; is it misspelt?")
}

/// A key that an attack added to `this`, and the key already there that it looks like.
pub(super) fn misspelt_key<'a>(before: &'a Memory, after: &'a Memory) -> Option<(&'a str, &'a str)> {
    let (Memory::Map(before), Memory::Map(after)) = (before, after) else { return None };
    let known = || before.iter().map(|(key, _)| &**key);
    let added =
        after.iter().take_while(|_| after.len() > before.len()).filter(|(key, _)| known().all(|known| known != &**key));
    // Numbered keys differ by a character on purpose.
    added.filter(|(key, _)| !key.contains(char::is_numeric)).find_map(|(key, _)| Some((&**key, nearest(key, known())?)))
}

fn from_input(name: &str, node: &Node) -> Result<Dynamic> {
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

pub(super) fn from_memory(memory: &Memory) -> Dynamic {
    match memory {
        Memory::Nothing => Dynamic::UNIT,
        Memory::Flag(flag) => (*flag).into(),
        Memory::Whole(whole) => (*whole).into(),
        Memory::Decimal(bits) => f64::from_bits(*bits).into(),
        Memory::Text(text) => (&**text).into(),
        Memory::List(items) => items.iter().map(from_memory).collect::<Array>().into(),
        Memory::Map(entries) => {
            entries.iter().map(|(key, value)| ((&**key).into(), from_memory(value))).collect::<Map>().into()
        }
    }
}

pub(super) fn to_memory(this: &Dynamic) -> Result<Memory, String> {
    convert(this, 0, &mut 0)
}

fn convert(value: &Dynamic, depth: usize, items: &mut usize) -> Result<Memory, String> {
    *items += 1;
    if depth > limits::NESTING || *items > limits::SCRIPT_ITEMS {
        return Err(format!(
            "`this` is past its limit of {} values, nested {} deep",
            limits::SCRIPT_ITEMS,
            limits::NESTING
        ));
    }
    let mut inner = |value: &Dynamic| convert(value, depth + 1, items);
    Ok(if let Ok(whole) = value.as_int() {
        Memory::Whole(whole)
    } else if let Ok(map) = value.as_map_ref() {
        Memory::Map(
            map.iter().map(|(key, value)| Ok((key.as_str().into(), inner(value)?))).collect::<Result<_, String>>()?,
        )
    } else if let Ok(flag) = value.as_bool() {
        Memory::Flag(flag)
    } else if let Ok(decimal) = value.as_float() {
        // Adding 0 turns -0 into 0, which is the same value.
        Memory::Decimal((decimal + 0.0).to_bits())
    } else if let Ok(text) = value.as_immutable_string_ref() {
        Memory::Text(text.as_str().into())
    } else if let Ok(array) = value.as_array_ref() {
        Memory::List(array.iter().map(inner).collect::<Result<_, _>>()?)
    } else if value.is_unit() {
        Memory::Nothing
    } else {
        return Err("`this` can hold only numbers, booleans, strings, arrays and maps; throw a die before keeping it"
            .to_owned());
    })
}
