//! Which old case each new case is.

use indexmap::IndexMap;

use super::case_place::CasePlace;
use super::record::Record;

/// A twin is looked for among so many, which keeps a roster of one name from taking for ever.
const MOST_TRIED: usize = 200;

#[derive(Default)]
pub(super) struct PairedCases<'a> {
    /// The old case and the new, and the latter's place.
    pub pairs: Vec<(&'a Record, &'a Record, CasePlace)>,
    pub removed: Vec<CasePlace>,
    pub added: Vec<CasePlace>,
    pub has_twins: bool,
}

/// A case, and which it is among its side's cases of the same place.
type Twin<'a> = (usize, &'a Record);
type Fits<'a> = &'a dyn Fn(Twin<'_>, Twin<'_>) -> bool;

/// Cases of one place are twins. Those that are `alike` pair first, so that a twin that is moved, added or removed
/// does not make the others seem changed. The rest pair in order.
pub(super) fn pair<'a>(
    old: &'a [Record],
    new: &'a [Record],
    alike: impl Fn(&Record, &Record) -> bool,
) -> PairedCases<'a> {
    let mut places = IndexMap::<_, [Vec<Twin<'a>>; 2]>::new();
    for (side, cases) in [(1, new), (0, old)] {
        for case in cases {
            let twins = &mut places.entry(case.place.identity()).or_default()[side];
            twins.push((twins.len() + 1, case));
        }
    }
    let mut pairing = PairedCases::default();
    for [mut old, mut new] in places.into_values() {
        let are_twins = old.len().max(new.len()) > 1;
        let place = |(twin, case): Twin<'_>| CasePlace { twin: are_twins.then_some(twin), ..case.place.clone() };
        let rules: [Fits<'_>; 3] =
            [&|old, new| old.0 == new.0 && alike(old.1, new.1), &|old, new| alike(old.1, new.1), &|_, _| true];
        for fits in &rules[if are_twins { 0 } else { 2 }..] {
            new.retain(|&new| {
                let found = old.iter().take(MOST_TRIED).position(|&old| fits(old, new));
                pairing.pairs.extend(found.map(|found| (old.remove(found).1, new.1, place(new))));
                found.is_none()
            });
        }
        pairing.removed.extend(old.into_iter().map(place));
        pairing.added.extend(new.into_iter().map(place));
        pairing.has_twins |= are_twins;
    }
    pairing
}
