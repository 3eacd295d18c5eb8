//! The default charts that show cases one by one.

use indexmap::IndexMap;

use super::planner::ChartPlanner;
use super::series::{Capacity, CaseSeries};
use crate::figures::{AttackerRow, CaseFigures, Figure, OutcomeRow, UnitMetric, words};
use crate::metric::{Measure, Metric, Unit};
use crate::model::outcome::{Landing, SampledAttack};
use crate::model::side::Side;
use crate::plot::{Chart, ChartBody, CurveKind, CurvePoint, Curves, Panel, Quantity, SampleFights, shared};
use crate::report::cases::{Cases, by_sweep_point, exactly_equal, has_reliable_shares, rows};
use crate::request::Show;

pub(super) fn charts<'a>(planner: &ChartPlanner<'a>, cases: &[&'a CaseFigures]) -> Vec<Chart> {
    let panels = &planner.panels(&without_repeats(cases), &[]);
    let measured = |measure: Measure| {
        Capacity::CURVES.select(panels, |case| match Measure::STREAKS.contains(&measure) {
            _ if case.attacks == 1 => false,
            true => !rows(case, measure).is_empty(),
            false => has_reliable_shares(case, measure),
        })
    };
    let streak_chances = |landing: Landing| planner.streak_chances(&measured(Measure::LONGEST[landing]), landing);
    let shares = |measure| {
        let mut selection = measured(measure);
        // In a battle of several units, they mostly tell how long each one lives.
        selection.panels.retain(|panel| panel.items.iter().any(|series| !series.cases[0].has_several_units()));
        let values = selection.cases().into_iter().flat_map(|case| rows(case, measure)).map(|row| row.value);
        let varies = !selection.panels.is_empty() && shared(values).is_none();
        varies.then(|| planner.distribution(&selection, measure, false, false))
    };

    let every = planner.panels(cases, &[]);
    let with_deaths = &Capacity::CURVES.select(&every, |case| case.knows(Metric::DeathChance) && !case.is_battle());
    let show = &planner.results.show;
    let of_damage = |measure: Measure| {
        // A lone unit's deaths only repeat who wins.
        let is_of_one = |case: &CaseFigures| {
            Side::BOTH.into_iter().any(|side| Measure::DEATHS[side] == measure && case.side_sizes[side] == 1)
        };
        let is_wanted = |case: &CaseFigures| show.measures.contains(&measure) || !is_of_one(case);
        let selection = Capacity::CURVES.select(&every, |case| !rows(case, measure).is_empty() && is_wanted(case));
        (!selection.panels.is_empty()).then(|| planner.distribution(&selection, measure, false, false))
    };
    // The measures that `show` names lead, and those that are always drawn keep their names.
    let file = |measure: Measure| measure.name().replace('_', "-") + if measure.is_of_fights() { "" } else { "s" };
    let needs_damage = |measure: &Measure| !measure.needs().is_empty() && *measure != Measure::AttacksToKill;
    let measures = show.measures.iter().copied().chain(Measure::ALL.into_iter().filter(needs_damage));
    let mut leading = IndexMap::from([(Show::AUTOCORRELATION.to_owned(), planner.autocorrelation(panels))]);
    leading.insert(words::battle(cases).into(), planner.battle_progress(cases));
    leading.insert("unit-deaths".into(), planner.units(cases, UnitMetric::DeathChance));
    leading.insert("unit-damage".into(), planner.units(cases, UnitMetric::DamageDealt));
    leading.extend(measures.map(|measure| (file(measure), of_damage(measure))));
    leading.insert("survival".into(), planner.survival(with_deaths));
    let charts = [
        ("sample-fights", planner.sample_fights(panels)),
        ("streak-chance", streak_chances(Landing::Hit)),
        ("miss-streak-chance", streak_chances(Landing::Miss)),
        ("hits-per-fight", shares(Measure::HitsPerFight)),
        ("longest-hit-streak", shares(Measure::LongestHitStreak)),
        ("longest-miss-streak", shares(Measure::LongestMissStreak)),
        ("hit-streaks", shares(Measure::HitStreak)),
        ("miss-streaks", shares(Measure::MissStreak)),
        ("timeline", planner.timeline(panels)),
        ("hit-rate", planner.hit_rates(panels)),
        ("outcomes", planner.outcomes(panels)),
    ];
    // The first chart stands beside the findings, which open with the first case.
    let has_damage = cases.first().is_some_and(|case| case.knows(Metric::MeanDamage) || case.is_battle());
    let postponed = if has_damage || !show.measures.is_empty() || show.has_autocorrelation { 0 } else { leading.len() };
    for (file, chart) in charts {
        leading.entry(file.into()).or_insert(chart);
    }
    let mut charts = Vec::from_iter(leading);
    charts.rotate_left(postponed);
    charts.into_iter().filter_map(|(file, chart)| Some(Chart { file, ..chart? })).collect()
}

/// Leaves out the points of a sweep whose attacks land just as at the point before, as when only health is swept.
fn without_repeats<'a>(cases: &[&'a CaseFigures]) -> Cases<'a> {
    const COMPARED: [Metric; 5] = [
        Metric::HitRate,
        Metric::CritRate,
        Metric::HitsSd,
        Metric::MeanLongestHitStreak,
        Metric::MeanLongestMissStreak,
    ];
    let shares = |case: &CaseFigures| Vec::from_iter(outcomes(case).iter().map(|row| (row.outcome, row.share.exact)));
    let alike = |(a, b): (&&CaseFigures, &&CaseFigures)| {
        (&a.matchup, a.attacks, shares(a)) == (&b.matchup, b.attacks, shares(b))
            && COMPARED.iter().all(|&metric| exactly_equal([a.figure(metric), b.figure(metric)]))
    };
    let mut settings = by_sweep_point(cases);
    settings.dedup_by(|a, b| a.iter().zip(*b).all(alike));
    settings.concat()
}

fn outcomes(case: &CaseFigures) -> &[OutcomeRow] {
    case.featured().map_or(&[], |details| &details.outcomes)
}

fn samples(case: &CaseFigures) -> &[Vec<SampledAttack>] {
    case.featured().map_or(&[], |details| &details.samples)
}

/// A name for each of several attackers, and one for all those that there is no room for.
fn lanes(case: &CaseFigures) -> Vec<String> {
    const MOST: usize = 8;
    let attackers = case.featured().map_or(&[][..], |details| &details.attackers);
    let name = |(place, row): (usize, &AttackerRow)| match &row.name {
        _ if place == MOST && attackers.len() > MOST => format!("{MOST} to {}", attackers.len()),
        Some(name) if attackers.iter().filter(|other| other.name == row.name).count() == 1 => name.clone(),
        name => format!("{} {place}", name.as_deref().unwrap_or("attacker")),
    };
    (1..=MOST).zip(attackers).filter(|_| attackers.len() > 1).map(name).collect()
}

fn timeline(case: &CaseFigures) -> &[f64] {
    case.featured().map_or(&[], |details| &details.timeline)
}

/// How far the hit chance has moved by each attack.
fn running_ranges(case: &CaseFigures) -> impl Iterator<Item = f64> + Clone {
    timeline(case).iter().scan((1.0_f64, 0.0_f64), |(low, high), &chance| {
        (*low, *high) = (low.min(chance), high.max(chance));
        Some(*high - *low)
    })
}

impl ChartPlanner<'_> {
    /// One point of a sweep says nothing that the sweep's own chart does not.
    fn hit_rates(&self, panels: &[Panel<CaseSeries>]) -> Option<Chart> {
        let selection = Capacity::ROWS.select(panels, |case| case.figure(Metric::HitRate).best().is_some());
        let rate = |case: &CaseFigures| (case.figure(Metric::HitRate), case.hit_rate_interval);
        let cases = selection.cases();
        let body = ChartBody::HitRates(selection.rows(self.metric_axis(&cases, Metric::HitRate, false), rate));
        (cases.len() >= self.results.cases.len().min(2))
            .then(|| self.chart("Hit rate", &cases, &selection.omissions, body))
    }

    /// With only two outcomes, the hit rate says it all.
    fn outcomes(&self, panels: &[Panel<CaseSeries>]) -> Option<Chart> {
        let selection =
            Capacity::ROWS.select(panels, |case| outcomes(case).iter().any(|row| row.share.best().is_some()));
        let shares = selection.rows(Quantity::linear("Share of attacks", Unit::Chance), |case| outcomes(case).to_vec());
        let varied = shares.contents().any(|parts| parts.len() > 2);
        varied.then(|| {
            self.chart("How attacks end", &selection.cases(), &selection.omissions, ChartBody::Outcomes(shares))
        })
    }

    fn sample_fights(&self, panels: &[Panel<CaseSeries>]) -> Option<Chart> {
        const MOST_ATTACKS: usize = 100;
        const ROWS: usize = 32;
        let selection = Capacity::SAMPLE_FIGHTS.select(panels, |case| case.attacks > 1 && !samples(case).is_empty());
        let cases = selection.cases();
        let rows: usize = cases.iter().map(|case| lanes(case).len().max(1)).sum();
        let fights = (ROWS / rows.max(1)).clamp(if rows > cases.len() { 1 } else { 2 }, 8);
        let shown = selection.rows(Quantity::linear("Attack", Unit::Whole), |case| {
            let openings =
                samples(case).iter().take(fights).map(|fight| fight[..fight.len().min(MOST_ATTACKS)].to_vec());
            SampleFights { lanes: lanes(case), fights: openings.collect() }
        });
        let any = |lands| shown.contents().flat_map(SampleFights::attacks).any(|it| it.outcome.lands() == lands);
        (any(true) && any(false))
            .then(|| self.chart("Sample fights", &cases, &selection.omissions, ChartBody::SampleFights(shown)))
    }

    fn autocorrelation(&self, panels: &[Panel<CaseSeries>]) -> Option<Chart> {
        let points = |case: &CaseFigures| {
            let rows = self.results.show.autocorrelations().filter_map(|metric| case.row(metric));
            let known = rows.filter(|row| row.figure.best().is_some());
            Vec::from_iter(known.filter_map(|row| {
                Some(CurvePoint { interval: row.interval, ..CurvePoint::new(row.metric.lag()? as f64, row.figure) })
            }))
        };
        let selection = Capacity::CURVES.select(panels, |case| !points(case).is_empty());
        let (x, y) =
            (Quantity::linear("Lag, in attacks", Unit::Whole), Quantity::linear("Autocorrelation", Unit::Correlation));
        let curves = Curves { shares_scale: true, ..Curves::new(x, y, CurveKind::Line, selection.curves(|_| points)) };
        let (cases, body) = (selection.cases(), ChartBody::Curves(vec![curves]));
        (!cases.is_empty()).then(|| self.chart("How one hit bears on later ones", &cases, &selection.omissions, body))
    }

    /// Drawn for twice as long as the chance takes to show its range, since it then settles or repeats.
    fn timeline(&self, panels: &[Panel<CaseSeries>]) -> Option<Chart> {
        const VISIBLE: f64 = 0.001;
        const LEAST_ATTACKS: usize = 24;
        let range = |case: &CaseFigures| running_ranges(case).last().unwrap_or_default();
        let moves = |panel: &&Panel<CaseSeries>| panel.items.iter().any(|series| range(series.cases[0]) >= VISIBLE);
        let selection = Capacity::CURVES.select(panels.iter().filter(moves), |case| timeline(case).len() > 1);
        let cases = selection.cases();
        let settles = |case: &&CaseFigures| {
            let nearly_all = 0.99 * range(case) - 1e-9;
            running_ranges(case).take_while(|swing| *swing < nearly_all).count() + 1
        };
        let panels = selection.curves(|cases| {
            let attacks = (2 * cases.iter().map(settles).max().unwrap_or_default()).max(LEAST_ATTACKS);
            let attacks = self.appearance.x_range.map_or(attacks, |(_, last)| last as usize);
            move |case: &CaseFigures| {
                let point =
                    |(attack, &chance)| CurvePoint::new(attack as f64, Figure { simulated: None, exact: Some(chance) });
                (1..=attacks).zip(timeline(case)).map(point).collect()
            }
        });
        let (x, y) = (Quantity::linear("Attack", Unit::Whole), Quantity::linear("Chance to land", Unit::Chance));
        let body = ChartBody::Curves(vec![Curves::new(x, y, CurveKind::Line, panels)]);
        (!cases.is_empty()).then(|| self.chart("The hit chance, attack by attack", &cases, &selection.omissions, body))
    }
}
