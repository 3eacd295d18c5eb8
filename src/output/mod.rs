//! Writing results: the tables, the report and `run.json`.

mod folder;
mod manifest;
mod parquet;
mod writer;

use std::io::Write;
use std::path::Path;

use folder::Staging;
use writer::Writer;

use crate::error::{Error, Result};
use crate::figures::{CaseFigures, Format, Results, SweepColumn};
use crate::report;
use crate::run::{BATCH, RunOptions, pool};
use crate::scenario::Scenario;
use crate::tables::{Batch, TableKind, csv};

/// What was put in the output folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// Each file's path inside the folder, `run.json` aside.
    pub files: Vec<String>,
    /// What to know about them, such as series that a chart left out.
    pub notes: Vec<String>,
}

impl Scenario {
    /// Runs the scenario and [writes](Results::write) its results as it goes, so that a large sweep fits in memory.
    pub fn run_into(
        &self,
        folder: impl AsRef<Path>,
        formats: &[Format],
        options: &RunOptions<'_>,
    ) -> Result<(Results, Written), Error> {
        let (folder, pool) = (folder.as_ref(), pool(options.threads)?);
        pool.install(|| {
            let mut output = Output::begin(folder, formats, &self.columns)?;
            let results = self.run_in_batches(options, |batch| output.add(batch).map(|()| forget_details(batch)))?;
            output.finish(&results).map(|written| (results, written))
        })
    }

    /// Runs the scenario for its summary alone.
    pub(crate) fn run_briefly(&self, options: &RunOptions<'_>) -> Result<Results> {
        pool(options.threads)?.install(|| {
            self.run_in_batches(options, |batch| {
                forget_details(batch);
                Ok(())
            })
        })
    }
}

fn forget_details(batch: &mut [CaseFigures]) {
    batch.iter_mut().filter(|case| !case.featured).for_each(|case| case.details = None);
}

impl Results {
    /// Writes the tables, the charts and the report in these formats, and `run.json`.
    ///
    /// The files of the folder's last run are replaced once all the new ones are ready. No other file is touched.
    pub fn write(&self, folder: impl AsRef<Path>, formats: &[Format]) -> Result<Written, Error> {
        if self.cases.iter().any(|case| case.details.is_none()) {
            let error = Error::input("these results no longer hold the details of every case");
            return Err(error.help("use Scenario::run for results that are to be written later"));
        }
        let mut output = Output::begin(folder.as_ref(), formats, &self.columns)?;
        self.cases.chunks(BATCH).try_for_each(|batch| output.add(batch))?;
        output.finish(self)
    }

    pub(crate) fn write_summary(&self, to: &mut impl Write) -> std::io::Result<()> {
        let mut batches = self.cases.chunks(BATCH).enumerate();
        batches.try_for_each(|(index, cases)| {
            to.write_all(&csv(&TableKind::Summary.columns(Batch { cases, sweep: &self.columns }), index == 0))
        })
    }
}

/// A run's files on their way into the folder.
struct Output<'a> {
    writers: Vec<Writer>,
    staging: Staging,
    formats: &'a [Format],
    columns: &'a [SweepColumn],
}

impl<'a> Output<'a> {
    fn begin(folder: &Path, formats: &'a [Format], columns: &'a [SweepColumn]) -> Result<Self> {
        let mut staging = Staging::begin(folder)?;
        let mut writers = Vec::new();
        for format in [Format::Csv, Format::Parquet].into_iter().filter(|format| formats.contains(format)) {
            for &table in TableKind::ALL {
                let file = staging.create(&format!("{}.{}", table.name(), format.name()))?;
                writers.push(Writer::new(table, format, file, columns).map_err(|error| staging.failure(&error))?);
            }
        }
        let page = formats.contains(&Format::Html).then(|| report::PAGE.to_owned());
        staging.check_free(&[staging.files(), page.as_slice()].concat())?;
        Ok(Self { writers, staging, formats, columns })
    }

    fn add(&mut self, cases: &[CaseFigures]) -> Result<()> {
        let added = self.writers.iter_mut().try_for_each(|writer| writer.add(Batch { cases, sweep: self.columns }));
        added.map_err(|error| self.staging.failure(&error))
    }

    fn finish(mut self, results: &Results) -> Result<Written> {
        self.writers.drain(..).try_for_each(Writer::finish).map_err(|error| self.staging.failure(&error))?;
        let rendered = report::render(results, self.formats)
            .map_err(|error| Error::system(format!("cannot draw the report: {error}")))?;
        for (name, bytes) in &rendered.files {
            self.staging.create(name)?.write_all(bytes).map_err(|error| self.staging.failure(&error))?;
        }
        let written = Written { files: self.staging.files().to_vec(), notes: rendered.notes };
        self.staging.commit(&manifest::text(results, &written))?;
        Ok(written)
    }
}
