//! From a scenario on a disk to results on a disk.

use std::fs;
use std::path::Path;

use crate::common::error::{Error, Result};
use crate::common::parallel::with_threads;
use crate::figures::{CaseFigures, Fit, Results};
use crate::fit::{FitOptions, FitRequest};
use crate::input::{FolderLoader, Loader, read_file};
use crate::output::{RunWriter, Written, replace_files};
use crate::request::Format;
use crate::rules::RULESETS;
use crate::run::RunOptions;
use crate::scenario::{Overrides, Scenario};
use crate::tables::Batch;
use crate::tune::{Rewritten, Tuning};

impl Scenario {
    /// Reads a scenario file. Its scripts and rosters are looked for beside it.
    pub fn load(path: impl AsRef<Path>, overrides: &Overrides) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::load_with(path, &FolderLoader::new(path.parent().unwrap_or(path)), overrides)
    }

    pub(crate) fn load_with(path: &Path, beside: &dyn Loader, overrides: &Overrides) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !path.exists() && RULESETS.iter().any(|ruleset| ruleset.name == name) {
            let help = format!("`tohit new {name} > {name}.toml` makes one, and `tohit try {name}` needs none");
            return Err(Error::input(format!("`{name}` is a ruleset, not a scenario file")).help(help));
        }
        Self::of_file(path.display().to_string(), |most| read_file(path, most), &name, beside, overrides)
    }

    /// Runs the scenario and [writes](Results::write) its results as it goes, so that a large sweep fits in memory.
    pub fn run_into(
        &self,
        folder: impl AsRef<Path>,
        formats: &[Format],
        options: &RunOptions<'_>,
    ) -> Result<(Results, Written), Error> {
        self.run_into_and(folder.as_ref(), formats, options, |_| Ok(()))
    }

    /// Refuses now a folder that [`Results::write`] would refuse after a long run.
    pub fn check_folder(&self, folder: impl AsRef<Path>, formats: &[Format]) -> Result<(), Error> {
        RunWriter::begin(folder.as_ref(), formats, self.batch(&[]), &self.tables).map(drop)
    }

    /// Does as [`Self::run_into`], and passes each batch on while it has its details.
    pub(crate) fn run_into_and(
        &self,
        folder: &Path,
        formats: &[Format],
        options: &RunOptions<'_>,
        mut pass_on: impl FnMut(&[CaseFigures]) -> Result<()> + Send,
    ) -> Result<(Results, Written)> {
        with_threads(options.threads, || {
            let mut output = RunWriter::begin(folder, formats, self.batch(&[]), &self.tables)?;
            let results = self.run_streaming(options, |batch| output.add(batch).and_then(|()| pass_on(batch)))?;
            output.finish(&results).map(|written| (results, written))
        })
    }

    /// Puts a tuning's values where the old ones were written, and changes no other byte. It writes all files or none,
    /// and none if any that the scenario was [loaded](Self::load) from has changed since.
    pub fn write_tuning(&self, tuning: &Tuning) -> Result<Rewritten, Error> {
        let (files, unplaced) = self.edited_files(&tuning.changes);
        if !files.is_empty() {
            replace_files(&files, || self.check_unchanged())?;
        }
        Ok(Rewritten { files: files.into_iter().map(|file| file.title.into()).collect(), unplaced })
    }

    fn check_unchanged(&self) -> Result<()> {
        let changed = self.sources.all().find(|file| !fs::read(&file.title).is_ok_and(|bytes| bytes == file.bytes));
        changed.map_or(Ok(()), |file| {
            let error = Error::system(format!("{} has changed since it was read, so nothing was written", file.title));
            Err(error.help("tune again, or make the changes by hand"))
        })
    }

    pub(crate) fn batch<'a>(&'a self, cases: &'a [CaseFigures]) -> Batch<'a> {
        Batch { cases, sweep: &self.columns, shown: &self.show.metrics }
    }
}

impl Fit {
    /// Holds the log in a file against some lucks. Their scripts are looked for in the current folder.
    pub fn load(path: impl AsRef<Path>, options: &FitOptions) -> Result<Self, Error> {
        let (path, here) = (path.as_ref(), FolderLoader::default());
        Self::of(FitRequest::read(path.display().to_string(), |most| read_file(path, most), &here, options)?)
    }
}
