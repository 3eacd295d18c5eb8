//! The progress of a long run: a bar on a terminal, and a line now and then in a pipe or a log.

use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::terminal;
use crate::common::number::grouped;
use crate::run::Progress;

/// The bar clears itself when dropped.
pub(super) struct ProgressDisplay {
    bar: ProgressBar,
    lines_printed: AtomicU64,
    warned: Once,
}

impl ProgressDisplay {
    /// A run that is over sooner needs no bar.
    const DELAY: Duration = Duration::from_millis(400);

    pub fn new() -> Self {
        Self::with_template("{bar:30} {percent:>3}%  {msg}, {eta} left")
    }

    /// For work whose length is not known.
    pub fn without_end() -> Self {
        Self::with_template("{spinner} {wide_msg}")
    }

    fn with_template(template: &str) -> Self {
        let bar =
            ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr()).with_finish(ProgressFinish::AndClear);
        let style = ProgressStyle::with_template(template);
        let bar = bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar, lines_printed: 0.into(), warned: Once::new() }
    }

    /// Prints a run's first warning, without tearing the bar.
    pub fn warn_once(&self, warning: &str) {
        self.warned.call_once(|| self.bar.suspend(|| terminal::remark("notice", warning)));
    }

    pub fn show(&self, progress: Progress) {
        self.show_either(
            |elapsed| line(progress, elapsed),
            |bar, elapsed| {
                let (done, all) = work(progress);
                bar.update(|state| {
                    state.set_len(all);
                    state.set_pos(done);
                });
                bar.set_message(cases_and_rate(progress, elapsed));
            },
        );
    }

    pub fn show_text(&self, text: &str) {
        self.show_either(
            |_| text.to_owned(),
            |bar, _| {
                bar.set_message(text.to_owned());
                bar.tick();
            },
        );
    }

    fn show_either(&self, line: impl FnOnce(Duration) -> String, draw: impl FnOnce(&ProgressBar, Duration)) {
        let elapsed = self.bar.elapsed();
        if self.bar.is_hidden() {
            let due = lines_due(elapsed);
            if self.lines_printed.fetch_max(due, Relaxed) < due {
                terminal::remark("progress", &line(elapsed));
            }
        } else if elapsed >= Self::DELAY {
            draw(&self.bar, elapsed);
        }
    }
}

/// One after 10 seconds, and then one a minute.
fn lines_due(elapsed: Duration) -> u64 {
    (elapsed.as_secs() + 50) / 60
}

/// How much is done, and how much there is.
fn work(Progress { cases_done, cases, attacks_done, attacks }: Progress) -> (u64, u64) {
    if attacks > 0 { (attacks_done, attacks) } else { (cases_done as u64, cases as u64) }
}

fn cases_and_rate(progress: Progress, elapsed: Duration) -> String {
    let rate = work(progress).0 as f64 / elapsed.as_secs_f64();
    let rate = match progress.attacks {
        0 => format!("{} cases/s", grouped(rate.round())),
        _ if rate < 1e9 => format!("{:.1} million attacks/s", rate / 1e6),
        _ => format!("{:.1} billion attacks/s", rate / 1e9),
    };
    format!("{} of {} cases, {rate}", grouped(progress.cases_done), grouped(progress.cases))
}

fn line(progress: Progress, elapsed: Duration) -> String {
    let (done, all) = work(progress);
    let share = (done as f64 / all as f64).min(1.0);
    let left = Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 / share - 1.0));
    let left = left.map(|left| format!(", about {} left", HumanDuration(left))).unwrap_or_default();
    format!("{}%, {}{left}", (100.0 * share) as u32, cases_and_rate(progress, elapsed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pipe_hears_of_a_long_run_soon_and_then_seldom() {
        assert_eq!([9, 10, 69, 70, 600].map(Duration::from_secs).map(lines_due), [0, 1, 1, 2, 10]);
        let progress = Progress { cases_done: 0, cases: 2, attacks_done: 25_000_000, attacks: 100_000_000 };
        let after_ten_seconds = |progress| line(progress, Duration::from_secs(10));
        assert_eq!(after_ten_seconds(progress), "25%, 0 of 2 cases, 2.5 million attacks/s, about 30 seconds left");
        assert!(!after_ten_seconds(Progress { attacks_done: 0, ..progress }).contains("left"));
    }
}
