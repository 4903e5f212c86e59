use eyeline_math::Validate;
use serde::{Deserialize, Serialize};

macro_rules! buttons {
    (keys: $($key:ident)*; others: $($other:ident)*; pad: $($pad:ident)*;) => {
        eyeline_math::choices! {
            /// Anything that goes down and up. Keys have their W3C codes, which name a place on the
            /// keyboard and not a letter: `KeyW` is the key marked Z on a French one.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
            #[non_exhaustive]
            #[allow(missing_docs, reason = "each is named for what it is")]
            pub enum Button {
                $($key,)* $($other,)* $($pad,)*
            }
        }

        impl Button {
            pub(crate) const ALL: &[Self] = &[$(Self::$key,)* $(Self::$other,)* $(Self::$pad,)*];
            pub(crate) fn is_on_pad(self) -> bool {
                matches!(self, $(Self::$pad)|*)
            }

            pub(crate) fn is_on_mouse(self) -> bool {
                (Self::MouseLeft..=Self::MouseForward).contains(&self)
            }

            pub(crate) fn is_key(self) -> bool {
                !self.is_on_pad() && !self.is_on_mouse()
            }

            #[cfg(feature = "winit")]
            pub(crate) fn from_key_code(code: winit::keyboard::KeyCode) -> Option<Self> {
                use winit::keyboard::KeyCode;
                match code {
                    $(KeyCode::$key => Some(Self::$key),)*
                    KeyCode::SuperLeft => Some(Self::MetaLeft),
                    KeyCode::SuperRight => Some(Self::MetaRight),
                    _ => None,
                }
            }
        }
    };
}

buttons! {
    keys:
        KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM
        KeyN KeyO KeyP KeyQ KeyR KeyS KeyT KeyU KeyV KeyW KeyX KeyY KeyZ
        Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
        Backquote Backslash BracketLeft BracketRight Comma Equal Minus Period Quote Semicolon Slash
        IntlBackslash IntlRo IntlYen Convert NonConvert KanaMode Lang1 Lang2
        AltLeft AltRight ControlLeft ControlRight ShiftLeft ShiftRight
        Backspace CapsLock ContextMenu Enter Escape Space Tab
        Delete End Help Home Insert PageDown PageUp ArrowDown ArrowLeft ArrowRight ArrowUp
        NumLock Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
        NumpadAdd NumpadComma NumpadDecimal NumpadDivide NumpadEnter NumpadEqual NumpadMultiply
        NumpadSubtract PrintScreen ScrollLock Pause
        F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24;
    others:
        MetaLeft MetaRight MouseLeft MouseRight MouseMiddle MouseBack MouseForward;
    pad:
        PadSouth PadEast PadWest PadNorth PadUp PadDown PadLeft PadRight
        PadLeftBumper PadRightBumper PadLeftTrigger PadRightTrigger PadLeftStick PadRightStick
        PadSelect PadStart PadHome;
}

impl Validate for Button {}

/// The buttons that are down. Saves hold these bits, so a new button goes at the end of the list.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ButtonSet([u64; 4]);

impl ButtonSet {
    pub fn contains(&self, button: Button) -> bool {
        self.0[button as usize / 64] >> (button as usize % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0 == [0; 4]
    }

    /// Returns `false` if the button was that way already.
    pub fn set(&mut self, button: Button, down: bool) -> bool {
        let changed = self.contains(button) != down;
        self.0[button as usize / 64] ^= u64::from(changed) << (button as usize % 64);
        changed
    }
}

eyeline_math::saved! {
    struct SavedButtons("ButtonSet") for ButtonSet [[u64; 4]]
}
