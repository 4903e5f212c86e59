use std::ops::{Add, Mul, Sub};

use eyeline_math::glam::{DVec2, DVec3};
use eyeline_math::lane;
use eyeline_math::lanes::Cases;

/// A number, or angles that move together.
pub(crate) trait Value:
    Copy + Default + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self>
{
    fn squared(self) -> f64;
}

impl Value for f64 {
    #[inline(always)]
    fn squared(self) -> f64 {
        self * self
    }
}

impl Value for DVec2 {
    #[inline(always)]
    fn squared(self) -> f64 {
        self.length_squared()
    }
}

impl Value for DVec3 {
    #[inline(always)]
    fn squared(self) -> f64 {
        self.length_squared()
    }
}

/// One value's way to a goal, in closed form: `goal + (1 - s)^4 (a + b s + c s^2)`.
///
/// From rest its speed is a bell that peaks two fifths of the way, as a head turn's does. A new
/// goal takes over position, speed and acceleration, so a change of mind never jerks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Movement<T> {
    ends: f64,
    /// One over its duration.
    pace: f64,
    pub goal: T,
    shape: [T; 3],
}

/// The peak speed of a movement from rest, divided by its mean speed.
const PEAK_OVER_MEAN: f64 = 2.0736;

impl<T: Value> Movement<T> {
    pub fn resting(value: T) -> Self {
        Self { goal: value, ..Self::default() }
    }

    #[inline(always)]
    pub fn ends(&self) -> f64 {
        self.ends
    }

    #[inline(always)]
    pub fn at(&self, time: f64) -> T {
        self.derivatives(time)[0]
    }

    /// Position, speed and acceleration.
    #[inline(always)]
    pub fn derivatives(&self, time: f64) -> [T; 3] {
        if time >= self.ends {
            return [self.goal, T::default(), T::default()];
        }
        let ([a, b, c], left) = (self.shape, (self.ends - time) * self.pace);
        let (s, squared) = (1.0 - left, left * left);
        let (value, slope) = (a + (b + c * s) * s, b + c * (2.0 * s));
        [
            self.goal + value * (squared * squared),
            (slope * left - value * 4.0) * (squared * left * self.pace),
            (value * 12.0 - slope * (8.0 * left) + c * (2.0 * squared))
                * (squared * self.pace * self.pace),
        ]
    }

    /// Speeds whose weighted means are its speed at every instant: its Bernstein coefficients.
    #[inline(always)]
    fn bounding_speeds(&self) -> [T; 3] {
        let [a, b, c] = self.shape;
        let (first, second) = ((a * 2.0 + b) * (1.0 / 6.0), (a + b + c) * (1.0 / 15.0));
        let pace = 6.0 * self.pace;
        [(first - a) * pace, (second - first) * pace, second * -1.0 * pace]
    }

    #[inline(always)]
    pub fn redirected(&self, now: f64, goal: T, seconds: f64) -> Self {
        Self::from_state(now, self.derivatives(now), goal, seconds)
    }

    /// The same, but taking longer than `seconds` if that keeps its speed under `limit`.
    #[inline(always)]
    pub fn redirected_within(
        &self,
        now: f64,
        goal: T,
        seconds: f64,
        limit: f64,
        cases: &mut impl Cases,
    ) -> Self {
        let state = self.derivatives(now);
        // Speed is sampled, so keep a little under the limit.
        let allowed = 0.985 * 0.985 * (limit * limit).max(state[1].squared());
        let movement = Self::from_state(now, state, goal, seconds);
        if cases.is_rare(!movement.is_surely_within(allowed)) {
            Self::slowed(now, state, goal, seconds, [limit, allowed])
        } else {
            movement
        }
    }

    /// Whether the square of its speed is plainly never above `allowed`.
    #[inline(always)]
    fn is_surely_within(&self, allowed: f64) -> bool {
        let [first, second, third] = self.bounding_speeds();
        (first.squared() <= allowed) & (second.squared() <= allowed) & (third.squared() <= allowed)
    }

    #[inline(never)]
    fn slowed(
        now: f64,
        mut state: [T; 3],
        goal: T,
        mut seconds: f64,
        [limit, allowed]: [f64; 2],
    ) -> Self {
        let mut movement = Self::default();
        for attempt in 0..24 {
            movement = Self::from_state(now, state, goal, seconds);
            let speed = |part: u8| movement.derivatives(now + seconds * f64::from(part) / 16.0)[1];
            if movement.is_surely_within(allowed)
                || (1..16).all(|part| speed(part).squared() <= allowed)
            {
                break;
            }
            let least = PEAK_OVER_MEAN * (state[0] - goal).squared().sqrt() / limit;
            seconds = if attempt == 0 { seconds.max(least) * 1.02 } else { seconds * 1.1 };
            if attempt == 4 {
                // Only what it is already gaining can still carry it past the limit.
                state[2] = T::default();
            }
        }
        movement
    }

    #[inline(always)]
    pub fn from_state(
        start: f64,
        [position, speed, acceleration]: [T; 3],
        goal: T,
        seconds: f64,
    ) -> Self {
        let a = position - goal;
        let b = speed * seconds + a * 4.0;
        let c = acceleration * (seconds * seconds / 2.0) - a * 6.0 + b * 4.0;
        Self { ends: start + seconds, pace: seconds.recip(), goal, shape: [a, b, c] }
    }
}

lane!(struct<T> for Movement<T> { ends: f64, pace: f64, goal: T, shape: [T; 3] });

eyeline_math::saved! {
    struct SavedMovement("Movement") for Movement<f64> {
        ends: f64,
        pace: f64,
        goal: f64,
        shape: [f64; 3],
    }

    struct SavedTurn("Movement") for Movement<DVec2> {
        ends: f64,
        pace: f64,
        goal: DVec2,
        shape: [DVec2; 3],
    }

    struct SavedSway("Movement") for Movement<DVec3> {
        ends: f64,
        pace: f64,
        goal: DVec3,
        shape: [DVec3; 3],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_peaks_two_fifths_of_the_way_and_is_redirected_without_a_jerk() {
        let first = Movement::resting(0.0_f64).redirected(1.0, 10.0, 0.5);
        let [_, speed, acceleration] = first.derivatives(1.2);
        assert!((speed - 20.0 * PEAK_OVER_MEAN).abs() < 1e-9 && acceleration.abs() < 1e-9);
        let (before, after) =
            (first.derivatives(1.1), first.redirected(1.1, -30.0, 0.7).derivatives(1.1));
        assert!((0..3).all(|order| (before[order] - after[order]).abs() < 1e-9));
        assert!(((first.at(1.1001) - first.at(1.0999)) / 0.0002 - before[1]).abs() < 1e-3);
    }

    #[test]
    fn its_speed_is_the_bernstein_mean_of_the_bounding_speeds() {
        let movement = Movement::from_state(0.0, [3.0_f64, -40.0, 500.0], 10.0, 0.5);
        let [first, second, third] = movement.bounding_speeds();
        for s in [0.0, 0.2, 0.5, 0.9_f64] {
            let left = 1.0 - s;
            let mean = left
                * left
                * left
                * (first * left * left + 5.0 * second * s * left + 10.0 * third * s * s);
            assert!((movement.derivatives(s * 0.5)[1] - mean).abs() < 1e-9);
        }
    }
}
