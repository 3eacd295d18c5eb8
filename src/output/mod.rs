//! Writing results: the tables, the report and `run.json`.

mod answers;
mod comparison;
mod folder;
mod handover;
mod lock;
mod manifest;
mod parquet;
mod png;
mod reading;
mod signals;
mod writer;

use std::io::Write;
use std::path::Path;

pub(crate) use answers::write_answers;
use folder::Staging;
use writer::Writer;

use crate::error::{Error, Result};
use crate::figures::{BATCH, CaseFigures, Results};
use crate::parallel;
use crate::report;
use crate::request::Format;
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

impl Results {
    /// Writes the tables, the charts and the report in these formats, and `run.json`.
    ///
    /// The files of the folder's last run are replaced once all the new ones are ready. No other file is touched.
    pub fn write(&self, folder: impl AsRef<Path>, formats: &[Format]) -> Result<Written, Error> {
        if self.cases.iter().any(|case| case.details.is_none()) {
            let error = Error::input("these results no longer hold the details of every case");
            return Err(error.help("use Scenario::run for results that are to be written later"));
        }
        let mut output = Output::begin(folder.as_ref(), formats, self.batch())?;
        self.cases.chunks(BATCH).try_for_each(|batch| output.add(batch))?;
        output.finish(self)
    }

    pub(crate) fn write_summary(&self, to: &mut impl Write) -> std::io::Result<()> {
        let mut batches = self.cases.chunks(BATCH).enumerate();
        batches.try_for_each(|(index, cases)| {
            to.write_all(&csv(&TableKind::Summary.columns(Batch { cases, ..self.batch() }), index == 0))
        })
    }
}

/// A run's files on their way into the folder.
pub(crate) struct Output<'a> {
    writers: Vec<Writer>,
    staging: Staging,
    formats: &'a [Format],
    /// Its cases do not matter.
    blank: Batch<'a>,
}

impl<'a> Output<'a> {
    pub fn begin(folder: &Path, formats: &'a [Format], blank: Batch<'a>) -> Result<Self> {
        let mut staging = Staging::begin(folder)?;
        let mut writers = Vec::new();
        for format in [Format::Csv, Format::Parquet].into_iter().filter(|format| formats.contains(format)) {
            for &table in TableKind::ALL {
                let file = staging.create(&format!("{}.{}", table.name(), format.name()))?;
                writers.push(Writer::new(table, format, file, blank).map_err(|error| staging.failure(&error))?);
            }
        }
        let page = formats.contains(&Format::Html).then(|| report::PAGE.to_owned());
        staging.check_free(&[staging.files(), page.as_slice()].concat())?;
        Ok(Self { writers, staging, formats, blank })
    }

    pub fn add(&mut self, cases: &[CaseFigures]) -> Result<()> {
        let added = self.writers.iter_mut().try_for_each(|writer| writer.add(Batch { cases, ..self.blank }));
        added.map_err(|error| self.staging.failure(&error))
    }

    pub fn finish(mut self, results: &Results) -> Result<Written> {
        self.writers.drain(..).try_for_each(Writer::finish).map_err(|error| self.staging.failure(&error))?;
        let notes = self.add_report(results)?;
        let written = Written { files: self.staging.files().to_vec(), notes };
        self.staging.commit(&manifest::text(results, &written))?;
        Ok(written)
    }

    /// Adds whichever of the page, the SVGs and the PNGs were asked for, and gives the notes on them.
    fn add_report(&mut self, results: &Results) -> Result<Vec<String>> {
        let [html, svg, png] = [Format::Html, Format::Svg, Format::Png].map(|format| self.formats.contains(&format));
        if !(html || svg || png) {
            return Ok(Vec::new());
        }
        let mut report = results.report()?;
        if html {
            self.staging.write(report::PAGE, report.html.as_bytes())?;
        }
        for chart in report.charts.iter().filter(|_| svg) {
            self.staging.write(&format!("charts/{}.svg", chart.name), chart.svg.as_bytes())?;
        }
        if png {
            for (chart, image) in report.charts.iter().zip(parallel::try_map(&report.charts, png::png)?) {
                self.staging.write(&format!("charts/{}.png", chart.name), &image)?;
            }
            report.notes.extend(png::missing_glyphs(&report.charts));
        }
        Ok(report.notes)
    }
}
