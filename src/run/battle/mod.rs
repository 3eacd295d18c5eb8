//! One battle, from its plan to its figures.

mod figures;
mod metrics;
mod notes;
mod results;
mod solver;
#[cfg(test)]
mod tests;

use results::BattleResults;
use solver::BattleSolver;

use super::fights::{self, PrecisionStep};
use super::job::Job;
use crate::battle::{Battle, CallCache, PlayMethod};
use crate::common::error::Result;
use crate::common::parallel;
use crate::figures::CaseFigures;
use crate::metric::Measure;
use crate::request::Engine;
use crate::simulate::{self, BattlePlan, BattleTally, PilotRequest, TallyRequest};

impl Job<'_> {
    pub(super) fn battle_figures(&self, battle: &mut Battle) -> Result<CaseFigures> {
        let solver = BattleSolver::new(battle, self.solver(), self.limits.machine, self.callbacks)?;
        let cannot_end = solver.cannot_end(battle);
        let method = if self.engine == Engine::Dice { PlayMethod::RealDice } else { PlayMethod::Cached };
        let pilot = PilotRequest { method, cannot_end, callbacks: self.callbacks };
        let plan = (self.engine != Engine::Exact).then(|| BattlePlan::new(battle, pilot)).transpose()?;
        let precision = self.precision.filter(|_| plan.is_some());
        let work = plan.as_ref().map_or(0.0, |plan| plan.work);
        let mut length_note;
        (battle.fights, length_note) =
            fights::choose(battle.fights, battle.fights_are_given, precision, work, self.limits.simulation);

        let play = |battle: &Battle| plan.as_ref().map(|plan| self.play_battles(battle, plan)).transpose();
        let cache = plan.as_ref().map_or_else(|| CallCache::new(battle), |plan| plan.cache.clone());
        let (tally, odds) = parallel::join(|| play(battle), || solver.solve(battle, cache));
        let (mut tally, odds) = (tally?, odds?);
        let gather = |battle: &Battle, tally: Option<&BattleTally>| {
            figures::gather(battle, BattleResults::new(tally, odds.as_ref(), battle.fights, cannot_end), self.wanted)
        };
        let mut figures = gather(battle, tally.as_ref());
        while let Some(precision) = precision {
            match fights::for_precision(precision, &figures, None) {
                PrecisionStep::Play(fights) => battle.fights = fights,
                PrecisionStep::Stop(note) => {
                    length_note = note;
                    break;
                }
            }
            tally = play(battle)?;
            figures = gather(battle, tally.as_ref());
        }

        let mut notes = notes::on_the_setup(battle);
        notes.extend(length_note);
        notes.extend(plan.as_ref().and_then(|plan| notes::on_the_method(plan, method, battle.fights)));
        notes.extend(notes::on_the_figures(battle, &solver, odds.as_ref(), &figures, self));
        Ok(CaseFigures { notes, ..figures })
    }

    fn play_battles(&self, battle: &Battle, plan: &BattlePlan) -> Result<BattleTally> {
        if let Some(time) = fights::duration(plan.work * battle.fights as f64, parallel::threads()) {
            let reason = if plan.method == PlayMethod::RealDice { "on real dice" } else { "many, or long" };
            (self.warn)(&format!("case {} will take about {time}. Its battles are {reason}.", battle.name.number));
        }
        let is_wanted = |measure: &Measure| self.wanted.has_in_battle(*measure) && *measure != Measure::Rounds;
        let measures = Measure::ALL.into_iter().filter(is_wanted).collect();
        simulate::battles(battle, plan, &TallyRequest { measures, lags: self.wanted.lags() }, self.callbacks)
    }
}
