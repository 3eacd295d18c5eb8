//! `solve`: the smallest value that meets a target, for each case.

use std::path::Path;

use rayon::prelude::*;

use super::{Passed, terminal};
use crate::error::Result;
use crate::run::{Answer, Search, pool};
use crate::scenario::{Overrides, Scenario};

pub(super) fn solve(
    path: &Path,
    overrides: Overrides,
    vary: &str,
    until: &str,
    threads: Option<usize>,
) -> Result<Passed> {
    let search = Search::read(vary, until)?;
    let scenario = Scenario::load(path, &Overrides { varied: Some(search.first_assignment()), ..overrides })?;
    scenario.notices().iter().for_each(|notice| terminal::remark("notice", notice));
    let answers: Vec<_> = pool(threads)?
        .install(|| (0..scenario.case_count()).into_par_iter().map(|index| search.answer(&scenario, index)).collect());
    let answers: Vec<Option<Answer>> = answers.into_iter().collect::<Result<_>>()?;

    let row = |(index, answer): (usize, &Option<Answer>)| {
        let name = scenario.case_name(index);
        let point = name.point.iter().map(|(key, label)| format!(", {key} = {label}"));
        let [value, figure] = cells(answer.as_ref(), &search);
        vec![
            name.number.to_string(),
            point.fold(name.matchup.to_string(), |all, part| all + part.as_str()),
            name.luck.to_string(),
            value,
            figure,
        ]
    };
    let header = ["#", "matchup", "luck", &search.key, &search.condition.metric.to_string()].map(str::to_owned);
    let table = terminal::table(header.into(), answers.iter().enumerate().map(row).collect(), |column| {
        [0, 3].contains(&column)
    });
    terminal::print(&format!("The smallest {} at which {}\n\n{table}", search.key, search.condition))?;

    for (number, answer) in (1..).zip(&answers) {
        let Some(answer) = answer.as_ref().filter(|answer| answer.wanders) else { continue };
        let so = match answer.exhaustive {
            true => "every value was tried; a larger one may miss the target again",
            false => "a value that was not tried may meet the target sooner; narrow the range, or sweep it",
        };
        terminal::remark(
            "notice",
            &format!("case {number}: {} does not move one way, so {so}", search.condition.metric),
        );
    }
    Ok(answers.iter().flatten().all(|answer| answer.verdict.met))
}

fn cells(answer: Option<&Answer>, search: &Search) -> [String; 2] {
    let Some(Answer { value, verdict, .. }) = answer else { return ["-".to_owned(), "it has no such key".to_owned()] };
    let figure = search.condition.show(*verdict) + if verdict.is_exact { "" } else { " (simulated)" };
    match verdict.met {
        true => [value.to_string(), figure],
        false => ["none".to_owned(), format!("at best {figure}, at {value}")],
    }
}
