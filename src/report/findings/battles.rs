//! Who wins and how surely, how long it takes, what going first is worth, and what luck does to the favourite.

use super::comparison::CaseComparison;
use super::sweep::{effects_of_keys, targets};
use super::tournament::{self, WINS};
use crate::common::number::{close, counted, grouped, trimmed};
use crate::figures::words::{battle, capitalised, chance};
use crate::figures::{CaseFigures, Figure, Results, UnfinishedBattles, battle_costs};
use crate::metric::Metric;
use crate::model::label::Dimension;
use crate::model::side::Side;
use crate::report::cases::{baseline, by_sweep_point, grouped_by};

pub(super) const MOST_LUCKS: usize = 8;
/// A change of fewer standard errors may well be chance.
pub(super) const CLEAR: f64 = 3.0;
/// A smaller chance shows as 0.0%.
const LEAST_SHOWN: f64 = 0.0005;

/// `one_by_one` says whether the cases are few enough to be compared so.
pub(super) fn sentences(results: &Results, cases: &[&CaseFigures], one_by_one: bool) -> Vec<String> {
    let (all, lucks) = (CaseComparison::new(results, cases), grouped_by(cases, &[Dimension::Luck]));
    let mut sentences = match results.opposed_rosters(cases) {
        Some(rosters) => tournament::sentences(results, &lucks, rosters),
        None if one_by_one => endings(results, &all),
        None => along_the_sweep(results, cases),
    };
    sentences.extend(margin(cases));
    sentences.extend(targets(results, cases));
    sentences.extend(going_first(results, &all));
    sentences.extend(luck(results, cases));
    let first_lag = results.show.autocorrelations().next().filter(|metric| !results.show.metrics.contains(metric));
    sentences.extend(first_lag.and_then(|metric| all.metric(metric)));
    sentences
}

/// On the battles that a bound on work cut off, if there are any.
pub(super) fn cut_off(results: &Results) -> Option<String> {
    let cases = Vec::from_iter(results.cases.iter().filter_map(|case| Some((case.number, case.cut_off?))));
    let &(number, UnfinishedBattles { share, round }) = cases.iter().max_by(|a, b| a.1.share.total_cmp(&b.1.share))?;
    let place = match (results.cases.len(), cases.len()) {
        (1, _) => String::new(),
        (_, 1) => format!(" of case {number}"),
        (_, all) => format!(" of case {number}, the worst of {},", counted(all as u64, "case")),
    };
    let (share, round, noun) = (chance(share, 1), grouped(round), battle(&Vec::from_iter(&results.cases)));
    Some(format!(
        "Some {noun}s take too long to fight to their end: {share}{place} were cut off in round {round}, and count as draws."
    ))
}

fn along_the_sweep(results: &Results, cases: &[&CaseFigures]) -> Vec<String> {
    // Battles of several units have findings of their own, which say what luck changes in them.
    let of_one_luck = grouped_by(cases, &[Dimension::Luck]);
    let base = baseline(&Vec::from_iter(of_one_luck.iter().map(|cases| cases[0])));
    let compared = if cases.iter().any(|case| case.has_several_units()) { &of_one_luck[base] } else { cases };
    let of_metric = |metric: Metric| match effects_of_keys(results, compared, metric, metric == Metric::WinChance) {
        sentences if sentences.is_empty() => Vec::from_iter(CaseComparison::new(results, compared).metric(metric)),
        sentences => sentences,
    };
    let caveat = (compared.len() < cases.len()).then(|| format!("Those figures are under {}.", compared[0].luck));
    [Metric::WinChance].into_iter().chain(battle_costs(cases)).flat_map(of_metric).chain(caveat).collect()
}

fn endings(results: &Results, all: &CaseComparison<'_>) -> Vec<String> {
    let whole = format!(" of {}s", battle(all.cases()));
    let wins = |side: Side| {
        let event = capitalised(&format!("{} wins", results.side_phrase(all.cases(), side)));
        all.about(side).how_often(&event, &whole, |case| case.figure(WINS[side]))
    };
    let mut sentences = Vec::from_iter(wins(Side::Attacker));
    if all.cases().iter().any(|case| case.figure(Metric::DrawChance).best() > Some(LEAST_SHOWN)) {
        sentences.extend(wins(Side::Defender));
        sentences.extend(all.how_often("A draw", &whole, |case| case.figure(Metric::DrawChance)));
    }
    sentences.extend(battle_costs(all.cases()).into_iter().filter_map(|metric| all.metric(metric)));
    sentences
}

/// How far off the chances of winning that are only simulated may be.
fn margin(cases: &[&CaseFigures]) -> Option<String> {
    let reach = |case: &&CaseFigures| {
        let row = case.row(Metric::WinChance).filter(|row| row.figure.exact.is_none())?;
        let (value, interval) = row.figure.simulated.zip(row.interval)?;
        Some((interval.high - value).max(value - interval.low))
    };
    let widest = cases.iter().filter_map(reach).reduce(f64::max)?;
    Some(format!(
        "With 95% confidence, a simulated chance of winning is right to within {}.",
        points((widest * 1e3).ceil() / 1e3)
    ))
}

pub(super) fn points(change: f64) -> String {
    match trimmed(100.0 * change.abs(), 1) {
        one if one == "1" => "1 point".to_owned(),
        none if none == "0" => "under 0.1 points".to_owned(),
        points => format!("{points} points"),
    }
}

fn going_first(results: &Results, all: &CaseComparison<'_>) -> Option<String> {
    let gain = |case: &&CaseFigures| Figure {
        simulated: None,
        exact: case.wins_by_leader.map(|[first, second]| first - second),
    };
    let attacker = results.side_phrase(all.cases(), Side::Attacker);
    match all.cases() {
        [only] => {
            let [first, second] = only.wins_by_leader?;
            let (worth, [first, second]) = (points(first - second), [first, second].map(|win| chance(win, 1)));
            Some(format!("Going first is worth {worth}: {attacker} wins {first} if it does, and {second} if not."))
        }
        cases => {
            let ranking = all.ranking(cases.iter().map(gain), |gain, _| gain.best().map(points))?;
            Some(format!("Going first adds to {}: {ranking}.", results.metric_phrase(cases, Metric::WinChance)))
        }
    }
}

/// How each luck changes the wins of whoever is the favourite under plain dice, or else under the first luck.
pub(super) fn luck(results: &Results, cases: &[&CaseFigures]) -> Vec<String> {
    let settings = by_sweep_point(cases);
    let lucks = settings[0];
    if settings.iter().any(|setting| setting.len() != lucks.len() || setting[0].matchup != lucks[0].matchup) {
        return Vec::new();
    }
    let base = baseline(lucks);
    let favourite = |setting: &[&CaseFigures]| {
        let [win, loss] = WINS.map(|metric| setting[base].figure(metric).best());
        if win >= loss { Side::Attacker } else { Side::Defender }
    };
    let wins = |luck: usize| {
        let wins = settings.iter().map(|setting| setting[luck].figure(WINS[favourite(setting)]).best());
        Some(wins.sum::<Option<f64>>()? / settings.len() as f64)
    };
    let variance = |luck: usize| {
        let of_setting = |setting: &&[&CaseFigures]| {
            let row = setting[luck].row(WINS[favourite(setting)]).filter(|row| row.figure.exact.is_none());
            row.and_then(|row| row.standard_error).unwrap_or(0.0).powi(2)
        };
        settings.iter().map(of_setting).sum::<f64>() / (settings.len() as f64).powi(2)
    };
    let about = if cases.iter().all(|case| case.figure(Metric::WinChance).exact.is_some()) { "" } else { "about " };
    let whom = if settings.len() == 1 {
        format!(", {},", results.side_phrase(cases, favourite(lucks)))
    } else {
        String::new()
    };
    let averaged = if settings.len() == 1 { "" } else { ", on average over the sweep" };
    let sentence = |luck: usize| {
        let (from, to) = (wins(base)?, wins(luck)?);
        let noise = CLEAR * (variance(base) + variance(luck)).sqrt();
        if (to - from).abs() < LEAST_SHOWN.max(noise) {
            let (name, base) = (&lucks[luck].luck, &lucks[base].luck);
            let none = match about.is_empty() {
                true if close(to, from) => "no",
                true => "hardly any",
                false => "no clear",
            };
            return Some(format!("Against {base}, {name} makes {none} difference to the favourite{averaged}."));
        }
        let (verb, change) = (if to >= from { "helps" } else { "hurts" }, points(to - from));
        let (name, base, from, to) = (&lucks[luck].luck, &lucks[base].luck, chance(from, 1), chance(to, 1));
        Some(format!(
            "Against {base}, {name} {verb} the favourite{whom} by {about}{change}: from {from} to {to}{averaged}."
        ))
    };
    (0..lucks.len()).filter(|luck| *luck != base).take(MOST_LUCKS).filter_map(sentence).collect()
}
