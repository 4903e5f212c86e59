use eyeline_math::glam::DVec2;
use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{Vec2, settings};

settings! {
    /// How the move stick responds.
    pub struct MoveStickSettings {
        /// A deflection smaller than this counts as none. The rest of the stick's travel is rescaled to
        /// start from 0.
        dead_zone: f64 = 0.15, with_dead_zone [within(0.0, 0.95)] in "ratio";
        /// A deflection this near to the rim counts as full.
        outer_dead_zone: f64 = 0.0, with_outer_dead_zone [within(0.0, 0.95)] in "ratio";
        /// A deflection this near to an axis snaps to that axis.
        axial_dead_zone: f64 = 0.0, with_axial_dead_zone [within(0.0, 0.7)] in "ratio";
        /// The deflection is raised to this power; above 1 gives finer control near the centre.
        curve: f64 = 1.0, with_curve [within(0.1, 10.0)] in "ratio";
    }
    checked by MoveStickSettings::leaves_travel
}

impl MoveStickSettings {
    pub(crate) fn leaves_travel(&self) -> Checked {
        let travel = self.dead_zone + self.outer_dead_zone < 1.0;
        field(
            "outer_dead_zone",
            require(travel, || "and `dead_zone` must add up to less than 1".into()),
        )
    }

    /// The raw stick through its dead zones and curve; never longer than 1.
    pub(crate) fn shape(&self, raw: Vec2) -> DVec2 {
        if raw == Vec2::ZERO {
            return DVec2::ZERO;
        }
        let raw = raw.as_dvec2();
        let travel = 1.0 - self.dead_zone - self.outer_dead_zone;
        let deflection = ((raw.length() - self.dead_zone) / travel).min(1.0);
        if deflection <= 0.0 {
            return DVec2::ZERO;
        }
        // The axial zone acts on the direction alone, so it costs no speed on the diagonals.
        let direction = raw.normalize();
        let zone = self.axial_dead_zone;
        let snapped = direction - direction.clamp(DVec2::splat(-zone), DVec2::splat(zone));
        snapped.normalize_or_zero() * libm::pow(deflection, self.curve)
    }
}
