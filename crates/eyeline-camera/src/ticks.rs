use eyeline_math::Pose;

/// Smooth motion for something that only moves on fixed ticks, one tick late.
#[derive(Clone, Copy, Debug)]
pub struct TickInterpolator {
    previous: Pose,
    latest: Pose,
}

impl TickInterpolator {
    /// At rest at a position or pose. Make a new one after a teleport.
    #[must_use]
    pub fn new(pose: impl Into<Pose>) -> Self {
        let pose = Some(pose.into()).filter(Pose::is_valid).unwrap_or_default();
        Self { previous: pose, latest: pose }
    }

    /// Call it after every fixed tick. A pose that is not finite counts as no movement.
    pub fn tick(&mut self, pose: impl Into<Pose>) {
        self.previous = self.latest;
        self.latest = Some(pose.into()).filter(Pose::is_valid).unwrap_or(self.latest);
    }

    /// The pose to show when this `fraction` of a tick has passed since the last one.
    #[must_use]
    pub fn sample(&self, fraction: f32) -> Pose {
        self.previous.lerp(self.latest, if fraction > 0.0 { fraction } else { 0.0 })
    }
}

eyeline_math::saved! {
    stored struct SavedTickInterpolator("TickInterpolator") for TickInterpolator {
        previous: Pose,
        latest: Pose,
    }
}
