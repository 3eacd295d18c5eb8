//! Counts and exact chances, set side by side as a case's figures.

use std::sync::Arc;

use indexmap::IndexSet;

pub(super) use super::metrics::EngineResults;
use super::{distribution, metrics};
use crate::case::{Case, CaseName};
use crate::figures::{AttackerRow, CaseFigures, Details, Figure, FigureRow, MeasureDistribution, OutcomeRow};
use crate::metric::{Measure, Metric, Need};
use crate::model::label::SweepColumn;
use crate::model::outcome::Outcome;

/// What a case's figures should hold besides the usual.
#[derive(Clone, Copy, Default)]
pub(crate) struct FigureRequest<'a> {
    pub columns: &'a [SweepColumn],
    /// The metrics and the measures that the scenario names.
    pub metrics: &'a [Metric],
    pub measures: &'a [Measure],
    pub featured: bool,
    /// Whether nothing is needed but those metrics.
    pub only: bool,
}

impl FigureRequest<'_> {
    pub fn has(&self, case: &Case, measure: Measure) -> bool {
        case.has(measure.needs()) && self.is_worth_measuring(measure)
    }

    pub fn has_in_battle(&self, measure: Measure) -> bool {
        !matches!(measure, Measure::AttacksToKill | Measure::Kills) && self.is_worth_measuring(measure)
    }

    fn is_worth_measuring(&self, measure: Measure) -> bool {
        let is_named =
            || self.measures.contains(&measure) || self.metrics.iter().any(|metric| metric.measure() == Some(measure));
        !measure.is_in_points() || is_named()
    }

    /// A case that has no figure yet. `luck` has its kind, and what that does.
    pub fn blank(
        &self,
        name: &CaseName,
        rules: &Arc<str>,
        edition: Option<&'static str>,
        (luck_kind, luck_about): (usize, &'static str),
    ) -> CaseFigures {
        CaseFigures {
            number: name.number,
            matchup: name.matchup.clone(),
            luck: name.luck.clone(),
            rules: rules.clone(),
            edition,
            fights: 0,
            attacks: 0,
            point: self.columns.iter().map(|column| name.label(&column.name).cloned()).collect(),
            hit_rate_interval: None,
            death_chance_interval: None,
            win_chance_interval: None,
            rounds: None,
            side_sizes: [0; 2],
            cut_off: None,
            notes: Vec::new(),
            unread: Vec::new(),
            details: None,
            luck_kind,
            luck_about,
            targets: Vec::new(),
            missed: Vec::new(),
            featured: self.featured,
            side_names: [None, None],
            wins_by_leader: None,
            damage_per_fight_sd: Figure::default(),
            rows: Vec::new(),
        }
    }

    /// Those of the autocorrelations that are named, each once.
    pub fn lags(&self) -> Vec<u64> {
        IndexSet::<u64>::from_iter(self.metrics.iter().filter_map(|metric| metric.lag())).into_iter().collect()
    }

    /// The latest attack past the fight's end that a chance of killing is asked about.
    pub fn latest_attack_asked(&self, case: &Case) -> Option<u64> {
        let attack = |metric: &Metric| match *metric {
            Metric::AtMost(Measure::AttacksToKill, attack) => attack,
            Metric::AtLeast(Measure::AttacksToKill, attack) => attack.saturating_sub(1),
            Metric::Percentile(Measure::AttacksToKill, share) if share == 100 * Metric::PERCENT => 100 * case.attacks,
            _ => 0,
        };
        self.metrics.iter().map(attack).max().filter(|attack| *attack > case.attacks && case.defenders.is_some())
    }
}

pub(super) fn gather(case: &Case, found: EngineResults<'_>, wanted: FigureRequest<'_>) -> CaseFigures {
    let figures = CaseFigures {
        fights: case.fights,
        attacks: case.attacks,
        unread: case.unread(),
        details: Some(Box::new(details(case, found, wanted))),
        damage_per_fight_sd: Figure {
            simulated: found.tally.and_then(|tally| tally.damage_sd(case.fights)),
            exact: found.solved.fight.damage_per_fight_sd,
        },
        ..wanted.blank(&case.name, &case.rules, case.edition, (case.luck.kind, case.luck.about))
    };
    let row = |metric, figures: &CaseFigures| metrics::row(metric, case, found, figures);
    let mut figures = with_rows(figures, wanted.metrics, |needs| case.has(needs), row);
    if let Some(details) = &mut figures.details {
        // Hundreds of cases are in memory at once.
        const MOST_KEPT: usize = 5_000;
        details.measures[Measure::AttacksToKill as usize].further.retain(|further| further.size() <= MOST_KEPT);
    }
    figures
}

/// With a row for each metric of the summary, and then each that is named, if the case `has` what it needs.
pub(super) fn with_rows(
    mut figures: CaseFigures,
    named: &[Metric],
    has: impl Fn(&[Need]) -> bool,
    row: impl Fn(Metric, &CaseFigures) -> FigureRow,
) -> CaseFigures {
    let all = Metric::all_in_summary().chain(named.iter().copied()).filter(|metric| has(metric.needs()));
    let all = IndexSet::<Metric>::from_iter(all);
    figures.rows.reserve_exact(all.len());
    for metric in all {
        figures.rows.push(row(metric, &figures));
    }
    figures.hit_rate_interval = figures.interval(Metric::HitRate);
    figures.death_chance_interval = figures.interval(Metric::DeathChance);
    figures.win_chance_interval = figures.interval(Metric::WinChance);
    figures
}

fn details(case: &Case, found: EngineResults<'_>, wanted: FigureRequest<'_>) -> Details {
    let (EngineResults { tally, .. }, exact) = (found, &found.solved.fight);
    let outcome_row = |outcome: Outcome| {
        let count = tally.map(|tally| tally.outcomes[outcome as usize]);
        let simulated = count.map(|count| count as f64 / (case.fights * case.attacks) as f64);
        let share = Figure { simulated, exact: exact.rates.as_ref().map(|rates| rates.outcomes[outcome as usize]) };
        (exact.possible[outcome as usize] || count > Some(0)).then_some(OutcomeRow { outcome, count, share })
    };
    let attacker_row = |(attacker, name): (usize, &Option<String>)| AttackerRow {
        name: name.clone(),
        hit_rate: exact.rates.as_ref().and_then(|rates| rates.attacker_hit_rates[attacker]),
        shutout_chance: exact.shutouts.as_ref().map(|shutouts| shutouts[attacker]),
        moved_from: None,
    };
    let measured = |measure: Measure| {
        let counts = tally
            .filter(|tally| measure != Measure::DamagePerFight || tally.totals)
            .map(|tally| tally.measure(measure));
        let exact = exact.measures[measure as usize].as_ref();
        let within = |horizon| distribution::measured(measure, counts, exact, case.fights, horizon);
        match wanted.has(case, measure) {
            true if measure == Measure::AttacksToKill => {
                MeasureDistribution { further: past_the_end(found), ..within(case.attacks) }
            }
            true => within(Measure::ENDLESS),
            false => MeasureDistribution::default(),
        }
    };
    Details {
        outcomes: Outcome::listed().into_iter().filter_map(outcome_row).collect(),
        derived: case.derivation.derived.clone(),
        timeline: exact.timeline.clone().unwrap_or_default(),
        attackers: case.attackers.iter().enumerate().map(attacker_row).collect(),
        measures: Measure::ALL.map(measured),
        ..Details::default()
    }
}

/// The attack that kills, where the attackers keep going.
fn past_the_end(EngineResults { sample, solved, .. }: EngineResults<'_>) -> Vec<MeasureDistribution> {
    let exact = [&solved.latest_asked, &solved.to_the_death.distribution].into_iter().flatten();
    let simulated = sample.map(|sample| {
        distribution::measured(Measure::AttacksToKill, Some(&sample.attacks), None, sample.fights, sample.limit)
    });
    exact
        .map(|exact| MeasureDistribution { exact: Some(exact.clone()), ..MeasureDistribution::default() })
        .chain(simulated)
        .collect()
}
