//! Keeping eyes and head on a target while it moves, or while the body turns under them.

use eyeline_math::glam::DVec2;
use eyeline_math::lanes::{All, Cases, Common};
use eyeline_math::{Angle, Vec2, Vec3, lane};

use super::eyes::{Anchor, Point};
use super::head::Head;
use super::pursuit::{self, Pursuit};
use super::{Natural, Purpose, TOLERANCE};
use crate::attention::{Aim, Cause, Focus, Sought};
use crate::body::Body;
use crate::frame::Frame;
use crate::movement::Movement;
use crate::{Conversation, Effort};

/// How many seconds ahead of a moving target the head aims.
const FORESEEN: f64 = 0.225;
/// The seconds over which a velocity is turned into a change of bearing.
const MOMENT: f64 = 0.05;

/// A target at a tick.
struct Sighting {
    id: u64,
    /// From the eyes to it.
    sight: Vec3,
    beside: Vec2,
    effort: Effort,
    aim: Aim,
}

/// All that a tick changes while the gaze simply stays on a target, which is what lanes take and give.
#[derive(Clone, Copy)]
pub(crate) struct Following {
    head: Head,
    point: Point,
    pursuit: Pursuit,
    nearness: Movement<f64>,
}

/// What such a tick goes by.
#[derive(Clone, Copy)]
pub(crate) struct Tick {
    now: f64,
    beside: Vec2,
    effort: Effort,
}

impl Following {
    /// The steps of [`Natural::tick`] for a target that goes `from` one place `to` another in this frame.
    /// It returns the degrees by which the gaze is off.
    #[inline(always)]
    pub fn tick(
        &mut self,
        frame: &Frame<'_>,
        Tick { now, beside, effort }: Tick,
        [from, to]: [Vec3; 2],
        cases: &mut Common,
    ) -> f64 {
        let (body, place) = (&Body::new(frame.stance(now), cases), frame.between(from, to, now));
        let sought = Sought { place: Some(place), bearing: beside, ..Sought::default() };
        let (aim, sight) = (sought.aim(frame, body, cases), place - body.eyes);
        converge(&mut self.nearness, now, aim.nearness);
        cases.is_rare(pursuit::leaps(frame.velocities_of(to - from), sight));
        cases.is_rare(self.pursuit.observe(place, body, now));
        self.point =
            self.point.pursued(frame, body, now, &self.pursuit, aim.nearness.recip() as f32);
        let sighting = Sighting { id: 0, sight, beside, effort, aim };
        sighting.send(&mut self.head, frame, (body, now), &self.pursuit, cases);
        cases.is_rare(self.point.outruns(frame, now));
        self.point.bearing(body, now).distance(aim.bearing)
    }
}

impl Natural {
    /// What lanes need, if the thing that is due `now` is a tick with the gaze resting on the target `id`.
    #[inline]
    pub fn following(&self, now: f64, id: u64) -> Option<(Following, Tick)> {
        let Focus::On { id: own, beside, effort } = self.focus else { return None };
        let is_plain = own == id
            && !(self.displaced || self.is_shifting() || self.turn_at.is_planned())
            && !self.blinks.next.has_come(now)
            && self.saccade_at.is_none_or(|(time, _)| time > now);
        let point = self.eyes.anchor.in_world().filter(|_| is_plain)?;
        let Self { head, pursuit, nearness, .. } = *self;
        Some((Following { head, point, pursuit, nearness }, Tick { now, beside, effort }))
    }

    /// Takes what lanes made of that tick.
    #[inline]
    pub fn go_on_from(
        &mut self,
        frame: &Frame<'_>,
        now: f64,
        (Following { head, point, pursuit, nearness }, error): (Following, f64),
        conversation: Option<Conversation>,
    ) {
        (self.head, self.pursuit, self.nearness) = (head, pursuit, nearness);
        self.eyes.anchor = Anchor::World(point);
        self.correct(frame, now, error);
        self.end_tick(frame, now, conversation);
    }

    #[inline]
    fn is_shifting(&self) -> bool {
        self.plan_at.is_some() || matches!(self.saccade_at, Some((_, Purpose::Shift)))
    }

    /// Checks where the target has got to.
    pub(super) fn tick(&mut self, frame: &Frame<'_>, now: f64) {
        let (displaced, is_shifting) = (std::mem::take(&mut self.displaced), self.is_shifting());
        let sought = self.focus.sought(frame, now);
        let (Focus::On { id, beside, effort }, Some(place)) = (self.focus, sought.place) else {
            if !is_shifting && !sought.is_target {
                converge(&mut self.nearness, now, sought.nearness.into());
            }
            return;
        };
        let body = &frame.body(now);
        let (aim, sight) = (sought.aim(frame, body, &mut All), place - body.eyes);
        if !is_shifting {
            converge(&mut self.nearness, now, aim.nearness);
        }
        // If the target jumps within this frame, take the whole jump at once. A tick in the middle
        // would see two smaller steps, and pursue each as if it were motion.
        self.displaced = pursuit::leaps(frame.velocities(id), sight);
        let jumped = if self.displaced {
            let end = frame.position(id, frame.end).unwrap_or_default();
            self.pursuit.observe(end, &frame.body(frame.end), frame.end)
        } else {
            self.pursuit.observe(place, body, now)
        } || displaced;
        if is_shifting {
            return;
        }
        if jumped && self.eyes.anchor.bearing(body, now).distance(aim.bearing) > 2.0 * TOLERANCE {
            self.saccade_at = None;
            return self.refocus(frame, now, self.focus, Cause::Surprise);
        }
        self.pursue(frame, body, now, aim);
        if !self.turn_at.is_planned() {
            let sighting = Sighting { id, sight, beside, effort, aim };
            sighting.send(&mut self.head, frame, (body, now), &self.pursuit, &mut All);
        }
    }

    /// Moves the gaze with the target, unless that is out of reach behind, and corrects it if it is off.
    pub(super) fn pursue(&mut self, frame: &Frame<'_>, body: &Body, now: f64, aim: Aim) {
        let is_out_of_reach = |id| {
            let bearing = frame.position(id, now).map(|at| body.bearing(at - body.eyes));
            bearing.is_some_and(|bearing| frame.reachable(id, bearing, &mut All) != bearing)
        };
        let is_behind = frame.overlay.is_some() && self.focus.target().is_some_and(is_out_of_reach);
        let pursuit = if is_behind { &self.pursuit.stilled() } else { &self.pursuit };
        if let Anchor::World(point) = &mut self.eyes.anchor {
            *point = point.pursued(frame, body, now, pursuit, aim.nearness.recip() as f32);
        }
        self.correct(frame, now, self.eyes.anchor.bearing(body, now).distance(aim.bearing));
    }

    /// Brings the next saccade forward if the gaze is, or will land, `error` degrees off target.
    #[inline]
    fn correct(&mut self, frame: &Frame<'_>, now: f64, error: f64) {
        if error > TOLERANCE
            && self.saccade_at.is_none_or(|(_, purpose)| purpose == Purpose::Fixation)
        {
            let time = now.max(self.eyes.lands_at())
                + 0.125 * self.random.factor(0.2 * frame.habits.variation);
            self.saccade_at = Some((time, Purpose::Correction));
        }
    }
}

/// Brings the eyes to meet at one over `goal` metres.
#[inline(always)]
pub(super) fn converge(nearness: &mut Movement<f64>, now: f64, goal: f64) {
    if (goal - nearness.goal).abs() > 1e-4 {
        // One dioptre is 3.6 degrees of vergence, and vergence stays under 70 degrees a second.
        let seconds = 0.3 + 0.08 * (goal - nearness.at(now)).abs();
        *nearness = nearness.redirected(now, goal, seconds.min(1.2));
    }
}

impl Sighting {
    /// The target's bearing after a moment at this velocity.
    #[inline(always)]
    fn next_bearing(&self, body: &Body, velocity: Vec3) -> DVec2 {
        let step = (velocity * MOMENT as f32).clamp_length_max(0.2 * self.sight.length());
        body.bearing(self.sight + step)
    }

    /// Sends the head after the target.
    #[inline(always)]
    fn send(
        &self,
        head: &mut Head,
        frame: &Frame<'_>,
        (body, now): (&Body, f64),
        pursuit: &Pursuit,
        cases: &mut impl Cases,
    ) {
        let Self { id, sight, beside, mut effort, aim } = *self;
        let (bearing, believed) =
            (frame.head_bearing(body, id, aim.bearing, cases), pursuit.believed());
        let rate = if let Some(overlay) = frame.overlay_in(cases) {
            // It knows how far its own feet will have carried the head by the time that gets there.
            let turn = overlay.turning.at(now + FORESEEN) - overlay.turning.at(now);
            let swing = &pursuit.swing;
            let velocity = if overlay.is_walking {
                believed + swing.carried() - swing.rigid
            } else {
                believed + swing.carried() * f32::from(turn != 0.0)
            };
            if turn != 0.0 && effort == Effort::Usual && frame.habits.head_use > 0.0 {
                // Otherwise the body would carry the head past the target.
                effort = Effort::FullTurn;
            }
            let here = body.bearing(sight);
            let mut moved = self.next_bearing(body, velocity) - here;
            moved.x = Angle::degrees(moved.x).wrapped().to_degrees();
            let ahead = moved.clamp_length_max(15.0) * (FORESEEN / MOMENT) - DVec2::X * turn;
            let soon =
                frame.reachable(id, here.with_x(overlay.side.unwrapped(id, here.x)) + ahead, cases)
                    + beside.as_dvec2();
            (frame.head_bearing(body, id, soon, cases) - bearing) / FORESEEN
        } else {
            (self.next_bearing(body, believed) + beside.as_dvec2() - aim.bearing)
                .clamp_length_max(15.0)
                / MOMENT
        };
        // Someone who is only looking away doesn't come round to face that way.
        let effort = if beside.length_squared() > 8.0 * 8.0 { Effort::EyesOnly } else { effort };
        head.follow(frame, body, now, [bearing, rate], effort, cases);
    }
}

lane!(struct for Following { head: Head, point: Point, pursuit: Pursuit, nearness: Movement<f64> });
lane!(struct for Tick { now: f64, beside: Vec2, effort: Effort });
