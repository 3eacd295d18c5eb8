//! Which columns of a sheet are read, and as what.

use std::collections::BTreeSet;

use super::headers::{ColumnRole, KnownHeaders};
use super::notation::Notation;
use super::options::RosterOptions;
use super::template::Template;
use crate::common::error::{Error, Result};
use crate::common::limits;
use crate::input::{Entry, Node, Value, listed, quoted, unknown};
use crate::sheet::{Cell, Sheet};

pub(super) struct MappedColumn {
    pub role: ColumnRole,
    pub template: Template,
    pub notation: Notation,
}

pub(super) struct ColumnMap<'a> {
    pub sheet: &'a Sheet,
    pub headers: &'a KnownHeaders<'a>,
    pub options: &'a RosterOptions,
    pub read: Vec<MappedColumn>,
    /// The place in `read` of a column such as `HP`, which is `health` if there is damage to deal.
    pub implied_health: Option<usize>,
    /// Neither read nor ignored.
    pub unread: Vec<usize>,
    /// The unread ones again, for a script that computes the names of its stats and so may read any.
    pub passed_on: Vec<MappedColumn>,
}

impl<'a> ColumnMap<'a> {
    pub fn of(sheet: &'a Sheet, headers: &'a KnownHeaders<'a>, options: &'a RosterOptions) -> Result<Self> {
        let (read, unread, passed_on) = Default::default();
        let mut columns = Self { sheet, headers, options, read, implied_health: None, unread, passed_on };
        options.columns.iter().try_for_each(|entry| columns.add_named(entry))?;
        let (named, mut ignored) = (columns.read_indices(), BTreeSet::new());
        for node in &options.ignore {
            ignored.extend(columns.find(&node.value.to_string(), node)?);
        }
        let kept = sheet.header.cells.iter().filter(|(index, _)| !ignored.contains(index));
        let kept = Vec::from_iter(kept.map(|(index, header)| (*index, header.to_string())));
        columns.add_by_header(&kept, &named)?;

        let health = |(index, header): &(usize, String)| Some((headers.health_role(header)?, *index));
        if let Some((role, index)) = kept.iter().filter(|(index, _)| !named.contains(index)).find_map(health)
            && columns.is_free(&role)
        {
            columns.implied_health = Some(columns.read.len());
            columns.read.push(columns.mapped(role, Template::column(index)));
        }
        columns.unread = columns.unread_indices(&ignored);
        for (index, header) in kept.iter().filter(|(index, _)| !named.contains(index)) {
            for role in headers.computed_roles(header) {
                let is_new = columns.is_free(&role) && columns.passed_on.iter().all(|it| it.role.key() != role.key());
                let column = columns.mapped(role, Template::column(*index));
                columns.passed_on.extend(is_new.then_some(column));
            }
        }
        Ok(columns)
    }

    pub fn read_indices(&self) -> BTreeSet<usize> {
        self.read.iter().flat_map(|column| column.template.columns()).copied().collect()
    }

    /// JSON's nested table counts through the keys within it, which are read, or ignored, when it is.
    fn unread_indices(&self, ignored: &BTreeSet<usize>) -> Vec<usize> {
        let (sheet, settled) = (self.sheet, &self.read_indices() | ignored);
        let is_table = |index: usize| matches!(sheet.cells(index).next(), Some(Cell::Stored(Value::Table(_))));
        let tables = Vec::from_iter(settled.iter().filter(|it| is_table(**it)).map(|it| sheet.header_text(*it) + "."));
        let is_within_settled = |index: usize| tables.iter().any(|table| sheet.header_text(index).starts_with(table));
        let cells = [&sheet.header].into_iter().chain(&sheet.body).flat_map(|row| &row.cells);
        let filled = BTreeSet::from_iter(cells.map(|cell| cell.0).filter(|index| *index < sheet.header.width));
        let unread = filled.difference(&settled).copied().take(limits::ROSTER_COLUMNS);
        unread.filter(|index| !is_table(*index) && !is_within_settled(*index)).collect()
    }

    pub fn column_of(&self, role: &ColumnRole) -> Option<&MappedColumn> {
        self.read.iter().find(|column| column.role.key() == role.key())
    }

    /// Whether neither a column nor the sweep sets it.
    pub fn is_free(&self, role: &ColumnRole) -> bool {
        self.column_of(role).is_none() && !self.headers.is_swept(role)
    }

    fn mapped(&self, role: ColumnRole, template: Template) -> MappedColumn {
        let notation =
            if let ColumnRole::Sets(address) = &role { self.headers.notation(address) } else { Notation::Text };
        MappedColumn { role, template, notation }
    }

    /// The columns with a header that an option gives.
    fn find(&self, header: &str, node: &Node) -> Result<Vec<usize>> {
        Some(self.sheet.find(header)).filter(|found| !found.is_empty()).ok_or_else(|| {
            let known = Vec::from_iter(self.sheet.header.cells.iter().map(|(index, _)| self.sheet.name_of(*index)));
            let error = unknown("header", header, known.iter().map(String::as_str), &node.place);
            self.with_sheets(error.note(format!(
                "the headers are row {} of {}",
                self.sheet.header.index + 1,
                self.sheet.title
            )))
        })
    }

    fn add_named(&mut self, Entry { key, place, node }: &Entry) -> Result<()> {
        let text = node.value.to_string();
        if self.sheet.find(&text).is_empty()
            && !text.contains('{')
            && !self.sheet.find(key).is_empty()
            && self.headers.roles(key).is_empty()
        {
            let error = place.error(format!("`{key}` is a header, and the field comes first"));
            return Err(error.help(format!("write {text} = {}", quoted(key))));
        }
        let role = self.headers.named(key, place)?;
        if self.column_of(&role).is_some() {
            return Err(place
                .error(format!("`columns` names `{}` twice", self.headers.name_of(&role)))
                .help("keep one"));
        }
        let template = Template::parse(node)?.found(|header| match self.find(header, node)?[..] {
            [only] => Ok(only),
            ref several => {
                let names = Vec::from_iter(several.iter().map(|index| quoted(&self.sheet.name_of(*index))));
                let error = node.place.error(format!("several columns have the header \"{header}\""));
                Err(error.help(format!("write {} in its place", listed(&names, "or"))))
            }
        })?;
        self.read.push(self.mapped(role, template));
        Ok(())
    }

    /// `named` are the columns that `columns` gives to a field.
    fn add_by_header(&mut self, headers: &[(usize, String)], named: &BTreeSet<usize>) -> Result<()> {
        let (sheet, by_option) = (self.sheet, self.read.len());
        for (index, header) in headers {
            // A named column is no other field's, but a script may still read it.
            let roles = self.headers.roles(header);
            for role in roles.into_iter().filter(|role| !named.contains(index) || role.is_scripts_own()) {
                match self.read.iter().position(|column| column.role.key() == role.key()) {
                    Some(earlier) if earlier < by_option => {}
                    Some(_) => {
                        let advice = self.options.advice(&[self.options.ignore_with(&[sheet.name_of(*index)])]);
                        let error =
                            sheet.place(&sheet.header, *index).error(format!("there are two columns for `{header}`"));
                        return Err(error.help(format!("to leave this one out, {advice}")));
                    }
                    None => self.read.push(self.mapped(role, Template::column(*index))),
                }
            }
        }
        Ok(())
    }

    pub fn with_sheets(&self, error: Error) -> Error {
        let lines =
            Vec::from_iter(self.sheet.others.iter().take(8).map(|other| format!("`sheet = {}`", quoted(other))));
        match lines.is_empty() {
            true => error,
            false => error.note(format!(
                "to read another sheet, write {} under [matchup.roster.{}]",
                listed(&lines, "or"),
                self.options.key
            )),
        }
    }
}
