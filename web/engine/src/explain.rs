//! One case's steps from stats to odds, and one of its fights.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::problem::Result;
use crate::project::Project;

#[derive(Deserialize, Tsify)]
pub struct CaseRequest {
    project: Project,
    case: u64,
}

#[derive(Serialize, Tsify)]
pub struct Explanation {
    heading: String,
    /// Each title, with the lines under it.
    parts: Vec<(String, Vec<String>)>,
    assumptions: &'static [&'static str],
}

#[derive(Deserialize, Tsify)]
pub struct TraceRequest {
    project: Project,
    case: u64,
    /// How many fights to pass over.
    #[serde(default)]
    skip: u32,
}

#[derive(Serialize, Tsify)]
pub struct Trace {
    /// The units on each side of a battle, unless they are too many to show.
    units: (Vec<String>, Vec<String>),
    /// Each with those units' health after it.
    lines: Vec<(String, Vec<i64>)>,
    end: String,
}

const MOST_UNITS: usize = 60;

#[wasm_bindgen]
pub fn explain(request: Ts<CaseRequest>) -> Result<Ts<Explanation>> {
    let CaseRequest { project, case } = request.to_rust()?;
    let steps = project.load()?.explain(case)?;
    Ok(Explanation { heading: steps.heading(), parts: steps.parts(), assumptions: steps.assumptions }.into_ts()?)
}

#[wasm_bindgen]
pub fn trace(request: Ts<TraceRequest>) -> Result<Ts<Trace>> {
    let TraceRequest { project, case, skip } = request.to_rust()?;
    let mut trace = project.load()?.trace(case)?;
    for _ in 0..skip {
        trace.narrate(None, |_| true)?;
        trace.next_fight()?;
    }
    let units = Some(trace.units()).filter(|sides| sides.concat().len() <= MOST_UNITS).unwrap_or_default();
    let (shown, mut lines) = (units.concat().len(), Vec::new());
    let end = trace.narrate_with_healths(None, |line, healths| {
        lines.push((line, healths[..shown].to_vec()));
        true
    })?;
    Ok(Trace { units: units.into(), lines, end: end.sentence }.into_ts()?)
}
