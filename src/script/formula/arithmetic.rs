//! A formula's arithmetic, where it is a spreadsheet's and not a script's: `/` keeps the fraction, and a result that is
//! all but whole is whole.

use rhai::{Dynamic, Engine};

use crate::common::number::significant;
use crate::input::Value;
use crate::script::runtime::{DECIMAL_OPERATORS, Fallible};

/// A value so close to a whole number is that number.
const TOLERANCE: f64 = 1e-9;
const UNDEFINED: &str = "a number in this formula is undefined or endless, as after a division by 0";

type Rounding = fn(f64) -> f64;

const ROUNDINGS: [(&str, Rounding); 5] = [
    ("floor", f64::floor),
    ("ceiling", f64::ceil),
    // A half goes away from 0, even one that arithmetic left a hair short.
    ("round", |x| snapped(x.abs() + 0.5).floor().copysign(x)),
    ("int", f64::trunc),
    ("to_int", f64::trunc),
];

pub(super) fn register(engine: &mut Engine) {
    for (symbol, apply) in DECIMAL_OPERATORS {
        engine
            .register_fn(symbol, move |a: f64, b: f64| number(apply(a, b)))
            .register_fn(symbol, move |a: i64, b: f64| number(apply(a as f64, b)))
            .register_fn(symbol, move |a: f64, b: i64| number(apply(a, b as f64)));
        if matches!(symbol, "/" | "**") {
            engine.register_fn(symbol, move |a: i64, b: i64| number(apply(a as f64, b as f64)));
        }
    }
    for (name, round) in ROUNDINGS {
        engine.register_fn(name, move |x: f64| number(round(snapped(x))));
        engine.register_get(name, move |x: &mut f64| number(round(snapped(*x))));
    }
}

fn snapped(x: f64) -> f64 {
    if (x - x.round()).abs() <= TOLERANCE { x.round() } else { x }
}

pub(super) fn number(x: f64) -> Fallible<Dynamic> {
    match Value::number(snapped(x)) {
        Value::Whole(whole) => Ok(whole.into()),
        _ if x.is_finite() => Ok(x.into()),
        _ => Err(UNDEFINED.into()),
    }
}

/// The result as it would be typed, so that `0.1 + 0.2` is 0.3.
pub(super) fn to_value(x: f64) -> Result<Value, &'static str> {
    if !x.is_finite() {
        return Err(UNDEFINED);
    }
    let short = significant(x);
    let is_noise = (short - x).abs() <= 8.0 * f64::EPSILON * x.abs();
    Ok(Value::number(snapped(if is_noise { short } else { x })))
}
