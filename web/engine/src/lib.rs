//! tohit for the explorer: a request comes as JSON, and its answer leaves as JSON. `src/engine/protocol.ts` has the
//! same shapes for the page.

mod catalogue;
mod document;
mod files;
mod host;
mod run;

use serde::Deserialize;
use serde_json::{Value, json};
use tohit::{Error, Fit, FitOptions, FitTable, Location};

use document::Edit;
use files::{File, Folder, Project};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
enum Request {
    Catalogue,
    Starter { name: String },
    Read { text: String },
    Edit { text: String, edits: Vec<Edit> },
    Run { project: Project, simulate: bool, kept: Option<Project> },
    Export { project: Project, simulate: bool, file: String },
    Explain { project: Project, case: u64 },
    Trace { project: Project, case: u64 },
    Fit(Inquiry),
}

#[derive(Deserialize)]
struct Inquiry {
    log: File,
    files: Vec<File>,
    chance: Option<String>,
    luck: Vec<String>,
    midway: bool,
    errors: Option<String>,
    column: Option<String>,
    sheet: Option<String>,
}

/// `{ "value": ... }` or `{ "problem": ... }`.
fn reply(request: &[u8]) -> Value {
    match serde_json::from_slice(request).map(answer) {
        Ok(Ok(value)) => json!({ "value": value }),
        Ok(Err(error)) => json!({ "problem": problem(&error) }),
        Err(error) => json!({ "problem": { "message": format!("the input is damaged: {error}"), "notes": [] } }),
    }
}

fn answer(request: Request) -> Result<Value, Error> {
    Ok(match request {
        Request::Catalogue => catalogue::describe(),
        Request::Starter { name } => tohit::starter(&name)?.into(),
        Request::Read { text } => document::read(&text).into(),
        Request::Edit { text, edits } => document::edit(&text, &edits).into(),
        Request::Run { project, simulate, kept } => run::contents(&project, simulate, kept)?,
        Request::Export { project, simulate, file } => run::export(&project, simulate, &file)?.into(),
        Request::Explain { project, case } => {
            let explanation = project.load()?.explain(case)?;
            let (heading, parts) = (explanation.heading(), explanation.parts());
            json!({ "heading": heading, "parts": parts, "assumptions": explanation.assumptions })
        }
        Request::Trace { project, case } => run::trace(&project, case)?,
        Request::Fit(inquiry) => fit(inquiry)?,
    })
}

fn fit(Inquiry { log, mut files, chance, luck, midway, errors, column, sheet }: Inquiry) -> Result<Value, Error> {
    let mut options = FitOptions::default();
    (options.chance, options.luck, options.midway) = (chance, luck, midway);
    (options.errors, options.column, options.sheet) = (errors, column, sheet);
    let name = log.name.clone();
    files.insert(0, log);
    let fit = Fit::load_from(&Folder(files.iter().collect()), &name, &options)?;
    let csv = |table: &FitTable| (format!("{}.csv", table.name()), String::from_utf8_lossy(&fit.csv(*table)).into());
    let mut files: Vec<(String, String)> = FitTable::ALL.iter().map(csv).collect();
    files.push(("report.html".into(), fit.report()?.html));
    Ok(json!({ "contents": fit.report_contents(), "files": files }))
}

fn problem(error: &Error) -> Value {
    let diagnostic = error.diagnostic();
    let place = match diagnostic.place {
        Some(Location::Text { file, start, end }) => json!({ "file": file, "start": start, "end": end }),
        Some(Location::Cell { file, row, column }) => json!({ "file": file, "row": row, "column": column }),
        _ => Value::Null,
    };
    json!({ "message": diagnostic.message, "notes": diagnostic.notes, "help": diagnostic.help, "place": place })
}
