//! Game cameras, input mapping and human-like gaze.
//!
//! Each part of [`camera`], [`input`] and [`tracking`] works alone. A [`Stage`] steps them together
//! exactly as the simulator does, and [`settings`] reads the same RON blocks that scenarios hold.
//!
//! ```
//! use eyeline::prelude::*;
//!
//! let chase: OrbitSettings = eyeline::settings::from_str(r#"Orbit(target: "hero", radius: 5)"#)?;
//! let mut stage = Stage::new(
//!     StageSettings::default()
//!         .with_part("hero", WalkerSettings::default().with_camera("chase"))
//!         .with_part("chase", chase),
//! )?;
//! stage.push(0.0, InputEvent::Press(Button::KeyW))?;
//! stage.advance_to(1.0, &OpenSpace);
//!
//! let view = stage.view(stage.id("chase").unwrap()).unwrap();
//! assert!(view.position.abs_diff_eq(Vec3::new(0.0, 0.0, 5.0 - 1.4), 1e-4));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod journal;
pub mod settings;
pub mod stage;

#[doc(inline)]
pub use stage::{Stage, StageSettings};
pub use {
    eyeline_camera as camera, eyeline_input as input, eyeline_math as math,
    eyeline_tracking as tracking,
};

/// Compiles and runs the Rust in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/cameras.md")]
#[doc = include_str!("../../../docs/camera-reference.md")]
#[doc = include_str!("../../../docs/collision.md")]
#[doc = include_str!("../../../docs/input.md")]
#[doc = include_str!("../../../docs/gaze.md")]
#[doc = include_str!("../../../docs/taking-part.md")]
#[doc = include_str!("../../../docs/rigs.md")]
#[doc = include_str!("../../../docs/reviewing.md")]
#[doc = include_str!("../../../docs/recording.md")]
struct Manual;

/// Everything a game usually needs.
pub mod prelude {
    pub use eyeline_camera::*;
    pub use eyeline_input::*;
    pub use eyeline_math::{
        Angle, Axes, OpenSpace, Orientation, Pose, Quat, Scene, SettingsError, Solid, Turn,
        TurnRate, Up, Vec2, Vec3,
    };
    pub use eyeline_tracking::*;

    pub use crate::stage::{
        AimPointSettings, CharacterSettings, Command, HeadsetSettings, MovedSettings, Notice,
        PartId, PlayerSettings, Stage, StageSettings, WalkSettings,
    };
}

/// A sorted map or set of these items. `collect` would compile a whole sort for each type of item.
fn collected<C: Default + Extend<T>, T>(items: impl IntoIterator<Item = T>) -> C {
    let mut collection = C::default();
    collection.extend(items);
    collection
}
