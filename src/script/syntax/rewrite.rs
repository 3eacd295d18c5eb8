//! The text that Rhai compiles: a script, edited where Rhai offers no other way to change what it does.

use std::ops::Range;
use std::sync::Arc;

use rhai::Position;

use super::tokens::Tokens;
use crate::input::{Place, Source};

/// Text to stand in place of a span of the script. It holds no line break.
pub struct SpanRewrite {
    pub span: Range<usize>,
    pub text: String,
}

impl SpanRewrite {
    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self { span: at..at, text: text.into() }
    }

    /// Puts text before and after a token. Unlike insertions, such edits need no order among those at one place.
    pub fn around(tokens: &Tokens<'_>, at: usize, before: &str, after: &str) -> Self {
        Self { span: tokens.span(at), text: format!("{before}{}{after}", &tokens[at]) }
    }
}

pub struct RewrittenSource {
    pub source: Arc<Source>,
    pub text: String,
    /// Each edit's span in `text`, and in the source.
    spans: Vec<(Range<usize>, Range<usize>)>,
    /// Where in `text` each character of each line begins, and where the line ends.
    columns: Vec<Vec<u32>>,
}

impl RewrittenSource {
    pub fn new(source: Arc<Source>, mut edits: Vec<SpanRewrite>) -> Self {
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        let (mut text, mut spans, mut copied) = (String::new(), Vec::new(), 0);
        for edit in edits {
            text += &source.text[copied.min(edit.span.start)..edit.span.start];
            copied = copied.max(edit.span.end);
            spans.push((text.len()..text.len() + edit.text.len(), edit.span));
            text += &edit.text;
        }
        text += &source.text[copied..];
        let (mut columns, mut line_start) = (Vec::new(), 0);
        for line in text.split('\n') {
            let starts = line.char_indices().map(|(at, _)| at).chain([line.len()]);
            columns.push(starts.map(|at| (line_start + at) as u32).collect());
            line_start += line.len() + 1;
        }
        Self { source, text, spans, columns }
    }

    /// The byte at which the designer wrote what Rhai found at this position.
    pub fn offset_of(&self, position: Position) -> Option<usize> {
        let line = self.columns.get(position.line()? - 1)?;
        let at = *line.get(position.position().unwrap_or(1) - 1).or(line.last())? as usize;
        let earlier = self.spans.partition_point(|(edited, _)| edited.start <= at);
        Some(match self.spans[..earlier].last() {
            Some((edited, written)) if at < edited.end => written.start,
            Some((edited, written)) => written.end + at - edited.end,
            None => at,
        })
    }

    pub fn place_at(&self, position: Position) -> Option<Place> {
        self.offset_of(position).map(|at| self.source.place(at..at + 1))
    }
}

/// Turns `.default` into `["default"]`, since Rhai keeps many good names of stats for itself.
pub fn free_reserved_names(tokens: &Tokens<'_>) -> impl Iterator<Item = SpanRewrite> {
    let properties = tokens.all().filter(|at| tokens.is_member(*at) && !tokens.opens_call(at + 1));
    properties.filter(|at| !rhai::is_valid_function_name(&tokens[*at])).flat_map(|at| {
        let bracket = SpanRewrite { span: tokens.span(at - 1), text: tokens[at - 1].replace('.', "[") };
        [bracket, SpanRewrite { span: tokens.span(at), text: format!("\"{}\"]", &tokens[at]) }]
    })
}

/// Gives `..5` no low end, where Rhai would begin it at 0.
pub fn open_ranges(tokens: &Tokens<'_>) -> impl Iterator<Item = SpanRewrite> {
    let is_open = |at: &usize| matches!(&tokens[*at], ".." | "..=") && *at > 0 && !tokens.ends_value(at - 1);
    tokens.all().filter(is_open).filter_map(|at| {
        let is_case =
            matches!(tokens.before(at, 1), "{" | "}" | "," | "|") && matches!(&tokens[at + 2], "=>" | "|" | "if");
        let has_high_end = !matches!(&tokens[at + 1], "]" | ")" | "}" | "," | ";");
        if is_case {
            // A case must be a literal.
            Some(SpanRewrite::around(tokens, at, &format!(" {}", -i64::MAX), ""))
        } else {
            (has_high_end && tokens.before(at, 1) != "}")
                .then(|| SpanRewrite::around(tokens, at, " tohit_no_low_end() ", ""))
        }
    })
}
