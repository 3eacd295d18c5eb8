//! The rows of a roster whose cases cannot be built, or on which the rule fails.

use std::collections::BTreeMap;

use super::files::Files;
use super::matchup::Matchup;
use super::roster::Roster;
use super::setting::{Setting, SweepValue};
use crate::battle::{Battle, BuiltCase, CallCache, PlayMethod, Player};
use crate::case::{AttackResolver, Case};
use crate::common::error::{Error, Result};
use crate::common::number::{counted, grouped};
use crate::common::parallel::with_deep_stack;
use crate::dice::{Halt, RealDice};
use crate::input::Place;
use crate::machine::Machine;
use crate::request::SkippedRow;

/// An error lists so many rows.
const MOST_LISTED: usize = 50;
/// A run that is going to stop looks no further than so many failed cases.
const MOST_FAILURES: usize = 2_000;

/// Takes the bad rows out of each roster that asks for it.
pub(super) fn skip(matchup: &mut Matchup, files: &mut Files<'_>) -> Result<()> {
    if !matchup.sweep.rosters().any(|(_, roster)| roster.options.skips_bad_rows) {
        return Ok(());
    }
    let blamed = with_deep_stack(|| {
        let failures = CaseFailures::of(matchup, usize::MAX);
        let blamed = failures.blame()?;
        if let Some(error) = failures.refusal(&blamed) {
            return Err(error);
        }
        for bad in blamed.iter().filter_map(|(&(axis, row), &index)| failures.bad_row(axis, row, index)) {
            files.skip(format!("left out of \"{}\": {}", matchup.name, bad.line()), bad.record(&matchup.name));
        }
        Ok(blamed)
    })?;
    matchup.retain_rows(|axis, row| !blamed.contains_key(&(axis, row)));
    Ok(())
}

/// The error that lists a matchup's bad rows, if it has any.
pub(super) fn refusal(matchup: &Matchup) -> Option<Error> {
    matchup.sweep.rosters().next()?;
    with_deep_stack(|| {
        let failures = CaseFailures::of(matchup, MOST_FAILURES);
        failures.blame().map_or_else(Some, |blamed| failures.refusal(&blamed))
    })
}

/// Builds a case, and tries every path through its script. The seed is fixed, so that none changes which rows are bad.
fn try_case(matchup: &Matchup, index: usize, change: Option<&Setting>) -> Result<()> {
    let case = matchup.case(index, 0, change.cloned().as_slice())?;
    let try_paths = |case: &Case| match Machine::of(case) {
        Ok(_) => Ok(()),
        Err(Halt::Failed(error)) => Err(error),
        Err(_) => sample(case),
    };
    let played = match &case {
        _ if matchup.game.ruleset().is_some() => Ok(()),
        BuiltCase::OneWay(case) => try_paths(case),
        BuiltCase::Battle(Battle { directions: Some(cases), .. }) => cases.iter().try_for_each(try_paths),
        BuiltCase::Battle(battle) => sample_battles(battle),
    };
    played.map_err(|error| matchup.in_case(index, error))
}

/// Real dice, for a script with too many paths to try.
fn sample(case: &Case) -> Result<()> {
    const ATTACKS: u64 = 1_000;
    let (mut resolver, mut dice) = (AttackResolver::live(case), RealDice(case.streams.samples()));
    let attacks = case.attacks.min(ATTACKS);
    let played = (0..ATTACKS / attacks).try_for_each(|_| {
        let mut state = resolver.start(&mut dice)?;
        (0..attacks).try_for_each(|_| resolver.outcome(&mut state, &mut dice).map(drop))
    });
    played.map_err(|halt| resolver.refusal(halt))
}

/// A few battles, with every path of each call that they make.
fn sample_battles(battle: &Battle) -> Result<()> {
    const STEPS: usize = 1_000;
    let mut player = Player::new(battle, PlayMethod::Cached, CallCache::new(battle));
    let mut dice = RealDice(battle.streams.samples());
    for _ in 0..STEPS {
        match player.step(battle, &mut dice, &mut ()) {
            Err(Halt::Failed(error)) => return Err(error),
            Err(_) => break,
            Ok(()) if player.state.is_over() => player.restart(),
            Ok(()) => {}
        }
    }
    Ok(())
}

/// For each bad row, by its axis and its place there, the case that shows its own fault best.
type BadRowCases = BTreeMap<(usize, usize), usize>;

/// Which cases of a matchup fail.
struct CaseFailures<'a> {
    matchup: &'a Matchup,
    failed: Vec<usize>,
    /// For each value of each axis, and last for each luck.
    counts: Vec<Vec<FailureCount>>,
    is_complete: bool,
    /// For each axis, some rows that have a case that works.
    working: Vec<Vec<&'a SweepValue>>,
}

#[derive(Clone, Copy, Default)]
struct FailureCount {
    tried: usize,
    failed: usize,
}

impl FailureCount {
    fn share(self) -> f64 {
        self.failed as f64 / self.tried as f64
    }
}

impl<'a> CaseFailures<'a> {
    fn of(matchup: &'a Matchup, most_failures: usize) -> Self {
        const WORKING_ROWS: usize = 100;
        let mut counts = Vec::from_iter(matchup.shape().map(|length| vec![FailureCount::default(); length]));
        let (mut failed, mut cases) = (Vec::new(), matchup.cases.clone());
        while failed.len() < most_failures
            && let Some(index) = cases.next()
        {
            let fails = try_case(matchup, index, None).is_err();
            failed.extend(fails.then_some(index));
            for (axis, position) in counts.iter_mut().zip(matchup.positions(index)) {
                axis[position].tried += 1;
                axis[position].failed += usize::from(fails);
            }
        }
        let working = matchup.sweep.axes().zip(&counts).map(|(rows, counts)| {
            let rows = rows.iter().zip(counts).filter(|(_, count)| count.failed < count.tried);
            rows.map(|(row, _)| row).take(WORKING_ROWS).collect()
        });
        Self { matchup, working: working.collect(), failed, counts, is_complete: cases.is_empty() }
    }

    fn all_fail(&self) -> bool {
        self.working.iter().any(Vec::is_empty)
    }

    /// Lays each failed case on the one of its rows that fails most often. It is an error if no row is to blame.
    fn blame(&self) -> Result<BadRowCases> {
        let mut blamed = BTreeMap::<_, (f64, usize)>::new();
        for &index in &self.failed {
            let positions = Vec::from_iter(self.matchup.positions(index));
            let count = |axis: usize| self.counts[axis][positions[axis]];
            let rosters = Vec::from_iter(self.matchup.sweep.rosters().map(|(axis, _)| axis));
            // A swept value or a luck with which every row fails is at fault itself.
            let always_fails = |axis: usize| !rosters.contains(&axis) && count(axis).share() == 1.0;
            let worst = rosters.iter().map(|axis| count(*axis).share()).fold(0.0, f64::max);
            if worst < 1.0 && (0..positions.len()).any(always_fails) {
                try_case(self.matchup, index, None)?;
            }
            let rank = |axis: &usize| (!self.row(*axis, positions[*axis]).faults.is_empty(), count(*axis).failed);
            let Some(axis) = rosters.iter().copied().filter(|axis| count(*axis).share() == worst).max_by_key(rank)
            else {
                continue;
            };
            let failure_share: f64 = (0..positions.len()).map(|axis| count(axis).share()).sum();
            let best = blamed.entry((axis, positions[axis])).or_insert((failure_share, index));
            if failure_share < best.0 {
                *best = (failure_share, index);
            }
        }
        Ok(blamed.into_iter().map(|(row, (_, index))| (row, index)).collect())
    }

    fn row(&self, axis: usize, row: usize) -> &'a SweepValue {
        &self.matchup.sweep.axes().nth(axis).unwrap_or_default()[row]
    }

    fn bad_row(&self, axis: usize, row: usize, index: usize) -> Option<BadRow<'a>> {
        let (_, roster) = self.matchup.sweep.rosters().find(|(own, _)| *own == axis)?;
        let (row, error) = (self.row(axis, row), try_case(self.matchup, index, None).err()?);
        let mut bad = BadRow { roster, row, cell: None, error };
        bad.cell = bad.own_cell().or_else(|| self.faulty_cell(&bad, &self.working[axis], index));
        Some(bad)
    }

    /// A script's error points into the script. The cell at fault is the one that a working row's value would mend.
    fn faulty_cell(&self, bad: &BadRow<'_>, working: &[&SweepValue], index: usize) -> Option<Place> {
        let mut replacements = Vec::<&Setting>::new();
        for setting in working.iter().flat_map(|row| &row.settings) {
            replacements
                .extend(replacements.iter().all(|replacement| replacement.key != setting.key).then_some(setting));
        }
        let tried = Vec::from_iter(
            replacements.iter().map(|replacement| (&replacement.key, try_case(self.matchup, index, Some(replacement)))),
        );
        let mends = tried.iter().find(|(_, result)| result.is_ok());
        // With two bad cells, mending one only brings up the other.
        let changes = || {
            tried.iter().find(|(_, result)| result.as_ref().is_err_and(|error| error.message() != bad.error.message()))
        };
        let own = || bad.row.settings.iter().map(|setting| &setting.key);
        let unique = || {
            own()
                .find(|key| !replacements.is_empty() && replacements.iter().all(|replacement| replacement.key != **key))
        };
        let key = mends.or_else(changes).map(|(key, _)| *key).or_else(unique)?;
        bad.roster.cell(bad.row.origin.as_ref()?.row, key)
    }

    /// The error for the rows that cannot be skipped.
    fn refusal(&self, blamed: &BadRowCases) -> Option<Error> {
        let rosters = || self.matchup.sweep.rosters();
        let is_emptied = |axis: usize| blamed.range((axis, 0)..(axis + 1, 0)).count() == self.counts[axis].len();
        let stops = Vec::from_iter(
            rosters()
                .filter(|(axis, roster)| !roster.options.skips_bad_rows || is_emptied(*axis))
                .map(|(axis, _)| axis),
        );
        let stopping = blamed.iter().filter(|((axis, _), _)| stops.contains(axis));
        let listed =
            stopping.clone().take(MOST_LISTED).filter_map(|(&(axis, row), &index)| self.bad_row(axis, row, index));
        let (listed, count) = (Vec::from_iter(listed), stopping.count());
        let first = listed.first()?;

        let mut error = first.error.clone();
        let alike = listed.iter().filter(|bad| bad.error.message() == first.error.message()).count();
        let is_one_fault = self.all_fail() && alike * 10 >= listed.len() * 9;
        if !is_one_fault && (count > 1 || first.cell.is_some() && first.own_cell().is_none()) {
            let mut lines = Vec::from_iter(listed.iter().map(BadRow::line));
            lines.extend((count > listed.len()).then(|| format!("and {} more", grouped(count - listed.len()))));
            let at_least = if self.is_complete { "" } else { "at least " };
            error = error.note(format!("{at_least}{}:\n{}", counted(count as u64, "bad row"), lines.join("\n")));
        }
        if listed.iter().any(|bad| bad.row.faults.is_empty() && (self.all_fail() || bad.cell.is_none())) {
            error = rosters().filter_map(|(_, roster)| roster.left_out.as_ref()).fold(error, Error::note);
        }
        let is_same_column =
            |bad: &BadRow<'_>| std::ptr::eq(bad.roster, first.roster) && bad.column() == first.column();
        let column = first.column().filter(|_| listed.iter().all(is_same_column));
        let (own_axis, _) = rosters().find(|(_, roster)| std::ptr::eq(*roster, first.roster))?;
        let is_mostly_bad = count * 2 > self.counts[own_axis].len();
        error = error.more_help(column.and_then(|column| first.roster.column_advice(column, is_mostly_bad)));
        for (axis, roster) in rosters().filter(|(_, roster)| listed.iter().any(|bad| std::ptr::eq(bad.roster, *roster)))
        {
            let advice = roster.options.advice(&["bad_rows = \"skip\"".to_owned()]);
            error = match is_emptied(axis) {
                true => error.note(format!("every row of {} fails, so bad_rows = \"skip\" leaves none", roster.title)),
                false => error.more_help(Some(format!("to play the other rows of {}, {advice}", roster.title))),
            };
        }
        Some(error)
    }
}

struct BadRow<'a> {
    roster: &'a Roster,
    row: &'a SweepValue,
    cell: Option<Place>,
    error: Error,
}

impl BadRow<'_> {
    /// The cell that the error points at, if it is in this row.
    fn own_cell(&self) -> Option<Place> {
        let place = self.error.place()?;
        let settings = self.row.settings.iter().map(|setting| &setting.node.place);
        let mut own = settings.chain(self.row.faults.iter().filter_map(|fault| fault.error.place()));
        own.any(|own| own.to_string() == place.to_string()).then(|| place.clone())
    }

    fn column(&self) -> Option<usize> {
        self.roster.locator.column_at(self.row.origin.as_ref()?.row, self.cell.as_ref()?)
    }

    fn record(&self, matchup: &str) -> SkippedRow {
        SkippedRow {
            matchup: matchup.to_owned(),
            roster: self.roster.title.to_string(),
            row: self.row.origin.as_ref().map_or(0, |origin| origin.row + 1),
            column: self.column().map(|column| self.roster.locator.column_name(column)),
            name: self.row.label.to_string(),
            reason: self.error.message().to_owned(),
        }
    }

    /// `monsters.csv, row 4, column D (ogre): what is wrong`.
    fn line(&self) -> String {
        let SkippedRow { roster, row, column, name, reason, .. } = self.record("");
        let column = column.map(|column| format!(", column {column}")).unwrap_or_default();
        let name = if self.row.is_named { format!(" ({name})") } else { String::new() };
        format!("{roster}, row {row}{column}{name}: {reason}").replace('\n', " ")
    }
}
