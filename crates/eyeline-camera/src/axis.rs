//! Values that the player steers: smoothed, limited, and exact at any frame rate.

use eyeline_math::glam::DVec2;
use eyeline_math::{Angle, Decay, sub_steps, trig};

/// How a [`SmoothedAxis`] may move.
#[derive(Clone, Copy)]
pub(crate) struct AxisRules {
    pub half_life: f64,
    pub limits: (f64, f64),
}

impl AxisRules {
    #[inline]
    pub fn of_angle(half_life: f64, limits: Option<(Angle, Angle)>) -> Self {
        let free = (f64::NEG_INFINITY, f64::INFINITY);
        Self {
            half_life,
            limits: limits.map_or(free, |(min, max)| (min.to_degrees(), max.to_degrees())),
        }
    }

    #[inline]
    pub fn clamp(self, value: f64) -> f64 {
        if value < self.limits.0 {
            self.limits.0
        } else if value > self.limits.1 {
            self.limits.1
        } else {
            value
        }
    }
}

/// A yaw, a pitch or a zoom that the player steers. It holds an unwrapped goal, and the offset by
/// which the smoothed value trails that goal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SmoothedAxis {
    pub goal: f64,
    offset: f64,
}

impl SmoothedAxis {
    #[inline]
    pub fn new(value: f64, rules: AxisRules) -> Self {
        Self { goal: rules.clamp(value), offset: 0.0 }
    }

    #[inline]
    pub fn value(self) -> f64 {
        self.goal + self.offset
    }

    #[inline]
    pub fn angle(self) -> Angle {
        Angle::degrees(self.value())
    }

    #[inline]
    pub fn jump_by(&mut self, change: f64, rules: AxisRules) {
        let goal = rules.clamp(self.goal + change);
        // The value is clamped too, since new settings may have narrowed the limits.
        let offset = if rules.half_life > 0.0 { rules.clamp(self.value()) - goal } else { 0.0 };
        *self = Self { goal, offset };
    }

    /// Heads for `goal` with its smoothing, or with `cut` is there at once.
    pub fn set(&mut self, goal: f64, cut: bool, rules: AxisRules) {
        self.jump_by(goal - self.goal, rules);
        if cut || rules.half_life <= 0.0 {
            *self = Self::new(goal, rules);
        }
    }

    /// The same for a yaw, which goes the short way if it is smoothed and free to.
    pub fn set_yaw(&mut self, goal: Angle, cut: bool, rules: AxisRules) {
        let goes_round = !cut && rules.half_life > 0.0 && rules.limits.0.is_infinite();
        let goal = if goes_round { goal.nearest_to(self.angle()) } else { goal };
        self.set(goal.to_degrees(), cut, rules);
    }

    /// Stays at the value that it has reached.
    pub fn stop(&mut self) {
        *self = Self { goal: self.value(), offset: 0.0 };
    }

    /// Moves the goal and the value together, past any smoothing.
    pub fn carry(&mut self, change: f64, rules: AxisRules) {
        self.goal = rules.clamp(self.goal + change);
        self.offset = rules.clamp(self.value()) - self.goal;
    }

    /// The axis after its goal has moved at `rate` for `dt`. If the goal meets a limit, it stops at
    /// that instant and not at the end of the frame.
    #[inline]
    pub fn after(self, dt: f64, rate: f64, rules: AxisRules) -> Self {
        let goal = rules.clamp(self.goal + rate * dt);
        if rules.half_life <= 0.0 || (self.offset == 0.0 && goal == self.goal) {
            return Self { goal, offset: 0.0 };
        }
        self.smoothed_to(goal, dt, rate, rules)
    }

    fn smoothed_to(self, goal: f64, dt: f64, rate: f64, rules: AxisRules) -> Self {
        let moving = if goal == self.goal + rate * dt {
            dt
        } else {
            ((goal - self.goal) / rate).clamp(0.0, dt)
        };
        let offset = Decay::new(rules.half_life, moving).offset(self.offset, goal - self.goal);
        if moving == dt {
            return Self { goal, offset };
        }
        Self { goal, offset: Decay::new(rules.half_life, dt - moving).offset(offset, 0.0) }
    }

    /// As [`jump_by`](Self::jump_by), but quick when there is no change, as in most frames.
    #[inline]
    pub fn nudged(mut self, change: f64, rules: AxisRules) -> Self {
        if change != 0.0 {
            self.jump_by(change, rules);
        }
        self
    }

    #[inline]
    pub fn is_still(self, rate: f64) -> bool {
        rate.abs() + self.offset.abs() == 0.0
    }

    /// As [`after`](Self::after), but quick when the axis is still, as in most frames.
    #[inline]
    pub fn turned(self, dt: f64, rate: f64, rules: AxisRules) -> Self {
        if self.is_still(rate) { self } else { self.after(dt, rate, rules) }
    }

    fn sin_cos(self) -> DVec2 {
        let [sin, cos, ..] = trig::sin_cos(DVec2::splat(self.value())).to_array();
        DVec2::new(sin.into(), cos.into())
    }

    /// The mean (sine, cosine) of this angle over the next `dt`, for walking along a turn.
    pub fn mean_sin_cos(self, dt: f64, rate: f64, rules: AxisRules) -> DVec2 {
        // Two-point Gauss quadrature on pieces short enough for the quickest flick.
        const NODES: [f64; 2] = [0.211_324_865_405_187_13, 0.788_675_134_594_812_9];
        let pieces = sub_steps(dt, 240.0);
        let times = (0..pieces)
            .flat_map(|piece| NODES.map(|node| (f64::from(piece) + node) * dt / f64::from(pieces)));
        times.map(|time| self.after(time, rate, rules).sin_cos()).sum::<DVec2>()
            / f64::from(2 * pieces)
    }
}

/// The default limits of pitch.
pub(crate) const POLES: (Angle, Angle) = (Angle::degrees(-90.0), Angle::degrees(90.0));

eyeline_math::saved! {
    struct SavedAxis("Dial") for SmoothedAxis {
        goal: f64,
        offset: f64,
    }
}
