//! What a sweep shows: how the figures move along it, and whether luck matters.

use indexmap::IndexSet;

use super::comparison::CaseComparison;
use super::curves::SweepCurves;
use super::subject::owner;
use crate::figures::words::{capitalised, quoted};
use crate::figures::{CaseFigures, Figure, Results};
use crate::metric::Metric;
use crate::model::label::Dimension;
use crate::model::side::{PerSide, Side};
use crate::report::cases::{Cases, by_sweep_point, exactly_equal, grouped_by, labels, leading_metrics, without};

/// How many sweep keys get a sentence on each metric.
const MOST_KEYS: usize = 2;

pub(super) fn sentences(results: &Results, cases: &[&CaseFigures]) -> Vec<String> {
    let (points, lucks) = (by_sweep_point(cases), grouped_by(cases, &[Dimension::Luck]));
    let (mut sentences, mut is_first) = (targets(results, cases), true);
    let is_constant = |cases: &[&CaseFigures], metric| exactly_equal(cases.iter().map(|case| case.comparable(metric)));
    let mut metrics = metrics(results, cases);
    // What does not move has no chart to stand beside, and so does not lead.
    metrics.sort_by_cached_key(|metric| lucks.iter().all(|cases| is_constant(cases, *metric)));
    for metric in metrics {
        let constant = |cases: &[&CaseFigures]| is_constant(cases, metric);
        let name = capitalised(&results.metric_phrase(cases, metric));
        if lucks.iter().all(|cases| constant(cases)) {
            sentences.extend(CaseComparison::new(results, points[0]).metric(metric));
            sentences.push(format!("{name} does not change along the sweep."));
            continue;
        }
        let luck_matters = !points.iter().all(|cases| constant(cases));
        let compared = if luck_matters { cases } else { &lucks[0] };
        sentences.extend(effects_of_keys(results, compared, metric, std::mem::take(&mut is_first)));
        if lucks.len() > 1 && !luck_matters {
            sentences.push(format!("{name} is the same under every luck."));
        }
    }
    if cases.iter().any(|case| case.attacks > 1) {
        match lucks.len() {
            1 => sentences
                .extend(effects_of_keys(results, cases, Metric::MeanLongestMissStreak, false).into_iter().take(1)),
            _ => sentences.extend(mean_longest_miss_streaks(results, &lucks)),
        }
    }
    IndexSet::<String>::from_iter(sentences).into_iter().collect()
}

/// What `show` names leads, and then what the scenario's own charts and targets are about.
fn metrics(results: &Results, cases: &[&CaseFigures]) -> Vec<Metric> {
    let charted = results
        .charts
        .iter()
        .filter(|chart| cases.iter().any(|case| chart.cases.binary_search(&(case.number - 1)).is_ok()));
    let charted = charted.flat_map(|chart| chart.plot.metrics()).copied();
    let asked = charted.take(1).chain(cases[0].targets.iter().map(|check| check.metric).take(1));
    let mut leading = leading_metrics(results, cases);
    leading.sort_by_key(|metric| !metric.outlasts_fight());
    let usual = leading.into_iter().chain([Metric::DeathChance, Metric::HitRate]);
    let mut seen = IndexSet::new();
    let all = results.show.metrics.iter().copied().chain(asked).chain(usual);
    all.filter(|metric| {
        seen.insert(metric.canonical()) && cases.iter().any(|case| case.comparable(*metric).best().is_some())
    })
    .collect()
}

/// The sweep's keys, those with the most values first.
fn keys(results: &Results, cases: &[&CaseFigures]) -> Vec<Dimension> {
    let mut keys = results.swept(cases);
    keys.sort_by_cached_key(|key| std::cmp::Reverse(labels(cases, *key).len()));
    keys
}

/// Cases that differ in a key, and in little enough else to be set side by side.
struct CrossSection<'a> {
    cases: Cases<'a>,
    /// What was held still to that end, for a figure of each side: `With defender evasion 5,000`.
    conditions: PerSide<String>,
}

impl<'a> CrossSection<'a> {
    /// The cases at the middle value of each of `held`.
    fn holding(results: &Results, all: &[&'a CaseFigures], held: &[Dimension]) -> Self {
        let mut cases = all.to_vec();
        for &dimension in held {
            let values = labels(&cases, dimension);
            let middle = values.get_index(values.len().saturating_sub(1) / 2).filter(|_| dimension != Dimension::Luck);
            let kept = middle.or(values.first()).map(|(_, label)| label.clone());
            cases.retain(|case| case.label(dimension) == kept);
        }
        let names = CaseComparison::named_by(results, held);
        let conditions = Side::BOTH.map(|side| capitalised(&names.about(side).case_phrase(&cases[..1])));
        Self { cases, conditions }
    }

    /// Holds as little still as it takes to follow the curves along a number.
    fn along(results: &'a Results, all: &[&'a CaseFigures], key: Dimension) -> Option<(Self, SweepCurves<'a>)> {
        let (sweeps, others) = (without(&results.swept(all), &[key]), without(&results.varying(all), &[key]));
        [&[][..], &sweeps, &others].into_iter().find_map(|held| {
            let section = Self::holding(results, all, held);
            SweepCurves::along(results, &section.cases, key).map(|curves| (section, curves))
        })
    }

    fn with_condition(&self, metric: Metric, sentence: &str) -> String {
        let mut letters = sentence.chars();
        match (self.conditions[owner(metric)].as_str(), letters.next()) {
            ("", _) | (_, None) => sentence.to_owned(),
            (condition, Some(first)) => format!("{condition}, {}{}", first.to_lowercase(), letters.as_str()),
        }
    }
}

/// Where the targets are met, along the longest sweep of a number.
pub(super) fn targets(results: &Results, cases: &[&CaseFigures]) -> Vec<String> {
    let Some((section, curves)) =
        keys(results, cases).into_iter().find_map(|key| CrossSection::along(results, cases, key))
    else {
        return Vec::new();
    };
    curves.targets().into_iter().map(|(metric, sentence)| section.with_condition(metric, &sentence)).collect()
}

/// What each key does to a metric, with all else equal. `in_full` adds where its curves pass a mark or fall off.
pub(super) fn effects_of_keys(
    results: &Results,
    cases: &[&CaseFigures],
    metric: Metric,
    mut in_full: bool,
) -> Vec<String> {
    let compared = |dimension: Dimension| {
        let section = CrossSection::holding(results, cases, &without(&results.varying(cases), &[dimension]));
        CaseComparison::new(results, &section.cases)
            .metric(metric)
            .map(|sentence| section.with_condition(metric, &sentence))
    };
    let has_lucks = |cases: &[&CaseFigures]| cases.iter().any(|case| case.luck != cases[0].luck);
    let (mut sentences, mut lacks_luck_sentence) = (Vec::new(), has_lucks(cases));
    for key in keys(results, cases).into_iter().take(MOST_KEYS) {
        if let Some((section, curves)) = CrossSection::along(results, cases, key)
            && let Some(trend) = curves.trend(metric)
        {
            lacks_luck_sentence &= !has_lucks(&section.cases);
            sentences.push(section.with_condition(metric, &trend));
            if std::mem::take(&mut in_full) {
                sentences.extend(curves.largest_step(metric));
                sentences.extend(
                    curves.threshold_crossings(metric).iter().map(|sentence| section.with_condition(metric, sentence)),
                );
            }
        } else {
            sentences.extend(compared(key));
        }
    }
    sentences.extend(lacks_luck_sentence.then(|| compared(Dimension::Luck)).flatten());
    sentences
}

/// Each luck's longest miss streak in a fight, averaged over a sweep.
fn mean_longest_miss_streaks(results: &Results, lucks: &[Cases]) -> Option<String> {
    let metric = Metric::MeanLongestMissStreak;
    let mean = |cases: &Cases, part: fn(Figure) -> Option<f64>| {
        Some(cases.iter().map(|case| part(case.figure(metric))).sum::<Option<f64>>()? / cases.len() as f64)
    };
    let firsts: Cases = lucks.iter().map(|cases| cases[0]).collect();
    let figures = lucks
        .iter()
        .map(|cases| Figure { exact: mean(cases, |figure| figure.exact), simulated: mean(cases, Figure::best) });
    let text = CaseComparison::new(results, &firsts).ranking(figures, |figure, _| quoted(metric, figure))?;
    Some(format!("A fight's longest miss streak, averaged over the sweep: {text}."))
}
