//! What a sweep shows: how the figures move along it, and whether luck matters.

use super::comparison::Comparison;
use crate::figures::{CaseFigures, Figure, Results};
use crate::input::listed;
use crate::label::Dimension;
use crate::metric::Metric;
use crate::number::close;
use crate::report::cases::{Cases, exactly_equal, grouped_by, leading_metrics, settings};
use crate::report::words::{self, quoted};

/// How many lucks one sentence follows along a sweep.
const MOST_TRENDS: usize = 3;

pub(super) fn sentences(results: &Results, cases: &[&CaseFigures]) -> Vec<String> {
    let (points, lucks) = (settings(cases), grouped_by(cases, &[Dimension::Luck]));
    let mut metrics = leading_metrics(results, cases);
    metrics.extend(
        [Metric::DeathChance, Metric::HitRate]
            .map(|metric| (!metrics.contains(&metric)).then_some(metric))
            .into_iter()
            .flatten(),
    );
    let mut sentences = Vec::new();
    for metric in metrics {
        let steady = |cases: &[&CaseFigures]| exactly_equal(cases.iter().map(|case| case.comparable(metric)));
        let name = words::metric_title(metric).to_lowercase();
        if lucks.iter().all(|cases| steady(cases)) {
            sentences.extend(Comparison::new(results, points[0]).metric(metric));
            sentences.push(format!("The {name} does not change along the sweep."));
            continue;
        }
        let luck_matters = !points.iter().all(|cases| steady(cases));
        let telling = if luck_matters { &lucks[..] } else { &lucks[..1] };
        let overall = || Comparison::new(results, &telling.concat()).metric(metric);
        sentences.extend(trend(results, telling, metric).or_else(overall));
        if lucks.len() > 1 && !luck_matters {
            sentences.push(format!("The {name} is the same under every luck."));
        }
    }
    if cases.iter().any(|case| case.attacks > 1) {
        sentences.extend(match lucks.len() {
            1 => Comparison::new(results, cases).metric(Metric::MeanLongestMissStreak),
            _ => mean_droughts(results, &lucks),
        });
    }
    sentences
}

/// How a metric moves along a sweep of one number, if it moves one way under each luck.
pub(super) fn trend(results: &Results, lucks: &[Cases], metric: Metric) -> Option<String> {
    let (&[key], 1..=MOST_TRENDS) = (results.swept(&lucks[0]).as_slice(), lucks.len()) else { return None };
    let (mut span, mut last_verb) = (String::new(), "");
    let mut moves = Vec::new();
    for cases in lucks {
        let point = |case: &&CaseFigures| Some((case.label(key)?.number()?, case.comparable(metric).best()?));
        let mut points: Vec<_> = cases.iter().map(|case| Some((point(case)?, case))).collect::<Option<_>>()?;
        points.sort_by(|((a, _), _), ((b, _), _)| a.total_cmp(b));
        let values: Vec<f64> = points.iter().map(|((_, value), _)| *value).collect();
        let (first, last) = (points.first()?.1, points.last()?.1);
        let (from, to) = (quoted(metric, first.comparable(metric))?, quoted(metric, last.comparable(metric))?);
        let rising = values.first() < values.last();
        if !values.is_sorted_by(|a, b| (a < b) == rising || close(*a, *b)) {
            return None;
        }
        let (verb, course) = match from == to {
            true => ("stays ", format!("at {from}")),
            false => (if rising { "rises " } else { "falls " }, format!("from {from} to {to}")),
        };
        let verb = if std::mem::replace(&mut last_verb, verb) == verb { "" } else { verb };
        let luck = if lucks.len() > 1 { format!(" under {}", first.luck) } else { String::new() };
        span = format!("from {} to {}", words::label(&first.label(key)?), words::label(&last.label(key)?));
        moves.push(format!("{verb}{course}{luck}"));
    }
    let (key, metric) = (results.dimension_name(key), words::metric_title(metric).to_lowercase());
    Some(format!("As {key} goes {span}, the {metric} {}.", listed(&moves, "and")))
}

/// Each luck's longest miss streak in a fight, averaged over a sweep.
fn mean_droughts(results: &Results, lucks: &[Cases]) -> Option<String> {
    let metric = Metric::MeanLongestMissStreak;
    let mean = |cases: &Cases, part: fn(Figure) -> Option<f64>| {
        Some(cases.iter().map(|case| part(case.figure(metric))).sum::<Option<f64>>()? / cases.len() as f64)
    };
    let firsts: Cases = lucks.iter().map(|cases| cases[0]).collect();
    let figures = lucks
        .iter()
        .map(|cases| Figure { exact: mean(cases, |figure| figure.exact), simulated: mean(cases, Figure::best) });
    let text = Comparison::new(results, &firsts).ranking(figures, |figure, _| quoted(metric, figure))?;
    Some(format!("A fight's longest miss streak, averaged over the sweep: {text}."))
}
