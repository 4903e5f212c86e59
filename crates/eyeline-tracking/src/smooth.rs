//! The `Smooth` style: head and eyes ease toward their goals under a speed limit.

use std::f64::consts::LN_2;

use eyeline_math::glam::DVec2;
use eyeline_math::lanes::{All, Cases, Common};
use eyeline_math::{Decay, lane, sub_steps};

use crate::attention::{Aim, Focus, SavedAim, Sought};
use crate::body::Body;
use crate::frame::Frame;
use crate::pose::{Edge, HeadOnTorso, Look, SavedHeadOnTorso};
use crate::{Detail, GazeSettings, Range};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Smooth {
    eased: Eased,
    /// Where the head stays during a glance.
    parked: DVec2,
    /// The end of one step is the start of the next, unless something has jumped.
    last: Option<Goals>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Eased {
    /// The controller's turn of the head on the torso, and of the eyes in the head.
    head: DVec2,
    eye: DVec2,
    engagement: f64,
    nearness: f64,
    /// A tilt that `Lifelike` left, on its way to nothing.
    roll: f64,
}

impl Eased {
    #[inline(always)]
    fn facing(&self, frame: &Frame<'_>, body: &Body, cases: &mut impl Cases) -> HeadOnTorso {
        HeadOnTorso::new(
            frame.settings,
            body,
            self.head.extend(self.roll),
            self.engagement,
            Edge::Hard,
            cases,
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct HeadGoal {
    aim: Aim,
    turn: DVec2,
    /// No limit bends it.
    is_free: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct EyeGoal {
    /// The turn of the head that this goal was worked out for.
    facing: HeadOnTorso,
    turn: DVec2,
    is_free: bool,
}

type Goals = (HeadGoal, EyeGoal);

/// The length of a step, and how head and eyes ease in it.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub dt: f64,
    head: Decay,
    eyes: Decay,
}

impl Step {
    pub fn new(settings: &GazeSettings, dt: f64) -> Self {
        let (head, eyes) = (settings.head.half_life, settings.eyes.half_life);
        Self { dt, head: Decay::new(head, dt), eyes: Decay::new(eyes, dt) }
    }
}

/// A `Smooth` that goes on from its last step, which is what lanes take and give.
#[derive(Clone, Copy)]
pub(crate) struct Easing {
    eased: Eased,
    parked: DVec2,
    goals: Goals,
}

impl Easing {
    /// Takes a whole frame in one step.
    #[inline(always)]
    pub fn step(
        self,
        frame: &Frame<'_>,
        body: &Body,
        sought: &Sought,
        step: Step,
        cases: &mut Common,
    ) -> (Self, Look) {
        let mut smooth = Smooth { eased: self.eased, parked: self.parked, last: None };
        let (goals, held) = smooth.step(frame, (body, frame.end), sought, &self.goals, step, cases);
        cases.is_rare(!held);
        (Self { eased: smooth.eased, goals, ..self }, smooth.look_from(frame, goals.1.facing))
    }
}

/// The new offset from a goal that has moved by `goal_step`.
#[inline(always)]
fn decayed(decay: Decay, offset: DVec2, goal_step: DVec2) -> DVec2 {
    let offset = offset * decay.keep - goal_step * decay.lag;
    if offset.length_squared() < 1e-30 { DVec2::ZERO } else { offset }
}

#[inline(always)]
fn is_within(change: DVec2, most: f64) -> bool {
    change.length_squared() <= most * most
}

impl Smooth {
    /// Takes over from another style.
    pub fn resume(frame: &Frame<'_>, body: &Body, look: &Look) -> Self {
        let Look { eye, engagement, nearness, .. } = *look;
        let turn = look.facing.turn(frame.settings, body, engagement, Edge::Hard);
        let eased = Eased { head: turn.truncate(), eye, engagement, nearness, roll: turn.z };
        Self { eased, parked: eased.head, last: None }
    }

    pub fn refocus(&mut self) {
        (self.parked, self.last) = (self.eased.head, None);
    }

    /// Drops the goals of the last step, because they or the settings have jumped.
    pub fn forget(&mut self) {
        self.last = None;
    }

    #[inline]
    pub fn easing(&self) -> Option<Easing> {
        self.last.map(|goals| Easing { eased: self.eased, parked: self.parked, goals })
    }

    #[inline]
    pub fn go_on_from(&mut self, easing: Easing) {
        (self.eased, self.last) = (easing.eased, Some(easing.goals));
    }

    #[inline]
    pub fn look(&self, frame: &Frame<'_>, body: &Body) -> Look {
        let facing = match &self.last {
            Some((_, eyes)) => eyes.facing,
            None => self.eased.facing(frame, body, &mut All),
        };
        self.look_from(frame, facing)
    }

    #[inline(always)]
    fn look_from(&self, frame: &Frame<'_>, facing: HeadOnTorso) -> Look {
        let Eased { eye, engagement, nearness, .. } = self.eased;
        Look {
            facing,
            eye: frame.settings.eye_range.clamp(eye, 1.0),
            engagement,
            nearness,
            blink: 0.0,
        }
    }

    #[inline]
    pub fn advance(&mut self, frame: &Frame<'_>, focus: &Focus, from: f64, to: f64) {
        if to <= from {
            return;
        }
        let start = match self.last {
            Some(goals) => goals,
            None => self.goals_at(frame, focus, from),
        };
        let before = self.eased;
        if !self.step_to(frame, focus, &start, to, Step::new(frame.settings, to - from)) {
            self.eased = before;
            self.take_small_steps(frame, focus, start, from, to);
        }
    }

    /// For a step within which a limit is met. The closed form does not hold across that instant.
    #[cold]
    fn take_small_steps(
        &mut self,
        frame: &Frame<'_>,
        focus: &Focus,
        mut start: Goals,
        from: f64,
        to: f64,
    ) {
        let steps = sub_steps(to - from, 960.0);
        let dt = (to - from) / f64::from(steps);
        let step = Step::new(frame.settings, dt);
        for count in 1..=steps {
            let time = if count == steps { to } else { from + dt * f64::from(count) };
            self.step_to(frame, focus, &start, time, step);
            start = self.last.unwrap_or(start);
        }
    }

    #[cold]
    fn goals_at(&self, frame: &Frame<'_>, focus: &Focus, time: f64) -> Goals {
        let (body, sought) = (frame.body(time), focus.sought(frame, time));
        let head = self.head_goal(frame, &sought, &body, time, &mut All);
        (head, self.eye_goal(frame, &sought, &body, head.aim, &mut All))
    }

    #[inline(always)]
    fn head_goal(
        &self,
        frame: &Frame<'_>,
        sought: &Sought,
        body: &Body,
        time: f64,
        cases: &mut impl Cases,
    ) -> HeadGoal {
        let (settings, aim) = (frame.settings, sought.aim(frame, body, cases));
        let wanted = if sought.is_rest {
            DVec2::ZERO
        } else if sought.is_glance {
            aim.bearing - settings.eye_range.clamp(aim.bearing - self.parked, 0.9)
        } else if sought.is_target {
            // The head trails its goal, so that must be ahead by as much while the feet turn.
            let feet = frame.overlay_in(cases).map_or(0.0, |it| it.turning.derivatives(time)[1]);
            let lead = feet * (settings.head.half_life * (1.0 / LN_2)).min(0.25);
            frame.head_bearing(body, sought.id, aim.bearing, cases) - DVec2::X * lead
        } else {
            aim.bearing
        };
        let turn = settings.head_range.clamp(wanted, 1.0);
        HeadGoal { aim, turn, is_free: turn == wanted && !sought.is_glance }
    }

    #[inline(always)]
    fn eye_goal(
        &self,
        frame: &Frame<'_>,
        sought: &Sought,
        body: &Body,
        aim: Aim,
        cases: &mut impl Cases,
    ) -> EyeGoal {
        let (settings, engagement) = (frame.settings, self.eased.engagement);
        let facing = self.eased.facing(frame, body, cases);
        let (turn, is_free) = if sought.is_rest || frame.detail == Detail::HeadOnly {
            (DVec2::ZERO, true)
        } else {
            let wanted = facing.eye_toward(settings, aim.bearing, engagement, cases);
            let turn = settings.eye_range.clamp(wanted, 1.0);
            (turn, turn == wanted)
        };
        EyeGoal { facing, turn, is_free }
    }

    /// Takes a step that ends at `time`, and says whether the closed form held all through it.
    #[inline(never)]
    fn step_to(
        &mut self,
        frame: &Frame<'_>,
        focus: &Focus,
        start: &Goals,
        time: f64,
        step: Step,
    ) -> bool {
        let (body, sought) = (frame.body(time), focus.sought(frame, time));
        let (goals, held) = self.step(frame, (&body, time), &sought, start, step, &mut All);
        self.last = Some(goals);
        held
    }

    /// The same, given the body and the focus at that time. It also returns the goals then.
    #[inline(always)]
    fn step(
        &mut self,
        frame: &Frame<'_>,
        (body, time): (&Body, f64),
        sought: &Sought,
        (start, from): &Goals,
        Step { dt, head: head_decay, eyes: eye_decay }: Step,
        cases: &mut impl Cases,
    ) -> (Goals, bool) {
        let (settings, was) = (frame.settings, self.eased);
        let (head, eyes, head_speed) = (&settings.head, &settings.eyes, frame.head_speed(cases));
        let end = self.head_goal(frame, sought, body, time, cases);

        // With no eyes to make up for its lag, the head keeps up with its goal as they would.
        let outrun =
            if settings.eye_range == Range::LOCKED { DVec2::ZERO } else { end.turn - start.turn };
        let behind = decayed(head_decay, was.head - start.turn, outrun);
        let turn = end.turn + behind - was.head;
        let head_is_free = is_within(turn, head_speed * dt);
        self.eased.head = if head_is_free {
            end.turn + behind
        } else {
            was.head + turn.clamp_length_max(head_speed * dt)
        };
        let engaged = f64::from(!sought.is_rest);
        self.eased.engagement = engaged + head_decay.offset(was.engagement - engaged, 0.0);
        if was.roll != 0.0 {
            let change = head_decay.offset(was.roll, 0.0) - was.roll;
            self.eased.roll += change.max(-head_speed * dt).min(head_speed * dt);
        }

        // The eyes keep up with a goal that moves, and only their distance from it decays. That
        // holds the gaze still in the world while head and body turn under it.
        let to = self.eye_goal(frame, sought, body, end.aim, cases);
        let free = to.turn + decayed(eye_decay, was.eye - from.turn, DVec2::ZERO);
        let inside = settings.eye_range.clamp(free, 1.0);
        self.eased.eye = if is_within(inside - was.eye, eyes.speed * dt) {
            inside
        } else {
            was.eye + (inside - was.eye).clamp_length_max(eyes.speed * dt)
        };
        let nearness = end.aim.nearness + eye_decay.offset(was.nearness - start.aim.nearness, 0.0);
        // What is left of the lag can carry it past the limit when a target rushes in.
        self.eased.nearness =
            if nearness > 0.0 { nearness.min(f64::from(eyes.near_limit).recip()) } else { 0.0 };

        // An offset decays at LN_2 / half_life of itself a second.
        let (head_gap, eye_gap) = (
            head_speed * head.half_life * (1.0 / LN_2),
            eyes.speed * eyes.half_life * (0.25 / LN_2),
        );
        let held = head_is_free
            & is_within(was.head - start.turn, head_gap)
            & is_within(behind, head_gap)
            & is_within(was.eye - from.turn, eye_gap)
            & is_within(to.turn - from.turn, 0.25 * eyes.speed * dt)
            & is_within(end.aim.bearing - start.aim.bearing, 2.0)
            & is_within(inside - free, 1e-9)
            & (start.is_free == end.is_free)
            & (from.is_free == to.is_free);
        ((end, to), held)
    }
}

lane!(struct for Eased { head: DVec2, eye: DVec2, engagement: f64, nearness: f64, roll: f64 });
lane!(struct for HeadGoal { aim: Aim, turn: DVec2, is_free: bool });
lane!(struct for EyeGoal { facing: HeadOnTorso, turn: DVec2, is_free: bool });
lane!(struct for Easing { eased: Eased, parked: DVec2, goals: Goals });
lane!(struct for Step { dt: f64, head: Decay, eyes: Decay });

eyeline_math::saved! {
    struct SavedSmooth("Smooth") for Smooth {
        eased: SavedEased,
        parked: DVec2,
        last: Option<(SavedHeadGoal, SavedEyeGoal)>,
    }

    struct SavedEased("Eased") for Eased {
        head: DVec2,
        eye: DVec2,
        engagement: f64,
        nearness: f64,
        #[optional]
        roll: f64,
    }

    struct SavedHeadGoal("HeadGoal") for HeadGoal {
        aim: SavedAim,
        turn: DVec2,
        is_free: bool,
    }

    struct SavedEyeGoal("EyeGoal") for EyeGoal {
        facing: SavedHeadOnTorso,
        turn: DVec2,
        is_free: bool,
    }
}
