//! One tree of values for scenario files, roster cells and arguments.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Place, Source, toml_error, unknown};
use crate::common::error::{Error, Result};
use crate::common::limits;

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Flag(bool),
    Whole(i64),
    Decimal(f64),
    Text(String),
    List(Vec<Node>),
    Table(Table),
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub value: Value,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub entries: Vec<Entry>,
    pub place: Place,
    /// The keys that formulas have read, so that a script need not.
    pub read_by_formulas: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: String,
    /// Where the key stands.
    pub place: Place,
    pub node: Node,
}

impl Value {
    /// Reads text that has no quotes to mark its type: a cell or an argument.
    pub fn typed(text: &str) -> Self {
        let text = text.trim();
        let digits = text.replace('\u{2212}', "-").replace('_', "");
        if let Ok(whole) = digits.parse() {
            Self::Whole(whole)
        } else if let Some(number) = digits.parse::<f64>().ok().filter(|number| number.is_finite()) {
            Self::number(number)
        } else {
            text.to_lowercase().parse().map_or_else(|_| Self::Text(text.to_owned()), Self::Flag)
        }
    }

    /// Whole where it can be, so that `17.0` is 17.
    pub fn number(number: f64) -> Self {
        if number.fract() == 0.0 && number.abs() < 9e15 { Self::Whole(number as i64) } else { Self::Decimal(number) }
    }

    /// The number, even one in quotes.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Whole(whole) => Some(*whole as f64),
            Self::Decimal(decimal) => Some(*decimal),
            Self::Text(text) => match Self::typed(text) {
                Self::Text(_) => None,
                typed => typed.as_number(),
            },
            _ => None,
        }
    }

    /// The fraction that text such as `"20%"` stands for.
    pub fn as_percent(&self) -> Option<f64> {
        let Self::Text(text) = self else { return None };
        let percent = Self::typed(&text.trim().strip_suffix('%')?.replace(',', ".")).as_number()?;
        // Moving the point in the text gives the float nearest to the decimal, which dividing does not.
        format!("{percent}e-2").parse().ok()
    }

    pub fn as_number_or_percent(&self) -> Option<f64> {
        self.as_number().or_else(|| self.as_percent())
    }

    /// The fraction that text such as `"4/6"` stands for.
    pub fn as_ratio(&self) -> Option<f64> {
        let Self::Text(text) = self else { return None };
        let (part, whole) = text.split_once('/')?;
        let ratio = Self::typed(part).as_number()? / Self::typed(whole).as_number().filter(|whole| *whole > 0.0)?;
        Some(ratio).filter(|ratio| ratio.is_finite())
    }

    pub fn is_decimal(&self) -> bool {
        matches!(self, Self::Decimal(_)) || self.as_percent().is_some()
    }

    /// The same, but a decimal if it is a whole number.
    pub fn into_decimal(self) -> Self {
        if let Self::Whole(whole) = self { Self::Decimal(whole as f64) } else { self }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Flag(flag) => (*flag).into(),
            Self::Whole(whole) => (*whole).into(),
            Self::Decimal(decimal) => (*decimal).into(),
            Self::Text(text) => text.as_str().into(),
            Self::List(items) => items.iter().map(|item| item.value.to_json()).collect(),
            Self::Table(table) => table.to_json(),
        }
    }
}

impl From<i64> for Value {
    fn from(whole: i64) -> Self {
        Self::Whole(whole)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Whole(whole) => write!(f, "{whole}"),
            Self::Decimal(decimal) if decimal.abs() >= 1e16 => write!(f, "{decimal:e}"),
            Self::Decimal(decimal) => write!(f, "{decimal}"),
            Self::Text(text) => f.write_str(text),
            Self::List(items) => {
                f.write_str(&items.iter().map(|item| item.value.to_string()).collect::<Vec<_>>().join(", "))
            }
            Self::Table(table) => write!(f, "{}", table.to_json()),
        }
    }
}

impl Node {
    pub fn new(value: impl Into<Value>, place: &Place) -> Self {
        Self { value: value.into(), place: place.clone() }
    }

    /// Reads the value of a `KEY=VALUE` argument, where TOML's quotes and brackets are optional.
    pub fn argument(text: &str, place: &Place) -> Result<Self> {
        // Braces around no key are a die's listed faces.
        let is_table = text.trim_start().starts_with('{') && (text.contains('=') || !text.contains(char::is_numeric));
        if !is_table && !text.trim_start().starts_with(['"', '\'', '[']) {
            // As in TOML, a point makes a decimal: a script divides 60.0 otherwise than 60.
            let value = match Value::typed(text) {
                Value::Whole(whole) if text.contains('.') => Value::Decimal(whole as f64),
                value => value,
            };
            return Ok(Self::new(value, place));
        }
        let parsed = DeValue::parse(text.trim()).map_err(|error| place.error(error.message()))?;
        convert(parsed, &|_| place.clone(), 0)
    }

    /// Refuses a percent such as `1,000%`, which is a thousand times more in one locale than in another.
    pub fn check_commas(&self) -> Result<()> {
        let number = match &self.value {
            Value::List(items) => return items.iter().try_for_each(Self::check_commas),
            Value::Table(table) => return table.entries.iter().try_for_each(|entry| entry.node.check_commas()),
            Value::Text(text) => text.trim().strip_suffix('%').unwrap_or_default().trim_end(),
            _ => return Ok(()),
        };
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        match number.trim_start_matches(['-', '+', '\u{2212}']).split_once(',') {
            Some((whole, rest))
                if matches!((whole.len(), rest.len()), (1..=3, 3))
                    && !whole.starts_with('0')
                    && is_digits(whole)
                    && is_digits(rest) =>
            {
                let error = self.place.error(format!("the comma in `{number}%` can mark thousands or decimals"));
                Err(error.help(format!("write \"{}%\" or \"{}%\"", number.replace(',', ""), number.replace(',', "."))))
            }
            _ => Ok(()),
        }
    }

    /// Reads a seed or a count, which may be written `1e6` or `1_000_000`, and may need all 64 bits.
    pub fn whole_number(&self, name: &str) -> Result<u64> {
        let text = self.value.to_string();
        let number = match (&self.value, Value::typed(&text)) {
            (Value::Decimal(_), Value::Whole(whole)) if whole >= 1 << f64::MANTISSA_DIGITS => None,
            (_, Value::Whole(whole)) => whole.try_into().ok(),
            (Value::Text(_), _) => text.trim().parse().ok(),
            _ => None,
        };
        number.ok_or_else(|| self.mismatch(name, "a whole number from 0 to 9e18, such as 1000, 1_000_000 or 1e6"))
    }

    /// The error for a value that is not what `name` takes.
    pub fn mismatch(&self, name: &str, expected: &str) -> Error {
        let found = match &self.value {
            Value::List(_) => "a list".to_owned(),
            Value::Table(_) => "a table".to_owned(),
            Value::Text(text) => format!("\"{}\"", text.chars().take(60).collect::<String>()),
            value => value.to_string(),
        };
        self.place.error(format!("`{name}` must be {expected}, not {found}"))
    }

    pub fn table(&self, name: &str) -> Result<&Table> {
        match &self.value {
            Value::Table(table) => Ok(table),
            _ => Err(self.mismatch(name, "a table such as { key = value }")),
        }
    }

    /// The items of a list, or the value as the only one.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// As [`Self::items`], but an empty list is refused.
    pub fn some_items(&self, name: &str) -> Result<&[Self]> {
        match self.items() {
            [] => {
                Err(self.place.error(format!("`{name}` is an empty list")).help("give at least one, or leave it out"))
            }
            items => Ok(items),
        }
    }
}

impl Table {
    pub fn new(place: &Place) -> Self {
        Self { entries: Vec::new(), place: place.clone(), read_by_formulas: Vec::new() }
    }

    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        let parsed = DeTable::parse(&source.text).map_err(|error| toml_error::explain(source, &error))?;
        let whole_file = Place::Described(source.name.as_str().into());
        convert_table(parsed.into_inner(), whole_file, &|span| source.place(span), 0)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.node)
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    pub fn set(&mut self, key: &str, node: Node) {
        let entry = Entry { key: key.to_owned(), place: node.place.clone(), node };
        match self.entries.iter_mut().find(|old| old.key == key) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
    }

    /// Where the key's value stands, or the table if it lacks the key.
    pub fn place_of(&self, key: &str) -> &Place {
        self.get(key).map_or(&self.place, |node| &node.place)
    }

    /// An error that points at the key, or at the table if it lacks the key.
    pub fn error(&self, key: &str, message: impl Into<String>) -> Error {
        self.entry(key).map_or(&self.place, |entry| &entry.place).error(message)
    }

    /// Refuses any key but the known ones.
    pub fn allow<'a>(&self, what: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> Result<()> {
        match self.entries.iter().find(|entry| !known.clone().into_iter().any(|key| key == entry.key)) {
            Some(entry) => Err(unknown(what, &entry.key, known, &entry.place)),
            None => Ok(()),
        }
    }

    /// The entries, with TOML's dotted keys joined again: `a.b = 1` as `"a.b" = 1`, for each `a` in `groups`.
    pub fn flattened(&self, groups: &[&str]) -> Vec<Entry> {
        let flatten = |entry: &Entry| match &entry.node.value {
            Value::Table(inner) if groups.contains(&entry.key.as_str()) => {
                let joined = |part: &Entry| Entry { key: format!("{}.{}", entry.key, part.key), ..part.clone() };
                inner.entries.iter().map(joined).collect()
            }
            _ => vec![entry.clone()],
        };
        let mut entries: Vec<Entry> = self.entries.iter().flat_map(flatten).collect();
        // TOML gathers `a.x`, `b.y`, `a.z` under `a`, but the order as written is what counts.
        entries.sort_by_key(|entry| if let Place::Span(_, span) = &entry.place { span.start } else { usize::MAX });
        entries
    }

    pub fn to_json(&self) -> serde_json::Value {
        self.entries.iter().map(|entry| (entry.key.clone(), entry.node.value.to_json())).collect()
    }
}

type Locate<'a> = &'a dyn Fn(Range<usize>) -> Place;

fn convert_table(table: DeTable<'_>, place: Place, locate: Locate<'_>, depth: usize) -> Result<Table> {
    let entries = table.into_iter().map(|(key, value)| {
        Ok(Entry { place: locate(key.span()), key: key.into_inner().into(), node: convert(value, locate, depth + 1)? })
    });
    Ok(Table { entries: entries.collect::<Result<_>>()?, ..Table::new(&place) })
}

fn convert(value: Spanned<DeValue<'_>>, locate: Locate<'_>, depth: usize) -> Result<Node> {
    let place = locate(value.span());
    if depth > limits::NESTING {
        return Err(place.error(format!("lists and tables are nested beyond the limit of {}", limits::NESTING)));
    }
    let value = match value.into_inner() {
        DeValue::Boolean(flag) => Value::Flag(flag),
        DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix())
            .map_or_else(|_| Value::Decimal(whole.as_str().parse().unwrap_or(f64::INFINITY)), Value::Whole),
        DeValue::Float(decimal) => Value::Decimal(decimal.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::String(text) => Value::Text(text.into()),
        DeValue::Datetime(date) => Value::Text(date.to_string()),
        DeValue::Array(items) => {
            Value::List(items.into_iter().map(|item| convert(item, locate, depth + 1)).collect::<Result<_>>()?)
        }
        DeValue::Table(table) => Value::Table(convert_table(table, place.clone(), locate, depth)?),
    };
    Ok(Node { value, place })
}
