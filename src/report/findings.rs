//! What a run found, in plain sentences.

use serde::Serialize;

use super::cases::{Cases, grouped_by, is_small, longest_streak, matchups, settings, without};
use super::words::{self, capitalised, listed, spelled};
use crate::figures::{CaseFigures, Dimension, Figure, Metric, Results};
use crate::number::{counted, grouped};

/// How many matchups get findings of their own.
const MOST_MATCHUPS: usize = 4;
/// How many cases a sentence names. Of more, it gives the highest and the lowest.
const MOST_NAMED: usize = 5;
/// The streak worth quoting is the longest that this share of fights still holds.
const COMMON: f64 = 0.1;
/// Exact figures this close are equal.
const TOLERANCE: f64 = 1e-9;

/// A few sentences about some of the cases.
#[derive(Serialize)]
pub(super) struct Finding {
    /// Which cases; empty if the run has one matchup.
    subject: String,
    sentences: Vec<String>,
}

pub(super) fn findings(results: &Results) -> Vec<Finding> {
    let matchups: Vec<Cases> = matchups(results).collect();
    if let [only] = matchups.as_slice() {
        return vec![Finding { subject: String::new(), sentences: about_matchup(results, only) }];
    }
    let (lone, compared): (Vec<_>, Vec<_>) = matchups.into_iter().partition(|cases| cases.len() == 1);
    let mut findings: Vec<_> = (compared.iter().take(MOST_MATCHUPS))
        .map(|cases| Finding { subject: cases[0].matchup.to_string(), sentences: about_matchup(results, cases) })
        .collect();

    let (subject, rest) = match lone.concat() {
        rest if compared.is_empty() => (String::new(), rest),
        _ if compared.len() > MOST_MATCHUPS => {
            (format!("All {}", counted(results.cases.len() as u64, "case")), results.cases.iter().collect())
        }
        rest if rest.len() == 1 => (rest[0].matchup.to_string(), rest),
        rest => ("The other matchups".into(), rest),
    };
    if !rest.is_empty() {
        findings.push(Finding { subject, sentences: Comparison::new(results, &rest).sentences() });
    }
    findings
}

fn about_matchup(results: &Results, cases: &[&CaseFigures]) -> Vec<String> {
    let settings = settings(cases);
    if settings.len() == 1 || is_small(cases) && cases.len() <= MOST_NAMED {
        return Comparison::new(results, cases).sentences();
    }
    let lucks = grouped_by(cases, &[Dimension::Luck]);
    let mut sentences = Vec::new();
    for metric in [Metric::HitRate, Metric::DeathChance] {
        let luck_matters =
            !settings.iter().all(|setting| exactly_equal(setting.iter().map(|case| case.figure(metric))));
        let telling = if luck_matters { &lucks[..] } else { &lucks[..1] };
        let overall = || Comparison::new(results, &telling.concat()).metric(metric);
        sentences.extend(trend(results, telling, metric).or_else(overall));
        if lucks.len() > 1 && !luck_matters {
            sentences.push(format!("The {} is the same under every luck.", words::metric_title(metric).to_lowercase()));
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

fn exactly_equal(mut figures: impl Iterator<Item = Figure>) -> bool {
    let Some(first) = figures.next().and_then(|figure| figure.exact) else { return false };
    figures.all(|figure| figure.exact.is_some_and(|exact| (exact - first).abs() <= TOLERANCE * first))
}

/// A metric's value, marked if it is only simulated.
fn quoted(metric: Metric, figure: Figure) -> Option<String> {
    let about = if figure.exact.is_none() { "about " } else { "" };
    Some(format!("{about}{}", words::value(metric, figure.best()?, 1)))
}

/// How a metric moves along a sweep of one number, if it moves one way under each luck.
fn trend(results: &Results, lucks: &[Cases], metric: Metric) -> Option<String> {
    let (&[key], 1..=3) = (results.swept(&lucks[0]).as_slice(), lucks.len()) else { return None };
    let mut span = String::new();
    let mut moves = Vec::new();
    for cases in lucks {
        let point = |case: &&CaseFigures| Some((case.label(key)?.number()?, case.figure(metric).best()?));
        let mut points: Vec<_> = cases.iter().map(|case| Some((point(case)?, case))).collect::<Option<_>>()?;
        points.sort_by(|((a, _), _), ((b, _), _)| a.total_cmp(b));
        let always = |sign: f64| points.windows(2).all(|pair| (pair[1].0.1 - pair[0].0.1) * sign >= -TOLERANCE);
        let verb = match (always(1.0), always(-1.0)) {
            (true, false) => "rises",
            (false, true) => "falls",
            _ => return None,
        };
        let (first, last) = (points.first()?.1, points.last()?.1);
        let (from, to) = (quoted(metric, first.figure(metric))?, quoted(metric, last.figure(metric))?);
        let luck = if lucks.len() > 1 { format!(" under {}", first.luck) } else { String::new() };
        span = format!("from {} to {}", words::label(&first.label(key)?), words::label(&last.label(key)?));
        moves.push(format!("{verb} from {from} to {to}{luck}"));
    }
    let (key, metric) = (results.dimension_name(key), words::metric_title(metric).to_lowercase());
    Some(format!("As {key} goes {span}, the {metric} {}.", listed(&moves)))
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

/// Cases set side by side.
struct Comparison<'a> {
    results: &'a Results,
    cases: &'a [&'a CaseFigures],
    /// What names them.
    dimensions: Vec<Dimension>,
}

impl<'a> Comparison<'a> {
    fn new(results: &'a Results, cases: &'a [&'a CaseFigures]) -> Self {
        let mut dimensions = results.varying(cases);
        if dimensions.contains(&Dimension::Matchup) && settings(cases).len() == cases.len() {
            dimensions = without(&dimensions, &[Dimension::Luck]);
        }
        Self { results, cases, dimensions }
    }

    fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::from_iter(self.metric(Metric::HitRate));
        if self.cases.iter().all(|case| case.featured().is_some()) {
            sentences.extend(self.streak("hits", Metric::HitStreakChance));
            sentences.extend(self.streak("misses", Metric::MissStreakChance));
            sentences.extend(self.cases.iter().filter_map(|case| self.bounds(case)).take(2));
            sentences.extend(self.shutout());
        }
        sentences.extend(self.of_fights("The defender dies", |case| case.figure(Metric::DeathChance)));
        sentences.extend(self.metric(Metric::MedianAttacksToKill));
        sentences
    }

    fn metric(&self, metric: Metric) -> Option<String> {
        let title = words::metric_title(metric);
        let figures = || self.cases.iter().map(|case| case.figure(metric));
        if self.cases.len() > 1 && exactly_equal(figures()) {
            return Some(format!("Same {}, {}.", title.to_lowercase(), quoted(metric, figures().next()?)?));
        }
        Some(format!("{title}: {}.", self.ranking(figures(), |figure, _| quoted(metric, figure))?))
    }

    fn streak(&self, attacks: &str, chance: fn(u64) -> Metric) -> Option<String> {
        let length = self.cases.iter().map(|case| longest_streak(case, chance, COMMON)).max()?;
        let telling = length > 1 && self.cases.iter().any(|case| case.figure(chance(length)).best() != Some(1.0));
        let event = format!("{} or more {attacks} in a row", capitalised(&spelled(length)));
        self.of_fights(&event, |case| case.figure(chance(length))).filter(|_| telling)
    }

    /// The streaks that a case rules out.
    fn bounds(&self, case: &CaseFigures) -> Option<String> {
        let ruled_out = |(metric, attacks)| {
            let most = case.figure(metric).exact? as u64;
            (1..case.attacks).contains(&most).then(|| format!("{} {attacks} in a row", spelled(most + 1)))
        };
        let sides = [(Metric::MaxPossibleHitStreak, "hits"), (Metric::MaxPossibleMissStreak, "misses")];
        let streaks: Vec<_> = sides.into_iter().filter_map(ruled_out).collect();
        let whose = if self.cases.len() > 1 { self.whose(&[case]) } else { String::new() };
        (!streaks.is_empty()).then(|| format!("No fight{whose} can hold {}.", streaks.join(" or ")))
    }

    /// How often the first of several attackers lands nothing, where that is common.
    fn shutout(&self) -> Option<String> {
        let chance = |case: &CaseFigures| match case.featured()?.attackers.as_slice() {
            [first, _, ..] => first.shutout_chance,
            _ => None,
        };
        let common = self.cases.iter().any(|case| chance(case) >= Some(COMMON));
        self.of_fights("The first attacker lands nothing", |case| Figure { simulated: None, exact: chance(case) })
            .filter(|_| common)
    }

    /// How often something happens in a fight.
    fn of_fights(&self, event: &str, chance: impl Fn(&CaseFigures) -> Figure) -> Option<String> {
        let phrase = |figure: Figure, leads: bool| match (figure.exact, figure.best()?) {
            (Some(_), 0.0) => Some("impossible".into()),
            (None, 0.0) => Some("never seen".into()),
            _ => Some(quoted(Metric::DeathChance, figure)? + if leads { " of fights" } else { "" }),
        };
        Some(format!("{event}: {}.", self.ranking(self.cases.iter().map(|case| chance(case)), phrase)?))
    }

    /// The cases' figures from the highest down. `phrase` is told whether its figure leads the list.
    fn ranking(
        &self,
        figures: impl Iterator<Item = Figure>,
        phrase: impl Fn(Figure, bool) -> Option<String>,
    ) -> Option<String> {
        let known = figures.zip(self.cases).filter_map(|(figure, case)| Some((figure.best()?, figure, *case)));
        let mut ranked: Vec<_> = known.collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (&(_, highest, first), &(_, lowest, last)) = (ranked.first()?, ranked.last()?);
        let alike = |a: Figure, b: Figure| phrase(a, false) == phrase(b, false);
        let leading = phrase(highest, true)?;

        if self.cases.len() == 1 {
            Some(leading)
        } else if alike(highest, lowest) && ranked.len() == self.cases.len() {
            Some(format!("{leading} in every case"))
        } else if ranked.len() <= MOST_NAMED {
            let clauses = ranked.chunk_by(|a, b| alike(a.1, b.1)).enumerate().map(|(place, tied)| {
                let cases: Cases = tied.iter().map(|(_, _, case)| *case).collect();
                Some(phrase(tied[0].1, place == 0)? + self.whose(&cases).as_str())
            });
            Some(clauses.collect::<Option<Vec<_>>>()?.join(", "))
        } else if alike(highest, lowest) {
            Some(format!("{leading} in {} of the cases", grouped(ranked.len())))
        } else {
            let (top, bottom) = (self.whose(&[first]), self.whose(&[last]));
            Some(format!("from {leading}{top} down to {}{bottom}", phrase(lowest, false)?))
        }
    }

    /// ` under entropy and prd`, ` for Ranger`.
    fn whose(&self, cases: &[&CaseFigures]) -> String {
        let preposition = if self.dimensions == [Dimension::Luck] { "under" } else { "for" };
        let names: Vec<_> = cases.iter().map(|case| self.results.case_name(case, &self.dimensions)).collect();
        format!(" {preposition} {}", listed(&names))
    }
}
