//! The one trait that every part of a stage implements, and the table of the kinds of part.

mod aim_point;
mod camera;
mod character;
mod composed;
mod custom;
mod motion;
mod moved;
mod player;
mod walk;
mod walker;

use eyeline_camera::kind::{Common, PartSettings, Placement};
use eyeline_camera::{
    CameraChannel, CameraMessage, Context, Director, MessageError, Subject, View, WalkerSettings,
};
use eyeline_math::described::{Described, Field, Kind, Writer};
use eyeline_math::settings::Checked;
use eyeline_math::{Angle, Axes, Orientation, Pose, SettingsError, Up, Validate, Vec3, quat};
use eyeline_tracking::{Conversation, Effort, Target};
use serde::Serialize;

pub use self::aim_point::AimPointSettings;
use self::aim_point::{AimPoint, SavedAimPoint};
use self::character::SavedCharacter;
pub(crate) use self::character::{Character, LookOrder};
pub use self::character::{CharacterSettings, ModelSettings};
pub use self::composed::ComposedSettings;
use self::composed::{Composed, SavedComposed};
use self::custom::Custom;
pub use self::custom::{CameraKinds, CustomCamera, CustomSettings, RawSettings};
pub(crate) use self::motion::Motion;
use self::motion::SavedMotion;
use self::moved::Moved;
pub use self::moved::{HeadsetSettings, MovedSettings};
pub(crate) use self::player::Player;
pub use self::player::PlayerSettings;
use self::player::SavedPlayer;
pub use self::walk::WalkSettings;
use self::walker::WalkerPart;

/// The running state of a part. Every built-in camera gets this from its `CameraKind`.
pub(crate) trait LivePart {
    type Settings: PartSettings
    where
        Self: Sized;

    fn is_camera() -> bool
    where
        Self: Sized;

    /// Whether it can only be a stage of a composed camera.
    fn is_stage() -> bool
    where
        Self: Sized,
    {
        false
    }

    fn start(
        settings: Self::Settings,
        seed: u64,
        kinds: &CameraKinds,
    ) -> Result<Self, SettingsError>
    where
        Self: Sized;

    /// Changes nothing if it returns an error.
    fn configure(&mut self, old: &Self::Settings, new: &Self::Settings) -> Checked
    where
        Self: Sized;

    /// Whether its state agrees with these settings, as it must in a sound save.
    fn runs_on(&self, settings: &Self::Settings) -> bool
    where
        Self: Sized;

    /// Edits `settings` to start a part about as this one is now.
    fn start_here(&self, settings: &mut Self::Settings, here: &Placement)
    where
        Self: Sized;

    fn step(&mut self, settings: &Self::Settings, step: &Step<'_>) -> Placed
    where
        Self: Sized;

    /// Changes nothing if it returns an error.
    fn handle(&mut self, message: Message<'_>) -> Result<(), MessageError>;

    fn shift_origin(&mut self, offset: Vec3);

    fn channels(&self, _report: &mut dyn FnMut(CameraChannel)) {}

    /// Itself or its body, if that chooses among other cameras.
    fn as_director(&self) -> Option<&Director> {
        None
    }

    /// Whether it is a camera that the player turns.
    fn is_steered(&self) -> bool {
        false
    }

    /// See `Camera::overshoot`.
    fn overshoot(&self) -> Option<Vec3> {
        None
    }

    /// Whether the seed matters to it.
    fn is_random(&self) -> bool {
        false
    }

    /// Its pose, if the game moves it.
    fn motion(&self) -> Option<&Motion> {
        None
    }

    fn motion_mut(&mut self) -> Option<&mut Motion> {
        None
    }
}

/// A command as one part gets it, with names already looked up.
#[derive(Clone, Copy)]
pub(crate) enum Message<'a> {
    /// Parts that are no cameras take `MoveTo` too.
    Camera(CameraMessage<'a>),
    /// At the part with this key, or away.
    Look(Option<u64>, Effort),
    Glance(u64),
    Converse(Option<Conversation>),
    Nod,
    ShakeHead,
    Voice(f64),
    Mention(Target),
    Walk(&'a WalkSettings),
}

/// A stretch of a frame. The default is an instant.
#[derive(Clone, Copy, Default)]
pub(crate) struct Interval {
    pub dt: f64,
    /// Its share of what was left of the frame.
    pub share: f32,
}

/// What a part is given to take one step.
pub(crate) struct Step<'a> {
    pub interval: Interval,
    pub context: &'a Context<'a>,
    /// Its own view after the step before.
    pub last_view: Option<&'a View>,
    /// For a walker, the yaw of the camera that it goes by and the yaw per second.
    pub heading: Option<(Angle, Angle)>,
    /// It, or anything that it goes by, has been teleported.
    pub teleported: bool,
}

impl Step<'_> {
    /// A pose in its parent's frame, in the world.
    fn to_world(&self, pose: Pose) -> Pose {
        match self.context.mount {
            Some(mount) => mount.pose.carry(pose),
            None => pose,
        }
    }
}

/// Where a step has put a part.
pub(crate) struct Placed {
    /// What others follow and look at.
    pub subject: Subject,
    /// What its children ride.
    pub frame: Pose,
}

impl Placed {
    /// Children bring their own up axis, so the turn from +Y to `up` is taken out of their frame.
    #[inline(always)]
    fn new(subject: Subject, mut frame: Pose, up: Up) -> Self {
        if up != Up::Y {
            let upright = Axes::new(up).basis(Orientation::ZERO).rotation();
            frame.rotation = quat::mul(frame.rotation, upright.conjugate());
        }
        Self { subject, frame }
    }
}

pub(crate) fn other_kind() -> SettingsError {
    SettingsError::new("is of another kind than the part that it is for")
}

/// Makes the enum of settings, the enum of states and its saved form, and joins them to the trait.
macro_rules! parts {
    ($($(#[$doc:meta])* $name:ident($settings:ty) runs as $state:ty, saved as $form:ty;)*) => {
        eyeline_math::readable_enum! {
            /// The settings of anything that can be on a stage.
            #[derive(Clone, Debug, PartialEq, Serialize)]
            #[non_exhaustive]
            #[allow(clippy::large_enum_variant, reason = "settings are matched on, and not moved each frame")]
            pub enum Part {
                $($(#[$doc])* $name($settings),)*
            }
        }

        $(impl From<$settings> for Part {
            fn from(settings: $settings) -> Self {
                Self::$name(settings)
            }
        })*

        impl<W: Writer> Described<W> for Part {
            const KIND: Kind = Kind::Choice(|| const {
                &[$(Field::new(stringify!($name), "", <$settings as Described<W>>::KIND)),*]
            });
        }

        impl Validate for Part {
            fn validate(&self) -> Checked {
                match self {
                    $(Self::$name(settings) => settings.validate(),)*
                }
            }
        }

        impl Part {
            /// The up direction that its angles are measured about.
            #[must_use]
            pub fn up(&self) -> Up {
                match self {
                    $(Self::$name(settings) => settings.up(),)*
                }
            }

            /// Whether it has a view.
            #[must_use]
            pub fn is_camera(&self) -> bool {
                match self {
                    $(Self::$name(_) => <$state as LivePart>::is_camera(),)*
                }
            }

            pub(crate) fn is_stage(&self) -> bool {
                match self {
                    $(Self::$name(_) => <$state as LivePart>::is_stage(),)*
                }
            }
        }

        impl PartSettings for Part {
            fn up(&self) -> Up {
                Self::up(self)
            }

            fn common(&mut self) -> Common<'_> {
                match self {
                    $(Self::$name(settings) => settings.common(),)*
                }
            }
        }

        #[derive(Debug)]
        #[allow(clippy::large_enum_variant, reason = "the large one is the commonest camera")]
        pub(crate) enum State {
            $($name($state),)*
        }

        // A derived one is `inline`, and would be compiled again wherever a stage is cloned.
        impl Clone for State {
            fn clone(&self) -> Self {
                match self {
                    $(Self::$name(state) => Self::$name(state.clone()),)*
                }
            }
        }

        eyeline_math::saved! {
            enum SavedState("Kind") for State {
                $($name(state: $form),)*
            }
        }

        impl State {
            pub fn start(settings: Part, seed: u64, kinds: &CameraKinds) -> Result<Self, SettingsError> {
                match settings {
                    $(Part::$name(settings) => LivePart::start(settings, seed, kinds).map(Self::$name),)*
                }
            }

            pub fn part(&self) -> &dyn LivePart {
                match self {
                    $(Self::$name(part) => part,)*
                }
            }

            pub fn part_mut(&mut self) -> &mut dyn LivePart {
                match self {
                    $(Self::$name(part) => part,)*
                }
            }

            pub fn configure(&mut self, old: &Part, new: &Part) -> Checked {
                match (self, old, new) {
                    $((Self::$name(part), Part::$name(old), Part::$name(new)) => LivePart::configure(part, old, new),)*
                    _ => Err(other_kind()),
                }
            }

            pub fn runs_on(&self, settings: &Part) -> bool {
                match (self, settings) {
                    $((Self::$name(part), Part::$name(settings)) => LivePart::runs_on(part, settings),)*
                    _ => false,
                }
            }

            pub fn start_here(&self, settings: &mut Part, here: &Placement) {
                match (self, settings) {
                    $((Self::$name(part), Part::$name(settings)) => LivePart::start_here(part, settings, here),)*
                    _ => {}
                }
            }

            pub fn step(&mut self, settings: &Part, step: &Step<'_>) -> Placed {
                match (self, settings) {
                    $((Self::$name(part), Part::$name(settings)) => LivePart::step(part, settings, step),)*
                    _ => unreachable!("a part's kind is checked when it is configured or loaded"),
                }
            }
        }
    };
}

/// The table. Its rows for the built-in cameras come from `eyeline_camera::camera_kinds`.
macro_rules! table {
    ($($module:ident::$camera:ident($settings:ident),)*) => {
        parts! {
            /// A target that the game moves.
            Moved(MovedSettings) runs as Moved<MovedSettings>, saved as SavedMotion;
            /// A target that the controls move.
            Walker(WalkerSettings) runs as WalkerPart, saved as eyeline_camera::Walker;
            /// A camera that the game or a headset moves.
            Headset(HeadsetSettings) runs as Moved<HeadsetSettings>, saved as SavedMotion;
            $(
                #[doc = concat!("See [`", stringify!($camera), "`](eyeline_camera::", stringify!($camera), ").")]
                $camera(eyeline_camera::$settings) runs as eyeline_camera::$camera, saved as eyeline_camera::$camera;
            )*
            /// A camera of the game's own kind.
            Custom(CustomSettings) runs as Custom, saved as Custom;
            /// Someone who looks at things.
            Character(CharacterSettings) runs as Box<Character>, saved as SavedCharacter;
            /// A camera made of a body, an aim and corrections.
            Composed(ComposedSettings) runs as Composed, saved as SavedComposed;
            /// The point that a camera aims at.
            AimPoint(AimPointSettings) runs as AimPoint, saved as SavedAimPoint;
            /// Another player, with controls of their own.
            Player(PlayerSettings) runs as Box<Player>, saved as SavedPlayer;
        }
    };
}

eyeline_camera::camera_kinds!(table);

impl State {
    pub fn character(&self) -> Option<&Character> {
        if let Self::Character(character) = self { Some(character) } else { None }
    }

    pub fn character_mut(&mut self) -> Option<&mut Character> {
        if let Self::Character(character) = self { Some(character) } else { None }
    }

    pub fn player(&self) -> Option<&Player> {
        if let Self::Player(player) = self { Some(player) } else { None }
    }

    /// Makes a custom camera that was loaded into one of `kinds`. Other parts need nothing.
    pub fn restore_kind(&mut self, kinds: &CameraKinds) -> Checked {
        match self {
            Self::Custom(camera) => camera.restore(kinds),
            Self::Composed(camera) => camera.restore_kinds(kinds),
            _ => Ok(()),
        }
    }
}

eyeline_math::held_by_forms!(Part);
