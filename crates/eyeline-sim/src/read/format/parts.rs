//! Targets and cameras: the library's own settings, and the kinds that stand in for a game.

use std::sync::LazyLock;

use eyeline::camera::{Lens, WalkerSettings};
use eyeline::stage::{AimPointSettings, HeadsetSettings, MovedSettings, Part};
use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{Angle, Orientation, Validate, Vec3, settings};
use serde::Deserialize;
use serde::de::{Deserializer, VariantAccess};

use super::keyframes::in_time_order;
use super::union::{self, Names, Union, Variant, names_of};
use crate::{Axis, PathSettings, TimeUnit};

/// What moves a part.
pub enum MovedBy<'a> {
    /// The stage itself, or a journal.
    Stage(Box<Part>),
    Fixed(&'a Fixed),
    Path(&'a Path),
    Circle(&'a Circle),
    Recorded(&'a Recorded),
}

impl Validate for MovedBy<'_> {
    fn validate(&self) -> Checked {
        match self {
            Self::Stage(part) => part.validate(),
            Self::Fixed(fixed) => fixed.validate(),
            Self::Path(path) => path.validate(),
            Self::Circle(circle) => circle.validate(),
            Self::Recorded(recorded) => recorded.validate(),
        }
    }
}

eyeline_math::readable_enum! {
    #[derive(Clone, Debug)]
    pub enum Target {
        Fixed(Fixed),
        Path(Path),
        Circle(Circle),
        Recorded(Recorded),
        Walker(WalkerSettings),
        Played(MovedSettings),
        AimPoint(AimPointSettings),
    }
}

impl Target {
    pub fn moved_by(&self) -> MovedBy<'_> {
        match self {
            Self::Fixed(fixed) => MovedBy::Fixed(fixed),
            Self::Path(path) => MovedBy::Path(path),
            Self::Circle(circle) => MovedBy::Circle(circle),
            Self::Recorded(recorded) => MovedBy::Recorded(recorded),
            Self::AimPoint(point) => MovedBy::Stage(Box::new(point.clone().into())),
            Self::Walker(walker) => MovedBy::Stage(Box::new(walker.clone().into())),
            Self::Played(played) => MovedBy::Stage(Box::new(played.clone().into())),
        }
    }
}

impl Validate for Target {
    fn validate(&self) -> Checked {
        self.moved_by().validate()
    }
}

/// Any camera that a stage runs, or one that stands in for a headset.
#[derive(Clone, Debug)]
pub enum Camera {
    Recorded(Recorded),
    Played(HeadsetSettings),

    OnStage(Box<Part>),
}

/// The kinds of part that a file writes in another section, or as a stand-in.
pub const OTHER_PARTS: [&str; 6] =
    ["Moved", "Walker", "Headset", "Character", "AimPoint", "Player"];

impl Union for Camera {
    fn names() -> Names {
        static ALL: LazyLock<Vec<&str>> = LazyLock::new(|| {
            let cameras = names_of::<Part>().iter().filter(|name| !OTHER_PARTS.contains(name));
            cameras.chain(&["Recorded", "Played"]).copied().collect()
        });
        &ALL
    }

    fn read<'de, V: VariantAccess<'de>>(variant: Variant<V>) -> Result<Self, V::Error> {
        match variant.name {
            "Recorded" => variant.contents.newtype_variant().map(Self::Recorded),
            "Played" => variant.contents.newtype_variant().map(Self::Played),
            _ => variant.read_as().map(Self::OnStage),
        }
    }
}

impl<'de> Deserialize<'de> for Camera {
    fn deserialize<D: Deserializer<'de>>(format: D) -> Result<Self, D::Error> {
        union::deserialize("Camera", format)
    }
}

impl Camera {
    pub fn moved_by(&self) -> MovedBy<'_> {
        match self {
            Self::Recorded(recorded) => MovedBy::Recorded(recorded),
            Self::Played(played) => MovedBy::Stage(Box::new(played.clone().into())),
            Self::OnStage(part) => MovedBy::Stage(part.clone()),
        }
    }
}

impl Validate for Camera {
    fn validate(&self) -> Checked {
        self.moved_by().validate()
    }
}

settings! {
    pub struct Fixed {
        /// Its position.
        position: Vec3 = Vec3::ZERO, with_position in "m";
        /// How it is turned, with +Y up.
        angles: Orientation = Orientation::ZERO, with_angles;
        /// A part that it moves and turns with. Its own positions and angles are then relative to that
        /// part.
        parent: Option<String> = None, with_parent(name) names Part;
    }
}

settings! {
    pub struct Path {
        /// Its positions, as `(time, position)` in time order. Two points at the same time make a jump.
        points: Vec<(f64, Vec3)> = vec![], with_points in "s", "m";
        /// Its rotations, as `(time, angles)` in time order.
        angles: Vec<(f64, Orientation)> = vec![], with_angles in "s";
        /// Whether it curves through the points, instead of going in straight lines. It then eases to a
        /// stop at a point that is given twice.
        smooth: bool = false, with_smooth;
        /// Whether it starts again after the last point. Otherwise it stays there.
        repeat: bool = false, with_repeat;
        /// Moves it only at fixed updates, as a game's physics would.
        ticks: Option<Ticks> = None, with_ticks;
        /// A part that it moves and turns with. Its own positions and angles are then relative to that
        /// part.
        parent: Option<String> = None, with_parent(name) names Part;
    }
    checked by has_keys_in_order
}

fn has_keys_in_order(path: &Path) -> Checked {
    require(!path.points.is_empty() || !path.angles.is_empty(), || {
        "needs `points` or `angles`".into()
    })?;
    field("points", in_time_order(&path.points))?;
    field("angles", in_time_order(&path.angles))
}

settings! {
    /// A game's fixed update, between which a target does not move.
    pub struct Ticks {
        /// How many updates there are in a second.
        rate: f64 = 60.0, with_rate [positive] in "Hz";
        /// Whether it is shown between its last two updates, which is smooth but one update late.
        interpolate: bool = true, with_interpolate;
    }
}

settings! {
    pub struct Circle {
        /// The middle of the circle.
        center: Vec3 = Vec3::ZERO, with_center in "m";
        /// The radius of the circle.
        radius: f64 = 1.0, with_radius [positive] in "m";
        /// How fast it goes. At a positive speed it turns left.
        speed: f64 = 1.0, with_speed in "m/s";
        /// A part that it moves and turns with. Its own positions and angles are then relative to that
        /// part.
        parent: Option<String> = None, with_parent(name) names Part;
    }
}

settings! {
    pub struct Recorded {
        /// The TUM, EuRoC or KITTI file that holds the path.
        file: String = String::new(), with_file names File;
        /// Where the recording's origin is put.
        position: Vec3 = Vec3::ZERO, with_position in "m";
        /// How far the whole recording is turned about `position`.
        yaw: Angle = Angle::ZERO, with_yaw;
        /// How far into the recording the scenario begins.
        start: f64 = 0.0, with_start [non_negative] in "s";
        /// The axis that is up in the recording's world. Left out, it follows from the file's format.
        up: Option<Axis> = None, with_up;
        /// The recorded camera's own axis that points ahead. Left out, it follows from the format and `up`.
        looks_along: Option<Axis> = None, with_looks_along;
        /// The recorded camera's own axis that is up in its picture. Left out, it follows from the other
        /// two.
        top: Option<Axis> = None, with_top;
        /// Whether the axes are left-handed, as Unity's and Unreal's are.
        left_handed: bool = false, with_left_handed;
        /// The unit of the file's times, such as `"ms"`, `"100ns"` or `"60hz"`. Left out, it follows from
        /// the header or the format.
        time_unit: Option<TimeUnit> = None, with_time_unit;
        /// The length of one of the file's units. Left out, it is as the header says, or else 1.
        scale: Option<f64> = None, with_scale in "m" try "1";
        /// Whether the first pose, and not the origin, is put at `position`. Left out, that is done if the
        /// path starts over 100 km out.
        recentre: Option<bool> = None, with_recentre;
        /// The lens, if it is used as a camera.
        lens: Lens = Lens::default(), with_lens;
        /// A part that it moves and turns with. Its own positions and angles are then relative to that
        /// part.
        parent: Option<String> = None, with_parent(name) names Part;
    }
    checked by can_be_read
}

impl Recorded {
    pub fn path_settings(&self) -> PathSettings {
        let Self { up, looks_along, top, left_handed, time_unit, scale, recentre, .. } = *self;
        PathSettings { up, looks_along, top, left_handed, time_unit, scale, recentre }
    }
}

fn can_be_read(recorded: &Recorded) -> Checked {
    field("file", require(!recorded.file.is_empty(), || "must be given".into()))?;
    recorded.path_settings().validate()
}

settings! {
    /// A journal of play.
    pub struct Recording {
        /// The journal that the game wrote.
        file: String = String::new(), with_file names File;
        /// Whether parts go on from the state that the journal saved. A part whose starting place or seed
        /// you edit starts from its settings all the same.
        resume: bool = true, with_resume;
        /// The files of the meshes that were in the game's own scene. The journal holds only their hashes.
        levels: Vec<String> = vec![], with_levels names File;
    }
    checked by names_a_journal
}

fn names_a_journal(recording: &Recording) -> Checked {
    field("file", require(!recording.file.is_empty(), || "must be given".into()))
}
