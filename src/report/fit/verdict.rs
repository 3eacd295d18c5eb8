//! The verdict on a log, for a player who knows no statistics.

use super::overview::estimate;
use crate::common::number::{counted, grouped, percent};
use crate::figures::words::{capitalised, spelled};
use crate::figures::{Fit, LuckFit, Misfit, OptionInterval, Surprise};
use crate::input::listed;

const PLAIN_DICE: &str = "independent";
/// The families that come as near to plain dice as one likes: with a large bag, or a limit that is seldom reached.
const LIKE_PLAIN_DICE: [&str; 3] = ["bag", "streakbreaker", "pity"];

impl Fit {
    /// Which luck fits and by how much, how unlucky the log is, and which lucks are ruled out: a sentence or two each.
    pub fn verdict(&self) -> Vec<String> {
        let ranked = self.ranked();
        let mut sentences = vec![match ranked.first() {
            None => format!("None of these lucks could have given this {}.", self.noun()),
            Some(best) if self.fits_badly => self.misfit(best),
            Some(_) => self.comparison(&ranked),
        }];
        sentences.extend(self.log.is_tally.then(|| {
            "A tally has no order, so it is judged by its number of hits alone: a log of each attack tells more."
                .to_owned()
        }));
        if let Some(best) = ranked.first() {
            // Of two that are one and the same, plain dice are the one that players know.
            let plain = ranked.iter().find(|luck| &*luck.luck == PLAIN_DICE);
            let best = plain.filter(|plain| self.are_indistinguishable(plain, best)).unwrap_or(best);
            sentences.extend(options(best));
            sentences.extend(estimate(best).map(|[chance, interval]| {
                format!("Under {}, the chance is about {chance}, and very likely (95%) from {interval}.", name(best))
            }));
            sentences.extend(self.log.chances.as_ref().and_then(|_| hits(best)));
            sentences.extend(miss_streak(best, plain.copied().filter(|plain| plain.luck != best.luck)));
        }
        if let Some(ruled_out) = self.ruled_out() {
            sentences.push(ruled_out);
            sentences.extend(self.flag_hints());
        }
        sentences.extend(self.options_hint());
        sentences
    }

    fn noun(&self) -> &'static str {
        if self.log.is_tally { "tally" } else { "log" }
    }

    /// Lucks that remember nothing differ only in what they make of a shown chance.
    fn are_indistinguishable(&self, a: &LuckFit, b: &LuckFit) -> bool {
        self.log.chances.is_none() && !a.remembers && !b.remembers
    }

    /// Whether a luck is close to the best because it has options with which it acts as that does.
    fn imitates(&self, luck: &LuckFit, best: &LuckFit) -> bool {
        let is_like_dice = luck.is_family && !best.remembers && LIKE_PLAIN_DICE.contains(&&*luck.luck);
        let is_as_likely = luck.log_likelihood.zip(best.log_likelihood).is_some_and(|(a, b)| (a - b).abs() < 1e-3);
        // PRD is a pity whose chance starts below the shown one.
        let is_a_pity = best.kind == Some("streakbreaker") || (best.kind == Some("prd") && self.log.chances.is_none());
        let holds_best = luck.is_family && &*luck.luck == "pity" && is_a_pity;
        luck.is_estimated && !self.log.is_tally && (is_like_dice || is_as_likely || holds_best)
    }

    fn comparison(&self, ranked: &[&LuckFit]) -> String {
        let (leaders, best, noun) = (self.leaders(), ranked[0], self.noun());
        let lead = |other: &LuckFit| libm::exp(best.evidence - other.evidence);
        let next = ranked.iter().find(|luck| leaders.iter().all(|leader| leader.luck != luck.luck));
        let margin = next.map(|next| format!("{} as likely as {}", times(lead(next)), name(next)));
        let (alike, close): (Vec<&LuckFit>, Vec<_>) =
            leaders[1..].iter().partition(|other| self.are_indistinguishable(best, other));
        if !close.iter().all(|other| self.imitates(other, best)) {
            return self.tie(&leaders);
        }
        let named = names(&[&[best], &alike[..]].concat(), "or");
        let mut text = match (&close[..], margin) {
            ([], Some(margin)) => format!("The best fit is {named}, {margin}."),
            ([], None) if self.lucks.len() == 1 => format!("The {noun} is in keeping with {}.", described(best)),
            ([], None) if alike.is_empty() => {
                format!("The best fit is {named}: no other of these lucks could have given this {noun}.")
            }
            ([], None) => format!("The best fit is {named}."),
            (close, margin) => format!(
                "The best fit is {named}, but this log cannot tell that from {}, which can act much the same.{}",
                names(close, "or"),
                margin.map(|margin| format!(" It is {margin}.")).unwrap_or_default()
            ),
        };
        if !alike.is_empty() {
            let both = sentence_start(best, names(&[&[best], &alike[..]].concat(), "and"));
            text += &format!(" {both} remember nothing, so no log can tell them apart without the shown chance.");
        }
        text
    }

    /// Of lucks that are all about as likely, the best first.
    fn tie(&self, leaders: &[&LuckFit]) -> String {
        let (lead, all) = (|other: &LuckFit| libm::exp(leaders[0].evidence - other.evidence), names(leaders, "and"));
        if leaders.iter().all(|other| lead(other) < 1.0 + 1e-9) {
            return format!("This {} cannot tell {all} apart: each explains it exactly as well.", self.noun());
        }
        let ahead = match lead(leaders[1]) {
            ..1.05 => "The first two fit about equally well".to_owned(),
            LuckFit::DECISIVE_LEAD.. => {
                "The first has far more belief, but only because the second needs more particular options".to_owned()
            }
            lead => format!("The first fits best, but is only {} as likely as the second", times(lead)),
        };
        let subject = if self.log.is_tally { "This tally cannot" } else { "This log is too short to" };
        format!("{subject} tell {all} apart. {ahead}.")
    }

    fn misfit(&self, best: &LuckFit) -> String {
        let lead = match self.lucks.len() > 1 {
            true => format!("None of these lucks fits well, not even the best, {}", described(best)),
            false => format!("The {} is not in keeping with {}", self.noun(), described(best)),
        };
        match self.log.chances.as_ref().filter(|_| self.misfit == Some(Misfit::Hits)) {
            Some(shown) => format!(
                "{lead}. {} of the attacks landed where {} was shown, so the shown chance may not be the real one.",
                percent(self.log.hits() as f64 / self.attacks() as f64, 1),
                percent(shown.mean(), 1)
            ),
            None => format!("{lead}. The log has a pattern that it does not explain: try other options, or a script."),
        }
    }

    /// A sentence for each luck, or part of a family, that could not have given the log, the soonest first.
    fn ruled_out(&self) -> Option<String> {
        let mut exclusions =
            Vec::from_iter(self.lucks.iter().filter_map(|luck| match (luck.impossible_at, &luck.exclusion) {
                (Some(attack), _) => Some((Some(attack), luck, luck.scope.as_deref())),
                (None, Some(part)) => Some((part.attack, luck, Some(&*part.scope))),
                (None, None) => None,
            }));
        exclusions.sort_by_key(|(attack, ..)| attack.unwrap_or(u64::MAX));
        let mut sentences = Vec::from_iter(exclusions.into_iter().map(|(attack, luck, scope)| {
            let verb = if luck.kind == Some(PLAIN_DICE) { "are" } else { "is" };
            let attack = self.by_attack(attack);
            format!("{} {verb} ruled out{attack}.", sentence_start(luck, with_options(luck, scope)))
        }));
        if self.log.chances.is_none() && !sentences.is_empty() {
            sentences.push("That holds whatever the chance.".to_owned());
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// What may have ruled a luck out unjustly.
    fn flag_hints(&self) -> Option<String> {
        let remedies = [
            (self.errors == 0.0).then_some("an entry may be wrong (--errors 1%)"),
            (!self.midway).then_some("the log began in the middle of play (--midway)"),
        ];
        let remedies = Vec::from_iter(remedies.into_iter().flatten());
        (!remedies.is_empty() && !self.log.is_tally).then(|| format!("Say so if {}.", remedies.join(", or if ")))
    }

    /// What is said of a luck with given options must not pass for a verdict on its kind.
    fn options_hint(&self) -> Option<String> {
        let leaders = self.leaders();
        let has_lost = |luck: &&LuckFit| self.fits_badly || leaders.iter().all(|leader| leader.kind != luck.kind);
        let mut given = self.lucks.iter().filter(|luck| !luck.is_family && luck.scope.is_some());
        given.find(has_lost).map(|_| {
            "Only the options that --luck gives, or their defaults, were tried. Write ? for a value to have it \
             estimated, or leave --luck out to try them all."
                .to_owned()
        })
    }
}

fn kind_name(kind: &str) -> &str {
    match kind {
        PLAIN_DICE => "independent rolls",
        "prd" => "PRD",
        "bag" => "a bag",
        "streakbreaker" => "a streakbreaker",
        "true_hit" => "true hit",
        label => label,
    }
}

/// A luck as a sentence has it.
fn name(luck: &LuckFit) -> &str {
    kind_name(&luck.luck)
}

fn names(lucks: &[&LuckFit], conjunction: &str) -> String {
    listed(&Vec::from_iter(lucks.iter().map(|luck| name(luck))), conjunction)
}

/// `a bag with size=20`.
fn with_options(luck: &LuckFit, scope: Option<&str>) -> String {
    let subject = luck.kind.map_or(&*luck.luck, kind_name);
    scope.map_or_else(|| subject.to_owned(), |scope| format!("{subject} with {scope}"))
}

/// A luck's name, with its options unless it stands for them all.
fn described(luck: &LuckFit) -> String {
    with_options(luck, luck.scope.as_deref().filter(|_| !luck.is_family))
}

/// A script's name is left as it is spelt.
fn sentence_start(luck: &LuckFit, text: String) -> String {
    if luck.kind.is_some() { capitalised(&text) } else { text }
}

/// `Under a bag, the likeliest options are bag(size=20), and very likely (95%) size is 20.`
fn options(luck: &LuckFit) -> Option<String> {
    let spelling = luck.options.as_deref().filter(|spelling| luck.is_estimated && spelling.contains('('))?;
    let ranges = Vec::from_iter(luck.intervals.iter().map(|OptionInterval { name, low, high }| match low == high {
        true => format!("{name} is {low}"),
        false => format!("{name} is from {low} to {high}"),
    }));
    let ranges = (!ranges.is_empty()).then(|| format!(", and very likely (95%) {}", listed(&ranges, "and")));
    Some(format!("Under {}, the likeliest options are {spelling}{}.", name(luck), ranges.unwrap_or_default()))
}

/// `Landing 70 hits or fewer happens in 1 of 9 such logs under independent rolls.`
fn hits(luck: &LuckFit) -> Option<String> {
    let [hits, ..] = &luck.surprises;
    let (at_most, at_least) = hits.at_most.zip(hits.at_least)?;
    let (side, tail) = if at_most <= at_least { ("or fewer", at_most) } else { ("or more", at_least) };
    let amount = counted(hits.observed, "hit");
    Some(format!("Landing {amount} {side} happens in {} under {}.", share_of_logs(hits, tail), name(luck)))
}

/// `Seven misses in a row happens in 1 of 17 such logs under independent rolls.`
fn miss_streak(luck: &LuckFit, plain: Option<&LuckFit>) -> Option<String> {
    let share = |luck: &LuckFit| {
        let [.., misses] = &luck.surprises;
        Some(share_of_logs(misses, misses.at_least?))
    };
    let [.., Surprise { observed: length @ 2.., .. }] = luck.surprises else { return None };
    let (length, own) = (capitalised(&spelled(length)), share(luck)?);
    let baseline = plain.and_then(share).filter(|plain| *plain != own);
    let baseline = baseline.map(|share| format!(", and in {share} under independent rolls")).unwrap_or_default();
    Some(format!("{length} misses in a row happens in {own} under {}{baseline}.", name(luck)))
}

fn share_of_logs(surprise: &Surprise, share: f64) -> String {
    match surprise.simulated_logs {
        Some(logs) => format!("{} of {} simulated logs", grouped((share * logs as f64).round()), grouped(logs)),
        None if share == 0.0 => "no correctly written log".to_owned(),
        None if share == 1.0 => "all such logs".to_owned(),
        None if share >= 0.995 => "nearly all such logs".to_owned(),
        None if share >= 0.2 => format!("{} of such logs", percent(share, 0)),
        None if share < 1e-6 => "fewer than 1 of a million such logs".to_owned(),
        None => format!("1 of {} such logs", rounded(1.0 / share)),
    }
}

fn times(factor: f64) -> String {
    match factor {
        ..9.95 => format!("{factor:.1} times"),
        ..1e6 => format!("{} times", rounded(factor)),
        _ => "over a million times".to_owned(),
    }
}

/// A whole number with two digits that count.
fn rounded(number: f64) -> String {
    let unit = libm::exp10((libm::log10(number).floor() - 1.0).max(0.0));
    grouped(((number / unit).round() * unit).round())
}
