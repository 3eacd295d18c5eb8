//! A range of `vary`: `3..9`, `+-3` or `±40%`.

use super::amount::{Amount, written};
use crate::common::error::Result;
use crate::common::limits;
use crate::input::{Place, Takes, Value};
use crate::solve::steps::{Scale, ends};

pub(super) const FORMS: &str = "write such as unit.Soldier.aim=3..9, unit.*.health=±40% or defender.armour=+-3";

#[derive(Clone, Copy)]
pub(super) enum StatRange<'a> {
    Between([&'a str; 2]),
    /// So far on each side of the present value.
    Around(&'a str),
    /// The same, as a share of it.
    Share(f64),
}

impl<'a> StatRange<'a> {
    pub fn read(text: &'a str, place: &Place) -> Result<Self> {
        let distance = ["±", "+-", "+/-", "+\u{2212}"].iter().find_map(|sign| text.strip_prefix(sign));
        match (distance, ends(text)) {
            (Some(distance), _) => Ok(Value::typed(distance).as_percent().map_or(Self::Around(distance), Self::Share)),
            (None, Some(ends)) => Ok(Self::Between(ends)),
            (None, None) => Err(place.error(format!("cannot read the range `{text}`")).help(FORMS)),
        }
    }

    /// A range around the present value has that value's decimals too.
    pub fn scale(self, amount: &Amount, present: &Value, takes: Option<&Takes>) -> Scale {
        let present = written(present);
        match self {
            _ if amount.dice.is_some() => Scale::Decimals(0),
            Self::Between(ends) => Scale::of(takes, ends.into_iter()),
            Self::Around(distance) => Scale::of(takes, [distance, &present].into_iter()),
            Self::Share(_) => Scale::of(takes, [present.as_str()].into_iter()),
        }
    }

    pub fn ends(self, present: f64, scale: Scale, place: &Place) -> Result<[f64; 2]> {
        let distance = match self {
            Self::Between([from, to]) => return Ok([scale.read(from, place)?, scale.read(to, place)?]),
            Self::Around(distance) => scale.read(distance, place).map_err(|error| match scale {
                Scale::Percent => {
                    error.help("for 3 points of a chance, write ±0.03; ±3% is a share of its present value")
                }
                Scale::Decimals(_) => error.help(FORMS),
            })?,
            Self::Share(share) => (share * present.abs()).min(limits::STAT as f64),
        };
        Ok([present - distance, present + distance])
    }
}
