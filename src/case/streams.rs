//! Where a case's random numbers come from.

use rand::{Rng as _, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::dice::Rng;

/// A family of random streams that depends on the seed and on the case's own labels, and on nothing else.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Streams(u64);

impl Streams {
    pub fn new<'a>(seed: u64, labels: impl IntoIterator<Item = &'a str>) -> Self {
        // The length keeps "ab", "c" apart from "a", "bc".
        let words = labels.into_iter().flat_map(|label| label.bytes().map(u64::from).chain([label.len() as u64 + 256]));
        Self(words.fold(mix(0, seed), mix))
    }

    /// Another family, which shares nothing with this one.
    pub fn apart(self) -> Self {
        Self(mix(!self.0, 0))
    }

    /// The stream of one block of fights.
    pub fn block(self, number: u64) -> Rng {
        Rng::seed_from_u64(mix(self.0, number))
    }

    /// The stream of the fights that are shown one by one: the trace, and the strip of samples.
    pub fn samples(self) -> Rng {
        self.block(u64::MAX)
    }
}

fn mix(state: u64, word: u64) -> u64 {
    SplitMix64::seed_from_u64(state ^ word).next_u64()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_seeds_and_labels_share_no_stream() {
        let families =
            [(42, ["ab", "c"]), (43, ["ab", "c"]), (42, ["a", "bc"])].map(|(seed, labels)| Streams::new(seed, labels));
        let firsts = families.iter().flat_map(|streams| (0..100).map(|block| streams.block(block).next_u64()));
        assert_eq!(firsts.collect::<std::collections::BTreeSet<_>>().len(), 300);
    }
}
