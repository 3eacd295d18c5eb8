//! A Monte Carlo hit-chance simulator, with the exact answer beside each simulated one.
//!
//! Load or build a [`Scenario`], [run](Scenario::run) it, read the [`Results`], and [write](Results::write) them.
//!
//! ```
//! use tohit::{Format, Metric, Overrides, RunOptions, Scenario};
//!
//! let text = r#"
//!     [[matchup]]
//!     rules = "flat"
//!     luck = ["independent", "entropy"]
//!     attacker = { hit_chance = "25%" }
//! "#;
//! let mut overrides = Overrides::default();
//! overrides.fights = Some(10_000);
//! let results = Scenario::parse(text, &overrides)?.run(&RunOptions::default())?;
//!
//! let four_in_a_row = |case: usize| results.cases[case].figure(Metric::HitStreakChance(4));
//! assert!((four_in_a_row(0).exact.unwrap() - 0.250916).abs() < 1e-6);
//! assert!((four_in_a_row(0).simulated.unwrap() - 0.25).abs() < 0.03);
//! assert_eq!(four_in_a_row(1).exact, Some(0.0));
//!
//! let folder = tempfile::tempdir()?;
//! results.write(folder.path(), &[Format::Csv, Format::Html])?;
//! assert!(folder.path().join("summary.csv").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]

// From the ground up: each module uses only those above it, and the plain data in the first group.
mod budget;
mod error;
mod figures;
mod input;
mod limits;
mod number;
mod outcome;

mod dice;

mod luck;
mod rules;

mod case;

mod machine;
mod scenario;

mod exact;
mod simulate;

mod run;

mod report;
mod tables;

mod output;

#[doc(hidden)]
pub mod cli;

pub use error::Error;
pub use figures::{
    AttackerRow, CaseFigures, DerivedRow, Details, DistributionRow, Engine, Figure, Format, Interval, Label, Measure,
    Metric, OutcomeRow, Results,
};
pub use outcome::Outcome;
pub use output::Written;
pub use run::{Progress, RunOptions};
pub use scenario::{Overrides, Scenario};
pub use tables::{Cells, Column, TableKind};
