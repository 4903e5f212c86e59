//! A vector that follows a goal on a spring, so that it starts and stops gently.

use eyeline_math::glam::DVec3;
use eyeline_math::{Spring, Vec3};

/// Steps a second for motion that has no closed form. It divides evenly into the usual frame rates.
pub(crate) const FINE_RATE: f64 = 480.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sprung {
    pub goal: DVec3,
    pub offset: DVec3,
    pub velocity: DVec3,
}

impl Sprung {
    pub fn at(goal: DVec3) -> Self {
        Self { goal, ..Self::default() }
    }

    pub fn value(&self) -> DVec3 {
        self.goal + self.offset
    }

    /// Follows a goal that moves steadily during a step, or that jumps in an instant.
    #[inline(always)]
    pub fn follow(&mut self, goal: DVec3, springs: [&SpringStep; 3]) {
        let step = goal - std::mem::replace(&mut self.goal, goal);
        for (axis, spring) in springs.into_iter().enumerate() {
            (self.offset[axis], self.velocity[axis]) =
                spring.take((self.offset[axis], self.velocity[axis]), step[axis]);
        }
    }
}

/// One step of a spring that never overshoots, for any half-life and any `dt`. It is worked out
/// once for all the small steps of a frame.
#[derive(Clone, Copy)]
pub(crate) enum SpringStep {
    Rigid,
    Instant,
    Smooth(Spring),
}

impl SpringStep {
    #[inline]
    pub fn new(half_life: f64, dt: f64) -> Self {
        if half_life < 1e-6 {
            Self::Rigid
        } else if dt < 1e-9 {
            Self::Instant
        } else {
            Self::Smooth(Spring::new(half_life, 1.0, dt))
        }
    }

    /// The offset from its goal and the velocity of one value, after the goal has moved by `step`.
    #[inline(always)]
    pub fn take(&self, (offset, velocity): (f64, f64), step: f64) -> (f64, f64) {
        match self {
            Self::Rigid => (0.0, 0.0),
            Self::Instant => (offset - step, velocity),
            Self::Smooth(spring) => spring.step(offset, velocity, step),
        }
    }
}

/// The next of the `left` equal steps that lead from `here` to `end`.
#[inline]
pub(crate) fn toward(here: Vec3, end: Vec3, left: u32) -> Vec3 {
    if left <= 1 { end } else { here + (end - here) / left as f32 }
}

eyeline_math::saved! {
    #[derive(Default)]
    struct SavedSprung("Sprung") for Sprung {
        goal: DVec3,
        offset: DVec3,
        velocity: DVec3,
    }
}
