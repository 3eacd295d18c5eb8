//! Runs. The last is remembered, since a download asks for it again, and so is the one that figures are compared with.

use std::cell::RefCell;
use std::rc::Rc;
use std::thread::LocalKey;

use serde_json::{Value, json};
use tohit::{Engine, Error, Progress, Results, RunOptions, TableKind};

use crate::files::Project;
use crate::host;

struct Run {
    project: Project,
    simulate: bool,
    results: Results,
}

type Memory = RefCell<Option<Rc<Run>>>;

thread_local! {
    static LAST: Memory = const { RefCell::new(None) };
    static KEPT: Memory = const { RefCell::new(None) };
}

fn run(memory: &'static LocalKey<Memory>, project: &Project, simulate: bool) -> Result<Rc<Run>, Error> {
    let run = match memory.take().filter(|run| run.project == *project && run.simulate == simulate) {
        Some(run) => run,
        None => {
            let mut options = RunOptions::default();
            options.engine = if simulate { Engine::Auto } else { Engine::Exact };
            options.progress = Some(&tell);
            Rc::new(Run { project: project.clone(), simulate, results: project.load()?.run(&options)? })
        }
    };
    memory.set(Some(run.clone()));
    Ok(run)
}

fn tell(progress: Progress) {
    host::progress(match progress.attacks {
        0 => progress.cases_done as f64 / progress.cases as f64,
        attacks => progress.attacks_done as f64 / attacks as f64,
    });
}

/// What the report would show, and what has moved since the kept project.
pub fn contents(project: &Project, simulate: bool, kept: Option<Project>) -> Result<Value, Error> {
    let results = &run(&LAST, project, simulate)?.results;
    let moves = |kept| {
        let old = run(&KEPT, &kept, simulate)?.results.snapshot(&[])?;
        Ok::<_, Error>(old.compare(&results.snapshot(&[])?)?.in_brief())
    };
    let moves = kept.map(moves).transpose()?;
    Ok(json!({ "contents": results.report_contents()?, "moves": moves }))
}

/// The table of this file name, or else the report.
pub fn export(project: &Project, simulate: bool, file: &str) -> Result<String, Error> {
    let results = &run(&LAST, project, simulate)?.results;
    Ok(match TableKind::ALL.iter().find(|table| file.strip_suffix(".csv") == Some(table.name())) {
        Some(table) => String::from_utf8_lossy(&results.csv(*table)).into_owned(),
        None => results.report()?.html,
    })
}

pub fn trace(project: &Project, case: u64) -> Result<Value, Error> {
    let mut lines = Vec::new();
    let mut trace = project.load()?.trace(case)?;
    let end = trace.narrate(None, |line| {
        lines.push(line);
        true
    })?;
    Ok(json!({ "lines": lines, "end": end.sentence }))
}
