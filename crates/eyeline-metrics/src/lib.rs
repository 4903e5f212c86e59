//! Naturalness and lifelikeness of gaze, and comfort of cameras.
//!
//! It sees only samples, so it judges a person, another engine's log and eyeline by one rule.
//!
//! ```
//! use eyeline_math::{Orientation, Turn};
//! use eyeline_metrics::{GazeAnalyzer, GazeSample};
//!
//! // A minute's stare.
//! let mut analyzer = GazeAnalyzer::new(120.0);
//! for frame in 0..7200 {
//!     let sample = GazeSample::new(f64::from(frame) / 120.0, Some(Orientation::ZERO), Some(Turn::default()));
//!     analyzer.push(sample.with_blink(0.0));
//! }
//! let naturalness = analyzer.finish().naturalness();
//! let faults: Vec<_> = naturalness.giveaways().map(|measure| measure.name.as_str()).collect();
//! assert_eq!(faults, ["saccade_interval", "blink_rate"]);
//! ```

mod aiming;
#[doc(hidden)]
pub mod bands;
#[doc(hidden)]
pub mod clearance;
mod comfort;
mod gaze;
#[doc(hidden)]
pub mod lifelikeness;
mod measure;
mod naturalness;
mod smoothness;
#[doc(hidden)]
pub mod trace;
#[doc(hidden)]
pub mod watching;

pub use aiming::Aiming;
pub use comfort::{CameraSample, Comfort, Jump, SubjectSample};
pub use gaze::{EventKind, GazeAnalyzer, GazeEvent, GazeSample, Observations};
#[doc(inline)]
pub use lifelikeness::Lifelikeness;
pub use measure::{Measure, Verdict};
pub use naturalness::Naturalness;
pub use smoothness::{log_dimensionless_jerk, spectral_arc_length};
