//! What every step of an orbit does: it turns, follows, and places the view.

use eyeline_math::{Angle, Basis, Intent, Orientation, Vec2, Vec3, sub_steps};

use super::{Orbit, Pace};
use crate::corrections::Arm;
use crate::sprung::FINE_RATE;
use crate::{Lens, View};

impl Orbit {
    /// One step short enough for the turn and the following not to affect each other much.
    #[inline(always)]
    fn turn_and_follow(&mut self, pace: &Pace, target: Vec3, intent: &Intent) {
        let (settings, rate, dt) = (&self.settings, intent.look_rate, pace.dt);
        let (yaw_before, course_before) = (self.yaw.angle(), self.pivot.trail());
        let turned = self.yaw.turned(dt, rate.yaw.to_degrees(), settings.yaw_rules());
        let facing = self.extras.with_heading((yaw_before + turned.angle()) * 0.5);
        self.pivot.follow(target, pace, &self.axes, facing);

        self.idle =
            if rate.yaw == Angle::ZERO && rate.pitch == Angle::ZERO { self.idle + dt } else { 0.0 };
        self.yaw = match &settings.recenter {
            Some(recenter)
                if self.idle > recenter.delay && dt > 0.0 && !self.extras.is_locked() =>
            {
                let velocity =
                    self.pivot.velocity((course_before + self.pivot.trail()) * 0.5, settings);
                let turn = recenter.turn(
                    dt.min(self.idle - recenter.delay),
                    Angle::degrees(self.yaw.goal),
                    self.axes.to_local(velocity),
                    settings.heading.map(|_| settings.yaw),
                );
                self.yaw.after(dt, turn.to_degrees() / dt, settings.yaw_rules())
            }
            _ => turned,
        };
        self.pitch = self.pitch.turned(dt, rate.pitch.to_degrees(), settings.pitch_rules());
    }

    /// Recentring and half-lives for each axis make the turn and the following depend on each other.
    /// That has no closed form, so it takes small steps.
    #[inline(never)]
    fn follow_in_small_steps(&mut self, dt: f64, target: Vec3, intent: &Intent) {
        let is_exact =
            self.settings.follow_half_lives.is_none() && self.recentres_steadily(dt, target);
        let (steps, start) =
            (if is_exact { 1 } else { sub_steps(dt, FINE_RATE) }, self.pivot.target);
        let pace = Pace::new(dt / f64::from(steps), &self.settings);
        for step in 1..=steps {
            let there = if step == steps {
                target
            } else {
                start + (target - start) * (step as f32 / steps as f32)
            };
            self.turn_and_follow(&pace, there, intent);
        }
    }

    /// Whether it swings back to a fixed yaw at full strength all through the step, as behind a car.
    fn recentres_steadily(&self, dt: f64, target: Vec3) -> bool {
        let settings = &self.settings;
        let (Some(recenter), Some(_)) = (&settings.recenter, &settings.heading) else {
            return false;
        };
        let mut later = self.pivot.clone();
        later.follow_evenly(dt, target, settings);
        let [from, to] = [&self.pivot, &later].map(|it| it.velocity(it.trail(), settings));
        let slowest = from.reject_from_normalized(self.axes.up()).length() - from.distance(to);
        self.idle > recenter.delay && slowest > recenter.min_speed && settings.look_half_life == 0.0
    }

    /// A step with none of the extras, no zoom and no pan, as most are.
    #[inline(always)]
    pub(super) fn swing_plainly(&mut self, dt: f64, target: Vec3, intent: &Intent) -> View {
        self.nudge(intent);
        self.steer(dt, target, intent);
        let lag = self.pivot.lag();
        let view = self.place(Shot {
            anchor: target + self.pan + self.axes.up() * self.settings.height,
            trailing: self.pivot.lead(&self.settings, &self.axes).map_or(lag, |lead| lag + lead),
            angles: self.angles(),
            basis: self.axes.basis(self.angles()),
            radius: self.radius,
            lens: self.lens(self.radius),
        });
        if self.keep_in_bounds() { self.view } else { view }
    }

    /// Takes the turn that is made at once.
    #[inline(always)]
    pub(super) fn nudge(&mut self, intent: &Intent) {
        if intent.look != Intent::default().look {
            self.idle = 0.0;
            self.yaw = self.yaw.nudged(intent.look.yaw.to_degrees(), self.settings.yaw_rules());
            self.pitch =
                self.pitch.nudged(intent.look.pitch.to_degrees(), self.settings.pitch_rules());
        }
    }

    /// Turns at the intent's rates, and follows the target.
    #[inline(always)]
    pub(super) fn steer(&mut self, dt: f64, target: Vec3, intent: &Intent) {
        let (settings, rate) = (&self.settings, intent.look_rate);
        let is_idle = rate.yaw == Angle::ZERO && rate.pitch == Angle::ZERO;
        let idle = if is_idle { self.idle + dt } else { 0.0 };
        let recentres = settings.recenter.as_ref().is_some_and(|it| idle > it.delay);
        if recentres || settings.follow_half_lives.is_some() {
            self.follow_in_small_steps(dt, target, intent);
        } else {
            self.yaw = self.yaw.turned(dt, rate.yaw.to_degrees(), settings.yaw_rules());
            self.pitch = self.pitch.turned(dt, rate.pitch.to_degrees(), settings.pitch_rules());
            self.pivot.follow_evenly(dt, target, settings);
            self.idle = idle;
        }

        let settings = &self.settings;
        let shoulder =
            (settings.shoulder * Vec2::new(if self.swapped { -1.0 } else { 1.0 }, 1.0)).extend(0.0);
        if shoulder != self.shoulder.position() {
            self.shoulder.update(0.0, shoulder, settings.shoulder_half_life);
            self.shoulder.update(dt, shoulder, settings.shoulder_half_life);
        }
    }

    /// Makes the view, in the mount's frame.
    #[inline(always)]
    pub(super) fn place(
        &mut self,
        Shot { anchor, trailing, angles, basis, radius, lens }: Shot,
    ) -> View {
        let mut hinge = trailing;
        if self.shoulder.position() != Vec3::ZERO {
            hinge += basis.to_world(self.shoulder.position());
        }
        let position = anchor + (hinge + basis.back * radius);
        // Collision may have shortened the near plane.
        self.view.lens = lens;
        let arm = Arm { anchor, hinge: anchor + hinge };
        // The same lens, but not read back from where it was just written; see `View::place`.
        View { lens, ..self.view.place(position, angles, basis, Some(anchor), Some(arm)) }
    }

    /// Returns whether it has bounds.
    #[inline(always)]
    pub(super) fn keep_in_bounds(&mut self) -> bool {
        let Some((min, max)) = self.settings.bounds else { return false };
        self.view.confine(min + self.pivot.origin, max + self.pivot.origin);
        true
    }
}

/// What a view is made from.
pub(super) struct Shot {
    /// What it circles, and the way from there to where the arm is hinged.
    pub anchor: Vec3,
    pub trailing: Vec3,
    pub angles: Orientation,
    pub basis: Basis,
    pub radius: f32,
    pub lens: Lens,
}
