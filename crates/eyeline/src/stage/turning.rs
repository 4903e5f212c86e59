//! Turning the heads and eyes of all the characters.
//!
//! The result is that of updating them one by one in the order of their names, so a character sees the
//! new look of one whose name comes earlier. To use vector lanes all the same, they go in waves, and a
//! character's wave is the one after that of any earlier character whom it looks at.

use std::ops::Range;

use eyeline_math::lanes::{LANES, Upcoming};
use eyeline_math::{Pose, Scene, Vec3, quat};
use eyeline_tracking::together::{self, GazeInput, Together};
use eyeline_tracking::{Surroundings, Target};

use super::entity::Entity;
use super::frame::{Sampler, World};
use super::looking::Before;
use super::{PartId, Stage};

/// So many characters wait at most, which is about what stays in the processor's cache.
const MOST_WAITING: usize = 128;

/// The characters that wait for their update, in the order of their names.
#[derive(Clone, Debug, Default)]
pub(super) struct Lookers {
    waiting: Vec<Looker>,
    targets: Vec<Target>,
    /// The places in `waiting` of one wave, in the order of the stage's parts.
    wave: Vec<usize>,
    together: Together,
}

#[derive(Clone, Debug)]
struct Looker {
    index: usize,
    key: u64,
    wave: usize,
    /// Its part of the list of all targets.
    targets: Range<usize>,
    focus: Option<u64>,
    trainee: Option<u64>,
    ahead: Option<Vec3>,
    before: Before,
    memory: Upcoming,
}

/// What all the characters share in one step.
struct Step<'a, 'b> {
    start: f64,
    end: f64,
    scene: &'a dyn Scene,
    sampler: Option<Sampler<'b>>,
}

impl Stage {
    /// Turns heads and eyes until `end`; if that is not later than the clock, it is an instant.
    pub(super) fn update_gazes(
        &mut self,
        end: f64,
        scene: &dyn Scene,
        sampler: Option<Sampler<'_>>,
    ) {
        // Otherwise a stage of many cameras would be searched at each command.
        if !self.links.has_character {
            return;
        }
        let mut lookers = std::mem::take(&mut self.spare_lookers);
        let step = &mut Step { start: self.time, end, scene, sampler };
        for place in 0..self.links.by_name.len() {
            let index = self.links.by_name[place];
            let Some(character) = self.entities[index].present_character() else { continue };
            // Whom it finds around it depends on all who come before it.
            if character.minds_people() || lookers.waiting.len() == MOST_WAITING {
                self.update_waiting(&mut lookers, step);
            }
            self.line_up(index, &mut lookers);
        }
        self.update_waiting(&mut lookers, step);
        self.spare_lookers = lookers;
    }

    fn line_up(&self, index: usize, Lookers { waiting, targets, .. }: &mut Lookers) {
        let Some(character) = self.entities[index].state.character() else { return };
        let (singled_out, first) = (self.singled_out(index, character), targets.len());
        self.gather_targets(index, character, &singled_out, targets);
        let marker = singled_out.ahead.map(|it| &self.entities[it]).filter(|it| it.is_present());
        let awaited = targets[first..].iter().filter_map(|target| looker_for(target, waiting));
        let wave = awaited.map(|other| other.wave + 1).max().unwrap_or(0);
        waiting.push(Looker {
            index,
            key: self.entities[index].key,
            wave,
            targets: first..targets.len(),
            focus: singled_out.focus.map(|(key, _)| key),
            trainee: singled_out.trainee.map(|it| self.entities[it].key),
            ahead: character.walk_ahead.or(marker.map(|it| it.frame.position)),
            before: Before::of(&character.gaze),
            memory: Upcoming::of(&character.gaze),
        });
    }

    fn update_waiting(&mut self, lookers: &mut Lookers, step: &mut Step<'_, '_>) {
        let waves = lookers.waiting.iter().map(|it| it.wave + 1).max().unwrap_or(0);
        for number in 0..waves {
            let Lookers { waiting, targets, wave, .. } = lookers;
            wave.clear();
            wave.extend((0..waiting.len()).filter(|place| waiting[*place].wave == number));
            wave.sort_unstable_by_key(|place| waiting[*place].index);
            for &place in wave.iter().filter(|_| number > 0) {
                for target in &mut targets[waiting[place].targets.clone()] {
                    if let Some(other) = looker_for(target, &waiting[..place]) {
                        *target =
                            self.entities[other.index].as_target().with_interest(target.interest);
                    }
                }
            }
            self.update_wave(lookers, step);
        }
        for Looker { index, before, .. } in lookers.waiting.drain(..) {
            self.give_notice(PartId(index), before, (step.end - step.start).max(0.0));
        }
        lookers.targets.clear();
    }

    fn update_wave(&mut self, lookers: &mut Lookers, step: &mut Step<'_, '_>) {
        let Lookers { waiting, targets, wave, together } = lookers;
        let world = World(&self.geometry.level, step.scene);
        let (mut entities, mut passed) = (self.entities.iter_mut(), 0);
        let inputs = &mut wave.iter().enumerate().filter_map(|(lane, place)| {
            let upcoming =
                wave.get(lane + LANES).map(|next| waiting[*next].memory).unwrap_or_default();
            let looker = &waiting[*place];
            let skipped = looker.index - std::mem::replace(&mut passed, looker.index + 1);
            let character = entities.nth(skipped)?.state.character_mut()?;
            let surroundings = Surroundings::new(&targets[looker.targets.clone()])
                .with_focus(looker.focus, character.effort)
                .with_ahead(looker.ahead)
                .with_trainee(looker.trainee)
                .with_scene(&world);
            let (root, animated) = (character.given_root, character.scaled_posture());
            Some(GazeInput { gaze: &mut character.gaze, root, animated, surroundings, upcoming })
        });
        let mut sampler = step.sampler.as_mut().map(|(rate, report)| {
            (*rate, |input: usize, time, pose: &_| {
                report(PartId(waiting[wave[input]].index), time, pose)
            })
        });
        let sampler =
            sampler.as_mut().map(|(rate, report)| together::Sampler { rate: *rate, report });
        together.update([step.start, step.end], inputs, sampler);
        wave.iter().for_each(|place| self.entities[waiting[*place].index].turn_with_gaze());
    }
}

/// The one of these characters that the target is.
fn looker_for<'a>(target: &Target, lookers: &'a [Looker]) -> Option<&'a Looker> {
    target.looks_along.and_then(|_| lookers.iter().rfind(|looker| looker.key == target.id))
}

impl Entity {
    /// A character was placed by its gaze's plans, which may have changed since.
    fn turn_with_gaze(&mut self) {
        let Some(pose) = self.state.character().map(|it| it.gaze.pose()) else { return };
        if pose.root != self.subject.pose.rotation {
            let turn = quat::mul(pose.root, self.subject.pose.rotation.conjugate());
            self.frame.rotation = quat::normalize(quat::mul(turn, self.frame.rotation));
            self.subject.pose = Pose::new(pose.position, pose.root);
        }
    }
}
