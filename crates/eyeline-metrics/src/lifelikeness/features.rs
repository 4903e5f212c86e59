//! What is measured of each window. None of it rests on a mean angle, or on anything too quick for
//! a tracker in a headset. What a window doesn't show is NaN.

use std::ops::Range;

use eyeline_math::glam::DVec2;

use super::series::{
    RATE, correlation, deviation, mean, peaks, quicker_than, share, slope, smoothed, unevenness,
};
use crate::gaze::runs;
use crate::measure::quantile;

/// Degrees a second under which the head is still, and over which it is turning or the gaze shifting.
const STILL: f64 = 3.0;
const TURNING: f64 = 12.0;
const SHIFTING: f64 = 50.0;

/// The hertz that part sway from drift, bobbing from sway, and tremor from bobbing.
const SWAY: f64 = 0.2;
const BOB: f64 = 1.5;
const TREMOR: f64 = 3.5;

/// A yaw and a pitch through time.
type Path = [Vec<f64>; 2];

pub(super) struct Feature {
    pub name: &'static str,
    pub unit: &'static str,
    rule: Rule,
}

/// How a feature follows from the part of the motion that it needs.
enum Rule {
    Head(fn(&Head) -> f64),
    Roll(fn(&Head, &[f64]) -> f64),
    Eyes(fn(&Head, &Eyes) -> f64),
}

const fn head(name: &'static str, unit: &'static str, rule: fn(&Head) -> f64) -> Feature {
    Feature { name, unit, rule: Rule::Head(rule) }
}

const fn roll(name: &'static str, unit: &'static str, rule: fn(&Head, &[f64]) -> f64) -> Feature {
    Feature { name, unit, rule: Rule::Roll(rule) }
}

const fn eyes(name: &'static str, unit: &'static str, rule: fn(&Head, &Eyes) -> f64) -> Feature {
    Feature { name, unit, rule: Rule::Eyes(rule) }
}

pub(super) const FEATURES: [Feature; 41] = [
    head("still_time", "share", |head| share(head.speed.iter().map(|speed| *speed < STILL))),
    head("longest_rest", "s", |head| {
        let rests = runs(head.speed.len(), |at| head.speed[at] < TURNING);
        rests.iter().map(|(first, last)| (last + 1 - first) as f64 / RATE).fold(0.0, f64::max)
    }),
    head("slowest_speed", "deg/s", |head| part(head.speed.iter().copied(), 0.1)),
    head("usual_speed", "deg/s", |head| middle(head.speed.iter().copied())),
    head("speed_unevenness", "ratio", |head| unevenness(&head.speed)),
    head("surge_rate", "a second", |head| head.surges.len() as f64 / head.seconds()),
    head("surge_unevenness", "ratio", |head| unevenness(&gaps(&head.surges))),
    head("surge_reversals", "share", |head| {
        reversals(head.surges.iter().map(|at| point(&head.velocity, *at)))
    }),
    head("yaw_sway", "deg", |head| deviation(&quicker_than(&head.path[0], SWAY))),
    head("yaw_haste", "ratio", |head| {
        let speed = |hertz| deviation(&slope(&quicker_than(&head.path[0], hertz)));
        speed(BOB) / speed(SWAY)
    }),
    head("pitch_spread", "deg", |head| deviation(&head.path[1])),
    head("pitch_sway", "deg", |head| deviation(&quicker_than(&head.path[1], SWAY))),
    head("pitch_bob", "deg", |head| usual_size(&quicker_than(&head.path[1], BOB))),
    head("pitch_tremor", "deg/s", |head| usual_size(&quicker_than(&head.velocity[1], TREMOR))),
    head("pitch_peaks", "a second", |head| peaks(&head.path[1], 0.5).len() as f64 / head.seconds()),
    head("pitch_share", "share", |head| {
        let [yaw, pitch] = head.velocity.each_ref().map(|it| mean(it.iter().map(|it| it.abs())));
        pitch / (yaw + pitch)
    }),
    roll("roll_sway", "deg", |_, roll| deviation(&quicker_than(roll, SWAY))),
    roll("roll_speed", "deg/s", |_, roll| usual_size(&slope(roll))),
    roll("roll_tremor", "deg/s", |_, roll| usual_size(&quicker_than(&slope(roll), TREMOR))),
    roll("roll_with_yaw", "r", |head, roll| correlation(&slope(roll), &head.velocity[0]).abs()),
    head("turn_size", "deg", |head| head.usual_turn(|turn| turn.way.length())),
    head("turn_vigour", "ratio", |head| {
        head.usual_turn(|turn| head.speed[turn.peak] / turn.way.length().sqrt())
    }),
    head("turn_bow", "deg", |head| head.usual_turn(|turn| turn.bow(head))),
    head("turn_peakedness", "ratio", |head| {
        head.usual_turn(|turn| {
            head.speed[turn.peak] / mean(head.speed[turn.span.clone()].iter().copied())
        })
    }),
    head("turn_rise", "share", |head| {
        head.usual_turn(|turn| (turn.peak - turn.span.start) as f64 / turn.span.len() as f64)
    }),
    head("turn_rebounds", "share", |head| share(head.turns.iter().map(|turn| turn.rebounds(head)))),
    eyes("eyes_yaw_spread", "deg", |_, eyes| deviation(&eyes.path[0])),
    eyes("eyes_pitch_spread", "deg", |_, eyes| deviation(&eyes.path[1])),
    eyes("eyes_yaw_drift", "share", |_, eyes| slow_share(&eyes.path[0])),
    eyes("eyes_pitch_drift", "share", |_, eyes| slow_share(&eyes.path[1])),
    eyes("eyes_lead_yaw", "r", |head, eyes| eyes.lead(head, 0)),
    eyes("eyes_lead_pitch", "r", |head, eyes| eyes.lead(head, 1)),
    eyes("eyes_with_pitch", "r", |head, eyes| {
        correlation(&smoothed(&eyes.path[1], 1.0), &head.path[1])
    }),
    eyes("shift_rate", "a second", |head, eyes| eyes.shifts.len() as f64 / head.seconds()),
    eyes("shift_size", "deg", |_, eyes| middle(eyes.jumps.iter().map(|jump| jump.length()))),
    eyes("shift_unevenness", "ratio", |_, eyes| {
        unevenness(&Vec::from_iter(eyes.jumps.iter().map(|jump| jump.length())))
    }),
    eyes("shift_steepness", "share", |_, eyes| {
        mean(eyes.jumps.iter().map(|jump| jump.y.abs() / jump.abs().element_sum()))
    }),
    eyes("shift_reversals", "share", |_, eyes| reversals(eyes.jumps.iter().copied())),
    eyes("shifts_with_head", "share", |head, eyes| {
        let velocity = head.velocity.each_ref().map(|it| smoothed(it, 1.0));
        share(
            eyes.shifts
                .iter()
                .zip(&eyes.jumps)
                .map(|(at, jump)| jump.dot(point(&velocity, *at)) > 0.0),
        )
    }),
    eyes("longest_hold", "s", |_, eyes| eyes.holds().into_iter().fold(0.0, f64::max)),
    eyes("hold_unevenness", "ratio", |_, eyes| unevenness(&eyes.holds())),
];

/// One window, smoothed, with its turns and shifts found.
pub(super) struct Motion {
    head: Head,
    roll: Option<Vec<f64>>,
    eyes: Option<Eyes>,
}

impl Motion {
    /// `eyes` is their path in the head, and that of the gaze in the world.
    pub fn new(head: Path, roll: Option<Vec<f64>>, eyes: Option<(Path, Path)>) -> Self {
        Self {
            head: Head::new(head),
            roll: roll.map(|roll| smoothed(&roll, 4.0)),
            eyes: eyes.map(|(path, gaze)| Eyes::new(path, gaze)),
        }
    }

    pub fn has_eyes(&self) -> bool {
        self.eyes.is_some()
    }
}

impl Feature {
    pub fn of(&self, Motion { head, roll, eyes }: &Motion) -> f64 {
        match self.rule {
            Rule::Head(rule) => rule(head),
            Rule::Roll(rule) => roll.as_ref().map_or(f64::NAN, |roll| rule(head, roll)),
            Rule::Eyes(rule) => eyes.as_ref().map_or(f64::NAN, |eyes| rule(head, eyes)),
        }
    }
}

struct Head {
    path: Path,
    velocity: Path,
    speed: Vec<f64>,
    /// Where its speed peaks.
    surges: Vec<usize>,
    turns: Vec<Turn>,
}

/// A stretch of turning that takes the head 5 to 60 degrees.
struct Turn {
    span: Range<usize>,
    peak: usize,
    way: DVec2,
}

impl Head {
    fn new(path: Path) -> Self {
        let path = path.map(|angles| smoothed(&angles, 4.0));
        let velocity = path.each_ref().map(|angles| slope(angles));
        let speed = lengths(&velocity);
        let mut surges = peaks(&speed, 5.0);
        surges.retain(|at| speed[*at] > TURNING);
        let turn = |(first, last): (usize, usize)| {
            let span = Some(first..last + 1).filter(|it| first > 0 && it.end < speed.len())?;
            let peak = span.clone().max_by(|a, b| speed[*a].total_cmp(&speed[*b]))?;
            let way = point(&path, span.end) - point(&path, first);
            (5.0..60.0).contains(&way.length()).then_some(Turn { span, peak, way })
        };
        let turns =
            runs(speed.len(), |at| speed[at] > TURNING).into_iter().filter_map(turn).collect();
        Self { path, velocity, speed, surges, turns }
    }

    fn seconds(&self) -> f64 {
        self.speed.len() as f64 / RATE
    }

    fn usual_turn(&self, measure: impl Fn(&Turn) -> f64) -> f64 {
        middle(self.turns.iter().map(measure))
    }
}

impl Turn {
    /// The furthest that it gets from the straight line between its ends.
    fn bow(&self, head: &Head) -> f64 {
        let (start, across) = (point(&head.path, self.span.start), self.way.normalize().perp());
        self.span
            .clone()
            .map(|at| (point(&head.path, at) - start).dot(across).abs())
            .fold(0.0, f64::max)
    }

    /// Whether the head has come back a little 0.3 s after it.
    fn rebounds(&self, head: &Head) -> bool {
        let later = (self.span.end + (0.3 * RATE) as usize).min(head.speed.len() - 1);
        (point(&head.path, later) - point(&head.path, self.span.end)).dot(self.way) < 0.0
    }
}

struct Eyes {
    path: Path,
    /// When the gaze shifts, and by how much.
    shifts: Vec<usize>,
    jumps: Vec<DVec2>,
}

impl Eyes {
    fn new(path: Path, gaze: Path) -> Self {
        /// The samples on each side of its peak that a smoothed shift takes.
        const HALF: usize = 5;
        let gaze = gaze.map(|angles| smoothed(&angles, 5.0));
        let speed = lengths(&gaze.each_ref().map(|angles| slope(angles)));
        let mut shifts = peaks(&speed, SHIFTING / 2.0);
        shifts.retain(|at| speed[*at] > SHIFTING && (HALF..speed.len() - HALF).contains(at));
        let jumps =
            shifts.iter().map(|at| point(&gaze, at + HALF) - point(&gaze, at - HALF)).collect();
        Self { path: path.map(|angles| smoothed(&angles, 4.0)), shifts, jumps }
    }

    /// How surely the eyes point the way that the head is turning.
    fn lead(&self, head: &Head, axis: usize) -> f64 {
        correlation(&smoothed(&self.path[axis], 1.0), &smoothed(&head.velocity[axis], 1.0))
    }

    fn holds(&self) -> Vec<f64> {
        gaps(&[&[0], &self.shifts[..], &[self.path[0].len()]].concat())
    }
}

fn point([yaw, pitch]: &Path, at: usize) -> DVec2 {
    DVec2::new(yaw[at], pitch[at])
}

fn lengths(path: &Path) -> Vec<f64> {
    (0..path[0].len()).map(|at| point(path, at).length()).collect()
}

fn part(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    quantile(values, share).unwrap_or(f64::NAN)
}

fn middle(values: impl IntoIterator<Item = f64>) -> f64 {
    part(values, 0.5)
}

fn usual_size(values: &[f64]) -> f64 {
    middle(values.iter().map(|value| value.abs()))
}

/// The seconds from each of some samples to the next.
fn gaps(places: &[usize]) -> Vec<f64> {
    places.windows(2).map(|pair| (pair[1] - pair[0]) as f64 / RATE).collect()
}

/// The share of moves that go against the one before.
fn reversals(moves: impl Iterator<Item = DVec2> + Clone) -> f64 {
    share(moves.clone().zip(moves.skip(1)).map(|(first, second)| first.dot(second) < 0.0))
}

fn slow_share(angles: &[f64]) -> f64 {
    deviation(&smoothed(angles, 0.3)) / deviation(angles)
}
