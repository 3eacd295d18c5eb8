//! The exact chances of a die. Nothing here subtracts chances, so far tails keep their relative precision.

use super::die::{Pool, Recipe};
use super::{Die, Operator};
use crate::budget::Budget;

/// Each value that can come, rising, with its chance.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Distribution(pub Vec<(i64, f64)>);

/// The work of one value of a result. It is set high enough to bound memory too.
const PER_VALUE: usize = 100;
/// An exploding pool has no top. Values past it that are rarer than this count as the last value kept.
const NEGLIGIBLE: f64 = 1e-40;

impl Distribution {
    /// `None` if it would take more than the budget.
    pub fn of(die: &Die, budget: &mut Budget) -> Option<Self> {
        match &die.recipe {
            Recipe::Uniform => {
                budget.spend_times(faces(die) as u64, [PER_VALUE])?;
                Some(Self((die.low..=die.high).map(|value| (value, 1.0 / faces(die) as f64)).collect()))
            }
            Recipe::Sum { count: 2, sides } => Self::of(&(Die::d(*sides) + Die::d(*sides)), budget),
            Recipe::Sum { count, sides } => Self::of(&Die::d(*sides), budget)?.repeated(*count, 0.0, budget),
            Recipe::Successes(pool) => Self::one_of_pool(pool, budget)?.repeated(pool.count, NEGLIGIBLE, budget),
            Recipe::Combined(Operator::Add | Operator::Subtract, parts)
                if parts.0.recipe == Recipe::Uniform && parts.1.recipe == Recipe::Uniform =>
            {
                budget.spend_times(faces(die) as u64, [PER_VALUE])?;
                let (a, b) = (faces(&parts.0), faces(&parts.1));
                let ways = |value: i64| (value - die.low + 1).min(die.high - value + 1).min(a).min(b);
                Some(Self((die.low..=die.high).map(|value| (value, ways(value) as f64 / (a * b) as f64)).collect()))
            }
            Recipe::Combined(operator, parts) => {
                Self::of(&parts.0, budget)?.combine(*operator, &Self::of(&parts.1, budget)?, budget)
            }
        }
    }

    /// The chances that `a` is below `b`, and that it is at least `b`.
    pub fn compare(a: &Die, b: &Die, budget: &mut Budget) -> Option<[f64; 2]> {
        let mix = |over: Self, split: &dyn Fn(i64) -> [f64; 2]| {
            over.0.iter().fold([0.0; 2], |[below, rest], &(value, chance)| {
                let parts = split(value);
                [below + chance * parts[0], rest + chance * parts[1]]
            })
        };
        Some(match (&a.recipe, &b.recipe) {
            (Recipe::Uniform, Recipe::Uniform) => compare_uniform(a, b),
            (Recipe::Uniform, _) => mix(Self::of(b, budget)?, &|value| compare_uniform(a, &Die::fixed(value))),
            (_, Recipe::Uniform) => mix(Self::of(a, budget)?, &|value| compare_uniform(&Die::fixed(value), b)),
            _ => mix(Self::of(b, budget)?, &Self::of(a, budget)?.splitter()),
        })
    }

    /// Gives the chances of falling below a value and of reaching it.
    fn splitter(&self) -> impl Fn(i64) -> [f64; 2] {
        let running = |chances: &mut dyn Iterator<Item = &(i64, f64)>| {
            chances.fold(vec![0.0], |mut sums, (_, chance)| {
                sums.push(sums[sums.len() - 1] + chance);
                sums
            })
        };
        let (from_below, from_above) = (running(&mut self.0.iter()), running(&mut self.0.iter().rev()));
        move |value| {
            let below = self.0.partition_point(|(known, _)| *known < value);
            [from_below[below], from_above[self.0.len() - below]]
        }
    }

    /// Adds up the chances of equal values.
    pub fn gathered(chances: impl Iterator<Item = (i64, f64)>) -> Self {
        let mut chances: Vec<_> = chances.filter(|(_, chance)| *chance > 0.0).collect();
        chances.sort_by_key(|(value, _)| *value);
        Self(chances.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|one| one.1).sum())).collect())
    }

    fn combine(&self, operator: Operator, other: &Self, budget: &mut Budget) -> Option<Self> {
        if matches!(operator, Operator::Highest | Operator::Lowest) {
            budget.spend_product([self.0.len() + other.0.len(), PER_VALUE])?;
            // A value comes out on top of the other die's; ties go to the first die.
            let lowest = usize::from(operator == Operator::Lowest);
            let (first, second) = (self.splitter(), other.splitter());
            let by_first =
                self.0.iter().map(|&(value, chance)| (value, chance * second(value + 1 - lowest as i64)[lowest]));
            let by_second =
                other.0.iter().map(|&(value, chance)| (value, chance * first(value + lowest as i64)[lowest]));
            return Some(Self::gathered(by_first.chain(by_second)));
        }
        let pairs = self.0.iter().flat_map(|&(a, p)| other.0.iter().map(move |&(b, q)| (operator.apply(a, b), p * q)));
        let Die { low, high, .. } = self.span().combine(operator, other.span());
        let (span, count) = (high.abs_diff(low).saturating_add(1), self.0.len() as u64 * other.0.len() as u64);
        if span > count {
            budget.spend_times(count, [PER_VALUE])?;
            return Some(Self::gathered(pairs));
        }
        budget.spend_times(count, [3])?;
        budget.spend_times(span, [PER_VALUE / 10])?;
        let mut chances = vec![0.0; usize::try_from(span).ok()?];
        pairs.for_each(|(value, chance)| chances[(value - low) as usize] += chance);
        Some(Self((low..).zip(chances).filter(|(_, chance)| *chance > 0.0).collect()))
    }

    fn span(&self) -> Die {
        Die::uniform(self.0[0].0, self.0[self.0.len() - 1].0)
    }

    /// The sum of `count` throws, with top values rarer than `negligible` folded in.
    fn repeated(&self, count: u64, negligible: f64, budget: &mut Budget) -> Option<Self> {
        (0..count).try_fold(Self(vec![(0, 1.0)]), |total, _| {
            let mut total = total.combine(Operator::Add, self, budget)?;
            while let [.., (_, kept), (_, last)] = &mut total.0[..]
                && *last < negligible
            {
                *kept += *last;
                total.0.pop();
            }
            Some(total)
        })
    }

    /// The successes of one die and of those that it adds.
    fn one_of_pool(pool: &Pool, budget: &mut Budget) -> Option<Self> {
        let faces = |from: i64, to: i64| (to.min(pool.sides) - from.max(1) + 1).max(0) as f64;
        let (target, again) = (pool.target, pool.again);
        // A face that fails and adds a die changes nothing, so only the others count.
        let counts = [faces(1, target.min(again) - 1), faces(target, again - 1), faces(target.max(again), pool.sides)];
        let [fails, succeeds, explodes] = counts.map(|count| count / counts.iter().sum::<f64>());
        let (none, second_try) = if pool.rote { (fails * fails, 1.0 + fails) } else { (fails, 1.0) };
        let mut chances = vec![(0, none)];
        let mut reach = second_try;
        while reach > NEGLIGIBLE {
            budget.spend(PER_VALUE as u64)?;
            chances.push((chances.len() as i64, reach * (succeeds + explodes * fails)));
            reach *= explodes;
        }
        Some(Self::gathered(chances.into_iter()))
    }
}

fn faces(die: &Die) -> i64 {
    die.high - die.low + 1
}

/// Counts the pairs, so that the size of the dice does not matter.
fn compare_uniform(a: &Die, b: &Die) -> [f64; 2] {
    // The pairs of x up to `a_top` and y from `b_bottom` in which x is at least y form a triangle.
    let triangle = |a_top: i64, b_bottom: i64| {
        let edge = i128::from(a_top - b_bottom + 1).max(0);
        edge * (edge + 1) / 2
    };
    let reaching = triangle(a.high, b.low) - triangle(a.low - 1, b.low) - triangle(a.high, b.high + 1)
        + triangle(a.low - 1, b.high + 1);
    let pairs = i128::from(faces(a)) * i128::from(faces(b));
    [pairs - reaching, reaching].map(|count| count as f64 / pairs as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(die: &Die) -> Vec<(i64, f64)> {
        Distribution::of(die, &mut Budget(u64::MAX)).unwrap().0
    }

    fn small_dice() -> [Die; 5] {
        [Die::d(6), Die::uniform(-3, 4), Die::fixed(2), Die::sum(3, 4), Die::sum(2, 3)]
    }

    #[test]
    fn every_operator_matches_a_count_of_the_pairs() {
        use Operator::*;
        for (a, b) in small_dice().iter().flat_map(|a| small_dice().map(|b| (a.clone(), b))) {
            for operator in [Add, Subtract, Multiply, Divide, Highest, Lowest] {
                if operator == Divide && b.low <= 0 {
                    continue;
                }
                let pairs = of(&a)
                    .into_iter()
                    .flat_map(|(x, p)| of(&b).into_iter().map(move |(y, q)| (operator.apply(x, y), p * q)));
                let (naive, fast) = (Distribution::gathered(pairs).0, of(&a.clone().combine(operator, b.clone())));
                assert_eq!(naive.len(), fast.len(), "{a} {operator:?} {b}");
                assert!(
                    naive.iter().zip(&fast).all(|(x, y)| x.0 == y.0 && (x.1 - y.1).abs() < 1e-15),
                    "{a} {operator:?} {b}"
                );
            }
            let naive: f64 = of(&a)
                .iter()
                .flat_map(|(x, p)| of(&b).into_iter().filter(move |(y, _)| x >= y).map(move |(_, q)| p * q))
                .sum();
            let [below, reaching] = Distribution::compare(&a, &b, &mut Budget(u64::MAX)).unwrap();
            assert!((reaching - naive).abs() < 1e-14 && (below + reaching - 1.0).abs() < 1e-14, "{a} against {b}");
        }
    }

    #[test]
    fn comparing_huge_dice_costs_nothing() {
        let huge = Die::d(1_000_000_000_000);
        let [below, reaching] = Distribution::compare(&huge, &huge, &mut Budget(0)).unwrap();
        assert!((below - 0.4999999999995).abs() < 1e-15 && (reaching - 0.5000000000005).abs() < 1e-15);
    }

    #[test]
    fn a_ten_again_die_averages_a_third_of_a_success() {
        let mean: f64 =
            of(&Die::successes(6, 10, 8, 10, false)).iter().map(|(value, chance)| *value as f64 * chance).sum();
        assert!((mean - 2.0).abs() < 1e-12);
    }
}
