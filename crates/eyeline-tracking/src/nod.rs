//! Nods and shakes of the head, and the beats with which a speaker's head marks stress.

use eyeline_math::Random;
use eyeline_math::lanes::All;

use crate::Conversation;
use crate::deadline::{Deadline, SavedDeadline};
use crate::frame::Frame;
use crate::movement::{Movement, SavedMovement};
use crate::temper::{self, Trait};

/// Bouts of dips of the head, in which each dip is smaller than the last.
#[derive(Clone, Debug)]
pub(crate) struct Nods {
    pub angle: Movement<f64>,
    /// When the head next turns down or up.
    pub next: Deadline,
    /// The dips that are left of this bout, and the degrees of the next.
    dips: u32,
    depth: f32,
    /// The seconds from the top of a dip to its bottom.
    stroke: f32,
}

impl Default for Nods {
    fn default() -> Self {
        Self { angle: Movement::default(), next: Deadline::NEVER, dips: 0, depth: 0.0, stroke: 0.2 }
    }
}

impl Nods {
    #[inline]
    pub fn pitch(&self, time: f64) -> f64 {
        self.angle.at(time)
    }

    pub fn are_over(&self, now: f64) -> bool {
        self.angle.goal == 0.0 && now >= self.angle.ends()
    }

    /// Starts the next stroke if it is due, at no more than `limit` degrees a second.
    #[inline]
    pub fn tick(
        &mut self,
        frame: &Frame<'_>,
        random: &mut Random,
        now: f64,
        role: Option<Conversation>,
        limit: f64,
    ) {
        // A voice that the game feeds brings its own beats.
        let has_voice = frame.overlay.as_ref().is_some_and(|overlay| overlay.has_voice);
        let role = role.filter(|role| frame.resolved.life > 0.0 && !(has_voice && role.speaks()));
        if self.next.take(now) {
            if self.angle.goal == 0.0 && self.dips == 0 {
                let Some(role) = role else { return };
                self.begin_bout(frame, random, role);
            }
            self.strike(
                now,
                if limit > 0.0 { limit } else { 0.2 * frame.settings.head.speed },
                false,
            );
        }
        if let Some(role) = role.filter(|_| !self.next.is_planned()) {
            let pause = match role {
                Conversation::Listening => 3.9,
                Conversation::Speaking | Conversation::Concluding => 2.3,
                Conversation::Thinking => 14.0,
            };
            let tempo = temper::factor(frame, Trait::Tempo, now, 0.12);
            self.next = Deadline(now + pause * tempo * random.factor(0.45));
        }
    }

    fn begin_bout(&mut self, frame: &Frame<'_>, random: &mut Random, role: Conversation) {
        // A listener nods at about three cycles a second, and a longer nod starts larger.
        let (dips, depth, stroke) = match role {
            Conversation::Listening => {
                let dips = 1 + u32::from(random.chance(0.6)) + u32::from(random.chance(0.25));
                (dips, 2.6 + 0.6 * f64::from(dips), 0.16)
            }
            Conversation::Speaking | Conversation::Concluding => (1, 3.2, 0.2),
            Conversation::Thinking => (1, 3.0, 0.36),
        };
        self.dips = dips;
        self.depth = (depth * frame.resolved.life * random.factor(0.25)) as f32;
        self.stroke = (stroke * random.factor(0.15)) as f32;
    }

    /// Begins a bout at once, in place of any that is under way.
    pub fn start(&mut self, now: f64, dips: u32, depth: f64, stroke: f64) {
        (self.dips, self.depth, self.stroke) = (dips, depth as f32, stroke as f32);
        self.next = Deadline(now);
    }

    /// Makes the next stroke the last.
    pub fn cut_short(&mut self) {
        self.dips = 0;
    }

    /// Sends the head down, or back up if it is down. If it `swings`, it goes from side to side instead.
    pub fn strike(&mut self, now: f64, limit: f64, swings: bool) {
        let mut goal = 0.0;
        if self.dips > 0 && (swings || self.angle.goal == 0.0) {
            goal = -f64::from(self.depth);
            (self.dips, self.depth) =
                (self.dips - 1, self.depth * if swings { -0.8 } else { 0.72 });
        }
        let is_last = goal == 0.0 && self.dips == 0;
        let seconds = f64::from(self.stroke.max(0.01)) * if is_last { 2.2 } else { 1.35 };
        self.angle = self.angle.redirected_within(now, goal, seconds, limit, &mut All);
        // The next stroke takes over before this one ends, so a nod swings and never stops.
        self.next = (!is_last).then(|| now + (0.62 * (self.angle.ends() - now)).max(0.01)).into();
    }
}

eyeline_math::saved! {
    struct SavedNods("Nods") for Nods {
        pitch as angle: SavedMovement,
        next: SavedDeadline,
        dips: u32,
        depth: f32,
        stroke: f32,
    }
}
