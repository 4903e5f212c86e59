//! Turning an orbit so that it shows its hero and a second target.

use eyeline_math::glam::{DVec2, DVec3, Vec4};
use eyeline_math::{Angle, Decay, Spring, Vec2, Vec3, settings, trig};

use super::{Orbit, Shot};
use crate::sprung::{FINE_RATE, SavedSprung, SpringStep, Sprung, toward};

settings! {
    /// How an orbit frames a second target. Looking does nothing while it is locked on.
    #[derive(Copy)]
    pub struct LockOnSettings {
        /// The half-life with which it turns to the second target and reframes.
        half_life: f64 = 0.15, with_half_life [within(0.01, 100.0)] in "s";
        /// The fastest that it turns. Going round a wall can add to this.
        max_speed: f64 = 180.0, with_max_speed [positive] in "deg/s";
        /// How far it stands to the right of the line between the two, so that the hero does not hide the
        /// target. `SwapShoulder` mirrors this.
        side: Angle = Angle::degrees(15.0), with_side [within(-90.0, 90.0)];
        /// Its pitch for a target that is level with the hero.
        pitch: Angle = Angle::degrees(-12.0), with_pitch [within(-90.0, 90.0)];
        /// How far above the target it aims. Left out, it is the orbit's own `height`. Give 0 for a
        /// character, whose position is that of its eyes.
        height: Option<f32> = None, with_height in "m" try "1";
        /// Where the middle of the picture is, from the hero at 0 to the target at 1.
        favor: f32 = 0.3, with_favor(f32) [within(0.0, 1.0)] in "ratio";
        /// The share of the picture at each edge that it keeps clear of both hero and target, by backing
        /// away.
        margin: f32 = 0.25, with_margin(f32) [within(0.0, 0.9)] in "ratio";
        /// The furthest that it backs away to keep both in the picture.
        max_pull_back: f32 = 6.0, with_max_pull_back(f32) [non_negative] in "m";
        /// Within this distance along the ground, the target turns the camera less and less, so that
        /// running past it does not whip the view round.
        near: f32 = 1.5, with_near(f32) [positive] in "m";
    }
}

/// The share of the target's elevation that the pitch takes up. Backing away does the rest.
const TILT: f64 = 0.5;
/// The middle of the picture is no further from the hero than this share of the radius.
const FURTHEST_SHIFT: f32 = 0.4;

/// Within this many degrees, it has turned to its target.
const TURNED: f64 = 20.0;
/// Steps a second while it only keeps up with its target, and the most radians of bearing in each.
const CALM: (f64, f32) = (120.0, 0.02);

impl LockOnSettings {
    /// Degrees. A spring that is never stretched further than this comes up to its top speed smoothly.
    fn stretch(&self) -> f64 {
        self.max_speed * Spring::new(self.half_life, 1.0, 1e-3 * self.half_life).delay()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Lock {
    /// Where the target is in the mount's frame, from the hero. `None` once it has let go.
    sight: Option<Vec3>,
    /// Degrees a second of yaw and pitch.
    velocity: DVec2,
    /// How far the view is moved along its own right, up and back.
    shift: Sprung,
    /// From the hero to a point on the way to the target.
    between: Sprung,
    /// The degrees by which it stands to the side so far, and their rate.
    aside: (f64, f64),
    /// It has turned to this target. Backing away for one that it is still turning to would be a lurch.
    has_turned: bool,
}

impl Lock {
    #[inline]
    pub fn is_held(&self) -> bool {
        self.sight.is_some()
    }

    pub fn between(&self) -> Vec3 {
        self.between.value().as_vec3()
    }

    pub fn aside(&self) -> Angle {
        Angle::degrees(self.aside.0)
    }

    pub fn reframe(&self, shot: &mut Shot) {
        let shift = self.shift.value().as_vec3();
        shot.trailing += shot.basis.to_world(shift.with_z(0.0));
        if shot.lens.is_orthographic() {
            shot.lens =
                shot.lens.zoomed((1.0 + shift.z.max(0.0) / shot.radius).into(), Angle::ZERO);
        }
        shot.radius += shift.z;
    }
}

impl Orbit {
    /// How finely to step until the target is at `end`. Well away from it and from every limit, the
    /// goal does not depend on where the camera faces, and longer steps are as good.
    pub(super) fn rate_for_lock(&self, dt: f64, end: Option<Vec3>) -> f64 {
        let lock = self.extras.lock.as_ref().filter(|lock| lock.has_turned);
        let Some((lock, (start, end))) = lock.zip(lock.and_then(|lock| lock.sight).zip(end)) else {
            return FINE_RATE;
        };
        let settings = self.settings.lock_on.unwrap_or_default();
        let (aim, moved) = (self.axes.to_local(self.aim_of(end, &settings)), start.distance(end));
        let level = aim.with_y(0.0).length() - moved;
        let is_apart = level > settings.near.max(0.5 * aim.y.abs())
            && moved < level * CALM.1 * (dt * CALM.0) as f32;
        let is_within = |vector: DVec2, most: f64| vector.length_squared() < 0.9 * most * most;
        let is_calm = is_apart
            && self.settings.yaw_limits.is_none()
            && is_within(lock.velocity, settings.max_speed)
            && self
                .ways_to_face([start, end], &settings)
                .iter()
                .all(|it| is_within(*it, settings.stretch()));
        if is_calm { CALM.0 } else { FINE_RATE }
    }

    /// One of the `left` small steps that end with the lock's target at `end` from the hero.
    pub(super) fn follow_lock(&mut self, dt: f64, end: Option<Vec3>, left: u32) {
        if self.extras.lock.is_none() && end.is_none() {
            return;
        }
        let mut lock = self.extras.lock.take().unwrap_or_default();
        let settings = self.settings.lock_on.unwrap_or_default();
        let (before, spring) = (lock.sight, SpringStep::new(settings.half_life, dt));
        let mut turn = DVec2::ZERO;
        lock.sight = end.map(|end| toward(before.unwrap_or(end), end, left));
        if let Some(sight) = lock.sight {
            let [from, to] = self.ways_to_face([before.unwrap_or(sight), sight], &settings);
            // Behind the camera, the short way round can change sides.
            let from = if (to - from).length() > 90.0 { to } else { from };
            lock.has_turned =
                to.x.abs() < TURNED || lock.has_turned && (dt > 0.0 || before == lock.sight);
            let [from, to] = [from, to].map(|it| it.clamp_length_max(settings.stretch()));
            for axis in 0..2 {
                let state = (-from[axis], lock.velocity[axis]);
                let (offset, velocity) = spring.take(state, (to - from)[axis]);
                (turn[axis], lock.velocity[axis]) = (to[axis] + offset, velocity);
            }
            self.idle = 0.0;
        } else {
            lock.has_turned = false;
            let decay = Decay::new(settings.half_life / 3.0, dt);
            (turn, lock.velocity) = (lock.velocity * decay.lag * dt, lock.velocity * decay.keep);
        }
        lock.velocity = lock.velocity.clamp_length_max(settings.max_speed);
        turn = turn.clamp_length_max(settings.max_speed * dt);
        self.yaw.carry(turn.x, self.settings.yaw_rules());
        self.pitch.carry(turn.y, self.settings.pitch_rules());

        let side = if lock.is_held() { self.side(&settings).to_degrees() } else { 0.0 };
        let (offset, rate) = spring.take((lock.aside.0 - side, lock.aside.1), 0.0);
        lock.aside = (side + offset, rate);

        let shift = lock.sight.map_or(DVec3::ZERO, |sight| self.shift_to_show(sight, &settings));
        let shift = if lock.has_turned {
            shift
        } else {
            shift.with_z(lock.shift.goal.z * f64::from(lock.is_held()))
        };
        lock.shift
            .follow(shift, [&spring, &spring, &SpringStep::new(1.5 * settings.half_life, dt)]);
        let between = lock.sight.map_or(Vec3::ZERO, |sight| self.aim_of(sight, &settings) / 2.0);
        lock.between.follow(between.clamp_length_max(self.radius / 2.0).as_dvec3(), [&spring; 3]);
        let left = || {
            lock.between.offset.length()
                + lock.shift.offset.length()
                + lock.velocity.length()
                + offset.abs()
        };
        let is_over = !lock.is_held() && left() < 1e-5;
        self.extras.lock = (!is_over).then_some(lock);
    }

    fn side(&self, settings: &LockOnSettings) -> Angle {
        if self.swapped { -settings.side } else { settings.side }
    }

    /// From what it circles to what it aims at.
    fn aim_of(&self, sight: Vec3, settings: &LockOnSettings) -> Vec3 {
        let higher = settings.height.map_or(0.0, |height| height - self.settings.height);
        sight - self.pan + self.axes.up() * higher
    }

    /// For two places of the target, the degrees of yaw and pitch from where it faces to where it should.
    fn ways_to_face(&self, sights: [Vec3; 2], settings: &LockOnSettings) -> [DVec2; 2] {
        let own_axes = self.own_axes();
        let (a, b) = (self.aim_of(sights[0], settings), self.aim_of(sights[1], settings));
        let (a, b) = (own_axes.to_local(a), own_axes.to_local(b));
        let (levels, heights) =
            (Vec2::new(a.x * a.x + a.z * a.z, b.x * b.x + b.z * b.z), Vec2::new(a.y, b.y));
        let runs = (levels + settings.near * settings.near).sqrt();
        let angles = trig::four_atan2(
            Vec4::new(-a.x, -b.x, a.y, b.y),
            Vec4::new(-a.z, -b.z, runs.x, runs.y),
        );
        // The bearing of something close by or overhead swings wildly, and says little.
        let apart =
            (levels.sqrt() / (heights.abs() * 0.5).max(Vec2::splat(settings.near))).min(Vec2::ONE);
        let (lowest, highest) = self.settings.pitch_limits;
        let way = |index: usize| {
            let [bearing, elevation] =
                [index, index + 2].map(|it| Angle::degrees(angles[it].into()));
            let (yaw, apart) = (
                (bearing + self.side(settings) - self.yaw.angle()).wrapped(),
                f64::from(apart[index]),
            );
            let pitch =
                (settings.pitch + elevation * TILT).clamp(lowest, highest) - self.pitch.angle();
            DVec2::new(yaw.to_degrees() * apart * apart * (3.0 - 2.0 * apart), pitch.to_degrees())
        };
        [way(0), way(1)]
    }

    /// The move along the view's own axes that puts both in the picture.
    fn shift_to_show(&self, sight: Vec3, settings: &LockOnSettings) -> DVec3 {
        let shot = self.shot();
        let aim = shot.basis.to_local(self.aim_of(sight, settings));
        let shift =
            (aim.truncate() * settings.favor).clamp_length_max(FURTHEST_SHIFT * shot.radius);
        let middle =
            shot.basis.to_local(shot.trailing) + self.shoulder.position() + shift.extend(0.0);
        let needed = shot.radius_to_show([-middle, aim - middle], settings.margin);
        let back = (needed - shot.radius).clamp(0.0, settings.max_pull_back);
        shift.extend(back).as_dvec3()
    }
}

impl Shot {
    /// The radius at which all these points are `margin` inside the picture. They are given from the
    /// middle of the shot, along the view's own axes.
    #[inline]
    pub(super) fn radius_to_show(
        &self,
        points: impl IntoIterator<Item = Vec3>,
        margin: f32,
    ) -> f32 {
        let half_size = self.lens.half_size_at(self.radius) * (1.0 - margin);
        let needed = |point: Vec3| {
            let across = (point.truncate().abs() / half_size).max_element() * self.radius;
            if self.lens.is_orthographic() { across } else { across + point.z }
        };
        points.into_iter().map(needed).fold(1e-6, f32::max)
    }
}

eyeline_math::saved! {
    struct SavedLock("Lock") for Lock {
        sight: Option<Vec3>,
        velocity: DVec2,
        shift: SavedSprung,
        between: SavedSprung,
        aside: (f64, f64),
        has_turned: bool,
    }
}
