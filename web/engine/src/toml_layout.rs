//! Where each value and comment of a scenario stands in its text, so that the form can change one and move no other.

use std::collections::BTreeMap;

use serde::Serialize;
use toml_parser::Source;
use toml_parser::parser::{Event, EventKind, parse_document};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::problem::Result;

/// Offsets count UTF-16 units, as JavaScript does.
#[derive(Default, Serialize, Tsify)]
pub struct Layout {
    /// In the order of the text. The first is the top of the file, as a section with no heading.
    nodes: Vec<TomlNode>,
    comments: Vec<(usize, usize)>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct TomlNode {
    kind: NodeKind,
    path: Vec<PathStep>,
    /// The node that it is written in. A section has the top of the file.
    parent: usize,
    /// Of its key, if it has one.
    start: usize,
    value_start: usize,
    /// A section ends with its heading.
    end: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
enum NodeKind {
    Section,
    Table,
    List,
    Scalar,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(untagged)]
enum PathStep {
    Index(usize),
    Key(String),
}

/// The text must be TOML.
#[wasm_bindgen(js_name = tomlLayout)]
pub fn toml_layout(text: &str) -> Result<Ts<Layout>> {
    let (source, mut reader) = (Source::new(text), LayoutReader::default());
    reader.open(NodeKind::Section, Vec::new(), 0, 0);
    let (mut byte, mut unit) = (0, 0);
    let mut offset = |to: usize| {
        unit += text.get(byte..to).map_or(0, |passed| passed.encode_utf16().count());
        byte = byte.max(to);
        unit
    };
    let mut receive = |event: Event| {
        let mut key = String::new();
        if let Some(raw) = source.get(event).filter(|_| event.kind() == EventKind::SimpleKey) {
            raw.decode_key(&mut key, &mut ());
        }
        reader.read(event.kind(), key, offset(event.span().start()), offset(event.span().end()));
    };
    parse_document(&source.lex().into_vec(), &mut receive, &mut ());
    Ok(reader.layout.into_ts()?)
}

#[derive(Default)]
struct LayoutReader {
    layout: Layout,
    /// The section, and then the tables and lists that are still open.
    open: Vec<usize>,
    /// The parts of the key or the heading that is being read, and where it starts.
    key: Vec<PathStep>,
    start: Option<usize>,
    /// How many items each list has so far.
    lengths: BTreeMap<Vec<PathStep>, usize>,
}

impl LayoutReader {
    fn read(&mut self, kind: EventKind, key: String, start: usize, end: usize) {
        match kind {
            EventKind::Comment => self.layout.comments.push((start, end)),
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => self.start = Some(start),
            EventKind::SimpleKey => {
                self.start.get_or_insert(start);
                self.key.push(PathStep::Key(key));
            }
            EventKind::StdTableClose | EventKind::ArrayTableClose => {
                let path = self.section_path(kind == EventKind::ArrayTableClose);
                self.open.clear();
                self.open(NodeKind::Section, path, end, end);
            }
            EventKind::InlineTableOpen => self.open_value(NodeKind::Table, start),
            EventKind::ArrayOpen => self.open_value(NodeKind::List, start),
            EventKind::Scalar => {
                self.open_value(NodeKind::Scalar, start);
                self.close(end);
            }
            EventKind::InlineTableClose | EventKind::ArrayClose => self.close(end),
            _ => {}
        }
    }

    fn open(&mut self, kind: NodeKind, path: Vec<PathStep>, value_start: usize, end: usize) {
        let (parent, start) = (self.open.last().copied().unwrap_or(0), self.start.take().unwrap_or(value_start));
        self.open.push(self.layout.nodes.len());
        self.layout.nodes.push(TomlNode { kind, path, parent, start, value_start, end });
    }

    fn open_value(&mut self, kind: NodeKind, start: usize) {
        let parent = &self.layout.nodes[self.open.last().copied().unwrap_or(0)];
        let (mut path, is_item) = (parent.path.clone(), parent.kind == NodeKind::List);
        path.append(&mut self.key);
        if is_item {
            self.add_item(&mut path);
        }
        self.open(kind, path, start, start);
    }

    fn close(&mut self, end: usize) {
        if let Some(node) = self.open.pop() {
            self.layout.nodes[node].end = end;
        }
    }

    fn add_item(&mut self, list: &mut Vec<PathStep>) {
        let length = self.lengths.entry(list.clone()).or_default();
        list.push(PathStep::Index(*length));
        *length += 1;
    }

    /// In a heading, the name of a list of sections stands for the last of them.
    fn section_path(&mut self, is_item: bool) -> Vec<PathStep> {
        let mut path = Vec::new();
        for key in std::mem::take(&mut self.key) {
            path.extend(self.lengths.get(&path).map(|length| PathStep::Index(length - 1)));
            path.push(key);
        }
        if is_item {
            self.add_item(&mut path);
        }
        path
    }
}
