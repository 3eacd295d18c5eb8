//! `tune`: the smallest change that makes every target hold.

use std::io::Write;

use indexmap::IndexMap;

use super::args::{RunFlags, TuneArguments};
use super::progress::ProgressDisplay;
use super::{Passed, run, signals, source, terminal};
use crate::common::error::Result;
use crate::common::number::{counted, grouped};
use crate::diff::{Diff, Snapshot};
use crate::figures::TargetCheck;
use crate::input::listed;
use crate::output::csv;
use crate::request::Format;
use crate::run::RunOptions;
use crate::scenario::{Scenario, for_shell};
use crate::tune::{Rewritten, TuneOptions, TuneProgress, Tuning};

/// With more targets than this, those that are missed come first, and the rest are counted.
const MOST_TARGETS: usize = 100;

pub(super) fn tune(arguments: TuneArguments) -> Result<Passed> {
    let TuneArguments { scenario: path, vary, tries, write, out, open, threads, changes } = arguments;
    let folder = run::report_folder(out.as_deref(), &[Format::Html], open)?;
    if write {
        source::check_is_file(&path, "--write")?;
    }
    let scenario = source::load(&path, &changes.into())?;
    folder.map(Diff::check_folder).transpose()?;
    terminal::notices(scenario.notices());

    // Ctrl-C ends the search, and ends the command once the best so far is printed.
    let prints_csv = out.is_some() && folder.is_none();
    let tuning = signals::deferred(|| {
        let tuning = search(&scenario, vary, tries, threads)?;
        show(&tuning, prints_csv).map(|()| tuning)
    })?;

    if let Some(folder) = folder {
        let name = path.file_name().unwrap_or_default().display().to_string();
        let diff = compare(&scenario, &name, &tuning, threads)?;
        run::announce(folder, &diff.write_with(folder, Some(&tuning.table()))?, &[Format::Html], open, false);
    }
    match (write, tuning.met) {
        (true, true) => tell_written(&scenario.write_tuning(&tuning)?),
        (true, false) => terminal::remark("note", "--write changed no file, since that is no answer."),
        (false, _) => {}
    }
    Ok(tuning.met)
}

fn search(scenario: &Scenario, vary: Vec<String>, tries: Option<u64>, threads: Option<usize>) -> Result<Tuning> {
    let bar = ProgressDisplay::without_end();
    let warn = |warning: &str| bar.warn_once(warning);
    let show = |TuneProgress { tries, most_tries, missed }| {
        let best = if missed == 0 {
            "meets every target".into()
        } else {
            format!("misses {}", counted(missed as u64, "target"))
        };
        bar.show_text(&format!("try {} of at most {}; the best so far {best}", grouped(tries), grouped(most_tries)));
    };
    let options = RunOptions { threads, cancel: Some(&signals::has_come), warn: Some(&warn), ..RunOptions::default() };
    scenario.tune(&TuneOptions { vary, tries, progress: Some(&show), ..TuneOptions::default() }, &options)
}

fn show(tuning: &Tuning, prints_csv: bool) -> Result<()> {
    let mut blocks = vec![terminal::wrapped("", &tuning.headline())];
    if !tuning.changes.is_empty() && !prints_csv {
        let rows = tuning.changes.iter().map(|change| vec![change.key.clone(), change.old.clone(), change.new.clone()]);
        blocks
            .push(terminal::table(["key", "old", "new"].map(String::from).into(), rows.collect(), |column| column > 0));
    }
    blocks.push(targets(tuning));
    if !tuning.met && !tuning.at_limit.is_empty() {
        blocks.push(terminal::wrapped("", &format!("At an end of their range: {}.", listed(&tuning.at_limit, "and"))));
    }
    if !tuning.changes.is_empty() {
        blocks.push(flags(tuning.assignments()));
    }
    if prints_csv {
        terminal::stream(|out| out.write_all(&csv(&tuning.table(), true)?))?;
        terminal::eprint(&blocks.join("\n\n"));
    } else {
        terminal::print(&blocks.join("\n\n"))?;
    }
    tuning.notes.iter().for_each(|note| terminal::remark("note", note));
    Ok(())
}

/// On one line, to be copied.
fn flags(assignments: Vec<String>) -> String {
    Vec::from_iter(assignments.iter().map(|assignment| format!("--set {}", for_shell(assignment)))).join(" ")
}

fn targets(tuning: &Tuning) -> String {
    let mut checks = Vec::from_iter(tuning.before.iter().zip(&tuning.after));
    let left_out = checks.len().saturating_sub(MOST_TARGETS);
    if left_out > 0 {
        checks.sort_by_key(|(before, after)| (after.met, before.met));
        checks.truncate(MOST_TARGETS);
    }
    let figure = |check: &TargetCheck| check.figure_text.replace(" (simulated)", "*");
    let row = |(before, after): &(&TargetCheck, &TargetCheck)| {
        vec![after.who.clone(), figure(before), figure(after), after.missed_by_text.clone()]
    };
    let table = |checks: &[(&TargetCheck, &TargetCheck)]| {
        let missed_by = if checks.iter().all(|(_, after)| after.met) { "" } else { "missed by" };
        let header = [&checks[0].1.target, "before", "after", missed_by].map(String::from);
        terminal::table(header.into(), checks.iter().map(row).collect(), |column| [1, 2].contains(&column))
    };
    let mut by_target = IndexMap::<&str, Vec<_>>::new();
    checks.iter().for_each(|check| by_target.entry(&check.1.target).or_default().push(*check));
    let mut lines = vec![Vec::from_iter(by_target.values().map(|checks| table(checks))).join("\n\n")];
    lines.extend((left_out > 0).then(|| format!("and {} more", grouped(left_out))));
    lines
        .extend(checks.iter().any(|(before, after)| !before.is_exact || !after.is_exact).then(|| "* simulated".into()));
    lines.join("\n")
}

fn compare(scenario: &Scenario, name: &str, tuning: &Tuning, threads: Option<usize>) -> Result<Diff> {
    let mut sources = scenario.sources.clone();
    sources.overrides.set.extend(tuning.assignments());
    let snapshot = |scenario: &Scenario, name: String| {
        let mut snapshot = Snapshot::new(name, &scenario.inputs.scenario, &[]);
        let flags = RunFlags { threads, ..Default::default() };
        run::play(scenario, None, &flags, RunOptions::default(), |batch| snapshot.add_batch(batch)).map(|_| snapshot)
    };
    snapshot(scenario, name.to_owned())?.compare(&snapshot(&scenario.reloaded(&sources)?, format!("{name}, tuned"))?)
}

fn tell_written(Rewritten { files, unplaced }: &Rewritten) {
    if !files.is_empty() {
        let names = Vec::from_iter(files.iter().map(|file| file.display().to_string()));
        terminal::eprint(&format!("\nWrote the new values to {}", listed(&names, "and")));
    }
    if !unplaced.is_empty() {
        const WHY: &str = "these have no place of their own in the scenario or a CSV roster, so make them by hand:";
        let lines = unplaced.iter().map(|change| format!("{}: {} to {}", change.key, change.old, change.new));
        terminal::notice(&Vec::from_iter([WHY.to_owned()].into_iter().chain(lines)).join("\n"));
    }
}
