use eyeline_math::Random;

use crate::Conversation;
use crate::deadline::{Deadline, SavedDeadline};
use crate::frame::Frame;

#[derive(Clone, Debug)]
pub(super) struct Blinks {
    /// When the next spontaneous one begins.
    pub next: Deadline,
    began: f64,
    seconds: f32,
    /// How far the lids stay open in this one.
    gap: f32,
    random: Random,
    /// This character's own leaning, in standard deviations.
    eagerness: f32,
}

/// From the first movement of the lid to the last. The visible part of it is about 190 ms.
const SECONDS: f64 = 0.245;
/// The lid is shut between these shares of that time: it closes twice as fast as it opens.
const SHUT: (f64, f64) = (0.3, 0.38);

/// In `Lifelike`, the shares of blinks that don't shut the lids, and that another follows at once.
const PARTIAL: f64 = 0.2;
const DOUBLE: f64 = 0.1;

pub(super) fn per_minute(frame: &Frame<'_>, role: Option<Conversation>) -> f64 {
    frame.habits.blinks_per_minute * if role.is_some_and(Conversation::speaks) { 1.5 } else { 1.0 }
}

impl Blinks {
    pub fn new(seed: u64) -> Self {
        let mut random = Random::new(seed, "blink");
        Self {
            next: Deadline::NEVER,
            began: -2.0,
            seconds: 0.0,
            gap: 0.0,
            eagerness: random.bell() as f32,
            random,
        }
    }

    /// Draws the time of the next one.
    pub fn schedule(&mut self, frame: &Frame<'_>, now: f64, per_minute: f64) {
        let variation = frame.habits.variation;
        let spread = 0.55 * variation + 1e-3;
        let mut factor = self.random.factor(spread)
            * libm::exp(-spread * spread / 2.0 - 0.1 * variation * f64::from(self.eagerness));
        if frame.is_lifelike() {
            // The second of a double blink comes out of the same rate.
            factor *= 1.0 + DOUBLE;
        }
        self.next = (per_minute > 0.0)
            .then(|| now + (60.0 / per_minute * factor).max(2.0 * SECONDS))
            .into();
    }

    pub fn blink(&mut self, frame: &Frame<'_>, now: f64, per_minute: f64) {
        let open_for = now - self.began - f64::from(self.seconds);
        if open_for >= 0.0 {
            let seconds = SECONDS * self.random.factor(0.13 * frame.habits.variation);
            (self.began, self.seconds, self.gap) = (now, seconds as f32, 0.0);
        }
        self.schedule(frame, now, per_minute);
        if frame.is_lifelike() && open_for >= 0.0 {
            if self.random.chance(PARTIAL) {
                self.gap = self.random.between(0.15, 0.45) as f32;
                self.seconds *= 0.85;
            }
            if open_for > SECONDS && per_minute > 0.0 && self.random.chance(DOUBLE) {
                self.next =
                    Deadline(now + f64::from(self.seconds) + self.random.between(0.03, 0.15));
            }
        }
    }

    /// A large shift of gaze tends to bring the next blink forward.
    pub fn with_shift(&mut self, frame: &Frame<'_>, now: f64, degrees: f64, per_minute: f64) {
        let due = ((now - self.began) * per_minute / 45.0).min(1.0);
        if degrees > 20.0 && self.random.chance(((degrees - 20.0) / 25.0).min(0.9) * due * due) {
            self.blink(frame, now, per_minute);
        }
    }

    #[inline]
    pub fn closure(&self, time: f64) -> f64 {
        if time >= self.began + f64::from(self.seconds) {
            return 0.0;
        }
        let share = (time - self.began) / f64::from(self.seconds);
        let x = (share / SHUT.0).min((1.0 - share) / (1.0 - SHUT.1)).min(1.0);
        x * x * (3.0 - 2.0 * x) * f64::from(1.0 - self.gap.clamp(0.0, 1.0))
    }
}

eyeline_math::saved! {
    struct SavedBlinks("Blinks") for Blinks {
        next: SavedDeadline,
        began: f64,
        seconds: f32,
        #[optional]
        gap: f32,
        random: Random,
        eagerness: f32,
    }
}
