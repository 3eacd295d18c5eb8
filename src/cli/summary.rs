//! The table that a run prints.

use indexmap::{IndexMap, IndexSet};

use super::terminal;
use crate::figures::{CaseFigures, Results};
use crate::label::{Label, SweepColumn};
use crate::metric::Metric;
use crate::number::{counted, grouped, percent};
use crate::request::Engine;

/// A run with more cases gets a digest.
const MOST_ROWS: usize = 40;
/// More sweep keys than this share one column.
const MOST_KEY_COLUMNS: usize = 2;

/// A column's two header lines, and its cells.
type TextColumn = ([String; 2], Vec<String>);

pub(super) fn summary(results: &Results) -> String {
    let has_health = results.cases.iter().any(|case| case.figure(Metric::DeathChance).best().is_some());
    let headline = if has_health { Metric::DeathChance } else { Metric::HitRate };
    let cases = shown(results, headline);
    let (names, figures) = (name_columns(results, &cases), figure_columns(results.engine, has_health, &cases));
    let is_figure = |index: usize| index == 0 || index >= names.len();
    let columns: Vec<&TextColumn> = names.iter().chain(&figures).collect();
    let header = columns.iter().map(|(lines, _)| lines.join("\n")).collect();
    let rows = (0..cases.len()).map(|row| columns.iter().map(|(_, cells)| cells[row].clone()).collect()).collect();

    let heading = format!("{}\n{}", terminal::wrapped("", &results.title), size(results));
    let mut text = format!("{heading}\n\n{}\n", terminal::table(header, rows, is_figure));
    if cases.len() < results.cases.len() {
        let rest = format!(
            "These are {} of {} cases: the lowest and the highest {headline} of each matchup and luck. \
             The summary table has them all (--out - prints it).",
            cases.len(),
            grouped(results.cases.len())
        );
        text += &format!("\n{}\n", terminal::wrapped("", &rest));
    }
    text
}

fn size(results: &Results) -> String {
    let cases = counted(results.cases.len() as u64, "case");
    let lengths: IndexSet<_> = results.cases.iter().map(|case| (case.fights, case.attacks)).collect();
    match (results.engine, lengths.first().filter(|_| lengths.len() == 1)) {
        (Engine::Exact, Some((_, attacks))) => {
            format!("{cases}, solved exactly for fights of {}", counted(*attacks, "attack"))
        }
        (Engine::Exact, None) => format!("{cases}, solved exactly"),
        (_, Some((fights, attacks))) => {
            format!("{cases} of {} × {}, seed {}", counted(*fights, "fight"), counted(*attacks, "attack"), results.seed)
        }
        (_, None) => format!("{cases}, {} attacks in all, seed {}", grouped(results.attacks_in_all()), results.seed),
    }
}

/// All cases, or the extremes of each matchup and luck.
fn shown(results: &Results, headline: Metric) -> Vec<&CaseFigures> {
    if results.cases.len() <= MOST_ROWS {
        return results.cases.iter().collect();
    }
    let figure = |case: &CaseFigures| case.figure(headline).best().or(case.figure(Metric::HitRate).best());
    let mut extremes = IndexMap::new();
    for case in &results.cases {
        let [lowest, highest] = extremes.entry((&case.matchup, &case.luck)).or_insert([case; 2]);
        if figure(case) < figure(lowest) {
            *lowest = case;
        } else if figure(case) > figure(highest) {
            *highest = case;
        }
    }
    let mut cases: Vec<_> = extremes.into_values().flatten().collect();
    cases.dedup_by_key(|case| case.number);
    cases.truncate(MOST_ROWS);
    cases
}

fn name_columns(results: &Results, cases: &[&CaseFigures]) -> Vec<TextColumn> {
    let column = |top: &str, name: &str, cell: &dyn Fn(&CaseFigures) -> String| {
        ([top.to_owned(), name.to_owned()], cases.iter().map(|case| cell(case)).collect())
    };
    let mut columns = vec![column("", "#", &|case| case.number.to_string())];
    if results.cases.iter().any(|case| case.matchup != cases[0].matchup) {
        columns.push(column("", "matchup", &|case| case.matchup.to_string()));
    }
    let keys = &results.columns;
    if keys.len() <= MOST_KEY_COLUMNS {
        for (index, (side, name)) in keys.iter().map(SweepColumn::subject).map(parts).enumerate() {
            let cell = |case: &CaseFigures| case.point[index].as_ref().map(Label::to_string).unwrap_or_default();
            columns.push(column(side, name, &cell));
        }
    } else {
        columns.push(column("", "sweep", &|case| {
            let labels = keys
                .iter()
                .zip(&case.point)
                .filter_map(|(key, label)| Some(format!("{} {}", parts(&key.name).1, label.as_ref()?)));
            labels.collect::<Vec<_>>().join(", ")
        }));
    }
    columns.push(column("", "luck", &|case| case.luck.to_string()));
    columns
}

/// What stands before a key's dot, and what after.
fn parts(key: &str) -> (&str, &str) {
    key.split_once('.').unwrap_or(("", key))
}

fn figure_columns(engine: Engine, has_health: bool, cases: &[&CaseFigures]) -> Vec<TextColumn> {
    let shown = |metric: Metric, figure: Option<f64>| match figure {
        None => "-".to_owned(),
        Some(chance) if metric.is_chance() => percent(chance, 2),
        Some(length) if metric.is_whole() => grouped(length),
        Some(mean) => format!("{mean:.2}"),
    };
    // One title spans the simulated figure, the exact one, and for a streak the longest that can happen.
    let column = |title: &str, metric: Metric, possible: Option<Metric>| {
        let cell = |case: &&CaseFigures, part: usize| match (part, possible) {
            (0, _) => shown(metric, case.figure(metric).simulated),
            (1, _) => shown(metric, case.figure(metric).exact),
            (_, possible) => possible.map(|possible| shown(possible, case.figure(possible).exact)).unwrap_or_default(),
        };
        let parts = usize::from(engine == Engine::Exact)..2 + usize::from(possible.is_some());
        let mut lines = vec![String::new(); cases.len() + 1];
        for (part, name) in parts.map(|part| (part, ["sim.", "exact", "max"][part])) {
            let cells: Vec<String> =
                [name.to_owned()].into_iter().chain(cases.iter().map(|case| cell(case, part))).collect();
            let width = cells.iter().map(String::len).max().unwrap_or(0) + usize::from(!lines[0].is_empty());
            lines.iter_mut().zip(cells).for_each(|(line, cell)| *line += &format!("{cell:>width$}"));
        }
        ([title.to_owned(), lines.remove(0)], lines)
    };
    vec![
        column("hit rate", Metric::HitRate, None),
        column("longest hit streak", Metric::MeanLongestHitStreak, Some(Metric::MaxPossibleHitStreak)),
        match has_health {
            true => column("death chance", Metric::DeathChance, None),
            false => column("longest miss streak", Metric::MeanLongestMissStreak, Some(Metric::MaxPossibleMissStreak)),
        },
    ]
}
