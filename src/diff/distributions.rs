//! What a case's distributions tell: metrics that its run did not name, and how its fights spread.

use super::measurement::{Measurement, Noise};
use super::record::Record;
use crate::figures::{DistributionRow, MeasureDistribution};
use crate::metric::{Measure, Metric, PerMeasure};
use crate::statistics::moments::{mean, variance};

/// The table leaves out each share below 1e-12, and rounds the rest. All that comes to less than this.
pub(super) const LEFT_OUT: f64 = 1e-9;

/// A case's rows of the distributions table.
#[derive(Default)]
pub(super) struct Distributions(pub PerMeasure<Vec<DistributionRow>>);

/// A sum with irregular weights, which any change of the shares moves.
pub(super) fn checksum(shares: impl Iterator<Item = (f64, f64)>) -> Measurement {
    Measurement::exact(shares.map(|(value, share)| share * libm::cos(value * value)).sum(), LEFT_OUT)
}

impl Distributions {
    /// Whether the values rise, and the counts and the shares add up. A table that was cut short or sorted would give
    /// wrong figures.
    pub fn are_intact(&self, fights: u64) -> bool {
        Measure::ALL.into_iter().zip(&self.0).all(|(measure, rows)| {
            let counts_fit = match rows.iter().filter_map(|row| row.count).reduce(u64::saturating_add) {
                Some(counted) if measure == Measure::AttacksToKill || measure.is_of_battles() => counted <= fights,
                Some(counted) if measure.is_of_fights() => counted == fights,
                _ => true,
            };
            let left_out = rows.last().and_then(|last| Some(last.at_least.exact? - last.share.exact?));
            counts_fit && left_out.is_none_or(|share| share < 1e-6) && rows.is_sorted_by(|a, b| a.value < b.value)
        })
    }

    /// A metric, in its canonical form, that the figures table lacks.
    pub fn measurement(&self, metric: Metric, case: &Record) -> Option<Measurement> {
        let to_kill = (metric == Metric::MeanAttacksToKill).then_some(Measure::AttacksToKill);
        let measure = metric.measure().or(to_kill)?;
        let rows = &self.0[measure as usize];
        // A defender who never dies has no row at all.
        let death = case.measurement(Metric::DeathChance).filter(|_| measure == Measure::AttacksToKill);
        let survivor = death.filter(|death| rows.is_empty() && death.value < LEFT_OUT);
        // The table stops at the fight's end.
        let attacks = case.attacks.unwrap_or(0);
        let looks_past_the_end = match metric {
            Metric::AtMost(Measure::AttacksToKill, value) => value > attacks,
            Metric::AtLeast(Measure::AttacksToKill, value) => value > attacks + 1,
            Metric::Sd(Measure::AttacksToKill) => true,
            _ => to_kill.is_some(),
        };
        let dead = rows.first().map(|row| row.at_least).unwrap_or_default();
        let is_covered = |dead: Option<f64>| !looks_past_the_end || dead == Some(1.0);

        let is_solved = rows.iter().any(|row| row.share.exact.is_some()) || survivor.is_some_and(Measurement::is_exact);
        if is_solved && is_covered(dead.exact) {
            return exact(metric, measure, rows);
        }
        let is_simulated = rows.iter().any(|row| row.count.is_some()) || survivor.is_some();
        let fights = (is_simulated && is_covered(dead.simulated)).then_some(case.fights);
        let estimate =
            MeasureDistribution { rows: rows.clone(), fights, ..MeasureDistribution::default() }.simulated(metric)?;
        Some(Measurement::simulated(metric, estimate.value, estimate.standard_error, case.fights))
    }

    /// Says how far off a single fight can be, and supplies the spread where no stored error does.
    pub fn refine(&self, metric: Metric, measurement: &mut Measurement, case: &Record) -> Option<()> {
        let (of, value) = (|measure: Measure| MeasureCounts::of(&self.0[measure as usize]), measurement.value);
        let has_error = matches!(measurement.noise, Noise::Mean { .. } | Noise::Deviation { .. });
        // A battle holds about as many streaks of a kind as it has hits, at most.
        let most_streaks = || match case.attacks {
            Some(attacks) => Some(attacks.div_ceil(2)),
            None => Some(self.0[Measure::HitsPerFight as usize].last()?.value + 1),
        };
        let (noise, span) = match metric.canonical() {
            Metric::Percentile(measure, share) => (of(measure)?.rank(case.fights, share, value), 0.0),
            Metric::Sd(measure) => of(measure).map(|own| ((!has_error).then(|| own.deviation()), own.span))?,
            Metric::MeanHitStreak => of(Measure::HitStreak)?.streaks(most_streaks()?),
            Metric::MeanMissStreak => of(Measure::MissStreak)?.streaks(most_streaks()?),
            Metric::HitRate => {
                let hits = of(Measure::HitsPerFight)?;
                let of_battle = if hits.mean > 0.0 { value / hits.mean } else { 1.0 };
                hits.mean(case.attacks.map_or(of_battle, |attacks| 1.0 / attacks as f64), has_error)
            }
            plain => match of(plain.mean_of()?) {
                Some(sample) => {
                    // Attackers may differ in speed, so that time varies more than attacks do.
                    let keeps_noise = has_error || plain == Metric::MeanSecondsToKill;
                    sample.mean(if sample.mean > 0.0 { value / sample.mean } else { 0.0 }, keeps_noise)
                }
                None if plain.mean_of() == Some(Measure::DamagePerFight) => {
                    const RARE_BLOW_OVER_MEAN: f64 = 10.0;
                    let hits = of(Measure::HitsPerFight)?.mean;
                    (None, if hits > 0.0 { RARE_BLOW_OVER_MEAN * value / hits } else { 0.0 })
                }
                None => return None,
            },
        };
        measurement.span = span;
        measurement.noise = noise.filter(|_| !measurement.is_exact())?;
        Some(())
    }

    /// The standard deviation of a measure.
    pub fn deviation(&self, measure: Measure) -> Option<Measurement> {
        let rows = &self.0[measure as usize];
        let sample = MeasureCounts::of(rows)?;
        let measurement = match variance(exact_shares(rows)) {
            Some(variance) => Measurement::exact(variance.sqrt(), LEFT_OUT.sqrt() * sample.span),
            None if measure.is_of_fights() => Measurement::new(sample.moment(2).sqrt(), sample.deviation()),
            None => return None,
        };
        Some(Measurement { span: sample.span, ..measurement })
    }

    pub fn checksum(&self, measure: Measure) -> Option<Measurement> {
        let shares = exact_shares(&self.0[measure as usize]).map(|(value, share)| (value as f64, share));
        shares.clone().next().map(|_| checksum(shares))
    }
}

fn exact_shares(rows: &[DistributionRow]) -> impl Iterator<Item = (u64, f64)> + Clone {
    rows.iter().filter_map(|row| Some((row.value, row.share.exact?)))
}

fn exact(metric: Metric, measure: Measure, rows: &[DistributionRow]) -> Option<Measurement> {
    let mut shares = exact_shares(rows);
    let below = |bound: u64| {
        shares.clone().take_while(|(value, _)| *value < bound).fold(0.0, |sum: f64, (_, share)| sum + share).min(1.0)
    };
    let (value, slack) = match metric {
        Metric::AtMost(_, value) => (below(value.saturating_add(1)), LEFT_OUT),
        // The table's own sums leave out those who outlive the fight.
        Metric::AtLeast(_, value) if measure == Measure::AttacksToKill => (1.0 - below(value), LEFT_OUT),
        Metric::AtLeast(_, value) => match rows.iter().find(|row| row.value >= value) {
            Some(row) => (row.at_least.exact?, if row.value == value { 0.0 } else { LEFT_OUT }),
            None => (0.0, LEFT_OUT),
        },
        // The very highest value may be too rare for a row.
        Metric::Percentile(_, share) if share < 100 * Metric::PERCENT => {
            let (needed, mut so_far) = (f64::from(share) / f64::from(100 * Metric::PERCENT) - 1e-10, 0.0);
            shares.find_map(|(value, share)| {
                so_far += share;
                (so_far >= needed).then_some((value as f64, 0.0))
            })?
        }
        Metric::Mean(_) | Metric::MeanAttacksToKill => (mean(shares)?, LEFT_OUT * rows.last()?.value.max(1) as f64),
        Metric::Sd(_) => (variance(shares)?.sqrt(), LEFT_OUT.sqrt() * MeasureCounts::of(rows)?.span),
        _ => return None,
    };
    Some(Measurement::exact(value, slack))
}

/// The counts of one measure of one case.
struct MeasureCounts<'a> {
    rows: &'a [DistributionRow],
    count: f64,
    mean: f64,
    /// How far from the mean its furthest value lies.
    span: f64,
}

impl<'a> MeasureCounts<'a> {
    fn of(rows: &'a [DistributionRow]) -> Option<Self> {
        let weight =
            |row: &DistributionRow| Some((row.value, row.count.map(|count| count as f64).or(row.share.exact)?));
        let mean = mean(rows.iter().filter_map(weight))?;
        let span = (mean - rows.first()?.value as f64).max(rows.last()?.value as f64 - mean).max(1.0);
        Some(Self { rows, count: rows.iter().filter_map(|row| row.count).map(|count| count as f64).sum(), mean, span })
    }

    fn counts(&self) -> impl Iterator<Item = (f64, f64)> {
        self.rows.iter().filter_map(|row| Some((row.value as f64, row.count? as f64)))
    }

    fn moment(&self, power: i32) -> f64 {
        self.counts().map(|(value, count)| (value - self.mean).powi(power) * count).sum::<f64>() / self.count
    }

    /// The noise and the span of its mean times a scale.
    fn mean(&self, scale: f64, keeps_noise: bool) -> (Option<Noise>, f64) {
        let noise =
            (!keeps_noise).then(|| Noise::Mean { trials: self.count, variance: self.moment(2) * scale * scale });
        (noise, self.span * scale)
    }

    fn deviation(&self) -> Noise {
        Noise::Deviation { trials: self.count, variance: (self.moment(4) - self.moment(2).powi(2)).max(0.0) }
    }

    /// The streaks of a fight may all go together, so as many as fit in one count as a single trial.
    fn streaks(&self, most_in_a_fight: u64) -> (Option<Noise>, f64) {
        (Some(Noise::Mean { trials: self.count / most_in_a_fight as f64, variance: self.moment(2) }), self.span)
    }

    /// `None` for a percentile beyond its rows.
    fn rank(&self, fights: u64, share: u32, value: f64) -> Option<Noise> {
        let (fights, share) = (fights as f64, f64::from(share) / f64::from(100 * Metric::PERCENT));
        let up_to = self.counts().scan(0.0, |so_far, (value, count)| {
            *so_far += count;
            Some((value, *so_far / fights))
        });
        (value <= self.rows.last()?.value as f64).then(|| Noise::Rank { fights, share, up_to: up_to.collect() })
    }
}
