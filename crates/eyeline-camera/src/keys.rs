//! A smooth curve through values that are keyed by time, place, pitch or speed.

use eyeline_math::settings::{Checked, field, require};

/// The value at `at` among `(where, value)` keys in rising order, or `None` if there are none.
///
/// It never overshoots a key. It is flat at the first and the last, so a move eases in and out.
#[inline]
pub(crate) fn value_at(keys: impl Iterator<Item = (f64, f64)>, at: f64) -> Option<f64> {
    values_at(keys.map(|(place, value)| (place, [value])), at).map(|[value]| value)
}

/// The same for several values that have their keys at the same places.
#[inline(always)]
pub(crate) fn values_at<const N: usize>(
    mut keys: impl Iterator<Item = (f64, [f64; N])>,
    at: f64,
) -> Option<[f64; N]> {
    let (mut before, mut from) = (None, None);
    let to = loop {
        match keys.next() {
            Some(key) if key.0 <= at => before = from.replace(key),
            next => break next,
        }
    };
    let (from, to) = match (from, to) {
        (Some(from), Some(to)) => (from, to),
        (only, None) | (None, only) => return only.map(|key| key.1),
    };
    let (after, span, mut values) = (keys.next(), to.0 - from.0, from.1);
    let t = (at - from.0) / span;
    for (index, value) in values.iter_mut().enumerate() {
        let slope =
            |a: (f64, [f64; N]), b: (f64, [f64; N])| (b.1[index] - a.1[index]) / (b.0 - a.0);
        let own = slope(from, to);
        // The harmonic mean is at most twice the lesser slope, which is what rules out an overshoot.
        let shared = |other: Option<f64>| match other {
            Some(other) if other * own > 0.0 => 2.0 / (1.0 / own + 1.0 / other),
            _ => 0.0,
        };
        let leaving = shared(before.map(|before| slope(before, from))) - own;
        let arriving = shared(after.map(|after| slope(to, after))) - own;
        *value += span * t * (own + (leaving * (1.0 - t) - arriving * t) * (1.0 - t));
    }
    Some(values)
}

/// The error names the first key that does not come after the one before it.
pub(crate) fn check_rising(places: impl Iterator<Item = f64>, what: &str) -> Checked {
    let mut last = f64::NEG_INFINITY;
    places.enumerate().try_for_each(|(index, place)| {
        let rises = place > std::mem::replace(&mut last, place) + 1e-6;
        field(index, require(rises, || format!("must have a greater {what} than the key before")))
    })
}
