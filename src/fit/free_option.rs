//! An option that is estimated: the values that it may have, and how likely each is before the log.

use std::ops::{Range, RangeInclusive};

use crate::common::error::Result;
use crate::common::limits;
use crate::common::number::{exact_percent, grouped, significant};
use crate::input::{Field, Node, Takes, Value, listed};
use crate::log::Log;

const LONGEST_STREAK: i64 = 1_000;
/// Past these, only round sizes of a bag are tried.
const BAG_SIZES: RangeInclusive<i64> = 2..=200;
const LARGE_BAGS: [i64; 6] = [250, 256, 300, 400, 500, 1_000];
const STEPS: [i64; 8] = [10, 20, 50, 100, 200, 256, 500, 1_000];
const PERIODS: RangeInclusive<i64> = 2..=20;
/// A range of chances or decimals has at least so many steps.
const FEWEST_STEPS: f64 = 50.0;

pub(super) struct FreeOption {
    pub name: String,
    /// Rising.
    pub values: Vec<Value>,
    /// The belief in the values before each, and last in them all, which is 1.
    below: Vec<f64>,
    pub shape: LikelihoodShape,
}

/// How a log's likelihood goes along an option.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LikelihoodShape {
    /// It may be at one value alone, as with a bag's size.
    Spiky,
    Smooth,
    /// A count of misses, which never comes into play if it is so much above the longest miss streak.
    Streak(usize),
    /// A script's.
    Unknown,
}

/// Whether an option's value is `?`, or a range such as `60..80`.
pub(super) fn is_free(text: &str) -> bool {
    text == "?" || (text.contains("..") && !text.starts_with(['"', '\'', '[', '{']))
}

impl FreeOption {
    /// A script's option has no field.
    pub fn read(name: &str, node: &Node, field: Option<&Field>, log: &Log) -> Result<Self> {
        let (values, weights): (Vec<_>, Vec<_>) = match node.value.to_string().split_once("..") {
            Some((from, to)) => range(name, [from, to], node, field)?.into_iter().map(|value| (value, 1.0)).unzip(),
            None => whole_range(name, field, log).ok_or_else(|| {
                let error = node.place.error(format!("`{name}` has no range of its own, so `?` cannot stand for one"));
                error.help(format!("give its range, as in {name}=1..10 or {name}=0%..50%"))
            })?,
        };
        let (total, mut below) = (weights.iter().sum::<f64>(), vec![0.0]);
        weights.iter().for_each(|weight| below.push(below[below.len() - 1] + weight / total));
        let shape = match name {
            _ if field.is_none() => LikelihoodShape::Unknown,
            "after" | "misses" => LikelihoodShape::Streak(1),
            "cap" => LikelihoodShape::Streak(2),
            _ if field.is_some_and(Field::is_chance) => LikelihoodShape::Smooth,
            _ => LikelihoodShape::Spiky,
        };
        Ok(Self { name: name.to_owned(), values, below, shape })
    }

    /// The belief in the values from one place up to another.
    pub fn belief(&self, from: usize, until: usize) -> f64 {
        self.below[until] - self.below[from]
    }

    /// The place that halves the belief in those.
    pub fn median(&self, from: usize, until: usize) -> usize {
        let half = self.below[from].midpoint(self.below[until]);
        from + self.below[from + 1..until].partition_point(|below| *below <= half)
    }

    /// The place of a whole number.
    pub fn place_of(&self, number: usize) -> Option<usize> {
        let place = self.values.partition_point(|value| value.as_number() < Some(number as f64));
        (self.values.get(place)?.as_number() == Some(number as f64)).then_some(place)
    }

    pub fn has_order(&self) -> bool {
        self.values[0].as_number_or_percent().is_some()
    }

    /// So many of its lowest values: `from 2 to 200, 250 or 256`.
    pub fn lowest_in_words(&self, count: usize) -> String {
        let count = count.min(self.values.len());
        let follows = |[a, b]: &[Value; 2]| !matches!((a, b), (Value::Whole(a), Value::Whole(b)) if b - a > 1);
        let last = if self.has_order() {
            self.values[..count].array_windows().take_while(|pair| follows(pair)).count()
        } else {
            0
        };
        let first = if last == 0 {
            format!("={}", self.text(0))
        } else {
            format!(" from {} to {}", self.text(0), self.text(last))
        };
        let all =
            [self.name.clone() + first.as_str()].into_iter().chain((last + 1..count).map(|place| self.text(place)));
        listed(&Vec::from_iter(all), "or")
    }

    /// A value as a sentence has it.
    pub fn text(&self, place: usize) -> String {
        let value = &self.values[place];
        if let Value::Whole(whole) = value { grouped(whole) } else { value.to_string() }
    }
}

/// What `?` stands for, with the weights. A script's option has the range of a built-in one of its name.
fn whole_range(name: &str, field: Option<&Field>, log: &Log) -> Option<(Vec<Value>, Vec<f64>)> {
    // Games put such a count where it matters: half of the belief is below the mean wait for a hit.
    let wait = (log.attacks() + 2) as f64 / (log.hits() + 1) as f64;
    let streaks = |first: i64| {
        let beyond = move |count: i64| wait / (wait + (count - first) as f64);
        (first..=LONGEST_STREAK).map(move |count| (Value::Whole(count), beyond(count) - beyond(count + 1)))
    };
    let alike = |value: Value| (value, 1.0);
    Some(match (name, field.map(Field::takes)) {
        ("after" | "misses", _) => streaks(1).unzip(),
        ("cap", _) => streaks(2).unzip(),
        ("start", _) => streaks(0).unzip(),
        ("size", _) => BAG_SIZES.chain(LARGE_BAGS).map(|size| (Value::Whole(size), 1.0 / size as f64)).unzip(),
        ("steps", _) => STEPS.map(Value::Whole).into_iter().map(alike).unzip(),
        ("reset_every", _) => PERIODS.map(Value::Whole).map(alike).unzip(),
        ("bonus", _) => chances(-5, 10..100, 1.0),
        ("reset_chance", _) => chances(-3, 1..10, 0.5),
        (_, Some(Takes::Flag)) => [false, true].map(Value::Flag).into_iter().map(alike).unzip(),
        (_, Some(Takes::OneOf(names))) => names.into_iter().map(Value::from).map(alike).unzip(),
        _ => return None,
    })
}

/// Each of some numbers times each power of ten from the first, up to `most`. Belief is even over their roots.
fn chances(first_power: i32, numbers: Range<i32>, most: f64) -> (Vec<Value>, Vec<f64>) {
    let units = (first_power..0).map(|power| libm::exp10(power.into()));
    let all = units.flat_map(|unit| numbers.clone().map(move |number| (significant(f64::from(number) * unit), unit)));
    let weighed =
        |(chance, unit): (f64, f64)| (Value::Text(exact_percent(chance)), (chance + unit).sqrt() - chance.sqrt());
    all.take_while(|(chance, _)| *chance <= most).map(weighed).unzip()
}

/// Each whole number from one end to the other, or round steps between two chances or decimals.
fn range(name: &str, ends: [&str; 2], node: &Node, field: Option<&Field>) -> Result<Vec<Value>> {
    let end = |text: &str| {
        let end = Node::argument(text.trim_start_matches('='), &node.place)?;
        match end.value.as_number_or_percent() {
            Some(_) => field.map_or(Ok(end.value.clone()), |field| field.normalize(&end)),
            None => Err(node.mismatch(name, "a range of numbers such as 60..80 or 1%..10%, or ?")),
        }
    };
    let ends = [end(ends[0])?, end(ends[1])?];
    let number = |end: &Value| end.as_number_or_percent();
    let (Some(from), Some(to)) = (number(&ends[0]), number(&ends[1])) else {
        return Err(node.mismatch(name, "one value, or ? for any"));
    };
    let is_percent = ends.iter().any(|end| end.as_percent().is_some());
    if is_percent && ends.iter().any(|end| end.as_number().is_some_and(|bare| bare != 0.0)) {
        return Err(node.mismatch(name, "a range with % at both ends, or at neither"));
    } else if from > to {
        return Err(node.place.error(format!("the range of `{name}` is empty")).help("write the lower end first"));
    } else if from.abs().max(to.abs()) > limits::STAT as f64 {
        return Err(node.mismatch(name, &format!("a range within the limit of ±{}", grouped(limits::STAT))));
    }
    if let [Value::Whole(from), Value::Whole(to)] = ends {
        if to - from >= limits::FREE_VALUES {
            let message =
                format!("the range of `{name}` has more values than the limit of {}", grouped(limits::FREE_VALUES));
            return Err(node.place.error(message).help("narrow it"));
        }
        return Ok((from..=to).map(Value::Whole).collect());
    }
    let step = libm::exp10(libm::log10(significant((to - from) / FEWEST_STEPS)).floor().max(-12.0));
    let steps = ((from / step).floor() as i64..).map(|count| significant(count as f64 * step));
    let between = steps.skip_while(|number| *number <= from).take_while(|number| *number < to);
    let mut numbers = vec![from];
    if from < to {
        numbers.extend(between.chain([to]));
    }
    numbers.dedup();
    let value = |number: f64| if is_percent { Value::Text(exact_percent(number)) } else { Value::Decimal(number) };
    Ok(numbers.into_iter().map(value).collect())
}
