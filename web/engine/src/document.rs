//! A scenario's text as the form reads and changes it. A change keeps the comments and the layout around it.

use serde::Deserialize;
use serde_json::{Value as Json, json};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

/// Sets the value at a path, or with `null`, takes it out. An index just past a list's end adds to it.
#[derive(Deserialize)]
pub struct Edit {
    path: Vec<Step>,
    value: Json,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Step {
    Index(usize),
    Key(String),
}

/// The largest whole number that JavaScript holds exactly. A larger one, such as a seed, goes as text.
const SAFE: u64 = (1 << 53) - 1;

/// JavaScript cannot tell 60.0 from 60, and a script can. Such a decimal goes as a table of this one key.
const DECIMAL: &str = "$decimal";

/// `None` if the text is not TOML.
pub fn read(text: &str) -> Option<Json> {
    let document: DocumentMut = text.parse().ok()?;
    Some(to_json(&document.as_item().clone().into_value().ok()?))
}

fn to_json(value: &Value) -> Json {
    match value {
        Value::String(text) => text.value().as_str().into(),
        Value::Integer(whole) if whole.value().unsigned_abs() > SAFE => whole.value().to_string().into(),
        Value::Integer(whole) => (*whole.value()).into(),
        Value::Float(number) if !number.value().is_finite() => number.value().to_string().into(),
        Value::Float(number) if number.value().fract() == 0.0 => json!({ DECIMAL: number.value() }),
        Value::Float(number) => (*number.value()).into(),
        Value::Boolean(flag) => (*flag.value()).into(),
        Value::Datetime(date) => date.value().to_string().into(),
        Value::Array(items) => items.iter().map(to_json).collect(),
        Value::InlineTable(table) => table.iter().map(|(key, value)| (key, to_json(value))).collect(),
    }
}

fn to_toml(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number.as_i64().map(Value::from).or(number.as_f64().map(Value::from))?,
        Json::String(text) => text.into(),
        Json::Array(items) => {
            let mut list = Array::from_iter(items.iter().filter_map(to_toml));
            if list.iter().all(Value::is_inline_table) && !list.is_empty() {
                list.iter_mut().for_each(|table| table.decor_mut().set_prefix("\n    "));
                list.set_trailing("\n");
                list.set_trailing_comma(true);
            }
            list.into()
        }
        Json::Object(_) if json[DECIMAL].is_number() => json[DECIMAL].as_f64()?.into(),
        Json::Object(entries) => {
            InlineTable::from_iter(entries.iter().filter_map(|(key, value)| Some((key, to_toml(value)?)))).into()
        }
    })
}

/// `None` if the text is not TOML, or a path leads through what is no table or list.
pub fn edit(text: &str, edits: &[Edit]) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    for Edit { path, value } in edits {
        in_table(document.as_table_mut(), path, to_toml(value), true)?;
    }
    Some(document.to_string())
}

/// Only a table that is not inline `takes_sections`.
fn in_table(table: &mut dyn TableLike, path: &[Step], value: Option<Value>, takes_sections: bool) -> Option<()> {
    let (Step::Key(key), rest) = path.split_first()? else { return None };
    match (table.get_mut(key), value) {
        (None, None) => {}
        (Some(_), None) if rest.is_empty() => remove(table, key),
        (Some(Item::Value(old)), Some(new)) if rest.is_empty() => replace(old, new),
        (Some(item), value) if !rest.is_empty() => in_item(item, rest, value)?,
        (_, value) if rest.is_empty() => _ = table.insert(key, Item::Value(value?)),
        (_, value) => {
            let mut item = match (key.as_str(), &rest[0]) {
                ("matchup" | "chart", Step::Index(_)) if takes_sections => Item::ArrayOfTables(ArrayOfTables::new()),
                ("sweep" | "roster", _) if takes_sections => Item::Table(Table::new()),
                (_, Step::Index(_)) => Item::Value(Array::new().into()),
                (_, Step::Key(_)) => Item::Value(InlineTable::new().into()),
            };
            in_item(&mut item, rest, value)?;
            table.insert(key, item);
        }
    }
    Some(())
}

fn in_item(item: &mut Item, path: &[Step], value: Option<Value>) -> Option<()> {
    match item {
        Item::Table(table) => in_table(table, path, value, true),
        Item::Value(inner) => in_value(inner, path, value),
        Item::ArrayOfTables(tables) => {
            let (&Step::Index(index), rest) = path.split_first()? else { return None };
            match (rest, value) {
                ([], None) if index < tables.len() => _ = tables.remove(index),
                ([], Some(Value::InlineTable(new))) => match tables.get_mut(index) {
                    Some(old) => *old = new.into_table(),
                    None => tables.push(new.into_table()),
                },
                (_, value) => in_table(tables.get_mut(index)?, rest, value, true)?,
            }
            Some(())
        }
        Item::None => None,
    }
}

fn in_value(within: &mut Value, path: &[Step], value: Option<Value>) -> Option<()> {
    match within {
        Value::InlineTable(table) => {
            let count = table.len();
            in_table(table, path, value, false)?;
            // The space before the brace belongs to the last entry, which may now be another.
            if table.len() != count && !table.is_dotted() && !table.to_string().trim().contains('\n') {
                table.fmt();
            }
        }
        Value::Array(list) => {
            let (&Step::Index(index), rest) = path.split_first()? else { return None };
            match (rest, value) {
                ([], None) if index < list.len() => _ = list.remove(index),
                ([], Some(new)) => match list.get_mut(index) {
                    Some(old) => replace(old, new),
                    None => push(list, new),
                },
                (_, value) => in_value(list.get_mut(index)?, rest, value)?,
            }
        }
        _ => return None,
    }
    Some(())
}

fn replace(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

/// In a list with a line for each item, the new one gets a line too.
fn push(list: &mut Array, new: Value) {
    let prefix = list.iter().last().and_then(|last| last.decor().prefix()?.as_str()?.rsplit_once('\n'));
    match prefix.map(|(_, indent)| format!("\n{indent}")) {
        Some(prefix) => list.push_formatted(new.decorated(prefix, "")),
        None => list.push(new),
    }
}

/// Comments above a key may be about what follows too, so they pass to the next key.
fn remove(table: &mut dyn TableLike, key: &str) {
    let above = |table: &dyn TableLike, key: &str| {
        let prefix = table.key(key).and_then(|key| key.leaf_decor().prefix()?.as_str());
        prefix.unwrap_or_default().to_owned()
    };
    let (comments, later) = (above(table, key), table.iter().skip_while(|(other, _)| *other != key).nth(1));
    if let Some(next) = later.filter(|(_, item)| comments.contains('#') && item.is_value()).map(|it| it.0.to_owned()) {
        let prefix = comments + above(table, &next).as_str();
        table.key_mut(&next).iter_mut().for_each(|key| key.leaf_decor_mut().set_prefix(prefix.as_str()));
    }
    table.remove(key);
}
