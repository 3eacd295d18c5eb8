//! `solve`: the smallest value that meets a target, for each case or group.

use std::io::Write;
use std::path::Path;

use indexmap::IndexSet;

use super::progress::ProgressDisplay;
use super::run::tell_notes;
use super::{Passed, terminal};
use crate::common::error::Result;
use crate::common::number::grouped;
use crate::output::{csv, write_answers};
use crate::run::RunOptions;
use crate::scenario::{Overrides, Scenario};
use crate::solve::{Answers, ValueSearch};

pub(super) fn solve(
    path: &Path,
    overrides: Overrides,
    vary: &str,
    until: &str,
    out: Option<&Path>,
    threads: Option<usize>,
) -> Result<Passed> {
    let search = ValueSearch::read(vary, until)?;
    let scenario = super::source::load(path, &search.overrides(overrides))?;
    terminal::notices(scenario.notices());
    let found = search_all(&scenario, &search, threads)?;

    match out {
        Some(out) if out == "-" => terminal::stream(|out| out.write_all(&csv(&found.table, true)?))?,
        _ => terminal::print(&text(&found))?,
    }
    if let Some(folder) = out.filter(|out| *out != "-") {
        terminal::eprint(&format!("\nWrote {}", write_answers(folder, &found.table)?.display()));
    }
    match found.answers.iter().all(|answer| answer.check.cases.len() == 1) {
        true => tell_notes(found.answers.iter().map(|answer| (answer.check.cases[0], &answer.notes))),
        false => IndexSet::<_>::from_iter(found.answers.iter().flat_map(|answer| &answer.notes))
            .into_iter()
            .for_each(|note| terminal::remark("note", note)),
    }
    found.notices.iter().for_each(|notice| terminal::remark("notice", notice));
    Ok(found.all_met())
}

fn search_all(scenario: &Scenario, search: &ValueSearch, threads: Option<usize>) -> Result<Answers> {
    let bar = ProgressDisplay::new();
    let warn = |warning: &str| bar.warn_once(warning);
    let show = |progress| bar.show(progress);
    search.answers(scenario, &RunOptions { threads, progress: Some(&show), warn: Some(&warn), ..RunOptions::default() })
}

fn text(found: &Answers) -> String {
    let (header, rows) = (&found.text[0], &found.text[1..]);
    let is_figure = |column: usize| header[column] == "#" || column == header.len() - 2;
    let table = terminal::table(header.clone(), rows.to_vec(), is_figure);
    match found.left_out {
        0 => format!("{}\n\n{table}", found.headline),
        keyless => format!("{}\n\n{table}\n\nThe other {} cases have no such key.", found.headline, grouped(keyless)),
    }
}
