use eyeline_math::{Angle, Vec2, settings};

settings! {
    /// A flick stick: push it to the rim to face that way, and roll it along the rim to keep turning.
    pub struct FlickSettings {
        /// The deflection that starts a flick.
        threshold: f64 = 0.9, with_threshold [within(0.2, 1.0)] in "ratio";
        /// How long a flick takes.
        seconds: f64 = 0.1, with_seconds [within(0.001, 10.0)] in "s";
        /// Evens out the steps in which a stick reports a slow roll.
        smoothing: Option<FlickSmoothing> = None, with_smoothing;
    }
}

settings! {
    /// A stick reports its direction in steps of about half a degree, which show as a stutter.
    /// Small steps are eased in and large ones are not, so a fast roll has no lag. Nothing is lost.
    pub struct FlickSmoothing {
        /// A step of this size or more is made at once. One of half this size or less is wholly smoothed.
        threshold: Angle = Angle::degrees(4.0), with_threshold [within(0.01, 180.0)];
        /// The half-life with which a smoothed step is made.
        half_life: f64 = 0.025, with_half_life [within(0.001, 1.0)] in "s";
    }
}

/// A thumb trembling at the threshold must not flick again.
const RELEASE_SHARE: f64 = 0.85;

#[derive(Clone, Debug, Default)]
pub(crate) struct Flick {
    /// Where the stick points while it is at the rim.
    pointing: Option<Angle>,
    /// The degrees of the flick under way, and how long it has run.
    size: f64,
    elapsed: f64,
    /// The degrees of rolling that have yet to be eased in.
    owed: f64,
}

impl Flick {
    pub fn set(&mut self, settings: &FlickSettings, raw: Vec2) -> f64 {
        let share = if self.pointing.is_some() { RELEASE_SHARE } else { 1.0 };
        let at_rim = f64::from(raw.length()) >= settings.threshold * share - 1e-6;
        let now = at_rim.then(|| Angle::atan2(-raw.x, raw.y));
        match (std::mem::replace(&mut self.pointing, now), now) {
            (Some(before), Some(now)) => {
                let step = (now - before).wrapped().to_degrees();
                let Some(smoothing) = &settings.smoothing else { return step };
                let share =
                    (2.0 * step.abs() / smoothing.threshold.to_degrees() - 1.0).clamp(0.0, 1.0);
                self.owed += step * (1.0 - share);
                return step * share;
            }
            (None, Some(now)) => {
                self.size = self.remaining(settings) + now.to_degrees();
                self.elapsed = 0.0;
            }
            (_, None) => {}
        }
        0.0
    }

    fn remaining(&self, settings: &FlickSettings) -> f64 {
        let left = (1.0 - self.elapsed / settings.seconds).clamp(0.0, 1.0);
        self.size * left * left
    }

    pub fn is_turning(&self, settings: &FlickSettings) -> bool {
        self.remaining(settings) != 0.0 || self.owed != 0.0
    }

    pub fn advance(&mut self, settings: &FlickSettings, dt: f64) -> f64 {
        let before = self.remaining(settings);
        self.elapsed += dt;
        let kept = settings
            .smoothing
            .as_ref()
            .map_or(0.0, |it| self.owed * libm::exp2(-dt / it.half_life));
        let kept = if kept.abs() < 1e-10 { 0.0 } else { kept };
        before - self.remaining(settings) + (std::mem::replace(&mut self.owed, kept) - kept)
    }
}

eyeline_math::saved! {
    struct SavedFlick("Flick") for Flick {
        pointing: Option<Angle>,
        size: f64,
        elapsed: f64,
        #[optional]
        owed: f64,
    }
}
