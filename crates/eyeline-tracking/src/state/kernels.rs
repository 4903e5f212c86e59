//! The parts of an update that are done in vector lanes. Each calls the arithmetic that a lone
//! character uses, under the rules in [`eyeline_math::lanes`].

use eyeline_math::lanes::{Checked, Columns, Common, Kernel, LANES};
use eyeline_math::{Pose, Quat, Vec3, lane, quat};

use super::GazeState;
use super::eye_contact::meets;
use crate::attention::{Sight, Sought, Visibility};
use crate::body::Body;
use crate::conduct::is_imagined;
use crate::frame::{Frame, Passage};
use crate::natural::{Following, Intention, Point, Tick};
use crate::pose::Look;
use crate::resolved::ResolvedSettings;
use crate::smooth::{Easing, Step};
use crate::{Detail, GazePose};

/// Whether the kernels are used. Behind a constant, they are not even compiled for a debug build.
#[cfg(not(test))]
macro_rules! are_used {
    () => {
        eyeline_math::lanes::ARE_VECTORS
    };
}
/// The tests compare both ways in any build.
#[cfg(test)]
macro_rules! are_used {
    () => {
        super::tests::USES_LANES.get()
    };
}
pub(super) use are_used;

/// With fewer lanes in use than this, the empty ones cost more than the full ones save.
pub(super) const FEWEST: usize = 4;

/// What the kernels read. All have the first group, and each has one of its own.
#[derive(Default)]
pub(super) struct Given {
    pub passage: Columns<Passage>,
    /// Where the watched target is at the start and at the end.
    pub target: Columns<[Vec3; 2]>,
    pub eye_separation: Columns<f32>,
    /// Whether that target has a face, how it is turned, and whether their eyes met in the last frame.
    pub face: Columns<(bool, Quat, bool)>,
    pub watch: Columns<Visibility>,

    pub point: Columns<Option<Point>>,

    pub following: Columns<(Following, Tick)>,

    pub intention: Columns<Intention>,
    pub now: Columns<f64>,

    pub easing: Columns<(Easing, Sought, Step)>,
    pub moves_eyes: Columns<bool>,
}

impl Given {
    /// Fills in what every kernel reads, for a character that has no conduct and nothing to decide in
    /// this frame. It returns what that character watches, and `None` for any other character.
    #[inline(always)]
    pub fn admit(
        &mut self,
        lane: usize,
        state: &GazeState,
        frame: &Frame<'_>,
    ) -> Option<Option<Visibility>> {
        if state.conduct.is_some() || frame.end <= frame.start {
            return None;
        }
        let (watch, mut face) = (state.attention.undisturbed(frame)?, None);
        if let Some(watch) = watch {
            let tracked = frame.find_given(watch.id).filter(|_| !is_imagined(watch.id))?;
            self.target.put(lane, [tracked.from, tracked.target.position]);
            self.watch.put(lane, *watch);
            face = tracked.target.face;
        }
        self.face.put(lane, (face.is_some(), face.unwrap_or_default(), state.eye_contact));
        self.passage.put(lane, frame.passage());
        self.eye_separation.put(lane, frame.resolved.rig.eye_separation);
        Some(watch.copied())
    }

    /// The pose, with any eye contact with the watched target, which is at `place`.
    #[inline(always)]
    fn pose(
        &self,
        lane: usize,
        frame: &Frame<'_>,
        (body, place): (&Body, Vec3),
        look: &Look,
        cases: &mut Common,
    ) -> GazePose {
        let mut pose =
            GazePose::new(frame.resolved, self.eye_separation.get(lane), body, look, cases);
        let (has_face, rotation, have_met) = self.face.get(lane);
        pose.eye_contact = has_face & meets(&pose, Pose::new(place, rotation), have_met);
        pose
    }
}

/// How the watched target is seen at the end of the frame.
#[derive(Clone, Copy)]
pub(super) struct Seen {
    pub in_the_open: Sight,
    /// The way to it on the torso.
    pub sight: Vec3,
    /// The point that the gaze rests on is too fast for the eyes.
    pub outruns: bool,
}

lane!(struct for Seen { in_the_open: Sight, sight: Vec3, outruns: bool });

/// Makes a kernel from what it does in one lane.
macro_rules! kernel {
    ($(#[$doc:meta])* $name:ident($frame:ident, $given:ident, $lane:ident, $cases:ident) -> $result:ty $work:block) => {
        $(#[$doc])*
        pub(super) struct $name;

        impl Kernel for $name {
            type Shared = ResolvedSettings;
            type Input = Given;
            type Output = Columns<Checked<$result>>;

            #[inline(always)]
            fn run(resolved: &ResolvedSettings, $given: &Given, output: &mut Self::Output) {
                for $lane in 0..LANES {
                    let $frame = &mut Frame::new(resolved, $given.passage.get($lane));
                    let mut cases = Common::default();
                    let $cases = &mut cases;
                    let result = $work;
                    output.put($lane, cases.vouch_for(result));
                }
            }
        }
    };
}

kernel! {
    /// The checks that most frames pass with nothing to do.
    Watching(frame, given, lane, cases) -> Seen {
        let (body, place) = (&Body::new(frame.after, cases), given.target.get(lane)[1]);
        Seen {
            in_the_open: given.watch.get(lane).in_the_open(frame, body, place, cases),
            sight: quat::unrotate(body.torso, place - body.eyes),
            outruns: match given.point.get(lane) {
                Some(point) => point.outruns(frame, frame.start),
                None => false,
            },
        }
    }
}

kernel! {
    /// A tick of `Natural` or `Lifelike`, and the degrees by which the gaze is then off.
    Ticking(frame, given, lane, cases) -> (Following, f64) {
        let (mut following, tick) = given.following.get(lane);
        let error = following.tick(frame, tick, given.target.get(lane), cases);
        (following, error)
    }
}

kernel! {
    /// The pose of `Natural` or `Lifelike`.
    Posing(frame, given, lane, cases) -> GazePose {
        let body = &Body::new(frame.after, cases);
        let look = given.intention.get(lane).look(frame, body, cases);
        given.pose(lane, frame, (body, given.target.get(lane)[1]), &look, cases)
    }
}

kernel! {
    /// The same at an instant within the frame, with where the watched target is then.
    Sampling(frame, given, lane, cases) -> (GazePose, Vec3) {
        let (now, [from, to]) = (given.now.get(lane), given.target.get(lane));
        let (body, place) = (&Body::new(frame.stance(now), cases), frame.between(from, to, now));
        let look = given.intention.get(lane).look(frame, body, cases);
        (given.pose(lane, frame, (body, place), &look, cases), place)
    }
}

kernel! {
    /// A step of `Smooth`, and its pose.
    Smoothing(frame, given, lane, cases) -> (Easing, GazePose) {
        frame.detail = if given.moves_eyes.get(lane) { Detail::Full } else { Detail::HeadOnly };
        let (body, (easing, sought, step)) = (&Body::new(frame.after, cases), given.easing.get(lane));
        let (easing, look) = easing.step(frame, body, &sought, step, cases);
        (easing, given.pose(lane, frame, (body, given.target.get(lane)[1]), &look, cases))
    }
}
