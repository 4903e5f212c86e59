use std::collections::BTreeMap;

use eyeline_math::{Angle, Validate, settings};
use serde::{Deserialize, Serialize};

use crate::{
    ActionSettings, ContextSettings, GyroSettings, KeySettings, LookStickSettings, MouseSettings,
    MoveStickSettings, TouchSettings,
};

settings! {
    /// Everything about a player's controls.
    pub struct ControlSettings {
        /// The mouse and its wheel.
        mouse: MouseSettings = MouseSettings::default(), with_mouse;
        /// The stick that looks.
        look_stick: LookStickSettings = LookStickSettings::default(), with_look_stick;
        /// The stick that moves.
        move_stick: MoveStickSettings = MoveStickSettings::default(), with_move_stick;
        /// The gamepad's gyro.
        gyro: GyroSettings = GyroSettings::default(), with_gyro;
        /// The buttons that move, look and zoom.
        keys: KeySettings = KeySettings::default(), with_keys;
        /// Slows looking as the lens zooms in, by the ratio of the tangents of half the fields of view.
        zoom_scaling: Option<ZoomScaling> = None, with_zoom_scaling;
        /// What becomes of looking while [`TimeScale`](crate::InputEvent::TimeScale) slows the game.
        slow_motion: SlowMotion = SlowMotion::SlowsSticks, with_slow_motion;
        /// The game's actions, by name.
        actions: BTreeMap<String, ActionSettings> = BTreeMap::new(), with_actions
            read by eyeline_math::settings::unique_names;
        /// Further sets of actions that can be switched on, such as a menu's, by name. They get a press
        /// before `actions` do.
        contexts: BTreeMap<String, ContextSettings> = BTreeMap::new(), with_contexts
            read by eyeline_math::settings::unique_names;
        /// Gestures on a touch screen or a trackpad. Without this block, touches and pinches do nothing and
        /// a trackpad's scrolling zooms.
        touch: Option<TouchSettings> = None, with_touch;
    }
    checked by ControlSettings::action_names_are_unique
}

eyeline_math::choices! {
    /// Which ways of looking keep pace with the game's clock, when that is not the player's.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum SlowMotion {
        /// Sticks, gyro and keys slow down with the game, and the mouse does not.
        #[default]
        SlowsSticks,
        /// Every device aims as fast as ever.
        SlowsNothing,
        /// The mouse slows down too.
        SlowsAll,
    }
}

impl Validate for SlowMotion {}

impl ControlSettings {
    /// Adds an action of play, from a [`Button`](crate::Button) or full [`ActionSettings`].
    #[must_use]
    pub fn with_action(
        mut self,
        name: impl Into<String>,
        action: impl Into<ActionSettings>,
    ) -> Self {
        self.actions.insert(name.into(), action.into());
        self
    }
}

settings! {
    /// Scales looking so that a movement of the hand covers the same part of the screen at any zoom.
    pub struct ZoomScaling {
        /// On a stage, the camera whose lens to follow. Otherwise call
        /// [`Controls::set_field_of_view`](crate::Controls::set_field_of_view).
        camera: Option<String> = None, with_camera(name) names Camera;
        /// The vertical field of view at which sensitivity is as set.
        reference: Angle = Angle::degrees(60.0), with_reference [within(0.01, 179.0)];
    }
}
