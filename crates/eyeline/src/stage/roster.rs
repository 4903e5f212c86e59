//! Parts that come and go while the others keep their state.

use std::collections::BTreeMap;

use eyeline_input::ControlSettings;
use eyeline_math::settings::{Checked, field};
use eyeline_math::{OpenSpace, Random, SettingsError, Vec3};

use super::entity::{Entity, Presence};
use super::links::{Links, Listed};
use super::{CameraKinds, Notice, Obstacle, Part, PartId, Stage, StageSettings};
use crate::collected;

impl Stage {
    pub(super) fn new_entity(&self, name: &str, part: &Part) -> Result<Entity, SettingsError> {
        let seed = Random::new(self.seed, name).bits();
        field(name, Entity::new(name.to_owned(), part.clone(), seed, &self.kinds))
    }

    /// The links if these places held these parts instead.
    pub(super) fn relinked(
        &self,
        changes: &[(usize, Listed<'_>)],
        controls: &ControlSettings,
    ) -> Result<Links, SettingsError> {
        let mut parts: Vec<_> = self.entities.iter().map(Entity::listed).collect();
        for (index, part) in changes {
            parts.resize(parts.len().max(index + 1), None);
            parts[*index] = Some(*part);
        }
        Links::new(&parts, &self.geometry.obstacles, controls)
    }

    /// The new parts with their places, and the links once they are there.
    pub(super) fn arrivals(
        &self,
        parts: &BTreeMap<String, Part>,
    ) -> Result<(Vec<(usize, Entity)>, Links), SettingsError> {
        let is_vacant = |index: &usize| {
            self.entities.get(*index).is_none_or(|entity| entity.presence == Presence::Vacant)
        };
        let mut vacant = (0..).filter(is_vacant);
        let arrival = |(name, part): (&String, &Part)| {
            let place = self.id(name).map(|id| id.0).or_else(|| vacant.next());
            Ok((place.unwrap_or_default(), self.new_entity(name, part)?))
        };
        let arrivals = parts.iter().map(arrival).collect::<Result<Vec<_>, SettingsError>>()?;
        let changes: Vec<_> = arrivals
            .iter()
            .filter_map(|(place, entity)| Some((*place, entity.listed()?)))
            .collect();
        let links = self.relinked(&changes, self.controls.settings()).map_err(|mut error| {
            error.path.drain(..usize::from(error.path[0] == "parts"));
            error
        })?;
        Ok((arrivals, links))
    }

    pub(super) fn add(&mut self, arrivals: Vec<(usize, Entity)>, links: Links) {
        for (place, mut entity) in arrivals {
            entity.subject.teleported = true;
            if let Some(old) = self.entities.get_mut(place) {
                let is_cut = old.subject.view.is_some() && entity.settings.is_camera();
                self.notices.extend(is_cut.then_some(Notice::Cut(PartId(place))));
                *old = entity;
            } else {
                self.entities.push(entity);
            }
        }
        self.set_links(links);
    }

    pub(super) fn remove(&mut self, index: usize) -> Checked {
        let absent = self.entities[index].listed().map(|part| Listed { is_present: false, ..part });
        let mut links =
            self.relinked(absent.map(|part| (index, part)).as_slice(), self.controls.settings())?;
        self.entities[index].presence = Presence::Absent;
        // A part that takes its name later is another foe.
        for (entity, link) in self.entities.iter_mut().zip(&mut links.of) {
            if link.lock.take_if(|target| *target == index).is_some() {
                entity.lock_on(None);
            }
        }
        self.set_links(links);
        Ok(())
    }

    /// Also forgets the removed parts that nothing names any more.
    pub(super) fn set_links(&mut self, links: Links) {
        self.links = links;
        if self.keeps_absent {
            return;
        }
        let is_needed = self.links.needed();
        for (entity, is_needed) in self.entities.iter_mut().zip(&is_needed) {
            if !is_needed && entity.presence == Presence::Absent {
                *entity = Entity::vacant();
            }
        }
        self.links.keep(&is_needed);
    }

    /// Brings the links and the obstacles up to date after parts were replaced from outside. The new
    /// parts must name only parts that are there.
    pub(crate) fn relink_and_place_obstacles(&mut self) {
        if let Ok(links) = self.relinked(&[], self.controls.settings()) {
            self.links = links;
        }
        self.place_obstacles(|_| true);
    }

    /// Puts the `chosen` obstacles where their parents are, or where the origin has been shifted to.
    pub(super) fn place_obstacles(&mut self, chosen: impl Fn(&Obstacle) -> bool) {
        let origin = (self.origin != Vec3::ZERO).then_some(self.origin.into());
        for index in 0..self.geometry.obstacles.len() {
            let obstacle = &self.geometry.obstacles[index];
            let carrier = obstacle.parent().and_then(|name| self.id(name));
            if let Some(frame) = carrier.map(|id| self.entities[id.0].frame).or(origin)
                && chosen(obstacle)
            {
                self.geometry.place(index, frame);
            }
        }
    }

    /// As [`with_kinds`](Self::with_kinds), but the parts named in `absent` wait for an
    /// [`Add`](super::Command::Add). Such a stage never forgets a removed part, so every part keeps
    /// its id for good.
    pub fn with_absent(
        settings: StageSettings,
        kinds: CameraKinds,
        absent: &[String],
    ) -> Result<Self, SettingsError> {
        let mut stage = Self::with_kinds(settings, kinds)?;
        stage.keeps_absent = true;
        if !absent.is_empty() {
            // The others start again, so that none of them has seen these.
            let absent: std::collections::BTreeSet<_> = collected(absent);
            for index in 0..stage.entities.len() {
                let Entity { name, settings, .. } = &stage.entities[index];
                if absent.contains(name) {
                    stage.entities[index].presence = Presence::Absent;
                } else {
                    stage.entities[index] = stage.new_entity(name, settings)?;
                }
            }
            stage.links = stage.relinked(&[], stage.controls.settings())?;
            stage.settle(&OpenSpace);
        }
        Ok(stage)
    }
}
