use eyeline_math::glam::{DVec2, Vec2};
use eyeline_math::lanes::Cases;
use eyeline_math::{Vec3, lane, quat};

use crate::body::{bearing_of, level};

/// A jump of gaze, as the distance that is still to go at any time.
///
/// A shift too large for the eyes alone has a second, slower part that lasts until the head has
/// come far enough round.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Saccade {
    start: f64,
    /// From where it lands back to where it began, in degrees on the torso.
    back: Vec2,
    /// The yaw at which it was aimed. Older saves lack it.
    aimed_yaw: Option<f32>,
    quick: Profile,
    /// The slow part's duration, and its share of the way.
    slow_seconds: f32,
    slow_share: f32,
}

/// The main sequence: peak speed saturates with size, and is half its most at `HALF_SIZE` degrees.
const MOST_SPEED: f64 = 652.0;
const HALF_SIZE: f64 = 4.2;

/// The least speed of the slow part; any slower and it would be a second movement.
const CARRY_SPEED: f64 = 90.0;

impl Saccade {
    /// `vigour` scales the speed. The eyes alone can do `reach` degrees, and the head will have
    /// made up the rest after `head_seconds`.
    pub fn new(
        start: f64,
        [from, to]: [DVec2; 2],
        vigour: f64,
        speed_limit: f64,
        reach: f64,
        head_seconds: f64,
    ) -> Self {
        let (size, back, aimed_yaw) = (from.distance(to), (from - to).as_vec2(), Some(to.x as f32));
        let alone = Profile::quick(size, vigour, speed_limit);
        let mut slow = Profile::slow(head_seconds);
        // The eyes still do most of what they can at once, and wait only so long for a slow head.
        let most = size - 0.7 * reach.clamp(0.3 * size, size);
        let carried = (size - reach).max(CARRY_SPEED * head_seconds * slow.mean()).min(most);
        slow.seconds = head_seconds.min(carried / (CARRY_SPEED * slow.mean()));
        let spare = speed_limit - carried / (slow.seconds * slow.mean());
        if slow.seconds <= alone.seconds || spare < speed_limit / 2.0 {
            return Self { start, back, aimed_yaw, quick: alone, ..Self::default() };
        }
        Self {
            start,
            back,
            aimed_yaw,
            quick: Profile::quick(size - carried, vigour, spare),
            slow_seconds: slow.seconds as f32,
            slow_share: (carried / size) as f32,
        }
    }

    /// From then on another saccade can take over.
    pub fn quick_part_ends(&self) -> f64 {
        self.start + self.quick.seconds
    }

    pub fn ends(&self) -> f64 {
        self.start + self.quick.seconds.max(self.slow_seconds.into())
    }

    /// How far it has got, unless it has landed.
    #[inline]
    pub fn flight(&self, time: f64) -> Option<Flight> {
        (time < self.ends())
            .then(|| Flight { aimed_yaw: self.aimed_yaw, remaining: self.remaining(time) })
    }

    fn remaining(&self, time: f64) -> DVec2 {
        let (quick, slow) = (
            self.quick.done(time - self.start),
            Profile::slow(self.slow_seconds.into()).done(time - self.start),
        );
        self.back.as_dvec2() * (1.0 - quick - (slow - quick) * f64::from(self.slow_share))
    }
}

/// A saccade that is under way, at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Flight {
    aimed_yaw: Option<f32>,
    /// From where it will land back to where it is.
    remaining: DVec2,
}

impl Flight {
    /// The gaze on its way to `landing`, a direction on the torso.
    #[inline(always)]
    pub fn on_the_way_to(&self, landing: Vec3, cases: &mut impl Cases) -> Vec3 {
        // Turning the direction stays smooth if it passes overhead, where its own yaw would flip.
        let yaw = if cases.is_rare(self.aimed_yaw.is_none()) {
            bearing_of(landing).x
        } else {
            self.aimed_yaw.unwrap_or_default().into()
        };
        let aimed = DVec2::new(yaw, 0.0);
        let ahead = quat::unrotate(level(aimed).rotation(), landing);
        quat::rotate(level(aimed + self.remaining).rotation(), ahead)
    }
}

/// A speed that rises, may stay, and falls, with the rise and fall as shares of the time.
#[derive(Clone, Copy, Debug, Default)]
struct Profile {
    seconds: f64,
    rise: f32,
    fall: f32,
    /// The mean speed of the rise and fall over the peak: 1/2 is a rounded straight line, 2/3 a parabola.
    fullness: f64,
}

impl Profile {
    fn quick(size: f64, vigour: f64, speed_limit: f64) -> Self {
        let peak = (MOST_SPEED * vigour * size / (size + HALF_SIZE)).clamp(1e-9, speed_limit);
        // Larger saccades take no longer to speed up, so their peak comes early and is flatter.
        let rise = 0.45 - 0.25 * ((size - 10.0) / 40.0).clamp(0.0, 1.0);
        let fullness = 0.5 + (0.21 * (size - 7.0) / (size + 3.0)).clamp(0.0, 1.0 / 6.0);
        Self {
            seconds: size / (peak * fullness),
            rise: rise as f32,
            fall: 1.0 - rise as f32,
            fullness,
        }
    }

    fn slow(seconds: f64) -> Self {
        Self { seconds, rise: 0.15, fall: 0.2, fullness: 0.6 }
    }

    fn mean(&self) -> f64 {
        1.0 - f64::from(self.rise + self.fall) * (1.0 - self.fullness)
    }

    fn done(&self, elapsed: f64) -> f64 {
        if elapsed >= self.seconds {
            return 1.0;
        }
        let parabola = (self.fullness - 0.5) * 6.0;
        let ramp = |x: f64| {
            let lean = 0.25 + 0.5 * x * (1.0 - x / 2.0);
            x * x * (parabola * (1.0 - x / 3.0) + (1.0 - parabola) * lean)
        };
        let (s, rise, fall) = (elapsed / self.seconds, f64::from(self.rise), f64::from(self.fall));
        if s < rise {
            rise * ramp(s / rise) / self.mean()
        } else if s < 1.0 - fall {
            (rise * self.fullness + s - rise) / self.mean()
        } else {
            1.0 - fall * ramp((1.0 - s) / fall) / self.mean()
        }
    }
}

lane!(struct for Flight { aimed_yaw: Option<f32>, remaining: DVec2 });

eyeline_math::saved! {
    struct SavedSaccade("Saccade") for Saccade {
        start: f64,
        back: Vec2,
        #[optional]
        aimed_yaw: Option<f32>,
        quick: SavedProfile,
        slow_seconds: f32,
        slow_share: f32,
    }

    struct SavedProfile("Profile") for Profile {
        seconds: f64,
        rise: f32,
        fall: f32,
        fullness: f64,
    }
}
