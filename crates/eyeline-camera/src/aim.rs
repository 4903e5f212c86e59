//! Aiming at something with inertia and zones, for `Tracking` and for the `Frame` stage.

use eyeline_math::glam::DVec2;
use eyeline_math::{Angle, Orientation, Spring, Vec2, Vec3, sub_steps};

use crate::framing::{aim_off_centre, screen_position};
use crate::{FramingSettings, Lens};

/// The settings that an [`Aim`] goes by; `TrackingSettings` says what each means.
#[derive(Clone, Copy)]
pub(crate) struct AimRules<'a> {
    pub half_life: f64,
    pub damping: f64,
    pub max_speed: Option<f64>,
    pub framing: Option<&'a FramingSettings>,
    pub lens: &'a Lens,
}

impl AimRules<'_> {
    fn home(&self) -> Vec2 {
        self.framing.map_or(Vec2::ZERO, |framing| framing.screen)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Aim {
    /// The vector from the eye to the subject with +Y up, and the aim that would centre the subject.
    pub sight: Vec3,
    pub centred: Orientation,
    /// Yaw and pitch in degrees, and their rates.
    pub aim: DVec2,
    pub velocity: DVec2,
}

impl Aim {
    /// At rest on a subject that lies at these angles.
    pub fn new(rules: &AimRules<'_>, centred: Orientation) -> Self {
        let mut new = Self { centred, ..Self::default() };
        new.aim = new.goal(rules, rules.home());
        new
    }

    /// The subject was warped to `sight`, and keeps its place in the picture.
    pub fn teleport(&mut self, rules: &AimRules<'_>, sight: Vec3) {
        let offset = self.aim - self.goal(rules, rules.home());
        self.look_along(sight);
        self.aim = self.goal(rules, rules.home()) + offset;
    }

    /// Follows for `dt` seconds while the subject moves steadily to `sight`.
    #[inline(always)]
    pub fn follow(&mut self, rules: &AimRules<'_>, dt: f64, sight: Vec3) {
        if self.needs_sub_steps(rules, sight) {
            self.swing_in_small_steps(rules, dt, sight);
        } else if rules.half_life > 0.0 && dt > 0.0 {
            self.swing_freely(rules, dt, sight);
        } else {
            self.swing(rules, dt, sight);
        }
    }

    #[inline]
    pub fn angles(&self) -> Orientation {
        Orientation::degrees(self.aim.x, self.aim.y, 0.0)
    }

    /// The aim that puts the subject at a screen position.
    #[inline(always)]
    fn goal(&self, rules: &AimRules<'_>, screen: Vec2) -> DVec2 {
        let goal = match rules.framing {
            Some(_) => aim_off_centre(self.centred, screen, rules.lens.half_size_at(1.0)),
            None => self.centred,
        };
        DVec2::new(goal.yaw.to_degrees(), goal.pitch.to_degrees())
    }

    /// The point of a zone nearest to the subject, and along which axes the subject is outside it.
    fn zone_edge(&self, rules: &AimRules<'_>, zone: Vec2) -> (Vec2, DVec2) {
        let screen = screen_position(self.angles(), self.sight, rules.lens.half_size_at(1.0));
        let edge = screen.clamp(rules.home() - zone, rules.home() + zone);
        let outside = |axis: usize| f64::from(edge[axis] != screen[axis] || zone[axis] == 0.0);
        (edge, DVec2::new(outside(0), outside(1)))
    }

    #[inline(always)]
    fn look_along(&mut self, sight: Vec3) {
        self.sight = sight;
        self.centred = self.centred.facing(sight);
    }

    fn keep_in_zone(&mut self, rules: &AimRules<'_>, zone: Vec2) {
        let (edge, outside) = self.zone_edge(rules, zone);
        if outside != DVec2::ZERO {
            self.aim = self.goal(rules, edge);
        }
    }

    /// One step short enough for the goal to move in a straight line.
    #[inline(never)]
    fn swing(&mut self, rules: &AimRules<'_>, dt: f64, sight: Vec3) {
        let AimRules { half_life, damping, max_speed, .. } = *rules;
        let zones = rules.framing.map(|framing| (framing.dead_zone, framing.soft_zone));
        let before = self.aim;
        self.centred.yaw = self.centred.yaw.nearest_to(Angle::degrees(self.aim.x));
        if half_life == 0.0 {
            self.look_along(sight);
            match zones {
                Some((dead_zone, _)) => self.keep_in_zone(rules, dead_zone),
                None => self.aim = self.goal(rules, Vec2::ZERO),
            }
        } else if dt > 0.0 {
            let (edge, pulled) = zones.map_or((Vec2::ZERO, DVec2::ONE), |(dead_zone, _)| {
                self.zone_edge(rules, dead_zone)
            });
            let start = self.goal(rules, edge);
            self.look_along(sight);
            let (offset, step) =
                ((self.aim - start) * pulled, (self.goal(rules, edge) - start) * pulled);
            let spring = Spring::new(half_life, damping, dt);
            let (new_offset, velocity) = spring.step_pair(offset, self.velocity, step);
            (self.aim, self.velocity) = (self.aim + step + new_offset - offset, velocity);
        } else {
            self.look_along(sight);
        }
        if let Some(speed) = max_speed {
            self.aim = before + (self.aim - before).clamp_length_max(speed * dt);
            self.velocity = self.velocity.clamp_length_max(speed);
        }
        if let Some((_, Some(soft_zone))) = zones {
            self.keep_in_zone(rules, soft_zone);
        }
        self.aim.y = self.aim.y.clamp(-90.0, 90.0);
    }

    /// Whether the turn to `sight` is too curved or too conditional for one closed-form step.
    #[inline(always)]
    fn needs_sub_steps(&self, rules: &AimRules<'_>, sight: Vec3) -> bool {
        // The two lines of sight are more than about half a degree apart.
        let along = self.sight.dot(sight);
        let swept =
            along * along.abs() < 0.9999 * self.sight.length_squared() * sight.length_squared();
        rules.max_speed.is_some() || rules.framing.is_some() || (rules.half_life > 0.0 && swept)
    }

    /// [`swing`](Self::swing) with inertia and no zone or speed limit.
    #[inline(always)]
    fn swing_freely(&mut self, rules: &AimRules<'_>, dt: f64, sight: Vec3) {
        let centre = |aim: Orientation| DVec2::new(aim.yaw.to_degrees(), aim.pitch.to_degrees());
        self.centred.yaw = self.centred.yaw.nearest_to(Angle::degrees(self.aim.x));
        let start = centre(self.centred);
        self.look_along(sight);
        let (end, spring) = (centre(self.centred), Spring::new(rules.half_life, rules.damping, dt));
        let (offset, velocity) = spring.step_pair(self.aim - start, self.velocity, end - start);
        (self.aim, self.velocity) = (end + offset, velocity);
        if self.aim.y.abs() > 90.0 {
            self.aim.y = 90.0_f64.copysign(self.aim.y);
        }
    }

    #[inline(never)]
    fn swing_in_small_steps(&mut self, rules: &AimRules<'_>, dt: f64, sight: Vec3) {
        let (steps, start) = (sub_steps(dt, 960.0), self.sight);
        for step in 1..=steps {
            let along = if step == steps {
                sight
            } else {
                start + (sight - start) * (step as f32 / steps as f32)
            };
            self.swing(rules, dt / f64::from(steps), along);
        }
    }
}

eyeline_math::saved! {
    struct SavedAim("Aim") for Aim {
        sight: Vec3,
        centred: Orientation,
        aim: DVec2,
        velocity: DVec2,
    }
}
