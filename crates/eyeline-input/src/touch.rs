//! Fingers on a screen: one drags, and two pan, pinch and twist.

use eyeline_math::{Angle, Intent, Validate, Vec2, settings};
use serde::{Deserialize, Serialize};

settings! {
    /// What fingers do. Two on a screen always pan and pinch.
    #[derive(Copy)]
    pub struct TouchSettings {
        /// What a drag with one finger does.
        one_finger: OneFinger = OneFinger::Looks, with_one_finger;
        /// How far a drag of one screen height looks. A negative number turns the other way.
        degrees_per_screen: f64 = 120.0, with_degrees_per_screen in "deg/screen";
        /// Whether twisting two fingers turns the view, as seen from above.
        twists: bool = false, with_twists;
        /// The camera's `zoom_step`, by which a pinch is counted in notches. If the two are the
        /// same, the scene stays under both fingers.
        zoom_step: f64 = 1.1, with_zoom_step [within(1.001, 100.0)] in "ratio";
        /// Whether scrolling on a trackpad pans. Otherwise it zooms.
        scroll_pans: bool = true, with_scroll_pans;
    }
}

eyeline_math::choices! {
    /// What a drag with one finger does.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum OneFinger {
        /// It turns the view, as a mouse does.
        Looks,
        /// It drags the scene.
        Pans,
        /// It is left to the game.
        Nothing,
    }
}

impl Validate for OneFinger {}

impl TouchSettings {
    /// The notches that make the picture `factor` times as large.
    pub(crate) fn notches(&self, factor: f64) -> f64 {
        libm::log(factor) / libm::log(self.zoom_step)
    }
}

/// In half screen heights. Fingers nearer than this give no sound angle or ratio.
const LEAST_SPREAD: f32 = 0.01;

/// The fingers that are down. A third is ignored.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fingers {
    down: [Option<(u64, Vec2)>; 2],
    /// The last few that came down on the interface, and stay its own wherever they go.
    on_ui: [Option<u64>; 4],
}

impl Fingers {
    pub fn lift(&mut self, finger: u64) {
        self.down.iter_mut().for_each(|it| _ = it.take_if(|it| it.0 == finger));
        self.on_ui.iter_mut().for_each(|it| _ = it.take_if(|it| *it == finger));
    }

    /// Returns whether the finger was down already. If not, it is now.
    pub fn holds(&mut self, finger: u64, place: Vec2, is_on_ui: bool) -> bool {
        if self.down.iter().flatten().any(|it| it.0 == finger) {
            return true;
        }
        if self.on_ui.contains(&Some(finger)) {
            return false;
        }
        if is_on_ui {
            let slot = self.on_ui.iter().position(Option::is_none).unwrap_or(0);
            self.on_ui[slot] = Some(finger);
        } else if let Some(free) = self.down.iter_mut().find(|it| it.is_none()) {
            *free = Some((finger, place));
        }
        false
    }

    /// Adds to `intent` what the move of a finger that is down asks for.
    pub fn slide(
        &mut self,
        finger: u64,
        to: Vec2,
        aspect: f32,
        settings: &TouchSettings,
        intent: &mut Intent,
    ) {
        let other = self.down.iter().flatten().find(|it| it.0 != finger).map(|it| it.1);
        let Some(own) = self.down.iter_mut().flatten().find(|it| it.0 == finger) else { return };
        let (from, square) = (std::mem::replace(&mut own.1, to), Vec2::new(aspect, 1.0));
        match (other, settings.one_finger) {
            (Some(other), _) => {
                (intent.cursor, intent.drag) =
                    (to.midpoint(other), intent.drag + (to - from) / 2.0);
                let [before, after] = [from, to].map(|it| (it - other) * square);
                if before.length().min(after.length()) > LEAST_SPREAD {
                    intent.zoom +=
                        settings.notches(f64::from(after.length()) / f64::from(before.length()));
                    if settings.twists {
                        // The scene turns with the fingers, so the view turns against them.
                        intent.look.yaw += -Angle::atan2(before.perp_dot(after), before.dot(after));
                    }
                }
            }
            (None, OneFinger::Pans) => (intent.cursor, intent.drag) = (to, intent.drag + to - from),
            (None, OneFinger::Looks) => {
                let degrees = ((to - from) * square).as_dvec2() * settings.degrees_per_screen / 2.0;
                intent.look.yaw += Angle::degrees(-degrees.x);
                intent.look.pitch += Angle::degrees(degrees.y);
                intent.cursor = from;
            }
            (None, OneFinger::Nothing) => {}
        }
    }
}

eyeline_math::saved! {
    struct SavedFingers("Fingers") for Fingers {
        down: [Option<(u64, Vec2)>; 2],
        on_ui: [Option<u64>; 4],
    }
}
