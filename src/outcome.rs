//! How an attack can end.

use std::fmt;

/// How an attack ends. [`Hit`](Self::Hit) and [`Crit`](Self::Crit) land; the others do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// An ordinary hit.
    Hit,
    /// A critical hit.
    Crit,
    /// The attacker missed.
    Miss,
    /// The defender evaded.
    Evade,
    /// The defender dodged.
    Dodge,
    /// The defender blocked.
    Block,
    /// The defender parried.
    Parry,
    /// The attacker failed dramatically.
    Fumble,
}

/// A value for each outcome, indexed by `outcome as usize`.
pub(crate) type PerOutcome<T> = [T; Outcome::ALL.len()];

impl Outcome {
    pub(crate) const ALL: [Self; 8] =
        [Self::Hit, Self::Crit, Self::Miss, Self::Evade, Self::Dodge, Self::Block, Self::Parry, Self::Fumble];

    /// Whether the attack counts towards the hit rate.
    pub fn lands(self) -> bool {
        matches!(self, Self::Hit | Self::Crit)
    }

    /// The name that tables and rule scripts use, such as `"evade"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hit => "hit",
            Self::Crit => "crit",
            Self::Miss => "miss",
            Self::Evade => "evade",
            Self::Dodge => "dodge",
            Self::Block => "block",
            Self::Parry => "parry",
            Self::Fumble => "fumble",
        }
    }

    pub(crate) fn hit_if(landed: bool) -> Self {
        if landed { Self::Hit } else { Self::Miss }
    }

    /// Which kind of streak the outcome extends: [`MISSES`] or [`HITS`].
    pub(crate) fn side(self) -> usize {
        usize::from(self.lands())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Indexes whatever is kept for each side: the attacks that do not land.
pub(crate) const MISSES: usize = 0;
/// Indexes whatever is kept for each side: the attacks that land.
pub(crate) const HITS: usize = 1;
