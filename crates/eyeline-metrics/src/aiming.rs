use eyeline_math::{Angle, Quat, Turn, Vec3, quat};

use crate::Measure;
use crate::measure::{median, quantile, raise};

/// How quickly and how well a gaze gets onto its targets, and how hard the head works for it.
#[derive(Clone, Debug, Default)]
pub struct Aiming {
    /// The present target, and since when it has been waiting to be acquired.
    target: Option<(u64, Option<f64>)>,
    acquired_in: Vec<f64>,
    missed: usize,
    errors: Vec<f32>,
    next_glimpse: f64,
    /// The head's direction and velocity at the last glimpse, and its time.
    head: Option<(Vec3, Option<Vec3>, f64)>,
    peak_speed: Option<f64>,
    peak_acceleration: Option<f64>,
    /// The eyes' last direction in the head, and its time.
    eye: Option<(Vec3, f64)>,
    peak_eye_speed: Option<f64>,
}

/// A target is acquired once the gaze is within this many degrees.
const ON_TARGET: f64 = 2.0;

/// Seconds between the samples that are kept.
const GLIMPSE: f64 = 0.00999;

impl Aiming {
    /// Adds an instant: the head on the body, and the target's id with the gaze's angle from it.
    pub fn push(&mut self, time: f64, head: Quat, target: Option<(u64, Angle)>) {
        self.push_lazily(time, head, target.map(|(id, error)| (id, move || error)));
    }

    /// The same, with the angle worked out only if it counts, as that of most instants does not.
    pub(crate) fn push_lazily(
        &mut self,
        time: f64,
        head: Quat,
        target: Option<(u64, impl Fn() -> Angle)>,
    ) {
        let id = target.as_ref().map(|target| target.0);
        if self.target.map(|target| target.0) != id {
            self.missed += usize::from(self.is_waiting());
            self.target = id.map(|id| (id, Some(time)));
        }
        let error = || target.as_ref().map(|(_, error)| error().to_degrees());
        if let Some((_, waiting)) = &mut self.target {
            self.acquired_in
                .extend(waiting.take_if(|_| error() < Some(ON_TARGET)).map(|since| time - since));
        }
        if time < self.next_glimpse {
            return;
        }
        self.next_glimpse = time + GLIMPSE;
        self.errors.extend(error().filter(|_| !self.is_waiting()).map(|error| error as f32));

        let forward = quat::rotate(head, Vec3::NEG_Z);
        let velocity = self.head.map(|(before, earlier, then)| {
            let velocity = (forward - before) / (time - then) as f32;
            raise(&mut self.peak_speed, f64::from(velocity.length()).to_degrees());
            // The part along the direction is only the pull that keeps it a unit vector.
            let change =
                earlier.map(|earlier| (velocity - earlier).reject_from_normalized(before).length());
            change.into_iter().for_each(|change| {
                raise(&mut self.peak_acceleration, f64::from(change).to_degrees() / (time - then))
            });
            velocity
        });
        self.head = Some((forward, velocity, time));
    }

    /// Adds the eyes in the head at an instant. Every one counts, so that no jump slips through.
    pub fn push_eye(&mut self, time: f64, eye: Turn) {
        self.push_eye_direction(time, crate::gaze::forward(eye));
    }

    #[inline]
    pub(crate) fn push_eye_direction(&mut self, time: f64, forward: Vec3) {
        if self.eye.is_some_and(|(_, then)| time < then + 1e-4) {
            return;
        }
        if let Some((before, then)) = self.eye.replace((forward, time))
            && before != forward
            && !self.is_surely_slower(before, forward, time - then)
        {
            raise(
                &mut self.peak_eye_speed,
                Angle::between(before, forward).to_degrees() / (time - then),
            );
        }
    }

    /// Whether a step of the eyes is too short to be their fastest, which its chord shows without
    /// trigonometry. No arc between unit vectors is more than 1.6 times its chord.
    fn is_surely_slower(&self, from: Vec3, to: Vec3, dt: f64) -> bool {
        let most = (1.6 * f64::from(from.distance(to)) + 1e-6).to_degrees();
        self.peak_eye_speed.is_some_and(|peak| most < peak * dt)
    }

    fn is_waiting(&self) -> bool {
        self.target.is_some_and(|target| target.1.is_some())
    }

    /// The figures so far.
    #[must_use]
    pub fn measures(&self) -> Vec<Measure> {
        let errors = || self.errors.iter().map(|error| f64::from(*error));
        vec![
            Measure::plain("gaze_error_median", "deg", median(errors())),
            Measure::plain("gaze_error_95", "deg", quantile(errors(), 0.95)),
            Measure::plain("time_to_acquire", "s", median(self.acquired_in.iter().copied())),
            Measure::plain(
                "targets_missed",
                "count",
                (self.missed + usize::from(self.is_waiting())) as f64,
            ),
            Measure::plain("peak_head_speed", "deg/s", self.peak_speed),
            Measure::plain("peak_head_acceleration", "deg/s2", self.peak_acceleration),
            Measure::plain(
                "peak_eye_speed",
                "deg/s",
                self.peak_eye_speed.or(self.eye.map(|_| 0.0)),
            ),
        ]
    }
}
