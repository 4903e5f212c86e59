//! Advancing a stage through one frame.

use eyeline_camera::{Context, Subject, View};
use eyeline_math::timeline::next_grid_time;
use eyeline_math::{Contact, Intent, Level, Scene, Vec3, is_time_step};
use eyeline_tracking::GazePose;

use super::directing::Blend;
use super::entity::Entity;
use super::observer::Event;
use super::part::{Interval, State};
use super::{Command, Notice, PartId, Stage};

/// How many gaze samples to take a second, and who gets them.
pub(super) type Sampler<'a> = (f64, &'a mut dyn FnMut(PartId, f64, &GazePose));

impl Stage {
    /// Runs one frame, from the stage's clock to `time`. Commands before `time` are carried out,
    /// each at its own instant. If `time` is not later than the clock, nothing happens.
    pub fn advance_to(&mut self, time: f64, scene: &(impl Scene + ?Sized)) {
        self.run_frame(time, &scene, None);
    }

    /// The same, and also reports each character's gaze at every multiple of `1 / rate` seconds
    /// within the frame. Sampling does not change the result.
    pub fn advance_sampled(
        &mut self,
        time: f64,
        scene: &(impl Scene + ?Sized),
        rate: u32,
        mut report: impl FnMut(PartId, f64, &GazePose),
    ) {
        self.run_frame(time, &scene, Some((rate.into(), &mut report)));
    }

    /// Makes the next frame's [`notices`](Self::notices) include those of the last, for a caller that
    /// advances more than once for each frame that it shows.
    pub fn keep_notices(&mut self) {
        self.reported = 0;
    }

    fn run_frame(&mut self, time: f64, scene: &dyn Scene, sampler: Option<Sampler<'_>>) {
        self.notices.drain(..self.reported);
        if is_time_step(time - self.time) {
            self.observed(scene, |stage, scene| {
                stage.tell_observer(Event::FrameBegins(time));
                stage.run_steps(time, scene, sampler);
            });
            self.tell_observer(Event::FrameEnded);
        }
        self.reported = self.notices.len();
    }

    fn run_steps(&mut self, time: f64, scene: &dyn Scene, mut sampler: Option<Sampler<'_>>) {
        self.count_jumps_before(time);
        let fine_until = self.time + LONGEST_FINE_FRAME;
        while self.time < time {
            self.carry_out_due(scene);
            self.direct(scene);
            let (steady_until, is_moving) = self.input_steady_until();
            let mut end = time.min(self.queue.next_time()).min(steady_until);
            // A walker goes by its camera, which follows the walker: small steps keep that loop true.
            if is_moving && self.time < fine_until {
                end = end.min(next_grid_time(self.time));
            }
            if self.time < fine_until {
                end = self.stop_for_directors(end);
            }
            let end = if end > self.time { end } else { time };
            let intent = self.take_input(end);
            if intent != intent.rates() || self.players().any(|it| it.intent != it.intent.rates()) {
                self.place_parts(
                    Interval::default(),
                    Some((intent, Intent::displacements)),
                    scene,
                    None,
                );
                self.update_gazes(self.time, scene, None);
            }
            let dt = end - self.time;
            let share =
                if end == time { 1.0 } else { ((dt / (time - self.time)) as f32).min(0.999_999) };
            self.place_parts(Interval { dt, share }, Some((intent, Intent::rates)), scene, None);
            self.update_gazes(
                end,
                scene,
                sampler.as_mut().map(|(rate, report)| (*rate, &mut **report as _)),
            );
            self.time = end;
        }
    }

    /// Tells the parts that the game moves how many jumps are coming in this frame.
    fn count_jumps_before(&mut self, time: f64) {
        for command in self.queue.before(time) {
            let (jumping, is_shift) = match command {
                Command::Teleport(name, _) | Command::Jump(name, _) => {
                    (self.id(name).map_or(0..0, |id| id.0..id.0 + 1), false)
                }
                Command::ShiftOrigin(_) => (0..self.entities.len(), true),
                _ => continue,
            };
            for index in jumping.filter(|index| !is_shift || self.links.of[*index].parent.is_none())
            {
                if let Some(motion) = self.entities[index].state.part_mut().motion_mut() {
                    motion.jumps_ahead = motion.jumps_ahead.saturating_add(1);
                }
            }
        }
    }

    /// An [`instant`](Self::instant) that gives notice of each camera that jumps in it.
    pub(super) fn instant_with_cuts(&mut self, scene: &dyn Scene, among: Among) {
        self.hand_over();
        self.place_parts(Interval::default(), None, scene, Some(among));
        self.update_gazes(self.time, scene, None);
    }

    /// A step of no length, in which whatever has changed jumps.
    pub(crate) fn instant(&mut self, scene: &dyn Scene) {
        self.place_parts(Interval::default(), None, scene, None);
        self.update_gazes(self.time, scene, None);
    }

    /// For a stage that lacks its meshes yet. A character would remember what it saw through them.
    pub(super) fn place_without_looking(&mut self) {
        self.arrive(0..self.entities.len());
        self.place_parts(Interval::default(), None, &eyeline_math::OpenSpace, None);
    }

    /// Moves everything but heads and eyes. With `cuts`, a camera that jumps is noticed.
    ///
    /// `input` has the intent of the stage's own controls, and picks what counts of any player's.
    fn place_parts(
        &mut self,
        interval: Interval,
        input: Option<(Intent, PartOfIntent)>,
        scene: &dyn Scene,
        cuts: Option<Among>,
    ) {
        self.find_shown(true);
        // A moving obstacle can affect any camera.
        let skips = cuts == Some(Among::Stirred) && !self.links.has_carried_obstacle;
        let mut has_teleport = false;
        for &index in &self.links.order {
            if skips && self.stays_at_rest(index) {
                continue;
            }
            let (link, entities) = (&self.links.of[index], &self.entities);
            let teleported = entities[index].subject.teleported;
            let subjects = &mut self.spare_subjects;
            subjects.clear();
            for other in link.subjects.iter().map(|other| &entities[*other]) {
                let mut subject = other.subject;
                (subject.teleported, subject.absent) =
                    (subject.teleported || teleported, !other.is_present());
                subjects.push(subject);
            }

            let heading = link.heading.and_then(|camera| {
                Some((entities[camera].subject.view?.heading(), entities[camera].yaw_rate))
            });
            let world = World(&self.geometry.level, scene);
            let lock = link.lock.map(|it| &entities[it]).filter(|it| it.is_present());
            let mut context = Context::new(subjects);
            context.scene = &world;
            if let Some(Entity { frame, subject, .. }) = link.parent.map(|it| &entities[it]) {
                let mount = context.mount.insert(Subject::at(*frame));
                (mount.teleported, mount.view) = (subject.teleported || teleported, subject.view);
            }
            context.lock = lock.map(|it| it.subject.pose.position);
            context.is_shown = !link.is_directed || entities[index].is_shown;
            if let Some((own, part_of)) = input {
                let player = link.player.and_then(|it| entities[it].state.player());
                context.intent = part_of(player.map_or(own, |player| player.intent));
            }
            context.is_muted = link.is_handed_over && !context.is_shown;
            if context.is_muted {
                let Intent { movement, rise, .. } = context.intent;
                context.intent = Intent::default().with_movement(movement).with_rise(rise);
            }

            let entity = &mut self.entities[index];
            let blend = link.is_director.then(|| Blend::of(entity, link));
            let before = cuts.map(|_| (entity.subject, entity.frame));
            entity.step(interval, &context, heading);
            has_teleport |= entity.subject.teleported;
            if let Some((subject, frame)) = &before {
                entity.is_at_rest =
                    *subject == entity.subject && *frame == entity.frame && !subject.teleported;
                if let (Some(before), Some(after)) = (&subject.view, &entity.subject.view) {
                    self.notices.extend(note_cut(PartId(index), before, after));
                }
            }
            if let Some(before) = blend {
                self.notices.extend(Blend::of(entity, link).notice(PartId(index), before));
            }
            for &obstacle in &link.carries {
                self.geometry.place(obstacle, entity.frame);
            }
        }
        // A part that was teleported is never skipped.
        if has_teleport || !skips {
            self.entities.iter_mut().for_each(|entity| entity.subject.teleported = false);
        }
    }

    /// Whether another instant would leave a part as it is, since nothing that it goes by has changed.
    fn stays_at_rest(&self, index: usize) -> bool {
        let (entity, link) = (&self.entities[index], &self.links.of[index]);
        let rests = |other: &usize| self.entities[*other].is_at_rest;
        // A character also goes by its gaze, and a custom camera by anything at all.
        entity.is_at_rest
            && !matches!(entity.state, State::Character(_) | State::Custom(_) | State::Composed(_))
            && link.parent.as_ref().is_none_or(rests)
            && link.heading.as_ref().is_none_or(rests)
            && link.lock.as_ref().is_none_or(rests)
            && link.subjects.iter().all(rests)
    }
}

/// The parts that an instant steps.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    All,
    /// Straight after another instant, those that are not at rest. Many commands at one time then
    /// cost what each of them moves, and not the whole stage each.
    Stirred,
}

fn note_cut(camera: PartId, before: &View, after: &View) -> Option<Notice> {
    let moved = before.position.distance(after.position) > 1e-3
        || before.basis.back.distance(after.basis.back) > 1e-3
        || before.basis.right.distance(after.basis.right) > 1e-3;
    moved.then_some(Notice::Cut(camera))
}

type PartOfIntent = fn(Intent) -> Intent;

/// Beyond this many seconds of one frame, small steps would cost more than they are worth.
const LONGEST_FINE_FRAME: f64 = 5.0;

/// The stage's own obstacles together with the game's scene.
pub(super) struct World<'a>(pub &'a Level, pub &'a dyn Scene);

impl Scene for World<'_> {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<f32> {
        [self.0 as &dyn Scene, self.1][..].sweep(from, to, radius)
    }

    fn nearest(&self, point: Vec3, reach: f32) -> Option<Contact> {
        [self.0 as &dyn Scene, self.1][..].nearest(point, reach)
    }
}
