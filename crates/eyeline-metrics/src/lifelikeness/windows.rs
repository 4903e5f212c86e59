//! Cutting a stream of samples into even, overlapping windows.

use eyeline_math::{Orientation, Quat, quat};

use super::features::{FEATURES, Motion};
use super::series::RATE;
use crate::GazeSample;
use crate::gaze::forward;

/// The samples in a window, and from one window to the next.
const LENGTH: usize = 10 * RATE as usize;
const STEP: usize = 2 * RATE as usize;

/// A longer gap between samples, in seconds, counts as a loss. So a slow recording is all lost.
const LONGEST_GAP: f64 = 0.045;
/// A window may lack this share of its samples, which are bridged.
const MOST_LOST: f64 = 0.15;

/// The features of ten seconds.
#[derive(Clone, Debug)]
pub struct Window {
    /// In seconds.
    pub start: f64,
    /// The degrees of yaw that the head sweeps.
    pub yaw_range: f64,
    values: [f32; FEATURES.len()],
    has_eyes: bool,
    has_target: bool,
}

impl Window {
    /// How long one lasts.
    pub const SECONDS: f64 = LENGTH as f64 / RATE;

    /// One of [`Lifelikeness::features`](super::Lifelikeness::features), if the window shows it.
    #[must_use]
    pub fn value(&self, feature: usize) -> Option<f64> {
        Some(self.values[feature].into()).filter(|value: &f64| value.is_finite())
    }

    pub(super) fn is_looking_around(&self) -> bool {
        self.has_eyes && !self.has_target
    }
}

/// Head yaw, pitch and roll, eye yaw and pitch, and gaze yaw and pitch. What is lost is NaN.
type Angles = [f64; 7];

/// Holds only the window that is being filled.
#[derive(Clone, Debug, Default)]
pub struct Windows {
    last: Option<GazeSample>,
    /// The time of the first row, and the rows with whether each had a target.
    start: f64,
    rows: Vec<(Angles, bool)>,
    /// The time of the row after those.
    next_row: f64,
}

impl Windows {
    /// Takes a sample that is later than the last, and adds any window that it completes.
    #[inline]
    pub fn push(&mut self, sample: &GazeSample, found: &mut Vec<Window>) {
        // At a high rate most samples fall between two rows.
        if self.last.is_none() || sample.time >= self.next_row {
            self.add_rows(sample, found);
        }
        self.last = Some(*sample);
    }

    fn add_rows(&mut self, sample: &GazeSample, found: &mut Vec<Window>) {
        let last = self.last.filter(|last| sample.time - last.time < 1.0);
        let last = last.unwrap_or_else(|| {
            (self.start, self.rows) = (sample.time, Vec::new());
            *sample
        });
        // A second holds no more rows than this, even where times are too large to count up by.
        for _ in 0..=RATE as usize {
            self.next_row = self.start + self.rows.len() as f64 / RATE;
            if self.next_row > sample.time {
                break;
            }
            self.rows.push((between(&last, sample, self.next_row), sample.target.is_some()));
            if self.rows.len() == LENGTH {
                found.extend(self.window());
                self.rows.drain(..STEP);
                self.start += STEP as f64 / RATE;
            }
        }
    }

    fn window(&self) -> Option<Window> {
        let [yaw, pitch, roll, eye_yaw, eye_pitch, gaze_yaw, gaze_pitch] =
            std::array::from_fn(|axis| bridged(self.rows.iter().map(|row| row.0[axis]).collect()));
        let eyes = eye_yaw.zip(eye_pitch).zip(gaze_yaw.zip(gaze_pitch));
        let yaw = yaw?;
        let yaw_range = yaw.iter().copied().fold(f64::MIN, f64::max)
            - yaw.iter().copied().fold(f64::MAX, f64::min);
        let motion =
            Motion::new([yaw, pitch?], roll, eyes.map(|(eye, gaze)| (eye.into(), gaze.into())));
        Some(Window {
            start: self.start,
            yaw_range,
            values: FEATURES.each_ref().map(|feature| feature.of(&motion) as f32),
            has_eyes: motion.has_eyes(),
            has_target: 2 * self.rows.iter().filter(|row| row.1).count() > LENGTH,
        })
    }
}

fn between(before: &GazeSample, after: &GazeSample, time: f64) -> Angles {
    let gap = after.time - before.time;
    if gap > LONGEST_GAP {
        return [f64::NAN; 7];
    }
    let (from, to) = (angles(before), angles(after));
    let share = if gap > 0.0 { (time - before.time) / gap } else { 0.0 };
    std::array::from_fn(|axis| from[axis] + shortest(to[axis] - from[axis]) * share)
}

fn angles(sample: &GazeSample) -> Angles {
    let Some(rotation) = sample.head.filter(|it| Quat::is_finite(*it) && sample.head_axes >= 2)
    else {
        return [f64::NAN; 7];
    };
    let head = Orientation::from_rotation(rotation);
    let roll = if sample.head_axes == 3 { head.roll.to_degrees() } else { f64::NAN };
    let [eye_yaw, eye_pitch, gaze_yaw, gaze_pitch] = sample.eye.map_or([f64::NAN; 4], |eye| {
        let gaze = head.facing(quat::rotate(rotation, forward(eye)));
        [eye.yaw, eye.pitch, gaze.yaw, gaze.pitch].map(|angle| angle.to_degrees())
    });
    [head.yaw.to_degrees(), head.pitch.to_degrees(), roll, eye_yaw, eye_pitch, gaze_yaw, gaze_pitch]
}

fn shortest(degrees: f64) -> f64 {
    // Nearly every step is short, and rounding is a call.
    if degrees.abs() < 179.0 { degrees } else { degrees - 360.0 * (degrees / 360.0).round() }
}

/// With straight lines across what was lost, and no leap at 180 degrees. `None` if too much was lost.
fn bridged(mut values: Vec<f64>) -> Option<Vec<f64>> {
    let known: Vec<usize> = (0..values.len()).filter(|at| values[*at].is_finite()).collect();
    if (known.len() as f64) < (1.0 - MOST_LOST) * values.len() as f64 {
        return None;
    }
    for pair in known.windows(2) {
        let (from, way) = (values[pair[0]], shortest(values[pair[1]] - values[pair[0]]));
        let steps = pair[1] - pair[0];
        if steps == 1 {
            values[pair[1]] = from + way;
            continue;
        }
        (1..=steps)
            .for_each(|step| values[pair[0] + step] = from + way * step as f64 / steps as f64);
    }
    let (first, last) = (*known.first()?, *known.last()?);
    Some((0..values.len()).map(|at| values[at.clamp(first, last)]).collect())
}
