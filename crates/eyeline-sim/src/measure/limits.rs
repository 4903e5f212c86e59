//! Checking from a character's output alone that it keeps its limits and never jumps.

use eyeline::tracking::{GazePose, GazeSettings, Range};
use eyeline_math::Angle;
use eyeline_metrics::watching::{Speeds, step};

/// Degrees a second at which the eyes may cancel other motion, on top of their own speed.
const REFLEX: f64 = 450.0;

/// Counts the frames in which a limit was broken.
pub struct Limits {
    /// A clip may move the head as it likes.
    is_animated: bool,
    last_frame: (f64, GazePose),
    /// When it was last seated, and its reach then. A twist takes a moment to unwind.
    last_seated: Option<(f64, Range)>,
    pub violations: usize,
    /// What the last frame broke: a range or the head's speed, and the eyes' speed.
    pub broke_limit: bool,
    pub eyes_jumped: bool,
}

impl Limits {
    pub fn new(pose: GazePose, is_animated: bool) -> Self {
        Self {
            is_animated,
            last_frame: (0.0, pose),
            last_seated: None,
            violations: 0,
            broke_limit: false,
            eyes_jumped: false,
        }
    }

    /// The pose at the end of the last frame.
    pub fn last(&self) -> &GazePose {
        &self.last_frame.1
    }

    /// `fastest` is of the samples since the last frame, where a jump can't pass for a quick movement.
    pub fn frame(&mut self, time: f64, pose: GazePose, fastest: Speeds, settings: &GazeSettings) {
        let (then, last) = std::mem::replace(&mut self.last_frame, (time, pose));
        let (head, speed) = (pose.head_angles, settings.head.speed);
        if settings.head_reach() != settings.head_range {
            self.last_seated = Some((time, settings.head_reach()));
        }
        let range =
            self.last_seated.filter(|it| time < it.0 + 1.5).map_or(settings.head_range, |it| it.1);
        // A thousandth of a degree is left for the rounding of the output.
        let eased = |angle: Angle| angle - angle.clamp(Angle::degrees(-1e-3), Angle::degrees(1e-3));
        let head_is_wrong = fastest.head > 1.05 * speed
            || range.reach(eased(head.yaw), eased(head.pitch)) > 1.0
            || step(last.head_angles, head) > speed * (time - then) + 1e-3;
        self.eyes_jumped = fastest.eyes > settings.eyes.speed + REFLEX;
        self.broke_limit = (head_is_wrong && !self.is_animated)
            || settings.eye_range.reach(eased(pose.eye.yaw), eased(pose.eye.pitch)) > 1.0;
        self.violations += usize::from(self.broke_limit || self.eyes_jumped);
    }
}

#[test]
fn a_jump_counts_once_though_the_frame_as_a_whole_is_slow_enough() {
    use eyeline::prelude::{Gaze, Rig};
    use eyeline_metrics::watching::Watcher;

    use super::figures::show;
    let settings = GazeSettings::default();
    let rest = Gaze::new(settings.clone(), Rig::default(), 1).unwrap().pose();
    // The degrees that head and eyes move in the first millisecond of a tenth of a second.
    for (head, eyes, violations) in [(0.3, 0.8, 0), (0.0, 3.0, 1), (1.0, 0.0, 1), (1.0, 3.0, 1)] {
        let (mut limits, mut pose) = (Limits::new(rest, false), rest);
        let mut watcher = Watcher::new(1000.0, 0.06);
        show(&mut watcher, 0.0, &rest);
        (pose.head_angles.roll, pose.eye.yaw) = (Angle::degrees(head), Angle::degrees(eyes));
        show(&mut watcher, 0.001, &pose);
        limits.frame(0.1, pose, watcher.take_fastest(), &settings);
        limits.frame(0.2, pose, watcher.take_fastest(), &settings);
        assert_eq!(limits.violations, violations, "{head} and {eyes}");
    }
}
