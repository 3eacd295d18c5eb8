//! How far `tune` has come.

/// How far tuning has come. Most searches end long before their last try.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TuneProgress {
    /// The combinations of values that were tried so far.
    pub tries: u64,
    /// The most that may be.
    pub most_tries: u64,
    /// How many targets the best so far misses.
    pub missed: usize,
}
