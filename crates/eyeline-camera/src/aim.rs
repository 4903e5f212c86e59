//! Aiming at something with inertia and zones, for `Tracking` and for the `Frame` stage.

mod closed_forms;

use eyeline_math::glam::{DVec2, Vec4};
use eyeline_math::{Angle, Orientation, Spring, Vec2, Vec3};

use crate::framing::{aims_off_centre, screen_position};
use crate::{FramingSettings, Lens};

/// Seconds. What has no closed form is halved until its steps are this short, or until a very long
/// frame has been halved so many times.
const SHORT_STEP: f64 = 1.001 / 960.0;
const MOST_HALVINGS: u32 = 11;

/// The settings that an [`Aim`] goes by; `TrackingSettings` says what each means.
#[derive(Clone, Copy)]
pub(crate) struct AimRules<'a> {
    half_life: f64,
    damping: f64,
    max_speed: Option<f64>,
    framing: Option<&'a FramingSettings>,
    /// Half the picture at a distance of one metre, if it has `framing`.
    half_size: Vec2,
}

impl<'a> AimRules<'a> {
    #[inline(always)]
    pub fn new(
        (half_life, damping, max_speed): (f64, f64, Option<f64>),
        framing: Option<&'a FramingSettings>,
        lens: &Lens,
    ) -> Self {
        let half_size = framing.map_or(Vec2::ONE, |_| lens.half_size_at(1.0));
        Self { half_life, damping, max_speed, framing, half_size }
    }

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
        if rules.framing.is_some() || rules.max_speed.is_some() || !self.is_gentle(rules, dt, sight)
        {
            self.swing_by_halves(rules, dt, sight, MOST_HALVINGS);
        } else {
            self.swing_freely(rules, dt, sight);
        }
    }

    /// Takes one step if that has a closed form, and otherwise two of half the length.
    #[inline(never)]
    fn swing_by_halves(&mut self, rules: &AimRules<'_>, dt: f64, sight: Vec3, halvings: u32) {
        if self.swing_at_once(rules, dt, sight) {
            return;
        }
        let is_rigid =
            rules.half_life == 0.0 && rules.framing.is_none() && rules.max_speed.is_none();
        if is_rigid || dt < SHORT_STEP || halvings == 0 {
            return self.swing(rules, dt, sight);
        }
        for end in [self.sight.midpoint(sight), sight] {
            self.swing_by_halves(rules, dt / 2.0, end, halvings - 1);
        }
    }

    #[inline]
    pub fn angles(&self) -> Orientation {
        Orientation::degrees(self.aim.x, self.aim.y, 0.0)
    }

    /// The aim that puts the subject at a screen position.
    #[inline(always)]
    fn goal(&self, rules: &AimRules<'_>, screen: Vec2) -> DVec2 {
        let centred = DVec2::new(self.centred.yaw.to_degrees(), self.centred.pitch.to_degrees());
        if rules.framing.is_none() || screen == Vec2::ZERO {
            return centred;
        }
        let (sight, place) = (self.centred.forward(), screen * rules.half_size);
        let [yaw, pitch] =
            aims_off_centre(sight.to_array().map(Vec4::splat), place.to_array().map(Vec4::splat));
        DVec2::new(centred.x + f64::from(yaw.x), pitch.x.into())
    }

    /// The point of a zone nearest to the subject, and along which axes the subject is outside it.
    fn zone_edge(&self, rules: &AimRules<'_>, zone: Vec2) -> (Vec2, DVec2) {
        let screen = screen_position(self.angles(), self.sight, rules.half_size);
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
}

eyeline_math::saved! {
    struct SavedAim("Aim") for Aim {
        sight: Vec3,
        centred: Orientation,
        aim: DVec2,
        velocity: DVec2,
    }
}
