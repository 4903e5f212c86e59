//! Putting a new stage where a journal starts.
//!
//! The stage comes from settings that a person may have edited. Each part takes its saved state if
//! that can be read and still fits, and otherwise starts from those settings.

use eyeline_camera::CameraMessage;
use eyeline_input::Controls;
use eyeline_math::saved::check_version;
use eyeline_math::{OpenSpace, Vec3};

use super::{PartStart, Start};
use crate::settings::{Document, with_changes};
use crate::stage::entity::Entity;
use crate::stage::part::Message;
use crate::stage::{Command, Part, Stage};

/// Why a saved state can't be used.
type Cause = String;

/// All that resuming does with RON. It is handed in, so that the rest compiles without it.
struct Ron {
    read_controls: fn(&str) -> ron::error::SpannedResult<Controls>,
    read_entity: fn(&str) -> ron::error::SpannedResult<Entity>,
    write: fn(&Part) -> Document,
    change: fn(&Part, &str) -> Option<Part>,
}

impl Start {
    /// Puts a new stage where this one stood. The stage is made from [`settings`](Self::settings),
    /// which may have been edited; a part keeps its edits.
    ///
    /// With `uses_saved`, parts go on from their saved state. Returns a sentence for each state
    /// that can't be used.
    #[inline]
    pub fn resume(&self, stage: &mut Stage, uses_saved: bool) -> Vec<String> {
        let ron = Ron {
            read_controls: |text| ron::from_str(text),
            read_entity: |text| ron::from_str(text),
            write: Document::of,
            change: |part, changes| with_changes(part, changes).ok(),
        };
        Resuming { start: self, stage, ron }.all(uses_saved)
    }
}

struct Resuming<'a> {
    start: &'a Start,
    stage: &'a mut Stage,
    ron: Ron,
}

impl Resuming<'_> {
    fn all(mut self, uses_saved: bool) -> Vec<String> {
        (self.stage.time, self.stage.origin) = (self.start.time, self.start.origin);
        let mut lost = Vec::new();
        let mut note = |name: &str, cause: Cause| {
            lost.push(format!(
                "the saved state of {name} can't be used ({cause}), so it starts from its settings"
            ));
        };
        self.commands_in_force();
        if uses_saved {
            self.controls().unwrap_or_else(|cause| note("the controls", cause));
        }

        let mut is_exact = true;
        for index in 0..self.stage.entities.len() {
            let entity = &self.stage.entities[index];
            let (is_present, Some(part)) =
                (entity.is_present(), self.start.parts.get(&entity.name))
            else {
                is_exact &= !entity.is_present();
                continue;
            };
            let saved = if uses_saved { self.saved_entity(entity, part) } else { Ok(None) };
            let saved = saved.unwrap_or_else(|cause| {
                note(&format!("{:?}", entity.name), cause);
                None
            });
            is_exact &=
                !is_present || saved.is_some() && self.is_same(&part.settings, &entity.settings);
            match saved {
                Some(saved) => self.stage.entities[index] = saved,
                None => self.start_from_settings(index, part),
            }
        }
        self.stage.relink_and_place_obstacles();
        if !is_exact {
            self.stage.instant(&OpenSpace);
        }
        self.stage.notices.clear();
        lost
    }

    fn commands_in_force(&mut self) {
        for command in &self.start.in_force {
            let is_taken = match command {
                // The controls' clock is still at 0, and runs up to the stage's with this held.
                Command::Input(event) => self.stage.controls.push(0.0, *event),
                Command::Context(..)
                | Command::Intent(_)
                | Command::Converse(..)
                | Command::LockOn(..)
                | Command::State(..)
                | Command::Person(..)
                | Command::For(..)
                | Command::SwapShoulder(_) => self.stage.take_effect(command).is_ok(),
                _ => false,
            };
            if is_taken {
                self.stage.in_force.note(command.clone());
            }
        }
        self.stage.controls.advance_to(self.start.time);
    }

    fn controls(&mut self) -> Result<(), Cause> {
        let mut controls = self.read(self.ron.read_controls, &self.start.saved_controls)?;
        fits(controls.time() == self.start.time && *controls.settings() == self.start.controls)?;
        let edited = self.stage.controls.settings();
        if *edited != self.start.controls {
            controls.set_settings(edited.clone()).map_err(|error| error.to_string())?;
        }
        self.stage.controls = controls;
        Ok(())
    }

    /// The part as it was saved, with the edits that the settings of `new` have. `None` if those
    /// start it in another way.
    fn saved_entity(&self, new: &Entity, part: &PartStart) -> Result<Option<Entity>, Cause> {
        let edits = self.diff(&part.settings, &new.settings);
        let Some((edits, moved)) = edits.zip(self.diff(&part.configured, &part.settings)) else {
            return Ok(None);
        };
        let is_reseeded = new.state.part().is_random() && self.stage.seed != self.start.seed;
        let starts_elsewhere = has_any(&edits, &["parent", "rig", "up", "kind"])
            || moved
                .root()
                .children()
                .iter()
                .any(|field| has_any(&edits, &[&field.key().unwrap_or_default()]));
        if starts_elsewhere || is_reseeded || new.is_present() != part.present {
            return Ok(None);
        }

        let mut saved = self.read(self.ron.read_entity, &part.saved)?;
        fits(saved.name == new.name && saved.presence == new.presence)?;
        fits(self.is_same(&saved.settings, &part.configured))?;
        saved.state.restore_kind(&self.stage.kinds).map_err(|error| error.message)?;
        // The journal's first frame has the goals that the game had given.
        if let Some(character) = saved.state.character_mut() {
            character.next_posture = character.posture;
        }
        if let Some(motion) = saved.state.part_mut().motion_mut() {
            motion.goal = None;
        }

        let has_edits = edits.root().children().is_empty()
            || (self.ron.change)(&part.configured, edits.text())
                .is_some_and(|settings| saved.configure(&settings).is_ok());
        let is_there = |name: &str| {
            new.connections.names().any(|own| own == name)
                || name != new.name && self.stage.id(name).is_some()
        };
        Ok((has_edits && saved.connections.names().all(is_there)).then_some(saved))
    }

    /// Gives a part what the journal says outright, where its settings still agree with that.
    fn start_from_settings(&mut self, index: usize, part: &PartStart) {
        let edits = self.diff(&part.settings, &self.stage.entities[index].settings);
        let is_moved =
            edits.is_none_or(|it| has_any(&it, &["position", "angles", "yaw", "up", "parent"]));
        let has_parent = self.stage.links.of[index].parent.is_some();
        let Entity { state, settings, subject, .. } = &mut self.stage.entities[index];
        if let Some((motion, pose)) =
            state.part_mut().motion_mut().zip(part.pose).filter(|_| !is_moved)
        {
            motion.pose = pose;
        }
        if let (Some(character), Part::Character(settings), Some((rig, posture))) =
            (state.character_mut(), &*settings, part.build)
            && settings.rig.is_none()
        {
            (character.posture, character.next_posture) = (posture, posture);
            _ = character.set_rig(rig, settings);
        }
        // A built-in part that can be moved has settings that already say where it is now.
        let trial = Message::Camera(CameraMessage::MoveTo(Vec3::ZERO));
        let is_in_place =
            !matches!(settings, Part::Custom(_)) && state.clone().part_mut().handle(trial).is_ok();
        if self.start.origin != Vec3::ZERO && !is_in_place && !has_parent {
            state.part_mut().shift_origin(self.start.origin);
        }
        subject.teleported = true;
    }

    fn read<T>(
        &self,
        read: fn(&str) -> ron::error::SpannedResult<T>,
        saved: &str,
    ) -> Result<T, Cause> {
        check_version(self.start.saved_version)?;
        read(saved).map_err(|error| error.code.to_string().chars().take(300).collect())
    }

    fn diff(&self, old: &Part, new: &Part) -> Option<Document> {
        (self.ron.write)(old).diff(&(self.ron.write)(new))
    }

    /// Unlike `==`, it does not mind the space around a custom camera's settings.
    fn is_same(&self, one: &Part, other: &Part) -> bool {
        one == other || self.diff(one, other).is_some_and(|it| it.root().children().is_empty())
    }
}

fn has_any(changes: &Document, fields: &[&str]) -> bool {
    fields.iter().any(|field| changes.root().get(&[field]).is_some())
}

fn fits(fits: bool) -> Result<(), Cause> {
    if fits { Ok(()) } else { Err("it does not fit the rest of the journal".into()) }
}
