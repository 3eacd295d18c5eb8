//! All that can come of an attack, split into the sides between which lucks choose.

use super::CallCache;
use super::choice::{EffectSpan, WeightedChoice};
use super::recorder::{CallExplorer, Path, PathEnd, Reads, RecordedPaths};
use crate::battle::definition::{Battle, HeldLuck};
use crate::battle::effect::Roles;
use crate::battle::state::State;
use crate::common::budget::Budget;
use crate::common::error::Result;
use crate::dice::{Dice, Die, Distribution, Halt};
use crate::luck::PreparedCheck;
use crate::model::outcome::Outcome;

#[derive(Clone)]
pub(in crate::battle) struct CachedOdds {
    /// Of landing, or of passing the evasion check where the rule has one.
    pub chance: f64,
    pub is_evasion: bool,
    /// It is empty under luck.
    pub plain: WeightedChoice<Ruling>,
    pub checked: Option<Box<CheckedOdds>>,
}

#[derive(Clone)]
pub(in crate::battle) struct CheckedOdds {
    pub check: LuckCheck,
    /// It is there if crits have a luck of their own, and are in doubt.
    pub crits: Option<CritOdds>,
}

/// Of an attack that has passed its check.
#[derive(Clone)]
pub(in crate::battle) struct CritOdds {
    pub landing: LuckCheck,
    pub check: LuckCheck,
}

/// Each pair is for failing and for passing.
#[derive(Clone)]
pub(in crate::battle) struct LuckCheck {
    /// `None` if it is left to plain dice.
    pub prepared: Option<PreparedCheck>,
    pub shares: [f64; 2],
    pub sides: [WeightedChoice<Ruling>; 2],
}

#[derive(Clone, Copy)]
pub(in crate::battle) struct Ruling {
    pub outcome: Outcome,
    pub effects: EffectSpan,
    pub has_blow: bool,
    pub blow: DrawnBlow,
}

#[derive(Clone, Copy)]
pub(in crate::battle) enum DrawnBlow {
    Listed(i64),
    /// By its place among the cache's blows.
    Unlisted(u32),
}

type Rulings = Vec<(Ruling, f64)>;

/// A blow with more values is thrown apart from its outcome.
const MOST_LISTED: usize = 200;

impl LuckCheck {
    /// On plain dice.
    pub fn pick(&self, dice: &mut dyn Dice) -> bool {
        dice.pick(&self.shares) == 1
    }
}

impl CallCache {
    pub(super) fn work_out_odds(
        &mut self,
        battle: &Battle,
        state: &State,
        roles: Roles,
    ) -> Result<(CachedOdds, Reads), Halt> {
        let (kinds, side) = (roles.map(|unit| battle.lineups.kind_of(unit)), battle.lineups.side(roles[0]));
        let evasion = battle.rule.evasion_chance(kinds)?;
        let (values, work) = (&mut self.values, &mut self.work);
        let mut recording = CallExplorer { battle, state, roles, values, reads: Reads::default(), work };
        let paths = recording.explore(&[], |scene, dice| match battle.rule.follow_through(kinds, dice)? {
            Some(result) => Ok((result.outcome, scene.blow(&result)?)),
            None => scene.attack(dice),
        })?;
        // Luck may force an outcome that the rule could never give. That one changes nothing.
        let mut forced =
            |outcome: Outcome| recording.explore(&[], |scene, _| Ok((outcome, scene.blow(&outcome.into())?)));
        let forced = [forced(if evasion.is_some() { Outcome::Evade } else { Outcome::Miss })?, forced(Outcome::Hit)?];
        let reads = recording.reads;

        let mut sides = split(self.keep_rulings(paths), |outcome| evasion.is_some() || outcome.lands());
        let shares = evasion.map_or_else(|| shares_of(&sides), |chance| [1.0 - chance, chance]);
        for (side, forced) in sides.iter_mut().zip(forced).filter(|(side, _)| side.is_empty()) {
            *side = self.keep_rulings(forced);
        }
        let mut odds = CachedOdds {
            chance: shares[1],
            is_evasion: evasion.is_some(),
            plain: WeightedChoice::new([]),
            checked: None,
        };
        if battle.has_plain_dice(side) {
            odds.plain =
                WeightedChoice::new(sides.into_iter().zip(shares).flat_map(|(side, share)| scaled_to(side, share)));
            self.bytes += odds.plain.bytes();
        } else {
            let [luck, crit_luck] = battle.lucks[side].each_ref().map(Option::as_ref);
            let crits = crit_luck.map(|luck| self.crit_odds(&sides[1], luck)).transpose()?.flatten();
            odds.checked = Some(Box::new(CheckedOdds { check: self.check(sides, shares, luck)?, crits }));
        }
        Ok((odds, reads))
    }

    fn crit_odds(&mut self, passed: &Rulings, luck: &HeldLuck) -> Result<Option<CritOdds>> {
        let landings = split(passed.clone(), Outcome::lands);
        let crits = split(landings[1].clone(), |outcome| outcome == Outcome::Crit);
        if crits.iter().any(Vec::is_empty) {
            return Ok(None);
        }
        let (of_landings, of_crits) = (shares_of(&landings), shares_of(&crits));
        let landing = self.check(landings, of_landings, None)?;
        Ok(Some(CritOdds { landing, check: self.check(crits, of_crits, Some(luck))? }))
    }

    fn check(&mut self, sides: [Rulings; 2], shares: [f64; 2], luck: Option<&HeldLuck>) -> Result<LuckCheck> {
        const WORK_PER_CHECK: u64 = 10_000;
        let prepared = luck.map(|held| held.luck.prepare(shares[1])).transpose()?;
        let sides = sides.map(WeightedChoice::new);
        self.work += WORK_PER_CHECK;
        self.bytes += 8 * prepared.as_ref().map_or(0, PreparedCheck::size) + sides[0].bytes() + sides[1].bytes();
        Ok(LuckCheck { prepared, shares, sides })
    }

    /// With a ruling for each value of each blow, where those are few.
    fn keep_rulings(&mut self, paths: RecordedPaths<(Outcome, Option<Die>)>) -> Rulings {
        const WORK_PER_RULING: u64 = 100;
        let mut rulings = Vec::new();
        for (Path { effects, end }, chance) in paths {
            let PathEnd::Returned((outcome, blow)) = end else { continue };
            let (effects, has_blow) = (self.keep_effects(&effects), blow.is_some());
            let (ruling, die) = (|blow| Ruling { outcome, effects, has_blow, blow }, blow.unwrap_or(Die::fixed(0)));
            let listed = Distribution::of(&die, &mut Budget(1_000_000)).filter(|values| values.0.len() <= MOST_LISTED);
            match listed {
                Some(Distribution(values)) => {
                    rulings.extend(
                        values.into_iter().map(|(damage, share)| (ruling(DrawnBlow::Listed(damage)), chance * share)),
                    );
                }
                None => {
                    rulings.push((ruling(DrawnBlow::Unlisted(self.blows.len() as u32)), chance));
                    self.blows.push(die);
                }
            }
        }
        self.work += WORK_PER_RULING * rulings.len() as u64;
        rulings
    }
}

fn split(rulings: Rulings, passes: impl Fn(Outcome) -> bool) -> [Rulings; 2] {
    rulings.into_iter().partition(|(ruling, _)| !passes(ruling.outcome)).into()
}

fn total(rulings: &Rulings) -> f64 {
    rulings.iter().fold(0.0, |total, (_, chance)| total + chance)
}

/// The second is 1 only if the first cannot happen.
fn shares_of(sides: &[Rulings; 2]) -> [f64; 2] {
    let [first, second] = sides.each_ref().map(total);
    let most = if first > 0.0 { 1f64.next_down() } else { 1.0 };
    [first / (first + second), (second / (first + second)).min(most)]
}

fn scaled_to(rulings: Rulings, share: f64) -> impl Iterator<Item = (Ruling, f64)> {
    let factor = share / total(&rulings);
    rulings.into_iter().map(move |(ruling, chance)| (ruling, chance * factor)).filter(|(_, chance)| *chance > 0.0)
}
