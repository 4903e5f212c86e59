//! Head and eyes that track a target as a person's do, on top of any animation.
//!
//! ```
//! use eyeline_math::Pose;
//! use eyeline_tracking::{Gaze, GazeSettings, Posture, Rig, Target};
//!
//! let mut gaze = Gaze::new(GazeSettings::instructor(), Rig::default(), 7)?;
//! let board = Target::point(1, [-2.0, 1.6, -2.0]);
//! for _ in 0..120 {
//!     gaze.update(1.0 / 60.0, Pose::IDENTITY, &Posture::default(), Some(board));
//! }
//! let pose = gaze.pose();
//! assert_eq!(pose.attending, Some(1));
//! assert!(pose.error().unwrap().to_degrees() < 1.5);
//! # Ok::<(), eyeline_math::SettingsError>(())
//! ```

mod armature;
mod attention;
mod body;
mod choices;
mod conduct;
#[doc(hidden)]
pub mod constants;
mod crowd;
mod deadline;
mod face;
mod frame;
mod gaze;
mod manner;
mod movement;
mod natural;
mod nod;
mod pose;
mod range;
mod resolved;
mod settings;
mod skeleton;
mod smooth;
mod state;
mod target;
mod temper;

pub use armature::{
    Armature, ArmatureSettings, Declared, Drive, Expression, FaceWeights, FacingClues, Link,
    MorphBinding, Override, RangeMap, RangeMaps,
};
pub use attention::Conversation;
pub use body::{Posture, Rig};
pub use choices::{Detail, Idle, Lost, Style};
pub use conduct::{BodySettings, BodyTurn, NoticeSettings, TalkSettings, TraineeLook};
pub use crowd::{Crowd, CrowdMember};
pub use gaze::Gaze;
#[doc(hidden)]
pub use gaze::together;
pub use manner::{Manner, Preset};
pub use pose::GazePose;
pub use range::Range;
pub use settings::{EyeSettings, GazeSettings, HeadSettings};
pub use skeleton::{Drawn, Joint, JointPose, Skeleton};
pub use target::{Effort, Surroundings, Target};
