//! From files to a scenario as it is written: finding, reading and varying them.

pub mod discover;
pub mod disk;
pub mod format;
pub mod transcript;
pub mod tum;
mod varied;
