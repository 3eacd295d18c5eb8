//! From a battle's units to its odds.

use crate::battle::{Battle, CallCache, PlayMethod, Player, Profile, UnitKind};
use crate::common::number::{counted, mean_text, percent, significant};
use crate::figures::CaseFigures;
use crate::metric::Metric;
use crate::model::battle::{LuckHolder, Targets, TurnOrder};
use crate::model::side::Side;

/// What a battle adds to an [`Explanation`](crate::Explanation).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BattleExplanation {
    /// Who goes first, and how long it may last.
    pub turns: Vec<String>,
    /// Each unit with its copies, the attacker's side first.
    pub units: Vec<AttackerSteps>,
    /// The exact chances of a win, a loss and a draw, and how long it takes, if it has few enough states.
    pub figures: Vec<(Metric, f64)>,
}

/// The steps of an attacker or a unit, and of those after it that have the same.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AttackerSteps {
    /// The first one's place in the order, and its name.
    pub attacker: String,
    /// How many there are.
    pub copies: usize,
    /// The steps.
    pub steps: Vec<String>,
}

/// Of so many kinds of foe at most, a unit's first attack is worked out.
const MOST_FOES: usize = 8;

impl BattleExplanation {
    pub(super) fn of(battle: &Battle, figures: &CaseFigures) -> Self {
        let lineups = &battle.lineups;
        let firsts = Vec::from_iter(
            lineups.all().filter(|unit| *unit == 0 || lineups.kind_of(unit - 1) != lineups.kind_of(*unit)),
        );
        let mut player = Player::new(battle, PlayMethod::Cached, CallCache::new(battle));
        let name = |unit: u16| {
            let name = lineups.kind(unit).name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
            format!("{} {}{name}", lineups.side(unit), lineups.number(unit))
        };
        let of_kind = |unit: &u16| {
            let kind = lineups.kind(*unit);
            let foes = firsts.iter().filter(|foe| lineups.side(**foe) != kind.side && kind.profile.rounds > 0);
            let first_attacks = foes.take(MOST_FOES).filter_map(|foe| {
                let [lands, damage] = player.first_attack(battle, *unit, *foe)?;
                let (lands, damage) = (percent(significant(lands), 2), mean_text(damage, 2));
                Some(format!("its first attack on {} lands {lands} of the time, for {damage} on average", name(*foe)))
            });
            let steps = kind.steps.iter().cloned().chain(own_fields(battle, kind)).chain(first_attacks);
            AttackerSteps { attacker: name(*unit), copies: kind.count, steps: steps.collect() }
        };
        let exact = |metric: Metric| Some((metric, figures.comparable(metric).exact?));
        Self {
            turns: turns(battle),
            units: firsts.iter().map(of_kind).collect(),
            figures: Metric::OF_BATTLES.into_iter().filter_map(exact).collect(),
        }
    }
}

fn turns(battle: &Battle) -> Vec<String> {
    let order = match battle.order {
        TurnOrder::AttackerFirst => "the attacker goes first".to_owned(),
        TurnOrder::DefenderFirst => "the defender goes first".to_owned(),
        TurnOrder::Coin => "one toss of a coin decides who goes first".to_owned(),
        TurnOrder::Together => {
            "a unit that dies in a round still takes its turn in it, so both sides can die".to_owned()
        }
        TurnOrder::Initiative => "each unit throws its initiative once, and the highest goes first".to_owned(),
        TurnOrder::Speed => format!("turns come by speed, and a round lasts {} s", battle.round_length as f64 / 1e9),
    };
    let length = battle.last_round.map(|rounds| format!("it lasts {} at most", counted(rounds, "round")));
    vec![order, length.unwrap_or("it is fought to its end".to_owned())]
}

/// The fields that tohit applies, as they are given.
fn own_fields(battle: &Battle, kind: &UnitKind) -> Vec<String> {
    let Profile { strikes, rounds, targets, initiative, period, regen, damage, soak, .. } = &kind.profile;
    let healing = if *regen > 0 { format!(", healing {regen} after every attack on it") } else { String::new() };
    let mut steps = vec![format!("health {}{healing}", kind.health)];
    steps.extend(soak.as_ref().map(|soak| format!("soak {soak} is taken off each blow")));
    if *rounds == 0 {
        steps.push("it takes no turn".to_owned());
        return steps;
    }
    let often = period.map_or("a round".to_owned(), |period| format!("every {} s", period as f64 / 1e9));
    let limit = if *rounds < u64::MAX { format!(", for {} at most", counted(*rounds, "round")) } else { String::new() };
    let aim = match targets {
        _ if battle.lineups.of(kind.side.other()).len() == 1 => "",
        Targets::First => " at the first living foe",
        Targets::Random => " at a random foe",
        Targets::Weakest => " at the weakest foe",
        Targets::Strongest => " at the strongest foe",
        Targets::All => " at each living foe",
    };
    steps.push(match battle.traits.has_turn {
        true => format!("it takes the script's turn once {often}{limit}").replace("once every", "every"),
        false => format!("it makes {}{aim} {often}{limit}", counted((*strikes).into(), "attack")),
    });
    let initiative = initiative.as_ref().filter(|_| battle.order == TurnOrder::Initiative);
    steps.extend(initiative.map(|initiative| format!("initiative {initiative}")));
    steps.extend(damage.as_ref().map(|damage| format!("its damage is {damage}")));
    steps
}

/// What decides each side's attacks, and who keeps its state.
pub(super) fn lucks(battle: &Battle) -> String {
    let of_side = |side: Side| {
        let what = ["whether an attack lands", "whether one that lands is a crit"];
        let parts = battle.lucks[side].iter().zip(what).filter_map(|(held, what)| {
            let (luck, holder) = held.as_ref().map(|held| (&held.luck, held.holder))?;
            let holder = if holder == LuckHolder::Target { "target" } else { "unit that attacks" };
            Some(format!("{} decides {what}, with a state for each {holder} ({})", luck.label, luck.about))
        });
        Some(Vec::from_iter(parts).join("; ")).filter(|text| !text.is_empty()).unwrap_or("plain dice".to_owned())
    };
    match Side::BOTH.map(of_side) {
        [own, other] if own == other => format!("for both sides, {own}"),
        [own, other] => format!("for the attacker's side, {own}; for the defender's, {other}"),
    }
}
