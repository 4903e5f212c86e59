//! Directions and speeds of a window of samples. What is lost is NaN.

use std::ops::RangeInclusive;

use eyeline_math::glam::DVec3;
use eyeline_math::{Orientation, Quat, Turn, Vec3, quat};

use super::GazeSample;

/// The seconds over which velocity is fitted; at least three samples.
const EYE_WINDOW: f64 = 0.010;
const HEAD_WINDOW: f64 = 0.070;

/// What the detectors need of a sample.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub time: f64,
    /// The head in the world, and the eyes' direction in the head.
    pub rotation: Quat,
    pub eye: Vec3,
    pub target: Option<Vec3>,
    pub closure: f64,
    /// The eyes are lost and nothing is said of the lids.
    pub may_blink: bool,
}

impl Point {
    #[inline]
    pub fn new(sample: &GazeSample, eye: Vec3) -> Self {
        Self {
            time: sample.time,
            rotation: sample.head.unwrap_or(Quat::NAN),
            eye,
            target: sample.target,
            closure: sample.blink.unwrap_or(0.0),
            may_blink: sample.blink.is_none() && sample.eye.is_none(),
        }
    }
}

/// The direction of eyes that are turned like this.
#[inline]
pub(crate) fn forward(Turn { yaw, pitch }: Turn) -> Vec3 {
    Orientation { yaw, pitch, ..Orientation::ZERO }.forward()
}

pub(super) struct Signal<'a> {
    pub samples: &'a [Point],
    pub dt: f64,
    pub head: Vec<Vec3>,
    pub gaze: Vec<Vec3>,
    pub gaze_speed: Vec<f64>,
    pub head_speed: Vec<f64>,
}

impl<'a> Signal<'a> {
    pub fn new(samples: &'a [Point], rate: f64) -> Self {
        let head = Vec::from_iter(samples.iter().map(|it| quat::rotate(it.rotation, Vec3::NEG_Z)));
        let gaze = Vec::from_iter(samples.iter().map(|it| quat::rotate(it.rotation, it.eye)));
        let times = Vec::from_iter(samples.iter().map(|it| it.time));
        let (gaze_speed, head_speed) =
            (speeds(&times, &gaze, rate, EYE_WINDOW), speeds(&times, &head, rate, HEAD_WINDOW));
        Self { samples, dt: 1.0 / rate, head, gaze, gaze_speed, head_speed }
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
fn speeds(times: &[f64], directions: &[Vec3], rate: f64, window: f64) -> Vec<f64> {
    let half = ((window * rate).round() as usize / 2).max(1);
    let mut points = directions.to_vec();
    for (index, pair) in times.windows(2).enumerate() {
        if (pair[1] - pair[0]) * rate > 1.75 {
            points[index + 1] = Vec3::NAN;
        }
    }
    let point = |at: usize| (times[at], points[at].as_dvec3());
    let mut speeds = Vec::with_capacity(times.len());
    while speeds.len() < times.len() {
        // The sums slide along, and start afresh before rounding piles up or after a lost sample.
        let first = speeds.len();
        let mut fit = Fit { origin: point(first), ..Fit::default() };
        let mut held = first.saturating_sub(half)..(first + half).min(times.len());
        held.clone().for_each(|at| fit.add(point(at), 1.0));
        for index in first..(first + 1).next_multiple_of(256).min(times.len()) {
            if index > held.start + half {
                fit.add(point(held.start), -1.0);
                held.start += 1;
            }
            if held.end < times.len() {
                fit.add(point(held.end), 1.0);
                held.end += 1;
            }
            let speed = fit.steepness(held.end - held.start);
            speeds.push(speed.to_degrees());
            if !speed.is_finite() {
                break;
            }
        }
    }
    speeds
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
    #[inline(always)]
    fn add(&mut self, (time, point): (f64, DVec3), sign: f64) {
        let (time, moved) = (time - self.origin.0, (point - self.origin.1) * sign);
        self.times += time * sign;
        self.squares += time * time * sign;
        self.moves += moved;
        self.products += moved * time;
    }

    /// The length of the line's slope.
    #[inline(always)]
    fn steepness(&self, count: usize) -> f64 {
        let mean = self.times / count as f64;
        (self.products - self.moves * mean).length() / (self.squares - self.times * mean).abs()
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
    let times = Vec::from_iter((0..3000).map(|at| 1e6 + f64::from(at) / 1000.0));
    let turned = |at: usize| Orientation::degrees(0.02 * at as f64, 0.0, 0.0).forward();
    let mut directions = Vec::from_iter((0..3000).map(turned));
    directions[700] = Vec3::NAN;
    for (at, speed) in speeds(&times, &directions, 1000.0, HEAD_WINDOW).into_iter().enumerate() {
        assert_eq!(speed.is_nan(), at.abs_diff(700) <= 35, "{at}");
        assert!(speed.is_nan() || (speed - 20.0).abs() < 0.001, "{at}: {speed}");
    }
}
