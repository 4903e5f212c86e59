//! The settings that are a choice among a few words.

use eyeline_math::Validate;
use serde::{Deserialize, Serialize};

eyeline_math::choices! {
    /// How head and eyes move.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Style {
        /// They ease toward the target under a speed limit, and never blink.
        Smooth,
        /// As a person's: saccades, a head that follows, pursuit and blinks.
        Natural,
        /// `Natural`, and a head with a life of its own: it sways, tilts and nods, and the eyes lead it
        /// when looking around.
        Lifelike,
    }
}

eyeline_math::choices! {
    /// What a character does when its target leaves its vision.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Lost {
        /// It goes back to being idle.
        Return,
        /// It keeps looking where it last saw it, relative to its body.
        Hold,
        /// It knows where the target is, and turns after it as far as it can. It does the same when it is
        /// told to look at something behind it.
        Follow,
    }
}

eyeline_math::choices! {
    /// What a character does with nothing to look at.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Idle {
        /// It leaves the head to the animation.
        Rest,
        /// It looks around.
        Explore,
    }
}

/// How much of a look is worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Detail {
    /// All of it.
    #[default]
    Full,
    /// For someone whose eyes are too far off to see: the head eases as in `Smooth`, and the eyes rest.
    HeadOnly,
}

impl Validate for Style {}
impl Validate for Lost {}
impl Validate for Idle {}
