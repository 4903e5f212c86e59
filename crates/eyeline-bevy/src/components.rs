//! What a game puts on its entities.

use std::str::FromStr;

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use eyeline::camera::{DirectorSettings, WalkerSettings};
use eyeline::settings::{LoadError, from_str};
use eyeline::stage::{CharacterSettings, Part};
use eyeline::tracking::{ArmatureSettings, GazeSettings};

use crate::reflection::{CharacterText, DirectorText, PartText, WalkerText};

/// A camera of any kind. It drives its entity's `Transform`, and its `Projection` if it has one.
///
/// Where the settings leave its position or angles at zero, it starts from its `Transform`. With a
/// parent, it rides that.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug, no_auto_register)]
#[require(Transform)]
#[non_exhaustive]
pub struct CameraRig {
    /// Changing them keeps the camera's state, and another kind starts afresh.
    #[reflect(remote = PartText)]
    pub settings: Part,
    /// In place of the names in the settings: a `target`; a two-shot's `over` and then its `target`;
    /// a group's members; a mixer's cameras; a shake's or an aim point's `camera`.
    /// A name that is left means the entity with that `Name`.
    #[entities]
    pub targets: Vec<Entity>,
}

impl CameraRig {
    /// From the settings of any camera.
    #[must_use]
    pub fn new(settings: impl Into<Part>) -> Self {
        Self { settings: settings.into(), targets: Vec::new() }
    }

    /// With one more of [`targets`](Self::targets).
    #[must_use]
    pub fn with_target(mut self, target: Entity) -> Self {
        self.targets.push(target);
        self
    }
}

/// Shows the one of its cameras that has the highest priority, and blends when that changes.
/// Put it on the entity that renders. A camera that is despawned drops out.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
#[require(Transform)]
#[non_exhaustive]
#[component(map_entities)]
pub struct Director {
    /// How it chooses and blends. Their cameras and their `subject` go by `Name`.
    #[reflect(remote = DirectorText)]
    pub settings: DirectorSettings,
    /// Each with its priority.
    pub cameras: Vec<(Entity, i32)>,
}

impl Director {
    /// With no entities yet.
    #[must_use]
    pub fn new(settings: DirectorSettings) -> Self {
        Self { settings, cameras: Vec::new() }
    }

    /// With one more camera.
    #[must_use]
    pub fn with_camera(mut self, camera: Entity, priority: i32) -> Self {
        self.set_priority(camera, priority);
        self
    }

    /// Gives a camera a priority, and adds it if it is new.
    pub fn set_priority(&mut self, camera: Entity, priority: i32) {
        match self.cameras.iter_mut().find(|(other, _)| *other == camera) {
            Some(entry) => entry.1 = priority,
            None => self.cameras.push((camera, priority)),
        }
    }
}

/// Something that the controls walk about. It drives its entity's `Transform`, and passes through
/// obstacles unless its settings make it `solid`.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
#[require(Transform)]
#[non_exhaustive]
pub struct Walker {
    /// Its speed and how it turns.
    #[reflect(remote = WalkerText)]
    pub settings: WalkerSettings,
    /// The camera that says which way is forward.
    #[entities]
    pub camera: Option<Entity>,
}

impl Walker {
    /// With no camera.
    #[must_use]
    pub fn new(settings: WalkerSettings) -> Self {
        Self { settings, camera: None }
    }

    /// With a camera to go by.
    #[must_use]
    pub fn with_camera(self, camera: Entity) -> Self {
        Self { camera: Some(camera), ..self }
    }
}

/// A character that looks at things. Put it on the entity that holds its scene.
///
/// It turns the joints and eyelids that it finds below that entity, over their animation. While it
/// finds none, it is an adult that faces -Z with eyes 1.6 m up. Either way it fills in [`GazeState`].
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
#[require(Transform, GazeState)]
#[non_exhaustive]
#[component(map_entities)]
pub struct Gaze {
    /// As in a scenario, with names that mean the entity with that `Name`. Its `Transform` and its
    /// parent say where it is, and of `rig` only the `joints` count.
    #[reflect(remote = CharacterText)]
    pub settings: CharacterSettings,
    /// What it looks at.
    pub look_at: Option<Entity>,
    /// What it shares its attention among otherwise, each with a weight.
    pub attention: Vec<(Entity, f32)>,
    /// Whether its scene is turned to face the entity's forward, -Z, whichever way the file faces.
    /// Otherwise the character faces as its model does, which for glTF is +Z.
    pub aligns_model: bool,
    /// An entity that the game keeps about a second ahead on its way, and at its feet when it stands.
    #[reflect(default)]
    pub ahead: Option<Entity>,
    /// Whose looks at it, and at what it mentions, are reported.
    #[reflect(default)]
    pub trainee: Option<Entity>,
}

impl Gaze {
    /// With nothing to look at yet.
    #[must_use]
    pub fn new(settings: GazeSettings) -> Self {
        CharacterSettings::default().with_gaze(settings).into()
    }

    /// With something to look at.
    #[must_use]
    pub fn looking_at(self, target: Entity) -> Self {
        Self { look_at: Some(target), ..self }
    }

    /// With one more thing that draws its attention.
    #[must_use]
    pub fn attending_to(mut self, target: Entity, weight: f32) -> Self {
        self.attention.push((target, weight));
        self
    }

    /// With the point [`ahead`](Self::ahead).
    #[must_use]
    pub fn with_ahead(self, ahead: Entity) -> Self {
        Self { ahead: Some(ahead), ..self }
    }

    /// With a [`trainee`](Self::trainee).
    #[must_use]
    pub fn with_trainee(self, trainee: Entity) -> Self {
        Self { trainee: Some(trainee), ..self }
    }

    /// With [`aligns_model`](Self::aligns_model), so that it faces the same way with any model or none.
    #[must_use]
    pub fn aligning_model(self) -> Self {
        Self { aligns_model: true, ..self }
    }

    /// With joints and morph targets to use instead of those that would be detected.
    #[must_use]
    pub fn with_joints(mut self, joints: ArmatureSettings) -> Self {
        self.settings.rig.get_or_insert_default().joints = joints;
        self
    }
}

impl From<CharacterSettings> for Gaze {
    fn from(settings: CharacterSettings) -> Self {
        Self { settings, ..Self::default() }
    }
}

macro_rules! from_ron {
    ($($component:ident: $make:expr),*) => {$(
        /// From its block in a scenario.
        impl FromStr for $component {
            type Err = LoadError;

            fn from_str(text: &str) -> Result<Self, LoadError> {
                from_str(text).map($make)
            }
        }
    )*};
}

from_ron!(
    CameraRig: |settings: Part| Self::new(settings),
    Director: Self::new,
    Walker: Self::new,
    Gaze: |settings: CharacterSettings| settings.into()
);

/// What a character's head and eyes did in this frame.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, no_auto_register)]
#[non_exhaustive]
pub struct GazeState {
    /// The point between the eyes, in the world.
    pub position: Vec3,
    /// Which way they look, in the world.
    pub direction: Vec3,
    /// The head's turn from facing the way that the body does.
    pub head: Quat,
    /// The left and the right eye's turn in the head.
    pub eyes: [Quat; 2],
    /// From 0, open, to 1, shut.
    pub blink: f32,
    /// The same, with the lids also following the eyes; below 0 when looking up.
    pub lid: f32,
    /// What it attends to.
    #[entities]
    pub attending: Option<Entity>,
    /// Whether it looks at a face that looks back.
    pub eye_contact: bool,
    /// Whether its joints have been found.
    pub is_rigged: bool,
    /// While it turns on its feet: the radians to the left of its `Transform` that it should face now.
    pub turn_yaw: f32,
    /// The radians a second of that turn.
    pub turn_rate: f32,
    /// The radians from its `Transform` at which that turn ends.
    pub turn_goal: f32,
    /// What its trainee is looking at: itself, or what it last mentioned.
    #[entities]
    pub trainee_looks_at: Option<Entity>,
    /// For how many seconds.
    pub trainee_look_seconds: f32,
}
