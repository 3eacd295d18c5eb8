//! `diff`.

use std::panic;
use std::path::Path;

use indexmap::IndexSet;

use super::args::{DiffArguments, RunFlags, Style};
use super::{Passed, run, source, terminal};
use crate::common::error::{Error, Result};
use crate::common::number::counted;
use crate::diff::{Diff, Listing, Snapshot};
use crate::metric::Metric;
use crate::output::csv;
use crate::request::Format;
use crate::scenario::{Overrides, Scenario};

/// More changes than this are counted, not shown; so are more cases that came or went.
const MOST_ROWS: usize = 40;

pub(super) fn diff(arguments: DiffArguments) -> Result<Passed> {
    let DiffArguments { old, new, show, format, out, check, engine, threads, open, quiet, changes } = arguments;
    let folder = out.as_deref().filter(|out| *out != Path::new("-"));
    let style = match format {
        Style::Text if out.is_some() && folder.is_none() => Style::Csv,
        format => format,
    };
    if open && folder.is_none() {
        return Err(Error::input("--open has no report to show").help("write one: give a folder with --out"));
    }
    folder.map(Diff::check_folder).transpose()?;
    let for_new = Overrides { show, engine, ..changes.into() };
    let metrics = for_new.shown_metrics()?;
    if source::is_piped(&old) {
        source::check_is_file(&new, "the second side")?;
    }
    check_overrides(&for_new, &old, &new)?;
    let for_old = Overrides { set: Vec::new(), ..for_new.clone() };
    // A fault in the second side must not wait until the first has run.
    let sides = [Operand::open(&old, &for_old, &metrics)?, Operand::open(&new, &for_new, &metrics)?];
    let notices = sides.iter().flat_map(|Operand(_, scenario)| scenario).flat_map(Scenario::notices);
    terminal::notices(IndexSet::<_>::from_iter(notices));
    let flags = RunFlags {
        out: None,
        show: Vec::new(),
        format: Vec::new(),
        style: None,
        precision: None,
        engine,
        threads,
        open,
        quiet,
    };
    let [old, new] = sides;
    let diff = old.snapshot(&flags)?.compare(&new.snapshot(&flags)?)?;

    let written = folder.map(|folder| diff.write(folder)).transpose()?;
    show_diff(&diff, style, quiet)?;
    if let Some((folder, written)) = folder.zip(written) {
        run::announce(folder, &written, &[Format::Html], open, quiet);
    }
    if check && diff.is_empty() && diff.unsolved > 0 {
        let error = Error::input(format!("neither side has any figure for {}", counted(diff.unsolved as u64, "case")));
        return Err(error.help("they are too large to solve; simulate them with --engine auto"));
    }
    Ok(!check || diff.is_empty())
}

/// A folder cannot be changed, and a flag that changed nothing would pass for a change that moved nothing.
fn check_overrides(overrides: &Overrides, old: &Path, new: &Path) -> Result<()> {
    let Overrides { seed, fights, attacks, set, luck, .. } = overrides;
    if !set.is_empty() && new.is_dir() {
        let error = Error::input(format!("--set changes the new scenario, and {} is a folder", new.display()));
        Err(error.help("give the scenario as the second argument"))
    } else if old.is_dir() && new.is_dir() && (seed.or(*fights).or(*attacks).is_some() || !luck.is_empty()) {
        let error =
            Error::input("--luck, --seed, --fights and --attacks change a scenario, and both sides are folders");
        Err(error.help("leave them out, or give a scenario in place of a folder"))
    } else {
        Ok(())
    }
}

/// A snapshot, and the scenario that is still to fill it, unless it is a folder's.
struct Operand(Snapshot, Option<Scenario>);

impl Operand {
    fn open(path: &Path, overrides: &Overrides, metrics: &[Metric]) -> Result<Self> {
        // A report holds no absolute path.
        let name = path.file_name().filter(|_| path.is_absolute()).map_or(path, Path::new).display().to_string();
        let name = if source::is_piped(path) { "standard input".to_owned() } else { name };
        let is_table = path.extension().is_some_and(|ending| ["csv", "parquet", "json"].iter().any(|it| ending == *it));
        if path.is_dir() {
            let mut snapshot = read_folder(path, metrics)?;
            snapshot.name = name;
            return Ok(Self(snapshot, None));
        } else if is_table || !path.exists() && !source::is_piped(path) {
            let problem = if path.exists() { "is not a scenario" } else { "is not there" };
            let error = Error::input(format!("{} {problem}", path.display()));
            return Err(
                error.help("give a scenario file, or a whole folder that `tohit run` wrote, such as results/NAME")
            );
        }
        let scenario = source::load(path, overrides)?;
        let name = if overrides.set.is_empty() { name } else { format!("{name} with {}", overrides.set.join(", ")) };
        Ok(Self(Snapshot::new(name, &scenario.inputs.scenario, metrics), Some(scenario)))
    }

    fn snapshot(self, flags: &RunFlags) -> Result<Snapshot> {
        let Self(mut snapshot, scenario) = self;
        if let Some(scenario) = scenario {
            let (results, _) =
                run::play(&scenario, None, flags, Default::default(), |batch| snapshot.add_batch(batch))?;
            terminal::notices(scenario.unread_sets(|index| &results.cases[index].unread));
            run::tell_disagreements(&results);
        }
        Ok(snapshot)
    }
}

/// polars panics at some damaged files. That comes back as an error, so the panic itself is not printed.
fn read_folder(path: &Path, metrics: &[Metric]) -> Result<Snapshot> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let snapshot = Snapshot::read(path, metrics);
    panic::set_hook(hook);
    snapshot
}

pub(super) fn show_diff(diff: &Diff, style: Style, quiet: bool) -> Result<()> {
    let added_and_removed = || {
        let lists = diff.added_and_removed(MOST_ROWS).into_iter();
        lists
            .flat_map(|(fate, cases)| cases.into_iter().map(move |case| terminal::wrapped(&format!("{fate}: "), &case)))
    };
    match style {
        Style::Md => return terminal::print(&diff.markdown()),
        Style::Csv => {
            terminal::stream(|out| std::io::Write::write_all(out, &csv(&diff.table(), true)?))?;
            added_and_removed().for_each(|line| terminal::eprint(&line));
        }
        Style::Text if quiet => {}
        Style::Text => {
            let blocks = [diff.headline(), table(diff), Vec::from_iter(added_and_removed()).join("\n")];
            terminal::print(&Vec::from_iter(blocks.into_iter().filter(|block| !block.is_empty())).join("\n\n"))?;
        }
    }
    diff.notes.iter().for_each(|note| terminal::remark("note", note));
    Ok(())
}

/// The largest changes. What they all have in common stands above them, which leaves the rest more room.
fn table(diff: &Diff) -> String {
    let Listing { mut header, mut rows, mut footnotes, is_complete, .. } = diff.listing(diff.leading, MOST_ROWS);
    let Some(first) = rows.first().cloned() else { return String::new() };
    let mut shared = Vec::new();
    for column in (0..header.len() - Listing::FIGURES - 1).rev() {
        if rows.iter().all(|row| row[column] == first[column]) {
            shared.insert(0, format!("{} = {}", header.remove(column), first[column]));
            rows.iter_mut().for_each(|row| _ = row.remove(column));
        }
    }
    // A metric's name is not to be wrapped, and a sweep key is wrapped at its dot.
    let first_figure = header.len() - Listing::FIGURES - 1;
    if header.iter().any(|name| name.contains('.')) {
        let in_two_lines =
            |name: &String| if name.contains('.') { name.replacen('.', "\n", 1) } else { format!("\n{name}") };
        header = header.iter().map(in_two_lines).collect();
    }
    let mut lines = Vec::from_iter((!shared.is_empty()).then(|| terminal::wrapped("", &shared.join(", "))));
    lines.push(terminal::table(header, rows, |column| column >= first_figure));
    if !is_complete {
        footnotes.push("With `tohit diff`, --show chooses the metrics, and --out - prints every change.".into());
    }
    lines.extend((!footnotes.is_empty()).then(|| format!("\n{}", terminal::wrapped("", &footnotes.join(" ")))));
    lines.join("\n")
}
