//! `sample`: fights attack by attack, as a table.

use super::args::SampleArguments;
use super::progress::ProgressDisplay;
use super::{source, terminal};
use crate::common::error::Result;
use crate::common::number::counted;
use crate::sample::SampleOptions;

pub(super) fn sample(SampleArguments { scenario, case, out, threads, quiet, changes }: SampleArguments) -> Result<()> {
    let fights = changes.fights.unwrap_or(SampleOptions::default().fights);
    let scenario = source::load(&scenario, &changes.into())?;
    terminal::notices(scenario.notices());
    let options = SampleOptions { fights, case, threads, ..SampleOptions::default() };
    let Some(path) = out.filter(|out| out != "-") else {
        return match scenario.sample(&options)?.write_csv(terminal::print_part) {
            Err(error) if !error.is_cancelled() => Err(error),
            _ => Ok(()),
        };
    };
    let rows = {
        let bar = ProgressDisplay::new();
        let show = |progress| bar.show(progress);
        scenario.sample(&SampleOptions { progress: (!quiet).then_some(&show), ..options })?.write(&path)?
    };
    if !quiet {
        terminal::eprint(&format!("Wrote {} to {}", counted(rows, "attack"), path.display()));
    }
    Ok(())
}
