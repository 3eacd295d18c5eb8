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
//! # #[cfg(feature = "system")] {
//! let folder = tempfile::tempdir()?;
//! results.write(folder.path(), &[Format::Csv, Format::Html])?;
//! assert!(folder.path().join("summary.csv").exists());
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Asking again and again
//!
//! A [`ScenarioBuilder`] makes a scenario in code. [`Scenario::evaluate`] works out only the metrics of a [`Query`], under
//! its settings, and with a [`Cache`] only for the cases that they change.
//!
//! ```
//! use tohit::{Cache, Engine, MatchupBuilder, Metric, Query, RunOptions, ScenarioBuilder};
//!
//! let matchup = MatchupBuilder::new("flat").attacker("hit_chance", "25%").luck("independent").luck("pity");
//! let scenario = ScenarioBuilder::default().set("attacks", 20).matchup(matchup).build()?;
//!
//! let (cache, mut options) = (Cache::default(), RunOptions::default());
//! (options.engine, options.cache) = (Engine::Exact, Some(&cache));
//! let drought = Metric::MissStreakChance(5);
//! for cap in [5, 6] {
//!     let cases = scenario.evaluate(&Query::new([drought]).set("luck.cap", cap), &options)?;
//!     assert_eq!(cases[1].figure(drought).exact == Some(0.0), cap == 5);
//! }
//! assert_eq!(cache.reused(), 1);
//! # Ok::<(), tohit::Error>(())
//! ```
//!
//! # Charts on a backend of your own
//!
//! Each chart of a [`Report`] has its SVG, and can also be [drawn](Drawing::draw_on) on any [`plotters`] backend.
//!
//! ```
//! use plotters::prelude::*;
//! use plotters_svg::SVGBackend;
//! use tohit::{Overrides, RunOptions, Scenario};
//!
//! let text = "fights = 100\n[[matchup]]\nrules = 'flat'\nluck = ['prd', 'entropy']\nattacker.hit_chance = '25%'";
//! let report = Scenario::parse(text, &Overrides::default())?.run(&RunOptions::default())?.report()?;
//!
//! let mut svg = String::new();
//! {
//!     let root = SVGBackend::with_string(&mut svg, (1200, 400)).into_drawing_area();
//!     for (chart, half) in report.charts.iter().zip(root.split_evenly((1, 2))) {
//!         chart.draw_on(&half)?;
//!     }
//!     root.present()?;
//! }
//! assert!(svg.contains("Sample fights") && svg.contains("The chance of a streak of hits"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Without an operating system
//!
//! With `default-features = false`, tohit touches no file, starts no thread, and builds for WebAssembly. Files come from
//! a [`MemoryLoader`], and results go out as [tables](Results::table) and a [report](Results::report). The `system`
//! feature adds folders, threads, Parquet, PNG and PDF, and `cli`, the default, adds the command.
//!
//! ```
//! use tohit::{MemoryLoader, Overrides, RunOptions, Scenario, TableKind};
//!
//! let files = MemoryLoader::default()
//!     .with("coin.toml", "fights = 100\n[[matchup]]\nrules = 'coin.rhai'")
//!     .with("coin.rhai", r#"fn attack(attacker, defender) { if chance(0.5) { "hit" } else { "miss" } }"#);
//! let results = Scenario::load_from(&files, "coin.toml", &Overrides::default())?.run(&RunOptions::default())?;
//!
//! assert_eq!(results.table(TableKind::Outcomes)[0].cells.len(), 2);
//! assert_eq!(results.report()?.findings[0].sentences[0], "Hit rate: 50.0%.");
//! # Ok::<(), tohit::Error>(())
//! ```
#![warn(missing_docs)]
// What only the command uses is checked in the build that has it.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// From the ground up: each module uses only those in the groups before its own, and a test holds them to it.
mod common;

mod input;
mod statistics;

mod model;

mod metric;
mod plan;

mod request;

mod sheet;

mod grid;
mod log;

mod dice;

mod rules;

mod function;
mod script;

mod luck;

mod case;

mod battle;
mod machine;

mod scenario;

mod catalogue;
mod exact;
mod simulate;

mod figures;

mod tables;

mod diff;
mod plot;

mod fit;
mod report;
mod run;

mod explain;
#[cfg(feature = "system")]
mod sample;
mod solve;

mod tune;

#[cfg(feature = "system")]
mod output;

#[cfg(feature = "system")]
mod disk;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use catalogue::{
    Catalogue, FieldEntry, KeyEntry, LuckEntry, MetricEntry, RulesetEntry, ScriptFunctionEntry, catalogue, starter,
};
pub use common::error::{Diagnostic, Error};
pub use common::source::Location;
pub use dice::Story;
pub use diff::{CasePlace, Change, Diff, OtherChange, Snapshot};
pub use explain::{AttackerSteps, BattleExplanation, Explanation, Told, Trace, TracedAttack};
pub use figures::{
    AttackerRow, CaseFigures, Details, DistributionRow, Figure, FigureRow, Fit, LuckFit, Missing, OutcomeRow, Results,
    Surprise, TargetCheck, UnitRow,
};
pub use fit::FitOptions;
pub use function::{Attack, RuleFunction};
pub use grid::{Grid, GridEdit};
#[cfg(feature = "system")]
pub use input::FolderLoader;
pub use input::{Loader, MemoryLoader, Takes};
pub use metric::{DerivedRow, Measure, Metric};
pub use model::battle::Ending;
pub use model::label::Label;
pub use model::outcome::Outcome;
#[cfg(feature = "system")]
pub use output::Written;
pub use plot::Drawing;
/// The version of plotters on whose backends a [`Drawing`] can be drawn.
pub use plotters;
/// The version of polars whose data frames the tables are.
#[cfg(feature = "system")]
pub use polars;
pub use report::{Brief, BriefColumn, Finding, Report};
pub use request::{ChartStyle, Engine, Format};
pub use run::{Cache, Part, Progress, Query, RunOptions};
#[cfg(feature = "system")]
pub use sample::{Sample, SampleOptions};
pub use scenario::{InputValue, MatchupBuilder, Overrides, Scenario, ScenarioBuilder};
/// The version of serde_json whose values an [`Attack`]'s stats and memory are.
pub use serde_json;
pub use solve::{Answer, Answers};
pub use statistics::interval::Interval;
#[cfg(feature = "system")]
pub use tables::frame::of as data_frame;
pub use tables::{Cells, Column, FitTable, Pivot, TableKind};
pub use tune::{EditedFile, Rewritten, StatChange, TuneOptions, TuneProgress, Tuning, VariableStat};
