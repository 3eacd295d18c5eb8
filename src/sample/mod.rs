//! Fights attack by attack, as one long table that is made a batch at a time.

mod batch;
mod battles;
mod fights;
mod recorder;

use std::fmt;

use batch::{Layout, SampleBatch, SampledCase};
use polars::frame::DataFrame;
use recorder::SampleRecorder;

use crate::battle::BuiltCase;
use crate::common::error::{Error, Result};
use crate::common::limits;
use crate::common::number::grouped;
use crate::common::parallel::with_threads;
use crate::model::side::{Side, unit_names};
use crate::run::Progress;
use crate::scenario::Scenario;
use crate::simulate::Callbacks;
use crate::tables::CaseLabels;
use crate::tables::coded::{self, CodedColumn};

/// Which fights to [sample](Scenario::sample). The rows do not depend on the threads.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct SampleOptions<'a> {
    /// The fights of each case; by default 100. More of them begin with the same ones.
    pub fights: u64,
    /// The one case to play, from 1; by default, every case.
    pub case: Option<u64>,
    /// How many threads to use; by default, one for each core.
    pub threads: Option<usize>,
    /// Is called from any thread, after each batch of attacks.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    /// Is asked from any thread as the fights go on. Once it is true, they end with an error that
    /// [says so](crate::Error::is_cancelled).
    pub cancel: Option<&'a (dyn Fn() -> bool + Sync)>,
}

impl Default for SampleOptions<'_> {
    fn default() -> Self {
        Self { fights: 100, case: None, threads: None, progress: None, cancel: None }
    }
}

/// Fights, with a row for each attack. They are played whenever they are read, and are the same each time.
///
/// Its columns are the case's, then `fight`, `round` and `side` if any case is a battle, `attack`, `attacker`, `target`,
/// `chance`, `passed`, `outcome`, `landed`, `damage`, `health_left` and `luck_state`.
pub struct Sample<'a> {
    scenario: &'a Scenario,
    options: SampleOptions<'a>,
    indices: std::ops::Range<usize>,
    layout: Layout,
    /// In all, unless a battle leaves that open.
    attacks: Option<u64>,
}

impl fmt::Debug for Sample<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sample").field("scenario", self.scenario).finish_non_exhaustive()
    }
}

impl Scenario {
    /// Fights attack by attack, for one's own analysis.
    ///
    /// ```
    /// use tohit::{Overrides, SampleOptions, Scenario};
    ///
    /// let text = "attacks = 8\n[[matchup]]\nrules = 'flat'\nluck = 'entropy'\nattacker.hit_chance = '25%'";
    /// let attacks = Scenario::parse(text, &Overrides::default())?.sample(&SampleOptions::default())?.frame()?;
    /// assert_eq!((attacks.height(), attacks.column("landed")?.bool()?.sum()), (800, Some(200)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sample<'a>(&'a self, options: &SampleOptions<'a>) -> Result<Sample<'a>, Error> {
        if !(1..=limits::FIGHTS as u64).contains(&options.fights) {
            return Err(Error::input(format!("`fights` must be from 1 to the limit of {}", grouped(limits::FIGHTS))));
        }
        let only = options.case.map(|number| self.case_index(number)).transpose()?;
        let indices = only.map_or(0..self.case_count(), |index| index..index + 1);
        let (mut layout, mut attacks) = (Layout::default(), Some(0u64));
        for index in indices.clone() {
            match self.case(index)? {
                BuiltCase::OneWay(case) => {
                    layout.has_luck_script |= case.luck.is_script();
                    attacks = attacks.map(|all| all.saturating_add(case.attacks.saturating_mul(options.fights)));
                }
                BuiltCase::Battle(battle) => {
                    layout.has_luck_script |=
                        battle.lucks.iter().flat_map(|[of_hits, _]| of_hits).any(|held| held.luck.is_script());
                    (layout.has_battle, attacks) = (true, None);
                }
            }
        }
        Ok(Sample { scenario: self, options: *options, indices, layout, attacks })
    }
}

impl Sample<'_> {
    /// All of it, in memory.
    pub fn frame(&self) -> Result<DataFrame, Error> {
        let check = |rows: u64| match rows {
            ..=limits::SAMPLE_ROWS_IN_MEMORY => Ok(()),
            _ => {
                let limit = grouped(limits::SAMPLE_ROWS_IN_MEMORY);
                let error = Error::input(format!("a sample in memory has a limit of {limit} attacks"));
                Err(error.help("ask for fewer `fights` or for one `case`, or write it to a file"))
            }
        };
        check(self.attacks.unwrap_or(0))?;
        let mut all = self.blank();
        self.for_each_frame(|frame| {
            check((all.height() + frame.height()) as u64)?;
            all.vstack_mut_owned(frame).expect("every batch has the same columns");
            Ok(())
        })?;
        Ok(all)
    }

    /// Passes it on in order, some rows at a time, so that memory does not grow. A fight may run on from one part into
    /// the next.
    pub fn for_each_frame(&self, mut take: impl FnMut(DataFrame) -> Result<(), Error> + Send) -> Result<(), Error> {
        self.for_each_batch(|columns| take(coded::frame(columns, false))).map(drop)
    }

    /// Its columns, with no rows.
    pub(crate) fn blank(&self) -> DataFrame {
        coded::frame(&SampleBatch::default().columns(&self.scenario.columns, self.layout), false)
    }

    /// Passes each batch on, and gives the rows in all. Each case has one random stream, so threads only write.
    pub(crate) fn for_each_batch(&self, mut take: impl FnMut(&[CodedColumn]) -> Result<()> + Send) -> Result<u64> {
        let Self { scenario, options, .. } = self;
        let callbacks = Callbacks { cancelled: options.cancel.unwrap_or(&|| false), ..Callbacks::NONE };
        with_threads(options.threads, || {
            let mut take = |batch: &SampleBatch, rows: u64| {
                take(&batch.columns(&scenario.columns, self.layout))?;
                self.tell_progress(
                    batch.cases.last().map_or(0, |last| last.labels.number - 1 - self.indices.start),
                    rows,
                );
                Ok(())
            };
            let mut recorder = SampleRecorder::new(&mut take);
            for index in self.indices.clone() {
                let case = scenario.case(index)?;
                recorder.begin(self.described(&case));
                match case {
                    BuiltCase::OneWay(case) => fights::record(&case, options.fights, &mut recorder, callbacks)?,
                    BuiltCase::Battle(battle) => battles::record(battle, options.fights, &mut recorder, callbacks)?,
                }
            }
            recorder.finish()
        })
        .map_err(|error| scenario.with_bad_rows(error))
    }

    fn described(&self, case: &BuiltCase) -> SampledCase {
        let (name, edition, attacks, units) = match case {
            BuiltCase::OneWay(case) => {
                let defenders = case.defenders.as_ref().map_or(1, |defenders| defenders.count() as usize);
                let defenders = unit_names(std::iter::repeat_n(case.defender_name.as_deref(), defenders));
                let attackers = unit_names(case.attackers.iter().map(Option::as_deref));
                (&case.name, case.edition, Some(case.attacks), [attackers, defenders])
            }
            BuiltCase::Battle(battle) => {
                let lineups = &battle.lineups;
                let names = |side| unit_names(lineups.of(side).map(|unit| lineups.kind(unit).name.as_deref()));
                (&battle.name, battle.edition, None, Side::BOTH.map(names))
            }
        };
        let point = self.scenario.columns.iter().map(|column| name.label(&column.name).cloned()).collect();
        let (number, matchup, luck) = (name.number, name.matchup.clone(), name.luck.clone());
        SampledCase { labels: CaseLabels { number, matchup, luck, edition, attacks, point }, units }
    }

    fn tell_progress(&self, cases_done: usize, attacks_done: u64) {
        let progress =
            Progress { cases_done, cases: self.indices.len(), attacks_done, attacks: self.attacks.unwrap_or(0) };
        self.options.progress.inspect(|tell| tell(progress));
    }
}
