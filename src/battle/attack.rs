//! One attack: whom it is aimed at, what luck and the rule make of it, and its blow.

use super::cache::{CheckedOdds, DrawnBlow, LuckCheck, Ruling};
use super::effect::Roles;
use super::event::{Event, MadeAttack, Observer};
use super::play::{Play, PlayMethod};
use super::profile::Profile;
use super::scene::CallScene;
use super::state::State;
use crate::dice::{Dice, Die, Halt};
use crate::model::battle::Targets;
use crate::model::outcome::Outcome;
use crate::rules::Rank;

impl<O: Observer> Play<'_, O> {
    #[inline(always)]
    pub(super) fn profile(&self, unit: u16) -> &Profile {
        self.cache.values.profile(self.state.unit(unit).profile)
    }

    /// Makes one attack, unless a death prevents it. A strike at all foes leaves the next of them as the clock's volley.
    #[inline(always)]
    pub(super) fn strike(&mut self, by: u16, foe: Option<u16>, dice: &mut dyn Dice) -> Result<Option<Outcome>, Halt> {
        let (targets, foes) = (self.profile(by).targets, self.battle.lineups.side(by).other());
        let is_volley = self.state.clock.volley.take().is_some() || foe.is_none() && targets == Targets::All;
        let living = &self.state.living[foes];
        if !self.state.unit(by).is_active || living.is_empty() {
            return Ok(None);
        }
        let aimed_at = match (foe, targets) {
            (Some(foe), _) => Some(foe).filter(|foe| self.state.health(*foe) > 0),
            (None, Targets::Random) if living.len() > 1 => Some(living[dice.one_of("target", living.len())]),
            (None, Targets::First | Targets::All | Targets::Random) => Some(living[0]),
            (None, Targets::Weakest) => self.state.first_by(Rank::Weakest, foes),
            (None, Targets::Strongest) => self.state.first_by(Rank::Strongest, foes),
        };
        let Some(foe) = aimed_at else { return Ok(None) };
        let outcome = self.attack([by, foe], dice)?;
        if is_volley && self.state.unit(by).is_active {
            let living = &self.state.living[foes];
            self.state.clock.volley = living.get(living.partition_point(|unit| *unit <= foe)).map(|next| (by, *next));
        }
        Ok(Some(outcome))
    }

    #[inline(always)]
    fn attack(&mut self, roles @ [by, foe]: Roles, dice: &mut dyn Dice) -> Result<Outcome, Halt> {
        let has_plain_dice = self.battle.has_plain_dice(self.battle.lineups.side(by));
        if !has_plain_dice {
            self.start_lucks(roles, dice)?;
        }
        self.observer.see(Event::Aimed { by, foe }, self.state);
        let Resolved { chance, passed, outcome, has_blow, damage } = match self.method {
            PlayMethod::RealDice if has_plain_dice => self.attack_on_real_dice(roles, dice)?,
            _ => self.attack_by_odds(roles, dice)?,
        };
        let (before, full) = (self.state.health(foe), self.state.unit(foe).full);
        let lost = damage.min(before);
        if before > 0 {
            let left = if lost < before { (before - lost + self.profile(foe).regen).min(full) } else { 0 };
            self.state.set_health(self.battle, foe, left);
        }
        let attack = MadeAttack { by, foe, chance, passed, outcome, has_blow, damage, before, lost };
        self.observer.see(Event::Attacked(&attack), self.state);
        Ok(outcome)
    }

    #[inline(never)]
    fn attack_on_real_dice(&mut self, roles: Roles, dice: &mut dyn Dice) -> Result<Resolved, Halt> {
        let (outcome, blow) = CallScene { battle: self.battle, roles, backend: self }.attack(dice)?;
        let damage = blow.as_ref().map_or(0, |blow| throw(blow, dice));
        Ok(Resolved { chance: None, passed: outcome.lands(), outcome, has_blow: blow.is_some(), damage })
    }

    #[inline(always)]
    fn attack_by_odds(&mut self, roles: Roles, dice: &mut dyn Dice) -> Result<Resolved, Halt> {
        let number = self.cache.find_odds(self.battle, self.state, roles)?;
        let odds = &self.cache.odds[number];
        let (chance, is_evasion) = (odds.chance, odds.is_evasion);
        let ruling = match odds.checked {
            None => odds.plain.draw(dice),
            Some(_) => self.draw_under_luck(number, roles, dice)?,
        };
        self.apply_all(ruling.effects, roles);
        let damage = match ruling.blow {
            DrawnBlow::Listed(damage) => damage,
            DrawnBlow::Unlisted(die) => throw(&self.cache.blows[die as usize], dice),
        };
        let passed = if is_evasion { ruling.outcome != Outcome::Evade } else { ruling.outcome.lands() };
        Ok(Resolved { chance: Some(chance), passed, outcome: ruling.outcome, has_blow: ruling.has_blow, damage })
    }

    fn start_lucks(&mut self, roles: Roles, dice: &mut dyn Dice) -> Result<(), Halt> {
        let lucks = &self.battle.lucks[self.battle.lineups.side(roles[0])];
        for (of_crits, held) in [false, true].into_iter().zip(lucks) {
            let Some(held) = held else { continue };
            let state = &mut self.state.lucks[State::place_of_luck(self.battle, roles, held.holder, of_crits)];
            if state.is_none() {
                *state = Some(held.luck.start(dice)?);
            }
        }
        Ok(())
    }

    fn draw_under_luck(&mut self, odds: usize, roles: Roles, dice: &mut dyn Dice) -> Result<Ruling, Halt> {
        let (battle, is_cached) = (self.battle, self.method == PlayMethod::Cached);
        let (odds, checks) = (&self.cache.odds[odds], &mut self.cache.luck_checks);
        let Some(CheckedOdds { check, crits }) = odds.checked.as_deref() else { return Ok(odds.plain.draw(dice)) };
        let mut decide = |check: &LuckCheck, of_crits: bool, dice: &mut dyn Dice| {
            let side = battle.lineups.side(roles[0]);
            let held = battle.lucks[side][usize::from(of_crits)].as_ref().zip(check.prepared.as_ref());
            let Some((held, prepared)) = held else { return Ok(dice.pick(&check.shares) == 1) };
            let place = State::place_of_luck(battle, roles, held.holder, of_crits);
            match &mut self.state.lucks[place] {
                Some(state) if is_cached && held.luck.is_script() => {
                    checks.decide((side, of_crits), &held.luck, prepared, state, dice)
                }
                Some(state) => held.luck.decide(prepared, state, dice),
                None => Ok(false),
            }
        };
        let passed = decide(check, false, dice)?;
        Ok(match crits {
            Some(crits) if passed && crits.landing.pick(dice) => {
                dice.remark(format_args!("crit luck"));
                crits.check.sides[usize::from(decide(&crits.check, true, dice)?)].draw(dice)
            }
            Some(crits) if passed => crits.landing.sides[0].draw(dice),
            _ => check.sides[usize::from(passed)].draw(dice),
        })
    }
}

/// An attack whose blow has not landed yet.
struct Resolved {
    chance: Option<f64>,
    passed: bool,
    outcome: Outcome,
    has_blow: bool,
    damage: i64,
}

fn throw(blow: &Die, dice: &mut dyn Dice) -> i64 {
    if blow.is_fixed() { blow.low } else { dice.roll("damage", blow) }
}
