//! A character's walk along a path, as a closed form in time.

use eyeline_math::glam::DVec3;
use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{Angle, Orientation, Pose, Quat, Vec3, quat, settings};

settings! {
    /// A path for a character to walk from where it stands.
    pub struct WalkSettings {
        /// The points that its feet go through, relative to its parent. It rounds the corners, and stops on
        /// the last point. With no points, it stops where it is.
        through: Vec<Vec3> = vec![], with_through in "m";
        /// Its walking speed.
        speed: f64 = 1.2, with_speed [within(0.01, 100.0)] in "m/s";
    }
    checked by is_short_enough
}

fn is_short_enough(walk: &WalkSettings) -> Checked {
    field(
        "through",
        require(walk.through.len() <= 1000, || "is beyond the limit of 1000 points".into()),
    )
}

/// A corner is rounded over this many seconds on either side.
const ROUNDING: f64 = 0.45;
/// It looks the way that it will face in this many seconds, at a point so many metres off.
const LEAD: f64 = 0.5;
const AHEAD: f64 = 1.2;
/// The eyes have this many seconds to find the way before the body moves.
const EYES_FIRST: f64 = 0.4;
/// For a turn of more degrees than this it stops, and takes longer.
const SHARP: f64 = 110.0;
/// A path of fewer metres than this is a step to the side or back, with no turn.
const SHUFFLE: f32 = 0.5;

#[derive(Clone, Debug)]
pub(crate) struct Walk {
    /// Its pose and its velocity at time 0, without what the corners and turns add.
    start: Pose,
    velocity: DVec3,
    /// When its velocity changes, and by how much. The last is its stop.
    corners: Vec<(f64, DVec3)>,
    /// The middle of each turn, the seconds on either side, and its degrees.
    turns: Vec<(f64, f64, f64)>,
    /// When its first turn begins and when it sets off, unless it only shuffles.
    sets_off: Option<(f64, f64)>,
    elapsed: f64,
}

/// How much of a change is made, `time` after its middle, and the integral of that.
fn eased(time: f64, half: f64) -> (f64, f64) {
    if time.abs() >= half {
        return (f64::from(time > 0.0), time.max(0.0));
    }
    let x = (time + half) / (2.0 * half);
    (x * x * (3.0 - 2.0 * x), 2.0 * half * x * x * x * (1.0 - x / 2.0))
}

impl Walk {
    /// From `here`, going on with whatever the walk `before` has begun.
    pub fn new(here: Pose, before: Option<&Self>, settings: &WalkSettings) -> Self {
        let (velocity, corners, turns, sets_off) = Default::default();
        let standing = Self { start: here, velocity, corners, turns, sets_off, elapsed: 0.0 };
        let mut walk = before.map_or(standing, |before| before.broken_off(here));
        walk.add_path(settings);
        walk
    }

    /// The corners and turns that are under way, on a new clock. Starting those afresh would keep
    /// a character that is given a new path in every frame from ever getting going.
    fn broken_off(&self, here: Pose) -> Self {
        let now = self.elapsed;
        let corners = self.corners.iter().map(|(at, change)| (at - now, *change));
        let turns = self.turns.iter().map(|(at, half, turn)| (at - now, *half, *turn));
        let made = corners.clone().filter(|it| it.0 <= -ROUNDING).map(|it| it.1);
        let mut walk = Self {
            start: Pose::IDENTITY,
            velocity: self.velocity + made.sum::<DVec3>(),
            corners: corners.filter(|it| it.0.abs() < ROUNDING).collect(),
            turns: turns.filter(|it| it.0.abs() < it.1).collect(),
            sets_off: self.sets_off.map(|(turns, goes)| (turns - now, goes - now)),
            elapsed: 0.0,
        };
        let position = here.position - walk.position(0.0, ROUNDING).as_vec3();
        walk.start =
            Pose::new(position, quat::yawed(here.rotation, Angle::degrees(-walk.heading(0.0))));
        walk
    }

    fn add_path(&mut self, WalkSettings { through, speed }: &WalkSettings) {
        let mut going = self.velocity + self.corners.iter().map(|it| it.1).sum::<DVec3>();
        let mut heading = Orientation::degrees(self.heading(f64::MAX), 0.0, 0.0);
        let (mut time, mut from) = (ROUNDING, self.position(ROUNDING, 0.0));
        let is_shuffle = through.iter().all(|point| point.distance(from.as_vec3()) < SHUFFLE);
        for point in through.iter().map(|point| point.as_dvec3()) {
            let (direction, length) = (point - from).normalize_and_length();
            if length < 1e-4 {
                continue;
            }
            if !is_shuffle {
                let facing =
                    heading.facing(quat::unrotate(self.start.rotation, direction.as_vec3()));
                let turn = (facing.yaw - std::mem::replace(&mut heading, facing).yaw).to_degrees();
                time = self.add_turn(time, turn, &mut going);
            }
            let new = direction * speed;
            self.corners.push((time, new - std::mem::replace(&mut going, new)));
            (time, from) = (time + length / speed, point);
        }
        self.corners.push((time, -going));
    }

    /// Turns at a corner that it reaches at `time`, and returns when it goes on from there.
    fn add_turn(&mut self, time: f64, turn: f64, going: &mut DVec3) -> f64 {
        let size = turn.abs() / SHARP;
        let half = ROUNDING * size.max(1.0);
        let (middle, goes) = if going.length() < 1e-6 {
            // From a stand it turns first, and is under way as the turn ends.
            let first = (EYES_FIRST, EYES_FIRST + ROUNDING + half * size.min(1.0));
            let (turns, goes) = *self.sets_off.get_or_insert(first);
            let middle = turns.max(time - ROUNDING) + half;
            (middle, goes.max(time).max(middle - half + (half + ROUNDING) * size.min(1.0) * 0.75))
        } else if size > 1.0 {
            self.corners.push((time, -std::mem::take(going)));
            let middle = half.max(time + 0.5 * half);
            (middle, middle + 0.6 * half)
        } else {
            self.sets_off.get_or_insert((0.0, 0.0));
            (time, time)
        };
        self.turns.push((middle, half, turn));
        goes
    }

    fn position(&self, time: f64, rounding: f64) -> DVec3 {
        let made = |(at, change): &(f64, DVec3)| *change * eased(time - at, rounding).1;
        self.start.position.as_dvec3()
            + self.velocity * time
            + self.corners.iter().map(made).sum::<DVec3>()
    }

    fn heading(&self, time: f64) -> f64 {
        self.turns.iter().map(|(at, half, turn)| turn * eased(time - at, *half).0).sum()
    }

    fn facing(&self, heading: f64) -> Quat {
        quat::yawed(self.start.rotation, Angle::degrees(heading))
    }

    fn stops(&self) -> f64 {
        self.corners.last().map_or(0.0, |(at, _)| *at)
    }

    fn ends(&self) -> f64 {
        self.turns.iter().map(|(at, half, _)| at + half).fold(self.stops() + ROUNDING, f64::max)
    }

    pub fn is_over(&self) -> bool {
        self.elapsed >= self.ends()
    }

    pub fn advance(&mut self, dt: f64) -> Pose {
        self.elapsed = (self.elapsed + dt).min(self.ends());
        let position = self.position(self.elapsed, ROUNDING).as_vec3();
        Pose::new(position, self.facing(self.heading(self.elapsed)))
    }

    /// The point ahead, which draws in to its feet as it stops.
    pub fn ahead(&self) -> Option<Vec3> {
        let (now, (first_turn, _)) = (self.elapsed, self.sets_off?);
        // Its eyes go at once to the way that it will set off on.
        let seen = |(at, half, turn): &(f64, f64, f64)| {
            turn * if at - half <= first_turn + 1e-6 {
                1.0
            } else {
                eased(now + LEAD - at, half + 0.25).0
            }
        };
        let facing = self.facing(self.turns.iter().map(seen).sum());
        let here = self.position(now, ROUNDING);
        let way =
            quat::unrotate(facing, (self.position(now + 2.0 * LEAD, ROUNDING) - here).as_vec3());
        let slope = way.y / way.with_y(0.0).length().max(0.2);
        let distance = (2.0 * (self.stops() + 0.4 - now)).clamp(0.0, AHEAD) as f32;
        Some(here.as_vec3() + quat::rotate(facing, Vec3::new(0.0, slope, -1.0) * distance))
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.start.position += offset;
    }
}

eyeline_math::saved! {
    struct SavedWalk("Walk") for Walk {
        start: Pose,
        velocity: DVec3,
        corners: Vec<(f64, DVec3)>,
        turns: Vec<(f64, f64, f64)>,
        sets_off: Option<(f64, f64)>,
        elapsed: f64,
    }
}
