//! The grammar of dice, for text that is in lower case.

use std::ops::RangeInclusive;

use crate::common::limits;
use crate::common::number::grouped;
use crate::dice::group::{DiceGroup, Suffix};
use crate::dice::{Die, Operator};

/// An error says how to mend the text.
pub(super) type Parsed<T> = Result<T, String>;

pub(super) const FUNCTIONS: [(&str, Operator); 4] = [
    ("max", Operator::Highest),
    ("highest", Operator::Highest),
    ("min", Operator::Lowest),
    ("lowest", Operator::Lowest),
];

pub(super) fn parse(text: &str, throws_twice: bool) -> Parsed<Die> {
    let mut parser = Parser { rest: text, depth: 0, throws_twice, fractions: 0 };
    parser.take("+");
    let die = parser.sum()?;
    if parser.rest.trim().is_empty() { Ok(die) } else { Err(parser.stuck()) }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
    throws_twice: bool,
    /// How many divisions of two numbers have dropped a remainder.
    fractions: usize,
}

impl Parser<'_> {
    fn take(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take_any<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(token, _)| self.take(token)).map(|(_, meaning)| *meaning)
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.take(token) { Ok(()) } else { Err(format!("a `{token}` is missing {}", self.position())) }
    }

    fn position(&self) -> String {
        match self.rest.trim() {
            "" => "at the end".to_owned(),
            rest => format!("at `{}`", String::from_iter(rest.chars().take(12))),
        }
    }

    fn stuck(&self) -> String {
        let remedy = match self.rest.trim_start().as_bytes() {
            [b'.', b'0'..=b'9', ..] => {
                "dice take whole numbers; for one and a half times, write such as \"3 * d6 / 2\""
            }
            _ => {
                "write dice and whole numbers with + - * / between them, such as \"d8 + 2d6 - 1\", \"61..73\" or \"4d6kh3\""
            }
        };
        format!("it cannot be read {}; {remedy}", self.position())
    }

    fn sum(&mut self) -> Parsed<Die> {
        self.chain(&[("+", Operator::Add), ("-", Operator::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed<Die> {
        let fractions_before = self.fractions;
        let mut die = self.factor()?;
        while let Some(operator) = self.take_any(&[("*", Operator::Multiply), ("/", Operator::Divide)]) {
            if operator == Operator::Divide {
                self.refuse_stat_block_slash()?;
            }
            let left_is_fraction = die.is_fixed() && self.fractions > fractions_before;
            let fractions_of_left = self.fractions;
            let factor = self.factor()?;
            let right_is_fraction = factor.is_fixed() && self.fractions > fractions_of_left;
            if die.is_fixed() && factor.is_fixed() {
                let has_remainder = die.low.checked_rem(factor.low).is_some_and(|remainder| remainder != 0);
                self.fractions += usize::from(operator == Operator::Divide && has_remainder);
            } else if left_is_fraction || right_is_fraction {
                return Err(
                    "`/` drops the fraction before it meets the dice; divide last, as in \"3 * d6 / 4\"".to_owned()
                );
            }
            die = die.try_combine(operator, factor)?;
        }
        Ok(die)
    }

    /// In a stat block, a slash starts a crit range or a crit multiplier, or parts two weapons.
    fn refuse_stat_block_slash(&self) -> Parsed<()> {
        let after = self.rest.trim_start();
        let past_number = after.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = after[..after.len() - past_number.len()].parse::<u32>();
        let is_crit_range = matches!(number, Ok(10..20)) && past_number.replace(' ', "").starts_with("-20");
        if is_crit_range || after.starts_with(['x', '*']) {
            Err("this `/` starts a stat block's crits; give only the dice here, and the crits in fields of their own"
                .into())
        } else if past_number.trim_start().starts_with('d') {
            Err("this `/` seems to part two weapons; give one, or divide by dice as in \"d100 / (d4)\"".to_owned())
        } else {
            Ok(())
        }
    }

    fn chain(&mut self, operators: &[(&str, Operator)], part: fn(&mut Self) -> Parsed<Die>) -> Parsed<Die> {
        let mut die = part(self)?;
        while let Some(operator) = self.take_any(operators) {
            die = die.try_combine(operator, part(self)?)?;
        }
        Ok(die)
    }

    fn factor(&mut self) -> Parsed<Die> {
        if let Some(range) = self.range()? {
            return self.thrown(range);
        }
        let is_negative = self.take("-");
        let die = if let Some(operator) = self.take_any(&FUNCTIONS) {
            self.expect("(")?;
            self.bracketed(&[(",", operator)])?
        } else if self.take("(") {
            self.bracketed(&[])?
        } else if self.take("{") {
            self.list().and_then(|die| self.thrown(die))?
        } else {
            self.dice().and_then(|die| self.thrown(die))?
        };
        if is_negative { Die::fixed(0).try_combine(Operator::Subtract, die) } else { Ok(die) }
    }

    /// A die or a number as it stands in the text, thrown twice if dice are to be.
    fn thrown(&self, die: Die) -> Parsed<Die> {
        if self.throws_twice && !die.is_fixed() { die.clone().try_combine(Operator::Add, die) } else { die.checked() }
    }

    fn bracketed(&mut self, separators: &[(&str, Operator)]) -> Parsed<Die> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(format!("the limit is {} brackets within each other", limits::NESTING));
        }
        let die = self.chain(separators, Self::sum)?;
        self.depth -= 1;
        self.expect(")").map(|()| die)
    }

    fn range(&mut self) -> Parsed<Option<Die>> {
        let before = self.rest;
        let Some(low) = self.signed().ok().filter(|_| self.take("..")) else {
            self.rest = before;
            return Ok(None);
        };
        self.take("=");
        match self.signed()? {
            high if high < low => Err(format!("put the lower end first: \"{high}..{low}\"")),
            high => Ok(Some(Die::uniform(low, high))),
        }
    }

    fn list(&mut self) -> Parsed<Die> {
        let mut faces = vec![self.signed()?];
        while self.take(",") {
            if faces.len() as u64 == limits::DICE {
                return Err(format!("the limit is {} listed faces", grouped(limits::DICE)));
            }
            faces.push(self.signed()?);
        }
        self.expect("}").map(|()| Die::listed(faces))
    }

    /// A group of dice, or a number.
    fn dice(&mut self) -> Parsed<Die> {
        let count = self.number()?;
        if !self.take("d") {
            return count.map(Die::fixed).ok_or_else(|| self.stuck());
        }
        let (count, sides) = (count.unwrap_or(1) as u64, if self.take("%") { 100 } else { self.whole()? });
        if sides == 0 {
            return Err("a die needs at least one side".to_owned());
        } else if sides == 66 || sides == 666 {
            let digits = if sides == 66 { "10 * d6 + d6" } else { "100 * d6 + 10 * d6 + d6" };
            return Err(format!(
                "write \"{digits}\" for a d6 for each digit, or \"1..{sides}\" for any number up to {sides}"
            ));
        } else if count > limits::DICE {
            return Err(format!("the limit is {} dice", grouped(limits::DICE)));
        }
        let suffix = self.suffix(count, sides)?;
        if suffix.is_some() && self.rest.trim_start().starts_with(['k', 'd', 'r', '!']) {
            return Err(format!("a group of dice takes one suffix, and there is a second {}", self.position()));
        }
        Ok(match suffix {
            _ if count == 0 => Die::fixed(0),
            Some(suffix) => Die::group(DiceGroup { count, sides, suffix }),
            None => Die::sum(count, sides),
        })
    }

    fn suffix(&mut self, count: u64, sides: i64) -> Parsed<Option<Suffix>> {
        let [highest, lowest] = [Suffix::KeepHighest, Suffix::KeepLowest];
        let keeping =
            [("kh", (highest, false)), ("kl", (lowest, false)), ("dl", (highest, true)), ("dh", (lowest, true))];
        Ok(Some(if let Some((keep, drops)) = self.take_any(&keeping) {
            let named = self.number()?.unwrap_or(1) as u64;
            match if drops { count.saturating_sub(named) } else { named } {
                _ if count > limits::SORTED_DICE => {
                    return Err(format!("the limit is {} dice in a group that keeps only some", limits::SORTED_DICE));
                }
                kept if kept == 0 || kept > count => {
                    return Err(format!("keep at least one die, and no more than the {count} thrown"));
                }
                kept => keep(kept),
            }
        } else if self.take("ro") {
            Suffix::RerollOnce(self.faces(sides)?)
        } else if self.take("rr") {
            match self.faces(sides)? {
                faces if faces == (1..=sides) => return Err("`rr` names every face, so it would never stop".to_owned()),
                faces => Suffix::RerollAlways(faces),
            }
        } else if self.take("!") {
            if sides == 1 { return Err("a die of one side would explode for ever".to_owned()) } else { Suffix::Explode }
        } else if self.take("r") {
            return Err("write `ro` to reroll once, or `rr` until the die shows something else".to_owned());
        } else if self.take("k") {
            return Err("write `kh` to keep the highest, or `kl` the lowest".to_owned());
        } else {
            return Ok(None);
        }))
    }

    /// The faces that a reroll names.
    fn faces(&mut self, sides: i64) -> Parsed<RangeInclusive<i64>> {
        let faces = if self.take("<=") {
            1..=self.whole()?.min(sides)
        } else if self.take(">=") {
            self.whole()?.max(1)..=sides
        } else if let Some((sign, step)) = self.take_any(&[("<", ('<', -1)), (">", ('>', 1))]) {
            let face = self.whole()?;
            let choices = format!("`{sign}={face}` or `{sign}={}`", face + step);
            return Err(format!("dice rollers differ on whether `{sign}{face}` includes {face}; write {choices}"));
        } else {
            self.take("=");
            let face = self.whole()?;
            face.max(1)..=face.min(sides)
        };
        if faces.is_empty() { Err(format!("the reroll names no face of a d{sides}")) } else { Ok(faces) }
    }

    fn signed(&mut self) -> Parsed<i64> {
        if self.take("-") { Ok(-self.whole()?) } else { self.whole() }
    }

    fn whole(&mut self) -> Parsed<i64> {
        self.number()?.ok_or_else(|| self.stuck())
    }

    fn number(&mut self) -> Parsed<Option<i64>> {
        let text = self.rest.trim_start();
        let digits;
        (digits, self.rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        match digits.parse() {
            _ if digits.is_empty() => Ok(None),
            Ok(number @ ..=limits::STAT) => Ok(Some(number)),
            _ => Err(format!("the limit for each number is {}", grouped(limits::STAT))),
        }
    }
}
