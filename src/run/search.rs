//! `solve`: the smallest value of a key at which a case meets a condition.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::Job;
use crate::error::Result;
use crate::figures::Engine;
use crate::input::{Chance, Field, FieldType, Node, Place, Value};
use crate::number::exact_percent;
use crate::scenario::{Condition, Scenario, Verdict, assignment};

pub(crate) struct Search {
    pub key: String,
    ends: [Node; 2],
    pub condition: Condition,
}

pub(crate) struct Answer {
    /// The smallest value that meets the condition, or else the one that comes nearest, and its verdict.
    pub value: Value,
    pub verdict: Verdict,
    /// Whether the metric rose and fell among the values tried.
    pub wanders: bool,
    /// Whether every smaller value was tried.
    pub exhaustive: bool,
}

/// A chance moves in steps of 0.01%.
const STEPS_TO_CERTAINTY: f64 = 10_000.0;
/// The range is first tried in so many equal parts, to see which way the metric moves.
const PARTS: i64 = 32;
/// If it moves both ways, a range of up to so many values is tried in full.
const MOST_TRIED: i64 = 1_000;

impl Search {
    /// Reads `KEY=FROM..TO` and a condition.
    pub fn read(vary: &str, until: &str) -> Result<Self> {
        let (key, range, place) = assignment(vary)?;
        let Some((from, to)) = range.split_once("..") else {
            return Err(place.error("--vary needs KEY=FROM..TO").help("write such as defender.evasion=0..50000"));
        };
        let condition = Condition::read(&Node::new(until, &Place::Described(until.into())))?;
        let ends = [from, to.trim_start_matches('=')].map(|end| Node::new(Value::typed(end), &place));
        Ok(Self { key: key.to_owned(), ends, condition })
    }

    /// `KEY=FROM`, to load the scenario with: its file need not give the key.
    pub fn first_assignment(&self) -> String {
        format!("{}={}", self.key, self.ends[0].value)
    }

    /// `None` if the case's matchup has no such key.
    pub fn answer(&self, scenario: &Scenario, index: usize) -> Result<Option<Answer>> {
        let matchup = scenario.matchup_of(index);
        let place = &self.ends[0].place;
        let Some(is_chance) = matchup.takes_chance(&self.key, place) else { return Ok(None) };
        let is_chance = is_chance || self.ends.iter().any(|end| end.value.as_percent().is_some());
        let value = |step: i64| match is_chance {
            true => Value::Text(exact_percent(step as f64 / STEPS_TO_CERTAINTY)),
            false => Value::Whole(step),
        };
        let judge = |step: i64| {
            let setting = matchup.setting(&self.key, Node::new(value(step), place))?;
            let case = matchup.case(index, scenario.seed, Some(&setting))?;
            let metrics = &[self.condition.metric];
            // Simulate only what has no exact figure.
            for engine in [Engine::Exact, Engine::Auto] {
                let job = Job { metrics, only: Some(self.condition.metric), ..Job::new(engine, &[]) };
                if let Some(verdict) = self.condition.judge(&job.figures(&case)?) {
                    return Ok(verdict);
                }
            }
            let error =
                self.condition.place.error(format!("`{}` is not known in {}", self.condition.metric, case.name));
            Err(error
                .help("a chance of death needs the defender's `health`, and a longest possible streak exact figures"))
        };
        let (tried, exhaustive) = smallest(self.steps(is_chance)?, &judge)?;
        let by_distance =
            |a: &(&i64, &Verdict), b: &(&i64, &Verdict)| self.condition.gap(*a.1).total_cmp(&self.condition.gap(*b.1));
        let best = tried.iter().find(|(_, verdict)| verdict.met).or_else(|| tried.iter().min_by(by_distance));
        Ok(best.map(|(step, verdict)| Answer {
            value: value(*step),
            verdict: *verdict,
            wanders: wanders(&tried),
            exhaustive,
        }))
    }

    fn steps(&self, is_chance: bool) -> Result<RangeInclusive<i64>> {
        let step = |end: &Node, round: fn(f64) -> f64| {
            let number = match is_chance {
                true => Chance::read(end, &Field::of::<Chance>("--vary", ""))?.0 * STEPS_TO_CERTAINTY,
                false => f64::read(end, &Field::of::<f64>("--vary", ""))?,
            };
            Ok(round(crate::number::significant(number)) as i64)
        };
        match step(&self.ends[0], f64::ceil)?..=step(&self.ends[1], f64::floor)? {
            steps if steps.is_empty() => {
                Err(self.ends[0].place.error("this range is empty").help("put the smaller end first"))
            }
            steps => Ok(steps),
        }
    }
}

type Tried = BTreeMap<i64, Verdict>;

/// Tries values until the smallest that meets the condition is among them. Also says whether it tried them all.
fn smallest(steps: RangeInclusive<i64>, judge: &(dyn Fn(i64) -> Result<Verdict> + Sync)) -> Result<(Tried, bool)> {
    let (first, span) = (*steps.start(), steps.end() - steps.start());
    let in_parts = |parts: i64| {
        let steps = (0..=parts).into_par_iter().map(|part| first + span * part / parts.max(1));
        steps.map(|step| Ok((step, judge(step)?))).collect::<Vec<_>>().into_iter().collect::<Result<Tried>>()
    };
    let mut tried = in_parts(PARTS.min(span))?;
    while let Some((&met, _)) = tried.iter().find(|(_, verdict)| verdict.met)
        && let Some((&missed, _)) = tried.range(..met).next_back().filter(|(missed, _)| met - **missed > 1)
    {
        tried.insert(missed.midpoint(met), judge(missed.midpoint(met))?);
    }
    if wanders(&tried) && span <= MOST_TRIED { Ok((in_parts(span)?, true)) } else { Ok((tried, false)) }
}

fn wanders(tried: &Tried) -> bool {
    let figures: Vec<f64> = tried.values().map(|verdict| verdict.figure).collect();
    let moves = |rising: bool| {
        figures.windows(2).any(|pair| (pair[0] < pair[1]) == rising && !Condition::equal(pair[0], pair[1]))
    };
    moves(true) && moves(false)
}
