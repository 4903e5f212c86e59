//! The detectors. Each reports only what starts in the core of its window.

use std::ops::Range;

use eyeline_math::{Angle, Vec3, quat};

use super::signal::{Signal, runs};
use super::{EventKind, GazeEvent, Observations};
use crate::bands::Quantity;
use crate::spectral_arc_length;

/// Degrees a second at the edges of a movement, and that its peak must pass.
const SACCADE: (f64, f64) = (50.0, 100.0);
const HEAD_TURN: (f64, f64) = (15.0, 25.0);

struct Finder<'a> {
    signal: &'a Signal<'a>,
    core: Range<usize>,
    found: &'a mut Observations,
}

/// `last_landing` carries over from one window to the next.
pub(super) fn find(
    signal: &Signal<'_>,
    core: Range<usize>,
    last_landing: &mut Option<f64>,
    found: &mut Observations,
) {
    let saccades = movements(&signal.gaze_speed, SACCADE);
    let mut finder = Finder { signal, core, found };
    finder.saccades(&saccades, last_landing);
    finder.between_saccades(&saccades);
    finder.head_turns();
    finder.blinks();
}

fn degrees(a: Vec3, b: Vec3) -> f64 {
    Angle::between(a, b).to_degrees()
}

fn peak(speeds: &[f64]) -> f64 {
    speeds.iter().copied().fold(0.0, f64::max)
}

fn movements(speeds: &[f64], (edge, least_peak): (f64, f64)) -> Vec<(usize, usize)> {
    let mut found = runs(speeds.len(), |index| speeds[index] > edge);
    found.retain(|&(first, last)| peak(&speeds[first..=last]) > least_peak);
    found
}

impl Finder<'_> {
    fn event(
        &mut self,
        kind: EventKind,
        first: usize,
        last: usize,
        amplitude: f64,
        peak_speed: f64,
    ) {
        self.found.events.push(GazeEvent {
            kind,
            start: self.signal.time(first),
            end: self.signal.time(last),
            amplitude,
            peak_speed,
        });
    }

    fn saccades(&mut self, saccades: &[(usize, usize)], last_landing: &mut Option<f64>) {
        let signal = self.signal;
        // Eyes that are being lost, as in a blink, make false saccades.
        let margin = signal.count(0.02).max(1);
        let mut checked = self.core.start;
        for &(first, last) in saccades {
            if !self.core.contains(&first) {
                continue;
            }
            last_landing.take_if(|_| signal.clean(checked, 0, first, 0).is_none());
            checked = first;
            let (amplitude, peak_speed) = (
                degrees(signal.gaze[first], signal.gaze[last]),
                peak(&signal.gaze_speed[first..=last]),
            );
            if amplitude >= 1.0 {
                let interval = last_landing
                    .replace(signal.time(last))
                    .map(|landing| signal.time(first) - landing);
                interval.filter(|seconds| *seconds >= 0.05).into_iter().for_each(|seconds| {
                    self.found.note(Quantity::SaccadeInterval, 0.0, seconds * 1e3)
                });
            }
            if signal.clean(first, margin, last, margin).is_some() {
                self.event(EventKind::Saccade, first, last, amplitude, peak_speed);
                self.found.note(Quantity::SaccadePeakVelocity, amplitude, peak_speed);
                self.found.note(
                    Quantity::SaccadeDuration,
                    amplitude,
                    signal.duration(first, last) * 1e3,
                );
                self.head_share(first, last, amplitude);
            }
        }
        last_landing.take_if(|_| signal.clean(checked, 0, self.core.end - 1, 0).is_none());
    }

    /// From 200 ms before a lone shift to 300 ms after, if the head was still before it.
    fn head_share(&mut self, first: usize, last: usize, amplitude: f64) {
        let signal = self.signal;
        let Some((from, to)) = signal
            .clean(first, signal.count(0.2), last, signal.count(0.3))
            .map(|range| range.into_inner())
        else {
            return;
        };
        if signal.head_speed[from] > HEAD_TURN.0
            || degrees(signal.gaze[last], signal.gaze[to]) >= (0.2 * amplitude).max(3.0)
        {
            return;
        }
        let axis = signal.gaze[first].cross(signal.gaze[last]).normalize();
        let turn =
            quat::mul(signal.samples[to].rotation, signal.samples[from].rotation.conjugate());
        let along = turn.xyz().normalize_or_zero().dot(axis) * turn.w.signum();
        let size = quat::angle_between(signal.samples[from].rotation, signal.samples[to].rotation)
            .to_degrees();
        self.found.note(Quantity::HeadShare, amplitude, size * f64::from(along) / amplitude);
    }

    fn between_saccades(&mut self, saccades: &[(usize, usize)]) {
        let signal = self.signal;
        let quiet = |pad: usize| {
            let mut quiet: Vec<bool> =
                signal.gaze_speed.iter().map(|speed| speed.is_finite()).collect();
            saccades.iter().for_each(|(first, last)| {
                quiet[first.saturating_sub(pad)..(last + pad + 1).min(signal.gaze.len())]
                    .fill(false)
            });
            runs(quiet.len(), |index| quiet[index])
        };
        let stride = signal.count(0.1).max(1);
        for (first, last) in quiet(0) {
            let (seconds, amplitude) =
                (signal.duration(first, last), degrees(signal.gaze[first], signal.gaze[last]));
            if self.core.contains(&first) && seconds >= 0.05 {
                let path: f64 = (first..last)
                    .step_by(stride)
                    .map(|at| degrees(signal.gaze[at], signal.gaze[(at + stride).min(last)]))
                    .sum();
                let pursuing = seconds >= 0.15
                    && amplitude >= (5.0 * seconds).max(1.5)
                    && amplitude > 0.7 * path;
                let kind = if pursuing { EventKind::Pursuit } else { EventKind::Fixation };
                self.event(kind, first, last, amplitude, peak(&signal.gaze_speed[first..=last]));
            }
        }
        for (first, last) in quiet(signal.count(0.03)) {
            for start in (first..(last + 1).saturating_sub(stride)).step_by(stride) {
                if self.core.contains(&start) {
                    self.gains(start, start + stride);
                }
            }
        }
    }

    /// How well the gaze keeps up with a moving target, or else holds still under a turning head.
    fn gains(&mut self, from: usize, to: usize) {
        let signal = self.signal;
        let targets = signal.samples[from]
            .target
            .zip(signal.samples[to].target)
            .map(|(from, to)| (from.normalize(), to.normalize()));
        let target_speed = targets.map_or(0.0, |(before, after)| {
            degrees(before, after) / (signal.time(to) - signal.time(from))
        });
        if target_speed >= 5.0 {
            if let Some((before, after)) = targets.filter(|(before, _)| {
                target_speed <= 40.0 && degrees(*before, signal.gaze[from]) < 10.0
            }) {
                let gain = (signal.gaze[to] - signal.gaze[from]).dot(after - before)
                    / before.distance_squared(after);
                self.found.note(Quantity::PursuitGain, 0.0, gain.into());
            }
            return;
        }
        let needed = quat::unrotate(signal.samples[to].rotation, signal.gaze[from]).x
            - signal.samples[from].eye.x;
        if f64::from(needed.abs()).to_degrees() > 1.5 {
            self.found.note(
                Quantity::GazeStability,
                0.0,
                f64::from((signal.samples[to].eye.x - signal.samples[from].eye.x) / needed),
            );
        }
    }

    fn head_turns(&mut self) {
        let signal = self.signal;
        for (first, last) in movements(&signal.head_speed, HEAD_TURN) {
            let at_rest = |index: Option<usize>| {
                index
                    .and_then(|index| signal.head_speed.get(index))
                    .is_some_and(|speed| speed.is_finite())
            };
            let (speeds, amplitude) =
                (&signal.head_speed[first..=last], degrees(signal.head[first], signal.head[last]));
            let is_straight = amplitude >= 0.9 * speeds[1..].iter().sum::<f64>() * signal.dt;
            if !(self.core.contains(&first)
                && at_rest(first.checked_sub(1))
                && at_rest(Some(last + 1))
                && is_straight)
            {
                continue;
            }
            let (seconds, peak_speed) = (signal.duration(first, last), peak(speeds));
            self.event(EventKind::HeadTurn, first, last, amplitude, peak_speed);
            self.found.note(Quantity::HeadPeakVelocity, amplitude, peak_speed);
            self.found.note(Quantity::HeadDuration, amplitude, seconds * 1e3);
            if amplitude < 10.0 {
                continue;
            }
            // Where a flat top starts is the end of the speeding up; its highest point is just noise.
            let rise = speeds.iter().position(|speed| *speed >= 0.9 * peak_speed).unwrap_or(0);
            self.found.note(
                Quantity::HeadRise,
                amplitude,
                (rise as f64 + 0.5) / speeds.len() as f64,
            );
            self.found.note(
                Quantity::HeadPeakedness,
                amplitude,
                peak_speed * speeds.len() as f64 / speeds.iter().sum::<f64>(),
            );
            let stride = signal.count(0.0125).max(1);
            let coarse: Vec<f64> = speeds.iter().copied().step_by(stride).collect();
            let smoothness = spectral_arc_length(&coarse, 1.0 / (signal.dt * stride as f64));
            self.found.note(Quantity::HeadSmoothness, amplitude, smoothness.unwrap_or(f64::NAN));
        }
    }

    fn blinks(&mut self) {
        let (signal, samples) = (self.signal, self.signal.samples);
        let closure = |index: usize| samples[index].closure;
        let mut shut = runs(samples.len(), |index| closure(index) > 0.1);
        shut.retain(|&(first, last)| (first..=last).any(|index| closure(index) > 0.5));
        let mut lost = runs(samples.len(), |index| samples[index].may_blink);
        lost.retain(|&(first, last)| (0.06..=0.5).contains(&signal.duration(first, last)));
        for (first, last) in shut.into_iter().chain(lost) {
            if self.core.contains(&first) && first > 0 && last + 1 < samples.len() {
                self.event(EventKind::Blink, first, last, 0.0, 0.0);
                self.found.note(Quantity::BlinkDuration, 0.0, signal.duration(first, last) * 1e3);
            }
        }
    }
}
