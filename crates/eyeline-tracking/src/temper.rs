//! How one `Lifelike` character differs from another, and from itself a while ago.

use eyeline_math::Random;

use crate::frame::Frame;

/// A way in which characters differ.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Trait {
    Pace,
    Pitch,
    Sway,
    Scatter,
    Lean,
    Tempo,
    Unsteadiness,
    Smoothness,
}

/// Seconds from one mood to the next.
const MOOD: f64 = 12.0;

/// The part of a trait that is the character's own for good, in standard deviations.
pub(crate) fn nature(frame: &Frame<'_>, which: Trait) -> f64 {
    draw(frame, which, 0)
}

/// A factor about 1, half from the character's nature and half from its mood. It follows from the
/// seed and the time alone, so it needs no state and outlasts a change of detail.
pub(crate) fn factor(frame: &Frame<'_>, which: Trait, now: f64, spread: f64) -> f64 {
    let (index, share) = ((now / MOOD) as u64, (now / MOOD).fract());
    let mood = draw(frame, which, index + 1) * (1.0 - share).sqrt()
        + draw(frame, which, index + 2) * share.sqrt();
    libm::exp(spread * (nature(frame, which) + mood) * std::f64::consts::FRAC_1_SQRT_2)
}

fn draw(frame: &Frame<'_>, which: Trait, index: u64) -> f64 {
    let mut random = Random::new(frame.seed, "temper").skipped(index * 8 + which as u64);
    random.bell().clamp(-2.2, 2.2) * frame.habits.variation.min(1.5)
}
