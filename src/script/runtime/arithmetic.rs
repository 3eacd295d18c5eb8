//! Arithmetic that gives the same on every machine, takes a whole number for a decimal, and tracks dropped remainders.

use rhai::{Dynamic, Engine, EvalAltResult, Position};

use super::nan::{refuse_nan, with_origin};
use super::quotient::{Mark, QuotientUse, as_argument, as_decimal};
use super::register::{DECIMAL, WHOLE, WITH_DECIMAL, binary, operator, unary};
use super::value_kind::Fallible;

type WithName<F> = (&'static str, F);
type OfOneDecimal = fn(f64) -> f64;
type OfTwoDecimals = fn(f64, f64) -> f64;
type OfTwoWholes = fn(i64, i64) -> Option<i64>;

pub const DECIMAL_OPERATORS: [WithName<OfTwoDecimals>; 6] = [
    ("+", |a, b| a + b),
    ("-", |a, b| a - b),
    ("*", |a, b| a * b),
    ("/", |a, b| a / b),
    ("%", |a, b| a % b),
    ("**", libm::pow),
];

const FUNCTIONS_OF_ONE: [WithName<OfOneDecimal>; 17] = [
    ("sqrt", f64::sqrt),
    ("exp", libm::exp),
    ("ln", libm::log),
    ("log10", libm::log10),
    ("log2", libm::log2),
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("asinh", libm::asinh),
    ("acosh", libm::acosh),
    ("atanh", libm::atanh),
];

const FUNCTIONS_OF_TWO: [WithName<OfTwoDecimals>; 3] =
    [("log", |x, base| libm::log(x) / libm::log(base)), ("atan", libm::atan2), ("hypot", libm::hypot)];

pub fn register(engine: &mut Engine) {
    register_operators(engine);
    register_functions(engine);
    register_rounding(engine);
    register_choice(engine, "min", |a, b| a <= b, i64::min);
    register_choice(engine, "max", |a, b| a >= b, i64::max);
}

fn register_operators(engine: &mut Engine) {
    for (symbol, apply) in DECIMAL_OPERATORS {
        for types in WITH_DECIMAL {
            operator(engine, symbol, types, move |a: &Dynamic, b: &Dynamic, at| {
                let (a, b) = (as_decimal(a)?, as_decimal(b)?);
                Ok(with_origin(apply(a, b), &[a, b], at).into())
            });
        }
    }
    let power: OfTwoWholes = |a, b| a.checked_pow(b.try_into().ok()?);
    let wholes: [WithName<OfTwoWholes>; 4] =
        [("+", i64::checked_add), ("-", i64::checked_sub), ("*", i64::checked_mul), ("**", power)];
    for (symbol, apply) in wholes {
        operator(engine, symbol, [WHOLE; 2], move |left: &Dynamic, right: &Dynamic, at| {
            let (a, b) = (whole(left), whole(right));
            let result = apply(a, b).ok_or_else(|| no_whole_result(&format!("{a} {symbol} {b}")))?;
            Ok(match Mark::of(left).or_else(|| Mark::of(right)) {
                Some(mark) if matches!(symbol, "+" | "-") => mark.summed(at, a == 0 && b == 0).on(result),
                Some(mark) => mark.scaled().on(result),
                None => result.into(),
            })
        });
    }
    operator(engine, "/", [WHOLE; 2], divide);
    for (name, apply) in [("-", i64::checked_neg as fn(_) -> _), ("abs", i64::checked_abs)] {
        unary(engine, name, WHOLE, move |value, _| {
            let result = apply(whole(value)).ok_or_else(|| no_whole_result(&format!("{name}({value})")))?;
            Ok(Mark::of(value).map_or(result.into(), |mark| mark.scaled().on(result)))
        });
    }
}

fn divide(left: &Dynamic, right: &Dynamic, at: Position) -> Fallible<Dynamic> {
    let (a, b) = (whole(left), whole(right));
    if b == 0 {
        return Err(format!("{a} is divided by zero; deal with that case first, or divide by max(x, 1)").into());
    }
    let quotient = a.checked_div(b).ok_or_else(|| no_whole_result(&format!("{a} / {b}")))?;
    if quotient * b != a {
        let is_negative = (a < 0) != (b < 0);
        return Ok(
            Mark::new(at, if is_negative { QuotientUse::RoundedUp } else { QuotientUse::RoundedDown }).on(quotient)
        );
    }
    Ok(Mark::of(left).or_else(|| Mark::of(right)).map_or(quotient.into(), |mark| mark.scaled().on(quotient)))
}

fn register_functions(engine: &mut Engine) {
    for of in [WHOLE, DECIMAL] {
        for (name, apply) in FUNCTIONS_OF_ONE {
            unary(engine, name, of, move |x, at| as_argument(x, name).map(|x| with_origin(apply(x), &[x], at).into()));
        }
        unary(engine, "log", of, |_, _| {
            Err("`log` has base 10 in Rhai, and base e in most languages; write `ln` or `log10`".into())
        });
    }
    for (name, apply) in FUNCTIONS_OF_TWO {
        for types in WITH_DECIMAL.into_iter().chain([[WHOLE; 2]]) {
            binary(engine, name, types, move |a: &Dynamic, b: &Dynamic, at| {
                let (a, b) = (as_argument(a, name)?, as_argument(b, name)?);
                Ok(with_origin(apply(a, b), &[a, b], at).into())
            });
        }
    }
    engine
        .register_fn("to_int", to_int)
        .register_fn("to_int", |whole: i64| whole)
        // A stat in quotes in a scenario is a number when it comes from a roster or an argument.
        .register_fn("parse_int", |whole: i64| whole)
        .register_fn("parse_float", |whole: i64| whole as f64)
        .register_fn("parse_float", |decimal: f64| decimal);
}

/// A whole number is its own rounding, unless it has lost the fraction that would decide it.
fn register_rounding(engine: &mut Engine) {
    for name in ["floor", "ceiling", "round", "int"] {
        let round = move |value: &Dynamic, _| match (name, Mark::of(value).map(|mark| mark.used)) {
            ("int", _) | ("floor", Some(QuotientUse::RoundedDown)) => Ok(whole(value).into()),
            ("floor", Some(QuotientUse::RoundedUp)) => Ok((whole(value) - 1).into()),
            _ => as_argument(value, name).map(|_| value.clone()),
        };
        unary(engine, name, WHOLE, round);
        // Rhai's name for the property, as in `x.floor`.
        unary(engine, &format!("get${name}"), WHOLE, round);
    }
}

fn register_choice(engine: &mut Engine, name: &str, prefers_first: fn(f64, f64) -> bool, pick: fn(i64, i64) -> i64) {
    for types in WITH_DECIMAL {
        binary(engine, name, types, move |a: &Dynamic, b: &Dynamic, _| {
            let (a, b) = (as_decimal(a)?, as_decimal(b)?);
            Ok(if a.is_nan() || prefers_first(a, b) { a } else { b }.into())
        });
    }
    binary(engine, name, [WHOLE; 2], move |a: &Dynamic, b: &Dynamic, _| {
        let picked = pick(whole(a), whole(b));
        let mark = [a, b].into_iter().filter(|value| whole(value) == picked).find_map(Mark::of);
        Ok(mark.map_or(picked.into(), |mark| mark.on(picked)))
    });
}

fn to_int(decimal: f64) -> Fallible<i64> {
    if refuse_nan(decimal)?.abs() > i64::MAX as f64 {
        return Err(format!("{decimal:e} is too large for a whole number; cap it first with min and max").into());
    }
    Ok(decimal as i64)
}

/// Of a value that was registered as [`WHOLE`].
fn whole(value: &Dynamic) -> i64 {
    value.as_int().unwrap_or_default()
}

fn no_whole_result(expression: &str) -> Box<EvalAltResult> {
    EvalAltResult::ErrorArithmetic(format!("{expression} does not fit a whole number"), Position::NONE).into()
}
