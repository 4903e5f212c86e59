//! Taking a whole frame in one step, while no zone and no limit starts or stops acting in it.
//!
//! The aim that a subject calls for is worked out at the start, the middle and the end of the step.
//! The spring's answer to the parabola through those is exact.

use std::f64::consts::LN_2;

use eyeline_math::glam::{DVec2, Vec4};
use eyeline_math::{Angle, Decay, Orientation, Spring, Vec2, Vec3, trig};

use super::{Aim, AimRules};
use crate::FramingSettings;
use crate::framing::{aims_off_centre, screen_position};

/// Radians of yaw or pitch. Over this turn, a parabola misses the true aim by 0.0001 degrees.
const WIDEST_TURN: f32 = 0.05;
/// In half-lives. Within a longer step, the aim could cross an edge or a limit and come back.
const LONGEST_STEP: f64 = 0.35;
/// A subject this near to the edge of the soft zone, in half screens, is being held there.
const AT_EDGE: f32 = 2e-5;

impl Aim {
    /// Whether it has inertia, and the turn to `sight` is small and clear of the poles.
    #[inline(always)]
    pub(super) fn is_gentle(&self, rules: &AimRules<'_>, dt: f64, sight: Vec3) -> bool {
        let (moved, Vec3 { x, y, z }) = (sight.distance_squared(self.sight), sight);
        let is_small =
            moved + (y * y * 1e-9 + 1e-18) < (x * x + z * z) * (WIDEST_TURN * WIDEST_TURN);
        is_small && rules.half_life > 0.0 && dt > 1e-9
    }

    /// Returns whether it could. If not, nothing has changed.
    pub(super) fn swing_at_once(&mut self, rules: &AimRules<'_>, dt: f64, sight: Vec3) -> bool {
        let is_free = rules.framing.is_none() && rules.max_speed.is_none();
        let is_slow = |velocity: DVec2| {
            rules.max_speed.is_none_or(|most| velocity.length_squared() < 0.9 * most * most)
        };
        let is_short = is_free || dt * rules.damping.max(1.0) < LONGEST_STEP * rules.half_life;
        if !(is_short && is_slow(self.velocity) && self.is_gentle(rules, dt, sight)) {
            return false;
        }
        let mut next = self.clone();
        let is_done = match rules.framing {
            Some(framing) => next.swing_in_zones(rules, framing, dt, sight),
            None => {
                next.swing_freely(rules, dt, sight);
                true
            }
        };
        let is_done = is_done && is_slow(next.velocity) && is_slow((next.aim - self.aim) / dt);
        if is_done {
            *self = next;
        }
        is_done
    }

    /// Looks along `sight`, and returns the angles of the subject at the start, the middle and the end.
    #[inline(always)]
    fn look_through(&mut self, sight: Vec3) -> [DVec2; 3] {
        let middle = self.sight + sight;
        let [x, y, z] = [0, 1, 2].map(|it| Vec4::new(middle[it], middle[it], sight[it], sight[it]));
        let level = (x * x + z * z).sqrt();
        let angles = trig::four_atan2(
            Vec4::new(-x.x, y.y, -x.z, y.w),
            Vec4::new(-z.x, level.y, -z.z, level.w),
        );
        let yaw = self.centred.yaw.nearest_to(Angle::degrees(self.aim.x));
        let start = DVec2::new(yaw.to_degrees(), self.centred.pitch.to_degrees());
        let mut later =
            [[angles.x, angles.y], [angles.z, angles.w]].map(|it| Vec2::from(it).as_dvec2());
        if start.x.abs() > 170.0 {
            later
                .iter_mut()
                .for_each(|it| it.x = Angle::degrees(it.x).nearest_to(yaw).to_degrees());
        }
        self.sight = sight;
        (self.centred.yaw, self.centred.pitch) =
            (Angle::degrees(later[1].x), Angle::degrees(later[1].y));
        [start, later[0], later[1]]
    }

    /// The aim and its velocity after following these three goals.
    #[inline(always)]
    fn pulled_by(&self, spring: &Spring, [start, middle, end]: [DVec2; 3]) -> (DVec2, DVec2) {
        let bulge = middle - (start + end) * 0.5;
        let (offset, velocity) =
            spring.step_bent(self.aim - start, self.velocity, end - start, bulge);
        (end + offset, velocity)
    }

    /// A [gentle](Self::is_gentle) step with no zones and no speed limit.
    #[inline(always)]
    pub(super) fn swing_freely(&mut self, rules: &AimRules<'_>, dt: f64, sight: Vec3) {
        let (spring, goals) =
            (Spring::new(rules.half_life, rules.damping, dt), self.look_through(sight));
        (self.aim, self.velocity) = self.pulled_by(&spring, goals);
        if self.aim.y.abs() > 90.0 {
            self.aim.y = 90.0_f64.copysign(self.aim.y);
        }
    }

    /// Returns whether the step is good. It is not if the subject crossed the edge of the dead zone, or
    /// touched that of the soft zone.
    fn swing_in_zones(
        &mut self,
        rules: &AimRules<'_>,
        framing: &FramingSettings,
        dt: f64,
        sight: Vec3,
    ) -> bool {
        let FramingSettings { screen: home, dead_zone, soft_zone } = *framing;
        let stray = |aim: DVec2, sight| {
            screen_position(Orientation::degrees(aim.x, aim.y, 0.0), sight, rules.half_size) - home
        };
        let first = stray(self.aim, self.sight);
        let edge_of = |place: Vec2| place.clamp(-dead_zone, dead_zone);
        let (first_edge, is_pulled) = (edge_of(first), first.abs().cmpge(dead_zone));
        // Toward the poles and far off the screen, a turn about one axis moves the subject much along
        // the other.
        let reach =
            soft_zone.map_or(Vec2::splat(2.0), |zone| (zone - AT_EDGE).min(Vec2::splat(2.0)));
        let is_as_at_first = |place: Vec2| {
            let is_same = edge_of(place).cmpeq(Vec2::select(is_pulled, first_edge, place));
            (is_same & place.abs().cmplt(reach)).all()
        };
        if !is_as_at_first(first) || self.aim.y.abs() > 70.0 {
            return false;
        }
        // A guess at the end is enough to pick the point along the dead zone's edge.
        let guess = stray(self.aim + self.velocity * dt, sight);
        if !is_as_at_first(guess) {
            return false;
        }

        let lanes = |first: f32, last: f32| Vec4::new(first, (first + last) * 0.5, last, last);
        let places = [first_edge, edge_of(guess)].map(|edge| (home + edge) * rules.half_size);
        let [yaws, pitches] = aims_off_centre(
            [0, 1, 2].map(|axis| lanes(self.sight[axis], sight[axis])),
            [0, 1].map(|axis| lanes(places[0][axis], places[1][axis])),
        );
        let centred = self.look_through(sight);
        let goals =
            [0, 1, 2].map(|it| DVec2::new(centred[it].x + f64::from(yaws[it]), pitches[it].into()));
        let spring = Spring::new(rules.half_life, rules.damping, dt);
        let (aim, velocity) = self.pulled_by(&spring, goals);
        // Along an axis that nothing pulls, only the damping acts.
        let coasting =
            Decay::new(LN_2 * spring.delay() / (4.0 * rules.damping * rules.damping), dt);
        self.aim = DVec2::select(is_pulled, aim, self.aim + self.velocity * (coasting.lag * dt));
        self.velocity = DVec2::select(is_pulled, velocity, self.velocity * coasting.keep);
        if self.velocity.abs().max_element() < 1e-20 {
            self.velocity = DVec2::ZERO;
        }
        is_as_at_first(stray(self.aim, sight))
    }
}
