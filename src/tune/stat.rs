//! The stats that `vary` names, each with its present value and its range.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use indexmap::{IndexMap, IndexSet};

use super::amount::{Amount, written};
use super::range::{FORMS, StatRange};
use super::space::Axis;
use crate::common::error::{Error, Result};
use crate::common::limits;
use crate::common::number::grouped;
use crate::input::{Node, Place, Takes, Value, listed, normalized};
use crate::scenario::{KeyAddress, Scenario, Setting, assignment};
use crate::script::Formula;
use crate::solve::steps::Scale;

pub(super) struct Stat {
    pub key: String,
    pub axis: Axis,
    /// The key in each case that it touches.
    pub addresses: BTreeMap<usize, KeyAddress>,
    /// Its present value, at each place where that is written.
    pub present: Vec<Node>,
    amount: Amount,
    scale: Scale,
    /// The steps of the scale that lie nearest below and above the present value.
    neighbours: [i64; 2],
    /// Where its range was written.
    place: Place,
}

/// A key that is named again takes the later range, and one that is named in full takes its own over that of a `*`.
pub(super) fn read_all(scenario: &Scenario, vary: &[Node]) -> Result<Vec<Stat>> {
    let mut ranges = IndexMap::new();
    let (wildcards, full): (Vec<&Node>, Vec<&Node>) = vary.iter().partition(|it| it.value.to_string().contains(".*."));
    for Node { value, place } in wildcards.into_iter().chain(full) {
        let text = value.to_string();
        let (key, range, _) = assignment(&text).map_err(|_| place.error("`vary` needs KEY=RANGE").help(FORMS))?;
        for key in expanded(scenario, key, place)? {
            ranges.insert(normalized(&key), (key, range.to_owned(), place));
        }
    }
    check_count(ranges.len())?;
    ranges.into_values().map(|(key, range, place)| Stat::read(scenario, key, &range, place)).collect()
}

fn check_count(stats: usize) -> Result<()> {
    if stats <= limits::VARIED_STATS {
        return Ok(());
    }
    let error =
        Error::input(format!("there are more stats to vary than the limit of {}", grouped(limits::VARIED_STATS)));
    Err(error.help("name fewer rows, or let a formula make the stats from a few variables"))
}

/// The key itself, or one for each row that has a value where it has a `*`.
fn expanded(scenario: &Scenario, key: &str, place: &Place) -> Result<Vec<String>> {
    let Some((scope, field)) = key.split_once(".*.") else { return Ok(vec![key.to_owned()]) };
    let names = IndexSet::<_>::from_iter(scenario.matchups.iter().flat_map(|matchup| matchup.unit_names(scope)));
    let keys = Vec::from_iter(names.iter().map(|name| format!("{scope}.{name}.{field}")));
    if keys.is_empty() || !["unit", "attacker", "defender"].contains(&scope) {
        let error = place.error(format!("the `*` of `{key}` stands for no row"));
        return Err(error.help("it follows unit, attacker or defender, and needs a roster or units that have a `name`"));
    }
    check_count(keys.len())?;
    let is_free = |key: &str| find(scenario, key, place).is_ok_and(|(own, _)| !is_overridden(scenario, &own));
    let free = names.iter().zip(&keys).filter(|(_, key)| is_free(key));
    // An encounter's key reaches the units in it, so it counts only where they have none of their own.
    let is_encounter = |name: &str| scenario.matchups.iter().any(|matchup| matchup.is_encounter(name));
    let (encounters, units): (Vec<_>, Vec<_>) = free.partition(|(name, _)| is_encounter(name));
    // If none is free, reading the first says why.
    let found = [units, encounters].into_iter().find(|found| !found.is_empty());
    Ok(found.map_or(keys[..1].to_vec(), |found| found.into_iter().map(|(_, key)| key.clone()).collect()))
}

fn is_overridden(scenario: &Scenario, addresses: &BTreeMap<usize, KeyAddress>) -> bool {
    addresses.iter().any(|(index, address)| scenario.matchup_of(*index).overrides_set(address))
}

/// The key in each case that has it, and its values there. It is an error if there are none.
pub(super) fn find(scenario: &Scenario, key: &str, place: &Place) -> Result<(BTreeMap<usize, KeyAddress>, Vec<Node>)> {
    let (mut addresses, mut values, mut first_error) = (BTreeMap::new(), IndexMap::new(), None);
    for index in 0..scenario.case_count() {
        let matchup = scenario.matchup_of(index);
        match matchup.address(index, key, place) {
            Ok(address) => {
                for node in matchup.values(index, &address) {
                    values.insert((node.place.identity(), written(&node.value)), node);
                }
                addresses.insert(index, address);
            }
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    match first_error {
        Some(error) if addresses.is_empty() => Err(error),
        _ if values.is_empty() => {
            let error = place.error(format!("`{key}` has no value to start from"));
            Err(error.help(format!("is it misspelt? If not, give it one in the file, or with --set {key}=…")))
        }
        _ => Ok((addresses, values.into_values().collect())),
    }
}

impl Stat {
    pub fn read(scenario: &Scenario, key: String, range: &str, place: &Place) -> Result<Self> {
        let (addresses, present) = find(scenario, &key, place)?;
        let takes = addresses.values().find_map(KeyAddress::accepted_values);
        let amount = one_amount(scenario, &key, &present, takes.as_ref(), place)?;
        if is_overridden(scenario, &addresses) {
            let error = place.error(format!("`{key}` is set by a roster or a sweep, which comes before it"));
            return Err(error.help(each_row(&key)));
        }
        let range = StatRange::read(range, place)?;
        let scale = range.scale(&amount, &present[0].value, takes.as_ref());
        let [from, to] = range.ends(amount.number, scale, place)?;
        let (steps, position) = (scale.steps_between([from, to], place)?, scale.position_of(amount.number));
        let neighbours = [position.ceil() as i64 - 1, position.floor() as i64 + 1];
        let first_steps = neighbours.map(|neighbour| (neighbour as f64 - position).abs());
        let axis = Axis { steps: 0..=0, first_steps, width: 1.0 };
        let mut stat = Self { key, axis, addresses, present, amount, scale, neighbours, place: place.clone() };

        let mut ends = [*steps.start(), *steps.end()].map(|step| stat.step_at(step));
        if (from..=to).contains(&stat.amount.number) {
            ends = [ends[0].min(0), ends[1].max(0)];
        }
        for end in &mut ends {
            *end = match stat.check(scenario, *end) {
                Ok(()) => *end,
                Err(_) if !matches!(range, StatRange::Between(_)) => stat.last_allowed(scenario, *end),
                Err(error) => return Err(error.note(format!("at an end of the range of `{}`", stat.key))),
            };
        }
        stat.set_steps(ends[0]..=ends[1])?;
        Ok(stat)
    }

    fn set_steps(&mut self, steps: RangeInclusive<i64>) -> Result<()> {
        if steps.start() == steps.end() {
            let only = written(&self.value_at(*steps.start()));
            let error = self.place.error(format!("the range of `{}` has only one value, {only}", self.key));
            return Err(error.help(match self.amount.dice {
                Some(_) => "dice are varied by their constant; give its range, such as 0..5 or +-2",
                None => "widen it, as with +-2, or give it finer steps with decimals, as in 1.0..1.5",
            }));
        }
        let [low, high] = [steps.start(), steps.end()].map(|end| self.axis.size(*end).copysign(*end as f64));
        (self.axis.width, self.axis.steps) = (high - low, steps);
        Ok(())
    }

    /// The step from the present value for a step of the scale.
    fn step_at(&self, on_scale: i64) -> i64 {
        let [below, above] = self.neighbours;
        (on_scale - below - 1).min(0) + (on_scale - above + 1).max(0)
    }

    pub fn value_at(&self, step: i64) -> Value {
        let on_scale = self.neighbours[usize::from(step > 0)] + step - step.signum();
        match &self.amount.dice {
            _ if step == 0 => self.present[0].value.clone(),
            Some(dice) => Value::Text(dice.with(on_scale)),
            None => self.scale.value_at(on_scale),
        }
    }

    /// What a step does to a case. The present value does nothing.
    pub fn change(&self, scenario: &Scenario, index: usize, step: i64) -> Option<Result<Setting>> {
        let node = (step != 0).then(|| Node::new(self.value_at(step), &self.place))?;
        Some(scenario.matchup_of(index).change(index, &self.addresses[&index], node))
    }

    /// Whether its cases can be built at a step.
    fn check(&self, scenario: &Scenario, step: i64) -> Result<()> {
        self.addresses.keys().try_for_each(|&index| {
            let change = self.change(scenario, index, step).transpose()?;
            scenario.matchup_of(index).case(index, scenario.seed, change.as_slice()).map(drop)
        })
    }

    /// A range around the present value ends where the field's own does.
    fn last_allowed(&self, scenario: &Scenario, mut refused: i64) -> i64 {
        let mut allowed = 0_i64;
        while (refused - allowed).abs() > 1 {
            let middle = allowed.midpoint(refused);
            *if self.check(scenario, middle).is_ok() { &mut allowed } else { &mut refused } = middle;
        }
        allowed
    }
}

/// The value that a key has everywhere.
fn one_amount(
    scenario: &Scenario,
    key: &str,
    present: &[Node],
    takes: Option<&Takes>,
    place: &Place,
) -> Result<Amount> {
    let read = |Node { value, place: origin }: &Node| match Formula::expression(value) {
        Some(formula) => Err(place
            .error(format!("`{key}` is a formula, `{}`, and cannot be varied", formula.trim()))
            .note(format!("it is written at {origin}"))
            .help(what_it_reads(scenario, key, formula, place))),
        None => Amount::of(value, takes).ok_or_else(|| {
            let error = place.error(format!("`{key}` is `{value}`, and cannot be varied"));
            error.help("tune moves numbers, chances and the constants of dice; to compare other values, sweep them")
        }),
    };
    let amounts: Vec<Amount> = present.iter().map(read).collect::<Result<_>>()?;
    let Some(other) = amounts.iter().position(|amount| !amount.is_same(&amounts[0])) else {
        return Ok(amounts[0].clone());
    };
    let [first, other] = [0, other].map(|at| format!("{} at {}", present[at].value, present[at].place));
    let error = place.error(format!("`{key}` has different values: {first}, and {other}"));
    Err(error.help(format!("give them one value, or each a name of its own, and {}", each_row(key))))
}

fn each_row(key: &str) -> String {
    let field = key.rsplit('.').next().unwrap_or(key);
    match key.split('.').next() {
        Some(side @ ("attacker" | "defender")) => format!("vary each row with {side}.*.{field}"),
        Some("both" | "unit") => format!("vary each row with unit.*.{field}"),
        _ => "vary that".to_owned(),
    }
}

/// Offers the variables and the columns of a formula.
fn what_it_reads(scenario: &Scenario, key: &str, formula: &str, place: &Place) -> String {
    let owner = key.rsplit_once('.').map_or(key, |(owner, _)| owner);
    let is_plain = |key: &String| {
        let found = find(scenario, key, place);
        found.is_ok_and(|(_, values)| values.iter().all(|node| Amount::of(&node.value, None).is_some()))
    };
    let names = IndexSet::<&str>::from_iter(formula.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    let keys = ["vars", owner].into_iter().flat_map(|owner| names.iter().map(move |name| format!("{owner}.{name}")));
    match Vec::from_iter(keys.filter(is_plain)) {
        keys if keys.is_empty() => {
            "give the formula a variable, as in \"= 20 * scale\", and vary vars.scale".to_owned()
        }
        keys => format!("vary {} instead", listed(&keys, "or")),
    }
}
