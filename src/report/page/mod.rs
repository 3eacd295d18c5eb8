//! `report.html`: one file that loads nothing.

mod cards;
pub(super) mod comparison;
mod figure;
mod fit;
mod pivot;
mod summary;

pub(super) use fit::{fit_contents, fit_html};
use indexmap::IndexMap;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use serde::Serialize;

use super::cases::{Audience, Cases, by_sweep_point, is_small, matchups};
use super::findings::Finding;
use crate::common::error::{Error, Result};
use crate::common::number::{counted, grouped};
use crate::common::parallel;
use crate::common::printable::printable;
use crate::figures::FEW_UNITS;
use crate::figures::{Results, TargetCheck};
use crate::plot::{Chart, Drawing};
use crate::request::Engine;

/// The start of a list that may be too long to show.
#[derive(Serialize)]
struct Excerpt<T> {
    shown: Vec<T>,
    /// How many are left out, if any.
    more: Option<String>,
}

impl<T> Excerpt<T> {
    fn of(items: impl IntoIterator<Item = T>, most: usize) -> Self {
        let mut items = items.into_iter();
        let shown = items.by_ref().take(most).collect();
        Self { shown, more: Some(items.count()).filter(|more| *more > 0).map(grouped) }
    }
}

const MOST_MISSES: usize = 200;
/// How many disagreements or notes are listed.
const MOST_REMARKS: usize = 12;
/// A roster's skipped rows are among the notices, and each is to be named.
const MOST_NOTICES: usize = 10_000;
/// How many lines of the scenario, a script or a roster are shown.
const MOST_LINES: usize = 300;

pub(super) fn html(contents: Value) -> Result<String> {
    filled(include_str!("report.html"), contents)
}

/// What the page is filled with. The explorer shows the same, and `web/engine/src/report.rs` names what it reads.
pub(super) fn contents(
    results: &Results,
    findings: &[Finding],
    charts: &[Chart],
    drawings: &[Drawing],
    audience: Audience,
) -> Result<Value> {
    let cases: Cases = results.cases.iter().collect();
    let has_several_units = cases.iter().any(|case| case.has_several_units());
    let (units, pivots) = (results.unit_table(FEW_UNITS).filter(|_| has_several_units), results.pivots());
    let described = cards::described(results);
    let remarks = |remarks: &[String]| Value::from(Serde(Excerpt::of(remarks, MOST_REMARKS)));
    let drawn = Vec::from_iter(charts.iter().zip(drawings));
    let mut figures = parallel::try_map(&drawn, |(chart, drawing)| Ok(figure::figure(chart, drawing)))?;
    let lead = (!figures.is_empty()).then(|| figures.remove(figure::lead(drawings)));
    let lucks = IndexMap::<_, _>::from_iter(cases.iter().map(|case| (&*case.luck, case.luck_about)));
    Ok(context! {
        title => results.title.as_str(),
        scope => scope(results),
        findings => Serde(findings),
        // Those of battles are too long to stand beside one chart.
        leading_findings => if has_several_units { 1 } else { findings.len() },
        targets => results.targets,
        missed_count => results.misses.len(),
        missed_targets => Serde(TargetCheck::table(&results.misses[..results.misses.len().min(MOST_MISSES)])),
        disagreements => remarks(&results.disagreements),
        summary => Serde(summary::Summary::new(results, &cases, audience)),
        tables => Serde(Vec::from_iter(units.iter().chain(&pivots).map(pivot::PivotView::new))),
        pivot_names => Serde(Vec::from_iter(pivots.iter().map(|pivot| &pivot.name))),
        lucks => Serde(Excerpt::of(lucks, MOST_REMARKS)),
        lead => lead,
        charts => figures,
        has_long_sweep => matchups(results).any(|cases| !is_small(&cases) && by_sweep_point(&cases).len() > 1),
        case_count => cases.len(),
        cards => Serde(Vec::from_iter(described.iter().map(|case| cards::Card::new(results, case)))),
        notices => Serde(Excerpt::of(&results.inputs.notices, MOST_NOTICES)),
        other_notes => Serde(Excerpt::of(cards::other_notes(results, &described), MOST_REMARKS)),
        command => results.command(),
        seed => results.seed,
        files => results.inputs.files.iter().map(file).collect::<Vec<_>>(),
    })
}

fn filled(template: &str, page: Value) -> Result<String> {
    let html = rendered(template, page).map_err(|error| Error::system(format!("cannot make the report: {error}")))?;
    Ok(printable(&html))
}

/// A file that the run read. It can be saved from the page if the page can hold it just as it was.
fn file((name, text): &(String, String)) -> Value {
    const MOST_BYTES: usize = 1 << 20;
    // Of a workbook, only the text of its cells is kept.
    let endings = [".toml", ".rhai", ".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson"];
    let is_text = endings.iter().any(|ending| name.to_lowercase().ends_with(ending));
    let is_whole = is_text && text.len() <= MOST_BYTES && printable(text) == text.replace('\r', "");
    let (folder, base_name) = name.rsplit_once(['/', '\\']).unwrap_or((".", name));
    context! {
        name => name.as_str(),
        base_name,
        folder => (folder != ".").then_some(folder),
        lines => Serde(Excerpt::of(text.lines(), MOST_LINES)),
        text => is_whole.then(|| figure::embedded(text)),
    }
}

fn rendered(template: &str, page: Value) -> Result<String, minijinja::Error> {
    let mut templates = Environment::new();
    templates
        .set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build()?);
    templates.add_filter("grouped", |count: u64| grouped(count));
    templates.add_global("version", env!("CARGO_PKG_VERSION"));
    templates.add_global("style", Value::from_safe_string(include_str!("report.css").into()));
    templates.add_global("script", Value::from_safe_string(include_str!("report.js").into()));
    templates.add_template("page.html", include_str!("page.html"))?;
    templates.add_template("figure.html", include_str!("figure.html"))?;
    templates.add_template("notes.html", include_str!("notes.html"))?;
    // The name's ending turns escaping on.
    templates.render_named_str("report.html", template, page)
}

/// `2 cases in 1 matchup · 20,000,000 attacks simulated`.
fn scope(results: &Results) -> String {
    let work = match results.engine {
        Engine::Exact => "exact figures only".into(),
        _ => format!("{} simulated", results.played_in_all()),
    };
    let matchups = counted(matchups(results).count() as u64, "matchup");
    let cases = format!("{} in {matchups}", counted(results.cases.len() as u64, "case"));
    [vec![cases, work], results.editions()].concat().join(" · ")
}
