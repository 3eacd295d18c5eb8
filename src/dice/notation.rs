//! Dice as people write them: `2d10+5`.

use std::str::FromStr;

use super::{Die, Operator};
use crate::error::Result;
use crate::input::{Field, FieldType, Node, Takes, Value};
use crate::limits;
use crate::number::grouped;

impl FromStr for Die {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase().replace('\u{2212}', "-");
        if let Some((Ok(low), Ok(high))) = text.split_once('-').map(|(a, b)| (number(a), number(b)))
            && low < high
        {
            return Err(format!("for {low} to {high}, write \"d{}{:+}\"", high - low + 1, low - 1));
        }
        let signed = if text.starts_with(['+', '-']) { text } else { format!("+{text}") };
        let mut terms = signed.matches(['+', '-']).zip(signed.split(['+', '-']).skip(1));
        terms.try_fold(Self::fixed(0), |total, (sign, text)| {
            let die = term(text)?;
            match sign {
                "+" if total == Self::fixed(0) => die.checked(),
                "+" => (total + die).checked(),
                _ => total.combine(Operator::Subtract, die).checked(),
            }
        })
    }
}

fn term(text: &str) -> Result<Die, String> {
    let Some((count, sides)) = text.split_once('d') else { return number(text).map(Die::fixed) };
    let count = if count.trim().is_empty() { 1 } else { number(count)? as u64 };
    match if sides.trim() == "%" { 100 } else { number(sides)? } {
        0 => Err("a die needs at least one side".to_owned()),
        _ if count > limits::DICE => Err(format!("the limit is {} dice", grouped(limits::DICE))),
        _ if count == 0 => Ok(Die::fixed(0)),
        sides => Ok(Die::sum(count, sides)),
    }
}

fn number(text: &str) -> Result<i64, String> {
    let digits = text.trim();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("write dice and whole numbers with + or - between them, such as \"d8 + 2d6 - 1\"".to_owned());
    }
    let within_limit = digits.parse().ok().filter(|number| *number <= limits::STAT);
    within_limit.ok_or_else(|| format!("the limit for each number is {}", grouped(limits::STAT)))
}

impl FieldType for Die {
    fn read(node: &Node, field: &Field) -> Result<Self> {
        match &node.value {
            Value::Text(text) if node.value.as_number().is_none() => {
                text.parse().map_err(|help: String| node.mismatch(field.name, &field.describe()).help(help))
            }
            _ => i64::read(node, field).map(Self::fixed),
        }
    }

    fn takes(_: &Field) -> Takes {
        Takes::Dice
    }

    fn describe(_: &Field) -> String {
        "a whole number of at least 0, or dice such as \"2d10+5\"".to_owned()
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
    fn a_range_is_not_taken_for_a_difference() {
        assert_eq!(range("10-20"), Err("for 10 to 20, write \"d11+9\"".to_owned()));
    }

    #[test]
    fn nonsense_is_refused() {
        for text in
            ["", "d", "d0", "2d", "2d6+", "2d6++1", "2 2d6", "1d6d6", "1001d6", "d99999999999999999999", "1.5d6"]
        {
            assert!(range(text).is_err(), "{text}");
        }
    }
}
