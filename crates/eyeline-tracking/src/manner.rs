use eyeline_math::{Validate, settings};
use serde::{Deserialize, Serialize};

eyeline_math::choices! {
    /// A kind of character.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Preset {
        /// The average of the people measured.
        Neutral,
        /// Attentive: faces you squarely and holds your eye.
        Instructor,
        /// Looks sidelong, looks away often and blinks more.
        Shy,
        /// Reacts and turns quickly, and never looks at one thing for long.
        Alert,
        /// Snaps the whole head round at once, the same way every time.
        Cartoon,
    }
}

impl Validate for Preset {}

settings! {
    /// A character's habits. What is left as `None` comes from the preset.
    #[derive(Copy)]
    pub struct Manner {
        /// The time from a surprise until the eyes move.
        reaction_time: Option<f64> = None, with_reaction_time [within(0.0, 10.0)] in "s";
        /// How much it turns its head instead of its eyes, where 1 is average.
        head_use: Option<f64> = None, with_head_use [within(0.0, 10.0)] in "ratio";
        /// How briskly it turns its head, where 1 is average.
        head_pace: Option<f64> = None, with_head_pace [within(0.1, 10.0)] in "ratio";
        /// How long it holds a partner's eye before looking away, where 1 is average.
        eye_contact: Option<f64> = None, with_eye_contact [within(0.01, 100.0)] in "ratio";
        /// How long it typically stays on one of several targets.
        dwell: Option<f64> = None, with_dwell [within(0.1, 3600.0)] in "s";
        /// How often it blinks at rest. With 0 it never blinks.
        blinks_per_minute: Option<f64> = None, with_blinks_per_minute [within(0.0, 120.0)] in "blinks/min";
        /// How much movements and characters differ from each other, where 1 is as people do.
        variation: Option<f64> = None, with_variation [within(0.0, 2.0)] in "ratio";
    }
}

/// A [`Manner`] with nothing left open.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Habits {
    pub reaction_time: f64,
    pub head_use: f64,
    pub head_pace: f64,
    pub eye_contact: f64,
    pub dwell: f64,
    pub blinks_per_minute: f64,
    pub variation: f64,
}

impl Habits {
    /// The share of its idle motion that the head makes. It is all of it unless `head_use` is very low.
    pub fn idle_head_use(&self) -> f64 {
        (2.0 * self.head_use).min(1.0)
    }
}

impl Manner {
    pub(crate) fn over(&self, preset: Preset) -> Habits {
        let [reaction_time, head_use, head_pace, eye_contact, dwell, blinks_per_minute, variation] =
            match preset {
                Preset::Neutral => [0.19, 1.0, 1.0, 1.0, 2.0, 14.0, 1.0],
                Preset::Instructor => [0.18, 1.25, 0.95, 1.6, 2.8, 12.0, 0.8],
                Preset::Shy => [0.24, 0.65, 0.85, 0.35, 1.2, 20.0, 1.0],
                Preset::Alert => [0.14, 1.1, 1.35, 1.0, 0.9, 9.0, 1.0],
                Preset::Cartoon => [0.08, 3.0, 2.0, 2.0, 1.5, 18.0, 0.2],
            };
        Habits {
            reaction_time: self.reaction_time.unwrap_or(reaction_time),
            head_use: self.head_use.unwrap_or(head_use),
            head_pace: self.head_pace.unwrap_or(head_pace),
            eye_contact: self.eye_contact.unwrap_or(eye_contact),
            dwell: self.dwell.unwrap_or(dwell),
            blinks_per_minute: self.blinks_per_minute.unwrap_or(blinks_per_minute),
            variation: self.variation.unwrap_or(variation),
        }
    }
}

impl From<Habits> for Manner {
    fn from(habits: Habits) -> Self {
        Self {
            reaction_time: Some(habits.reaction_time),
            head_use: Some(habits.head_use),
            head_pace: Some(habits.head_pace),
            eye_contact: Some(habits.eye_contact),
            dwell: Some(habits.dwell),
            blinks_per_minute: Some(habits.blinks_per_minute),
            variation: Some(habits.variation),
        }
    }
}

eyeline_math::saved! {
    struct SavedHabits("Habits") for Habits {
        reaction_time: f64,
        head_use: f64,
        head_pace: f64,
        eye_contact: f64,
        dwell: f64,
        blinks_per_minute: f64,
        variation: f64,
    }
}
