use eyeline_math::SettingsError;
use eyeline_math::saved::SavedAs;
use serde::{Deserialize, Serialize};

/// When something is planned for, if it is. It is half the size of an `Option`, and the earliest
/// of several is a plain minimum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Deadline(pub f64);

impl Deadline {
    /// Not infinity, which JSON can't hold.
    pub const NEVER: Self = Self(f64::MAX);

    #[inline]
    pub fn is_planned(self) -> bool {
        self != Self::NEVER
    }

    #[inline]
    pub fn has_come(self, now: f64) -> bool {
        self.0 <= now
    }

    /// Returns whether it has come, and if so clears it.
    pub fn take(&mut self, now: f64) -> bool {
        let has_come = self.has_come(now);
        if has_come {
            *self = Self::NEVER;
        }
        has_come
    }

    #[inline]
    pub fn or_earlier(self, other: Self) -> Self {
        if other.0 < self.0 { other } else { self }
    }
}

impl From<Option<f64>> for Deadline {
    fn from(time: Option<f64>) -> Self {
        time.map_or(Self::NEVER, Self)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Due")]
pub(crate) struct SavedDeadline(f64);

impl SavedAs<SavedDeadline> for Deadline {
    fn save(&self) -> SavedDeadline {
        SavedDeadline(self.0)
    }

    fn restore(SavedDeadline(time): SavedDeadline) -> Result<Self, SettingsError> {
        // A very rare blink or a very long memory can be due later than any other number may be.
        if time > 0.0 && time.is_finite() { Ok(Self(time)) } else { f64::restore(time).map(Self) }
    }
}

eyeline_math::held_by_forms!(SavedDeadline);
