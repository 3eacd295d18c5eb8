//! A battle's figures, from its results.

use super::metrics;
use super::results::BattleResults;
use crate::battle::Battle;
use crate::figures::{CaseFigures, Details};
use crate::metric::{Measure, Metric};
use crate::model::outcome::Outcome;
use crate::model::side::Side;
use crate::run::figures::{FigureRequest, with_rows};

pub(super) fn gather(battle: &Battle, found: BattleResults<'_>, wanted: FigureRequest<'_>) -> CaseFigures {
    let measured = |measure| if wanted.has_in_battle(measure) { found.measured(measure) } else { Default::default() };
    let details = Details {
        outcomes: Outcome::listed().into_iter().filter_map(|outcome| found.outcome_row(outcome)).collect(),
        derived: battle.derivation.derived.clone(),
        measures: Measure::ALL.map(measured),
        endings: found.endings(),
        units: battle.lineups.all().map(|unit| found.unit_row(battle, unit)).collect(),
        ..Details::default()
    };
    let figures = CaseFigures {
        fights: battle.fights,
        attacks: found.tally.map_or(1, |tally| tally.most_attacks.max(1)),
        rounds: battle.last_round,
        side_sizes: battle.lineups.sizes(),
        cut_off: found.cut_off,
        unread: battle.unread(),
        details: Some(Box::new(details)),
        side_names: Side::BOTH.map(|side| battle.lineups.shared_name(side)),
        wins_by_leader: found.odds.and_then(|odds| odds.wins_by_leader),
        ..wanted.blank(&battle.name, &battle.rules, battle.edition, battle.luck_kind)
    };
    // A large sweep keeps no details, and its report still says who dies.
    let deaths = Measure::DEATHS.map(Metric::Mean).into_iter().filter(|_| !battle.is_duel());
    let named = Vec::from_iter(wanted.metrics.iter().copied().chain(deaths));
    with_rows(figures, &named, |needs| battle.has(needs), |metric, figures| metrics::row(metric, found, figures))
}
