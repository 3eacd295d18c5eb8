//! A script's text as words, symbols and paired brackets. Rhai's own tree keeps neither spans nor `switch` labels.

use std::ops::{Index, Range};

/// Those of more than one character, longest first.
const SYMBOLS: [&str; 27] = [
    "**=", "<<=", ">>=", "..=", "..", "=>", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
    "**", "<<", ">>", "&&", "||", "??", "?.", "?[", "#{",
];

/// Indexing gives a token's text, and `""` past either end.
pub(super) struct Tokens<'a> {
    text: &'a str,
    tokens: Vec<Token>,
}

struct Token {
    span: Range<usize>,
    /// The token that closes this one, or else this one.
    last: usize,
}

impl<'a> Tokens<'a> {
    /// Takes any text, and leaves its faults for Rhai to find.
    pub fn new(text: &'a str) -> Self {
        let (mut tokens, mut open, mut at) = (Vec::<Token>::new(), Vec::new(), 0);
        let mut resumes_template = false;
        while at < text.len() {
            let rest = &text[at..];
            let blank = if resumes_template { 0 } else { blank_length(rest) };
            if blank > 0 {
                at += blank;
                continue;
            }
            let span = at..at + if resumes_template { template_length(rest) } else { token_length(rest) };
            let index = tokens.len();
            let was_template = std::mem::take(&mut resumes_template);
            match &text[span.clone()] {
                _ if was_template => {}
                "(" | "[" | "?[" | "{" | "#{" | "${" => open.push(index),
                ")" | "]" | "}" => {
                    if let Some(opener) = open.pop() {
                        tokens[opener].last = index;
                        resumes_template = text[tokens[opener].span.clone()] == *"${";
                    }
                }
                _ => {}
            }
            at = span.end;
            tokens.push(Token { span, last: index });
        }
        Self { text, tokens }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    pub fn span(&self, index: usize) -> Range<usize> {
        self.tokens.get(index).map_or(self.text.len()..self.text.len(), |token| token.span.clone())
    }

    /// The text from the first of these tokens to the last.
    pub fn text(&self, tokens: Range<usize>) -> &'a str {
        if tokens.is_empty() { "" } else { &self.text[self.span(tokens.start).start..self.span(tokens.end - 1).end] }
    }

    pub fn before(&self, index: usize, steps: usize) -> &str {
        index.checked_sub(steps).map_or("", |index| &self[index])
    }

    /// The next token, past all that this one encloses.
    pub fn after(&self, index: usize) -> usize {
        self.tokens.get(index).map_or(index, |token| token.last) + 1
    }

    pub fn inside(&self, index: usize) -> Range<usize> {
        index + 1..self.after(index) - 1
    }

    /// Those of these tokens that none of the others encloses.
    pub fn outermost(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(tokens.start), |index| Some(self.after(*index)))
            .take_while(move |index| *index < tokens.end)
    }

    pub fn is_word(&self, index: usize) -> bool {
        self[index].starts_with(|c: char| c.is_alphabetic() || c == '_')
    }

    /// Whether it is the name of a property or a method.
    pub fn is_member(&self, index: usize) -> bool {
        // `1. in x` has a decimal, and no property.
        let follows_number = self.before(index, 2).starts_with(char::is_numeric);
        self.is_word(index) && matches!(self.before(index, 1), "." | "?.") && !follows_number
    }
}

impl Index<usize> for Tokens<'_> {
    type Output = str;

    fn index(&self, index: usize) -> &str {
        &self.text[self.span(index)]
    }
}

/// Of the spaces or the comment that the text begins with.
fn blank_length(text: &str) -> usize {
    if text.starts_with("//") {
        return text.find('\n').unwrap_or(text.len());
    }
    if !text.starts_with("/*") {
        return text.len() - text.trim_start().len();
    }
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        (at, depth) = match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}

fn token_length(text: &str) -> usize {
    let word_length = |text: &str| text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    match text.as_bytes() {
        [b'`', ..] => 1 + template_length(&text[1..]),
        [b'$', b'{', ..] => 2,
        [b'"' | b'\'', ..] => quoted_length(text),
        [b'#', b'#' | b'"', ..] => raw_length(text),
        [b'0'..=b'9', ..] => match text.split_at(word_length(text)) {
            (whole, rest) if matches!(rest.as_bytes(), [b'.', b'0'..=b'9', ..]) => {
                whole.len() + 1 + word_length(&rest[1..])
            }
            (whole, _) => whole.len(),
        },
        _ => match SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
            Some(symbol) => symbol.len(),
            None => word_length(text).max(text.ceil_char_boundary(1)),
        },
    }
}

fn quoted_length(text: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while at < bytes.len() && bytes[at] != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}

/// Of such as `##"text"##`.
fn raw_length(text: &str) -> usize {
    let hashes = text.len() - text.trim_start_matches('#').len();
    let Some(rest) = text[hashes..].strip_prefix('"') else { return hashes };
    rest.find(&format!("\"{}", &text[..hashes])).map_or(text.len(), |length| length + 2 * (hashes + 1))
}

/// Of text in backticks: to its end, or to its next `${`.
fn template_length(text: &str) -> usize {
    let end = text.match_indices(['`', '$']).find_map(|(at, mark)| match mark {
        "`" => Some(at + 1),
        _ => (text[at..].starts_with("${") && !text[..at].ends_with('\\')).then_some(at),
    });
    end.unwrap_or(text.len())
}
