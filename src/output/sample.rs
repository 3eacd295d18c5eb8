//! A sample's file, written as its fights are played.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use polars::io::parquet::write::{ParquetWriter, StatisticsOptions};
use polars::prelude::{ParquetReader, SerReader};
use rayon::prelude::*;

use super::folder::Staging;
use super::parquet_pages::pages;
use super::writer::{cause, frame_as_csv};
use crate::common::error::{Error, Result};
use crate::request::Format;
use crate::sample::Sample;
use crate::tables::coded;

/// The last column, by which an earlier sample is known.
const LAST_COLUMN: &str = "luck_state";

impl Sample<'_> {
    /// Writes it as CSV or Parquet, by the name's ending, in memory that does not grow. Gives its number of rows.
    ///
    /// An earlier sample of that name is replaced once the new one is whole. No other file is.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<u64, Error> {
        let (path, name) = (path.as_ref(), path.as_ref().file_name().unwrap_or_default());
        let has_ending =
            |format: &Format| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(format.name()));
        let Some(format) = [Format::Csv, Format::Parquet].into_iter().find(has_ending) else {
            let error = Error::input(format!("{} is the name of neither a CSV nor a Parquet file", path.display()));
            return Err(error.help("end it in .csv or .parquet"));
        };
        if path.exists() && !is_a_sample(path, format) {
            let error = Error::input(format!("{} is in the way, and is not an earlier sample", path.display()));
            return Err(error.help("move it away, or choose another name with --out"));
        }
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        let mut staging = Staging::begin(folder)?;
        let mut file = staging.create(format.name())?;
        let failure = |error: io::Error| staging.failure(&error);
        let rows = match format {
            Format::Csv => self.write_csv(|bytes| file.write_all(bytes).map_err(failure))?,
            _ => self.write_parquet(file, &failure)?,
        };
        staging.commit_alone(format.name(), name).map(|()| rows)
    }

    /// Passes the bytes on as they are made, and gives the number of rows.
    pub(crate) fn write_csv(&self, mut write: impl FnMut(&[u8]) -> Result<()> + Send) -> Result<u64> {
        const ROWS_A_TASK: usize = 1 << 14;
        let failure = |error| Error::system(format!("cannot make CSV: {error}"));
        // The header waits for the first rows, so that a fault in them leaves nothing printed.
        let mut header = frame_as_csv(&self.blank(), true).map_err(failure)?;
        let rows = self.for_each_batch(|columns| {
            let frame = coded::frame(columns, true);
            let part = |first: usize| frame_as_csv(&frame.slice(first as i64, ROWS_A_TASK), false).map_err(failure);
            let parts: Vec<_> =
                (0..frame.height()).into_par_iter().step_by(ROWS_A_TASK).map(part).collect::<Result<_>>()?;
            [std::mem::take(&mut header)].into_iter().chain(parts).try_for_each(|part| write(&part))
        })?;
        // Battles without an attack leave only the header.
        write(&header).map(|()| rows)
    }

    fn write_parquet(&self, file: File, failure: &(impl Fn(io::Error) -> Error + Sync)) -> Result<u64> {
        let writer = ParquetWriter::new(file).with_statistics(StatisticsOptions::empty());
        let mut writer = writer.batched(self.blank().schema()).map_err(cause).map_err(failure)?;
        let leaves = writer.parquet_schema().columns().to_vec();
        let rows = self.for_each_batch(|columns| {
            let encoded = columns.par_iter().zip(&leaves).map(|(column, leaf)| pages(column, &leaf.descriptor));
            let encoded: Vec<_> = encoded.collect::<io::Result<_>>().map_err(failure)?;
            writer.write_row_group(columns[0].rows() as u64, &encoded).map_err(cause).map_err(failure)
        })?;
        writer.finish().map(|_| rows).map_err(cause).map_err(failure)
    }
}

/// An empty file holds nothing to lose.
fn is_a_sample(path: &Path, format: Format) -> bool {
    const LONGEST_HEADER: u64 = 1 << 16;
    let Some(file) = path.is_file().then(|| File::open(path).ok()).flatten() else { return false };
    let mut start = Vec::new();
    match (&file).take(LONGEST_HEADER).read_to_end(&mut start) {
        Ok(0) => true,
        Ok(_) if format == Format::Csv => {
            String::from_utf8_lossy(&start).lines().next().is_some_and(|header| header.ends_with(LAST_COLUMN))
        }
        Ok(_) => ParquetReader::new(file)
            .schema()
            .is_ok_and(|own| own.iter_names().last().is_some_and(|it| it == LAST_COLUMN)),
        Err(_) => false,
    }
}
