//! From a scenario on a disk to results on a disk.

use std::path::Path;

use crate::error::{Error, Result};
use crate::figures::Results;
use crate::input::{FolderLoader, read_file};
use crate::output::{Output, Written};
use crate::parallel::with_threads;
use crate::request::Format;
use crate::rules::RULESETS;
use crate::run::RunOptions;
use crate::scenario::{Overrides, Scenario};
use crate::tables::Batch;

impl Scenario {
    /// Reads a scenario file. Its scripts and rosters are looked for beside it.
    pub fn load(path: impl AsRef<Path>, overrides: &Overrides) -> Result<Self, Error> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !path.exists() && RULESETS.iter().any(|ruleset| ruleset.name == name) {
            let help = format!("`tohit new {name} > {name}.toml` makes one, and `tohit try {name}` needs none");
            return Err(Error::input(format!("`{name}` is a ruleset, not a scenario file")).help(help));
        }
        let beside = FolderLoader::new(path.parent().unwrap_or(path));
        Self::of_file(path.display().to_string(), |most| read_file(path, most), &name, &beside, overrides)
    }

    /// Runs the scenario and [writes](Results::write) its results as it goes, so that a large sweep fits in memory.
    pub fn run_into(
        &self,
        folder: impl AsRef<Path>,
        formats: &[Format],
        options: &RunOptions<'_>,
    ) -> Result<(Results, Written), Error> {
        let folder = folder.as_ref();
        with_threads(options.threads, || {
            let mut output =
                Output::begin(folder, formats, Batch { cases: &[], sweep: &self.columns, shown: &self.show.metrics })?;
            let results = self.run_lightly(options, |batch| output.add(batch))?;
            output.finish(&results).map(|written| (results, written))
        })
    }
}
