//! Where a walker looks: along the way, at the ground, or at what it would attend to anyway.

use eyeline_math::{Pose, Random, Vec3, quat};

use super::TICK;
use super::feet::yaw_on;
use super::overlay::{GROUND, WAY};
use crate::Target;
use crate::body::Body;
use crate::frame::{Frame, MovingTarget};

/// A point ahead that is nearer than this many metres means that it has arrived.
const ARRIVED: f32 = 0.4;
/// The way has begun to bend when it is this many degrees from where it has been of late.
const BEND: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Sight {
    Way,
    Ground,
    Things,
}

#[derive(Clone, Debug)]
pub(super) struct Walking {
    /// The point ahead at the start and at the end of the update.
    ahead: Option<(Vec3, Vec3)>,
    /// While it has a way to go: what it looks at, and until when.
    sight: Option<(Sight, f64)>,
    /// The running mean of the way's yaw on the root.
    usual_yaw: f64,
    checks_ground_at: f64,
    /// Where the root was at the last tick, and the running mean of its velocity.
    place: Option<Vec3>,
    velocity: Vec3,
    random: Random,
}

impl Walking {
    pub fn new(seed: u64) -> Self {
        let random = Random::new(seed, "walking");
        Self {
            ahead: None,
            sight: None,
            usual_yaw: 0.0,
            checks_ground_at: 0.0,
            place: None,
            velocity: Vec3::ZERO,
            random,
        }
    }

    pub fn begin(&mut self, frame: &Frame<'_>, ahead: Option<Vec3>) {
        self.ahead = ahead.map(|to| (self.ahead.map_or(to, |(_, last)| last), to));
        self.sight = self.sight.filter(|_| ahead.is_some());
        if let Some(place) = self.place.as_mut().filter(|_| frame.end == frame.start) {
            *place += frame.after.0.position - frame.before.0.position;
        }
    }

    pub fn has_a_way(&self) -> bool {
        self.sight.is_some()
    }

    pub fn is_faster_than(&self, speed: f32) -> bool {
        self.velocity.length() > speed
    }

    /// Returns the way's yaw on the root, if it has a way to go.
    pub fn tick(&mut self, frame: &Frame<'_>, body: &Body, now: f64) -> Option<f64> {
        let Pose { position, rotation } = body.root;
        let step = self.place.replace(position).map_or(Vec3::ZERO, |last| position - last);
        let velocity = quat::unrotate(rotation, step).with_y(0.0) / TICK as f32;
        self.velocity += (velocity.clamp_length_max(1e6) - self.velocity) * 0.2;

        let way = self.ahead.map(|(from, to)| frame.between(from, to, now) - position);
        let least = if self.has_a_way() { ARRIVED } else { 1.25 * ARRIVED };
        let Some(way) = way.filter(|it| quat::unrotate(rotation, *it).with_y(0.0).length() > least)
        else {
            (self.sight, self.usual_yaw) = (None, 0.0);
            return None;
        };
        let yaw = yaw_on(rotation, way);
        self.usual_yaw += (yaw - self.usual_yaw) * 0.06;
        match self.sight {
            Some((Sight::Way, until)) if (yaw - self.usual_yaw).abs() > BEND => {
                self.sight = Some((Sight::Way, until.max(now + 0.2)));
            }
            Some(_) if (yaw - self.usual_yaw).abs() > BEND => self.look(frame, now, Sight::Way),
            Some((_, until)) if now < until => {}
            Some((Sight::Way, _)) => {
                let is_due = now >= self.checks_ground_at;
                if is_due {
                    self.checks_ground_at =
                        now + 3.5 * self.random.factor(0.3 * frame.habits.variation);
                }
                self.look(frame, now, if is_due { Sight::Ground } else { Sight::Things });
            }
            _ => self.look(frame, now, Sight::Way),
        }
        Some(yaw)
    }

    fn look(&mut self, frame: &Frame<'_>, now: f64, sight: Sight) {
        let seconds = match sight {
            Sight::Way => 1.3,
            Sight::Ground => 0.6,
            Sight::Things => 1.4,
        };
        self.sight =
            Some((sight, now + seconds * self.random.factor(0.3 * frame.habits.variation)));
    }

    /// There is nothing else in view. Returns whether that sends its eyes back to the way.
    pub fn finds_nothing(&mut self, frame: &Frame<'_>, now: f64) -> bool {
        let was_looking = matches!(self.sight, Some((Sight::Things, _)));
        if was_looking {
            self.look(frame, now, Sight::Way);
        }
        was_looking
    }

    /// The place on the way that it looks at, which travels with it.
    pub fn target(&self, frame: &Frame<'_>) -> Option<MovingTarget> {
        let ((sight, _), (from, to)) = self.sight.zip(self.ahead)?;
        let id = match sight {
            Sight::Way => WAY,
            Sight::Ground => GROUND,
            Sight::Things => return None,
        };
        let place = |root: Pose, eyes: Vec3, ahead: Vec3| {
            let way = root.to_local(ahead);
            let (level, distance) = way.with_y(0.0).normalize_and_length();
            let slope = (way.y / distance.max(ARRIVED)).clamp(-0.6, 0.1);
            let height = eyes.y.abs().max(0.1);
            let (drop, reach) = if id == WAY { (0.1, 2.5) } else { (0.7, 1.4) };
            root.to_world(eyes + (level + Vec3::Y * (slope - drop)) * (reach * height))
        };
        let target = Target::point(id, place(frame.after.0, frame.after.1.eyes, to));
        Some(MovingTarget::still(target).coming_from(place(
            frame.before.0,
            frame.before.1.eyes,
            from,
        )))
    }
}

eyeline_math::saved! {
    enum SavedSight("Sight") for Sight {
        Way,
        Ground,
        Things,
    }

    struct SavedWalking("Walking") for Walking {
        ahead: Option<(Vec3, Vec3)>,
        sight: Option<(SavedSight, f64)>,
        usual_yaw: f64,
        checks_ground_at: f64,
        place: Option<Vec3>,
        velocity: Vec3,
        random: Random,
    }
}
