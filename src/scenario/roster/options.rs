//! `[matchup.roster.SIDE]`, and the lines of it that messages suggest.

use crate::common::error::Result;
use crate::input::{Entry, Field, FieldType, Node, Table, Value, listed, named, quoted};
use crate::scenario::known_keys::{Keys, UNITS};
use crate::sheet::has_sheet_ending;

/// The sweep keys that take a roster.
pub(super) const KEYS: [&str; 3] = ["attacker", "defender", "rows"];
/// The options that only a file has a use for.
const OF_FILES: [&str; 3] = ["sheet", "columns", "ignore"];

named! { enum BadRows { Stop = "stop", Skip = "skip" } }

#[derive(Clone, Default)]
pub(crate) struct RosterOptions {
    /// The roster's sweep key.
    pub key: String,
    is_written: bool,
    pub(super) sheet: Option<Node>,
    /// Each field, with its header or with text made of several.
    pub(super) columns: Vec<Entry>,
    pub(super) ignore: Vec<Node>,
    pub skips_bad_rows: bool,
}

impl RosterOptions {
    pub fn is_option(key: &str) -> bool {
        OF_FILES.contains(&key) || key == "bad_rows"
    }

    /// Refuses options that no roster of the matchup would read.
    pub fn check_all(matchup: &Table) -> Result<()> {
        let names_file =
            |key: &&str| matches!(matchup.get(key), Some(Node { value: Value::Text(it), .. }) if has_sheet_ending(it));
        if let Some(key) = KEYS.into_iter().find(names_file) {
            let line = format!("{key} = {}", matchup.get(key).map(|node| node.value.to_json()).unwrap_or_default());
            let error = matchup.error(key, format!("`{key}` must be a table such as {{ key = value }}"));
            return Err(
                error.help(format!("a roster's file is swept; add at the matchup's end:\n[matchup.sweep]\n{line}"))
            );
        }
        let Some(all) = matchup.get("roster").map(|node| node.table("roster")).transpose()? else { return Ok(()) };
        let sweep = matchup.get("sweep").map(|node| node.table("sweep")).transpose()?;
        let swept = sweep.map(Keys::entries).unwrap_or_default();
        let is_there = |key: &str| if key == UNITS { matchup.has(key) } else { swept.iter().any(|it| it.key == key) };
        let rosters = KEYS.into_iter().chain([UNITS]);
        if let Some(entry) = all.entries.iter().find(|entry| Self::is_option(&entry.key)) {
            let key = rosters.clone().find(|key| is_there(key)).unwrap_or("defender");
            let error = entry.place.error(format!("`{}` belongs to one roster", entry.key));
            return Err(error.help(format!("put it under [matchup.roster.{key}]")));
        }
        all.allow("roster", rosters)?;
        match all.entries.iter().find(|entry| !is_there(&entry.key)) {
            Some(Entry { key, place, .. }) if key == UNITS => {
                Err(place.error("this matchup has no `units`").help("name their file in it:\nunits = \"FILE.csv\""))
            }
            Some(Entry { key, place, .. }) => Err(place
                .error(format!("this matchup has no `{key}` roster"))
                .help(format!("name its file under [matchup.sweep]:\n{key} = \"FILE.csv\""))),
            None => Ok(()),
        }
    }

    /// The options of the roster that an entry names.
    pub(super) fn read(matchup: &Table, roster: &Entry) -> Result<Self> {
        let (key, all) = (roster.key.clone(), matchup.get("roster").map(|node| node.table("roster")).transpose()?);
        let Some(node) = all.and_then(|all| all.get(&key)) else { return Ok(Self { key, ..Self::default() }) };
        let table = node.table(&format!("roster.{key}"))?;
        table.allow("roster option", OF_FILES.into_iter().chain(["bad_rows"]))?;
        let is_file = matches!(roster.node.value, Value::Text(_));
        if let Some(option) = OF_FILES.into_iter().find(|option| !is_file && table.has(option)) {
            let error = table.error(option, format!("`{option}` is for a file, and this roster is a list of tables"));
            return Err(error.help("take it out"));
        }
        let columns = table.get("columns").map(|node| node.table("columns")).transpose()?;
        let columns = columns.map(|columns| columns.flattened(Keys::GROUPS)).unwrap_or_default();
        let ignore = table.get("ignore").map_or(&[][..], Node::items).to_vec();
        let named = columns.iter().map(|entry| (entry.key.as_str(), &entry.node));
        let mut named = named.chain(ignore.iter().map(|node| ("ignore", node)));
        if let Some((name, node)) = named.find(|(_, node)| matches!(node.value, Value::List(_) | Value::Table(_))) {
            return Err(node.mismatch(name, "a column's header in quotes"));
        }
        let bad_rows = table.get("bad_rows").map(|node| BadRows::read(node, &Field::of::<BadRows>("bad_rows", "")));
        let skips_bad_rows = bad_rows.transpose()? == Some(BadRows::Skip);
        Ok(Self { key, is_written: true, sheet: table.get("sheet").cloned(), columns, ignore, skips_bad_rows })
    }

    /// The end of a sentence, and under it the lines to copy.
    pub fn advice(&self, lines: &[String]) -> String {
        let (table, lines) = (format!("[matchup.roster.{}]", self.key), lines.join("\n"));
        let old = [
            ("sheet", self.sheet.is_some()),
            ("columns", !self.columns.is_empty()),
            ("ignore", !self.ignore.is_empty()),
        ];
        let is_replaced = |(key, is_there): &(&str, bool)| *is_there && lines.lines().any(|line| line.starts_with(key));
        let replaced = Vec::from_iter(old.into_iter().filter(is_replaced).map(|(key, _)| format!("`{key}`")));
        match self.is_written {
            true if replaced.is_empty() => format!("write under {table}:\n{lines}"),
            true => format!("write under {table}, in place of its {}:\n{lines}", listed(&replaced, "and")),
            false => format!("add at the matchup's end:\n{table}\n{lines}"),
        }
    }

    /// A table's heading may stand only once, so of several messages only the first offers it.
    pub fn offer_heading_once(&self, messages: &mut [String]) {
        let table = format!("[matchup.roster.{}]", self.key);
        let (with_heading, without) = (format!("add at the matchup's end:\n{table}"), format!("write under {table}:"));
        for message in messages.iter_mut().filter(|message| message.contains(&with_heading)).skip(1) {
            *message = message.replace(&with_heading, &without);
        }
    }

    /// The line of `columns`, with these fields added or changed.
    pub(super) fn columns_with(&self, more: &[(String, String)]) -> String {
        let kept = self.columns.iter().filter(|entry| more.iter().all(|(field, _)| *field != entry.key));
        let pairs = kept.map(|entry| (entry.key.clone(), entry.node.value.to_string())).chain(more.iter().cloned());
        let pair = |(field, header): (String, String)| {
            let is_bare = field.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            format!("{} = {}", if is_bare { field } else { quoted(&field) }, quoted(&header))
        };
        format!("columns = {{ {} }}", Vec::from_iter(pairs.map(pair)).join(", "))
    }

    /// The line of `ignore`, with these headers added.
    pub(super) fn ignore_with(&self, more: &[String]) -> String {
        let headers = self.ignore.iter().map(|node| node.value.to_string()).chain(more.iter().cloned());
        format!("ignore = [{}]", Vec::from_iter(headers.map(|header| quoted(&header))).join(", "))
    }
}
