use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::erased::{Error, Form, Reader};
use crate::saved::SavedAs;
use crate::settings::{field, require};
use crate::{SettingsError, Validate};

/// Items waiting for their time. Ties keep the order in which they came.
#[derive(Clone, Debug)]
pub struct Timeline<T>(VecDeque<(f64, T)>);

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        // Room for a frame of a 1000 Hz mouse, so that play allocates nothing.
        Self(VecDeque::with_capacity(64))
    }
}

impl<T> Timeline<T> {
    pub fn push(&mut self, time: f64, item: T) {
        let place = self.0.partition_point(|(earlier, _)| *earlier <= time);
        self.0.insert(place, (time, item));
    }

    /// Takes the first item whose time has come.
    pub fn pop_due(&mut self, now: f64) -> Option<T> {
        self.0.pop_front_if(|(time, _)| *time <= now).map(|(_, item)| item)
    }

    /// The items that are due before `time`.
    pub fn before(&self, time: f64) -> impl Iterator<Item = &T> {
        self.0.iter().take_while(move |(due, _)| *due < time).map(|(_, item)| item)
    }

    /// When the first item is due; infinity if there is none.
    #[must_use]
    pub fn next_time(&self) -> f64 {
        self.0.front().map_or(f64::INFINITY, |(time, _)| *time)
    }
}

/// The first multiple of 1/480 s after `now`. Motion with no closed form is stepped on this one
/// grid, so it comes out the same whatever the frame rate.
#[must_use]
pub fn next_grid_time(now: f64) -> f64 {
    (libm::floor(now * 480.0 + 1e-3) + 1.0) / 480.0
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Timeline")]
pub struct SavedTimeline<T>(Vec<(f64, T)>);

impl<T: Clone + Validate> SavedAs<SavedTimeline<T>> for Timeline<T> {
    fn save(&self) -> SavedTimeline<T> {
        SavedTimeline(self.0.iter().cloned().collect())
    }

    fn restore(SavedTimeline(items): SavedTimeline<T>) -> Result<Self, SettingsError> {
        let (mut timeline, mut latest) = (Self::default(), f64::MIN);
        for (index, (time, item)) in items.into_iter().enumerate() {
            let is_in_order = (std::mem::replace(&mut latest, time)..=f64::MAX).contains(&time);
            let checked = require(is_in_order, || "must have a finite time, in order".into());
            field(index, checked.and(item.validate()))?;
            timeline.0.push_back((time, item));
        }
        Ok(timeline)
    }
}

impl<T: serde::de::DeserializeOwned> Form for SavedTimeline<T> {
    fn read(reader: Reader<'_, '_>) -> Result<Self, Error> {
        Self::deserialize(reader)
    }
}
