//! What `solve` is asked, and the search for each case or group.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexSet;

use super::answers::{AnswerRow, Answers, Searched};
use super::bisection::{Bisection, Found};
use super::steps::{Scale, ends};
use crate::common::error::{Error, Result};
use crate::common::parallel;
use crate::figures::CaseFigures;
use crate::input::{Node, Place, Value};
use crate::metric::{Condition, Grouping};
use crate::request::Engine;
use crate::run::{Effort, Evaluator, Progress, RunOptions, Tester};
use crate::scenario::{Group, KeyAddress, Overrides, Scenario, assignment};

/// With more cases than this, tries that only make sure would take too long.
const MOST_THOROUGH_CASES: usize = 32;

pub(crate) struct ValueSearch {
    key: String,
    ends: [String; 2],
    place: Place,
    condition: Condition,
}

impl ValueSearch {
    /// Reads `KEY=FROM..TO` and a condition.
    pub fn read(vary: &str, until: &str) -> Result<Self> {
        let (key, range, place) = assignment(vary)?;
        let Some(ends) = ends(range) else {
            let error = place.error("--vary needs KEY=FROM..TO");
            return Err(error.help("write such as defender.evasion=0..50000, with two dots"));
        };
        let condition = Condition::read(&Node::new(until, &Place::Described(until.into())))?;
        Ok(Self { key: key.to_owned(), ends: ends.map(str::to_owned), place, condition })
    }

    /// What to load the scenario with: its file need not give the key.
    pub fn overrides(&self, overrides: Overrides) -> Overrides {
        let varied = Some(format!("{}={}", self.key, Value::typed(&self.ends[0])));
        Overrides { varied: varied.filter(|_| self.wildcard().is_none()), engine: Some(Engine::Auto), ..overrides }
    }

    /// What stands before and after the `*` of a key such as `unit.*.health`.
    fn wildcard(&self) -> Option<(&str, &str)> {
        self.key.split_once(".*.")
    }

    /// The scenario must have been loaded with [`Self::overrides`].
    pub fn answers(&self, scenario: &Scenario, options: &RunOptions<'_>) -> Result<Answers> {
        let mut groups = Vec::new();
        for matchup in &scenario.matchups {
            let has_key = |index| self.wildcard().is_some() || matchup.address(index, &self.key, &self.place).is_ok();
            if matchup.cases.clone().any(has_key) {
                matchup.check_measurable(&self.condition)?;
            } else if self.condition.grouping != Grouping::EachCase {
                continue;
            }
            groups.extend(matchup.groups(&self.condition)?);
        }
        let evaluator = Evaluator::new(scenario, &RunOptions { progress: None, warn: None, ..*options }, 0);
        let (done, cases) = (AtomicUsize::new(0), groups.len());
        let search = |group: &Group| {
            let searched = self.search(scenario, &evaluator, group, options)?;
            let cases_done = done.fetch_add(1, Ordering::Relaxed) + 1;
            options.progress.inspect(|show| show(Progress { cases_done, cases, attacks_done: 0, attacks: 0 }));
            Ok(searched)
        };
        let searched = parallel::with_threads(options.threads, || parallel::try_map(&groups, search))
            .map_err(|error| scenario.with_bad_rows(error))?;
        let rows = groups.into_iter().zip(searched).map(|(group, searched)| AnswerRow { group, searched });
        Ok(Answers::new(scenario, &self.key, &self.condition, rows.collect()))
    }

    /// The key in each of a group's cases that has it. A `*` stands for the group's own row.
    fn addresses(&self, scenario: &Scenario, group: &Group) -> Result<BTreeMap<usize, KeyAddress>> {
        let key = match self.wildcard() {
            None => self.key.clone(),
            Some((scope, field)) => {
                let row = group.label(&format!("{scope}_name")).ok_or_else(|| {
                    let error = self.place.error("in `solve`, `*` stands for the row that an answer is for");
                    error.help(format!("end the condition with `per {scope}`; `tohit tune` changes all rows together"))
                })?;
                format!("{scope}.{row}.{field}")
            }
        };
        let address = |index: usize| Ok((index, scenario.matchup_of(index).address(index, &key, &self.place)?));
        let addresses = group.parts.iter().map(|(index, _)| address(*index));
        if self.wildcard().is_some() { addresses.collect() } else { Ok(addresses.flatten().collect()) }
    }

    /// `None` if no case of the group has the key.
    fn search(
        &self,
        scenario: &Scenario,
        evaluator: &Evaluator<'_>,
        group: &Group,
        options: &RunOptions<'_>,
    ) -> Result<Option<Searched>> {
        const SIMULATING: &str = "some values have no exact figure, so they are simulated; fewer --fights are quicker";
        let (addresses, place) = (self.addresses(scenario, group)?, &self.place);
        let Some((first, address)) = addresses.first_key_value() else { return Ok(None) };
        let matchup = scenario.matchup_of(*first);
        let scale = Scale::of(address.accepted_values().as_ref(), self.ends.iter().map(String::as_str));
        let steps =
            scale.steps_between([scale.read(&self.ends[0], place)?, scale.read(&self.ends[1], place)?], place)?;

        let changes = |index: usize, steps: &[i64]| {
            let change =
                |step: &i64| matchup.change(index, &addresses[&index], Node::new(scale.value_at(*step), place));
            steps.iter().map(change).collect()
        };
        let tester = Tester::new(evaluator, &changes);
        let cases_at = |step: i64, effort: Effort| {
            parallel::try_map(&group.parts, |(index, metric)| {
                let steps = Vec::from_iter(addresses.contains_key(index).then_some(step));
                tester.case(*index, &steps, &[*metric], effort)
            })
        };
        let judge = |step: i64, effort: Effort| {
            let cases = cases_at(step, effort)?;
            let verdict = self.condition.judge(cases.iter().zip(&group.parts).map(|(case, part)| (&**case, part.1)));
            if effort == Effort::Full && verdict.is_some_and(|verdict| !verdict.is_exact) {
                options.warn.inspect(|warn| warn(SIMULATING));
            }
            Ok(verdict)
        };
        let (condition, is_thorough) = (&self.condition, scenario.case_count() <= MOST_THOROUGH_CASES);
        let mut bisection = Bisection { condition, steps, judge: &judge, is_thorough, tried: BTreeMap::new() };
        let step = match bisection.find_smallest()? {
            Found::Step(step) => step,
            Found::Unknown(step) => return Err(self.unknown(scenario, group, &scale.value_at(step))),
        };

        let mut is_read = false;
        for (step, trial) in &bisection.tried {
            let reads = |case: &CaseFigures| !address.is_unread(&case.unread);
            is_read = is_read || cases_at(*step, trial.effort)?.iter().any(|case| reads(case));
        }
        if !is_read {
            let error = place.error(format!("{} never reads {}", matchup.game.name(), self.key));
            return Err(error.help("is it misspelt?"));
        }
        let (trial, Bisection { steps, tried, .. }) = (bisection.tried[&step], &bisection);
        let cases = cases_at(step, trial.effort)?;
        Ok(Some(Searched {
            value: scale.value_at(step),
            verdict: trial.verdict,
            notes: IndexSet::<_>::from_iter(cases.iter().flat_map(|case| case.notes.clone())).into_iter().collect(),
            edition: cases[0].edition,
            rises_and_falls: bisection.rises_and_falls(),
            tried: tried.len() as u64,
            values: (steps.end() - steps.start() + 1) as u64,
        }))
    }

    fn unknown(&self, scenario: &Scenario, group: &Group, value: &Value) -> Error {
        let Condition { metric, place, .. } = &self.condition;
        let whose = match group.parts[..] {
            [(index, _)] => scenario.case_name(index).to_string(),
            _ => format!("some case of {}", scenario.group_name(group)),
        };
        let error = place.error(format!("`{metric}` is not known in {whose}"));
        error.note(format!("with {} = {value}, and no smaller value was found", self.key)).help(match metric.is_to_the_death() {
            true => "the kill is too far off to work out there, or the case is a duel; narrow the range, or set duel=false",
            false => "it needs exact figures, or a field that this case lacks; `tohit explain` shows which",
        })
    }
}
