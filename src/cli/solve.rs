//! `solve`: the smallest value that meets a target, for each case.

use std::path::Path;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::progress::Bar;
use super::run::tell_notes;
use super::{Passed, terminal};
use crate::error::Result;
use crate::run::{Answer, Progress, Search, Trial};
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
    scenario.notices().iter().for_each(|notice| terminal::notice(notice));
    let answers = search_all(&scenario, &search, threads).map_err(|error| scenario.with_bad_rows(error))?;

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

    let numbered = (1..).zip(&answers).filter_map(|(number, answer)| Some((number, answer.as_ref()?)));
    tell_notes(numbered.clone().map(|(number, answer)| (number, &answer.best.notes)));
    for (number, answer) in numbered.filter(|(_, answer)| answer.wanders) {
        let so = match answer.exhaustive {
            true => "every value was tried; a larger one may miss the target again",
            false => "a value that was not tried may meet the target sooner; narrow the range, or sweep it",
        };
        terminal::remark(
            "notice",
            &format!("case {number}: {} does not move one way, so {so}", search.condition.metric),
        );
    }
    Ok(answers.iter().flatten().all(|answer| answer.best.verdict.met))
}

fn search_all(scenario: &Scenario, search: &Search, threads: Option<usize>) -> Result<Vec<Option<Answer>>> {
    const SIMULATING: &str = "some values have no exact figure, so each is simulated; fewer --fights are quicker";
    let (bar, first, done, cases) = (Bar::new(), Once::new(), AtomicUsize::new(0), scenario.case_count());
    let simulating = || first.call_once(|| bar.above(|| terminal::remark("notice", SIMULATING)));
    let answered = || {
        bar.show(Progress { cases_done: done.fetch_add(1, Ordering::Relaxed) + 1, cases, attacks_done: 0, attacks: 0 });
    };
    search.answers(scenario, threads, &simulating, &answered)
}

fn cells(answer: Option<&Answer>, search: &Search) -> [String; 2] {
    let Some(Answer { best: Trial { value, verdict, .. }, .. }) = answer else {
        return ["-".to_owned(), "it has no such key".to_owned()];
    };
    let figure = search.condition.show(*verdict) + if verdict.is_exact { "" } else { " (simulated)" };
    match verdict.met {
        true => [value.to_string(), figure],
        false => ["none".to_owned(), format!("at best {figure}, at {value}")],
    }
}
