//! The table of a draw: for each state, an alias table over its stretches.

use super::alias;
use super::stretch::{Row, Stretch};

pub(super) struct Table {
    /// The attacks that one draw decides.
    pub width: u32,
    /// The columns of each state's row.
    pub row_length: u32,
    /// Row after row, padded to a power of two so that a mask can stand in for a bounds check.
    pub columns: Vec<Column>,
    /// The two stretches of each column.
    pub stretches: Vec<[Stretch; 2]>,
}

/// All that a draw reads and writes, in half a cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Column {
    pub entries: [Entry; 2],
    /// How often each entry was drawn. A block counts in its own copy of the table.
    pub counts: [u32; 2],
    pub threshold: u32,
}

/// What a fight needs of a stretch: its ends and totals in the lower half, and the next row in the upper half.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry(u64);

/// The most attacks that the five bits of a length can hold.
pub(super) const WIDEST: u8 = 31;

impl Entry {
    fn new(stretch: &Stretch) -> Self {
        let Stretch { first, head, last, tail, hits, longest, next, .. } = *stretch;
        let lengths = [head, tail, hits, longest[0], longest[1]]
            .iter()
            .rev()
            .fold(0, |packed, length| packed << 5 | u64::from(*length));
        Self(u64::from(next) << 32 | u64::from(first) << 31 | u64::from(last) << 30 | lengths)
    }

    #[inline(always)]
    pub fn next_row(self) -> u64 {
        self.0 >> 32
    }

    /// The sides of the first and the last streak.
    #[inline(always)]
    pub fn sides(self) -> [u32; 2] {
        [self.0 as u32 >> 31, self.0 as u32 >> 30 & 1]
    }

    /// The head, the tail, the hits, and the longest streak of each side.
    #[inline(always)]
    pub fn lengths(self) -> [u32; 5] {
        let length = |place: u32| self.0 as u32 >> (5 * place) & u32::from(WIDEST);
        [length(0), length(1), length(2), length(3), length(4)]
    }
}

impl Table {
    /// Each stretch's `next` must already be the number of a row.
    pub fn new(width: u8, rows: &[Vec<(Stretch, f64)>]) -> Self {
        let row_length = rows.iter().map(Vec::len).max().unwrap_or(1);
        let (mut columns, mut stretches) = (Vec::new(), Vec::new());
        for row in rows {
            for split in alias::split(row.iter().map(|(_, chance)| *chance), row_length) {
                let pair = split.choices.map(|choice| row[choice].0);
                columns.push(Column {
                    entries: pair.each_ref().map(Entry::new),
                    counts: [0; 2],
                    threshold: split.threshold,
                });
                stretches.push(pair);
            }
        }
        columns.resize(columns.len().next_power_of_two(), Column::default());
        Self { width: width.into(), row_length: row_length as u32, columns, stretches }
    }

    /// A row, with each stretch's next state replaced.
    pub fn renumbered(row: Row, mut number: impl FnMut(u32) -> u32) -> Vec<(Stretch, f64)> {
        let mut renumbered = Row::default();
        for (stretch, chance) in row {
            *renumbered.entry(Stretch { next: number(stretch.next), ..stretch }).or_default() += chance;
        }
        renumbered.into_iter().collect()
    }

    /// The column that a random word picks after this entry, in the upper half, and the place within it in the lower.
    #[inline(always)]
    pub fn spot(&self, after: Entry, word: u64) -> u64 {
        ((after.next_row() * u64::from(self.row_length)) << 32) + alias::scale(word, self.row_length)
    }

    #[inline(always)]
    pub fn stretch_at(&self, spot: u64) -> &Stretch {
        let column = (spot >> 32) as usize;
        &self.stretches[column][usize::from(spot as u32 >= self.columns[column].threshold)]
    }
}
