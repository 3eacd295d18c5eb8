//! A luck as a scenario names it: `"entropy"`, `"bag(size=10)"` or `{ kind = "bag", size = 10 }`.

use std::sync::Arc;

use crate::error::Result;
use crate::input::{Field, Fields, Node, Place, Table, Value, fields, plain, unknown};
use crate::luck::{KINDS, LuckKind};

#[derive(Clone)]
pub(super) struct LuckChoice {
    pub kind: &'static LuckKind,
    pub options: Table,
    label: Option<String>,
}

fields! {
    struct Naming {
        /// The mechanism, such as "bag".
        kind: String,
        /// Its name in tables and charts.
        label: Option<String>,
    }
}

impl LuckChoice {
    pub fn read_all(node: &Node) -> Result<Vec<Self>> {
        let mut lucks = Vec::new();
        for item in node.some_items("luck")? {
            match &item.value {
                Value::Table(table) => lucks.push(Self::of_table(table)?),
                Value::Text(text) => {
                    for spelling in split_list(text) {
                        lucks.push(Self::parse(spelling, &item.place)?);
                    }
                }
                _ => return Err(item.mismatch("luck", "a name such as \"entropy\", or a table with a `kind`")),
            }
        }
        Ok(lucks)
    }

    fn of_table(table: &Table) -> Result<Self> {
        let Naming { kind, label } = Naming::read(table)?;
        let mut luck = Self::parse(&kind, table.place_of("kind"))?;
        let keys = Naming::FIELDS.iter().chain(luck.kind.options).map(|field| field.name);
        table.allow(&format!("`{}` option", luck.kind.name), keys)?;
        for option in luck.kind.options {
            luck.give(option, table.get(option.name))?;
        }
        Ok(Self { label, ..luck })
    }

    /// Reads `bag` or `bag(size=10)`.
    fn parse(text: &str, place: &Place) -> Result<Self> {
        let malformed = || place.error(format!("cannot read the luck `{text}`")).help("write such as bag(size=10)");
        let (name, options) = match text.split_once('(') {
            Some((name, rest)) => (name, rest.trim_end().strip_suffix(')').ok_or_else(malformed)?),
            None => (text, ""),
        };
        let kind = KINDS.iter().find(|kind| kind.name == plain(name));
        let kind = kind.ok_or_else(|| unknown("luck", name.trim(), KINDS.iter().map(|kind| kind.name), place))?;
        let mut luck = Self { kind, options: Table::new(place), label: None };
        for option in options.split(',').filter(|option| !option.trim().is_empty()) {
            let (name, value) = option.split_once('=').ok_or_else(malformed)?;
            let Some(field) = kind.options.iter().find(|field| field.name == plain(name)) else {
                let names = kind.options.iter().map(|field| field.name);
                return Err(unknown(&format!("`{}` option", kind.name), name.trim(), names, place));
            };
            luck.give(field, Some(&Node::new(Value::typed(value), place)))?;
        }
        Ok(luck)
    }

    fn give(&mut self, option: &Field, node: Option<&Node>) -> Result<()> {
        let Some(node) = node else { return Ok(()) };
        if self.options.has(option.name) {
            return Err(node.place.error(format!("`{}` is given twice", option.name)));
        }
        self.options.set(option.name, Node::new(option.tidy(node)?, &node.place));
        Ok(())
    }

    /// Sets an option, if this kind has it.
    pub fn set(&mut self, name: &str, node: &Node) {
        if self.kind.options.iter().any(|option| option.name == name) {
            self.options.set(name, node.clone());
        }
    }

    /// A swept option has a column of its own, so it stays out of the label.
    pub fn label(&self, is_swept: impl Fn(&str) -> bool) -> Arc<str> {
        let given = self.kind.options.iter().filter(|option| !is_swept(option.name));
        let given =
            given.filter_map(|option| Some(format!("{}={}", option.name, self.options.get(option.name)?.value)));
        match (&self.label, given.collect::<Vec<_>>().join(", ")) {
            (Some(label), _) => label.as_str().into(),
            (None, options) if options.is_empty() => self.kind.name.into(),
            (None, options) => format!("{}({options})", self.kind.name).into(),
        }
    }
}

/// Splits at the commas outside brackets.
fn split_list(text: &str) -> impl Iterator<Item = &str> {
    let mut inside = false;
    let items = text.split(move |c| {
        inside = c == '(' || (inside && c != ')');
        c == ',' && !inside
    });
    items.map(str::trim)
}
