//! What a call does from its start, or from a strike, up to its next strike or its end.

use super::CallCache;
use super::choice::{EffectSpan, WeightedChoice};
use super::recorder::{CallExplorer, Path, PathEnd, Reads, as_answer};
use super::tree::Link;
use crate::battle::definition::Battle;
use crate::battle::effect::Roles;
use crate::battle::scene::Call;
use crate::battle::state::State;
use crate::dice::Halt;
use crate::model::outcome::Outcome;

#[derive(Clone, Copy)]
pub(in crate::battle) struct Segment {
    pub effects: EffectSpan,
    pub strike: Option<Strike>,
}

#[derive(Clone, Copy)]
pub(in crate::battle) struct Strike {
    pub by: u16,
    pub foe: Option<u16>,
    /// Of the turn that it has paused.
    pub number: u32,
}

#[derive(Clone)]
pub(super) struct PausedTurn {
    history: Box<[i64]>,
    /// Of what follows each outcome, or none.
    roots: [Link; Outcome::ALL.len() + 1],
}

/// Each segment runs its turn again from the start, so a long turn is better played on real dice.
const LONGEST_HISTORY: usize = 1_000;

impl PausedTurn {
    #[inline(always)]
    pub fn root_after(&mut self, outcome: Option<Outcome>) -> &mut Link {
        &mut self.roots[as_answer(outcome)]
    }
}

impl CallCache {
    #[cold]
    pub(super) fn work_out_segment(
        &mut self,
        battle: &Battle,
        state: &State,
        call: Call,
        roles: Roles,
        resumed: Option<(u32, Option<Outcome>)>,
    ) -> Result<(WeightedChoice<Segment>, Reads), Halt> {
        let history = resumed.map_or_else(Vec::new, |(strike, outcome)| {
            [&self.paused_turns[strike as usize].history[..], &[as_answer(outcome) as i64]].concat()
        });
        if history.len() > LONGEST_HISTORY {
            return Err(Halt::Branches);
        }
        let (values, work) = (&mut self.values, &mut self.work);
        let mut recording = CallExplorer { battle, state, roles, values, reads: Reads::default(), work };
        let paths = recording.explore(&history, |scene, dice| scene.call(call, dice))?;
        let reads = recording.reads;
        let segments = WeightedChoice::new(paths.into_iter().map(|(path, chance)| (self.keep_segment(path), chance)));
        self.bytes += segments.bytes();
        Ok((segments, reads))
    }

    fn keep_segment(&mut self, Path { effects, end }: Path<()>) -> Segment {
        let effects = self.keep_effects(&effects);
        let PathEnd::Struck { by, foe, history } = end else { return Segment { effects, strike: None } };
        self.bytes += 128 + 8 * history.len();
        self.paused_turns.push(PausedTurn { history: history.into(), roots: [Link::MISSING; _] });
        Segment { effects, strike: Some(Strike { by, foe, number: self.paused_turns.len() as u32 - 1 }) }
    }
}
