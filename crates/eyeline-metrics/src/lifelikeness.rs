//! Comparing the ways in which head and eyes move over ten seconds with people's.

mod features;
mod people;
mod series;
mod windows;

use std::borrow::Cow;

use self::features::FEATURES;
pub use self::windows::{Window, Windows};
use crate::measure::{median, quantile};
use crate::{Measure, Verdict};

/// How hard some gaze is to tell from a person's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lifelikeness {
    /// From 0 to 100. `None` without 20 seconds of the head's motion at 25 Hz or more.
    pub score: Option<f64>,
    /// What the people whom it is most like were doing, such as `standing`.
    pub people: &'static str,
    /// Each feature's median over the windows, and the band that holds nine tenths of people's.
    pub measures: Vec<Measure>,
}

impl Lifelikeness {
    /// The features that mostly lie outside their bands.
    pub fn giveaways(&self) -> impl Iterator<Item = &Measure> {
        self.measures.iter().filter(|measure| measure.is_giveaway())
    }

    /// The names of the features, in the order of a [`Window`]'s values.
    #[doc(hidden)]
    pub fn features() -> impl Iterator<Item = &'static str> {
        FEATURES.iter().map(|feature| feature.name)
    }
}

/// People who were all doing one kind of thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// What they were doing.
    pub name: &'static str,
    /// For each feature that their recordings show, its name and its 5th and 95th percentiles.
    pub bands: Cow<'static, [(&'static str, f64, f64)]>,
}

/// The groups that the score compares with.
pub const PEOPLE: &[Group] = people::GROUPS;

/// Twenty seconds make about this many, since they overlap.
const LEAST_WINDOWS: usize = 5;

/// People themselves miss a band by this much on average, since each has habits of their own.
const PERSONAL: f64 = 0.3;
/// The share of the score that one feature can take off.
const MOST_LOST: f64 = 0.25;

impl Group {
    /// From the windows of its people.
    #[must_use]
    pub fn derive(name: &'static str, windows: &[&Window]) -> Self {
        let band = |(index, feature): (usize, &features::Feature)| {
            let values = || windows.iter().filter_map(|window| window.value(index));
            let rounded = |share| format!("{:.2e}", quantile(values(), share)?).parse().ok();
            Some((feature.name, rounded(0.05)?, rounded(0.95)?))
        };
        Self { name, bands: FEATURES.iter().enumerate().filter_map(band).collect() }
    }

    fn band(&self, name: &str) -> Option<(f64, f64)> {
        self.bands.iter().find(|band| band.0 == name).map(|band| (band.1, band.2))
    }

    fn compare(&self, windows: &[Window]) -> Lifelikeness {
        let (mut score, mut measures) = (100.0, Vec::new());
        for (index, feature) in FEATURES.iter().enumerate() {
            let values: Vec<f64> = windows.iter().filter_map(|it| it.value(index)).collect();
            let band = self.band(feature.name);
            let value = median(values.iter().copied());
            let mut verdict = Verdict::NotMeasured;
            if let Some(band) = band.filter(|_| values.len() >= LEAST_WINDOWS) {
                let misses = values.iter().map(|value| Measure::miss(*value, band));
                let miss = misses.sum::<f64>() / values.len() as f64;
                let excess = ((miss - PERSONAL) / (1.0 - PERSONAL)).max(0.0);
                score *= 1.0 - MOST_LOST * excess;
                verdict = match value {
                    _ if excess == 0.0 => Verdict::Human,
                    Some(value) if value < band.0 => Verdict::TooLow,
                    Some(value) if value > band.1 => Verdict::TooHigh,
                    _ => Verdict::Human,
                };
            }
            measures.push(Measure {
                band,
                count: Some(values.len()),
                verdict: Some(verdict),
                ..Measure::plain(feature.name, feature.unit, value)
            });
        }
        let is_measured = measures.iter().any(|measure| measure.measured().is_some());
        Lifelikeness { score: is_measured.then_some(score), people: self.name, measures }
    }
}

/// Compares with each group, and gives the best match.
#[must_use]
pub fn judge(groups: &[Group], windows: &[Window]) -> Lifelikeness {
    // Talkers were recorded without their eyes. Someone who looks around must not pass as one of
    // them by having the eyes left out of account.
    let free_looking = windows.iter().filter(|window| window.is_looking_around()).count();
    let suits =
        |group: &&Group| group.band("shift_rate").is_some() || 2 * free_looking <= windows.len();
    let compared = groups.iter().filter(suits).map(|group| group.compare(windows));
    compared
        .reduce(|best, other| if other.score > best.score { other } else { best })
        .unwrap_or(Lifelikeness { score: None, people: "", measures: Vec::new() })
}
