//! The one frame loop: input, then cameras and whatever they follow, then gaze.

mod carry_out;
mod command;
mod directing;
pub(crate) mod entity;
mod frame;
mod geometry;
mod in_force;
mod input;
mod links;
mod looking;
pub(crate) mod observer;
mod obstacle;
pub(crate) mod part;
mod reading;
mod rehearsal;
mod roster;
mod saved;
mod turning;

use std::collections::BTreeMap;
use std::ops::Range;

use eyeline_camera::Subject;
use eyeline_input::{ActionEvent, ControlSettings, Controls};
use eyeline_math::settings::{Checked, field, require};
use eyeline_math::timeline::Timeline;
use eyeline_math::{
    Angle, Intent, OpenSpace, Pose, Scene, SettingsError, Validate, Vec3, settings,
};
use eyeline_tracking::{Posture, Rig};
use serde::{Deserialize, Serialize};

pub use self::command::Command;
use self::entity::Entity;
use self::geometry::Geometry;
pub use self::geometry::RecordedMesh;
use self::in_force::CommandsInForce;
use self::links::Links;
use self::observer::{Event, Observing};
pub use self::obstacle::Obstacle;
use self::part::State;
pub use self::part::{
    AimPointSettings, CameraKinds, CharacterSettings, ComposedSettings, CustomCamera,
    CustomSettings, HeadsetSettings, ModelSettings, MovedSettings, Part, PlayerSettings,
    RawSettings, WalkSettings,
};
pub use self::rehearsal::Rehearsal;

settings! {
    /// Everything on a [`Stage`].
    pub struct StageSettings {
        /// Together with each part's name, this decides everything that is random.
        seed: u64 = 0, with_seed(u64) in "count";
        /// The first player's controls. Every part that takes input gets it from these, unless a `Player`
        /// part steers it.
        controls: ControlSettings = ControlSettings::default(), with_controls;
        /// Targets, cameras and characters, by name.
        parts: BTreeMap<String, Part> = BTreeMap::new(), with_parts
            read by eyeline_math::settings::unique_names;
        /// Geometry that the stage holds itself, besides the scene that the game gives it.
        obstacles: Vec<Obstacle> = vec![], with_obstacles;
    }
}

impl StageSettings {
    /// Adds a part from its settings, in place of any other of that name.
    #[must_use]
    pub fn with_part(mut self, name: impl Into<String>, part: impl Into<Part>) -> Self {
        self.parts.insert(name.into(), part.into());
        self
    }
}

/// A part of the stage that gave it out. Once the part is removed, a new one may get its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PartId(usize);

impl PartId {
    /// Its place among the stage's parts.
    #[must_use]
    pub fn index(self) -> usize {
        self.0
    }
}

eyeline_math::readable_enum! {
    /// Something that happened during the last frame.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize)]
    #[non_exhaustive]
    pub enum Notice {
        /// A character now attends to this part, or to nothing.
        Attending(PartId, Option<PartId>),
        /// A character's eye contact began or ended.
        EyeContact(PartId, bool),
        /// A camera jumped because of a command: a director's cut, a teleport, new settings.
        Cut(PartId),
        /// The player did something to an action; [`Controls::action_name`] names it.
        Action(ActionEvent),
        /// A queued command was fine when pushed but no longer, as when it would close a cycle.
        Refused,
        /// The journal could not be written, so the recording ended; [`Stage::stop_recording`] says why.
        RecordingFailed,
        /// A director began to blend to this camera. A cut is a [`Cut`](Self::Cut) instead.
        BlendStarted(PartId, PartId),
        /// A director that was blending now shows this camera alone.
        BlendEnded(PartId, PartId),
        /// As [`Action`](Self::Action), for a `Player` part; [`Stage::controls_of`] has its controls.
        PlayerAction(PartId, ActionEvent),
        /// A character with a `body` began to turn on its feet, by this much to the left.
        TurnStarted(PartId, Angle),
        /// That turn is over.
        TurnEnded(PartId),
        /// A character's `trainee` began to look at this part: the character, or what it last mentioned.
        TraineeLooks(PartId, PartId),
        /// They stopped, after this many seconds.
        TraineeLooksAway(PartId, PartId, f64),
    }
}

/// Steps controls, targets, cameras and characters together. Its clock starts at 0.
///
/// It splits each frame at the times of its commands, so the motion does not depend on the frame
/// rate. It is `Clone` and serde: a copy resumes bit for bit, and a damaged save is an error.
///
/// ```
/// use eyeline::prelude::*;
///
/// let settings = StageSettings::default()
///     .with_part("car", MovedSettings::default())
///     .with_part("chase", OrbitSettings::default().with_target("car"));
/// let mut stage = Stage::new(settings)?;
/// let (car, chase) = (stage.id("car").unwrap(), stage.id("chase").unwrap());
///
/// // Each frame: say where the game has things, advance, and read the cameras.
/// stage.move_to(car, [0.0, 0.0, -1.0])?;
/// stage.advance_to(0.1, &OpenSpace);
/// assert_eq!(stage.view(chase).unwrap().position, Vec3::new(0.0, 0.0, 3.0));
///
/// let saved = ron::to_string(&stage)?;
/// assert_eq!(ron::from_str::<Stage>(&saved)?.view(chase), stage.view(chase));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stage {
    pub(crate) time: f64,
    pub(crate) seed: u64,
    pub(crate) controls: Controls,
    /// Intent from the game, which is added to that of the controls.
    pub(crate) game_intent: Intent,
    pub(crate) in_force: CommandsInForce,
    pub(crate) queue: Timeline<Command>,
    /// Each at the place of its id.
    pub(crate) entities: Vec<Entity>,
    /// Whether removed parts keep their ids even when nothing names them.
    keeps_absent: bool,
    pub(crate) geometry: Geometry,
    /// How far the origin has been shifted.
    pub(crate) origin: Vec3,
    pub(crate) links: Links,
    pub(crate) notices: Vec<Notice>,
    /// How many of the notices belong to the last frame; later ones wait for the next.
    reported: usize,
    pub(crate) kinds: CameraKinds,
    pub(crate) observing: Observing,
    /// These are reused from step to step, so that a frame allocates nothing.
    spare_subjects: Vec<Subject>,
    spare_lookers: turning::Lookers,
    spare_cameras: Vec<directing::Arrival>,
}

impl Stage {
    /// With every part in its starting place. An unknown name or a cycle is an error.
    pub fn new(settings: StageSettings) -> Result<Self, SettingsError> {
        Self::with_kinds(settings, CameraKinds::default())
    }

    /// The same, with cameras of the game's own kinds.
    pub fn with_kinds(settings: StageSettings, kinds: CameraKinds) -> Result<Self, SettingsError> {
        settings.validate()?;
        let StageSettings { seed, controls, parts, obstacles } = settings;
        let mut stage = Self { kinds, ..Self::empty(seed, Controls::new(controls)?, obstacles) };
        let entities =
            parts.iter().map(|(name, part)| field("parts", stage.new_entity(name, part)));
        stage.entities = entities.collect::<Result<_, _>>()?;
        stage.links = stage.relinked(&[], stage.controls.settings())?;
        if stage.missing_meshes().is_empty() {
            stage.settle(&OpenSpace);
        } else {
            stage.place_without_looking();
        }
        Ok(stage)
    }

    fn empty(seed: u64, controls: Controls, obstacles: Vec<Obstacle>) -> Self {
        Self {
            time: 0.0,
            seed,
            controls,
            game_intent: Intent::default(),
            in_force: CommandsInForce::new(Vec::new()),
            queue: Timeline::default(),
            entities: Vec::new(),
            keeps_absent: false,
            geometry: Geometry::new(obstacles),
            origin: Vec3::ZERO,
            links: Links::default(),
            notices: Vec::with_capacity(32),
            reported: 0,
            kinds: CameraKinds::default(),
            observing: Observing::default(),
            spare_subjects: Vec::new(),
            spare_lookers: turning::Lookers::default(),
            spare_cameras: Vec::with_capacity(8),
        }
    }

    /// Takes what [`move_to`](Self::move_to) and [`animate`](Self::animate) were last given as how
    /// things are now, with no motion. Use it before the first frame, or after loading a level.
    pub fn settle(&mut self, scene: &(impl Scene + ?Sized)) {
        self.observed(&scene, |stage, scene| {
            stage.tell_observer(Event::Settling(None));
            stage.arrive(0..stage.entities.len());
            stage.instant(scene);
        });
        self.notices.clear();
        self.reported = 0;
    }

    /// The same for one part, as when it has just been added or its model has loaded.
    pub fn settle_part(&mut self, id: PartId, scene: &(impl Scene + ?Sized)) {
        if self.is_present(id) {
            self.observed(&scene, |stage, scene| {
                stage.tell_observer(Event::Settling(Some(id)));
                stage.arrive(id.0..id.0 + 1);
                stage.instant_with_cuts(scene, frame::Among::All);
            });
        }
    }

    fn arrive(&mut self, parts: Range<usize>) {
        for entity in self.entities[parts].iter_mut().filter(|entity| entity.is_present()) {
            entity.subject.teleported = true;
            if let Some(motion) = entity.state.part_mut().motion_mut() {
                motion.arrive();
            }
            if let Some(character) = entity.state.character_mut() {
                character.posture = character.next_posture;
            }
        }
    }

    /// Wakes the custom cameras of a stage that was deserialized. Until then they hold still.
    pub fn restore_kinds(&mut self, kinds: CameraKinds) -> Result<(), SettingsError> {
        for entity in &mut self.entities {
            field(&entity.name, entity.state.restore_kind(&kinds))?;
        }
        self.kinds = kinds;
        Ok(())
    }

    /// Queues a command or an input event for `time`; a time already past means the start of the
    /// next frame. One with an unknown name or a number that is not finite is refused.
    pub fn push(&mut self, time: f64, command: impl Into<Command>) -> Result<(), SettingsError> {
        let command = command.into();
        check_time(time)?;
        self.check(&command)?;
        self.queue.push(time, command);
        Ok(())
    }

    /// The same, but its names are checked only when its time comes, so it can be for a part that
    /// an earlier command will add. If it does not fit then, the frame has a [`Notice::Refused`].
    pub fn schedule(&mut self, time: f64, command: Command) -> Result<(), SettingsError> {
        check_time(time)?;
        command.validate()?;
        self.queue.push(time, command);
        Ok(())
    }

    /// Says where a moved target, a headset or a character's root will be at the end of the next
    /// frame, in its parent's frame. Any other part, or a pose that is not finite, is refused.
    pub fn move_to(&mut self, id: PartId, pose: impl Into<Pose>) -> Result<(), SettingsError> {
        let pose = Some(pose.into())
            .filter(Pose::is_valid)
            .ok_or_else(|| SettingsError::new("must be a finite position and a unit rotation"))?;
        let motion = self.present(id).and_then(|entity| entity.state.part_mut().motion_mut());
        motion
            .map(|motion| motion.head_for(pose))
            .ok_or_else(|| SettingsError::new("is not a part that the game moves"))
    }

    /// Says what a character's animation will have done by the end of the next frame.
    pub fn animate(&mut self, id: PartId, posture: Posture) -> Result<(), SettingsError> {
        match self.present(id).map(|entity| &mut entity.state) {
            _ if !posture.is_valid() => {
                Err(SettingsError::new("must be a finite position and unit rotations"))
            }
            Some(State::Character(character)) => {
                character.next_posture = posture;
                Ok(())
            }
            _ => Err(SettingsError::new("is not a character")),
        }
    }

    /// Gives a character the build of its model, from [`Armature::rig`](eyeline_tracking::Armature::rig).
    pub fn set_rig(&mut self, id: PartId, rig: Rig) -> Result<(), SettingsError> {
        rig.validate()?;
        match self.present(id) {
            Some(Entity {
                state: State::Character(character),
                settings: Part::Character(settings),
                ..
            }) => {
                character.set_rig(rig, settings)?;
                self.tell_observer(Event::NewRig(id, rig));
                Ok(())
            }
            _ => Err(SettingsError::new("is not a character")),
        }
    }

    fn present(&mut self, id: PartId) -> Option<&mut Entity> {
        self.entities.get_mut(id.0).filter(|entity| entity.is_present())
    }
}

fn check_time(time: f64) -> Checked {
    field("time", require(time.is_finite(), || "must be a finite number".into()))
}

eyeline_math::held_by_forms!(Notice);
