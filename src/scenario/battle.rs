//! From a draft to a battle that can be played.

use std::sync::Arc;

use super::draft::Draft;
use super::game::Game;
use super::keys::{BattleKey, MatchupKeys};
use super::luck::LuckChoice;
use super::pairing::Pairing;
use super::sides::{
    AttackTime, Attacker, CritDamage, DamageFields, Defender, Health, Seconds, Side, Soak, UnitFields,
    check_crit_damage,
};
use crate::battle::{Battle, HeldLuck, Lineups, PairRules, Profile, ProfileReader, UnitKind};
use crate::case::{CaseName, Streams};
use crate::common::error::{Error, Result};
use crate::common::limits;
use crate::input::{Fields, Named, Node, Table};
use crate::metric::DerivedRow;
use crate::model::battle::{Targets, TurnOrder};
use crate::rules::{BattleRule, Deals, Derivation};
use crate::script::ScriptBattleRule;

/// Each table of both sides, with its side.
type Tables = Vec<(Side, Table)>;

pub(super) fn battle(
    draft: &Draft,
    keys: &MatchupKeys,
    edition: Option<&'static str>,
    name: CaseName,
    streams: Streams,
) -> Result<Battle> {
    let game = &draft.game;
    let tables =
        Side::BOTH.into_iter().flat_map(|side| draft.tables(side).iter().map(move |own| (side, with_defaults(own))));
    let (tables, mut derivation): (Tables, _) = (tables.collect(), Derivation::default());
    if let Some(place) = &draft.random_order {
        let error = place.error("a battle takes no `order`");
        return Err(error.help("for turns in a random order, give each unit an `initiative` such as \"d20\""));
    }
    let order = order(keys, &tables, &mut derivation)?;
    let fields = OwnFields::of(game, order);
    let mut kinds: Vec<UnitKind> =
        tables.iter().map(|(side, table)| kind(*side, table, fields)).collect::<Result<_>>()?;
    let last_round = last_round(keys, &kinds, &mut derivation)?;
    let rule = match game {
        Game::Script { script, .. } => {
            let own = Side::BOTH.map(|side| game.table_fields(side, true).iter().map(|field| field.name).collect());
            let tables = Vec::from_iter(kinds.iter().map(|kind| (kind.side, &kind.table, kind.count)));
            let rule = ScriptBattleRule::new(script, &tables, own)?;
            (0..).zip(&mut kinds).for_each(|(place, kind)| kind.steps = rule.described(place).collect());
            Box::new(rule)
        }
        _ => {
            let pairing = Pairing::new(game, edition, draft.keys.has("edition"), &tables)?;
            rules_of_pairs(pairing, &mut kinds, &mut derivation)?
        }
    };
    let traits = rule.traits().clone();
    let lucks = [&draft.luck, draft.defender_luck.as_ref().unwrap_or(&draft.luck)];
    let labels = [name.luck.clone(), draft.defender_luck.as_ref().map_or(name.luck.clone(), LuckChoice::full_label)];
    if draft.defender_luck.is_some() {
        derivation.note(format!("The defender's attacks have their own luck, {}.", labels[Side::Defender]));
    }
    let held = |luck: &LuckChoice, label: Arc<str>| -> Result<_> {
        let luck = Some(luck.build(label)?).filter(|luck| !luck.is_independent());
        Ok(luck.map(|luck| HeldLuck { holder: keys.luck_holder.unwrap_or(luck.usual_holder()), luck }))
    };
    let of_side = |side: Side| -> Result<_> {
        let of_crits = draft.crit_luck.as_ref().map(|luck| held(luck, luck.full_label())).transpose()?;
        Ok([held(lucks[side], labels[side].clone())?, of_crits.flatten()])
    };
    let periods = kinds.iter().filter(|kind| kind.profile.rounds > 0).filter_map(|kind| kind.profile.period);
    Ok(Battle {
        rules: game.name().into(),
        edition,
        rule,
        profiles: ProfileReader::new(&traits.changeable, Box::new(move |table| fields.read(table))),
        traits,
        order,
        last_round,
        round_length: periods.max().unwrap_or(0),
        lineups: Lineups::new(kinds),
        lucks: [of_side(Side::Attacker)?, of_side(Side::Defender)?],
        luck_kind: draft.luck.build(name.luck.clone()).map(|luck| (luck.kind, luck.about))?,
        fights: keys.fights as u64,
        fights_are_given: draft.keys.has("fights"),
        streams,
        derivation,
        directions: None,
        name,
    })
}

/// With the fields that a script can read where they were not given.
fn with_defaults(table: &Table) -> Table {
    let mut table = table.clone();
    for (key, value) in [("strikes", 1.into()), ("targets", Targets::First.name().into())] {
        if !table.has(key) {
            let node = Node { value, place: table.place.clone() };
            table.set(key, node);
        }
    }
    table
}

fn takes_turns(table: &Table) -> Result<bool> {
    Ok(UnitFields::read(table)?.rounds != Some(0))
}

fn order(keys: &MatchupKeys, tables: &Tables, derivation: &mut Derivation) -> Result<TurnOrder> {
    let mut takers = Vec::new();
    for (side, table) in tables {
        takers.extend(takes_turns(table)?.then_some((side, table)));
    }
    let with = |key: &str| takers.iter().map(|(_, table)| *table).find(|table| table.has(key));
    let order = match (keys.battle(), with("seconds"), with("initiative")) {
        (Some(BattleKey::Order(order)), ..) => order,
        (_, Some(_), Some(table)) => {
            let error = table.error("initiative", "the units have both `seconds` and `initiative`");
            return Err(error.help("say which gives the order of turns: battle = \"speed\" or battle = \"initiative\""));
        }
        (_, Some(_), None) => TurnOrder::Speed,
        (_, None, Some(_)) => TurnOrder::Initiative,
        (_, None, None) => TurnOrder::AttackerFirst,
    };
    for (own_order, key, example) in
        [(TurnOrder::Speed, "seconds", "1.5"), (TurnOrder::Initiative, "initiative", "\"d20\"")]
    {
        let value = |table: &Table| table.get(key).map(|node| node.value.to_string());
        if let Some((side, table)) = takers.iter().find(|(_, table)| order == own_order && !table.has(key)) {
            let error =
                table.place.error(format!("turns go by {}, and {} has no `{key}`", order.name(), unit(**side, table)));
            return Err(
                error.help(format!("give it such as {key} = {example}, or choose the order \"attacker_first\""))
            );
        } else if order != own_order && takers.iter().any(|(_, table)| value(table) != value(takers[0].1)) {
            derivation
                .note(format!("In this order, {key} makes no unit go sooner; \"{}\" goes by it.", own_order.name()));
        }
    }
    Ok(order)
}

/// Such as `the defender Ogre`.
fn unit(side: Side, table: &Table) -> String {
    let name = table.get("name").map(|name| name.value.to_string()).unwrap_or_default();
    format!("the {side} {name}").trim_end().to_owned()
}

fn last_round(keys: &MatchupKeys, kinds: &[UnitKind], derivation: &mut Derivation) -> Result<Option<u64>> {
    let (given, own) = (keys.rounds.map(|rounds| rounds as u64), kinds.iter().map(|kind| kind.profile.rounds));
    for kind in kinds.iter().filter(|kind| kind.profile.rounds < u64::MAX) {
        if let Some(given) = given.filter(|given| kind.profile.rounds > *given) {
            let (unit, own) = (unit(kind.side, &kind.table), kind.profile.rounds);
            derivation.note(format!("It ends after the matchup's {given} `rounds`, before {unit}'s {own}."));
        }
    }
    match own.max().unwrap_or(0).min(given.unwrap_or(u64::MAX)) {
        0 => Err(kinds[0].table.error("rounds", "every unit has `rounds` = 0, so nobody takes a turn")),
        last => Ok(Some(last).filter(|last| *last < u64::MAX)),
    }
}

fn kind(side: Side, table: &Table, fields: OwnFields) -> Result<UnitKind> {
    let Attacker { name, count, .. } = Attacker::read(table)?;
    let Some(Health(health)) = Defender::read(table)?.health else {
        let error = table.place.error(format!("{} needs `health`, since it can be struck", unit(side, table)));
        return Err(error.help("give it such as health = 30"));
    };
    let profile = fields.read(table)?;
    check_crit_damage(profile.crit_damage.as_ref(), table)?;
    Ok(UnitKind { side, name, count: count as usize, health, table: table.clone(), profile, steps: Vec::new() })
}

/// Which of a unit's fields tohit applies.
#[derive(Clone, Copy)]
struct OwnFields {
    soak: bool,
    crit_damage: bool,
    /// Whether `damage` may hold a word of the rule's own.
    has_own_damage: bool,
    seconds: bool,
}

impl OwnFields {
    fn of(game: &Game, order: TurnOrder) -> Self {
        let own = game.ruleset().into_iter().flat_map(|ruleset| ruleset.attacker.iter().copied().flatten());
        Self {
            soak: !game.takes_over("soak"),
            crit_damage: !game.takes_over("crit_damage"),
            has_own_damage: own.into_iter().any(|field| field.name == "damage"),
            seconds: order == TurnOrder::Speed,
        }
    }

    fn read(self, table: &Table) -> Result<Profile> {
        let UnitFields { strikes, rounds, targets, initiative } = UnitFields::read(table)?;
        let DamageFields { damage, crit_multiplier } = match DamageFields::read(table) {
            Err(_) if self.has_own_damage => DamageFields::read(&Table::new(&table.place))?,
            fields => fields?,
        };
        let period = match AttackTime::read(table)?.seconds.filter(|_| self.seconds) {
            Some(Seconds(seconds)) if (1.0..=limits::STAT as f64 * 1e9).contains(&(seconds * 1e9).round()) => {
                Some((seconds * 1e9).round() as u64)
            }
            Some(_) => return Err(table.error("seconds", "when turns go by speed, `seconds` must be from 1e-9 to 1e9")),
            None => None,
        };
        Ok(Profile {
            strikes: strikes as u32,
            rounds: rounds.map_or(u64::MAX, |rounds| rounds as u64),
            targets,
            initiative,
            period,
            regen: Defender::read(table)?.regen,
            damage,
            crit_damage: if self.crit_damage { CritDamage::read(table)?.crit_damage } else { None },
            crit_multiplier: crit_multiplier.0,
            soak: if self.soak { Soak::read(table)?.soak } else { None },
        })
    }
}

/// Checks each kind in both its roles, against the first that it can meet.
fn rules_of_pairs(
    pairing: Pairing,
    kinds: &mut [UnitKind],
    derivation: &mut Derivation,
) -> Result<Box<dyn BattleRule>> {
    let attacks = Vec::from_iter(kinds.iter().map(|kind| kind.profile.rounds > 0 && kind.profile.strikes > 0));
    let (mut example, mut attackers) = (None, 0);
    for place in 0..kinds.len() {
        let (side, mut foes) =
            (kinds[place].side, (0..kinds.len()).filter(|foe| kinds[*foe].side != kinds[place].side));
        let in_both_roles =
            |error: Error| error.note("in a battle, every unit that takes turns attacks, and every unit defends");
        let (first_foe, first_to_attack) = (foes.clone().next(), foes.find(|foe| attacks[*foe]));
        let mut steps = Vec::new();
        if let Some(foe) = first_to_attack {
            let mut of_pair = Derivation::default();
            example = Some(pairing.rule([foe, place], &mut of_pair).map_err(in_both_roles)?);
            steps.extend(of_pair.steps.iter().filter(|(attacker, _)| *attacker == 0).map(|(_, step)| step.clone()));
            of_pair.notes.into_iter().for_each(|note| derivation.note(note));
        }
        if let Some(foe) = first_foe.filter(|_| attacks[place]) {
            let mut of_pair = Derivation::default();
            let rule = pairing.rule([place, foe], &mut of_pair).map_err(in_both_roles)?;
            let Profile { damage, crit_damage, .. } = &kinds[place].profile;
            if damage.is_none() && crit_damage.is_none() && rule.deals(0) == Deals::Never {
                let error = kinds[place]
                    .table
                    .place
                    .error(format!("{} attacks, and has no `damage`", unit(side, &kinds[place].table)));
                return Err(error.help("give it such as damage = \"2d10+5\", or rounds = 0 if it takes no turn"));
            }
            steps.extend(of_pair.steps.iter().filter(|(attacker, _)| *attacker > 0).map(|(_, step)| step.clone()));
            of_pair.notes.into_iter().for_each(|note| derivation.note(note));
            for attacker in (attackers + 1..=attackers + kinds[place].count).filter(|_| side == Side::Attacker) {
                let own = of_pair.derived.iter().filter(|row| row.attacker > 0);
                derivation.derived.extend(own.map(|row| DerivedRow { attacker, ..*row }));
            }
        }
        attackers += kinds[place].count;
        kinds[place].steps = steps;
    }
    let Some(example) = example else {
        return Err(kinds[0].table.error("strikes", "no unit makes any attack").help("give one `strikes` above 0"));
    };
    let build = move |kinds| pairing.rule(kinds, &mut Derivation::default());
    Ok(Box::new(PairRules::new(&*example, attacks, Box::new(build))))
}
