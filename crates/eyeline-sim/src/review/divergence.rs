//! When, and by how much, two motions part.

use std::collections::BTreeMap;

use super::{Motion, Track};
use crate::measure::channels::NAME;

/// How one channel differs, among the rows that were compared.
#[derive(Clone, Debug, PartialEq)]
pub struct Divergence {
    /// Such as `chase.yaw`.
    pub channel: String,
    /// `m`, `deg`, `name` or nothing.
    pub unit: String,
    /// The first time at which it differs.
    pub first: f64,
    /// The largest difference as after minus before, and its time. `None` if it differs only in
    /// names, or in which cells are empty.
    pub largest: Option<(f64, f64)>,
}

impl Divergence {
    /// In degrees, or what is about as easy to see: 5 cm is a degree from 3 m away. Flags, lids and
    /// the like follow from the motion, so they only break ties.
    #[must_use]
    pub fn size(&self) -> f64 {
        match (self.largest, self.unit.as_str()) {
            (Some((amount, _)), "deg") => amount.abs(),
            (Some((amount, _)), "m") => amount.abs() * 20.0,
            (largest, _) => largest.map_or(1.0, |(amount, _)| amount.abs().min(1.0)) * 0.1,
        }
    }

    /// Such as `+0.412 m at 1.25 s`.
    #[must_use]
    pub fn amount(&self) -> String {
        let Some((amount, time)) = self.largest else {
            return if self.unit == NAME { "another name" } else { "empty at other times" }.into();
        };
        let decimals = match self.unit.as_str() {
            "m" if amount.abs() < 0.01 => 4,
            "deg" => 2,
            _ => 3,
        };
        let amount = format!("{amount:+.decimals$} {}", self.unit);
        format!("{} at {time:.3} s", amount.trim_end())
    }
}

/// A place in a motion: a row, and how far on to the next.
#[derive(Clone, Copy)]
struct Place(usize, f64);

impl Place {
    /// `None` after its end.
    fn of(motion: &Motion, time: i64) -> Option<Self> {
        let next = motion.times.partition_point(|other| *other < time);
        let end = *motion.times.get(next)?;
        let Some(start) = next.checked_sub(1).filter(|_| end != time).map(|row| motion.times[row])
        else {
            return Some(Self(next, 0.0));
        };
        Some(Self(next - 1, (time - start) as f64 / (end - start) as f64))
    }

    fn value(self, track: &Track) -> Option<f64> {
        let (start, end) = (track.at(self.0)?, track.at(self.0 + 1).filter(|_| track.unit != NAME));
        Some(start + end.map_or(0.0, |end| (end - start) * self.1))
    }
}

/// The channels that differ, largest first, and whether rows had to be interpolated.
pub(super) fn compare(before: &Motion, after: &Motion) -> (Vec<Divergence>, bool) {
    let spacing = |it: &Motion| it.times.last().map_or(0, |end| end / it.times.len() as i64);
    let coarser = if spacing(before) > spacing(after) { before } else { after };
    let mut rows: Vec<_> = (coarser.times.iter())
        .filter_map(|&time| Some((time, Place::of(before, time)?, Place::of(after, time)?)))
        .collect();
    let is_shared = |(_, old, new): &(i64, Place, Place)| old.1 == 0.0 && new.1 == 0.0;
    let is_interpolated = rows.iter().filter(|row| is_shared(row)).count() * 4 < rows.len();
    rows.retain(|row| is_interpolated || is_shared(row));

    let old_tracks: BTreeMap<_, _> =
        before.tracks.iter().map(|track| ((&track.owner, &track.field), track)).collect();
    let diverged = |new: &Track| {
        let old = *old_tracks.get(&(&new.owner, &new.field))?;
        let (mut first, mut largest) = (None, None::<(f64, f64)>);
        for (time, old_place, new_place) in &rows {
            let (time, was, is) = (*time as f64 / 1e6, old_place.value(old), new_place.value(new));
            let differs = match was.zip(is) {
                Some((was, is)) if new.unit == NAME => {
                    before.names.get(was as usize) != after.names.get(is as usize)
                }
                Some((was, is)) => {
                    // The last bit of a value can tip its rounding by one step.
                    let steps = |amount: f64| (amount.abs() * new.steps_per_unit()).round();
                    let most = largest.map_or(1.0, |(amount, _)| steps(amount));
                    largest = (steps(is - was) > most).then_some((is - was, time)).or(largest);
                    largest.is_some()
                }
                None => was.is_some() != is.is_some(),
            };
            first = first.or(differs.then_some(time));
        }
        let channel = format!("{}.{}", new.owner, new.field);
        Some(Divergence { channel, unit: new.unit.clone(), first: first?, largest })
    };
    let mut found: Vec<_> = after.tracks.iter().filter_map(diverged).collect();
    found.sort_by(|a, b| b.size().total_cmp(&a.size()));
    (found, is_interpolated)
}
