//! `run` and `try`.

use std::path::{Path, PathBuf};

use super::args::RunFlags;
use super::progress::ProgressDisplay;
use super::{Passed, overview, source, terminal};
use crate::common::error::{Error, Result};
use crate::common::number::{counted, grouped};
use crate::common::parallel::with_threads;
use crate::figures::{CaseFigures, Results, TargetCheck, note_lines};
use crate::output::Written;
use crate::report::PAGE;
use crate::request::Format;
use crate::run::RunOptions;
use crate::scenario::Scenario;
use crate::tables::Batch;

/// More lines of one kind than this are counted, not shown.
const MOST_LINES: usize = 50;

pub(super) fn default_folder(scenario: &Path) -> PathBuf {
    let scenario = if source::is_piped(scenario) { Path::new(source::NAME) } else { scenario };
    let stem = scenario.file_stem().filter(|stem| !["", ".", ".."].iter().any(|special| stem == special));
    Path::new("results").join(stem.unwrap_or("scenario".as_ref()))
}

pub(super) fn run(scenario: &Scenario, flags: &RunFlags) -> Result<Passed> {
    let folder = folder(flags, scenario.formats())?;
    terminal::notices(scenario.notices());
    let (results, written) = play(scenario, folder, flags, RunOptions::default(), |_| Ok(()))?;
    show_summary(&results, flags)?;
    conclude(scenario, &results, folder.zip(written), flags);
    Ok(results.missed_targets.is_empty())
}

fn prints_csv(flags: &RunFlags) -> bool {
    flags.out.as_deref() == Some(Path::new("-"))
}

/// Where the results go, if anywhere.
pub(super) fn folder<'a>(flags: &'a RunFlags, formats: &[Format]) -> Result<Option<&'a Path>> {
    report_folder(flags.out.as_deref(), formats, flags.open)
}

pub(super) fn report_folder<'a>(out: Option<&'a Path>, formats: &[Format], open: bool) -> Result<Option<&'a Path>> {
    let folder = out.filter(|out| *out != Path::new("-"));
    if open && (folder.is_none() || !formats.contains(&Format::Html)) {
        let error = Error::input("--open has no report to show");
        return Err(error.help("write one: give a folder with --out, and keep html in --format"));
    }
    Ok(folder)
}

pub(super) fn show_summary(results: &Results, flags: &RunFlags) -> Result<()> {
    if prints_csv(flags) {
        terminal::stream(|out| results.write_summary(out))?;
    } else if !flags.quiet {
        terminal::print(&overview::of_run(results))?;
    }
    Ok(())
}

/// The notes, the files and the targets.
pub(super) fn conclude(scenario: &Scenario, results: &Results, written: Option<(&Path, Written)>, flags: &RunFlags) {
    if !flags.quiet {
        tell_notes(results.cases.iter().map(|case| (case.number, &case.notes)));
    } else {
        terminal::notices(scenario.unread_sets(|index| &results.cases[index].unread));
    }
    if let Some((folder, written)) = written {
        announce(folder, &written, scenario.formats(), flags.open, flags.quiet);
    }
    tell_targets(results, flags.quiet);
}

pub(super) fn play(
    scenario: &Scenario,
    folder: Option<&Path>,
    flags: &RunFlags,
    options: RunOptions<'_>,
    mut pass_on: impl FnMut(Batch<'_>) -> Result<()> + Send,
) -> Result<(Results, Option<Written>)> {
    let bar = ProgressDisplay::new();
    let show = |progress| bar.show(progress);
    let warn = |warning: &str| bar.warn_once(warning);
    let RunFlags { threads, quiet, .. } = *flags;
    let options = RunOptions { threads, progress: (!quiet).then_some(&show), warn: Some(&warn), ..options };
    let pass_on = |cases: &[CaseFigures]| pass_on(scenario.batch(cases));
    match folder {
        Some(folder) => scenario
            .run_into_and(folder, scenario.formats(), &options, pass_on)
            .map(|(results, written)| (results, Some(written))),
        None => with_threads(threads, || scenario.run_streaming(&options, pass_on)).map(|results| (results, None)),
    }
}

pub(super) fn tell_notes<'a>(cases: impl Iterator<Item = (usize, &'a Vec<String>)> + Clone) {
    tell_some("note", &note_lines(cases));
}

fn tell_some(kind: &str, lines: &[String]) {
    lines.iter().take(MOST_LINES).for_each(|line| terminal::eprint(&format!("{kind}: {line}")));
    if lines.len() > MOST_LINES {
        terminal::remark(kind, &format!("and {} more", grouped(lines.len() - MOST_LINES)));
    }
}

pub(super) fn announce(folder: &Path, written: &Written, formats: &[Format], open: bool, quiet: bool) {
    if !quiet {
        written.notes.iter().for_each(|note| terminal::remark("note", note));
        let start = if formats.contains(&Format::Html) { format!("; start with {PAGE}") } else { String::new() };
        terminal::eprint(&format!(
            "\nWrote {} to {}{start}",
            counted(written.files.len() as u64 + 1, "file"),
            folder.display()
        ));
    }
    if open {
        open_report(folder);
    }
}

fn open_report(folder: &Path) {
    if let Err(error) = open::that_detached(folder.join(PAGE)) {
        terminal::remark(
            "notice",
            &format!("cannot start a browser ({error}); open {} yourself", folder.join(PAGE).display()),
        );
    }
}

pub(super) fn tell_disagreements(results: &Results) {
    if !results.disagreements.is_empty() {
        terminal::eprint(
            "WARNING: the simulation differs from the exact figures beyond chance. This is a bug in tohit.",
        );
        tell_some("WARNING", &results.disagreements);
    }
}

pub(super) fn tell_misses(misses: &[TargetCheck]) {
    if misses.is_empty() {
        return;
    }
    let mut rows = TargetCheck::table(&misses[..misses.len().min(MOST_LINES)]);
    let header = rows.remove(0);
    let is_figure = Vec::from_iter(header.iter().map(|heading| ["#", "figure"].contains(&heading.as_str())));
    terminal::eprint(&format!("\nMissed targets\n{}", terminal::table(header, rows, |column| is_figure[column])));
    if misses.len() > MOST_LINES {
        terminal::eprint(&format!("and {} more", grouped(misses.len() - MOST_LINES)));
    }
}

fn tell_targets(results: &Results, quiet: bool) {
    tell_disagreements(results);
    tell_misses(&results.misses);
    let targets = counted(results.targets as u64, "target");
    match results.missed_targets.len() {
        0 if quiet || results.targets == 0 => {}
        0 => terminal::eprint(&format!("{targets} checked, and none missed")),
        missed => terminal::eprint(&format!("{targets} checked, and {} missed", grouped(missed))),
    }
}
