//! Things to draw from, each with its chance.

use std::ops::Range;

use super::CallCache;
use crate::battle::effect::Effect;
use crate::dice::{AliasTable, Dice};

#[derive(Clone)]
pub(in crate::battle) struct WeightedChoice<T> {
    table: AliasTable,
    items: Box<[T]>,
}

impl<T: Clone> WeightedChoice<T> {
    pub fn new(items: impl IntoIterator<Item = (T, f64)>) -> Self {
        let (items, chances): (Vec<T>, Vec<f64>) = items.into_iter().unzip();
        Self { table: AliasTable::new(&chances), items: items.into() }
    }

    /// There must be some.
    #[inline(always)]
    pub fn draw(&self, dice: &mut dyn Dice) -> T {
        self.items[if self.items.len() == 1 { 0 } else { dice.draw(&self.table) }].clone()
    }

    pub(super) fn bytes(&self) -> usize {
        128 + 48 * self.items.len()
    }
}

/// Some of the cache's effects in a row.
#[derive(Clone, Copy)]
pub(in crate::battle) struct EffectSpan {
    first: u32,
    end: u32,
}

impl EffectSpan {
    #[inline(always)]
    pub fn places(self) -> Range<usize> {
        self.first as usize..self.end as usize
    }
}

impl CallCache {
    pub(super) fn keep_effects(&mut self, effects: &[Effect]) -> EffectSpan {
        let first = self.effects.len() as u32;
        self.effects.extend(effects);
        self.bytes += 32 * effects.len();
        EffectSpan { first, end: self.effects.len() as u32 }
    }
}
