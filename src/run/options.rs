//! How to run a scenario, and how far a run has come.

use std::sync::Mutex;

use super::cache::Cache;
use super::job::Warn;
use crate::request::Engine;

/// How to run a scenario. The figures depend only on the engine, and on whether they are to be rough.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct RunOptions<'a> {
    /// The engine. With [`Engine::Auto`], it is the one that the scenario names.
    pub engine: Engine,
    /// How many threads to use; by default, one for each core.
    pub threads: Option<usize>,
    /// Is called from any thread as the run goes on.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    /// Is asked from any thread, before each case and each block of fights. Once it is true, the run ends with an
    /// error that [says so](crate::Error::is_cancelled), and writes nothing.
    pub cancel: Option<&'a (dyn Fn() -> bool + Sync)>,
    /// Keeps figures for later calls, and reuses those of earlier ones.
    pub cache: Option<&'a Cache>,
    /// Is told at once, from any thread, why a case will take long.
    pub warn: Option<Warn<'a>>,
    /// Solves nothing, and plays only as many fights as take a moment in all, for a first look at the figures.
    pub rough: bool,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The cases that are finished.
    pub cases_done: usize,
    /// The cases in all.
    pub cases: usize,
    /// The attacks that were simulated so far.
    pub attacks_done: u64,
    /// The attacks to simulate in all.
    pub attacks: u64,
}

/// Adds up the progress of all threads.
pub(super) struct ProgressCounter<'a> {
    callback: Option<&'a (dyn Fn(Progress) + Sync)>,
    progress: Mutex<Progress>,
}

impl<'a> ProgressCounter<'a> {
    pub fn new(options: &RunOptions<'a>, cases: usize, attacks: u64) -> Self {
        let progress = Progress { cases_done: 0, cases, attacks_done: 0, attacks };
        Self { callback: options.progress, progress: Mutex::new(progress) }
    }

    pub fn advance(&self, cases: usize, attacks: u64) {
        if let Some(callback) = self.callback
            && let Ok(mut progress) = self.progress.lock()
        {
            progress.cases_done += cases;
            progress.attacks_done += attacks;
            callback(*progress);
        }
    }
}
