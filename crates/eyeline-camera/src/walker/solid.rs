//! A walker's body: it slides along walls, climbs steps and falls.

use eyeline_math::settings::{Checked, field, require, within};
use eyeline_math::{Angle, Pose, Scene, Vec3, quat, settings};

use crate::collision::walk::Column;

settings! {
    /// The body of a [`Walker`](crate::Walker) that geometry stops.
    #[derive(Copy)]
    pub struct SolidSettings {
        /// How far its middle keeps from walls.
        radius: f32 = 0.3, with_radius(f32) [within(0.01, 100.0)] in "m";
        /// Its height. It can't pass under anything lower.
        height: f32 = 1.8, with_height(f32) [positive] in "m";
        /// The highest step that it climbs, or goes down without falling.
        step: f32 = 0.4, with_step(f32) [non_negative] in "m";
        /// The steepest slope that it walks up.
        max_slope: Angle = Angle::degrees(50.0), with_max_slope [within(0.0, 90.0)];
    }
    checked by step_is_below_the_head
}

fn step_is_below_the_head(body: &SolidSettings) -> Checked {
    field(
        "step",
        require(body.step < body.height, || {
            format!("must be below `height`, which is {}", body.height)
        }),
    )
}

/// Metres a second squared, and the metres a second that a person falls at most.
const GRAVITY: f32 = 9.81;
const FASTEST_FALL: f32 = 55.0;

/// A body in a scene, for a step that is short enough to meet one thing at a time.
pub(super) struct Body<'a> {
    pub settings: SolidSettings,
    pub scene: &'a dyn Scene,
    /// The frame of `up` and of the walker's own positions.
    pub ground: Pose,
    pub up: Vec3,
    /// Metres a second at which its feet go up or down a step, so that one is no jump.
    pub climb_speed: f32,
}

impl Body<'_> {
    /// A stride without its uphill part, if the ground is too steep.
    fn across_slope(&self, feet: Vec3, stride: Vec3, up: Vec3) -> Vec3 {
        let SolidSettings { radius, step, height, max_slope } = self.settings;
        let downhill_at = |point: Vec3| {
            let top = point + up * (step + radius).min(height);
            let free = self.scene.sweep(top, point - up * step, 0.0)?;
            let normal = self.scene.nearest(top - up * (free - 0.002), 0.01)?.normal;
            let is_steep = f64::from(normal.dot(up)) < max_slope.sin_cos().1 - 1e-3;
            normal.reject_from_normalized(up).try_normalize().filter(|_| is_steep)
        };
        // It must be steep a little further up too, or the bevel of a step would stop it.
        let downhill = (stride != Vec3::ZERO).then(|| downhill_at(feet + stride)).flatten();
        match downhill.filter(|way| downhill_at(feet - *way * radius / 3.0).is_some()) {
            Some(way) => stride - way * stride.dot(way).min(0.0),
            None => stride,
        }
    }

    /// Where its feet end up in the world. `falling` is its speed of fall, and 0 on the ground.
    fn advance(&self, dt: f32, feet: Vec3, stride: Vec3, falling: &mut f32) -> Vec3 {
        let SolidSettings { radius, height, step, .. } = self.settings;
        // The body begins above a step's height, so only the foot below ever meets a step.
        let radius = radius.min((height - step) / 2.0).max(0.01);
        let (scene, up) = (self.scene, quat::rotate(self.ground.rotation, self.up));
        let stride = if *falling == 0.0 { self.across_slope(feet, stride, up) } else { stride };
        let feet = Column { scene, up, radius, heights: (step + radius, height - radius) }
            .walk(feet, stride);

        let (foot, drop) = (radius / 3.0, (*falling + GRAVITY * dt / 2.0).min(FASTEST_FALL) * dt);
        // On the ground it steps down as far as it steps up, so stairs are no series of falls.
        let reach = if *falling == 0.0 { step.max(drop) + 0.01 } else { drop };
        let start = feet + up * (step + foot + 0.002);
        let Some(free) = scene.sweep(start, start - up * (step + 0.002 + reach), foot) else {
            *falling = (*falling + GRAVITY * dt).min(FASTEST_FALL);
            return feet - up * drop;
        };
        let (rise, most) = (step + 0.002 - free, (self.climb_speed * dt).max(drop));
        *falling = 0.0;
        if rise.abs() < 2e-5 { feet } else { feet + up * rise.max(-most).min(most) }
    }
}

/// Seconds. A body meets the scene on a grid of its own, so it leaves an edge at one moment at any frame rate.
const TICK: f64 = 1.0 / 240.0;
/// A frame of more ticks than this is cut into longer pieces.
const MOST_TICKS: f64 = 2000.0;

/// What a body has done since its last tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gait {
    seconds: f64,
    /// Metres a second, at that tick.
    falling: f32,
    /// How far it has tried to go, and how far it got.
    asked: Vec3,
    gone: Vec3,
}

impl Gait {
    /// How many of the seconds that are `left` of a frame to take next.
    pub fn next_piece(&self, left: f64, frame: f64) -> f64 {
        let to_tick = (TICK - self.seconds).max(frame / MOST_TICKS);
        if left < to_tick + 1e-7 { left } else { to_tick }
    }

    /// What the scene adds to a `stride` from `feet`. Short of a tick it only tries the step, and takes
    /// it again from the last tick the next time.
    pub fn correct(&mut self, dt: f64, feet: Vec3, stride: Vec3, body: &Body<'_>) -> Vec3 {
        (self.seconds, self.asked) = (self.seconds + dt, self.asked + stride);
        let (turn, mut falling) = (body.ground.rotation, self.falling);
        let (from, asked) =
            (body.ground.to_world(feet - self.gone), quat::rotate(turn, self.asked));
        let end = body.advance(self.seconds as f32, from, asked, &mut falling);
        let change = quat::unrotate(turn, end - (from + asked));
        let earlier_change = self.gone - (self.asked - stride);
        self.gone = self.asked + change;
        if self.seconds > TICK - 1e-7 {
            *self = Self { falling, ..Self::default() };
        }
        change - earlier_change
    }

    fn check_after_loading(&mut self) -> Checked {
        field("seconds", within(&self.seconds, 0.0, TICK))
    }
}

eyeline_math::saved! {
    #[derive(Default)]
    struct SavedGait("Gait") for Gait {
        seconds: f64,
        falling: f32,
        asked: Vec3,
        gone: Vec3,
    } then Gait::check_after_loading;
}
