use eyeline_math::Random;

use crate::deadline::{Deadline, SavedDeadline};

#[derive(Clone, Debug)]
pub(super) struct Blinks {
    /// When the next spontaneous one begins.
    pub next: Deadline,
    began: f64,
    seconds: f32,
    random: Random,
    /// This character's own leaning, in standard deviations.
    eagerness: f32,
}

/// From the first movement of the lid to the last. The visible part of it is about 190 ms.
const SECONDS: f64 = 0.245;
/// The lid is shut between these shares of that time: it closes twice as fast as it opens.
const SHUT: (f64, f64) = (0.3, 0.38);

impl Blinks {
    pub fn new(seed: u64) -> Self {
        let mut random = Random::new(seed, "blink");
        Self {
            next: Deadline::NEVER,
            began: -2.0,
            seconds: 0.0,
            eagerness: random.bell() as f32,
            random,
        }
    }

    /// Draws the time of the next one.
    pub fn schedule(&mut self, now: f64, per_minute: f64, variation: f64) {
        let spread = 0.55 * variation + 1e-3;
        let factor = self.random.factor(spread)
            * libm::exp(-spread * spread / 2.0 - 0.1 * variation * f64::from(self.eagerness));
        self.next = (per_minute > 0.0)
            .then(|| now + (60.0 / per_minute * factor).max(2.0 * SECONDS))
            .into();
    }

    pub fn blink(&mut self, now: f64, per_minute: f64, variation: f64) {
        if now >= self.began + f64::from(self.seconds) {
            (self.began, self.seconds) =
                (now, (SECONDS * self.random.factor(0.13 * variation)) as f32);
        }
        self.schedule(now, per_minute, variation);
    }

    /// A large shift of gaze tends to bring the next blink forward.
    pub fn with_shift(&mut self, now: f64, degrees: f64, per_minute: f64, variation: f64) {
        let due = ((now - self.began) * per_minute / 45.0).min(1.0);
        if degrees > 20.0 && self.random.chance(((degrees - 20.0) / 25.0).min(0.9) * due * due) {
            self.blink(now, per_minute, variation);
        }
    }

    #[inline]
    pub fn closure(&self, time: f64) -> f64 {
        if time >= self.began + f64::from(self.seconds) {
            return 0.0;
        }
        let share = (time - self.began) / f64::from(self.seconds);
        let x = (share / SHUT.0).min((1.0 - share) / (1.0 - SHUT.1)).min(1.0);
        x * x * (3.0 - 2.0 * x)
    }
}

eyeline_math::saved! {
    struct SavedBlinks("Blinks") for Blinks {
        next: SavedDeadline,
        began: f64,
        seconds: f32,
        random: Random,
        eagerness: f32,
    }
}
