//! Going round things. A forecast sets the arm's swing and length, those give a goal that moves
//! smoothly, and a mover takes the camera there without crossing a wall.

use eyeline_math::glam::DVec2;
use eyeline_math::settings::{Checked, field, within};
use eyeline_math::{Decay, Orientation, Spring, Vec3};

use super::aim;
use super::course::{Course, SavedCourse};
use super::forecast::{Forecast, INTERVAL, MOMENTS};
use super::length::{Length, SavedLength};
use super::mover::{Aims, Mover, SavedMover};
use super::room::{self, clearance, fit_near_plane, lift, sees};
use super::task::{SavedWanted, Task, Wanted};
use crate::View;

/// Seconds. It steps and decides on a grid of its own, so that it does the same at any frame rate.
const TICK: f64 = 1.0 / 120.0;
const TICKS_PER_FORECAST: u32 = (INTERVAL / TICK + 0.5) as u32;
/// A frame of more ticks than this ends in a cut.
const MOST_TICKS: f64 = 1200.0;
/// Once the player has looked around, the subject must go this many metres for it to swing fully again.
const TRUST_METRES: f32 = 2.0;
/// Of giving up a swing while the player looks around.
const YIELDING_HALF_LIFE: f64 = 0.5;

#[derive(Clone, Debug)]
pub(crate) struct Avoider {
    /// Seconds since the last tick, and that tick's place among those of one forecast.
    clock: f64,
    tick: u32,
    /// At the end of the last step, and at the last tick. All that follows is as of that tick.
    latest: Wanted,
    wanted: Wanted,
    /// No time has passed since it cut.
    is_new: bool,
    /// The player has looked around since the last tick.
    was_steered: bool,
    /// Of a look along the wanted arm.
    angles: Orientation,
    course: Course,
    length: Length,
    /// Degrees of yaw and pitch.
    swing: DVec2,
    swing_rate: DVec2,
    swing_goal: DVec2,
    /// The share of the greatest swing that it may choose. The player's looking around takes it away.
    trust: f32,
    hidden_for: f32,
    mover: Mover,
    /// The yaw and pitch that it adds to the view.
    aim: DVec2,
}

impl Avoider {
    /// Exactly at the wanted view, which is known to be clear.
    pub fn at_view(task: &Task<'_>) -> Self {
        let aims = Self::aims(task, task.view.position, room::wanted_by(&task.view));
        Self {
            clock: 0.0,
            tick: 0,
            latest: Wanted::of(task),
            wanted: Wanted::of(task),
            is_new: false,
            was_steered: false,
            angles: task.angles(task.view.angles),
            course: Course::default(),
            length: Length::new([1.0; MOMENTS]),
            swing: DVec2::ZERO,
            swing_rate: DVec2::ZERO,
            swing_goal: DVec2::ZERO,
            trust: f32::from(!task.is_steered),
            hidden_for: 0.0,
            mover: Mover::resting(task.view.position, &aims, task.scene),
            aim: DVec2::ZERO,
        }
    }

    /// Where it would have come to rest.
    pub fn after_cut(task: &Task<'_>) -> Self {
        let (mut new, start) = (Self { is_new: true, ..Self::at_view(task) }, task.start());
        let forecast = Forecast::new(task, start, &new.course, new.angles, None, 0.0);
        new.swing = forecast.best_swing(DVec2::ZERO, new.trust.into());
        (new.swing_goal, new.length) = (new.swing, Length::new(forecast.rooms(new.swing)));
        let aims = new.aims_at(new.length.share, start, task);
        new.mover = Mover::at(aims.goal, &aims, task.scene);
        if let Some(focus) = task.view.focus {
            new.aim = aim::correction(&task.view, focus, new.mover.position(), &task.axes);
        }
        new
    }

    /// Whether it leaves the wanted view as it is.
    pub fn is_idle(&self) -> bool {
        self.mover.position() == self.wanted.position && self.aim == DVec2::ZERO
    }

    /// Advances by `dt` seconds to `task`, and puts `view` where the camera then is.
    pub fn step(&mut self, dt: f64, task: &Task<'_>, view: &mut View) {
        // A camera is made before it is shown a scene, and may have started behind a wall.
        let is_first = dt > 0.0 && std::mem::take(&mut self.is_new);
        if is_first && !self.mover.has_room(task.start(), task.scene) {
            *self = Self { is_new: false, ..Self::after_cut(&self.latest.toward(task, 0.0)) };
        }
        let before = std::mem::replace(&mut self.latest, Wanted::of(task));
        self.was_steered |= task.is_steered;
        if dt > MOST_TICKS * TICK || before.is_cut_from(task, dt, self.length.share) {
            *self = Self::after_cut(task);
        } else {
            // A mouse turns in jumps, which add up to a rate. Any other jump says nothing of what is to come.
            if dt == 0.0 && !task.is_steered {
                self.course.moved -= task.anchor - before.anchor;
                self.course.turned -= before.turn_to(task);
            }
            self.clock += dt;
            while self.clock > TICK - 1e-7 {
                self.clock = Some(self.clock - TICK).filter(|left| *left > 1e-7).unwrap_or(0.0);
                self.run_tick(&if self.clock > 0.0 {
                    before.toward(task, 1.0 - self.clock / dt)
                } else {
                    *task
                });
            }
        }
        // What is left of the frame is only tried out, so that no frame boundary leaves a trace.
        let mut now = self.clone();
        if self.wanted != self.latest || self.clock > 0.0 {
            now.advance(self.clock, task);
        }
        view.position = now.mover.position();
        aim::turn(view, now.aim, &task.axes);
        fit_near_plane(view, task.scene);
    }

    fn run_tick(&mut self, task: &Task<'_>) {
        let (moved, angles) = (task.anchor - self.wanted.anchor, self.angles);
        let (start, aims) = self.advance(TICK, task);
        self.course.moved += moved;
        self.course.turned += aim::degrees(self.angles) - aim::degrees(angles);
        let is_steered = std::mem::take(&mut self.was_steered) || task.is_steered;
        self.trust =
            if is_steered { 0.0 } else { (self.trust + moved.length() / TRUST_METRES).min(1.0) };

        self.tick = (self.tick + 1) % TICKS_PER_FORECAST;
        if self.tick == 0 {
            self.look_ahead(start, task);
        }
        let clear = match self.length.room() {
            room if room < self.length.share => self.aims_at(room, start, task).goal,
            _ => aims.goal,
        };
        self.mover.find_way(TICK as f32, clear, &aims, task.scene);
    }

    /// Moves for a tick or less, and decides nothing. Returns where the arm starts, and what the mover was told.
    fn advance(&mut self, dt: f64, task: &Task<'_>) -> (Vec3, Aims) {
        let before = std::mem::replace(&mut self.wanted, Wanted::of(task));
        self.angles = task.angles(self.angles);
        if dt > 0.0 {
            self.length.step(dt, (f64::from(self.tick) * TICK) as f32, task);
            let spring = Spring::new(task.avoid.swing_half_life, 1.0, dt);
            let (offset, rate) =
                spring.step_pair(self.swing - self.swing_goal, self.swing_rate, DVec2::ZERO);
            let is_settled = offset.length_squared() + rate.length_squared() < 1e-6;
            (self.swing, self.swing_rate) = if is_settled {
                (self.swing_goal, DVec2::ZERO)
            } else {
                (self.swing_goal + offset, rate)
            };
        }
        let start = task.start();
        let asked = task.arm().distance(before.position - before.anchor) * self.length.share;
        let aims = Aims { asked, ..self.aims_at(self.length.share, start, task) };
        self.mover.step(dt, &aims, task.scene);

        let own_turn = aim::degrees(task.view.angles) - aim::degrees(before.angles);
        self.aim =
            aim::follow(dt, self.aim, own_turn, &task.view, self.mover.position(), &task.axes);
        (start, aims)
    }

    fn look_ahead(&mut self, start: Vec3, task: &Task<'_>) {
        self.course.update();
        let is_seen = sees(start, self.mover.position(), task.scene);
        self.hidden_for = if is_seen { 0.0 } else { self.hidden_for + INTERVAL as f32 };
        if task.is_letting_go {
            self.swing_goal = DVec2::ZERO;
            return self.length.take_forecast([1.0; MOMENTS], 1.0);
        }
        let forecast = Forecast::new(
            task,
            start,
            &self.course,
            self.angles,
            Some(self.swing),
            self.hidden_for,
        );
        // An arm that the player is turning does not keep to a row.
        let longest = if self.trust > 0.0 {
            forecast.short_of_row(self.length.share, self.length.alone_for)
        } else {
            1.0
        };
        let forecast = forecast.held_to(longest);
        let yielded = self.swing_goal * Decay::new(YIELDING_HALF_LIFE, INTERVAL).keep;
        self.swing_goal = match f64::from(self.trust) {
            0.0 => yielded,
            trust => yielded.lerp(forecast.best_swing(self.swing_goal, trust), trust),
        };
        self.length.take_forecast(forecast.rooms(self.swing_goal), longest);
    }

    /// For a camera at this `share` of the swung arm.
    fn aims_at(&self, share: f32, start: Vec3, task: &Task<'_>) -> Aims {
        let (end, mut radius) = (task.end(self.angles, self.swing), room::wanted_by(&task.view));
        if share >= 1.0 {
            return Self::aims(task, end, radius);
        }
        let pulled = start + (end - start) * share;
        // Keeping further from a wall than the subject does would push the camera in front of it.
        let slack = 0.3 * pulled.distance(start);
        if slack < radius {
            radius = radius.min(0.8 * clearance(start, radius / 0.8, task.scene) + slack);
        }
        Self::aims(
            task,
            lift(
                pulled,
                task.anchor,
                end,
                self.mover.position(),
                task.settings,
                &task.axes,
                task.scene,
            ),
            radius,
        )
    }

    fn aims(task: &Task<'_>, goal: Vec3, radius: f32) -> Aims {
        let min_distance = task.settings.least_distance().min(0.999 * task.arm().length());
        Aims { anchor: task.anchor, goal, radius, min_distance, speed: task.speed(), asked: 0.0 }
    }

    fn check_after_loading(&mut self) -> Checked {
        field("clock", within(&self.clock, 0.0, TICK))?;
        field("tick", within(&f64::from(self.tick), 0.0, TICKS_PER_FORECAST.into()))
    }
}

eyeline_math::saved! {
    struct SavedAvoider("Avoider") for Avoider {
        clock: f64,
        tick: u32,
        latest: SavedWanted,
        wanted: SavedWanted,
 is_new: bool, was_steered: bool,
        angles: Orientation,
        course: SavedCourse,
        length: SavedLength,
        swing: DVec2,
        swing_rate: DVec2,
        swing_goal: DVec2,
        trust: f32,
        hidden_for: f32,
        mover: SavedMover,
        aim: DVec2,
    } then Avoider::check_after_loading;
}
