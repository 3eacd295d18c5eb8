//! Putting a new value in place of the old one in the text of a file, in the way that the old one is written.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use indexmap::IndexSet;

use super::amount::Amount;
use super::constant::DiceText;
use crate::common::number::{close, significant};
use crate::input::Place;
use crate::sheet::cell_spans;

/// A stretch of a file's text, and what takes its place.
#[derive(Clone, PartialEq)]
pub(super) struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

/// A file's text with its own line ends and its byte-order mark.
pub(super) struct FileText {
    text: String,
    encoding: &'static Encoding,
}

impl FileText {
    /// `None` if it is no text, as a workbook is not.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
        Some(Self { text: encoding.decode_without_bom_handling_and_without_replacement(bytes)?.into(), encoding })
    }

    /// The bytes, with edits that do not overlap.
    pub fn edited(&self, mut edits: Vec<Edit>) -> Option<Vec<u8>> {
        edits.sort_by_key(|edit| edit.range.start);
        edits.dedup();
        let (mut text, mut done) = (String::new(), 0);
        for edit in edits {
            text.extend([self.text.get(done..edit.range.start)?, &edit.text]);
            done = edit.range.end;
        }
        text.push_str(&self.text[done..]);
        let bytes_of = if self.encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        Some(if self.encoding == UTF_8 { text.into_bytes() } else { text.encode_utf16().flat_map(bytes_of).collect() })
    }

    /// The edits that may turn the value at a place into the new one, the likeliest first.
    pub fn edits(&self, place: &Place, old: &Amount, new: &Amount) -> Vec<Edit> {
        let stretches = match place {
            Place::Span(_, span) => vec![(self.offset(span.start)..self.offset(span.end), '.')],
            Place::Cell { row, column, .. } => {
                let cell = |delimiter| Some((self.cell(*row, *column, delimiter)?, self.decimal_mark(delimiter)));
                let mut delimiters = [',', ';', '\t'];
                delimiters.sort_by_key(|delimiter| std::cmp::Reverse(self.text.matches(*delimiter).count()));
                delimiters.into_iter().filter_map(cell).collect()
            }
            Place::Described(_) => Vec::new(),
        };
        let in_stretch = |(range, mark): (Range<usize>, char)| {
            let edits = replacements(&self.text[range.clone()], old, new, mark).into_iter();
            edits.map(move |Edit { range: own, text }| Edit {
                range: range.start + own.start..range.start + own.end,
                text,
            })
        };
        stretches.into_iter().flat_map(in_stretch).collect()
    }

    fn start(&self) -> usize {
        self.text.len() - self.text.trim_start_matches('\u{feff}').len()
    }

    /// Where an offset lies that was counted with no byte-order mark, and with one byte for each line end.
    fn offset(&self, plain: usize) -> usize {
        let pairs = self.text.match_indices("\r\n").map(|(at, _)| at);
        pairs.fold(self.start() + plain, |offset, at| offset + usize::from(at < offset))
    }

    fn cell(&self, row: usize, column: usize, delimiter: char) -> Option<Range<usize>> {
        cell_spans(&self.text, delimiter).get(row)?.get(column).cloned()
    }

    fn decimal_mark(&self, delimiter: char) -> char {
        let is_comma = |bytes: &[u8]| bytes[1] == b',' && bytes[0].is_ascii_digit() && bytes[2].is_ascii_digit();
        if delimiter == ';' && self.text.as_bytes().windows(3).any(is_comma) { ',' } else { '.' }
    }
}

/// `mark` is the decimal mark for a number that shows none.
fn replacements(text: &str, old: &Amount, new: &Amount, mark: char) -> Vec<Edit> {
    let start = text.len() - text.trim_start_matches([' ', '"', '\'']).len();
    let value = text[start..].trim_end_matches([' ', '"', '\'']);
    if old.dice.is_some() {
        // Words may follow the dice, as in `2d6+3 fire`.
        let ends = [value.len()].into_iter().chain(value.rmatch_indices(' ').map(|(at, _)| at));
        let mut dice = ends.filter_map(|end| Some((end, DiceText::read(&value[..end])?)));
        let edit =
            |(end, dice): (usize, DiceText)| Edit { range: start..start + end, text: dice.with(new.number as i64) };
        return Vec::from_iter(dice.next().map(edit));
    }
    let of_number = |range: Range<usize>| {
        let texts = renumbered(&text[range.clone()], old.number, new.number, mark);
        texts.into_iter().map(move |text| Edit { range: range.clone(), text })
    };
    let mut edits = Vec::from_iter(numbers(text).into_iter().flat_map(of_number));
    // A ratio such as 4/6 has no one number to change.
    let percent = Edit { range: start..start + value.len(), text: format!("{}%", significant(100.0 * new.number)) };
    edits.extend(value.contains('/').then_some(percent));
    edits
}

/// The stretches that are numbers, with their signs and separators.
fn numbers(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut letters) = (Vec::<Range<usize>>::new(), text.char_indices().peekable());
    while let Some((at, letter)) = letters.next() {
        let is_before_digit = letters.peek().is_some_and(|(_, next)| next.is_ascii_digit());
        let (end, goes_on) =
            (at + letter.len_utf8(), letter.is_ascii_digit() || is_before_digit && SEPARATORS.contains(letter));
        match found.last_mut().filter(|last| last.end == at && goes_on) {
            Some(last) => last.end = end,
            None if letter.is_ascii_digit() || is_before_digit && "+-\u{2212}.".contains(letter) => found.push(at..end),
            None => {}
        }
    }
    found
}

const SEPARATORS: &str = ".,_'’ \u{a0}\u{202f}e";

/// The new number, in each way in which the text is the old one: as it stands, as a percent or in thousandths, and
/// with either decimal mark.
fn renumbered(text: &str, old: f64, new: f64, usual_mark: char) -> IndexSet<String> {
    let read = |mark: char| {
        let digits = text.replace(|letter: char| SEPARATORS.contains(letter) && letter != mark && letter != 'e', "");
        digits.replace(mark, ".").replace('\u{2212}', "-").parse::<f64>().ok()
    };
    let write = |(factor, mark): (f64, char)| {
        let number = significant(new * factor);
        let decimals_in = |text: &str, mark: char| text.split_once(mark).map_or(0, |(_, digits)| digits.len());
        let decimals = decimals_in(&number.to_string(), '.').max(decimals_in(text, mark));
        let sign = if text.starts_with('+') && number >= 0.0 { "+" } else { "" };
        format!("{sign}{number:.decimals$}").replace('.', &mark.to_string())
    };
    let ways = [1.0, 100.0, 1_000.0].into_iter().flat_map(|factor| [usual_mark, '.', ','].map(|mark| (factor, mark)));
    ways.filter(|(factor, mark)| read(*mark).is_some_and(|own| close(own, old * factor))).map(write).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Value;

    fn edited(csv: &str, (row, column): (usize, usize), old: &str, new: &str) -> String {
        let [old, new] = [old, new].map(|text| Amount::of(&Value::typed(text), None).unwrap());
        let file = FileText::decode(csv.as_bytes()).unwrap();
        let edit = file.edits(&Place::Cell { file: "".into(), row, column }, &old, &new).remove(0);
        String::from_utf8(file.edited(vec![edit]).unwrap()).unwrap()
    }

    #[test]
    fn a_value_is_rewritten_as_it_was_written() {
        for (cell, old, new, rewritten) in [
            (" 15 (plates)", "15", "9", " 9 (plates)"),
            ("\"1,200\"", "1200", "950", "\"950\""),
            ("+3", "3", "4", "+4"),
            ("x1.50", "1.5", "2", "x2.00"),
            ("\"0,5\"", "0.5", "0.75", "\"0,75\""),
            ("25%", "25%", "31.5%", "31.5%"),
            ("0.25", "25%", "31.5%", "0.315"),
            ("500 ms", "0.5", "0.6", "600 ms"),
            ("2D6 + 3 fire", "2d6+3", "2d6+1", "2D6 + 1 fire"),
        ] {
            assert_eq!(edited(&format!("a,b,c\nx,{cell},z\n"), (1, 1), old, new), format!("a,b,c\nx,{rewritten},z\n"));
        }
    }

    #[test]
    fn a_cell_is_found_past_quotes_blank_lines_and_any_line_end() {
        let csv = "\u{feff}a;b;c\r\n\r\n\"one;\r\n\"\"two\"\"\";1,5;2\r\n6\" pole;2;2";
        assert_eq!(edited(csv, (2, 2), "2", "2.5"), csv.replacen(";2\r", ";2,5\r", 1));
        assert_eq!(edited(csv, (3, 2), "2", "7"), csv.replacen(";2;2", ";2;7", 1));
    }
}
