//! `[[table]]`: a pivot of one's own, checked against the cases before any is played.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::known_keys::Keys;
use super::matchup::Matchup;
use super::overrides::Overrides;
use super::selection::{CaseSelector, Filter, file_stem, is_written};
use crate::case::CaseName;
use crate::common::error::{Error, Result};
use crate::common::limits;
use crate::common::number::grouped;
use crate::input::{Entry, Field, FieldType, Fields, Named, Node, Table, Value, fields, listed, unknown};
use crate::metric::Metric;
use crate::model::label::{Dimension, SweepColumn};
use crate::request::{Combine, Labelled, TableRequest};

fields! {
    #[expect(dead_code, reason = "a list or a table has a reader of its own")]
    struct TableKeys {
        /// The files' name, without folder or extension.
        file: Option<String>,
        /// The title.
        title: Option<String>,
        /// The keys whose values are its rows: sweep keys, "luck" or "matchup".
        rows: Option<Node>,
        /// Those whose values are its columns.
        columns: Option<Node>,
        /// A metric, or a list.
        value: Option<Node>,
        /// Keeps the cases with these values of some keys.
        only: Option<Node>,
        /// Words of your own for keys, values and metrics.
        labels: Option<Node>,
        /// How several cases make one cell.
        combine: Option<Combine>,
        /// The decimals of typeset figures.
        digits: Option<i64> [0..=10],
    }
}

impl Named for Combine {
    const NAMES: &[(&str, Self)] = &[("mean", Self::Mean), ("min", Self::Min), ("max", Self::Max)];
}

pub(crate) fn table_fields() -> impl Iterator<Item = &'static Field> + Clone {
    TableKeys::FIELDS.iter()
}

pub(super) fn read_all(
    node: &Node,
    matchups: &[Matchup],
    columns: &[SweepColumn],
    overrides: &Overrides,
) -> Result<Vec<TableRequest>> {
    let selector = CaseSelector { matchups, columns };
    let is_overridden = !overrides.luck.is_empty() || !overrides.set.is_empty();
    if let Some(extra) = node.items().get(limits::TABLES) {
        return Err(extra.place.error(format!("there are more tables than the limit of {}", limits::TABLES)));
    }
    let mut requests: Vec<TableRequest> = Vec::new();
    for item in node.items() {
        let table = item.table("table")?;
        let request = TableReader { table, selector, is_overridden }.request(requests.len() + 1)?;
        // Some file systems ignore letter case.
        if requests.iter().any(|earlier| earlier.file.to_lowercase() == request.file.to_lowercase()) {
            return Err(table.error("file", format!("two tables would be written to `{}`", request.file)));
        }
        requests.push(request);
    }
    Ok(requests)
}

struct TableReader<'a> {
    table: &'a Table,
    selector: CaseSelector<'a>,
    /// Whether flags may have taken away what a label is for.
    is_overridden: bool,
}

impl TableReader<'_> {
    fn request(&self, number: usize) -> Result<TableRequest> {
        self.table.allow("table key", table_fields().map(|field| field.name))?;
        let TableKeys { file, title, combine, digits, .. } = TableKeys::read(self.table)?;
        let rows = self.keys("rows", &[])?;
        let (columns, metrics) = (self.keys("columns", &rows)?, self.metrics()?);
        if rows.is_empty() || metrics.is_empty() {
            let error = self.table.place.error("a table needs `rows` (a key) and `value` (a metric)");
            return Err(error.help("write such as rows = \"luck\" and value = \"hit_rate\""));
        }
        let file = file.unwrap_or_default();
        let file = [".csv", ".parquet", ".tex", ".md"].iter().find_map(|end| file.strip_suffix(end)).unwrap_or(&file);
        let mut request = TableRequest {
            file: Some(file_stem(file)).filter(|stem| !stem.is_empty()).unwrap_or(format!("table-{number}")),
            digits: digits.map(|digits| digits as usize),
            title,
            rows,
            columns,
            metrics,
            combine,
            ..TableRequest::default()
        };
        request.cases = self.cases(&request)?;
        if let Some(labels) = self.table.get("labels") {
            for entry in Keys::entries(labels.table("labels")?) {
                let words = String::read(&entry.node, &Field::of::<String>("labels", ""))?;
                request.labels.extend(self.labelled(&entry, &request)?.into_iter().map(|it| (it, words.clone())));
            }
        }
        Ok(request)
    }

    fn items(&self, key: &str) -> Result<&[Node]> {
        self.table.get(key).map_or(Ok(&[]), |node| node.some_items(key))
    }

    fn keys(&self, name: &str, taken: &[Dimension]) -> Result<Vec<Dimension>> {
        let mut keys = Vec::new();
        for Node { value, place } in self.items(name)? {
            let key = self.selector.dimension(&value.to_string(), place)?;
            if keys.contains(&key) || taken.contains(&key) {
                return Err(place
                    .error(format!("the table has `{value}` twice"))
                    .help("keep it in `rows` or in `columns`"));
            }
            keys.push(key);
        }
        Ok(keys)
    }

    fn metrics(&self) -> Result<Vec<Metric>> {
        let mut metrics = IndexSet::new();
        for Node { value, place } in self.items("value")? {
            let metric = Metric::read(&value.to_string(), place)?;
            let lacks = self.selector.matchups.iter().map(|matchup| matchup.unmet_need(metric.needs()));
            if let Some(need) = lacks.reduce(|a, b| b.and(a)).flatten() {
                let error = place.error(format!("`{metric}` needs `{}`, which no matchup has", need.key()));
                return Err(error.help(need.remedy()));
            } else if metrics.insert(metric) && metrics.len() > limits::SHOWN {
                return Err(place.error(format!("`value` has more metrics than the limit of {}", limits::SHOWN)));
            }
        }
        Ok(Vec::from_iter(metrics))
    }

    fn cases(&self, request: &TableRequest) -> Result<Vec<usize>> {
        let only = self.selector.filter(self.table)?;
        let axes = [&request.rows[..], &request.columns].concat();
        let (mut cases, mut cells) = (Vec::new(), BTreeMap::new());
        for (index, (matchup, name)) in self.selector.names().enumerate() {
            let cell = Vec::from_iter(axes.iter().map(|key| Some(self.selector.label(&name, *key)?.to_string())));
            // A matchup that does not sweep a key has a place only under its own name.
            let has_place = !cell.contains(&None) || axes.contains(&Dimension::Matchup);
            let has_figure = request.metrics.iter().any(|metric| matchup.unmet_need(metric.needs()).is_none());
            if !(has_place && has_figure && self.selector.passes(&name, &only)) {
                continue;
            }
            if let Some(earlier) = cells.insert(cell, index).filter(|_| request.combine.is_none()) {
                let earlier = self.selector.names().nth(earlier).map_or(name.clone(), |(_, name)| name);
                return Err(self.shared_cell([&earlier, &name], &axes, &only));
            }
            cases.push(index);
        }
        if cases.is_empty() {
            let error = self.table.place.error("no case fits this table");
            return Err(error.note("a case needs a figure for `value`, and the keys and values that the table names"));
        }
        let split = cells.keys().map(|cell| cell.split_at(request.rows.len()));
        let (rows, columns): (BTreeSet<_>, BTreeSet<_>) = split.unzip();
        let width = columns.len() * request.metrics.len();
        if width > limits::TABLE_COLUMNS {
            let message = format!("the table has more columns than the limit of {}", grouped(limits::TABLE_COLUMNS));
            return Err(self.table.error("columns", message).help("move a key to `rows`, or choose cases with `only`"));
        } else if rows.len() * width > limits::TABLE_CELLS {
            let message = format!("the table has more cells than the limit of {}", grouped(limits::TABLE_CELLS));
            return Err(self.table.place.error(message).help("choose cases with `only`"));
        }
        Ok(cases)
    }

    fn shared_cell(&self, [first, second]: [&CaseName; 2], axes: &[Dimension], only: &Filter) -> Error {
        let differs =
            |(_, key): &(&str, Dimension)| self.selector.label(first, *key) != self.selector.label(second, *key);
        let keys = Vec::from_iter(self.selector.dimensions().filter(differs).map(|(name, _)| format!("`{name}`")));
        let (message, narrowing) = ("several cases fall in one cell", self.selector.narrowing_help(first, axes, only));
        let combine = "say how they combine: combine = \"mean\", \"min\" or \"max\"";
        let error = if keys.is_empty() {
            self.table.error("rows", message).help(format!("{narrowing}, or {combine}"))
        } else {
            let error = self.table.error("rows", format!("{message}, and differ in {}", listed(&keys, "and")));
            error.help(format!("add that to `rows` or `columns`; or {combine}; or {narrowing}"))
        };
        error.note(format!("such as {first} and {second}"))
    }

    /// All that one key of `labels` names: a key, a metric, or a value of any keys.
    fn labelled(&self, Entry { key: name, place, .. }: &Entry, request: &TableRequest) -> Result<Vec<Labelled>> {
        let mut found = Vec::from_iter(self.selector.dimension(name, place).ok().map(Labelled::Key));
        found.extend(name.parse().ok().filter(|metric| request.metrics.contains(metric)).map(Labelled::Metric));
        let mut known = IndexSet::<String>::from_iter(request.metrics.iter().map(Metric::to_string));
        for (key_name, key) in self.selector.dimensions() {
            let labels = self.selector.names().filter_map(|(_, case)| self.selector.label(&case, key));
            let labels = BTreeMap::from_iter(labels.map(|label| (label.to_string(), label)));
            let alike = || labels.values().find(|label| is_written(label, &Value::typed(name)));
            found.extend(labels.get(&**name).or_else(alike).map(|label| Labelled::Value(key, label.clone())));
            known.extend([key_name.to_owned()].into_iter().chain(labels.into_keys().take(12)));
        }
        if found.is_empty() && !self.is_overridden {
            return Err(unknown("key or value", name, known.iter().map(String::as_str), place));
        }
        Ok(found)
    }
}
