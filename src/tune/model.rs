//! A cheap stand-in for the real figures near one point, in which each stat has a slope of its own on either side,
//! and the search for its best point by simulated annealing.

use std::ops::RangeInclusive;

use rand::RngExt;

use super::space::{Axis, Margins, Point, Score, shortfall, size_of};
use crate::dice::Rng;

pub(super) struct Model<'a> {
    axes: &'a [Axis],
    centre: Point,
    /// Where it is trusted.
    bounds: Vec<RangeInclusive<i64>>,
    /// For each axis, the margins that it moves, with their slopes below and above the centre.
    slopes: Vec<Vec<(usize, [f64; 2])>>,
    /// The last point that was really tried, at which the model is right.
    anchor: (Point, Margins),
}

/// The model is trusted this many times as far as its probes went.
const REACH: i64 = 2;
const MOVES_PER_AXIS: usize = 4_000;
const MOST_MOVES: usize = 400_000;
/// So often, the price of missing a target rises if it is missed, and falls if not.
const MOVES_PER_PRICE: usize = 20;

impl<'a> Model<'a> {
    /// The points to estimate for [`Self::new`]: the centre, and then one below and one above it along each axis.
    pub fn probes(axes: &[Axis], centre: &[i64], radii: &[i64]) -> Vec<Point> {
        let mut probes = vec![centre.to_vec(); 2 * axes.len() + 1];
        for (at, (axis, radius)) in axes.iter().zip(radii).enumerate() {
            probes[2 * at + 1][at] = axis.clamp(centre[at] - radius);
            probes[2 * at + 2][at] = axis.clamp(centre[at] + radius);
        }
        probes
    }

    /// `margins` are the centre's real ones.
    pub fn new(axes: &'a [Axis], probes: &[Point], estimates: &[Margins], margins: Margins) -> Self {
        let centre = probes[0].clone();
        let distance = |at: usize, side: usize| probes[2 * at + 1 + side][at] - centre[at];
        let slopes_of = |at: usize| {
            let slope = |margin: usize, side: usize| match distance(at, side) {
                0 => 0.0,
                distance => (estimates[2 * at + 1 + side][margin] - estimates[0][margin]) / distance as f64,
            };
            let all = (0..margins.len()).map(|margin| (margin, [slope(margin, 0), slope(margin, 1)]));
            all.filter(|(_, slopes)| *slopes != [0.0; 2]).collect()
        };
        let end = |at: usize, side: usize| axes[at].clamp(centre[at] + REACH * distance(at, side));
        let bounds = (0..axes.len()).map(|at| end(at, 0)..=end(at, 1)).collect();
        let slopes = (0..axes.len()).map(slopes_of).collect();
        Self { axes, bounds, slopes, anchor: (centre.clone(), margins), centre }
    }

    /// Makes it right at a point that was tried.
    pub fn correct(&mut self, point: Point, margins: Margins) {
        self.anchor = (point, margins);
    }

    /// The best point that is predicted to beat a score and is new, with `leeway` added to every margin.
    pub fn propose(
        &self,
        mut to_beat: Score,
        leeway: f64,
        is_new: impl Fn(&Point) -> bool,
        rng: &mut Rng,
    ) -> Option<Point> {
        let mut walk = PredictedPoint::new(self, leeway);
        let moves = (MOVES_PER_AXIS * self.axes.len()).min(MOST_MOVES);
        let widths =
            self.axes.iter().zip(&self.bounds).map(|(axis, own)| (own.end() - own.start()) as f64 / axis.width);
        let mut temperature = widths.fold(0.0, f64::max) / 8.0;
        let coldest = self.axes.iter().map(|axis| 0.1 / axis.width).fold(temperature, f64::min);
        let cooling = libm::pow(coldest / temperature, 1.0 / moves as f64);
        let mut best = None;
        for count in 1..=moves {
            let energy = walk.energy();
            // Two stats must often move together to stay within a narrow target.
            let first = walk.move_at_random(rng);
            let second = rng.random_bool(0.5).then(|| walk.move_at_random(rng));
            let score = Score::new(walk.shortfall, walk.size);
            if score < to_beat && is_new(&walk.point) {
                (to_beat, best) = (score, Some(walk.point.clone()));
            }
            if walk.energy() - energy > -temperature * libm::log(rng.random()) {
                second.into_iter().chain([first]).for_each(|(at, step)| walk.move_to(at, step));
            }
            if count % MOVES_PER_PRICE == 0 {
                walk.update_prices();
            }
            temperature *= cooling;
        }
        best
    }
}

/// A point of the model, with what is predicted there.
struct PredictedPoint<'a> {
    model: &'a Model<'a>,
    point: Point,
    margins: Margins,
    size: f64,
    shortfall: f64,
    /// The size that a unit of each margin's shortfall counts as, and the sum of all that.
    prices: Vec<f64>,
    penalty: f64,
}

impl<'a> PredictedPoint<'a> {
    fn new(model: &'a Model<'a>, leeway: f64) -> Self {
        let (point, margins) = (model.anchor.0.clone(), Vec::from_iter(model.anchor.1.iter().map(|own| own + leeway)));
        let (size, prices) = (size_of(model.axes, &point), vec![1.0; margins.len()]);
        let mut walk = Self { model, point, margins, size, shortfall: 0.0, prices, penalty: 0.0 };
        walk.update_prices();
        walk
    }

    fn energy(&self) -> f64 {
        self.size + self.penalty
    }

    fn update_prices(&mut self) {
        const RISE: f64 = 1.05;
        const FALL: f64 = 0.98;
        (self.shortfall, self.penalty) = (0.0, 0.0);
        for (price, margin) in self.prices.iter_mut().zip(&self.margins) {
            *price = (*price * if *margin < 0.0 { RISE } else { FALL }).clamp(0.05, 1e4);
            self.shortfall += shortfall(*margin);
            self.penalty += *price * shortfall(*margin);
        }
    }

    /// Short moves are as likely as long ones on a logarithmic scale. Gives the axis, and the step that it left.
    fn move_at_random(&mut self, rng: &mut Rng) -> (usize, i64) {
        let at = rng.random_range(0..self.point.len() as u32) as usize;
        let (bounds, from) = (&self.model.bounds[at], self.point[at]);
        let bits = rng.random_range(0..(bounds.end() - bounds.start()).max(2).ilog2());
        let length = rng.random_range(1..=1_i64 << bits) * if rng.random() { 1 } else { -1 };
        // The size has its corner at the present value, which a long move would seldom hit.
        let to = if from.signum() * (from + length).signum() < 0 { 0 } else { from + length };
        self.move_to(at, to.clamp(*bounds.start(), *bounds.end()));
        (at, from)
    }

    fn move_to(&mut self, at: usize, to: i64) {
        let (Model { axes, centre, slopes, .. }, from) = (self.model, self.point[at]);
        let below = (to.min(centre[at]) - from.min(centre[at])) as f64;
        let above = (to.max(centre[at]) - from.max(centre[at])) as f64;
        for (margin, slopes) in &slopes[at] {
            let before = shortfall(self.margins[*margin]);
            self.margins[*margin] += slopes[0] * below + slopes[1] * above;
            let change = shortfall(self.margins[*margin]) - before;
            self.shortfall += change;
            self.penalty += self.prices[*margin] * change;
        }
        self.size += axes[at].size(to) - axes[at].size(from);
        self.point[at] = to;
    }
}
