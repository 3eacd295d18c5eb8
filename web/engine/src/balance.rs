//! `tune` and `solve`, and putting what they find into the files.

use std::sync::Mutex;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use tohit::{Overrides, RunOptions, TargetCheck, TuneOptions, TuneProgress, Tuning};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::problem::Result;
use crate::progress::ProgressCallback;
use crate::project::Project;

#[derive(Serialize, Tsify)]
pub struct VariableStats(Vec<VariableStat>);

#[derive(Serialize, Tsify)]
struct VariableStat {
    key: String,
    value: String,
    number: f64,
}

#[wasm_bindgen(js_name = variableStats)]
pub fn variable_stats(project: Ts<Project>) -> Result<Ts<VariableStats>> {
    let stats = project.to_rust()?.load()?.variable_stats().into_iter();
    let stats = stats.map(|tohit::VariableStat { key, value, number, .. }| VariableStat { key, value, number });
    Ok(VariableStats(stats.collect()).into_ts()?)
}

/// The values that `tune` found, and what they do to the targets.
#[derive(Clone, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Tuned {
    headline: String,
    met: bool,
    /// Each one's key, old value and new value.
    changes: Vec<(String, String, String)>,
    /// Those that were missed, or are.
    targets: Vec<TunedTarget>,
    at_limit: Vec<String>,
    notes: Vec<String>,
}

#[derive(Clone, Serialize, Tsify)]
struct TunedTarget {
    who: String,
    target: String,
    before: String,
    after: String,
    met: bool,
}

#[derive(Serialize, Tsify)]
struct Search {
    tries: u64,
    best: Option<Tuned>,
}

impl From<Tuning> for Tuned {
    fn from(tuning: Tuning) -> Self {
        let target = |(before, after): (&TargetCheck, &TargetCheck)| TunedTarget {
            who: after.who.clone(),
            target: after.target.clone(),
            before: before.figure_text().to_owned(),
            after: after.figure_text().to_owned(),
            met: after.met,
        };
        let checks = tuning.before.iter().zip(&tuning.after).filter(|(before, after)| !before.met || !after.met);
        Self {
            headline: tuning.headline(),
            targets: checks.map(target).collect(),
            met: tuning.met,
            changes: tuning.changes.into_iter().map(|change| (change.key, change.old, change.new)).collect(),
            at_limit: tuning.at_limit,
            notes: tuning.notes,
        }
    }
}

#[wasm_bindgen]
pub fn tune(project: Ts<Project>, on_progress: &ProgressCallback) -> Result<Ts<Tuned>> {
    let best = Mutex::new(None);
    let keep = |tuning: Tuning| _ = best.lock().map(|mut best| *best = Some(Tuned::from(tuning)));
    let report = |TuneProgress { tries, .. }| {
        let search = Search { tries, best: best.lock().ok().and_then(|best| best.clone()) };
        search.into_ts().into_iter().for_each(|search| on_progress.report(search));
    };
    let mut options = TuneOptions::default();
    options.best_so_far = Some(&keep);
    options.progress = Some(&report);
    let tuning = project.to_rust()?.load()?.tune(&options, &RunOptions::default())?;
    Ok(Tuned::from(tuning).into_ts()?)
}

#[derive(Deserialize, Tsify)]
pub struct SolveRequest {
    project: Project,
    vary: String,
    until: String,
}

#[derive(Serialize, Tsify)]
pub struct Solved {
    answers: Vec<Answer>,
    notes: Vec<String>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct Answer {
    who: String,
    /// The smallest that meets the condition, or else the nearest.
    value: String,
    figure: String,
    met: bool,
    tried_all: bool,
}

#[wasm_bindgen]
pub fn solve(request: Ts<SolveRequest>) -> Result<Ts<Solved>> {
    let SolveRequest { project, vary, until } = request.to_rust()?;
    let scenario = project.load_with(&Overrides::default().for_solving(&vary, &until)?)?;
    let found = scenario.solve(&vary, &until, &RunOptions::default())?;
    let answer = |answer: &tohit::Answer| Answer {
        who: answer.check.who.clone(),
        value: answer.value.to_string(),
        figure: answer.check.figure_text().to_owned(),
        met: answer.check.met,
        tried_all: answer.values_tried == answer.values,
    };
    let notes = [found.notices.clone(), found.brief().notes].concat();
    Ok(Solved { answers: found.answers.iter().map(answer).collect(), notes }.into_ts()?)
}

#[derive(Deserialize, Tsify)]
pub struct ValuesRequest {
    project: Project,
    /// Each one's key and value.
    values: Vec<(String, String)>,
}

#[derive(Serialize, Tsify)]
pub struct EditedFiles {
    /// The name and the bytes, in Base64, of each that changed.
    files: Vec<(String, String)>,
    /// The keys whose values have no place of their own in any.
    unplaced: Vec<String>,
}

#[wasm_bindgen(js_name = filesWithValues)]
pub fn files_with_values(request: Ts<ValuesRequest>) -> Result<Ts<EditedFiles>> {
    let ValuesRequest { project, values } = request.to_rust()?;
    let (files, unplaced) = project.load()?.files_with(&values)?;
    let files = files.into_iter().map(|file| (file.title, BASE64_STANDARD.encode(file.bytes))).collect();
    Ok(EditedFiles { files, unplaced: unplaced.into_iter().map(|change| change.key).collect() }.into_ts()?)
}
