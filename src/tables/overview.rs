//! The short table of a run, as the terminal, LaTeX and Markdown show it.

use indexmap::{IndexMap, IndexSet};

use super::text::{ColumnGroup, LabelColumn, TextTable};
use crate::common::number::{counted, grouped};
use crate::figures::{CaseFigures, Results, battle_costs, damage_metrics, words};
use crate::metric::{Measure, Metric};
use crate::model::label::{Label, SweepColumn};
use crate::request::Engine;

/// A run with more cases shows only its extremes.
const MOST_ROWS: usize = 40;
/// More sweep keys than this share one column, as do half as many that some cases lack.
const MOST_KEY_COLUMNS: usize = 4;

impl Results {
    /// The leading figures.
    pub(crate) fn overview(&self) -> TextTable {
        let metrics = metrics(self);
        let leads = |metric: &&Metric| metric.outlasts_fight() || **metric == Metric::WinChance;
        let headline = self.show.metrics.first().or(metrics.iter().find(leads)).unwrap_or(&metrics[0]);
        let cases = shown(self, *headline);
        let footnote = (cases.len() < self.cases.len()).then(|| {
            let (shown, all) = (cases.len(), grouped(self.cases.len()));
            format!("These are {shown} of {all} cases: the lowest and the highest {headline} of each matchup and luck.")
        });
        TextTable {
            title: self.title.clone(),
            caption: [vec![size(self)], self.editions()].concat().join(", "),
            labels: label_columns(self, &cases),
            figures: metrics.iter().map(|metric| figure_columns(self, *metric, &cases)).collect(),
            columns_key: None,
            footnote,
        }
    }
}

/// What `show` names, or else what the cases are most likely run for.
fn metrics(results: &Results) -> Vec<Metric> {
    if !results.show.metrics.is_empty() {
        return results.show.metrics.clone();
    }
    let battles = Vec::from_iter(results.cases.iter().filter(|case| case.is_battle()));
    let mut of_battles = if battles.is_empty() { Vec::new() } else { battle_metrics(&battles) };
    if battles.len() == results.cases.len() {
        of_battles.extend(results.show.autocorrelations().next());
        return of_battles;
    }
    let mut metrics = damage_metrics(results.cases.iter());
    if results.cases.iter().any(|case| case.knows(Metric::DeathChance)) {
        metrics.extend([Metric::DeathChance, Metric::HitRate]);
    } else {
        metrics.extend([Metric::HitRate, Metric::MeanLongestHitStreak, Metric::MeanLongestMissStreak]);
    }
    metrics.truncate(4);
    metrics.extend(results.show.autocorrelations().next());
    [of_battles, metrics].concat()
}

/// Where a side has several units, its losses take the place of draws that never come.
fn battle_metrics(battles: &[&CaseFigures]) -> Vec<Metric> {
    let has_draws = |case: &&CaseFigures| case.figure(Metric::DrawChance).best() > Some(0.0);
    let mut metrics = vec![Metric::WinChance, Metric::LossChance];
    metrics.extend(
        (battles.iter().all(|case| case.is_duel()) || battles.iter().any(has_draws)).then_some(Metric::DrawChance),
    );
    metrics.extend(battle_costs(battles));
    metrics
}

fn size(results: &Results) -> String {
    let (all, cases) = (Vec::from_iter(&results.cases), counted(results.cases.len() as u64, "case"));
    let lengths: IndexSet<_> = all.iter().map(|case| (case.fights, case.attacks_per_fight())).collect();
    if all.iter().all(|case| case.is_battle()) {
        return format!("{cases}{}", size_of_battles(results, &all));
    }
    let length =
        lengths.first().filter(|_| lengths.len() == 1).and_then(|(fights, attacks)| Some((fights, attacks.as_ref()?)));
    match (results.engine, length) {
        (Engine::Exact, length) => {
            let length = length.map(|(_, attacks)| format!(" for fights of {}", counted(*attacks, "attack")));
            match results.cases.iter().filter(|case| case.knows(Metric::HitRate)).count() {
                0 => format!("{cases}, not solved"),
                all if all == results.cases.len() => format!("{cases}, solved exactly{}", length.unwrap_or_default()),
                some => format!("{cases}, {} of them solved exactly{}", grouped(some), length.unwrap_or_default()),
            }
        }
        (_, Some((fights, attacks))) => {
            format!("{cases} of {} × {}, seed {}", counted(*fights, "fight"), counted(*attacks, "attack"), results.seed)
        }
        (_, None) => format!("{cases}, {} in all, seed {}", results.played_in_all(), results.seed),
    }
}

/// What follows the number of cases, all of which are battles.
fn size_of_battles(results: &Results, cases: &[&CaseFigures]) -> String {
    let (first, noun, seed) = (cases[0], words::battle(cases), results.seed);
    let length = match first.rounds {
        _ if cases.iter().any(|case| case.cut_off.is_some()) => " with some cut off by a bound on work".to_owned(),
        rounds if cases.iter().any(|case| case.rounds != rounds) => String::new(),
        Some(rounds) => format!(" of up to {}", counted(rounds, "round")),
        None => " fought to the end".to_owned(),
    };
    match results.engine {
        Engine::Exact if cases.iter().all(|case| case.knows(Metric::WinChance)) => {
            format!(", solved exactly for {noun}s{length}")
        }
        Engine::Exact => ", not all solved".to_owned(),
        _ if cases.iter().all(|case| case.fights == first.fights) => {
            format!(" of {}{length}, seed {seed}", counted(first.fights, noun))
        }
        _ => format!(", {}{length}, seed {seed}", results.played_in_all()),
    }
}

/// All cases, or the extremes of each matchup and luck.
fn shown(results: &Results, headline: Metric) -> Vec<&CaseFigures> {
    if results.cases.len() <= MOST_ROWS {
        return results.cases.iter().collect();
    }
    let figure = |case: &CaseFigures| case.comparable(headline).best();
    let mut extremes = IndexMap::new();
    for case in &results.cases {
        let [lowest, highest] = extremes.entry((&case.matchup, &case.luck)).or_insert([case; 2]);
        if figure(case).is_none() {
            continue;
        } else if figure(lowest).is_none() {
            (*lowest, *highest) = (case, case);
        } else if figure(case) < figure(lowest) {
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

pub(super) fn label_columns(results: &Results, cases: &[&CaseFigures]) -> Vec<LabelColumn> {
    let cells = |cell: &dyn Fn(&CaseFigures) -> String| cases.iter().map(|case| cell(case)).collect();
    let mut columns = vec![LabelColumn::new("#", cells(&|case| case.number.to_string()))];
    if results.cases.iter().any(|case| case.matchup != cases[0].matchup) {
        columns.push(LabelColumn::new("matchup", cells(&|case| case.matchup.to_string())));
    }
    let keys = results.columns.iter().map(SweepColumn::subject);
    let has_gaps = cases.iter().any(|case| case.point.contains(&None));
    if keys.len() <= MOST_KEY_COLUMNS / if has_gaps { 2 } else { 1 } {
        for (index, key) in keys.enumerate() {
            let cell = |case: &CaseFigures| case.point[index].as_ref().map(Label::to_string).unwrap_or_default();
            columns.push(LabelColumn::of_key(key, cells(&cell)));
        }
    } else {
        let is_shared = |name: &str| keys.clone().filter(|key| without_side(key) == name).count() > 1;
        let names = keys.clone().map(|key| if is_shared(without_side(key)) { key } else { without_side(key) });
        let names = Vec::from_iter(names);
        let cell = |case: &CaseFigures| {
            let labels = names.iter().zip(&case.point);
            Vec::from_iter(labels.filter_map(|(name, label)| Some(format!("{name} {}", label.as_ref()?)))).join(", ")
        };
        columns.push(LabelColumn::new("sweep", cells(&cell)));
    }
    columns.push(LabelColumn::new("luck", cells(&|case| case.luck.to_string())));
    columns
}

fn without_side(key: &str) -> &str {
    key.split_once('.').map_or(key, |(_, name)| name)
}

fn figure_columns(results: &Results, metric: Metric, cases: &[&CaseFigures]) -> ColumnGroup {
    let is_asked = !results.show.metrics.is_empty();
    let (title, possible) = match metric {
        _ if is_asked => (metric.to_string(), None),
        Metric::MeanLongestHitStreak => ("longest hit streak".into(), Some(Metric::MaxPossibleHitStreak)),
        Metric::MeanLongestMissStreak => ("longest miss streak".into(), Some(Metric::MaxPossibleMissStreak)),
        Metric::MeanAttacksToKill => ("attacks to kill".into(), None),
        Metric::MeanSecondsToKill => ("seconds to kill".into(), None),
        Metric::Mean(Measure::AttackerDeaths) => ("attackers dead".into(), None),
        _ => (metric.to_string().replace('_', " "), None),
    };
    let text = |metric: Metric, figure: Option<f64>| {
        match figure {
            None => "-".to_owned(),
            // Nearly every battle can outlast its rounds.
            Some(f64::MIN_POSITIVE..1e-6) if metric == Metric::DrawChance && !is_asked => "<0.0001%".to_owned(),
            Some(figure) => metric.text(figure, 2, if is_asked { 4 } else { 0 }),
        }
    };
    let part = |name: &str, cell: &dyn Fn(&CaseFigures) -> String| {
        (name.to_owned(), cases.iter().map(|case| cell(case)).collect())
    };
    let figure = |case: &CaseFigures| case.shown_figure(metric);
    // It is usual for large battles to have none.
    let has_exact = results.engine == Engine::Exact
        || cases.iter().any(|case| !case.has_several_units() || case.figure(Metric::WinChance).exact.is_some());
    let parts = [
        (results.engine != Engine::Exact).then(|| part("sim.", &|case| text(metric, figure(case).simulated))),
        has_exact.then(|| part("exact", &|case| text(metric, figure(case).exact))),
        possible.map(|possible| part("max", &|case| text(possible, case.figure(possible).exact))),
    ];
    ColumnGroup { title, columns: parts.into_iter().flatten().collect() }
}
