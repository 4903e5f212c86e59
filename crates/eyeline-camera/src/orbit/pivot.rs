use std::f64::consts::LN_2;

use eyeline_math::glam::DVec2;
use eyeline_math::{Angle, Axes, Decay, Vec3, trig};

use super::OrbitSettings;

/// The point that an orbit circles: it trails or leads the target.
#[derive(Clone, Debug)]
pub(super) struct Pivot {
    pub target: Vec3,
    /// How far the world's origin has been shifted.
    pub origin: Vec3,
    lag: Vec3,
    /// The lag of a second follower, which is exactly the smoothed velocity times its time constant.
    trail: Vec3,
}

/// The smoothing of one step, worked out once for all the small steps of a frame.
pub(super) struct Pace {
    pub dt: f64,
    lag: Lag,
    velocity: Option<Decay>,
}

#[derive(Clone, Copy)]
enum Lag {
    Even(Decay),
    ByAxis([Decay; 3]),
}

impl Pace {
    #[inline(always)]
    pub fn new(dt: f64, settings: &OrbitSettings) -> Self {
        let lag = match settings.follow_half_lives {
            Some(Vec3 { x, y, z }) => Lag::ByAxis([
                Decay::new(x.into(), dt),
                Decay::new(y.into(), dt),
                Decay::new(z.into(), dt),
            ]),
            None => Lag::Even(Decay::new(settings.follow_half_life, dt)),
        };
        Self { dt, lag, velocity: Self::of_velocity(dt, settings) }
    }

    #[inline(always)]
    fn of_velocity(dt: f64, settings: &OrbitSettings) -> Option<Decay> {
        (dt > 0.0 && settings.needs_velocity()).then(|| Decay::new(settings.velocity_half_life, dt))
    }
}

impl Pivot {
    pub fn new(target: Vec3) -> Self {
        Self { target, origin: Vec3::ZERO, lag: Vec3::ZERO, trail: Vec3::ZERO }
    }

    /// Follows the target with one half-life for every axis.
    #[inline(always)]
    pub fn follow_evenly(&mut self, dt: f64, target: Vec3, settings: &OrbitSettings) {
        let step = self.step_to(target, Pace::of_velocity(dt, settings));
        self.lag = Decay::new(settings.follow_half_life, dt).vector(self.lag, step);
    }

    #[inline(always)]
    pub fn follow(&mut self, target: Vec3, pace: &Pace, axes: &Axes, yaw: Angle) {
        let step = self.step_to(target, pace.velocity);
        self.lag = match pace.lag {
            Lag::Even(decay) => decay.vector(self.lag, step),
            Lag::ByAxis(decays) => {
                let [sin, cos, ..] = trig::sin_cos(DVec2::splat(yaw.to_degrees())).to_array();
                let turned = |it: Vec3, sin: f32| {
                    Vec3::new(it.x * cos - it.z * sin, it.y, it.x * sin + it.z * cos)
                };
                let (step, lag) =
                    (turned(axes.to_local(step), sin), turned(axes.to_local(self.lag), sin));
                let along =
                    |axis: usize| decays[axis].offset(lag[axis].into(), step[axis].into()) as f32;
                axes.to_world(turned(Vec3::new(along(0), along(1), along(2)), -sin))
            }
        };
    }

    /// Takes the target's new position, updates its smoothed velocity, and returns how far it moved.
    #[inline(always)]
    fn step_to(&mut self, target: Vec3, smoothing: Option<Decay>) -> Vec3 {
        let step = target - std::mem::replace(&mut self.target, target);
        if let Some(decay) = smoothing {
            self.trail = decay.vector(self.trail, step);
        }
        step
    }

    #[inline]
    pub fn trail(&self) -> Vec3 {
        self.trail
    }

    pub fn velocity(&self, trail: Vec3, settings: &OrbitSettings) -> Vec3 {
        trail * (-LN_2 / settings.velocity_half_life) as f32
    }

    #[inline]
    pub fn lag(&self) -> Vec3 {
        self.lag
    }

    /// The look-ahead, before any easing.
    #[inline]
    pub fn lead(&self, settings: &OrbitSettings, axes: &Axes) -> Option<Vec3> {
        Some(settings.look_ahead.as_ref()?.lead(self.velocity(self.trail, settings), axes.up()))
    }
}

eyeline_math::saved! {
    struct SavedPivot("Pivot") for Pivot {
        target: Vec3,
        origin: Vec3,
        lag: Vec3,
        trail: Vec3,
    }
}
