//! Writing results: the tables, the report and `run.json`.

mod comparison;
mod drawing;
mod fit;
mod folder;
mod latex;
mod manifest;
mod parquet_pages;
mod pdf;
mod png;
mod reading;
mod replace;
mod sample;
mod solve;
mod svg_tree;
mod writer;

use std::io::Write;
use std::path::Path;

pub(crate) use folder::AROUND_RENAMES;
use folder::Staging;
use rayon::prelude::*;
pub(crate) use replace::replace_files;
pub(crate) use solve::write_answers;
use writer::TableWriter;
pub(crate) use writer::csv;

use crate::common::error::{Error, Result};
use crate::common::parallel;
use crate::figures::{BATCH, CaseFigures, FEW_UNITS, Results};
use crate::model::label::SweepKind;
use crate::plot::Drawing;
use crate::report::{self, Report};
use crate::request::{Format, TableRequest};
use crate::tables::{Batch, Column, TableKind, TextTable};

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
        let mut output = RunWriter::begin(folder.as_ref(), formats, self.batch(), &self.tables)?;
        self.cases.chunks(BATCH).try_for_each(|batch| output.add(batch))?;
        output.finish(self)
    }

    pub(crate) fn write_summary(&self, to: &mut impl Write) -> std::io::Result<()> {
        let mut batches = self.cases.chunks(BATCH).enumerate();
        batches.try_for_each(|(index, cases)| {
            to.write_all(&csv(&Batch { cases, ..self.batch() }.table(TableKind::Summary), index == 0)?)
        })
    }
}

/// A run's files on their way into the folder.
pub(crate) struct RunWriter<'a> {
    writers: Vec<(TableKind, TableWriter)>,
    staging: Staging,
    formats: &'a [Format],
    /// The run's columns, with no cases.
    blank: Batch<'a>,
}

impl<'a> RunWriter<'a> {
    pub fn begin(folder: &Path, formats: &'a [Format], batch: Batch<'a>, tables: &[TableRequest]) -> Result<Self> {
        let (mut staging, mut writers, blank) = (Staging::begin(folder)?, Vec::new(), Batch { cases: &[], ..batch });
        for &kind in TableKind::ALL {
            for (name, format) in file_names(kind.name(), DATA_FORMATS, formats) {
                let writer = TableWriter::new(format, staging.create(&name)?, &blank.table(kind));
                writers.push((kind, writer.map_err(|error| staging.failure(&error))?));
            }
        }
        let mut later = file_names(TableKind::Summary.name(), TEXT_FORMATS, formats);
        let rosters = batch.sweep.iter().filter(|column| matches!(column.swept, SweepKind::Roster(_)));
        let grid = (rosters.count() > 1).then_some(TableRequest::GRID);
        for stem in tables.iter().map(|table| table.file.as_str()).chain(grid).map(pivot_stem) {
            later.extend([DATA_FORMATS, TEXT_FORMATS].into_iter().flat_map(|kinds| file_names(&stem, kinds, formats)));
        }
        let page = formats.contains(&Format::Html).then(|| report::PAGE.to_owned());
        let later = Vec::from_iter(later.into_iter().map(|(name, _)| name).chain(page));
        staging.check_free(&[staging.files(), &later].concat())?;
        Ok(Self { writers, staging, formats, blank })
    }

    pub fn add(&mut self, cases: &[CaseFigures]) -> Result<()> {
        let batch = Batch { cases, ..self.blank };
        let added = self.writers.par_iter_mut().try_for_each(|(kind, writer)| writer.add(*kind, batch));
        added.map_err(|error| self.staging.failure(&error))
    }

    pub fn finish(self, results: &Results) -> Result<Written> {
        let Self { writers, mut staging, formats, .. } = self;
        writers.into_iter().try_for_each(|(_, writer)| writer.finish()).map_err(|error| staging.failure(&error))?;
        add_text_table(&mut staging, TableKind::Summary.name(), formats, &results.overview())?;
        if let Some(units) = results.unit_table(FEW_UNITS) {
            add_text_table(&mut staging, &units.name, formats, &units.text)?;
        }
        let pivots = results.pivots();
        for pivot in &pivots {
            add_table(&mut staging, &pivot_stem(&pivot.name), formats, &pivot.columns)?;
            add_text_table(&mut staging, &pivot_stem(&pivot.name), formats, &pivot.text)?;
        }
        let notes = add_report(&mut staging, formats, || results.report())?;
        let written = Written { files: staging.files().to_vec(), notes };
        staging.commit(&manifest::of_run(results, &pivots, &written))?;
        Ok(written)
    }
}

const DATA_FORMATS: [Format; 2] = [Format::Csv, Format::Parquet];
const TEXT_FORMATS: [Format; 2] = [Format::Tex, Format::Md];

fn pivot_stem(name: &str) -> String {
    format!("tables/{name}")
}

/// A table's file in each of these formats that is wanted.
fn file_names(stem: &str, formats: [Format; 2], wanted: &[Format]) -> Vec<(String, Format)> {
    let formats = formats.into_iter().filter(|format| wanted.contains(format));
    formats.map(|format| (format!("{stem}.{}", format.name()), format)).collect()
}

/// Adds a whole table as CSV and Parquet, if those are among the formats.
fn add_table(staging: &mut Staging, stem: &str, formats: &[Format], columns: &[Column]) -> Result<()> {
    for (name, format) in file_names(stem, DATA_FORMATS, formats) {
        let writer = TableWriter::new(format, staging.create(&name)?, columns);
        writer.and_then(TableWriter::finish).map_err(|error| staging.failure(&error))?;
    }
    Ok(())
}

/// The same as LaTeX and Markdown.
fn add_text_table(staging: &mut Staging, stem: &str, formats: &[Format], table: &TextTable) -> Result<()> {
    for (name, format) in file_names(stem, TEXT_FORMATS, formats) {
        let text = if format == Format::Tex { latex::table(table) } else { table.markdown() };
        staging.write(&name, text.as_bytes())?;
    }
    Ok(())
}

/// Adds whichever of the page and the charts' files were asked for, and gives the notes on them.
fn add_report(
    staging: &mut Staging,
    formats: &[Format],
    report: impl FnOnce() -> Result<Report>,
) -> Result<Vec<String>> {
    let wants = |format| formats.contains(&format);
    let kinds = Vec::from_iter(CHART_FILES.into_iter().filter(|(format, _)| wants(*format)));
    if kinds.is_empty() && !wants(Format::Html) {
        return Ok(Vec::new());
    }
    let mut report = report()?;
    if wants(Format::Html) {
        staging.write(report::PAGE, report.html.as_bytes())?;
    }
    for (format, convert) in &kinds {
        for (chart, bytes) in report.charts.iter().zip(parallel::try_map(&report.charts, convert)?) {
            staging.write(&format!("charts/{}.{}", chart.name, format.name()), &bytes)?;
        }
    }
    for chart in report.charts.iter().filter(|_| !kinds.is_empty()) {
        if let Some(caption) = &chart.caption {
            staging.write(&format!("charts/{}.txt", chart.name), format!("{caption}\n").as_bytes())?;
        }
    }
    if wants(Format::Png) || wants(Format::Pdf) {
        report.notes.extend(svg_tree::missing_glyphs(&report.charts));
    }
    Ok(report.notes)
}

type Convert = fn(&Drawing) -> Result<Vec<u8>>;

const CHART_FILES: [(Format, Convert); 3] =
    [(Format::Svg, |chart| Ok(chart.svg.clone().into_bytes())), (Format::Png, png::png), (Format::Pdf, pdf::pdf)];
