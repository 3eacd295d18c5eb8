//! Charts with a row for each case: its hit rate, its outcomes, or some of its fights.

use super::axis::{Axis, Ends, Quantity, Unit};
use super::canvas::{Canvas, LABEL_GAP, MARGIN, Rect};
use super::frame::FOOT;
use super::pen::MARKER_RADIUS;
use super::style::{GRID, INK, Style, legible_on, mixed, outcome_colour};
use super::svg::Anchor;
use super::text::Font;
use super::{Panel, Provenance, items, legend};
use crate::figures::{Figure, Interval, OutcomeRow};
use crate::outcome::Outcome;
use crate::report::words::chance;

pub(in crate::report) struct CaseRow<T> {
    pub name: String,
    pub style: Style,
    pub content: T,
}

/// A hit rate, with the interval around the simulated one.
pub(in crate::report) type Rate = (Figure, Option<Interval>);
pub(in crate::report) type Mix = Vec<OutcomeRow>;
/// The opening attacks of some fights.
pub(in crate::report) type Strip = Vec<Vec<Outcome>>;

pub(super) fn rate_provenance(panels: &[Panel<CaseRow<Rate>>]) -> Provenance {
    Provenance::of(items(panels).map(|row| row.content.0))
}

pub(super) fn rates_key(panels: &[Panel<CaseRow<Rate>>]) -> String {
    match rate_provenance(panels) {
        Provenance::Simulated => "Simulated figures, with their 95% intervals.".into(),
        provenance => provenance.key("Bars", "markers, numbers and 95% intervals"),
    }
}

pub(super) fn rates(canvas: &mut Canvas, panels: &[Panel<CaseRow<Rate>>]) {
    let number = |(rate, _): &Rate| rate.simulated.or(rate.exact).map_or("not known".into(), |rate| chance(rate, 2));
    let range = |(_, interval): &Rate| interval.map(interval_text);
    let small = Font { size: 10.0, ..Font::CAPTION };
    let rates = items(panels).map(|row| &row.content);
    let numbers = Font::TICK.widest(rates.clone().map(number)).max(small.widest(rates.clone().filter_map(range)));
    let ends = rates.flat_map(|(rate, interval)| [rate.best(), interval.map(|interval| interval.high)]);
    let highest = ends.flatten().fold(0.0, f64::max);

    let right = canvas.width - MARGIN;
    let layout = RowLayout::new(canvas, panels, right - numbers - 2.0 * LABEL_GAP, ("Hit rate", highest));
    layout.draw(canvas, panels, |canvas, row, middle| {
        let (rate, interval) = row.content;
        let bar = |rate| Rect { left: layout.left, top: middle - 9.0, right: layout.at(rate), bottom: middle + 9.0 };
        canvas.rects(rate.best().map(|rate| (bar(rate), row.style.tint())));
        if let (Some(rate), Some(Interval { low, high })) = (rate.simulated, interval) {
            let [low, high] = [low, high].map(|end| layout.at(end));
            if high - low > 2.0 * MARKER_RADIUS {
                let cap = |x| [(x, middle), (x, middle - 4.0), (x, middle + 4.0), (x, middle)];
                canvas.path(&[cap(low), cap(high)].concat(), INK, 1.0, &[]);
            }
            canvas.marker(row.style, (layout.at(rate), middle), MARKER_RADIUS + 0.6, false);
        }
        let raised = if interval.is_some() { 6.0 } else { 0.0 };
        canvas.text(&number(&row.content), (right, middle - raised), Font::TICK, Anchor::Right);
        if let Some(range) = range(&row.content) {
            canvas.text(&range, (right, middle + 7.0), small, Anchor::Right);
        }
    });
}

/// With enough decimals to tell its ends apart.
fn interval_text(Interval { low, high }: Interval) -> String {
    let decimals = (2..6).find(|&decimals| chance(low, decimals) != chance(high, decimals)).unwrap_or(6);
    format!("{} to {}", chance(low, decimals), chance(high, decimals))
}

pub(super) fn mix_provenance(panels: &[Panel<CaseRow<Mix>>]) -> Provenance {
    Provenance::of(items(panels).flat_map(|row| &row.content).map(|outcome| outcome.share))
}

pub(super) fn mixes_key(panels: &[Panel<CaseRow<Mix>>]) -> String {
    mix_provenance(panels).key("Thick bars", "thin bars")
}

pub(super) fn mixes(canvas: &mut Canvas, panels: &[Panel<CaseRow<Mix>>]) {
    let occurs = |outcome: &Outcome| items(panels).flat_map(|row| &row.content).any(|row| row.outcome == *outcome);
    let outcomes = Outcome::listed().into_iter().filter(occurs);
    legend::draw(canvas, &Vec::from_iter(outcomes.map(|it| (it.name(), outcome_colour(it)))), legend::swatch);

    let twice = matches!(mix_provenance(panels), Provenance::Both | Provenance::PartlyExact);
    let layout = &RowLayout::new(canvas, panels, canvas.width - MARGIN - 12.0, ("Share of attacks", 1.0));
    layout.draw(canvas, panels, |canvas, row, middle| {
        let stack = |share: fn(Figure) -> Option<f64>, top: f64, bottom: f64| {
            row.content.iter().scan(0.0, move |sum, part| {
                let (left, share) = (layout.at(*sum), share(part.share)?);
                *sum += share;
                Some((Rect { left, top, right: layout.at(*sum), bottom }, part.outcome, share))
            })
        };
        let thick = stack(Figure::best, middle - 12.0, middle + 7.0);
        let thin = stack(|share| share.simulated, middle + 8.5, middle + 12.5).filter(|_| twice);
        canvas.rects(thick.clone().chain(thin).map(|(rect, outcome, _)| (rect, outcome_colour(outcome))));
        for (rect, outcome, share) in thick {
            let font = Font { size: 11.0, bold: false, colour: legible_on(outcome_colour(outcome)) };
            let labels = [format!("{outcome} {}", chance(share, 1)), chance(share, 1)];
            if let Some(label) = labels.iter().find(|label| font.width(label) + 4.0 <= rect.width()) {
                canvas.text(label, rect.centre(), font, Anchor::Centre);
            }
        }
    });
}

/// Named rows above an axis of percents.
struct RowLayout {
    left: f64,
    right: f64,
    title: &'static str,
    axis: Axis,
}

impl RowLayout {
    fn new<T>(
        canvas: &Canvas,
        panels: &[Panel<CaseRow<T>>],
        right: f64,
        (title, highest): (&'static str, f64),
    ) -> Self {
        let names = Font::TICK.widest(items(panels).map(|row| &row.name)).min(canvas.room() * 0.36);
        let left = MARGIN + names + LABEL_GAP;
        let axis = Quantity::linear(title, Unit::Chance).axis_across((0.0, highest), right - left, Ends::AtTicks);
        Self { left, right, title, axis }
    }

    fn at(&self, share: f64) -> f64 {
        self.left + self.axis.fraction(share) * (self.right - self.left)
    }

    /// `content` draws a row around the height it is given.
    fn draw<T>(
        &self,
        canvas: &mut Canvas,
        panels: &[Panel<CaseRow<T>>],
        content: impl Fn(&mut Canvas, &CaseRow<T>, f64),
    ) {
        let font = Font::TICK;
        for panel in panels {
            canvas.paragraph(&panel.title, Font::HEADING, 2);
            for row in &panel.items {
                let name = font.wrapped(&row.name, self.left - MARGIN - LABEL_GAP, 3);
                let name_height = name.len() as f64 * font.line_height();
                let (top, height) = (canvas.top, name_height.max(26.0) + 6.0);
                canvas.lines(&name, (self.left - LABEL_GAP, top + (height - name_height) / 2.0), font, Anchor::Right);
                content(canvas, row, top + height / 2.0);
                canvas.top += height;
            }
            canvas.top += 4.0;
        }
        axis_below(canvas, (self.left, self.right), &self.axis, self.title);
    }
}

pub(super) fn axis_below(canvas: &mut Canvas, (left, right): (f64, f64), axis: &Axis, title: &str) {
    canvas.axes(Rect { left, top: canvas.top - 1.0, right, bottom: canvas.top }, axis, None, false);
    canvas.lines(&[title.into()], (left.midpoint(right), canvas.top + FOOT), Font::LABEL, Anchor::Centre);
    canvas.top += FOOT + Font::LABEL.line_height();
}

pub(super) fn strips_key(panels: &[Panel<CaseRow<Strip>>]) -> String {
    let occurs = |outcome| items(panels).flat_map(|row| &row.content).any(|fight| fight.contains(&outcome));
    let shades = match [Outcome::Crit, Outcome::Graze].map(occurs) {
        [true, true] => ", darker for a crit, and paler for a graze",
        [true, false] => ", and darker for a crit",
        [false, true] => ", and paler for a graze",
        [false, false] => "",
    };
    format!("A row is a simulated fight. A cell is an attack, coloured if it lands{shades}.")
}

pub(super) fn strips(canvas: &mut Canvas, panels: &[Panel<CaseRow<Strip>>]) {
    const HEIGHT: f64 = 9.0;
    const GAP: f64 = 1.0;
    let attacks = items(panels).flat_map(|row| &row.content).map(Vec::len).max().unwrap_or(1) as f64;
    // Whole tenths of a pixel, as the sheet has, keep the cells in step with the dashes behind them.
    let pitch = ((canvas.room() - 6.0) / attacks * 10.0).floor().min(240.0) / 10.0;
    for panel in panels {
        canvas.paragraph(&panel.title, Font::HEADING, 2);
        for row in &panel.items {
            canvas.paragraph(&row.name, Font::LABEL, 2);
            canvas.top += 2.0;
            for fight in &row.content {
                let (top, middle) = (canvas.top, canvas.top + HEIGHT / 2.0);
                let ends = [(MARGIN, middle), (MARGIN + fight.len() as f64 * pitch, middle)];
                canvas.path(&ends, GRID, HEIGHT, &[pitch - GAP, GAP]);
                canvas.rects(fight.iter().enumerate().filter(|(_, outcome)| outcome.lands()).map(
                    |(attack, outcome)| {
                        let colour = match outcome {
                            Outcome::Crit => mixed(row.style.colour, INK, 0.75),
                            Outcome::Graze => row.style.tint(),
                            _ => row.style.colour,
                        };
                        let cell = Rect::new(MARGIN + attack as f64 * pitch, top, pitch - GAP, HEIGHT);
                        (cell, colour)
                    },
                ));
                canvas.top += HEIGHT + 3.0;
            }
            canvas.top += 5.0;
        }
    }
    let axis = Quantity::linear("", Unit::Whole).axis_across((0.5, attacks + 0.5), attacks * pitch, Ends::AtData);
    axis_below(canvas, (MARGIN, MARGIN + attacks * pitch - GAP), &axis, "Attack");
}
