use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{Turn, Vec2, settings};

use crate::Button;

settings! {
    /// How the mouse looks, pans and zooms.
    pub struct MouseSettings {
        /// The sensitivity, unless `centimetres_per_turn` or `quake_sensitivity` is given.
        degrees_per_count: f64 = 0.1, with_degrees_per_count [non_negative] in "deg/count";
        /// The sensitivity as the distance on the desk for a turn of 360 degrees, at this `dpi`.
        centimetres_per_turn: Option<f64> = None, with_centimetres_per_turn [positive] in "cm" try "30";
        /// Sensitivity as in Quake and Source games, where 1 is 0.022 degrees a count.
        quake_sensitivity: Option<f64> = None, with_quake_sensitivity [positive] in "ratio" try "2";
        /// The mouse's counts per inch.
        dpi: f64 = 800.0, with_dpi [positive] in "counts/inch";
        /// Vertical sensitivity as a share of the horizontal.
        vertical_scale: f64 = 1.0, with_vertical_scale [non_negative] in "ratio";
        /// Whether moving the mouse right looks left.
        invert_x: bool = false, with_invert_x;
        /// Whether moving the mouse down looks up.
        invert_y: bool = false, with_invert_y;
        /// If this is given, the mouse looks only while this button is down.
        look_button: Option<Button> = None, with_look_button;
        /// While this button is down, the mouse drags the view sideways instead of looking.
        pan_button: Option<Button> = None, with_pan_button;
        /// The counts that pan by one screen height.
        counts_per_screen: f64 = 1000.0, with_counts_per_screen [positive] in "counts/screen";
        /// The pixels of touchpad scrolling that count as one wheel notch.
        pixels_per_notch: f64 = 100.0, with_pixels_per_notch [positive] in "pixels/notch";
        /// Whether a pan keeps the grabbed point exactly under the cursor, instead of going by
        /// `counts_per_screen`.
        pans_by_cursor: bool = false, with_pans_by_cursor;
        /// A cursor within this share of the window's height from an edge acts as the movement key for that
        /// direction.
        edge_scroll: Option<f32> = None, with_edge_scroll [within(0.001, 0.5)] in "screens" try "0.02";
    }
    checked by one_sensitivity
}

fn one_sensitivity(mouse: &MouseSettings) -> Checked {
    let both = mouse.centimetres_per_turn.is_some() && mouse.quake_sensitivity.is_some();
    field(
        "quake_sensitivity",
        require(!both, || "can't be given with `centimetres_per_turn`: keep one".into()),
    )
}

/// -1 if inverted, or else 1.
pub(crate) fn sign(inverted: bool) -> f64 {
    if inverted { -1.0 } else { 1.0 }
}

impl MouseSettings {
    pub(crate) fn turn(&self, right: f64, down: f64) -> Turn {
        let degrees = match (self.centimetres_per_turn, self.quake_sensitivity) {
            (Some(centimetres), _) => 360.0 / (centimetres / 2.54 * self.dpi),
            (_, Some(sensitivity)) => 0.022 * sensitivity,
            _ => self.degrees_per_count,
        };
        Turn::degrees(
            -right * degrees * sign(self.invert_x),
            -down * degrees * self.vertical_scale * sign(self.invert_y),
        )
    }

    /// The scene follows the hand, so the view goes the other way.
    pub(crate) fn pan(&self, right: f64, down: f64) -> Vec2 {
        Vec2::new((-right / self.counts_per_screen) as f32, (down / self.counts_per_screen) as f32)
    }
}
