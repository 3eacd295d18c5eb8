//! Whether a table's times run forwards or backwards.

use std::cmp::Ordering;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// A date, a time of day, both, or a bare number.
pub(super) struct Time {
    /// The year, the month and the day, if the day is written before the month and if it is written after. `None`
    /// where there is no such date.
    dates: [Option<[u32; 3]>; 2],
    has_date: bool,
    /// Since midnight, or else the number.
    seconds: f64,
}

pub(super) enum TimeOrder {
    OldestFirst,
    NewestFirst,
    /// The dates rise or fall by whether the day or the month comes first.
    Ambiguous,
    /// This row's date is out of order.
    Unsorted(usize),
}

impl Time {
    pub fn read(text: &str) -> Option<Self> {
        if let Ok(seconds) = text.trim().replace(',', ".").parse::<f64>() {
            return Some(Self { dates: [Some([0; 3]); 2], has_date: false, seconds });
        }
        let text = text.to_lowercase();
        let hour = text.find(':').map(|colon| text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let (date, clock) = text.split_at(hour.unwrap_or(text.len()));
        let numbers = Vec::from_iter(date.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse::<u32>().ok()));
        let month = MONTHS.iter().position(|month| date.contains(month)).map(|index| index as u32 + 1);
        let dates = match (&numbers[..], month) {
            ([], None) if hour.is_some() => [[0; 3]; 2],
            (&[day], Some(month)) => [[0, month, day]; 2],
            (&[year @ (32..), day] | &[day, year], Some(month)) => [[year, month, day]; 2],
            (&[year @ (32..), month, day], None) => [[year, month, day]; 2],
            (&[first, second, year], None) => [[year, second, first], [year, first, second]],
            (&[first, second], None) => [[0, second, first], [0, first, second]],
            _ => return None,
        };
        // Without a year, New Year would look like disorder.
        let has_date = dates[0][0] > 0;
        Some(Self { dates: dates.map(|date| (date[1] <= 12).then_some(date)), has_date, seconds: seconds(clock) })
    }
}

/// Reads `13:05`, or `1:05:09.5 pm`.
fn seconds(clock: &str) -> f64 {
    let digits = clock.split(|c: char| !c.is_ascii_digit() && c != ':' && c != '.').next().unwrap_or_default();
    let mut parts = digits.split(':').map(|part| part.parse().unwrap_or(0.0));
    let [hour, minute, second]: [f64; 3] = std::array::from_fn(|_| parts.next().unwrap_or(0.0));
    let hour = match clock.replace('.', "") {
        clock if clock.contains("pm") => hour % 12.0 + 12.0,
        clock if clock.contains("am") => hour % 12.0,
        _ => hour,
    };
    (hour * 60.0 + minute) * 60.0 + second
}

/// `fights` holds the places in `times` of each fight's rows. Only the order within a fight counts.
pub(super) fn direction<'a>(times: &[Option<Time>], fights: impl Iterator<Item = &'a Vec<usize>> + Clone) -> TimeOrder {
    let has_dates = times.iter().flatten().all(|time| time.has_date);
    let is_valid = |reading: &usize| times.iter().flatten().all(|time| time.dates[*reading].is_some());
    let directions = (0..2).filter(is_valid).map(|reading| {
        let (mut rises, mut falls) = (Vec::new(), Vec::new());
        for rows in fights.clone() {
            let known =
                rows.iter().filter_map(|row| times[*row].as_ref().map(|it| (*row, (it.dates[reading], it.seconds))));
            for [(_, above), (row, below)] in Vec::from_iter(known).array_windows() {
                match below.partial_cmp(above) {
                    Some(Ordering::Greater) => rises.push(*row),
                    Some(Ordering::Less) => falls.push(*row),
                    _ => {}
                }
            }
        }
        match (&rises[..], &falls[..]) {
            (_, []) => TimeOrder::OldestFirst,
            ([], _) => TimeOrder::NewestFirst,
            ([rise, ..], [fall, ..]) if has_dates => {
                TimeOrder::Unsorted(if rises.len() < falls.len() { *rise } else { *fall })
            }
            // A clock goes round at midnight, and other numbers may be no times at all.
            _ if falls.len() > 4 * rises.len() => TimeOrder::NewestFirst,
            _ => TimeOrder::OldestFirst,
        }
    });
    let agreed = directions.reduce(|first, second| match (first, second) {
        (TimeOrder::Unsorted(_), other) | (other, TimeOrder::Unsorted(_)) => other,
        (first, second) if std::mem::discriminant(&first) == std::mem::discriminant(&second) => first,
        _ => TimeOrder::Ambiguous,
    });
    agreed.unwrap_or(TimeOrder::Ambiguous)
}
