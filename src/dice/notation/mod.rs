//! Dice as people write them: `2d10+5`, `4d6kh3`, `max(d6 - 2, 1)`.

mod ambiguous;
mod parser;

use std::str::FromStr;

use parser::{FUNCTIONS, Parsed};

use super::Die;
use crate::common::error::Result;
use crate::input::{Field, FieldType, Node, Takes, Value};

impl FromStr for Die {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        parse(text, false)
    }
}

impl Die {
    /// These dice with each thrown twice and the numbers added once: `2d6 + 4` is `4d6 + 4`.
    pub fn thrown_twice(text: &str) -> Parsed<Self> {
        parse(text, true)
    }
}

fn parse(written: &str, throws_twice: bool) -> Parsed<Die> {
    let text = written.to_lowercase().replace(['\u{2212}', '\u{2013}'], "-").replace('×', "*").replace('…', "..");
    let text = text.replace('≤', "<=").replace('≥', ">=");
    if text.split(is_word_boundary).any(is_foreign_word) {
        let example =
            without_words(written).map_or("as in \"d8 + 2d6 - 1\"".to_owned(), |dice| format!("as \"{dice}\""));
        return Err(format!("write only dice and whole numbers, with no other words, {example}"));
    }
    ambiguous::refuse(&text)?;
    let die = parser::parse(&text, throws_twice)?;
    let is_lost_in_division = die == Die::fixed(0) && text.contains('/') && !text.contains('(');
    if is_lost_in_division && !text.trim_start().starts_with('0') {
        return Err("`/` divides, so this is always 0; give one value, or \"{10, 15}\" for one of several".to_owned());
    }
    Ok(die)
}

fn is_word_boundary(c: char) -> bool {
    c.is_whitespace() || "()[],".contains(c)
}

/// Whether it is a word such as a kind of damage, and no part of the notation.
fn is_foreign_word(word: &str) -> bool {
    let is_function = FUNCTIONS.iter().any(|(name, _)| name.eq_ignore_ascii_case(word));
    word.chars().count() > 2 && word.chars().all(char::is_alphabetic) && !is_function
}

/// The dice of such as `1d6 radiant + 1d4 fire`, if there are words in it and the rest is dice.
fn without_words(text: &str) -> Option<String> {
    let is_word = |part: &&str| is_foreign_word(part.trim_matches(is_word_boundary));
    let (words, dice): (Vec<&str>, Vec<&str>) = text.split_whitespace().partition(is_word);
    let dice = dice.join(" ");
    (!words.is_empty() && dice.parse::<Die>().is_ok()).then_some(dice)
}

impl FieldType for Die {
    fn read(node: &Node, field: &Field) -> Result<Self> {
        let text = match &node.value {
            Value::Text(text) if node.value.as_number().is_none() => text,
            _ => return i64::read(node, field).map(Self::fixed),
        };
        let refusal = |help: String| node.mismatch(field.name, &field.describe()).help(help);
        let die: Self = text.parse().map_err(refusal)?;
        if die.high <= 0 && text.contains(['-', '\u{2212}', '\u{2013}', '/']) {
            let help = "as arithmetic, this is never above 0; write a range as \"10..20\", or 0 if none is meant";
            return Err(refusal(help.to_owned()));
        }
        Ok(die)
    }

    fn takes(_: &Field) -> Takes {
        Takes::Dice
    }

    fn describe(field: &Field) -> String {
        format!("{}, or dice such as \"2d10+5\"", i64::describe(field))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(text: &str) -> Result<(i64, i64), String> {
        text.parse::<Die>().map(|die| (die.low, die.high))
    }

    #[test]
    fn dice_are_read_as_people_type_them() {
        assert_eq!(range("2d10+5"), Ok((7, 25)));
        assert_eq!(range(" D8 + 2d6 − 1 "), Ok((2, 19)));
        assert_eq!(range("-d4+10"), Ok((6, 9)));
        assert_eq!(range("d%"), Ok((1, 100)));
    }

    #[test]
    fn ranges_lists_suffixes_and_arithmetic_have_their_ends() {
        let ends = [
            ("61..73", 61, 73),
            ("-3..-1 + 4..9", 1, 8),
            ("{63, -1, 63}", -1, 63),
            ("4d6kh3", 3, 18),
            ("2D20 KL", 1, 20),
            ("2d6ro<=2", 2, 12),
            ("2d6rr<=2", 6, 12),
            ("d6rr>=5", 1, 4),
            ("1 + 2 * d6", 3, 13),
            ("(d6 - 4) / 2", -1, 1),
            ("10 - 4 - 3", 3, 3),
            ("max(d6 - 2, 1) + min(d4, 3, d8)", 2, 7),
            ("d6+-1", 0, 5),
            ("2 - 3 + d6", 0, 5),
            ("1 - 2d4", -7, -1),
            ("{100,200}", 100, 200),
            ("d100 / (d4)", 0, 100),
            ("d8 + 15/2", 8, 15),
            ("(d8 + 5/2) * 2", 6, 20),
            ("d20 / 2 - 3", -3, 7),
        ];
        for (text, low, high) in ends {
            assert_eq!(range(text), Ok((low, high)), "{text}");
        }
    }

    #[test]
    fn what_is_ambiguous_is_refused_with_its_remedy() {
        for (text, remedy) in [
            ("10-20", "10..20"),
            ("10–20", "10..20"),
            ("61-73+5", "61..73"),
            ("10-20+2d6", "10..20"),
            ("5-5", "5..5"),
            ("2 * (4 - 9)", "4..9"),
            ("max(d6, 1-3)", "1..3"),
            ("{1,200, 1,500}", "no comma"),
            ("max(d6,1,000)", "no comma"),
            ("2d6ro<2", "`<=2` or `<=1`"),
            ("d6r1", "`ro`"),
            ("1d8+4/19-20", "crits"),
            ("2d6/18–20/×2", "crits"),
            ("1d12/x3", "crits"),
            ("1d8/1d10", "two weapons"),
            ("1d6+2 / d6", "two weapons"),
            ("10/15", "always 0"),
            ("d8/20", "always 0"),
            ("d6*(3/4)+2", "divide last"),
            ("3/2*d6", "divide last"),
            ("2025-01-06", "a date"),
            ("1/6/2025", "a date"),
            ("2025-01-06 00:00:00", "a date"),
            ("d66", "\"10 * d6 + d6\" for a d6 for each digit, or \"1..66\""),
            ("1d6 radiant", "as \"1d6\""),
            ("2d6 Fire + 1d4 (cold)", "as \"2d6 + 1d4\""),
            ("see the rules", "no other words"),
        ] {
            assert!(range(text).unwrap_err().contains(remedy), "{text}");
        }
    }

    #[test]
    fn throwing_twice_leaves_the_numbers_alone() {
        for (text, ends) in
            [("2d6+4", (8, 28)), ("d8-1", (1, 15)), ("10 - d4", (2, 8)), ("3..8", (6, 16)), ("5", (5, 5))]
        {
            assert_eq!(Die::thrown_twice(text).map(|die| (die.low, die.high)), Ok(ends), "{text}");
        }
    }

    #[test]
    fn nonsense_is_refused() {
        let plain =
            ["", "d", "d0", "2d", "2d6+", "2d6++1", "2 2d6", "1d6d6", "1001d6", "d99999999999999999999", "1.5d6"];
        let suffixed = ["d1!", "d6rr<=6", "d6ro7", "2d6kh3", "2d6kh0", "4d6kh3ro1", "d6!!", "1000d1000kh500"];
        let others = ["9..1", "1..2d6", "{}", "{1, d6}", "(d6", "d6 / (d3 - 2)", "d6 / 0", "max d6", "2(d6)"];
        for text in [&plain[..], &suffixed, &others, &[&format!("{}1{}", "(".repeat(99), ")".repeat(99))]].concat() {
            assert!(range(text).is_err(), "{text}");
        }
    }
}
