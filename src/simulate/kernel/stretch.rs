//! Stretches: the ways in which several attacks in a row can go.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::steps::{Step, Steps};

/// Several attacks in a row, reduced to what the tallies need. Those that differ only in the order of their inner
/// streaks are one stretch, so there are far fewer of them than there are patterns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Stretch {
    /// The side and the length of the first streak, and of the last. They may be one and the same.
    pub first: u8,
    pub head: u8,
    pub last: u8,
    pub tail: u8,
    pub hits: u8,
    pub longest: [u8; 2],
    /// The streaks between the two, each as `2 * length + side`.
    pub inner: Bag,
    /// The mix of each attack.
    pub mixes: Bag,
    /// The blows, each as `place << 16 | blow`, which keeps them in order.
    pub blows: Bag,
    pub next: u32,
}

/// A multiset, by its number in [`Bags`]. The default is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Bag(pub u32);

/// Numbers the multisets, so that a stretch stays small and quick to compare.
pub(super) struct Bags {
    sorted: IndexSet<Vec<u32>, FxBuildHasher>,
    additions: FxHashMap<(Bag, u32), Bag>,
}

impl Default for Bags {
    fn default() -> Self {
        Self { sorted: std::iter::once(Vec::new()).collect(), additions: FxHashMap::default() }
    }
}

impl Bags {
    fn with(&mut self, bag: Bag, item: u32) -> Bag {
        *self.additions.entry((bag, item)).or_insert_with(|| {
            let (smaller, larger) = self.sorted[bag.0 as usize]
                .split_at(self.sorted[bag.0 as usize].partition_point(|known| *known < item));
            Bag(self.sorted.insert_full([smaller, &[item], larger].concat()).0 as u32)
        })
    }

    #[inline(always)]
    pub fn items(&self, bag: Bag) -> &[u32] {
        &self.sorted[bag.0 as usize]
    }

    pub fn len(&self) -> usize {
        self.sorted.len()
    }
}

/// Stretches of one width from one state, with their chances.
pub(super) type Row = IndexMap<Stretch, f64, FxBuildHasher>;

/// What the bags of the stretches hold.
#[derive(Default)]
pub(super) struct Contents {
    pub inner: Bags,
    pub mixes: Bags,
    pub blows: Bags,
}

impl Contents {
    /// Stretches rarer than this are left out. All of them together stay far below the rounding of a table.
    const NEGLIGIBLE: f64 = 1.0 / (1u64 << 60) as f64;

    /// The one stretch of no attacks.
    pub fn empty_row(state: u32) -> Row {
        std::iter::once((Stretch { next: state, ..Stretch::default() }, 1.0)).collect()
    }

    /// The row with one more attack than its `width`, unless that has more than `most` stretches.
    pub fn widened(&mut self, row: &Row, width: u8, steps: &Steps, most: usize) -> Option<Row> {
        let mut wider = Row::with_capacity_and_hasher(row.len() * 3 / 2, FxBuildHasher);
        for (stretch, chance) in row {
            for step in steps.from[stretch.next as usize].iter().filter(|step| chance * step.chance > Self::NEGLIGIBLE)
            {
                *wider.entry(self.extended(*stretch, width, step)).or_default() += chance * step.chance;
            }
            if wider.len() > most {
                return None;
            }
        }
        Some(wider)
    }

    fn extended(&mut self, mut stretch: Stretch, width: u8, step: &Step) -> Stretch {
        let unbroken = stretch.head == width;
        if width == 0 {
            (stretch.first, stretch.last) = (step.side, step.side);
        }
        if step.side == stretch.last {
            stretch.head += u8::from(unbroken);
        } else {
            if !unbroken {
                stretch.inner = self.inner.with(stretch.inner, u32::from(2 * stretch.tail + stretch.last));
            }
            (stretch.last, stretch.tail) = (step.side, 0);
        }
        stretch.tail += 1;
        stretch.hits += step.side;
        stretch.longest[usize::from(step.side)] = stretch.longest[usize::from(step.side)].max(stretch.tail);
        stretch.mixes = self.mixes.with(stretch.mixes, step.mix);
        if let Some(blow) = step.blow {
            stretch.blows = self.blows.with(stretch.blows, u32::from(width) << 16 | u32::from(blow.0));
        }
        Stretch { next: step.next, ..stretch }
    }
}
