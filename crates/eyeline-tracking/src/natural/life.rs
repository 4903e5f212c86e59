//! The head's own motion in the `Lifelike` style, which is laid over its turns.

use eyeline_math::glam::{DVec2, DVec3};
use eyeline_math::lanes::All;
use eyeline_math::{Angle, Random, Vec3};

use super::head::Head;
use crate::frame::Frame;
use crate::movement::{Movement, SavedSway};
use crate::nod::{Nods, SavedNods};
use crate::temper::{self, Trait};
use crate::{Conversation, Range};

/// A neck never holds a posture exactly. It drifts and is corrected a few times a second, and
/// the harder it turns, the more it strays from its line and tilts.
#[derive(Clone, Debug)]
pub(super) struct Life {
    /// Degrees of yaw, pitch and roll.
    sway: Movement<DVec3>,
    /// Where the posture has drifted to, in standard deviations, and when.
    posture: Vec3,
    drifted_at: f64,
    corrects_at: f64,
    nods: Nods,
    random: Random,
}

/// The mean roll that goes with a turn, as a share of its yaw.
const LEAN: f64 = -0.04;
/// The most degrees of it in a look that is held, where more would show as a cocked head.
const HELD_TILT: f64 = 4.0;

/// The degrees a second of the head's speed limit that its own motion may use.
#[inline(always)]
pub(super) fn speed_share(frame: &Frame<'_>) -> f64 {
    (80.0 * frame.resolved.life.sqrt()).min(0.4 * frame.settings.head.speed)
}

/// What the character is busy with.
#[derive(Clone, Copy, Debug)]
pub(super) struct Doing {
    pub role: Option<Conversation>,
    pub explores: bool,
}

/// How what it is doing moves the head.
struct Bearing {
    /// How far the posture wanders, and how far each correction misses, in yaw, pitch and roll.
    wander: DVec3,
    miss: DVec3,
    /// The time between corrections.
    seconds: f64,
    /// The seconds in which the posture of a resting head forgets where it was.
    memory: f64,
    /// How many times a second it tilts to the other side.
    tilts: f64,
}

impl Bearing {
    fn of(frame: &Frame<'_>, Doing { role, explores }: Doing, now: f64) -> Self {
        let constants = frame.resolved.constants;
        let (wander, miss, seconds, tilts) = match role {
            None if explores => {
                let wander = [constants.sway, constants.sway_pitch, constants.sway_roll];
                (wander, [0.05; 3], constants.sway_seconds, 0.0)
            }
            // An explorer rests for a second or two. A head that stayed as still for long would look frozen.
            None => ([1.2, 1.1, 1.4], [0.3, 0.22, 0.15], 0.45, 0.0),
            Some(Conversation::Listening) => ([2.1, 1.3, 2.4], [0.7, 0.4, 0.25], 0.42, 0.2),
            Some(Conversation::Speaking | Conversation::Concluding) => {
                ([2.8, 1.5, 2.5], [0.9, 0.45, 0.4], 0.36, 0.25)
            }
            Some(Conversation::Thinking) => ([1.7, 1.5, 2.8], [0.25, 0.25, 0.15], 0.7, 0.1),
        };
        let sway = |spread| temper::factor(frame, Trait::Sway, now, spread);
        let (size, memory) = match role {
            // Talk makes people more alike than idling does, and keeps even the calmest moving.
            Some(_) => (sway(0.16).max(0.95), 2.5),
            None if explores => (sway(0.35), constants.posture_memory),
            None => (sway(0.25), 4.0),
        };
        Self {
            wander: DVec3::from(wander) * size,
            miss: DVec3::from(miss) * size,
            seconds,
            memory,
            tilts,
        }
    }
}

impl Life {
    /// It starts at rest, with the head tilted by `roll` degrees.
    pub fn new(seed: u64, now: f64, roll: f64) -> Self {
        Self {
            sway: Movement::resting(DVec3::Z * roll),
            posture: Vec3::ZERO,
            drifted_at: now,
            corrects_at: now,
            nods: Nods::default(),
            random: Random::new(seed ^ now.to_bits(), "life"),
        }
    }

    /// What it adds to the head's yaw, pitch and roll.
    #[inline]
    pub fn at(&self, time: f64) -> DVec3 {
        self.sway.at(time) + DVec3::Y * self.nods.pitch(time)
    }

    /// Whether it has come to rest and adds nothing.
    pub fn is_spent(&self, now: f64) -> bool {
        self.sway.goal == DVec3::ZERO && now >= self.sway.ends() && self.nods.are_over(now)
    }

    /// Does whatever has come due. Being checked a few dozen times a second is exact enough.
    #[inline]
    pub fn tick(&mut self, frame: &Frame<'_>, now: f64, head: &Head, doing: Doing) {
        if now >= self.corrects_at {
            self.correct(frame, now, head, doing);
        }
        self.nods.tick(frame, &mut self.random, now, doing.role, 0.55 * speed_share(frame));
    }

    /// Starts a correction of posture. Every turn of the head calls for one too.
    pub fn correct(&mut self, frame: &Frame<'_>, now: f64, head: &Head, doing: Doing) {
        if frame.resolved.life == 0.0 {
            return self.fade(frame, now);
        }
        let (constants, bearing) = (frame.resolved.constants, Bearing::of(frame, doing, now));
        // The effort of a turn is 1 at 30 degrees a second, and levels off at 2.
        let speed = head.speed(now).max(head.speed(now + 0.15));
        let effort = 2.0 * speed / (30.0 + speed);
        // A muscle's noise grows with its effort. That bows a turn, and makes it land a little off.
        let noise = effort
            * temper::factor(frame, Trait::Unsteadiness, now, constants.stray_spread).min(3.0);
        self.drift(now, (1.0 + constants.stir * noise) / bearing.memory, bearing.tilts);
        let stray =
            DVec3::new(constants.stray, constants.stray_pitch, constants.stray_roll) * noise;
        let mut goal =
            self.posture.as_dvec3() * bearing.wander + self.bells() * (bearing.miss + stray);
        // A neck is no gimbal: it rolls when it turns, and the more so when it looks up or down.
        let aim = head.at(now + 0.15);
        let lean = LEAN + constants.lean * temper::nature(frame, Trait::Lean);
        let roll = aim.x * (lean + constants.twist * Angle::degrees(aim.y).sin_cos().0);
        goal.z += if doing.explores { roll } else { HELD_TILT * libm::tanh(roll / HELD_TILT) };

        let goal = within_reach(frame, goal * frame.resolved.life);
        let interval =
            bearing.seconds * self.random.factor(0.35) / (1.0 + constants.hurry * effort);
        self.corrects_at = now + interval;
        self.sway = self.sway.redirected_within(
            now,
            goal,
            1.8 * interval,
            0.45 * speed_share(frame),
            &mut All,
        );
    }

    /// Gives the head back to a style or setting that has no motion of its own.
    fn fade(&mut self, frame: &Frame<'_>, now: f64) {
        if self.sway.goal != DVec3::ZERO {
            let limit = 0.2 * frame.settings.head.speed;
            self.sway = self.sway.redirected_within(now, DVec3::ZERO, 0.6, limit, &mut All);
        }
    }

    fn drift(&mut self, now: f64, rate: f64, tilts: f64) {
        let elapsed = (now - std::mem::replace(&mut self.drifted_at, now)).max(0.0);
        let kept = libm::exp(-elapsed * rate);
        let mut posture =
            self.posture.as_dvec3() * kept + self.bells() * (1.0 - kept * kept).sqrt();
        if self.random.chance(tilts * elapsed) {
            posture.z = -self.random.between(0.7, 1.7).copysign(posture.z);
        }
        self.posture = posture.as_vec3();
    }

    fn bells(&mut self) -> DVec3 {
        DVec3::new(self.random.bell(), self.random.bell(), self.random.bell())
    }
}

/// Keeps a sway to what the eyes can cancel, and a stiff neck from tilting.
fn within_reach(frame: &Frame<'_>, sway: DVec3) -> DVec3 {
    let Range { left, right, up, down } = frame.settings.head_range;
    let suppleness = ((left + right + up + down).to_degrees() / 80.0).min(1.0);
    // Eyes that can't move leave a little, or the head would be a statue's.
    let aside: DVec2 =
        sway.truncate() * 0.25 + frame.settings.eye_range.clamp(sway.truncate() * 0.75, 0.3);
    aside.extend(sway.z.clamp(-25.0, 25.0) * suppleness)
}

eyeline_math::saved! {
    struct SavedLife("Life") for Life {
        sway: SavedSway,
        posture: Vec3,
        drifted_at: f64,
        corrects_at: f64,
        nods: SavedNods,
        random: Random,
    }
}
