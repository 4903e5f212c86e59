//! The `Natural` and `Lifelike` styles. Decisions fall at scheduled instants and every movement
//! between them is a closed form in time, so the frame rate changes nothing.

mod blink;
mod eyes;
mod following;
mod head;
mod intention;
mod landing;
mod life;
mod pursuit;
mod saccade;
mod swing;

use eyeline_math::glam::DVec2;
use eyeline_math::lanes::All;
use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{Random, Vec2, Vec3};

use self::blink::{Blinks, SavedBlinks};
pub(crate) use self::eyes::Point;
use self::eyes::{Anchor, Eyes, SavedEyes};
pub(crate) use self::following::{Following, Tick};
use self::head::{Head, SavedHead};
pub(crate) use self::intention::Intention;
use self::life::{Doing, Life, SavedLife};
use self::pursuit::{Pursuit, SavedPursuit};
use crate::attention::{Cause, Focus, SavedFocus};
use crate::body::Body;
use crate::deadline::{Deadline, SavedDeadline};
use crate::frame::Frame;
use crate::movement::{Movement, SavedMovement};
use crate::pose::{Edge, Look};
use crate::{Conversation, Effort};

/// Seconds between two checks of where the target has got to.
const TICK: f64 = 0.04;
/// How long before the eyes move a shift is planned, which is the most that the head can lead by.
const PLANNING: f64 = 0.03;
/// How long before its eyes a `Lifelike` explorer's head sets off.
const SCAN_LEAD: f64 = 0.11;
/// Degrees off target that call for a catch-up saccade.
const TOLERANCE: f64 = 1.3;
/// The least time between two saccades.
const REFRACTORY: f64 = 0.06;

#[derive(Clone, Debug)]
pub(crate) struct Natural {
    /// What it is acting on; the attention's focus gets here a reaction time late.
    focus: Focus,
    head: Head,
    /// The head's own motion, in `Lifelike` and while it fades after a change of style.
    life: Option<Life>,
    eyes: Eyes,
    pursuit: Pursuit,
    blinks: Blinks,
    engagement: Movement<f64>,
    nearness: Movement<f64>,
    random: Random,
    /// Where the eyes are within a region that is being explored.
    scatter: Vec2,
    plan_at: Option<(f64, Focus)>,
    turn_at: Deadline,
    saccade_at: Option<(f64, Purpose)>,
    tick_at: f64,
    displaced: bool,
}

/// What the next saccade is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    Shift,
    Correction,
    Fixation,
}

impl Natural {
    pub fn new(seed: u64, now: f64) -> Self {
        let mut random = Random::new(seed, "timing");
        Self {
            focus: Focus::Rest,
            head: Head::new(seed),
            life: None,
            eyes: Eyes::new(seed),
            pursuit: Pursuit::default(),
            blinks: Blinks::new(seed),
            engagement: Movement::default(),
            nearness: Movement::default(),
            scatter: Vec2::ZERO,
            plan_at: None,
            turn_at: Deadline::NEVER,
            saccade_at: None,
            tick_at: now + random.between(0.0, TICK),
            displaced: false,
            random,
        }
    }

    /// Whether state that was loaded at the time `now` has its next tick about then. One far in the
    /// past would be caught up with for ever.
    pub fn check_clock(&self, now: f64) -> Checked {
        let is_near = (self.tick_at - now).abs() <= 2.0 * TICK;
        field("tick_at", require(is_near, || format!("must be near the time, which is {now}")))
    }

    /// Takes over from `Smooth`.
    pub fn resume(&mut self, frame: &Frame<'_>, body: &Body, now: f64, look: &Look) {
        let turn = look.facing.turn(frame.settings, body, look.engagement, Edge::Soft);
        self.head.rest_at(frame.off_torso(body, turn.truncate(), look.engagement, &mut All));
        self.life = (turn.z.abs() > 1e-4).then(|| Life::new(frame.seed, now, turn.z));
        self.eyes.anchor = Anchor::Body(Eyes::bearing_of(frame, look));
        (self.engagement, self.nearness) =
            (Movement::resting(look.engagement), Movement::resting(look.nearness));
    }

    pub fn look(&self, frame: &Frame<'_>, body: &Body, time: f64) -> Look {
        self.intention(time).look(frame, body, &mut All)
    }

    /// The point of the world that the gaze rests on, if it does on one.
    #[inline]
    pub fn point(&self) -> Option<Point> {
        self.eyes.anchor.in_world()
    }

    /// The attention has a new focus.
    pub fn refocus(&mut self, frame: &Frame<'_>, now: f64, focus: Focus, cause: Cause) {
        let delay = match cause {
            Cause::Surprise => {
                frame.habits.reaction_time * self.random.factor(0.14 * frame.habits.variation)
                    - PLANNING
            }
            Cause::OwnWill => 0.0,
        };
        // A reaction that is under way keeps its time. Otherwise a game that changed the target in
        // every frame would put it off for ever.
        let time = self.plan_at.map_or(now + delay.max(0.0), |(time, _)| time);
        // Holding still needs no reaction time, and waiting could swing the eyes after a target that
        // is passing through the head.
        self.plan_at = Some((if matches!(focus, Focus::Hold { .. }) { now } else { time }, focus));
    }

    /// Cuts short a reaction that is under way. A walker who loses sight of a thing is not surprised.
    pub fn react_now(&mut self, now: f64) {
        self.plan_at.iter_mut().for_each(|plan| plan.0 = now);
    }

    /// Takes in how things move during an update.
    #[inline]
    pub fn begin(&mut self, frame: &Frame<'_>) {
        if frame.end > frame.start {
            self.eyes.let_go_if_outrun(frame, frame.start);
        } else {
            self.displace(frame);
        }
    }

    /// The target and the character have been moved at once.
    fn displace(&mut self, frame: &Frame<'_>) {
        let eyes = frame.eye_step();
        let turn = Some(frame.torso_step()).filter(|turn| turn.xyz().length() > 1e-5);
        let tracked = self.focus.target().and_then(|id| frame.find(id));
        let target = tracked.map_or(Vec3::ZERO, |tracked| tracked.target.position - tracked.from);
        self.pursuit.displace(target, eyes);
        if turn.is_some() {
            self.pursuit.swing.reset_root(frame.body(frame.end).root.rotation);
        }
        self.eyes.displace(frame, turn);
        self.displaced |= target != eyes || turn.is_some();
    }

    #[inline]
    pub fn next_time(&self) -> Deadline {
        let planned = [
            self.plan_at.map(|plan| plan.0).into(),
            self.turn_at,
            self.saccade_at.map(|saccade| saccade.0).into(),
            self.blinks.next,
        ];
        planned.into_iter().fold(Deadline(self.tick_at), Deadline::or_earlier)
    }

    /// Does the one thing that is due.
    pub fn act(&mut self, frame: &Frame<'_>, now: f64, conversation: Option<Conversation>) {
        let blink_rate = blink::per_minute(frame, conversation);
        if let Some((_, focus)) = self.plan_at.take_if(|plan| plan.0 <= now) {
            self.plan(frame, &frame.body(now), now, focus);
        } else if self.turn_at.take(now) {
            self.start_turn(frame, &frame.body(now), now);
            let doing = self.doing(conversation);
            if let Some(life) = &mut self.life {
                life.correct(frame, now, &self.head, doing);
            }
        } else if let Some((_, purpose)) = self.saccade_at.take_if(|saccade| saccade.0 <= now) {
            let size = self.start_saccade(frame, &frame.body(now), now, purpose);
            self.blinks.with_shift(frame, now, size, blink_rate);
        } else if self.blinks.next.has_come(now) {
            self.blinks.blink(frame, now, blink_rate);
        } else {
            self.tick(frame, now);
            self.end_tick(frame, now, conversation);
        }
        self.eyes.let_go_if_outrun(frame, now);
    }

    /// Plans the next tick, and keeps blinks and the head's own motion going, or lets them end.
    #[inline]
    fn end_tick(&mut self, frame: &Frame<'_>, now: f64, conversation: Option<Conversation>) {
        self.tick_at += TICK;
        let blink_rate = blink::per_minute(frame, conversation);
        if self.blinks.next.is_planned() != (blink_rate > 0.0) {
            self.blinks.schedule(frame, now, blink_rate);
        }
        if frame.resolved.life > 0.0 {
            self.life.get_or_insert_with(|| Life::new(frame.seed, now, 0.0));
            if self.focus == Focus::Rest {
                self.saccade_at.get_or_insert((now + 0.5, Purpose::Fixation));
            }
        } else {
            self.life.take_if(|life| life.is_spent(now));
        }
        let doing = self.doing(conversation);
        if let Some(life) = &mut self.life {
            life.tick(frame, now, &self.head, doing);
        }
    }

    #[inline]
    fn doing(&self, role: Option<Conversation>) -> Doing {
        Doing { role, explores: matches!(self.focus, Focus::Scan { .. }) }
    }

    /// Shares a shift between head and eyes, and sets when each starts.
    fn plan(&mut self, frame: &Frame<'_>, body: &Body, now: f64, focus: Focus) {
        let before = std::mem::replace(&mut self.focus, focus);
        let Some(aim) = focus.aim(frame, body, now) else { return };
        if let Some(id) = focus.target().filter(|_| focus.target() != before.target()) {
            self.pursuit = Pursuit::new(frame, body, id, now);
        }
        let earliest = (now + PLANNING).max(self.eyes.free_at() + REFRACTORY);
        let gaze = self.eyes.bearing(body, earliest);
        let size = gaze.distance(aim.bearing);
        match focus {
            Focus::Around { seconds, .. } => {
                // An explorer's head goes first. Now and then it darts part of the way, and the
                // eyes leap ahead of it.
                let (leaps, from) =
                    (self.random.chance((size - 12.0) / (size + 45.0)), self.head.at(now));
                let (goal, first_seconds, lead) = if leaps {
                    (from.lerp(aim.bearing, 0.6), 0.45 + 0.1 * seconds, 0.18)
                } else {
                    (aim.bearing, seconds, 0.07 + 0.15 * seconds.min(1.0))
                };
                self.head.turn_to(frame, now, goal, first_seconds, &mut All);
                self.turn_at = leaps.then_some(now + 0.7 * first_seconds).into();
                let time = earliest.max(now + lead * self.random.factor(0.2));
                self.saccade_at =
                    Some((time, if leaps { Purpose::Shift } else { Purpose::Fixation }));
                return self.engage(now, seconds);
            }
            Focus::Scan { .. } => {
                // An explorer's head is at its fastest about when the eyes jump.
                self.turn_at = Deadline(now);
                self.saccade_at = Some((earliest.max(now + SCAN_LEAD), Purpose::Shift));
                return;
            }
            Focus::Hold { .. } if size < 5.0 * TOLERANCE && self.eyes.lands_at() <= now => {
                self.eyes.anchor = Anchor::Body(self.eyes.bearing(body, now));
                (self.turn_at, self.saccade_at) = (Deadline::NEVER, None);
                return self.engage(now, 0.5);
            }
            Focus::On { id, effort, .. } => {
                let (from, to) = (
                    gaze + frame.kept_sway(body),
                    frame.head_bearing(body, id, aim.bearing, &mut All),
                );
                self.head.share_shift(frame, now, from, to, effort);
            }
            Focus::Hold { .. } => {
                self.head.share_shift(frame, now, gaze, aim.bearing, Effort::Usual)
            }
            Focus::Rest => {}
        }
        // The head is slow to show, so it is seen to start some 50 ms after this.
        let lag =
            (0.1 - 0.003 * size).max(-0.015) + 0.02 * frame.habits.variation * self.random.bell();
        // A large saccade is shaped by the head's plan, so that must exist by then.
        self.turn_at = Deadline((earliest + if size > 30.0 { lag.min(0.0) } else { lag }).max(now));
        self.saccade_at = Some((earliest, Purpose::Shift));
    }

    fn engage(&mut self, now: f64, seconds: f64) {
        let goal = f64::from(self.focus != Focus::Rest);
        if goal != self.engagement.goal {
            self.engagement = self.engagement.redirected(now, goal, seconds.max(0.3));
        }
    }

    fn start_turn(&mut self, frame: &Frame<'_>, body: &Body, now: f64) {
        let Some(aim) = self.focus.aim(frame, body, now) else { return };
        let (goal, seconds) = match self.focus {
            Focus::Rest => (DVec2::ZERO, None),
            Focus::On { id, effort, .. } => {
                let bearing = frame.head_bearing(body, id, aim.bearing, &mut All);
                (self.head.goal_for(frame, body, bearing, effort, &mut All), None)
            }
            Focus::Hold { .. } => {
                (self.head.goal_for(frame, body, aim.bearing, Effort::Usual, &mut All), None)
            }
            Focus::Around { seconds, .. } => (aim.bearing, Some(0.7 * seconds)),
            Focus::Scan { seconds, .. } if aim.bearing == self.head.goal() => {
                return self.engage(now, seconds.into());
            }
            Focus::Scan { seconds, .. } => (aim.bearing, Some(f64::from(seconds).max(0.01))),
        };
        let seconds = seconds.unwrap_or_else(|| self.head.seconds_to(frame, now, goal));
        self.head.turn_to(frame, now, goal, seconds, &mut All);
        self.engage(now, seconds);
    }

    /// The most degrees a second that the head is about to need.
    pub fn head_speed(&self, frame: &Frame<'_>, now: f64) -> f64 {
        let speeds = (0..8).map(|step| self.head.speed(now + 0.05 * f64::from(step)));
        speeds.fold(0.0, f64::max) + life::speed_share(frame)
    }
}

eyeline_math::saved! {
    struct SavedNatural("Natural") for Natural {
        focus: SavedFocus,
        head: SavedHead,
        #[optional]
        life: Option<SavedLife>,
        eyes: SavedEyes,
        pursuit: SavedPursuit,
        blinks: SavedBlinks,
        engagement: SavedMovement,
        nearness: SavedMovement,
        random: Random,
        scatter: Vec2,
        plan_at: Option<(f64, SavedFocus)>,
        turn_at: SavedDeadline,
        saccade_at: Option<(f64, SavedPurpose)>,
        tick_at: f64,
        displaced: bool,
    }

    enum SavedPurpose("Purpose") for Purpose {
        Shift,
        Correction,
        Fixation,
    }
}
