//! Runs. The last is cached, since a download asks for it again, and so is the baseline that figures are compared with.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;
use std::thread::LocalKey;

use serde::{Deserialize, Serialize};
use tohit::{Cache, Engine, Pivot, Progress, Results, RunOptions, Scenario, TableKind};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::problem::{Problem, Result};
use crate::progress::ProgressCallback;
use crate::project::Project;
use crate::report::{Contents, Diff};

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RunRequest {
    project: Project,
    simulate: bool,
    /// Whether a few fights may take the place of exact figures that would be slow to come.
    #[serde(default)]
    may_be_rough: bool,
    baseline: Option<Project>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    contents: Contents,
    is_rough: bool,
    /// For each matchup, the fields that change no case.
    overridden: Vec<Vec<String>>,
    /// Against the baseline.
    diff: Option<Diff>,
}

#[derive(Deserialize, Tsify)]
pub struct ExportRequest {
    project: Project,
    simulate: bool,
    file: String,
}

#[wasm_bindgen]
pub fn run(request: Ts<RunRequest>, on_progress: &ProgressCallback) -> Result<Ts<Run>> {
    let RunRequest { project, simulate, may_be_rough, baseline } = request.to_rust()?;
    let scenario = project.load()?;
    let is_rough = may_be_rough && scenario.is_slow_to_solve();
    let effort = if is_rough { Effort::Rough } else { Effort::of(simulate) };
    let results = &run_cached(&LAST, project, effort, |_| effort.run(&scenario, on_progress))?.results;
    let mut diff = None;
    if let Some(baseline) = baseline {
        let old = run_cached(&BASELINE, baseline, effort, |it| effort.run(&it.load()?, on_progress))?;
        let (mut old, new) = (old.results.snapshot(&[])?, results.snapshot(&[])?);
        old.follow_renames(&new);
        diff = serde_json::from_value(old.compare(&new)?.in_brief())?;
    }
    let contents = serde_json::from_value(results.report_contents()?)?;
    Ok(Run { contents, is_rough, overridden: scenario.overridden_keys(), diff }.into_ts()?)
}

/// The table that the command would write to this path, or else the report.
#[wasm_bindgen(js_name = exportFile)]
pub fn export_file(request: Ts<ExportRequest>, on_progress: &ProgressCallback) -> Result<String> {
    let ExportRequest { project, simulate, file } = request.to_rust()?;
    let effort = Effort::of(simulate);
    let results = &run_cached(&LAST, project, effort, |it| effort.run(&it.load()?, on_progress))?.results;
    let Some(stem) = file.strip_suffix(".csv") else { return Ok(results.report()?.html) };
    let csv = match stem.strip_prefix("tables/") {
        Some(name) => results.pivots().iter().find(|pivot| pivot.name == name).map(Pivot::csv),
        None => TableKind::ALL.iter().find(|table| table.name() == stem).map(|table| results.csv(*table)),
    };
    let csv = csv.ok_or_else(|| Problem::new(format!("these results have no {file}")))?;
    Ok(String::from_utf8_lossy(&csv).into_owned())
}

#[derive(Clone, Copy, PartialEq)]
enum Effort {
    Exact,
    Rough,
    Full,
}

impl Effort {
    fn of(simulate: bool) -> Self {
        if simulate { Self::Full } else { Self::Exact }
    }

    fn run(self, scenario: &Scenario, on_progress: &ProgressCallback) -> Result<Results> {
        let report = |progress| on_progress.report(share_done(progress));
        let mut options = RunOptions::default();
        options.engine = if self == Self::Exact { Engine::Exact } else { Engine::Auto };
        options.rough = self == Self::Rough;
        options.cache = Some(&CASES);
        options.progress = Some(&report);
        Ok(scenario.run(&options)?)
    }
}

struct CachedRun {
    project: Project,
    effort: Effort,
    results: Results,
}

type Slot = RefCell<Option<Rc<CachedRun>>>;

/// The figures of single cases, so that a change works out only those that it touches.
static CASES: LazyLock<Cache> = LazyLock::new(Cache::default);

thread_local! {
    static LAST: Slot = const { RefCell::new(None) };
    static BASELINE: Slot = const { RefCell::new(None) };
}

fn run_cached(
    slot: &'static LocalKey<Slot>,
    project: Project,
    effort: Effort,
    run: impl FnOnce(&Project) -> Result<Results>,
) -> Result<Rc<CachedRun>> {
    let run = match slot.take().filter(|run| run.project == project && run.effort == effort) {
        Some(run) => run,
        None => Rc::new(CachedRun { results: run(&project)?, project, effort }),
    };
    slot.set(Some(run.clone()));
    Ok(run)
}

/// A case that comes from the cache plays no attack.
fn share_done(progress: Progress) -> f64 {
    let of_cases = progress.cases_done as f64 / progress.cases as f64;
    of_cases.max(progress.attacks_done as f64 / progress.attacks.max(1) as f64).min(1.0)
}
