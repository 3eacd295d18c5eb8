//! A table's file, written a batch of cases at a time.

use std::fs::File;
use std::io::{self, Write};

use rayon::prelude::*;

use super::parquet::Parquet;
use crate::request::Format;
use crate::tables::{Batch, TableKind, csv};

pub(super) enum Writer {
    Csv(TableKind, File),
    Parquet(TableKind, Box<Parquet>),
}

impl Writer {
    pub fn new(table: TableKind, format: Format, mut file: File, blank: Batch<'_>) -> io::Result<Self> {
        let empty = table.columns(Batch { cases: &[], ..blank });
        if format == Format::Csv {
            file.write_all(&csv(&empty, true))?;
            return Ok(Self::Csv(table, file));
        }
        Ok(Self::Parquet(table, Box::new(Parquet::new(file, &empty)?)))
    }

    pub fn add(&mut self, batch: Batch<'_>) -> io::Result<()> {
        const CASES_A_TASK: usize = 64;
        match self {
            Self::Csv(table, file) => {
                let part = |cases| csv(&table.columns(Batch { cases, ..batch }), false);
                let parts: Vec<_> = batch.cases.par_chunks(CASES_A_TASK).map(part).collect();
                parts.iter().try_for_each(|part| file.write_all(part))
            }
            Self::Parquet(table, file) => file.add(&table.columns(batch)),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Csv(..) => Ok(()),
            Self::Parquet(_, file) => file.finish(),
        }
    }
}
