//! The stored form of a stage, and the checks that keep a damaged one out.
//!
//! The names of these fields are in users' files and never change.

use eyeline_camera::{Subject, View};
use eyeline_input::Controls;
use eyeline_math::saved::{
    SavedAs, VERSION, check_index, check_length, check_version, restore_field,
};
use eyeline_math::settings::{Checked, field, require};
use eyeline_math::timeline::SavedTimeline;
use eyeline_math::{Angle, Intent, Pose, SettingsError, Solid, Validate, Vec3, hash_name};
use eyeline_tracking::Conversation;
use serde::{Deserialize, Serialize};

use super::entity::{Entity, Presence};
use super::in_force::CommandsInForce;
use super::links::{Connections, Links};
use super::part::SavedState;
use super::{Command, Notice, Obstacle, Part, PartId, RecordedMesh, Stage};

eyeline_math::saved! {
    form SavedStage("Stage") {
        version: Version,
        time: f64,
        seed: u64,
        controls: Controls,
        fed: Intent,
        standing: SavedCommands,
        queue: SavedTimeline<Command>,
        entities: Vec<SavedEntity>,
        keeps_absent: bool,
        obstacles: Vec<Obstacle>,
        solids: Vec<Solid>,
        origin: Vec3,
        links: SavedLinks,
        notices: Vec<Notice>,
        reported: usize,
        #[optional]
        scenery_meshes: Vec<RecordedMesh>,
    }
}

/// It is checked as it is read, so that a newer save is not blamed for its fields.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        VERSION
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        check_version(version).map(|()| Self)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Standing")]
struct SavedCommands(Vec<Command>);

eyeline_math::saved! {
    form SavedEntity("Entity") {
        name: String,
        key: u64,
        presence: Presence,
        settings: Part,
        kind: SavedState,
        frame: Pose,
        // Between frames nothing is teleported, so a pose and a view are all that a subject has.
        subject: (Pose, Option<View>),
        yaw_rate: Angle,
        #[optional]
        locked_on: Option<String>,
        #[optional]
        is_person: Option<bool>,
        #[optional]
        role: Option<Conversation>,
    }

    // Loading links the parts afresh from their settings, and only checks these for damage.
    form SavedLinks("Links") {
        of: Vec<SavedLink>,
        order: Vec<usize>,
        by_name: Vec<usize>,
        by_key: Vec<(u64, usize)>,
        zoom_camera: Option<usize>,
        has_steered_walker: bool,
    }

    form SavedLink("Link") {
        parent: Option<usize>,
        subjects: Vec<usize>,
        heading: Option<usize>,
        sights: Vec<usize>,
        carries: Vec<usize>,
    }
}

eyeline_math::saved!(@serde SavedStage for Stage);
eyeline_math::saved!(@serde SavedEntity for Entity);

// `inline` puts off compiling these until a program saves something.
impl SavedAs<SavedStage> for Stage {
    #[inline]
    fn save(&self) -> SavedStage {
        SavedStage {
            version: Version,
            time: self.time,
            seed: self.seed,
            controls: self.controls.clone(),
            fed: self.game_intent,
            standing: SavedCommands(self.in_force.commands.clone()),
            queue: self.queue.save(),
            entities: self.entities.save(),
            keeps_absent: self.keeps_absent,
            obstacles: self.geometry.obstacles.clone(),
            solids: self.solids().to_vec(),
            origin: self.origin,
            links: SavedLinks::of(&self.links),
            notices: self.notices.clone(),
            reported: self.reported,
            scenery_meshes: self.geometry.scenery_meshes.clone(),
        }
    }

    #[inline]
    fn restore(saved: SavedStage) -> Result<Self, SettingsError> {
        let is_in_step = saved.time == saved.controls.time();
        field("time", require(is_in_step, || "must be that of the controls".into()))?;
        field("obstacles", saved.obstacles.validate())?;
        field("standing", saved.standing.0.validate())?;
        let mut stage = Self::empty(saved.seed, saved.controls, saved.obstacles);
        stage.time = saved.time;
        stage.game_intent = restore_field("fed", saved.fed)?;
        stage.in_force = CommandsInForce::new(saved.standing.0);
        stage.queue = restore_field("queue", saved.queue)?;
        stage.entities = restore_field("entities", saved.entities)?;
        stage.keeps_absent = saved.keeps_absent;
        field("solids", stage.geometry.restore_solids(restore_field("solids", saved.solids)?))?;
        field("scenery_meshes", saved.scenery_meshes.validate())?;
        stage.geometry.scenery_meshes = saved.scenery_meshes;
        stage.origin = restore_field("origin", saved.origin)?;
        stage.notices.extend(saved.notices);
        stage.reported = saved.reported;
        stage.links = stage.relinked(&[], stage.controls.settings())?;
        field("links", saved.links.check(&stage))?;
        stage.place_obstacles(|obstacle| obstacle.file().is_some());
        stage.check_after_loading().map(|()| stage)
    }
}

impl Stage {
    fn check_after_loading(&self) -> Checked {
        field("reported", check_index(self.reported, self.notices.len() + 1))?;
        for (index, notice) in self.notices.iter().enumerate() {
            let highest = match *notice {
                Notice::Attending(id, other) => id.max(other.unwrap_or(id)),
                Notice::BlendStarted(id, other)
                | Notice::BlendEnded(id, other)
                | Notice::TraineeLooks(id, other)
                | Notice::TraineeLooksAway(id, other, _) => id.max(other),
                Notice::TurnStarted(id, _) | Notice::TurnEnded(id) => id,
                Notice::EyeContact(id, _) | Notice::Cut(id) | Notice::PlayerAction(id, _) => id,
                _ => continue,
            };
            field("notices", field(index, check_index(highest.0, self.entities.len())))?;
        }
        for (id, next) in self.ids().zip(self.ids().skip(1)) {
            let (name, PartId(index)) = (self.name(next), next);
            let checked = require(name != self.name(id), || format!("is a second {name:?}"));
            field("entities", field(index, checked))?;
        }
        Ok(())
    }
}

impl SavedAs<SavedEntity> for Entity {
    #[inline]
    fn save(&self) -> SavedEntity {
        SavedEntity {
            name: self.name.clone(),
            key: self.key,
            presence: self.presence,
            settings: self.settings.clone(),
            kind: self.state.save(),
            frame: self.frame,
            subject: (self.subject.pose, self.subject.view),
            yaw_rate: self.yaw_rate,
            locked_on: self.locked_on.clone(),
            is_person: self.is_person,
            role: self.role,
        }
    }

    #[inline]
    fn restore(saved: SavedEntity) -> Result<Self, SettingsError> {
        field("settings", saved.settings.validate())?;
        let (pose, view): (Pose, Option<View>) = restore_field("subject", saved.subject)?;
        let entity = Self {
            name: saved.name,
            key: saved.key,
            presence: saved.presence,
            connections: Connections::of(&saved.settings, saved.locked_on.as_deref()),
            settings: saved.settings,
            state: restore_field("kind", saved.kind)?,
            frame: restore_field("frame", saved.frame)?,
            subject: view.map_or(Subject::at(pose), Subject::from),
            yaw_rate: restore_field("yaw_rate", saved.yaw_rate)?,
            is_at_rest: false,
            locked_on: saved.locked_on,
            is_shown: true,
            is_person: saved.is_person,
            role: saved.role,
        };
        entity.check_after_loading().map(|()| entity)
    }
}

impl Entity {
    fn check_after_loading(&self) -> Checked {
        let key = if self.presence == Presence::Vacant { 0 } else { hash_name(&self.name) };
        field("key", require(self.key == key, || "does not match the name".into()))?;
        let agrees = |holds| require(holds, || "does not match the settings".into());
        field("kind", agrees(self.state.runs_on(&self.settings)))?;
        field("subject", agrees(self.subject.view.is_some() == self.settings.is_camera()))
    }
}

impl SavedLinks {
    fn of(links: &Links) -> Self {
        let of = links.of.iter().cloned().map(|link| SavedLink {
            parent: link.parent,
            subjects: link.subjects,
            heading: link.heading,
            sights: link.look_targets,
            carries: link.carries,
        });
        Self {
            of: of.collect(),
            order: links.order.clone(),
            by_name: links.by_name.clone(),
            by_key: links.by_key.clone(),
            zoom_camera: links.zoom_camera,
            has_steered_walker: links.has_steered_walker,
        }
    }

    fn check(&self, stage: &Stage) -> Checked {
        let (parts, links) = (stage.entities.len(), &stage.links);
        let below = |count, name, indices: &[usize]| {
            indices.iter().try_for_each(|index| field(name, check_index(*index, count)))
        };
        field("of", check_length(self.of.len(), parts))?;
        for (index, link) in self.of.iter().enumerate() {
            let checked = below(parts, "parent", link.parent.as_slice())
                .and(below(parts, "subjects", &link.subjects))
                .and(below(parts, "heading", link.heading.as_slice()))
                .and(below(parts, "sights", &link.sights))
                .and(below(stage.geometry.obstacles.len(), "carries", &link.carries));
            field("of", field(index, checked))?;
        }
        let by_key: Vec<_> = self.by_key.iter().map(|(_, index)| *index).collect();
        for (name, list, length) in [
            ("order", &self.order, links.order.len()),
            ("by_name", &self.by_name, links.by_name.len()),
            ("by_key", &by_key, links.by_key.len()),
        ] {
            field(name, check_length(list.len(), length))?;
            below(parts, name, list)?;
        }
        below(parts, "zoom_camera", self.zoom_camera.as_slice())
    }
}

eyeline_math::held_by_forms!(SavedCommands, Version);
