//! From files to a scenario as it is written: finding, reading and varying them.

pub mod axes;
pub mod discover;
pub mod disk;
pub mod format;
pub mod kept;
pub mod time_unit;
pub mod trajectory;
#[cfg(feature = "authoring")]
pub mod transcript;
mod varied;
