//! All that the simulator does with one sample of a character, of which it takes a thousand a second.

use eyeline_math::{Angle, Orientation, Quat, Turn, Vec3, quat};

use crate::gaze::forward;
use crate::{Aiming, GazeAnalyzer, GazeSample};

/// Nobody sees a step of fewer degrees than this.
const UNSEEN: f64 = 0.25;

/// A character at one instant.
#[derive(Clone, Copy, Debug)]
pub struct Glimpse {
    pub time: f64,
    /// The body in the world, and the head on the body.
    pub root: Quat,
    pub head: Quat,
    pub head_angles: Orientation,
    /// The eyes in the head.
    pub eye: Orientation,
    pub blink: f32,
    /// Where the eyes are and which way they look, in the world.
    pub position: Vec3,
    pub direction: Vec3,
    /// The id of what it attends to, and where that is.
    pub attending: Option<u64>,
    pub target: Option<Vec3>,
}

/// The degrees a second that the largest steps call for. For the eyes, that is beyond what would
/// cancel the head.
#[derive(Clone, Copy, Debug, Default)]
pub struct Speeds {
    pub head: f64,
    pub eyes: f64,
}

/// Gives each glimpse of one character to the metrics.
pub struct Watcher {
    pub analyzer: GazeAnalyzer,
    pub aiming: Aiming,
    eye_separation: f32,
    last: Option<Glimpse>,
    fastest: Speeds,
}

/// The degrees between two directions.
pub fn step(from: Orientation, to: Orientation) -> f64 {
    Angle::between(from.forward(), to.forward()).to_degrees()
}

/// The same, or 0 if it is surely too small to see. That spares nearly every sample the trigonometry.
fn seen_step(from: Orientation, to: Orientation) -> f64 {
    let most = (to.yaw - from.yaw).to_degrees().abs() + (to.pitch - from.pitch).to_degrees().abs();
    if most < UNSEEN { 0.0 } else { step(from, to) }
}

impl Watcher {
    /// For `rate` glimpses a second, of eyes that are `eye_separation` metres apart.
    pub fn new(rate: f64, eye_separation: f32) -> Self {
        Self {
            analyzer: GazeAnalyzer::new(rate),
            aiming: Aiming::default(),
            eye_separation,
            last: None,
            fastest: Speeds::default(),
        }
    }

    /// The `vergence` takes long to work out, and that of most glimpses does not count.
    pub fn push(&mut self, now: &Glimpse, vergence: &dyn Fn() -> Angle) {
        let eye = Turn { yaw: now.eye.yaw, pitch: now.eye.pitch };
        let sight = now.target.map(|target| target - now.position);
        let mut sample = GazeSample::new(now.time, None, Some(eye));
        sample.head = Some(quat::mul(now.root, now.head));
        let sample = sample.with_blink(f64::from(now.blink)).with_target(sight);
        let vergence = || sample.with_vergence(vergence(), self.eye_separation).vergence;
        let in_head = forward(eye);
        self.analyzer.push_lazily(&sample, in_head, vergence);
        let error = |sight| move || Angle::between(now.direction, sight);
        self.aiming.push_lazily(now.time, now.head, now.attending.zip(sight.map(error)));
        self.aiming.push_eye_direction(now.time, in_head);
        if let Some(last) = &self.last {
            self.fastest.raise(last, now);
        }
        self.last = Some(*now);
    }

    /// Of the glimpses since this was last called.
    pub fn take_fastest(&mut self) -> Speeds {
        std::mem::take(&mut self.fastest)
    }
}

impl Speeds {
    fn raise(&mut self, last: &Glimpse, now: &Glimpse) {
        let dt = (now.time - last.time).max(1e-9);
        let roll = (now.head_angles.roll - last.head_angles.roll).wrapped().to_degrees().abs();
        let head = seen_step(last.head_angles, now.head_angles).max(roll);
        self.head = self.head.max((head - UNSEEN) / dt);
        let eyes = seen_step(last.eye, now.eye);
        if eyes > UNSEEN {
            let [from, to] = [last, now].map(|it| quat::mul(it.root, it.head));
            let cancelled = 2.0 * quat::mul(from.conjugate(), to).xyz().length();
            let cancelled = f64::from(cancelled).to_degrees();
            self.eyes = self.eyes.max((eyes - cancelled - UNSEEN) / dt);
        }
    }
}
