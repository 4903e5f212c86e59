//! A listener's nods, and the beats with which a speaker's head marks stress.

use eyeline_math::Random;

use super::movement::{Movement, SavedMovement};
use crate::Conversation;
use crate::deadline::{Deadline, SavedDeadline};
use crate::frame::Frame;
use crate::temper::{self, Trait};

/// Bouts of dips of the head, in which each dip is smaller than the last.
#[derive(Clone, Debug)]
pub(super) struct Nods {
    pitch: Movement<f64>,
    /// When the head next turns down or up.
    next: Deadline,
    /// The dips that are left of this bout, and the degrees of the next.
    dips: u32,
    depth: f32,
    /// The seconds from the top of a dip to its bottom.
    stroke: f32,
}

impl Default for Nods {
    fn default() -> Self {
        Self { pitch: Movement::default(), next: Deadline::NEVER, dips: 0, depth: 0.0, stroke: 0.2 }
    }
}

impl Nods {
    #[inline]
    pub fn pitch(&self, time: f64) -> f64 {
        self.pitch.at(time)
    }

    pub fn are_over(&self, now: f64) -> bool {
        self.pitch.goal == 0.0 && now >= self.pitch.ends()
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
        let role = role.filter(|_| frame.resolved.life > 0.0);
        if self.next.take(now) {
            if self.pitch.goal == 0.0 && self.dips == 0 {
                let Some(role) = role else { return };
                self.begin_bout(frame, random, role);
            }
            self.strike(frame, now, limit);
        }
        if let Some(role) = role.filter(|_| !self.next.is_planned()) {
            let pause = match role {
                Conversation::Listening => 3.9,
                Conversation::Speaking => 2.3,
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
            Conversation::Speaking => (1, 3.2, 0.2),
            Conversation::Thinking => (1, 3.0, 0.36),
        };
        self.dips = dips;
        self.depth = (depth * frame.resolved.life * random.factor(0.25)) as f32;
        self.stroke = (stroke * random.factor(0.15)) as f32;
    }

    /// Sends the head down, or back up if it is down.
    fn strike(&mut self, frame: &Frame<'_>, now: f64, limit: f64) {
        let mut goal = 0.0;
        if self.pitch.goal == 0.0 {
            goal = -f64::from(self.depth);
            (self.dips, self.depth) = (self.dips - 1, self.depth * 0.72);
        }
        let is_last = goal == 0.0 && self.dips == 0;
        let seconds = f64::from(self.stroke) * if is_last { 2.2 } else { 1.35 };
        let limit = if limit > 0.0 { limit } else { 0.2 * frame.settings.head.speed };
        self.pitch = self.pitch.redirected_within(now, goal, seconds, limit);
        // The next stroke takes over before this one ends, so a nod swings and never stops.
        self.next = (!is_last).then(|| now + 0.62 * (self.pitch.ends() - now)).into();
    }
}

eyeline_math::saved! {
    struct SavedNods("Nods") for Nods {
        pitch: SavedMovement,
        next: SavedDeadline,
        dips: u32,
        depth: f32,
        stroke: f32,
    }
}
