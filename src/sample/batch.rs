//! Some of a sample's attacks, and their columns.

use std::sync::Arc;

use crate::model::label::SweepColumn;
use crate::model::outcome::Outcome;
use crate::model::side::{PerSide, Side};
use crate::tables::coded::CodedColumn;
use crate::tables::{CaseLabels, Cells, case_columns};

#[derive(Default)]
pub(super) struct SampleBatch {
    /// Those that have rows in it.
    pub cases: Vec<SampledCase>,
    /// The place among them of each row's.
    pub owners: Vec<u32>,
    pub rows: Vec<AttackRow>,
}

pub(super) struct SampledCase {
    pub labels: CaseLabels,
    /// What each unit of each side is called.
    pub units: PerSide<Vec<Arc<str>>>,
}

pub(super) struct AttackRow {
    pub fight: u64,
    /// Only a battle has one.
    pub round: Option<u64>,
    pub side: Side,
    /// Its place in the fight, from 1.
    pub attack: u64,
    /// Each one's place on its own side, from 0.
    pub attacker: usize,
    pub target: usize,
    pub chance: Option<f64>,
    pub passed: bool,
    pub outcome: Outcome,
    pub damage: Option<i64>,
    pub health_left: Option<i64>,
    pub luck_state: Option<f64>,
}

/// What the columns depend on, which must be the same for all batches.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    pub has_battle: bool,
    /// Its state need not be whole.
    pub has_luck_script: bool,
}

impl SampleBatch {
    pub fn columns(&self, sweep: &[SweepColumn], layout: Layout) -> Vec<CodedColumn> {
        let labels = Vec::from_iter(self.cases.iter().map(|case| case.labels.clone()));
        let owners = Arc::new(self.owners.clone());
        let of_cases = case_columns(sweep, &labels, Vec::from_iter(0..labels.len()));
        let mut columns = Vec::from_iter(of_cases.into_iter().map(|own| CodedColumn::Values(own, owners.clone())));
        let rows = || self.rows.iter();
        columns.push(CodedColumn::whole("fight", rows().map(|row| Some(row.fight as i64))));
        if layout.has_battle {
            columns.push(CodedColumn::whole("round", rows().map(|row| Some(row.round? as i64))));
            columns.push(CodedColumn::new("side", rows().map(|row| row.round.map(|_| row.side as usize)), |sides| {
                Cells::Text(sides.into_iter().map(|side| Some(Side::BOTH[side?].name().into())).collect())
            }));
        }
        columns.extend([
            CodedColumn::whole("attack", rows().map(|row| Some(row.attack as i64))),
            self.units("attacker", |row| (row.side, row.attacker)),
            self.units("target", |row| (row.side.other(), row.target)),
            CodedColumn::decimal("chance", rows().map(|row| row.chance)),
            CodedColumn::Flags("passed", rows().map(|row| row.passed).collect()),
            CodedColumn::new("outcome", rows().map(|row| row.outcome), |outcomes| {
                Cells::Text(outcomes.into_iter().map(|outcome| Some(outcome.name().into())).collect())
            }),
            CodedColumn::Flags("landed", rows().map(|row| row.outcome.lands()).collect()),
            CodedColumn::whole("damage", rows().map(|row| row.damage)),
            CodedColumn::whole("health_left", rows().map(|row| row.health_left)),
            match layout.has_luck_script {
                true => CodedColumn::decimal("luck_state", rows().map(|row| row.luck_state)),
                false => CodedColumn::whole("luck_state", rows().map(|row| Some(row.luck_state? as i64))),
            },
        ]);
        columns
    }

    fn units(&self, name: &str, unit: impl Fn(&AttackRow) -> (Side, usize)) -> CodedColumn {
        let key = |(owner, row): (&u32, &AttackRow)| {
            let (side, place) = unit(row);
            (*owner as usize, side as usize, place)
        };
        let called = |(owner, side, place): (usize, usize, usize)| Some(self.cases[owner].units[side][place].clone());
        CodedColumn::new(name, self.owners.iter().zip(&self.rows).map(key), |units| {
            Cells::Text(units.into_iter().map(called).collect())
        })
    }
}
