//! What a stage's commands become when they reach a camera.

use std::fmt;

use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{Angle, Orientation, SettingsError, Vec3, settings};

use crate::View;

/// A command, as [`Camera::handle`](crate::Camera::handle) gets it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CameraMessage<'a> {
    /// From `Teleport` and `Jump`: be at this position in the mount's frame.
    MoveTo(Vec3),
    /// Move over to the other shoulder.
    SwapShoulder,
    /// Take a blow of this strength.
    Impulse(f64),
    /// Give the subject of this name a new priority.
    Priority(&'a str, i32),
    /// From `Tell`: a value in RON, whose meaning is the camera's own.
    Custom(&'a str),
    /// Turn or zoom to this.
    SetView(ViewChange),
    /// Show all of the box with these corners, in the mount's frame.
    Fit(Vec3, Vec3),
    /// From `LockOn` and `Unlock`. A camera that takes it gets its target in
    /// [`Context::lock`](crate::Context::lock).
    LockOn,
    /// Take a blow from somewhere in the world. It goes to every camera, and none has to take it.
    ImpulseAt(ImpulseSettings),
    /// The game is now in the state of this name.
    State(&'a str),
    /// Give the subject of this name a new weight.
    Weight(&'a str, f64),
    /// A director is about to show it, and did not until now. No camera has to take it.
    GoesLive,
    /// In a hand-over: face this yaw in the world, and this pitch if the player chose it.
    TakeHeading(Angle, Option<Angle>),
    /// In a hand-over, for the outgoing camera: drop what is left of a smoothed turn.
    StopTurning,
    /// A later stage holds the view this far short of where it was put, in the mount's frame. A
    /// camera that the player has moved there gives that up, so that input does not wind up.
    HeldBack(Vec3),
}

impl CameraMessage<'_> {
    /// Whether a line of stages gives it to all of them, and not only to the first that takes it.
    #[must_use]
    pub fn is_for_every_stage(&self) -> bool {
        matches!(self, Self::ImpulseAt(_) | Self::GoesLive)
    }
}

settings! {
    /// Where to turn and zoom a camera that the player steers. What is left out stays as it is.
    #[derive(Copy)]
    pub struct ViewChange {
        /// The new yaw, to which it turns the short way round.
        yaw: Option<Angle> = None, with_yaw;
        /// The new pitch.
        pitch: Option<Angle> = None, with_pitch [within(-90.0, 90.0)];
        /// An orbit's new radius.
        radius: Option<f32> = None, with_radius [positive] in "m";
        /// The point that an orbit pans to, as at a click on a minimap. It is smoothed as a zoom is.
        center: Option<Vec3> = None, with_center in "m";
        /// Whether it jumps there, without its usual smoothing.
        cut: bool = false, with_cut;
    }
}

impl ViewChange {
    /// The cut that turns a camera with these angles of `own`, and this `view` in the world, to a
    /// heading in the world.
    pub(crate) fn to_heading(
        own: Orientation,
        view: &View,
        yaw: Angle,
        pitch: Option<Angle>,
    ) -> Self {
        let pole = Angle::degrees(90.0);
        Self {
            yaw: Some(own.yaw + (yaw - view.heading()).wrapped()),
            pitch: pitch.map(|pitch| (own.pitch + pitch - view.angles.pitch).clamp(-pole, pole)),
            radius: None,
            center: None,
            cut: true,
        }
    }

    pub(crate) fn check_only_turns(&self) -> Checked {
        let left_out = |is_none| require(is_none, || "is only for an Orbit camera".into());
        field("radius", left_out(self.radius.is_none()))
            .and(field("center", left_out(self.center.is_none())))
    }
}

settings! {
    /// A blow at a place in the world, which every [`Shake`](crate::Shake) near enough feels.
    #[derive(Copy)]
    pub struct ImpulseSettings {
        /// Where the blow happens.
        position: Vec3 = Vec3::ZERO, with_position in "m";
        /// The direction in which it pushes a view. Without one, it pushes away from `position`.
        direction: Option<Vec3> = None, with_direction in "ratio";
        /// How strong it is. At 1 it shakes a view by that shake's `impulse_metres` and `impulse_degrees`.
        strength: f64 = 1.0, with_strength in "ratio";
        /// It is felt in full within the first distance, and fades to nothing at the second. These are
        /// measured to what a camera films, or else to the camera.
        fall_off: (f32, f32) = (2.0, 30.0), with_fall_off [ordered, non_negative] in "m";
    }
}

/// Why a camera did not act on a [`CameraMessage`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MessageError {
    /// It takes no message of that kind.
    NotTaken,
    /// The message has this name, and none of its subjects does.
    UnknownSubject(String),
    /// The message's value can't be used.
    Invalid(SettingsError),
}

impl From<SettingsError> for MessageError {
    fn from(error: SettingsError) -> Self {
        Self::Invalid(error)
    }
}

impl fmt::Display for MessageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotTaken => f.write_str("the camera takes no such message"),
            Self::UnknownSubject(name) => write!(f, "the camera has no subject named {name:?}"),
            Self::Invalid(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for MessageError {}
