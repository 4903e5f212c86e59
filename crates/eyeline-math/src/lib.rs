//! Angles, poses, exact damping and seeded randomness, with the same bits on every target.
//!
//! Seconds and angles are `f64`; metres are `f32`, as in glam. Axes are right-handed, with +Y up
//! and -Z forward unless an [`Up`] says otherwise. Yaw is positive to the left, pitch is positive
//! upward, and a positive roll lifts the right side.
//!
//! ```
//! use eyeline_math::{Follower, Orientation, Vec3};
//!
//! assert!(Orientation::degrees(90.0, 0.0, 0.0).forward().abs_diff_eq(Vec3::NEG_X, 1e-6));
//!
//! // One long frame or sixty short ones: it trails a steady runner by the same distance.
//! let (mut slow, mut quick) = (Follower::new(Vec3::ZERO), Follower::new(Vec3::ZERO));
//! slow.update(1.0, Vec3::X * 6.0, 0.2);
//! (1..=60).for_each(|frame| _ = quick.update(1.0 / 60.0, Vec3::X * frame as f32 / 10.0, 0.2));
//! assert!(slow.position().abs_diff_eq(quick.position(), 1e-4));
//! ```

mod angle;
mod axes;
mod damping;
#[doc(hidden)]
#[allow(missing_docs, reason = "only the eyeline crates use it")]
pub mod described;
#[doc(hidden)]
pub mod erased;
mod intent;
#[doc(hidden)]
#[allow(missing_docs, reason = "only the eyeline crates use it")]
pub mod lanes;
mod level;
mod mesh;
mod orientation;
mod pose;
pub mod quat;
mod random;
#[doc(hidden)]
#[allow(missing_docs, reason = "only the eyeline crates use it")]
pub mod saved;
mod scene;
#[doc(hidden)]
pub mod settings;
mod shapes;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod timeline;
mod tree;
mod triangle;
#[doc(hidden)]
pub mod trig;

pub use angle::Angle;
pub use axes::{Axes, Basis, Up};
pub use damping::{Decay, Follower, Spring};
#[doc(hidden)]
pub use damping::{is_time_step, sub_steps};
pub use glam::{self, Mat4, Quat, Vec2, Vec3};
pub use intent::{Intent, Turn, TurnRate};
pub use level::Level;
pub use mesh::Mesh;
pub use orientation::Orientation;
pub use pose::{Pose, is_position};
pub use random::{Random, hash_name};
pub use scene::{Contact, OpenSpace, Scene};
pub use settings::{SettingsError, Validate};
pub use shapes::Solid;
