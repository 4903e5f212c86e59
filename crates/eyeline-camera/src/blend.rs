use eyeline_math::{Axes, Validate, Vec3, settings};
use serde::{Deserialize, Serialize};

use crate::{FieldOfView, Lens, View};

settings! {
    /// How one camera gives way to another.
    #[derive(Copy)]
    pub struct BlendSettings {
        /// How long the blend takes. 0 is a cut.
        seconds: f64 = 1.0, with_seconds [non_negative] in "s";
        /// How the blend starts and stops.
        ease: Ease = Ease::InOut, with_ease;
    }
}

eyeline_math::choices! {
    /// The pace of a blend.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Ease {
        /// At constant speed.
        Linear,
        /// Starts gently.
        In,
        /// Stops gently.
        Out,
        /// Starts and stops gently.
        InOut,
    }
}

impl Validate for Ease {}

impl BlendSettings {
    /// How far the blend is after `elapsed` seconds, from 0 to 1.
    pub(crate) fn progress(&self, elapsed: f64) -> f64 {
        if elapsed >= self.seconds - 1e-9 {
            return 1.0;
        }
        let t = elapsed / self.seconds;
        match self.ease {
            Ease::Linear => t,
            Ease::In => t * t,
            Ease::Out => t * (2.0 - t),
            Ease::InOut => t * t * (3.0 - 2.0 * t),
        }
    }
}

impl View {
    /// A `fraction` of the way to `other`. It goes around what the two film, and blends their
    /// angles as they stand, so two level views never roll and yaw is not wrapped.
    #[must_use]
    pub fn blend(&self, other: &Self, fraction: f64, axes: &Axes) -> Self {
        if fraction <= 0.0 || fraction >= 1.0 {
            return if fraction <= 0.0 { *self } else { *other };
        }
        let t = fraction as f32;
        let [(from, from_offset), (to, to_offset)] = [self, other].map(|view| {
            let focus = view.focus.unwrap_or(view.position);
            (focus, view.basis.to_local(view.position - focus))
        });
        let (focus, offset) = (from + (to - from) * t, from_offset + (to_offset - from_offset) * t);
        let lens = blend_lenses([(&self.lens, from_offset), (&other.lens, to_offset)], offset, t);
        let mut view = Self::new(focus, self.angles.lerp(other.angles, fraction), axes, lens);
        view.position += view.basis.to_world(offset);
        view.focus = self.focus.or(other.focus).map(|_| focus);
        view.blend_corrections([self, other], t);
        view
    }
}

fn mix(from: f32, to: f32, t: f32) -> f32 {
    from + (to - from) * t
}

fn blend_lenses(ends: [(&Lens, Vec3); 2], offset: Vec3, t: f32) -> Lens {
    let [(from, _), (to, _)] = ends;
    let nearer = if t < 0.5 { from } else { to };
    let fov = if let (Some(from), Some(to)) = (from.vertical_fov(), to.vertical_fov()) {
        FieldOfView::Vertical(from + (to - from) * f64::from(t))
    } else {
        // There is nothing between perspective and none: it switches half way, at equal subject size.
        let depth = |offset: Vec3| offset.z.max(0.1);
        let [from, to] = ends.map(|(lens, offset)| lens.half_size_at(depth(offset)).y);
        match nearer.fov {
            FieldOfView::Orthographic(_) => FieldOfView::Orthographic(2.0 * mix(from, to, t)),
            _ => FieldOfView::Vertical(
                eyeline_math::Angle::atan2(mix(from, to, t), depth(offset)) * 2.0,
            ),
        }
    };
    let near = mix(from.near, to.near, t);
    let far = from
        .far
        .zip(to.far)
        .map(|(from, to)| mix(from, to, t))
        .or(nearer.far.map(|far| far.max(2.0 * near)));
    Lens { fov, aspect: mix(from.aspect, to.aspect, t), near, far }
}
