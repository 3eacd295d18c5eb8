//! A stat's value as a number that can be moved.

use super::constant::DiceText;
use crate::common::number::close;
use crate::input::{Takes, Value};

#[derive(Clone, Debug)]
pub(super) struct Amount {
    /// Of dice, their constant. Of a percent, the fraction.
    pub number: f64,
    pub dice: Option<DiceText>,
}

impl Amount {
    pub fn of(value: &Value, takes: Option<&Takes>) -> Option<Self> {
        let ratio = value.as_ratio().filter(|_| takes == Some(&Takes::Chance));
        if let Some(number) = value.as_number_or_percent().or(ratio) {
            return Some(Self { number, dice: None });
        }
        let Value::Text(text) = value else { return None };
        DiceText::read(text).map(|dice| Self { number: dice.constant as f64, dice: Some(dice) })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let thrown = |own: &Self| own.dice.as_ref().map(|dice| dice.with(0).to_lowercase().replace(' ', ""));
        close(self.number, other.number) && thrown(self) == thrown(other)
    }
}

/// A value as `--set` takes it. A decimal keeps its point, since a script divides whole numbers differently.
pub(super) fn written(value: &Value) -> String {
    match value {
        Value::Decimal(number) if number.fract() == 0.0 => format!("{number:.1}"),
        _ => value.to_string(),
    }
}
