//! The notes on a battle. That a large one has no exact figures needs none, since that is usual.

use indexmap::IndexSet;

use super::solver::BattleSolver;
use crate::battle::{Battle, PlayMethod};
use crate::common::number::{grouped, percent};
use crate::exact::BattleOdds;
use crate::figures::{CaseFigures, Missing, UnfinishedBattles};
use crate::luck::NamedLuck;
use crate::metric::{Measure, Metric};
use crate::model::side::Side;
use crate::plan::BATTLE_CACHE;
use crate::request::Engine;
use crate::run::job::Job;
use crate::run::notes::COARSE;
use crate::simulate::BattlePlan;

const ON_REAL_DICE: &str = "Played on real dice, which is slow: the rule tells too many situations apart, or \
    has too many branches. Read fewer healths, as with weakest(foes) or min(health_left(unit), 3), and throw dice \
    together, as in roll(dice(\"40d6\")).";

/// On the rule and the lucks, once they have been played.
pub(super) fn on_the_setup(battle: &Battle) -> Vec<String> {
    let mut notes = IndexSet::<String>::from_iter(battle.derivation.notes.iter().cloned());
    notes.extend(battle.rule.runtime_notes(&battle.unread_stats()));
    for (of_crits, key) in ["luck", "crit_luck"].into_iter().enumerate() {
        // A duel's directions have copies of its lucks.
        let copies = |side: Side| -> Vec<&NamedLuck> {
            let own = battle.lucks[side][of_crits].iter().map(|held| &held.luck);
            let of_directions = battle.directions.iter().filter_map(|cases| cases[side].lucks().nth(of_crits));
            own.chain(of_directions).collect()
        };
        let [own, others] = Side::BOTH.map(copies);
        let all = Vec::from_iter(own.iter().chain(&others));
        // A note such as that of an unread option holds only if it holds for every copy.
        for luck in &all {
            let holds =
                |note: &String| all.iter().all(|copy| copy.label != luck.label || copy.runtime_notes().contains(note));
            notes.extend(luck.runtime_notes().into_iter().filter(holds));
        }
        if let Some(luck) = own.first().filter(|_| own.iter().all(|luck| luck.is_idle())) {
            let is_idle_for_both = others.iter().all(|other| other.label != luck.label || other.is_idle());
            let scope = if is_idle_for_both && !others.is_empty() { "here" } else { "in the attacker's attacks" };
            let why = ["no attack's landing is in doubt", "it is never in doubt whether a hit is a crit"][of_crits];
            notes.insert(format!("The {key} {} changes nothing {scope}: {why}.", luck.label));
        }
    }
    notes.into_iter().collect()
}

/// A few battles are quicker on real dice anyway, and get no note.
pub(super) fn on_the_method(plan: &BattlePlan, asked: PlayMethod, fights: u64) -> Option<String> {
    (plan.method != asked && plan.work * fights as f64 > BATTLE_CACHE).then(|| ON_REAL_DICE.to_owned())
}

pub(super) fn on_the_figures(
    battle: &Battle,
    solver: &BattleSolver<'_>,
    odds: Option<&BattleOdds>,
    figures: &CaseFigures,
    job: &Job<'_>,
) -> Vec<String> {
    let mut notes = Vec::new();
    for side in Side::BOTH {
        let is_harmless = solver.machines.as_ref().is_some_and(|machines| machines[side].blows.is_empty());
        notes
            .extend(is_harmless.then(|| format!("Nothing can hurt the {}: no attack deals any damage.", side.other())));
    }
    notes.extend(odds.filter(|odds| odds.is_coarse).map(|_| COARSE.to_owned()));
    if let Some(UnfinishedBattles { share, round }) = figures.cut_off {
        notes.push(format!(
            "{} of the {}s were still going in round {}, where the work allowed for them ran out, and count as draws.",
            percent(share, 1),
            battle.noun(),
            grouped(round)
        ));
    }
    if odds.is_none() && job.engine == Engine::Exact && !job.wanted.only {
        notes.push(format!(
            "There are no exact figures: the {} has too many states. Fewer units and smaller numbers for health make \
            fewer, and `tohit run` simulates it on any other engine.",
            battle.noun()
        ));
    }
    let healths = Measure::HEALTHS.into_iter().filter(|measure| job.wanted.has_in_battle(*measure));
    for measure in healths.filter(|own| odds.is_some() && figures.figure(Metric::Mean(*own)).exact.is_none()) {
        let may_never_end = odds.is_some_and(|odds| odds.rounds.never > 0.0);
        let why = if may_never_end { Missing::MayNeverEnd } else { Missing::TooMuchWork };
        notes.push(format!("No exact {}: {why}.", measure.name()));
    }
    for metric in IndexSet::<&Metric>::from_iter(job.wanted.metrics) {
        let is_unopposed = figures.row(*metric).is_some_and(|row| row.missing == Some(Missing::InBattle));
        notes.extend(is_unopposed.then(|| format!("No {metric}: {}.", Missing::InBattle)));
    }
    notes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::battle::BuiltCase;
    use crate::scenario::built_case;
    use crate::simulate::{Callbacks, PilotRequest};

    #[test]
    fn real_dice_are_noted_only_where_they_are_slow_and_were_not_asked_for() {
        let unit = "{ hit_chance = 0.5, damage = 1, health = 3 }";
        let matchup = format!("rules = 'flat'\nduel = true\nattacker = {unit}\ndefender = {unit}");
        let BuiltCase::Battle(battle) = built_case(&matchup) else { panic!("it is no battle") };
        let [cached, on_dice] = [PlayMethod::Cached, PlayMethod::RealDice].map(|method| {
            BattlePlan::new(&battle, PilotRequest { method, cannot_end: false, callbacks: Callbacks::NONE }).unwrap()
        });
        let many = 1_000_000_000;
        assert_eq!(on_the_method(&on_dice, PlayMethod::Cached, many).as_deref(), Some(ON_REAL_DICE));
        assert_eq!(on_the_method(&on_dice, PlayMethod::Cached, 100), None);
        assert_eq!(on_the_method(&on_dice, PlayMethod::RealDice, many), None);
        assert_eq!(on_the_method(&cached, PlayMethod::Cached, many), None);
    }
}
