//! The commands and their flags.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::input::{Named, Node, Place, Value};
use crate::request::{ChartStyle, Engine, Format};
use crate::scenario::Overrides;

const EXAMPLES: &str = "\
Examples:
  tohit try flat attacker.hit_chance=25% --luck independent,entropy,prd
  tohit new poe > ranger.toml
  tohit run ranger.toml --open
  tohit diff results/ranger ranger.toml --set defender.evasion=8000
  tohit explain ranger.toml --case 1
  tohit solve ranger.toml --vary defender.evasion=0..100000 --until \"hit_rate <= 25%\"
  tohit tune tournament.toml --vary \"unit.*.health=±40%\"
  tohit fit my-attacks.txt --chance 70%

Exit status: 0 done; 1 a target was missed, solve or tune found nothing, or diff --check found a change;
2 bad input; 3 anything else.";

/// Plays millions of attacks under a game's rules, with the exact answer beside each simulated one
#[derive(Parser)]
#[command(name = "tohit", version, after_help = EXAMPLES, max_term_width = 100)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Simulate and solve every case of a scenario, and write the results
    #[command(after_help = "Examples:\n  tohit run ranger.toml --open\n  \
        tohit run ranger.toml --set defender.evasion=8000 --fights 1e6 --out -")]
    Run {
        /// A scenario file, or - for standard input; `tohit new` prints one
        scenario: PathBuf,
        #[command(flatten)]
        changes: ChangeFlags,
        #[command(flatten)]
        flags: RunFlags,
        /// Run again whenever the scenario, a script or a roster is saved, and print what moved
        #[arg(long, short, help_heading = "Running and writing")]
        watch: bool,
    },
    /// Show what moved between two scenarios or results folders
    #[command(after_help = "--set changes NEW alone. The other changes apply to each side that is a scenario.\n\n\
        Examples:\n  tohit diff results/ranger ranger.toml\n  \
        tohit diff ranger.toml ranger.toml --set defender.evasion=8000 --show hit_rate\n  \
        tohit diff baseline ranger.toml --format md --check")]
    Diff(DiffArguments),
    /// Run one matchup with no file; results are written only with --out
    #[command(after_help = "Examples:\n  tohit try flat attacker.hit_chance=25% --luck independent,entropy,prd\n  \
        tohit try dcss attacker.to_hit=20 defender.ev=10 edition=0.34")]
    Try {
        /// A ruleset (see `tohit rules`) or a .rhai script
        rules: String,
        /// The stats, such as attacker.hit_chance=25%
        #[arg(value_name = "KEY=VALUE")]
        stats: Vec<String>,
        #[command(flatten)]
        changes: ChangeFlags,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// List the rulesets and the kinds of luck, or the fields of one
    Rules {
        /// A ruleset, a kind of luck, `matchup` or `metrics`
        name: Option<String>,
    },
    /// Print a starter scenario, rule script or luck script
    #[command(after_help = "Examples:\n  tohit new poe > ranger.toml\n  tohit new battle > battle.toml\n  \
        tohit new script > my_game.rhai\n  tohit new luck > my_luck.rhai")]
    New {
        /// A ruleset, `battle`, `script` or `luck`
        rules: String,
    },
    /// Show how a case's odds come about, step by step
    Explain {
        /// A scenario file, or - for standard input
        scenario: PathBuf,
        /// The one case to explain, from 1
        #[arg(long, value_name = "N", value_parser = count)]
        case: Option<u64>,
        #[command(flatten)]
        changes: ChangeFlags,
    },
    /// Show one fight, attack by attack, or as many as --fights says
    Trace {
        /// A scenario file, or - for standard input
        scenario: PathBuf,
        /// The case to play, from 1
        #[arg(long, value_name = "N", value_parser = count, default_value = "1")]
        case: u64,
        #[command(flatten)]
        changes: ChangeFlags,
    },
    /// Write fights attack by attack, as CSV or Parquet: 100 of each case, or as many as --fights says
    #[command(after_help = "Examples:\n  tohit sample ranger.toml --case 1 --fights 1\n  \
        tohit sample ranger.toml --fights 1e5 --out attacks.parquet")]
    Sample(SampleArguments),
    /// Find the smallest value of a stat that meets a target
    #[command(after_help = "Example:\n  \
        tohit solve ranger.toml --vary defender.evasion=0..100000 --until \"hit_rate <= 25%\"")]
    Solve {
        /// A scenario file, or - for standard input
        scenario: PathBuf,
        /// A sweep key and its range, in steps of its last decimal, as in 1..9 or 1.0..9.0 (0.01% for a chance)
        #[arg(long, value_name = "KEY=FROM..TO")]
        vary: String,
        /// A target, such as "hit_rate <= 25%" or "45% <= win_chance <= 55% per unit"
        #[arg(long, value_name = "CONDITION")]
        until: String,
        /// A folder for solve.csv; - prints it instead
        #[arg(long, short, value_name = "DIR")]
        out: Option<PathBuf>,
        /// How many threads to use [default: one a core]
        #[arg(long, value_name = "N")]
        threads: Option<usize>,
        #[command(flatten)]
        changes: ChangeFlags,
    },
    /// Find the smallest change to some stats that makes every target of a scenario hold
    #[command(after_help = "Examples:\n  \
        tohit tune tournament.toml --vary \"unit.*.health=±40%\" --vary unit.Soldier.aim=3..9\n  \
        tohit tune tournament.toml --vary \"unit.*.damage=+-2\" --write")]
    Tune(TuneArguments),
    /// Say which luck made a log of real attacks, and how unlucky it was
    #[command(after_help = "Examples:\n  tohit fit my-attacks.txt --chance 70%\n  \
        tohit fit pulls.csv --hit 5 --luck \"independent,pity(bonus=?, after=60..80, cap=90)\" --out pulls\n  \
        tohit fit --tally 178/200 --chance 95%")]
    Fit(FitFlags),
    /// Print a completion script for your shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
#[command(next_help_heading = "Changes to the scenario")]
pub(super) struct ChangeFlags {
    /// Set a sweep key, such as defender.evasion=8000; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// The lucks to compare, such as independent,entropy
    #[arg(long, value_name = "A,B")]
    luck: Vec<String>,
    /// The seed of the random streams
    #[arg(long, value_name = "N", value_parser = count)]
    pub seed: Option<u64>,
    /// The fights of each case; 1e6 and 1_000_000 work too
    #[arg(long, value_name = "N", value_parser = count)]
    pub fights: Option<u64>,
    /// The attacks of each fight
    #[arg(long, value_name = "N", value_parser = count)]
    pub attacks: Option<u64>,
}

impl From<ChangeFlags> for Overrides {
    fn from(ChangeFlags { set, luck, seed, fights, attacks }: ChangeFlags) -> Self {
        Self { seed, fights, attacks, set, luck, ..Self::default() }
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Running and writing")]
pub(super) struct RunFlags {
    /// The folder for the results [default for run: results/NAME]; - prints the summary as CSV instead
    #[arg(long, short, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The metrics and measures to lead with, such as "dps,at_most(hits_per_fight, 2),damage_per_fight"
    #[arg(long, value_name = "A,B")]
    pub show: Vec<String>,
    /// Play until the 95% interval of the leading metric is this narrow on each side, such as 0.1%
    #[arg(long, value_name = "PERCENT", value_parser = precision)]
    pub precision: Option<f64>,
    /// The kinds of file to write [default: the scenario's `formats`, or csv,html,svg]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = one_of::<Format>())]
    pub format: Vec<Format>,
    /// The style of every chart; paper is compact, in 8 pt text, with its caption in a file beside it
    #[arg(long, ignore_case = true, value_parser = one_of::<ChartStyle>())]
    pub style: Option<ChartStyle>,
    /// auto is the fastest simulation, dice throws every die, and exact does not simulate [default: the scenario's, or auto]
    #[arg(long, ignore_case = true, value_parser = one_of::<Engine>())]
    pub engine: Option<Engine>,
    /// How many threads to use; the figures stay the same [default: one a core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Show the report in the browser
    #[arg(long)]
    pub open: bool,
    /// Print only warnings and errors
    #[arg(long, short)]
    pub quiet: bool,
}

impl RunFlags {
    pub fn with(&self, changes: ChangeFlags) -> Overrides {
        let Self { style, precision, engine, .. } = *self;
        Overrides { show: self.show.clone(), formats: self.format.clone(), style, precision, engine, ..changes.into() }
    }
}

#[derive(Args)]
pub(super) struct SampleArguments {
    /// A scenario file, or - for standard input
    pub scenario: PathBuf,
    /// The one case to play, from 1 [default: every case]
    #[arg(long, value_name = "N", value_parser = count)]
    pub case: Option<u64>,
    /// A .csv or .parquet file [default: CSV on standard output]
    #[arg(long, short, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// How many threads to use; the rows stay the same [default: one a core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Print no progress, and no word of the file
    #[arg(long, short)]
    pub quiet: bool,
    #[command(flatten)]
    pub changes: ChangeFlags,
}

#[derive(Args)]
pub(super) struct TuneArguments {
    /// A scenario file with targets under `expect`, or - for standard input
    pub scenario: PathBuf,
    /// A key and its range: FROM..TO, or ±40% or +-3 around its value; * is each row. May be repeated [default: the scenario's `vary`]
    #[arg(long, value_name = "KEY=RANGE")]
    pub vary: Vec<String>,
    /// Put the answer's values where the old ones stand, in the scenario and its CSV rosters
    #[arg(long)]
    pub write: bool,
    /// A folder for tune.csv and a report of what the changes move; - prints the changes as CSV instead
    #[arg(long, short, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Show that report in the browser
    #[arg(long)]
    pub open: bool,
    /// The most combinations of values to try [default: 2,000, and 500 for each stat]
    #[arg(long, value_name = "N", value_parser = count)]
    pub tries: Option<u64>,
    /// How many threads to use; the answer stays the same [default: one a core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    #[command(flatten)]
    pub changes: ChangeFlags,
}

#[derive(Args)]
pub(super) struct DiffArguments {
    /// A scenario, which is run, - for one on standard input, or a results folder
    pub old: PathBuf,
    /// Another of either kind
    pub new: PathBuf,
    /// The metrics to compare, such as "dps,at_most(hits_per_fight, 2)" [default: all of the summary]
    #[arg(long, value_name = "A,B")]
    pub show: Vec<String>,
    /// How to print the changes; md is a table for a pull request
    #[arg(long, default_value = "text", ignore_case = true)]
    pub format: Style,
    /// A folder for diff.csv and a report with charts; - prints the changes as CSV instead
    #[arg(long, short, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Exit with status 1 if a figure changed, or a case was added or removed
    #[arg(long)]
    pub check: bool,
    /// How to run a scenario; exact is the quickest [default: the scenario's, or auto]
    #[arg(long, ignore_case = true, value_parser = one_of::<Engine>())]
    pub engine: Option<Engine>,
    /// How many threads to use [default: one a core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Show the report in the browser
    #[arg(long)]
    pub open: bool,
    /// Print only warnings and errors
    #[arg(long, short)]
    pub quiet: bool,
    #[command(flatten)]
    pub changes: ChangeFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Style {
    Text,
    Md,
    Csv,
}

#[derive(Args)]
pub(super) struct FitFlags {
    /// Text such as HHMHM, where an empty line starts a new fight; or a table with the column `outcome`,
    /// and perhaps `chance` and `fight`
    #[arg(required_unless_present = "tally")]
    pub log: Option<PathBuf>,
    /// In place of a log, the hits in so many attacks, such as 178/200
    #[arg(long, value_name = "HITS/ATTACKS", conflicts_with = "log")]
    pub tally: Option<String>,
    /// What counts as a hit among other entries, such as 5, "legendary,mythic" or ">=11"
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    pub hit: Option<String>,
    /// The chance that the game showed, if the log does not say [default: estimated for each luck]
    #[arg(long, value_name = "CHANCE")]
    pub chance: Option<String>,
    /// The candidates, options and scripts included; an option such as after=60..80 or after=? is estimated
    /// [default: every kind that can apply, with any options]
    #[arg(long, value_name = "A,B")]
    pub luck: Vec<String>,
    /// The log began in the middle of play
    #[arg(long)]
    pub midway: bool,
    /// The chance that an entry was written down wrongly, such as 1%
    #[arg(long, value_name = "CHANCE")]
    pub errors: Option<String>,
    /// The header of a table's hits and misses [default: outcome]
    #[arg(long, value_name = "HEADER")]
    pub column: Option<String>,
    /// The header of its shown chances [default: chance, hit chance or the like]
    #[arg(long, value_name = "HEADER")]
    pub chance_column: Option<String>,
    /// The header of its fights [default: fight, battle, mission or the like]
    #[arg(long, value_name = "HEADER")]
    pub fight_column: Option<String>,
    /// The headers of the columns whose values each have a luck of their own, or none [default: player, banner or
    /// the like]
    #[arg(long, value_name = "A,B")]
    pub by: Vec<String>,
    /// The newest attack comes first [default: if a column of times shows it]
    #[arg(long, conflicts_with = "oldest_first")]
    pub newest_first: bool,
    /// The oldest attack comes first, whatever the times
    #[arg(long)]
    pub oldest_first: bool,
    /// Each line of the text is a fight
    #[arg(long, conflicts_with = "one_fight")]
    pub fight_per_line: bool,
    /// The whole log is one fight
    #[arg(long, conflicts_with_all = ["fight_column", "by"])]
    pub one_fight: bool,
    /// The sheet of a workbook [default: the first that has those columns]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// A folder for the tables, the chart and the report; - prints the fit table as CSV instead
    #[arg(long, short, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The kinds of file to write
    #[arg(long, value_delimiter = ',', default_value = "csv,html,svg", ignore_case = true,
        value_parser = one_of::<Format>())]
    pub format: Vec<Format>,
    /// Show the report in the browser
    #[arg(long)]
    pub open: bool,
}

fn count(text: &str) -> Result<u64, &'static str> {
    Node::new(text, &Place::Described(text.into()))
        .whole_number("")
        .map_err(|_| "give a whole number up to the limit of 9e18, such as 1000, 1_000_000 or 1e6")
}

fn precision(text: &str) -> Result<f64, &'static str> {
    let value = Value::typed(text);
    value.as_number_or_percent().ok_or("give a percent or a fraction, such as 0.1% or 0.001")
}

fn one_of<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::usual_names()).try_map(|name| T::named(&name, "", &Place::Described("".into())))
}
