//! The instants within an update at which a watched target comes into or goes out of sight.

use crate::attention::Attention;
use crate::frame::Frame;

/// An update looks only now and then, so it can miss a target that is hidden for a moment. Its samples
/// must miss that too, or they would show a look that never happened. So they are told what it finds.
pub(super) enum Sightings<'a> {
    /// It looks for them, and adds them to the list if there is one.
    Sought(Option<&'a mut Vec<f64>>),
    /// Those that are still to come.
    Known(&'a [f64]),
}

impl Sightings<'_> {
    /// Whether there is no need to ask for the [`next`](Self::next) before `until`, unless a decision
    /// changes what is watched.
    #[inline]
    pub fn are_none(&self, attention: &Attention, frame: &Frame<'_>, until: f64) -> bool {
        match self {
            Self::Sought(_) => !attention.sight_has_changed(frame, until),
            Self::Known(times) => times.is_empty(),
        }
    }

    /// The first from `now` to `stop`.
    pub fn next(
        &mut self,
        attention: &Attention,
        frame: &Frame<'_>,
        [now, stop]: [f64; 2],
    ) -> Option<f64> {
        match self {
            Self::Sought(found) => {
                let time = attention.sight_changes_at(frame, now, stop)?;
                found.iter_mut().for_each(|found| found.push(time));
                Some(time)
            }
            Self::Known(times) => {
                // One at the very stop can be due to what is decided there, so it waits for that.
                let (time, later) = times.split_first().filter(|(time, _)| **time < stop)?;
                *times = later;
                Some(time.max(now))
            }
        }
    }
}
