//! From a draft with all its settings applied to a case that can be played.

use super::draft::Draft;
use super::game::Game;
use super::keys::MatchupKeys;
use super::lineup::{self, Lineup};
use super::luck::LuckChoice;
use super::sides::{Defender, Side};
use super::{battle, pairing};
use crate::battle::BuiltCase;
use crate::case::{Case, CaseName, Streams};
use crate::common::error::Result;
use crate::common::limits;
use crate::common::number::grouped;
use crate::input::{Fields, Table};
use crate::model::battle::LuckHolder;
use crate::plan;
use crate::rules::{Derivation, Setup};

pub(super) fn edition(game: &Game, keys: &Table) -> Option<&'static str> {
    let chosen = keys.get("edition").map(|node| node.value.to_string());
    game.editions().find(|edition| chosen.as_ref().is_none_or(|chosen| chosen == edition))
}

pub(super) fn case(draft: &Draft, name: CaseName, seed: u64) -> Result<BuiltCase> {
    let point: Vec<String> = name.point.iter().map(|(key, label)| format!("{key}={label}")).collect();
    let labels = [&*name.matchup].into_iter().chain(point.iter().map(String::as_str)).chain([&*name.luck]);
    let streams = Streams::new(seed, labels);
    let keys = &MatchupKeys::read(&draft.keys)?;
    let direction = |side, luck| Direction { draft, keys, side, luck, streams };
    if keys.battle().is_none() {
        check_size(keys.fights as u64, keys.attacks as u64, &draft.keys)?;
        return direction(Side::Attacker, &draft.luck).case(name, keys.attacks as u64).map(BuiltCase::OneWay);
    }
    let mut battle = battle::battle(draft, keys, edition(&draft.game, &draft.keys), name, streams)?;
    if battle.has_separate_directions() {
        let of_side = |side: Side, luck| {
            let profile = &battle.lineups.kinds[side as usize].profile;
            let turns = plan::FIRST_TURNS.min(profile.rounds).min(battle.last_round.unwrap_or(u64::MAX));
            let label = battle.lucks[side][0].as_ref().map_or(&battle.name.luck, |held| &held.luck.label);
            direction(side, luck)
                .case(CaseName { luck: label.clone(), ..battle.name.clone() }, turns * u64::from(profile.strikes))
        };
        let back = of_side(Side::Defender, draft.defender_luck.as_ref().unwrap_or(&draft.luck))?;
        battle.directions = Some(Box::new([of_side(Side::Attacker, &draft.luck)?, back]));
    }
    Ok(BuiltCase::Battle(battle))
}

/// One side's attacks on the other.
struct Direction<'a> {
    draft: &'a Draft,
    keys: &'a MatchupKeys,
    side: Side,
    luck: &'a LuckChoice,
    streams: Streams,
}

impl Direction<'_> {
    fn case(self, name: CaseName, attacks: u64) -> Result<Case> {
        let Self { draft, keys, side, luck, streams } = self;
        let (game, crit_luck, fights) = (&draft.game, draft.crit_luck.as_ref(), keys.fights as u64);
        let (mut attackers, mut defender) = (draft.tables(side), &draft.tables(side.other())[0]);
        let roles: (Vec<Table>, Table);
        if draft.is_battle {
            let as_attackers = attackers.iter().map(|table| pairing::for_role(game, Side::Attacker, table));
            roles = (as_attackers.collect::<Result<_>>()?, pairing::for_role(game, Side::Defender, defender)?);
            (attackers, defender) = (&roles.0, &roles.1);
        }
        let (edition, is_script) = (edition(game, &draft.keys), game.ruleset().is_none());
        let (lineup, mut derivation) = (Lineup::of(attackers)?, Derivation::default());
        let setup = Setup {
            edition: edition.unwrap_or_default(),
            edition_is_given: draft.keys.has("edition"),
            attackers: &lineup.tables,
            defender,
            random_order: draft.random_order.as_ref(),
            side,
            has_both_roles: draft.is_battle,
            is_in_battle: false,
        };
        let rule = game.rule(&setup, &mut derivation)?;
        let damage = lineup.damage(&*rule, is_script, defender, &mut derivation)?;
        Ok(Case {
            rules: game.name().into(),
            edition,
            defenders: lineup::defenders(defender, keys.defenders, &draft.keys, &mut derivation)?,
            defender_name: Defender::read(defender)?.name,
            rule,
            luck: luck.build(name.luck.clone())?,
            crit_luck: crit_luck.map(|luck| luck.build(luck.full_label())).transpose()?,
            luck_holder: keys.luck_holder.unwrap_or(LuckHolder::Target),
            shares: lineup.shares(draft.random_order.is_some(), &mut derivation)?,
            seconds: lineup.seconds(&mut derivation)?,
            damage,
            attackers: lineup.names,
            fights,
            fights_are_given: draft.keys.has("fights"),
            attacks,
            streams,
            derivation,
            name,
        })
    }
}

fn check_size(fights: u64, attacks: u64, keys: &Table) -> Result<()> {
    let all = u128::from(fights) * u128::from(attacks);
    if all <= limits::ATTACKS_IN_ALL {
        return Ok(());
    }
    let error = keys.error("attacks", format!("`fights` × `attacks` is {}, too many for one case", grouped(all)));
    Err(error.note(format!("the limit is {}", grouped(limits::ATTACKS_IN_ALL))))
}
