use eyeline_math::Validate;
use eyeline_math::settings::within;
use serde::Serialize;

use crate::Button;

eyeline_math::readable_enum! {
    /// Something a device reported.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize)]
    #[non_exhaustive]
    pub enum InputEvent {
        /// A button went down. Repeats are ignored.
        Press(Button),
        /// A button came up.
        Release(Button),
        /// Raw mouse counts, right and down.
        Mouse(f64, f64),
        /// Where the cursor is, from -1 to 1 rightward and upward.
        Cursor(f32, f32),
        /// Wheel notches or lines; positive zooms in.
        Wheel(f64),
        /// Scrolling in pixels, as touchpads report it; positive zooms in.
        WheelPixels(f64),
        /// The look stick, right and up from -1 to 1, held until the next.
        LookStick(f32, f32),
        /// The move stick, right and forward from -1 to 1, held until the next.
        MoveStick(f32, f32),
        /// Degrees a second about the pad's right, up and toward-the-player axes (pitch, yaw, roll),
        /// held until the next.
        Gyro(f64, f64, f64),
        /// Which way is up along those same axes, as a resting accelerometer reads it. Any length.
        PadUpright(f32, f32, f32),
        /// The window lost focus: everything is released.
        FocusLost,
        /// The gamepad is gone: its buttons, sticks and gyro are released.
        PadUnplugged,
        /// From now on the clock runs at this share of real time, from 0.001 to 1000. See
        /// [`SlowMotion`](crate::SlowMotion).
        TimeScale(f64),
        /// The finger with this number is down at, or has moved to, a place as for `Cursor`.
        Touch(u64, f32, f32),
        /// The finger with this number has lifted.
        TouchEnd(u64),
        /// The window's width over its height, which gestures need. It is 16/9 until this comes.
        Aspect(f32),
        /// Two fingers on a trackpad have moved apart by this share, or together if it is negative.
        Pinch(f64),
        /// Two fingers on a trackpad have moved the content by these pixels, right and down. Unless the
        /// settings have it pan, it is `WheelPixels` of the second.
        Scroll(f64, f64),
        /// The cursor has left the window, which stops scrolling at its edge.
        CursorLeft,
        /// Whether the pointer is over the game's interface. While it is, new clicks and touches, the
        /// wheel and the mouse do nothing, but a drag that began in the scene goes on.
        PointerOnUi(bool),
        /// Whether the interface has the keyboard, as a text field does. Keys are released and ignored.
        KeyboardOnUi(bool),
    }
}

impl InputEvent {
    /// Whether it holds until another [`replaces`](Self::replaces) it, as a press does and motion does not.
    #[must_use]
    pub fn lasts(&self) -> bool {
        !self.is_motion()
            && !matches!(
                self,
                Self::Release(_) | Self::TouchEnd(_) | Self::FocusLost | Self::CursorLeft
            )
    }

    /// Whether it is an amount of movement, which is over once it has been counted.
    #[must_use]
    pub fn is_motion(&self) -> bool {
        matches!(
            self,
            Self::Mouse(..)
                | Self::Wheel(_)
                | Self::WheelPixels(_)
                | Self::Pinch(_)
                | Self::Scroll(..)
        )
    }

    /// Whether it ends an `earlier` event, or takes its place.
    #[must_use]
    pub fn replaces(&self, earlier: &Self) -> bool {
        use InputEvent::*;
        match (self, earlier) {
            (Press(one) | Release(one), Press(other) | Release(other)) => one == other,
            (Touch(one, ..) | TouchEnd(one), Touch(other, ..) | TouchEnd(other)) => one == other,
            (FocusLost, TimeScale(_) | Aspect(_) | PointerOnUi(_) | KeyboardOnUi(_)) => false,
            (FocusLost, _) | (CursorLeft, Cursor(..)) => true,
            _ => std::mem::discriminant(self) == std::mem::discriminant(earlier),
        }
    }
}

impl Validate for InputEvent {
    fn validate(&self) -> Result<(), eyeline_math::SettingsError> {
        match *self {
            Self::Mouse(x, y) | Self::Scroll(x, y) => [x, y].validate(),
            Self::Touch(_, x, y) => [0.0, x, y].validate(),
            Self::Aspect(aspect) => aspect.validate().and_then(|()| within(&aspect, 0.01, 100.0)),
            Self::Pinch(share) => share.validate().and_then(|()| within(&share, -0.99, 100.0)),
            Self::Cursor(x, y) | Self::LookStick(x, y) | Self::MoveStick(x, y) => [x, y].validate(),
            Self::Wheel(amount) | Self::WheelPixels(amount) => [amount].validate(),
            Self::Gyro(x, y, z) => [x, y, z].validate(),
            Self::PadUpright(x, y, z) => [x, y, z].validate(),
            Self::TimeScale(scale) => scale.validate().and_then(|()| within(&scale, 1e-3, 1e3)),
            Self::Press(_)
            | Self::Release(_)
            | Self::FocusLost
            | Self::PadUnplugged
            | Self::TouchEnd(_)
            | Self::CursorLeft
            | Self::PointerOnUi(_)
            | Self::KeyboardOnUi(_) => Ok(()),
        }
    }
}
