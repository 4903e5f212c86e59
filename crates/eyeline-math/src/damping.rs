//! Smoothing that is exact for a goal moving in a straight line within the step.

use std::f64::consts::LN_2;

use glam::{DVec2, Vec3, Vec4};

use crate::is_position;

/// Whether `dt` can advance anything: more than zero, and less than thirty years.
#[must_use]
#[inline]
pub fn is_time_step(dt: f64) -> bool {
    dt > 0.0 && dt < 1e9
}

/// How many equal parts of at most `1 / rate` seconds make up `dt`, for motion with no closed form.
///
/// The count stops at 2000, so a very long frame costs accuracy and not time.
#[must_use]
#[inline]
pub fn sub_steps(dt: f64, rate: f64) -> u32 {
    // The slack keeps a rounded 1/60 s at exactly 8 parts of 1/480 s.
    ((dt * rate + 0.999) as u32).clamp(1, 2000)
}

/// One step of exponential smoothing, applied to the offset of a value from its goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decay {
    /// The share of the offset that is left after the step.
    pub keep: f64,
    /// The share of the goal's motion during the step that has not been made up.
    pub lag: f64,
}

impl Decay {
    /// For a step of `dt` seconds. A half-life of 0 is no smoothing; a `dt` of 0 is a jump.
    #[must_use]
    #[inline]
    pub fn new(half_life: f64, dt: f64) -> Self {
        if half_life <= 0.0 {
            return Self { keep: 0.0, lag: 0.0 };
        }
        Self::over(if dt > 0.0 { LN_2 * dt / half_life } else { 0.0 })
    }

    /// Over `z` time constants.
    #[inline]
    fn over(z: f64) -> Self {
        if z > 0.35 {
            let gone = -libm::expm1(-z);
            return Self { keep: 1.0 - gone, lag: gone / z };
        }
        // The series of (1 - exp(-z)) / z, whose next term is under 1e-12.
        let square = z * z;
        let fourth = square * square;
        let low = (1.0 - z * 0.5) + square * (1.0 / 6.0 - z * (1.0 / 24.0));
        let middle =
            (1.0 / 120.0 - z * (1.0 / 720.0)) + square * (1.0 / 5040.0 - z * (1.0 / 40_320.0));
        let high = 1.0 / 362_880.0 - z * (1.0 / 3_628_800.0);
        let lag = low + fourth * (middle + fourth * high);
        Self { keep: 1.0 - z * lag, lag }
    }

    /// The new offset (value minus goal) after the goal moved steadily by `goal_step`.
    #[must_use]
    #[inline]
    pub fn offset(self, offset: f64, goal_step: f64) -> f64 {
        let offset = offset * self.keep - goal_step * self.lag;
        // Subnormal numbers are slow, and a decay would sit among them for ever.
        if offset.abs() < 1e-20 { 0.0 } else { offset }
    }

    /// [`offset`](Self::offset) for each part of a vector.
    #[must_use]
    #[inline]
    pub fn vector(self, offset: Vec3, goal_step: Vec3) -> Vec3 {
        let (offset, goal_step) = (offset.extend(0.0), goal_step.extend(0.0));
        // By the share that is gone, since an f32 holds few digits of a `keep` near 1.
        let offset = offset - offset * (1.0 - self.keep) as f32 - goal_step * self.lag as f32;
        Vec4::select(offset.abs().cmplt(Vec4::splat(1e-20)), Vec4::ZERO, offset).truncate()
    }
}

/// A point that trails a goal. It stores its offset, so it arrives even far from the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Follower {
    goal: Vec3,
    offset: Vec3,
}

impl Follower {
    /// At rest on `goal`.
    #[must_use]
    pub fn new(goal: Vec3) -> Self {
        Self { goal, offset: Vec3::ZERO }
    }

    /// Follows for `dt` seconds while the goal moves steadily to `goal`, and returns the position.
    ///
    /// With a `dt` of 0 the goal jumps. A goal that is not finite is ignored.
    #[inline]
    pub fn update(&mut self, dt: f64, goal: Vec3, half_life: f64) -> Vec3 {
        if is_position(goal) && (dt == 0.0 || is_time_step(dt)) {
            self.offset = if half_life > 0.0 {
                Decay::new(half_life, dt).vector(self.offset, goal - self.goal)
            } else {
                Vec3::ZERO
            };
            self.goal = goal;
        }
        self.position()
    }

    /// Moves to a new goal and keeps the offset, as a teleport should.
    pub fn teleport(&mut self, goal: Vec3) {
        if is_position(goal) {
            self.goal = goal;
        }
    }

    /// The smoothed position.
    #[must_use]
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.goal + self.offset
    }

    /// The goal last given.
    #[must_use]
    pub fn goal(&self) -> Vec3 {
        self.goal
    }
}

/// One step of a damped spring: smoothing with inertia, so that speed never jumps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    /// Steps a second.
    rate: f64,
    /// Seconds by which it trails a goal of constant speed.
    delay: f64,
    /// One over its natural frequency, in seconds.
    time_constant: f64,
    /// Takes (offset, velocity) of the free spring from the start of the step to its end.
    transition: [[f64; 2]; 2],
}

/// The root of `(1 + x) exp(-x) = 1/2`.
const HALF_WAY: f64 = 1.678_346_990_016_660_8;

impl Spring {
    /// For a step of `dt` seconds; both it and `half_life` must be more than 0.
    ///
    /// With a `damping` of 1 it is half way to a new goal after `half_life` and never overshoots.
    /// Less swings past the goal, and more creeps up to it.
    #[must_use]
    #[inline(always)]
    pub fn new(half_life: f64, damping: f64, dt: f64) -> Self {
        let frequency = HALF_WAY / half_life;
        let fade = damping * frequency;
        let (even, odd) = if damping == 1.0 {
            let faded = Decay::over(fade * dt).keep;
            (faded, faded * dt)
        } else {
            Self::free_swing(frequency, damping, dt)
        };
        let transition =
            [[even + fade * odd, odd], [-frequency * frequency * odd, even - fade * odd]];
        let time_constant = half_life * (1.0 / HALF_WAY);
        Self {
            rate: dt.recip(),
            delay: damping * half_life * (2.0 / HALF_WAY),
            time_constant,
            transition,
        }
    }

    /// The seconds by which it trails a goal of constant speed.
    #[must_use]
    pub fn delay(&self) -> f64 {
        self.delay
    }

    /// The faded cosine and sine, or their hyperbolic twins, of a spring that is not critically damped.
    fn free_swing(frequency: f64, damping: f64, dt: f64) -> (f64, f64) {
        let (fade, spread) =
            (damping * frequency, frequency * (damping * damping - 1.0).abs().sqrt());
        if spread * dt < 1e-6 {
            let faded = libm::exp(-fade * dt);
            (faded, faded * dt)
        } else if damping < 1.0 {
            let (faded, (sin, cos)) = (libm::exp(-fade * dt), libm::sincos(spread * dt));
            (faded * cos, faded * sin / spread)
        } else {
            let (slow, fast) = (libm::exp((spread - fade) * dt), libm::exp(-(spread + fade) * dt));
            ((slow + fast) / 2.0, (slow - fast) / (2.0 * spread))
        }
    }

    /// The new offset (value minus goal) and velocity after the goal moved steadily by `goal_step`.
    #[must_use]
    #[inline]
    pub fn step(&self, offset: f64, velocity: f64, goal_step: f64) -> (f64, f64) {
        let (offset, velocity) =
            self.step_pair(DVec2::splat(offset), DVec2::splat(velocity), DVec2::splat(goal_step));
        (offset.x, velocity.x)
    }

    /// [`step`](Self::step) for two values at once.
    #[must_use]
    #[inline]
    #[doc(hidden)]
    pub fn step_pair(&self, offset: DVec2, velocity: DVec2, goal_step: DVec2) -> (DVec2, DVec2) {
        let goal_speed = goal_step * self.rate;
        let trail = goal_speed * self.delay;
        let (offset, velocity) = self.swing(offset + trail, velocity - goal_speed);
        (offset - trail, velocity + goal_speed)
    }

    /// The same for a goal that moves along a parabola. Half way through the step, that goal is
    /// `bulge` beyond the straight line.
    #[must_use]
    #[inline(always)]
    #[doc(hidden)]
    pub fn step_bent(
        &self,
        offset: DVec2,
        velocity: DVec2,
        goal_step: DVec2,
        bulge: DVec2,
    ) -> (DVec2, DVec2) {
        let rate = self.rate;
        // In a very short step a bulge does nothing, and the sums below would lose their digits.
        let bend = bulge * if rate * self.time_constant < 1e3 { 4.0 * rate } else { 0.0 };
        let acceleration = bend * (-2.0 * rate);
        // Once it has settled on such a goal, it has these speeds and trails by this much.
        let speed = goal_step * rate - acceleration * self.delay;
        let (first, last) = (speed + bend, speed - bend);
        let sag = acceleration * (self.time_constant * self.time_constant);
        let (offset, velocity) = self.swing(offset + sag + first * self.delay, velocity - first);
        (offset - (sag + last * self.delay), velocity + last)
    }

    /// The step toward a goal that stands still.
    #[inline(always)]
    fn swing(&self, offset: DVec2, velocity: DVec2) -> (DVec2, DVec2) {
        // Adding and taking away this rounds a dying swing to 0, short of the slow, subnormal numbers.
        self.transition.map(|row| (offset * row[0] + velocity * row[1] + 1e-6) - 1e-6).into()
    }
}

crate::saved! {
    stored struct SavedFollower("Follower") for Follower {
        goal: Vec3,
        offset: Vec3,
    }
}
