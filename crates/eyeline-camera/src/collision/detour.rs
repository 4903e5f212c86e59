//! Avoidance for a view that was clear, for as long as something moves it: a blend, or confines.

use eyeline_math::Scene;

use super::avoid::Avoider;
use super::task::Task;
use super::{AvoidSettings, CollisionSettings};
use crate::View;
use crate::corrections::Cleared;

impl Avoider {
    /// Takes `view` round geometry while it `is_moved`, and after that until it is back where it
    /// belongs. `running` is `None` between those times. Returns whether it has seen to the view.
    #[inline]
    pub fn detour(
        running: &mut Option<Self>,
        dt: f64,
        is_moved: bool,
        is_cut: bool,
        view: &mut View,
        scene: &dyn Scene,
    ) -> bool {
        (is_moved || running.is_some())
            && Self::go_round(running, dt, is_moved, is_cut, view, scene)
    }

    fn go_round(
        running: &mut Option<Self>,
        dt: f64,
        is_moved: bool,
        is_cut: bool,
        view: &mut View,
        scene: &dyn Scene,
    ) -> bool {
        running.take_if(|_| is_cut);
        let Some(arm) = view.arm_or_focus().filter(|_| is_moved || running.is_some()) else {
            *running = None;
            return false;
        };
        let settings = settings_like(view);
        let task = Task::new(&settings, view, arm.anchor, scene).letting_go(!is_moved);
        running
            .get_or_insert_with(
                || if is_cut { Self::after_cut(&task) } else { Self::at_view(&task) },
            )
            .step(dt, &task, view);
        view.note_what_hides(scene);
        running.take_if(|avoider| !is_moved && avoider.is_idle());
        true
    }
}

/// A view that only pulls in gets no swing.
fn settings_like(view: &View) -> CollisionSettings {
    let Cleared { avoids, min_distance, .. } = view.cleared.unwrap_or_default();
    let avoid = AvoidSettings::default();
    CollisionSettings::default()
        .with_radius(view.collision_radius.unwrap_or_default())
        .with_min_distance(min_distance)
        .with_avoid(if avoids { avoid } else { avoid.with_max_swing(eyeline_math::Angle::ZERO) })
}
