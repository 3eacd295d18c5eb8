//! Walker's alias method: one random word and one look-up draw from any list of chances.
//!
//! The word picks a column, and a column holds two choices with a threshold between them. Thresholds have 32 bits,
//! so a whole table is off by less than 2⁻³² a draw. What is not in the list is never drawn.

/// Draws `choices[0]` below the threshold, and `choices[1]` from it up.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub threshold: u32,
    pub choices: [usize; 2],
}

/// Spreads the chances over this many columns, which must be no fewer than they.
pub(super) fn split(chances: impl Iterator<Item = f64>, columns: usize) -> Vec<Split> {
    let mut heights: Vec<f64> = chances.collect();
    let (listed, total) = (heights.len(), heights.iter().sum::<f64>());
    heights.iter_mut().for_each(|height| *height *= columns as f64 / total);
    heights.resize(columns, 0.0);

    let mut splits: Vec<Split> =
        (0..columns).map(|column| Split { threshold: 0, choices: [column.min(listed - 1); 2] }).collect();
    let (mut short, mut tall): (Vec<usize>, Vec<usize>) = (0..columns).partition(|column| heights[*column] < 1.0);
    while let (Some(&filled), Some(&donor)) = (short.last(), tall.last()) {
        short.pop();
        splits[filled].threshold = (heights[filled] * (1u64 << 32) as f64).round() as u32;
        splits[filled].choices[1] = donor;
        heights[donor] -= 1.0 - heights[filled];
        if heights[donor] < 1.0 {
            short.extend(tall.pop());
        }
    }
    splits
}

/// Scales a word to a column in the upper half of the result, and a place within it in the lower half.
/// It multiplies in halves, which vector units can do.
#[inline(always)]
pub(super) fn scale(word: u64, columns: u32) -> u64 {
    (word >> 32) * u64::from(columns) + (((word & u64::from(u32::MAX)) * u64::from(columns)) >> 32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_off_by_less_than_one_in_four_billion() {
        let chances: Vec<f64> = (0..50).map(|rank| 0.5f64.powi(rank + 1)).collect();
        let mut drawn = vec![0.0; chances.len()];
        for Split { threshold, choices } in split(chances.iter().copied(), 77) {
            let lower = f64::from(threshold) / 2f64.powi(32);
            drawn[choices[0]] += lower / 77.0;
            drawn[choices[1]] += (1.0 - lower) / 77.0;
        }
        assert!(chances.iter().zip(drawn).map(|(chance, drawn)| (chance - drawn).abs()).sum::<f64>() < 2f64.powi(-32));
    }
}
