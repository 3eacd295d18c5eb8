//! Numbers as a spreadsheet saves them in any locale: `1,234.5`, `1.234,5`, `1 234,5`.

use super::cell::Cell;
use crate::common::error::Result;
use crate::input::{Place, Value};

pub(crate) struct NumberFormat {
    /// The decimal mark, if some cell of the file shows it beyond doubt.
    shown: Option<char>,
    delimiter: Option<u8>,
}

impl NumberFormat {
    pub fn of<'a>(cells: impl Iterator<Item = &'a Cell>, delimiter: Option<u8>) -> Self {
        let mut marks = cells.filter_map(|cell| {
            let Cell::Text(text) = cell else { return None };
            match ['.', ','].map(|mark| reading(text.trim_end_matches('%').trim_end(), mark)) {
                [Some(_), None] => Some('.'),
                [None, Some(_)] => Some(','),
                _ => None,
            }
        });
        Self { shown: marks.next().filter(|first| marks.all(|mark| mark == *first)), delimiter }
    }

    pub fn read(&self, text: &str, place: &Place, notices: &mut Vec<String>) -> Result<Value> {
        // A percent is seldom in the thousands, so its point is a decimal one unless the file shows otherwise.
        let percent =
            text.strip_suffix('%').filter(|_| !text.contains('.') || text.contains(',') || self.shown == Some(','));
        match percent.map(|number| self.number(number.trim_end(), place, notices)).transpose()? {
            Some(number @ (Value::Whole(_) | Value::Decimal(_))) => Ok(Value::Text(format!("{number}%"))),
            _ => self.number(text, place, notices),
        }
    }

    fn number(&self, text: &str, place: &Place, notices: &mut Vec<String>) -> Result<Value> {
        let (with_point, with_comma) = match ['.', ','].map(|mark| reading(text, mark)) {
            [Some(with_point), Some(with_comma)] if with_point != with_comma => (with_point, with_comma),
            [Some(digits), _] | [_, Some(digits)] => return Ok(Value::typed(&digits)),
            [None, None] => return Ok(Value::typed(text)),
        };
        // Such as 1,234, which is a thousand times more in one locale than in another.
        let mark = match (self.shown, self.delimiter) {
            (Some(mark), _) => mark,
            (None, Some(b';')) => ',',
            (None, Some(b',')) => '.',
            (None, _) => {
                let [with_point, with_comma] = [with_point, with_comma].map(|digits| Value::typed(&digits));
                let error = place.error(format!("`{text}` can mean {with_point} or {with_comma}"));
                return Err(error.help(format!(
                    "write `{}`, with no separator, or else `{text}0`, with a fourth decimal",
                    text.replace(['.', ','], "")
                )));
            }
        };
        let value = Value::typed(if mark == '.' { &with_point } else { &with_comma });
        if let (None, false, Place::Cell { file, .. }) = (self.shown, text.contains(mark), place) {
            let example = if mark == '.' { "1,000" } else { "1.000" };
            notices.push(format!(
                "{file}: a number such as {example} is read as a thousand; if it is a decimal, write {example}0"
            ));
        }
        Ok(value)
    }
}

/// The number in plain digits, if the text is one with this decimal mark.
fn reading(text: &str, mark: char) -> Option<String> {
    let text = &String::from_iter(text.chars().map(narrow));
    let unsigned = text.strip_prefix(['-', '+', '\u{2212}']).unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_once(mark).unwrap_or((mantissa, "0"));
    let groups: Vec<&str> = whole.split(|c: char| ".,'’".contains(c) || c.is_whitespace()).collect();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let digits = format!("{}{}.{fraction}{exponent}", &text[..text.len() - unsigned.len()], groups.concat());
    let is_number = !whole.is_empty() || mantissa.len() > 1;
    (is_number && (groups.len() == 1 || is_grouped) && Value::typed(&digits).as_number().is_some()).then_some(digits)
}

/// East Asian keyboards type wide digits and signs.
pub(crate) fn narrow(c: char) -> char {
    const OFFSET: u32 = '０' as u32 - '0' as u32;
    if ('＋'..='９').contains(&c) { char::from_u32(u32::from(c) - OFFSET).unwrap_or(c) } else { c }
}
