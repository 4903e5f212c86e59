//! What a stage's commands become when they reach a camera.

use std::fmt;

use eyeline_math::{SettingsError, Vec3};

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
