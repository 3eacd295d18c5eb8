//! A battle as its scenario sets it up.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::profile::{Profile, ProfileReader};
use crate::case::{Case, CaseName, Streams};
use crate::common::error::Error;
use crate::dice::{Die, Halt};
use crate::input::Table;
use crate::luck::NamedLuck;
use crate::metric::Need;
use crate::model::battle::{LuckHolder, TurnOrder};
use crate::model::side::{PerSide, Side, unit_names};
use crate::rules::{BattleRule, Derivation, RuleTraits};

/// A case of either kind, ready to be played.
pub(crate) enum BuiltCase {
    OneWay(Case),
    Battle(Battle),
}

impl BuiltCase {
    /// Its fights, and whether they were asked for.
    pub fn fights_mut(&mut self) -> (&mut u64, &mut bool) {
        match self {
            Self::OneWay(Case { fights, fights_are_given, .. })
            | Self::Battle(Battle { fights, fights_are_given, .. }) => (fights, fights_are_given),
        }
    }
}

pub(crate) struct Battle {
    pub name: CaseName,
    /// The ruleset's name or the script's file.
    pub rules: Arc<str>,
    pub edition: Option<&'static str>,
    pub rule: Box<dyn BattleRule>,
    pub traits: RuleTraits,
    pub lineups: Lineups,
    pub profiles: ProfileReader,
    pub order: TurnOrder,
    /// `None` if it is fought to its end.
    pub last_round: Option<u64>,
    /// By speed, in nanoseconds.
    pub round_length: u64,
    /// The luck of each side's attacks, and that of its crits. Plain dice have none.
    pub lucks: PerSide<[Option<HeldLuck>; 2]>,
    /// The kind of the attacker's luck, as a [`NamedLuck`] gives it, and what that does.
    pub luck_kind: (usize, &'static str),
    pub fights: u64,
    /// Whether `fights` was asked for, and is not merely the default.
    pub fights_are_given: bool,
    pub streams: Streams,
    /// The notes on how it is set up, and what the rule works out for the attacker's side against the first defender.
    pub derivation: Derivation,
    /// Each side's attacks as if unopposed, in a duel whose sides cannot touch each other's.
    pub directions: Option<Box<PerSide<Case>>>,
}

/// The units of both sides, numbered from 0 with the attacker's first.
pub(crate) struct Lineups {
    pub kinds: Vec<UnitKind>,
    /// Each unit's place in `kinds`.
    kind_of: Vec<u16>,
    attackers: u16,
}

/// What the copies of a unit share.
pub(crate) struct UnitKind {
    pub side: Side,
    pub name: Option<String>,
    pub count: usize,
    pub health: Die,
    pub table: Table,
    pub profile: Profile,
    /// How the rule gets its odds against the first foe, or the stats that a script is given.
    pub steps: Vec<String>,
}

pub(crate) struct HeldLuck {
    pub luck: NamedLuck,
    pub holder: LuckHolder,
}

impl Lineups {
    pub fn new(kinds: Vec<UnitKind>) -> Self {
        let kind_of = (0..).zip(&kinds).flat_map(|(place, kind)| std::iter::repeat_n(place, kind.count)).collect();
        let attackers = kinds.iter().filter(|kind| kind.side == Side::Attacker).map(|kind| kind.count as u16).sum();
        Self { kinds, kind_of, attackers }
    }

    pub fn all(&self) -> Range<u16> {
        0..self.kind_of.len() as u16
    }

    pub fn of(&self, side: Side) -> Range<u16> {
        [0..self.attackers, self.attackers..self.all().end][side].clone()
    }

    pub fn sizes(&self) -> PerSide<usize> {
        Side::BOTH.map(|side| self.of(side).len())
    }

    #[inline(always)]
    pub fn side(&self, unit: u16) -> Side {
        if unit < self.attackers { Side::Attacker } else { Side::Defender }
    }

    #[inline(always)]
    pub fn kind_of(&self, unit: u16) -> usize {
        self.kind_of[usize::from(unit)].into()
    }

    pub fn kind(&self, unit: u16) -> &UnitKind {
        &self.kinds[self.kind_of(unit)]
    }

    /// Its place on its side, from 1.
    pub fn number(&self, unit: u16) -> usize {
        usize::from(unit - self.of(self.side(unit)).start) + 1
    }

    /// What a log calls each unit: its name, with a number among those of that name, and its side if both have such.
    pub fn labels(&self) -> Vec<String> {
        let names = |side: Side| self.of(side).map(|unit| self.kind(unit).name.as_deref());
        let mut labels = Vec::new();
        for side in Side::BOTH {
            let names_of_foes = BTreeSet::from_iter(names(side.other()).flatten());
            labels.extend(names(side).zip(unit_names(names(side))).map(|(name, called)| match name {
                Some(name) if names_of_foes.contains(name) => format!("{side}'s {called}"),
                Some(_) => called.to_string(),
                None if self.of(side).len() > 1 => format!("{side} {called}"),
                None => side.to_string(),
            }));
        }
        labels
    }

    /// The name that all of a side's units have, if there is one.
    pub fn shared_name(&self, side: Side) -> Option<String> {
        let mut names = self.kinds.iter().filter(|kind| kind.side == side).map(|kind| &kind.name);
        names.next().filter(|first| names.all(|name| name == *first))?.clone()
    }
}

impl Battle {
    /// What one battle counts for in a run's progress.
    pub const NOMINAL_ATTACKS: u64 = 100;

    pub fn has(&self, needs: &[Need]) -> bool {
        needs.iter().all(|need| match need {
            Need::Damage | Need::Health | Need::Battle => true,
            Need::Seconds | Need::Speed => self.order == TurnOrder::Speed,
            Need::Defenders => false,
        })
    }

    pub fn is_duel(&self) -> bool {
        self.lineups.sizes() == [1; 2]
    }

    pub fn noun(&self) -> &'static str {
        if self.is_duel() { "duel" } else { "battle" }
    }

    /// Whether it is a duel in which each side's attacks go as they would if they were unopposed.
    pub fn has_separate_directions(&self) -> bool {
        // A rule that remembers the round takes each one-way attack for a round of its own.
        let strikes_once = |kind: &UnitKind| kind.profile.strikes == 1 && self.order != TurnOrder::Speed;
        let is_plain = |kind: &UnitKind| {
            let attacks = kind.profile.strikes > 0 && kind.profile.rounds > 0;
            attacks && kind.health.is_fixed() && (self.traits.end_round.is_none() || strikes_once(kind))
        };
        self.is_duel() && self.traits.keeps_sides_apart() && self.lineups.kinds.iter().all(is_plain)
    }

    /// Whether no luck has a say in a side's attacks.
    #[inline(always)]
    pub fn has_plain_dice(&self, side: Side) -> bool {
        self.lucks[side].iter().all(Option::is_none)
    }

    /// The last round that can be told from the one before it. The battle's last round is left out of this.
    pub fn last_distinct_round(&self) -> u64 {
        if self.traits.reads_round || self.profiles.can_change("rounds") {
            return u64::MAX;
        }
        let own = self.lineups.kinds.iter().map(|kind| kind.profile.rounds);
        own.filter(|rounds| *rounds < self.last_round.unwrap_or(u64::MAX)).max().unwrap_or(0) + 1
    }

    /// The keys that its scripts were given and have not read so far.
    pub fn unread(&self) -> Vec<String> {
        let of_directions = self.directions.iter().map(|cases| &cases[Side::Attacker].luck);
        let copies = self.lucks[Side::Attacker][0].iter().map(|held| &held.luck).chain(of_directions);
        let in_both =
            |own: Vec<String>, other: Vec<String>| own.into_iter().filter(|key| other.contains(key)).collect();
        let options = copies.map(|luck| luck.unread()).reduce(in_both).unwrap_or_default();
        self.unread_stats().into_iter().chain(options.into_iter().map(|option| format!("luck.{option}"))).collect()
    }

    /// The keys of the stats that playing has not read.
    pub fn unread_stats(&self) -> Vec<String> {
        let mut reads = self.rule.reads();
        for case in self.directions.iter().flat_map(|cases| &**cases) {
            reads.mark_read_by(&case.rule.reads());
        }
        reads.unread_on_both_sides()
    }

    /// Why a battle on real dice could not go on.
    pub fn refusal(&self, halt: Halt) -> Error {
        let error = match halt {
            Halt::Failed(error) if error.is_cancelled() => return error,
            Halt::Failed(error) => error,
            _ => Error::input(format!("luck needs the odds of {}, which has too many branches", self.rules)).help(
                "use luck = \"independent\" and no `crit_luck`, or throw fewer separate dice: roll(dice(\"40d6\")) \
                stands for a loop that adds",
            ),
        };
        error.note(format!("in {}", self.name))
    }
}
