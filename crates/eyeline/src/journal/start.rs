//! Describing how a stage stands, for the first line of a journal.

use std::collections::BTreeMap;

use eyeline_camera::kind::Placement;
use eyeline_input::ControlSettings;
use eyeline_math::saved::VERSION;
use eyeline_math::settings::{Checked, field, non_negative};
use eyeline_math::{Axes, Basis, Intent, Orientation, Pose, Quat, Validate, Vec3, quat};
use eyeline_tracking::{Posture, Rig};
use serde::Serialize;

use super::entry::check_pose;
use crate::collected;
use crate::stage::entity::Entity;
use crate::stage::part::LookOrder;
use crate::stage::{Command, Obstacle, Part, PartId, Stage, StageSettings};

/// How a stage stood when a recording began.
///
/// It also holds the saved state of each part, for an exact replay. Where that can't be used, the
/// fields here start the part about as it was.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Start {
    /// The stage's clock.
    pub time: f64,
    /// The stage's seed.
    pub seed: u64,
    /// How far the origin had been shifted.
    pub origin: Vec3,
    /// The player's controls.
    pub controls: ControlSettings,
    /// The stage's own geometry.
    pub obstacles: Vec<Obstacle>,
    /// By name.
    pub parts: BTreeMap<String, PartStart>,
    /// Commands that were still in force, such as the press of a key that was held.
    #[serde(rename = "standing")]
    pub in_force: Vec<Command>,
    pub(super) saved_version: u32,
    #[serde(rename = "saved")]
    pub(super) saved_controls: String,
}

eyeline_math::readable_struct!(Start("Start"), skips unknown: false, {
    time, seed, origin, controls, obstacles, parts, in_force("standing"), saved_version,
    saved_controls("saved"),
});

/// How one part stood when a recording began.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PartStart {
    /// Its settings as the game last gave them.
    pub configured: Part,
    /// The same, but starting it about where it stood.
    pub settings: Part,
    /// `false` if it had been removed, and another part still named it.
    pub present: bool,
    /// For a part that the game moves.
    pub(super) pose: Option<Pose>,
    /// For a character.
    pub(super) build: Option<(Rig, Posture)>,
    pub(super) saved: String,
}

eyeline_math::readable_struct!(PartStart("PartStart"), skips unknown: false, {
    configured, settings, present, pose, build, saved,
});

impl Start {
    #[inline]
    pub(super) fn of(stage: &Stage) -> Self {
        let saved_controls = ron::to_string(stage.controls()).unwrap_or_default();
        Self::with_saved(stage, saved_controls, &|entity| {
            ron::to_string(entity).unwrap_or_default()
        })
    }

    fn with_saved(stage: &Stage, saved_controls: String, save: &dyn Fn(&Entity) -> String) -> Self {
        let part = |id: PartId| {
            let entity = &stage.entities[id.index()];
            let start = PartStart {
                configured: entity.settings.clone(),
                settings: stage.settings_for_here(id),
                present: entity.is_present(),
                pose: stage.local_pose(id),
                build: stage.rig(id).zip(stage.posture(id)),
                saved: save(entity),
            };
            (entity.name.clone(), start)
        };
        let intent = Some(stage.game_intent).filter(|intent| *intent != Intent::default());
        Self {
            time: stage.time(),
            seed: stage.seed,
            origin: stage.origin,
            controls: stage.controls().settings().clone(),
            obstacles: stage.geometry.obstacles.clone(),
            parts: collected(stage.ids().map(part)),
            in_force: stage
                .in_force
                .commands
                .iter()
                .cloned()
                .chain(intent.map(Command::Intent))
                .collect(),
            saved_version: VERSION,
            saved_controls,
        }
    }

    /// The settings that start a stage about where this one stood.
    #[must_use]
    pub fn settings(&self) -> StageSettings {
        let parts = self.parts.iter().map(|(name, part)| (name.clone(), part.settings.clone()));
        StageSettings::default()
            .with_seed(self.seed)
            .with_controls(self.controls.clone())
            .with_obstacles(self.obstacles.clone())
            .with_parts(collected::<BTreeMap<_, _>, _>(parts))
    }

    /// The names of the parts that are not [`present`](PartStart::present).
    pub fn absent(&self) -> impl Iterator<Item = &String> {
        self.parts.iter().filter(|(_, part)| !part.present).map(|(name, _)| name)
    }
}

impl Stage {
    /// A part's settings, changed to start it about as it is now.
    #[doc(hidden)]
    #[must_use]
    pub fn settings_for_here(&self, id: PartId) -> Part {
        let Entity { settings, state, .. } = &self.entities[id.index()];
        let mut settings = settings.clone();
        state.start_here(&mut settings, &placement(self, id));
        if let (Part::Character(settings), Some(character)) = (&mut settings, state.character())
            && let LookOrder::Commanded(key) = character.look_order
        {
            let target = key.and_then(|key| self.links.with_key(key));
            settings.look_at = target.map(|index| self.entities[index].name.clone());
        }
        settings
    }
}

fn placement(stage: &Stage, id: PartId) -> Placement {
    let Entity { settings, subject, .. } = &stage.entities[id.index()];
    let at = |position, rotation: Quat| {
        let angles =
            Axes::new(settings.up()).angles(Basis::from_rotation(rotation), Orientation::ZERO);
        Placement { position, angles }
    };
    let parent = stage.links.of[id.index()].parent.map(|parent| stage.entities[parent].frame);
    let Pose { position, rotation } = subject.pose;
    match (stage.local_pose(id), parent) {
        (Some(own), _) => at(own.position, own.rotation),
        (None, Some(parent)) => {
            at(parent.to_local(position), quat::mul(parent.rotation.conjugate(), rotation))
        }
        (None, None) => {
            let view = subject.view.unwrap_or_default();
            Placement { position, angles: Orientation { yaw: view.heading(), ..view.angles } }
        }
    }
}

impl Validate for Start {
    fn validate(&self) -> Checked {
        field("time", self.time.validate().and_then(|()| non_negative(&self.time)))?;
        field("origin", self.origin.validate())?;
        field("controls", self.controls.validate())?;
        field("obstacles", self.obstacles.validate())?;
        field("parts", self.parts.validate())?;
        field("standing", self.in_force.validate())
    }
}

impl Validate for PartStart {
    fn validate(&self) -> Checked {
        field("configured", self.configured.validate())?;
        field("settings", self.settings.validate())?;
        field("pose", self.pose.map_or(Ok(()), |pose| check_pose(pose.position, pose.rotation)))?;
        field(
            "build",
            self.build.map_or(Ok(()), |(rig, Posture { eyes, torso, head, .. })| {
                rig.validate().and(check_pose(eyes, torso)).and(check_pose(eyes, head))
            }),
        )
    }
}
