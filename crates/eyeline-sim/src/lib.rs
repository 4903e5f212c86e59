//! A headless simulator: a RON scenario in; a trace, metrics and a snapshot out.
//!
//! The folders follow that flow: `read` makes a scenario of files, `plan` resolves its names,
//! `run` plays it on a stage, `measure` takes its channels and metrics and checks them, `snapshot`
//! writes them down, and `review` compares two snapshots.
//!
//! ```
//! use eyeline_sim::Simulator;
//!
//! let scenario = Simulator::default().parse(
//!     "walk.ron",
//!     r#"(
//!         duration: 1,
//!         cameras: { "player": FirstPerson(speed: 2) },
//!         events: [(0.25, Press(KeyW))],
//!         expect: [At(time: 1, value: "player.z", is: -1.5)],
//!     )"#,
//! )?;
//! assert!(scenario.run().failures.is_empty());
//! # Ok::<(), eyeline_sim::Problem>(())
//! ```
#![cfg_attr(not(feature = "authoring"), allow(unused, reason = "some code serves only that"))]

#[cfg(feature = "authoring")]
#[doc(hidden)]
pub mod hunt;
mod measure;
mod plan;
mod problem;
mod read;
#[doc(hidden)]
pub mod review;
mod run;
mod scenario;
mod simulator;
mod snapshot;
#[cfg(feature = "authoring")]
#[doc(hidden)]
pub mod tuning;

pub use measure::Outcome;
pub use problem::Problem;
pub use read::axes::Axis;
pub use read::discover::{Found, discover};
pub use read::time_unit::TimeUnit;
pub use read::trajectory::{LooksAlong, PathSettings, Trajectory};
#[cfg(feature = "authoring")]
#[doc(hidden)]
pub use read::transcript::Transcript;
pub use run::Playback;
pub use scenario::Scenario;
pub use simulator::Simulator;
pub use snapshot::Snapshot;
// These serve the `eyeline` command and `assert_scenarios!`.
#[doc(hidden)]
pub use {
    read::axes::FileAxes,
    read::discover::{has_extension, list_files},
    snapshot::assert_each,
};
