//! What `solve` found, as values, as a table and in words.

use crate::common::number::grouped;
use crate::figures::{TargetCheck, editions, note_lines};
use crate::input::Value;
use crate::metric::{Condition, Grouping};
use crate::model::label::Label;
use crate::report::{Brief, BriefColumn};
use crate::run::Verdict;
use crate::scenario::{Group, Scenario};
use crate::tables::{Column, TableBuilder};

/// What [`Scenario::solve`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answers {
    /// What was sought, in a line.
    pub headline: String,
    /// One for each case or group that has the key.
    pub answers: Vec<Answer>,
    /// A sentence for each answer whose metric does not move one way.
    pub notices: Vec<String>,
    /// The answers as `solve.csv` has them. Where no value meets the condition, the key and the metric are empty.
    pub table: Vec<Column>,
    /// The headings, and then a row for each case or group, as the terminal has them.
    pub(crate) text: Vec<Vec<String>>,
    /// How many cases that lack the key are left out of that.
    pub(crate) left_out: usize,
}

/// The value that [`Scenario::solve`] found for one case or group.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// The smallest value that meets the condition, or else the one that comes nearest.
    pub value: Label,
    /// Whose it is, the figure at that value, and whether it meets the condition.
    pub check: TargetCheck,
    /// How many values were tried.
    pub values_tried: u64,
    /// How many the range has.
    pub values: u64,
    /// The estimates, caps and doubts behind the figure.
    pub notes: Vec<String>,
}

pub(super) struct AnswerRow {
    pub group: Group,
    /// `None` if it has no such key.
    pub searched: Option<Searched>,
}

pub(super) struct Searched {
    pub value: Value,
    pub verdict: Verdict,
    pub notes: Vec<String>,
    pub edition: Option<&'static str>,
    pub rises_and_falls: bool,
    pub tried: u64,
    pub values: u64,
}

/// More cases that lack the key are only counted.
const MOST_KEYLESS_ROWS: usize = 8;

impl Answers {
    /// Whether each case or group has a value that meets the condition.
    pub fn all_met(&self) -> bool {
        self.answers.iter().all(|answer| answer.check.met)
    }

    /// The headline, and the table that the command prints.
    pub fn brief(&self) -> Brief {
        let (header, rows) = (&self.text[0], &self.text[1..]);
        let columns = BriefColumn::of_rows(header, rows, |place| header[place] == "#" || place == header.len() - 2);
        let notes = note_lines(self.answers.iter().map(|answer| (answer.check.cases[0], &answer.notes)));
        Brief { title: self.headline.clone(), findings: Vec::new(), columns, notes }
    }

    pub(super) fn new(scenario: &Scenario, key: &str, condition: &Condition, rows: Vec<AnswerRow>) -> Self {
        let found = Vec::from_iter(rows.iter().filter_map(|row| Some((&row.group, row.searched.as_ref()?))));
        let rules = |group: &Group| scenario.matchup_of(group.parts[0].0).game.name();
        let editions = editions(found.iter().map(|(group, searched)| (rules(group), searched.edition)));
        let editions: String = editions.iter().map(|edition| format!(", under {edition}")).collect();
        let answer = |&(group, searched): &(&Group, &Searched)| Answer {
            value: searched.value.as_percent().map_or(Label::Number(number(&searched.value)), Label::Chance),
            check: scenario.target_check(condition, group, Some(searched.verdict)),
            values_tried: searched.tried,
            values: searched.values,
            notes: searched.notes.clone(),
        };
        let notice = |&(group, searched): &(&Group, &Searched)| {
            let whose = case_number(condition, group).map_or(scenario.group_name(group), |own| format!("case {own}"));
            let so = match searched.tried == searched.values {
                true => "every value was tried; a larger one may miss the target again",
                false => "a value that was not tried may meet the target sooner; narrow the range, or sweep it",
            };
            format!("{whose}: {} does not move one way, so {so}", condition.metric)
        };
        let left_out = Some(rows.len() - found.len()).filter(|keyless| *keyless > MOST_KEYLESS_ROWS).unwrap_or(0);
        let shown = rows.iter().filter(|row| row.searched.is_some() || left_out == 0);
        let header = ["#", "matchup", "luck", key, &condition.metric.to_string()].map(str::to_owned);
        let text = [header].into_iter().chain(shown.map(|row| row.text(scenario, condition)));
        Self {
            headline: format!("The smallest {key} at which {condition}{editions}"),
            answers: found.iter().map(answer).collect(),
            notices: found.iter().filter(|(_, searched)| searched.rises_and_falls).map(notice).collect(),
            text: text.map(|row| row[usize::from(condition.grouping != Grouping::EachCase)..].to_vec()).collect(),
            table: table(scenario, key, condition, found),
            left_out,
        }
    }
}

fn number(value: &Value) -> f64 {
    value.as_number_or_percent().unwrap_or_default()
}

fn case_number(condition: &Condition, group: &Group) -> Option<u64> {
    (condition.grouping == Grouping::EachCase).then(|| group.parts[0].0 as u64 + 1)
}

impl AnswerRow {
    fn text(&self, scenario: &Scenario, condition: &Condition) -> [String; 5] {
        let (first, _) = self.group.parts[0];
        let name = [scenario.matchup_of(first).name.to_string()].into_iter().chain(self.group.label_texts());
        let [value, figure] = match &self.searched {
            None => ["-".to_owned(), "it has no such key".to_owned()],
            Some(Searched { value, verdict, .. }) if verdict.met => {
                [value.to_string(), condition.show_marked(*verdict)]
            }
            Some(Searched { value, verdict, tried, values, .. }) => [
                if tried == values { "none".to_owned() } else { format!("not in the {} tried", grouped(tried)) },
                format!("at best {}, at {value}", condition.show_marked(*verdict)),
            ],
        };
        [(first + 1).to_string(), Vec::from_iter(name).join(", "), self.group.luck.to_string(), value, figure]
    }
}

fn table(scenario: &Scenario, key: &str, condition: &Condition, found: Vec<(&Group, &Searched)>) -> Vec<Column> {
    let mut table = TableBuilder::of(found);
    table.whole("case", |(group, _)| case_number(condition, group));
    table.text("matchup", |(group, _)| Some(scenario.matchup_of(group.parts[0].0).name.clone()));
    table.text("luck", |(group, _)| Some(group.luck.clone()));
    for name in [Group::UNIT].into_iter().chain(scenario.columns.iter().map(|column| column.name.as_str())) {
        let labels = table.rows.iter().map(|(group, _)| group.label(name).cloned());
        let is_usual = condition.grouping == Grouping::EachCase && name != Group::UNIT;
        if is_usual || labels.clone().any(|label| label.is_some()) {
            table.columns.push(Column::of_labels(name, labels));
        }
    }
    let mut add_if_met = |name: &str, cell: fn(&Searched) -> Option<f64>| {
        let met = table.rows.iter().map(|(_, searched)| Some(*searched).filter(|searched| searched.verdict.met));
        table.columns.push(Column::of_numbers(name, met.map(|own| cell(own?).filter(|cell| cell.is_finite()))));
    };
    let metric = condition.metric;
    add_if_met(key, |own| Some(number(&own.value)));
    add_if_met(&metric.to_string(), |own| (!own.verdict.is_exact).then_some(own.verdict.figure));
    add_if_met(&format!("{metric}_exact"), |own| own.verdict.is_exact.then_some(own.verdict.figure));
    table.text("met", |(_, searched)| Some(searched.verdict.met.to_string()));
    table.whole("values_tried", |(_, searched)| Some(searched.tried));
    table.columns
}
