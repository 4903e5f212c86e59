//! What an arm will meet if its subject keeps going and it keeps turning, and the swing that meets least.

use eyeline_math::glam::DVec2;
use eyeline_math::{Orientation, Spring, Vec3};

use super::aim::turned;
use super::course::Course;
use super::room::{SKIN, clearance, sees, slide};
use super::task::Task;

/// Seconds from one forecast to the next.
pub(super) const INTERVAL: f64 = 1.0 / 30.0;
/// How many moments it looks at, evenly from now to the end of `look_ahead`.
pub(super) const MOMENTS: usize = 5;

/// The swings that it tries, as shares of the greatest. The cheap ones come first, to rule others out.
const SWINGS: [f64; 11] = [0.0, 0.1, -0.1, 0.23, -0.23, 0.4, -0.4, 0.65, -0.65, 1.0, -1.0];
/// Costs that are nearer than this count as a tie.
const TIE: f32 = 0.04;
/// The share of its length that the greatest swing must win, to be held and to be begun.
const SWING_COSTS: (f32, f32) = (0.3, 0.12);
/// It lets something pass that hides the subject for no longer than this many seconds, and is no
/// wider than this many metres. A post or a branch is less of a nuisance than a jump would be.
const BRIEF: (f32, f32) = (0.22, 0.4);
/// A subject that is turning goes on doing so, by this share less at each moment.
const BEND_KEPT: f32 = 0.7;
/// Within this many seconds, the next pillar of a row is not worth going out for.
pub(super) const ROW_SECONDS: f32 = 3.0;

pub(super) struct Forecast<'a> {
    task: &'a Task<'a>,
    /// Where the arm starts at each moment.
    starts: [Vec3; MOMENTS],
    /// Of the sphere that is swept along it.
    radius: f32,
    /// The angles of a look along the wanted arm, toward the subject.
    angles: Orientation,
    velocity: Vec3,
    /// Degrees a second of yaw and pitch.
    turn_rate: DVec2,
    /// At each moment, how much of a new swing will have been made.
    progress: [f64; MOMENTS],
    swing: DVec2,
    /// How long something thin may yet hide the subject.
    brief_seconds: f32,
    longest: f32,
}

impl<'a> Forecast<'a> {
    /// For an arm with these `angles`. Its `swing` is `None` after a cut, when any can be had at once.
    pub fn new(
        task: &'a Task<'a>,
        start: Vec3,
        course: &Course,
        angles: Orientation,
        swing: Option<DVec2>,
        hidden_for: f32,
    ) -> Self {
        // A sphere that started out touching a wall would be stopped by the least turn toward it.
        let room = clearance(start, (task.settings.radius + SKIN) / 0.6, task.scene).max(SKIN);
        let (mut starts, mut progress) = ([start; MOMENTS], [f64::from(swing.is_none()); MOMENTS]);
        let (mut way, speed) = course.velocity().normalize_and_length();
        let mut bend =
            course.acceleration().reject_from_normalized(task.up()).reject_from_normalized(way)
                / speed.max(1.0);
        for moment in 1..MOMENTS {
            let (from, seconds) = (starts[moment - 1], Self::seconds(task, 1));
            way = (way + bend * seconds).normalize_or_zero();
            bend *= BEND_KEPT;
            starts[moment] = slide(from, from + way * speed * seconds, 0.95 * room, task.scene);
            if swing.is_some() {
                let spring = Spring::new(
                    task.avoid.swing_half_life,
                    1.0,
                    Self::seconds(task, moment).into(),
                );
                progress[moment] = 1.0 - spring.step(1.0, 0.0, 0.0).0;
            }
        }
        let allowed = (task.settings.ignore_seconds as f32).max(BRIEF.0);
        Self {
            task,
            starts,
            radius: 0.6 * room,
            angles,
            velocity: course.velocity(),
            turn_rate: course.turn_rate(),
            progress,
            swing: swing.unwrap_or_default(),
            brief_seconds: if hidden_for < allowed { allowed } else { 0.0 },
            longest: 1.0,
        }
    }

    fn seconds(task: &Task<'_>, moment: usize) -> f32 {
        task.avoid.look_ahead * moment as f32 / (MOMENTS - 1) as f32
    }

    /// Where the arm would end at a moment, on its way to the swing `goal`.
    fn end(&self, moment: usize, goal: DVec2) -> Vec3 {
        let swing = self.swing + (goal - self.swing) * self.progress[moment];
        let turn = self.turn_rate * f64::from(Self::seconds(self.task, moment));
        self.starts[moment] - self.starts[0] + self.task.end(self.angles, turn + swing)
    }

    /// The share of the arm for which there is room at each moment.
    pub fn rooms(&self, goal: DVec2) -> [f32; MOMENTS] {
        std::array::from_fn(|moment| self.room(moment, goal))
    }

    fn room(&self, moment: usize, goal: DVec2) -> f32 {
        let (start, end, scene) = (self.starts[moment], self.end(moment, goal), self.task.scene);
        let Some(free) = scene.sweep(start, end, self.radius) else { return 1.0 };
        let (direction, length) = (end - start).normalize_and_length();
        // The camera is larger than the sphere, and would have to slide round each thing that it stops at.
        let larger = self.task.settings.radius + 0.02 - self.radius;
        let share_of =
            |free: f32| ((free - larger) / length.max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        let (stop, share) = (start + direction * free, share_of(free));
        let Some(near) = scene.nearest(stop, self.radius + 0.01) else { return share };
        if self.lets_pass(start, end, stop - near.normal * near.distance, share) {
            return 1.0;
        }
        // A graze counts for less, since the camera can slide by. That also keeps the answer from
        // leaping as an edge comes in, which would make it depend on the frame rate.
        let facing = near.normal.dot(direction);
        let squareness = facing * facing / 0.75;
        if squareness >= 1.0 {
            return share;
        }
        let narrow = scene.sweep(start, end, self.radius / 2.0).map_or(1.0, share_of);
        narrow + (share - narrow) * squareness
    }

    /// Whether what is `touched` at a share of the arm will cross the picture in a moment, and leave the
    /// camera itself alone.
    fn lets_pass(&self, start: Vec3, end: Vec3, touched: Vec3, share: f32) -> bool {
        let (scene, direction) = (self.task.scene, (end - start).normalize_or_zero());
        let crossing = self.crossing(share).reject_from_normalized(direction);
        let widest = if self.task.settings.ignore_seconds > 0.0 { f32::MAX } else { BRIEF.1 };
        let width = crossing.length() * self.brief_seconds;
        if width < 0.01 || share < 0.1 || touched.distance(end) < self.radius + width.min(widest) {
            return false;
        }
        let aside = crossing.normalize() * (width.min(widest) + 0.05);
        let is_open = |offset: f32| {
            let way = (touched + aside * offset - start).normalize_or_zero();
            sees(start, start + way * start.distance(end), scene)
        };
        if !is_open(1.0) || !is_open(-1.0) || scene.nearest(end, self.radius).is_some() {
            return false;
        }
        // It may be touched anywhere across its width, so find one edge and measure from there.
        let edge = (1..=4).fold(1.0, |edge, halving| {
            let nearer = edge - 1.0 / (1 << halving) as f32;
            if is_open(nearer) { nearer } else { edge }
        });
        is_open(edge - 1.0625)
    }

    /// The velocity of the point at a share of the arm.
    fn crossing(&self, share: f32) -> Vec3 {
        const SECONDS: f32 = 0.02;
        let [now, soon] =
            [0.0, SECONDS].map(|it| self.task.end(self.angles, self.turn_rate * f64::from(it)));
        self.velocity + (soon - now) * (share / SECONDS)
    }

    /// The swing that leaves the most room for its size, given the last `goal` and the share of the
    /// greatest swing that it may use. It tries sideways and then up and down, and not the whole cone.
    pub fn best_swing(&self, goal: DVec2, trust: f64) -> DVec2 {
        let (limit, mut best) = (self.task.avoid.max_swing.to_degrees() * trust, goal);
        for axis in 0..2 {
            let mut least = f32::MAX;
            let tried = SWINGS.map(|share| {
                best[axis] = share * limit;
                let cost = self.cost(best, goal, least + TIE);
                least = least.min(cost);
                (best[axis], cost)
            });
            // Near ties are averaged, so that the choice moves steadily from one to the next.
            let weight = |cost: f32| f64::from((1.0 - (cost - least) / TIE).max(0.0));
            let total: f64 = tried.iter().map(|(_, cost)| weight(*cost)).sum();
            best[axis] =
                tried.iter().map(|(swing, cost)| swing * weight(*cost)).sum::<f64>() / total;
        }
        best
    }

    /// It stops counting once the cost is above `enough`.
    fn cost(&self, swing: DVec2, goal: DVec2, enough: f32) -> f32 {
        let size = |swing: DVec2| {
            (swing.abs().element_sum() / self.task.avoid.max_swing.to_degrees().max(1.0)) as f32
        };
        // Giving up a swing costs nothing, so that none outlasts its use.
        let change = size(swing - swing.max(goal.min(DVec2::ZERO)).min(goal.max(DVec2::ZERO)));
        let (mut cost, mut worst) = (SWING_COSTS.0 * size(swing) + SWING_COSTS.1 * change, 0.0_f32);
        if cost >= enough {
            return cost;
        }
        // A swing must not trade one of a camera's rules for another.
        let beyond = |point: Vec3| self.task.view.beyond_confines(point).length();
        if swing != DVec2::ZERO
            && beyond(self.task.end(self.angles, swing)) > beyond(self.task.view.position) + 0.01
        {
            return f32::MAX;
        }
        for moment in (1..MOMENTS).rev() {
            if cost + 0.5 * worst >= enough {
                break;
            }
            let lost = (self.longest - self.room(moment, swing)).max(0.0);
            (cost, worst) = (cost + 0.5 * lost / (MOMENTS - 1) as f32, worst.max(lost));
        }
        cost + 0.5 * worst
    }

    /// The share of the arm that is short of what will come by in the next seconds, as the next pillars of a
    /// row do. It is for an arm that has been pulled in to this `share`, and has had nothing at its end for so long.
    pub fn short_of_row(&self, share: f32, alone_for: f32) -> f32 {
        const LANES: u8 = 14;
        let (start, scene) = (self.starts[0], self.task.scene);
        let (direction, length) = (self.end(0, self.swing) - start).normalize_and_length();
        let (way, speed) = self.velocity.normalize_and_length();
        let is_passing =
            self.velocity.reject_from_normalized(direction).length() > (0.5 * speed).max(0.3);
        if alone_for >= ROW_SECONDS || share > 0.95 || !is_passing {
            return 1.0;
        }
        let far = speed * (ROW_SECONDS - alone_for);
        let far = scene.sweep(start, start + way * far, 0.0).map_or(far, |free| free - length);
        let mut lanes = (1..=LANES)
            .map(|lane| f32::from(lane) / f32::from(LANES))
            .filter(|lane| *lane > share && far > 0.0);
        let spacing = 1.0 / f32::from(LANES);
        let is_blocked = |lane: &f32| {
            let from = start + direction * (length * lane);
            scene.sweep(from, from + way * far, (length * spacing / 2.0).min(self.radius)).is_some()
        };
        lanes
            .find(is_blocked)
            .map_or(1.0, |lane| (lane - spacing - self.task.settings.radius / length).max(share))
    }

    /// For an arm that will be no longer than this share, so that no swing is made for more.
    pub fn held_to(self, longest: f32) -> Self {
        Self { longest, ..self }
    }
}

/// The direction from the subject to the camera, for a look at these angles that is turned further.
pub(super) fn backward(angles: Orientation, by: DVec2) -> Vec3 {
    -turned(angles, by).forward()
}
