//! Directions and speeds of a window of samples. What is lost is NaN.

use std::ops::RangeInclusive;

use eyeline_math::glam::DVec3;
use eyeline_math::{Orientation, Quat, Vec3, quat};

use super::GazeSample;

/// The seconds over which velocity is fitted; at least three samples.
const EYE_WINDOW: f64 = 0.010;
const HEAD_WINDOW: f64 = 0.070;

pub(super) struct Signal<'a> {
    pub samples: &'a [GazeSample],
    pub dt: f64,
    pub rotation: Vec<Quat>,
    pub eye: Vec<Vec3>,
    pub head: Vec<Vec3>,
    pub gaze: Vec<Vec3>,
    pub gaze_speed: Vec<f64>,
    pub head_speed: Vec<f64>,
}

impl<'a> Signal<'a> {
    pub fn new(samples: &'a [GazeSample], rate: f64) -> Self {
        let rotation: Vec<_> =
            samples.iter().map(|sample| sample.head.unwrap_or(Quat::NAN)).collect();
        let forward = |sample: &GazeSample| {
            sample.eye.map_or(Vec3::NAN, |eye| {
                Orientation { yaw: eye.yaw, pitch: eye.pitch, ..Orientation::ZERO }.forward()
            })
        };
        let eye: Vec<_> = samples.iter().map(forward).collect();
        let head: Vec<_> =
            rotation.iter().map(|rotation| quat::rotate(*rotation, Vec3::NEG_Z)).collect();
        let gaze: Vec<_> = rotation
            .iter()
            .zip(&eye)
            .map(|(rotation, eye)| quat::rotate(*rotation, *eye))
            .collect();
        let (gaze_speed, head_speed) =
            (speeds(samples, &gaze, rate, EYE_WINDOW), speeds(samples, &head, rate, HEAD_WINDOW));
        Self { samples, dt: 1.0 / rate, rotation, eye, head, gaze, gaze_speed, head_speed }
    }

    /// The whole samples in so many seconds.
    pub fn count(&self, seconds: f64) -> usize {
        (seconds / self.dt + 0.25) as usize
    }

    pub fn time(&self, index: usize) -> f64 {
        self.samples[index].time
    }

    /// From the start of the first sample to the end of the last.
    pub fn duration(&self, first: usize, last: usize) -> f64 {
        self.time(last) - self.time(first) + self.dt
    }

    /// The samples from `before` ahead of `first` to `after` past `last`, if the gaze is known in all.
    pub fn clean(
        &self,
        first: usize,
        before: usize,
        last: usize,
        after: usize,
    ) -> Option<RangeInclusive<usize>> {
        let range = first.checked_sub(before)?..=last + after;
        self.gaze_speed.get(range.clone())?.iter().all(|speed| speed.is_finite()).then_some(range)
    }
}

/// Degrees a second, as the slope of a straight line fitted around each sample.
fn speeds(samples: &[GazeSample], directions: &[Vec3], rate: f64, window: f64) -> Vec<f64> {
    let half = ((window * rate).round() as usize / 2).max(1);
    let mut points: Vec<_> = directions.iter().map(|direction| direction.as_dvec3()).collect();
    for (index, pair) in samples.windows(2).enumerate() {
        if (pair[1].time - pair[0].time) * rate > 1.75 {
            points[index + 1] *= f64::NAN;
        }
    }
    let (mut fit, mut held) = (Fit::default(), 0..0);
    let speed = |index: usize| {
        let around = index.saturating_sub(half)..(index + half + 1).min(samples.len());
        // The sums slide along, and start afresh before rounding piles up or after a lost sample.
        if index.is_multiple_of(256) || !fit.moves.is_finite() {
            fit = Fit { origin: (samples[index].time, points[index]), ..Fit::default() };
            held = around.start..around.start;
        }
        (held.start..around.start).for_each(|at| fit.add(samples[at].time, points[at], -1.0));
        (held.end..around.end).for_each(|at| fit.add(samples[at].time, points[at], 1.0));
        held = around;
        fit.slope(held.len()).length().to_degrees()
    };
    (0..samples.len()).map(speed).collect()
}

/// The sums of a straight line's fit, about a time and a point nearby.
#[derive(Default)]
struct Fit {
    origin: (f64, DVec3),
    times: f64,
    squares: f64,
    moves: DVec3,
    products: DVec3,
}

impl Fit {
    /// A `sign` of -1 takes the sample out again.
    fn add(&mut self, time: f64, point: DVec3, sign: f64) {
        let (time, moved) = (time - self.origin.0, (point - self.origin.1) * sign);
        self.times += time * sign;
        self.squares += time * time * sign;
        self.moves += moved;
        self.products += moved * time;
    }

    fn slope(&self, count: usize) -> DVec3 {
        let mean = self.times / count as f64;
        (self.products - self.moves * mean) / (self.squares - self.times * mean)
    }
}

/// The first and last index of each stretch in which `test` holds.
pub(crate) fn runs(count: usize, test: impl Fn(usize) -> bool) -> Vec<(usize, usize)> {
    let mut runs: Vec<(usize, usize)> = Vec::new();
    for index in (0..count).filter(|index| test(*index)) {
        match runs.last_mut() {
            Some((_, last)) if *last + 1 == index => *last = index,
            _ => runs.push((index, index)),
        }
    }
    runs
}

#[test]
fn a_steady_turn_has_its_speed_everywhere_but_around_a_lost_sample() {
    let time = |at: usize| 1e6 + at as f64 / 1000.0;
    let samples = Vec::from_iter((0..3000).map(|at| GazeSample::new(time(at), None, None)));
    let turned = |at: usize| Orientation::degrees(0.02 * at as f64, 0.0, 0.0).forward();
    let mut directions = Vec::from_iter((0..3000).map(turned));
    directions[700] = Vec3::NAN;
    for (at, speed) in speeds(&samples, &directions, 1000.0, HEAD_WINDOW).into_iter().enumerate() {
        assert_eq!(speed.is_nan(), at.abs_diff(700) <= 35, "{at}");
        assert!(speed.is_nan() || (speed - 20.0).abs() < 0.001, "{at}: {speed}");
    }
}
