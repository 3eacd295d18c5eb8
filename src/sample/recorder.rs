//! Gathering attacks into batches.

use super::batch::{AttackRow, SampleBatch, SampledCase};
use crate::common::error::Result;

/// In Parquet, a batch is a row group.
const ROWS_A_BATCH: usize = 1 << 17;

pub(super) struct SampleRecorder<'a> {
    /// Is given each batch, with the number of rows so far.
    take: &'a mut dyn FnMut(&SampleBatch, u64) -> Result<()>,
    batch: SampleBatch,
    rows: u64,
}

impl<'a> SampleRecorder<'a> {
    pub fn new(take: &'a mut dyn FnMut(&SampleBatch, u64) -> Result<()>) -> Self {
        Self { take, batch: SampleBatch::default(), rows: 0 }
    }

    /// The attacks that follow are this case's.
    pub fn begin(&mut self, case: SampledCase) {
        // A battle may have no attack at all.
        let has_rows = self.batch.owners.last().is_some_and(|owner| *owner as usize + 1 == self.batch.cases.len());
        self.batch.cases.pop_if(|_| !has_rows);
        self.batch.cases.push(case);
    }

    pub fn push(&mut self, row: AttackRow) -> Result<()> {
        self.batch.owners.push(self.batch.cases.len() as u32 - 1);
        self.batch.rows.push(row);
        self.rows += 1;
        if self.batch.rows.len() == ROWS_A_BATCH { self.flush() } else { Ok(()) }
    }

    /// Takes the last so many rows back, unless some of them have been passed on.
    pub fn take_back(&mut self, rows: u64) -> bool {
        let Some(kept) = self.batch.rows.len().checked_sub(rows as usize) else { return false };
        self.batch.rows.truncate(kept);
        self.batch.owners.truncate(kept);
        self.rows -= rows;
        true
    }

    /// Gives the rows in all.
    pub fn finish(mut self) -> Result<u64> {
        if !self.batch.rows.is_empty() {
            self.flush()?;
        }
        Ok(self.rows)
    }

    fn flush(&mut self) -> Result<()> {
        (self.take)(&self.batch, self.rows)?;
        let SampleBatch { cases, owners, rows } = &mut self.batch;
        cases.drain(..cases.len() - 1);
        owners.clear();
        rows.clear();
        Ok(())
    }
}
