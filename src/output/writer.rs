//! A table's file, written a batch of cases at a time.

use std::fs::File;
use std::io::{self, Write};

use polars::io::parquet::write::BatchedWriter;
use polars::prelude::{CsvWriter, ParquetCompression, ParquetWriter, PolarsError, SerWriter};
use rayon::prelude::*;

use super::tables::Table;
use crate::figures::{CaseFigures, Format, SweepColumn};

pub(super) enum Writer {
    Csv(Table, File),
    Parquet(Table, Box<BatchedWriter<File>>),
}

impl Writer {
    pub fn new(table: Table, format: Format, mut file: File, sweep: &[SweepColumn]) -> io::Result<Self> {
        if format == Format::Csv {
            file.write_all(&csv(table, &[], sweep, true)?)?;
            return Ok(Self::Csv(table, file));
        }
        let empty = table.frame(&[], sweep, false).map_err(to_io)?;
        let writer = ParquetWriter::new(file).with_compression(ParquetCompression::Snappy).batched(empty.schema());
        Ok(Self::Parquet(table, Box::new(writer.map_err(to_io)?)))
    }

    pub fn add(&mut self, cases: &[CaseFigures], sweep: &[SweepColumn]) -> io::Result<()> {
        const CASES_A_TASK: usize = 64;
        match self {
            Self::Csv(table, file) => {
                let parts: Vec<_> =
                    cases.par_chunks(CASES_A_TASK).map(|cases| csv(*table, cases, sweep, false)).collect();
                parts.into_iter().try_for_each(|part| file.write_all(&part?))
            }
            Self::Parquet(table, writer) => {
                table.frame(cases, sweep, false).and_then(|frame| writer.write_batch(&frame)).map_err(to_io)
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Csv(..) => Ok(()),
            Self::Parquet(_, writer) => writer.finish().map(drop).map_err(to_io),
        }
    }
}

pub(super) fn csv(
    table: Table,
    cases: &[CaseFigures],
    sweep: &[SweepColumn],
    with_header: bool,
) -> io::Result<Vec<u8>> {
    let (mut frame, mut bytes) = (table.frame(cases, sweep, true).map_err(to_io)?, Vec::new());
    CsvWriter::new(&mut bytes).include_header(with_header).n_threads(1).finish(&mut frame).map_err(to_io)?;
    Ok(bytes)
}

fn to_io(error: PolarsError) -> io::Error {
    io::Error::other(error.to_string())
}
