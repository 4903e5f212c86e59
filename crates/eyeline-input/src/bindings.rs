use std::collections::BTreeMap;
use std::fmt;

use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{Validate, settings};
use serde::{Deserialize, Serialize};

use crate::{Button, ControlSettings};

settings! {
    /// The buttons that move, look and zoom. Any one in a list will do.
    pub struct KeySettings {
        /// Moves forward.
        forward: Vec<Button> = vec![Button::KeyW], with_forward;
        /// Moves back.
        back: Vec<Button> = vec![Button::KeyS], with_back;
        /// Moves left.
        left: Vec<Button> = vec![Button::KeyA], with_left;
        /// Moves right.
        right: Vec<Button> = vec![Button::KeyD], with_right;
        /// Flies up.
        rise: Vec<Button> = vec![], with_rise;
        /// Flies down.
        sink: Vec<Button> = vec![], with_sink;
        /// Turns left.
        look_left: Vec<Button> = vec![], with_look_left;
        /// Turns right.
        look_right: Vec<Button> = vec![], with_look_right;
        /// Looks up.
        look_up: Vec<Button> = vec![], with_look_up;
        /// Looks down.
        look_down: Vec<Button> = vec![], with_look_down;
        /// Banks left in free flight.
        roll_left: Vec<Button> = vec![], with_roll_left;
        /// Banks right in free flight.
        roll_right: Vec<Button> = vec![], with_roll_right;
        /// Zooms in.
        zoom_in: Vec<Button> = vec![], with_zoom_in;
        /// Zooms out.
        zoom_out: Vec<Button> = vec![], with_zoom_out;
        /// How fast the look and roll buttons turn.
        degrees_per_second: f64 = 90.0, with_degrees_per_second [non_negative] in "deg/s";
        /// How fast the zoom buttons zoom.
        notches_per_second: f64 = 8.0, with_notches_per_second [non_negative] in "notches/s";
    }
}

macro_rules! named_lists {
    ($($list:ident)*) => {
        fn lists(&self) -> impl Iterator<Item = (&'static str, &Vec<Button>)> {
            [$((stringify!($list), &self.$list)),*].into_iter()
        }

        fn list_mut(&mut self, name: &str) -> Option<&mut Vec<Button>> {
            match name {
                $(stringify!($list) => Some(&mut self.$list),)*
                _ => None,
            }
        }
    };
}

impl KeySettings {
    named_lists!(forward back left right rise sink look_left look_right look_up look_down
        roll_left roll_right zoom_in zoom_out);
}

settings! {
    /// A named action, such as "jump".
    pub struct ActionSettings {
        /// The ways to trigger the action. Each is a list of buttons that must be down together, and often
        /// has just one.
        bindings: Vec<Vec<Button>> = vec![], with_bindings;
        /// A press that is released within this time is a tap.
        tap_seconds: f64 = 0.2, with_tap_seconds [positive] in "s";
        /// A press that lasts this long is a hold.
        hold_seconds: f64 = 0.5, with_hold_seconds [positive] in "s";
        /// A press this soon after a tap is a double tap.
        double_tap_seconds: f64 = 0.3, with_double_tap_seconds [positive] in "s";
        /// Whether a chord counts only if its last button is pressed last, as in Ctrl and then S.
        modifiers_first: bool = false, with_modifiers_first;
    }
    checked by no_empty_chord
}

fn no_empty_chord(action: &ActionSettings) -> Checked {
    let filled = action.bindings.iter().all(|chord| !chord.is_empty());
    field("bindings", require(filled, || "has a chord with no button in it".into()))
}

impl From<Button> for ActionSettings {
    fn from(button: Button) -> Self {
        Self::default().with_bindings([vec![button]])
    }
}

settings! {
    /// Actions that are switched on together and come before those of play, such as a menu's.
    pub struct ContextSettings {
        /// A context with a higher priority gets a press first. The controls' own `actions` come last.
        priority: i32 = 0, with_priority in "count";
        /// Whether it starts switched on.
        active: bool = false, with_active;
        /// Which input it keeps from the contexts and actions below it.
        consumes: Consumes = Consumes::Bound, with_consumes;
        /// Its actions, by name.
        actions: BTreeMap<String, ActionSettings> = BTreeMap::new(), with_actions
            read by eyeline_math::settings::unique_names;
    }
}

eyeline_math::choices! {
    /// What an active context keeps from those below it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Consumes {
        /// It only listens.
        Nothing,
        /// The presses that its own actions use.
        Bound,
        /// Every button, and moving, looking and zooming too.
        Everything,
    }
}

impl Validate for Consumes {}

/// Why [`ControlSettings::rebind`] changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RebindError {
    /// No action or key list has this name.
    Unknown(String),
    /// The named action or key list of the same context already has that binding.
    Conflict(String),
    /// A chord needs a button, and a key list such as `forward` takes one at a time.
    UnusableChord,
}

impl fmt::Display for RebindError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown(name) => write!(f, "there is no action named {name:?}"),
            Self::Conflict(name) => write!(f, "that binding already belongs to {name:?}"),
            Self::UnusableChord => {
                f.write_str("a binding needs a button, and movement takes only one")
            }
        }
    }
}

impl std::error::Error for RebindError {}

fn same_chord(a: &[Button], b: &[Button]) -> bool {
    a.iter().all(|button| b.contains(button)) && b.iter().all(|button| a.contains(button))
}

impl ControlSettings {
    /// Makes `chord` binding number `slot` of an action or of a key list such as `"forward"`. A
    /// slot past the last adds a binding. Give the result to [`Controls::set_settings`](crate::Controls::set_settings).
    pub fn rebind(&mut self, name: &str, slot: usize, chord: &[Button]) -> Result<(), RebindError> {
        fn put<T>(list: &mut Vec<T>, slot: usize, binding: T) {
            match list.get_mut(slot) {
                Some(place) => *place = binding,
                None => list.push(binding),
            }
        }
        if let Some(other) = self.conflict(name, chord) {
            return Err(RebindError::Conflict(other.to_owned()));
        }
        match (self.keys.list_mut(name), chord) {
            (Some(list), [button]) => put(list, slot, *button),
            (Some(_), _) | (_, []) => return Err(RebindError::UnusableChord),
            (None, _) => put(&mut self.action_mut(name)?.bindings, slot, chord.to_vec()),
        }
        Ok(())
    }

    /// Takes `chord` away from an action or a key list, which settles a conflict.
    pub fn unbind(&mut self, name: &str, chord: &[Button]) -> Result<(), RebindError> {
        match self.keys.list_mut(name) {
            Some(list) => list.retain(|button| [*button] != chord),
            None => self.action_mut(name)?.bindings.retain(|bound| !same_chord(bound, chord)),
        }
        Ok(())
    }

    /// What else in the context of `name` is bound to `chord`.
    #[must_use]
    pub fn conflict(&self, name: &str, chord: &[Button]) -> Option<&str> {
        let context = self.contexts.values().find(|context| context.actions.contains_key(name));
        let actions = context.map_or(&self.actions, |context| &context.actions).iter();
        let actions = actions
            .filter(|(_, action)| action.bindings.iter().any(|bound| same_chord(bound, chord)));
        let keys = self
            .keys
            .lists()
            .filter(|(_, list)| context.is_none() && list.iter().any(|button| [*button] == chord));
        actions
            .map(|(other, _)| other.as_str())
            .chain(keys.map(|(other, _)| other))
            .find(|other| *other != name)
    }

    fn action_mut(&mut self, name: &str) -> Result<&mut ActionSettings, RebindError> {
        let mut maps = self
            .contexts
            .values_mut()
            .map(|context| &mut context.actions)
            .chain([&mut self.actions]);
        maps.find_map(|actions| actions.get_mut(name))
            .ok_or_else(|| RebindError::Unknown(name.to_owned()))
    }

    pub(crate) fn action_names_are_unique(&self) -> Checked {
        let mut taken: Vec<&str> = self.keys.lists().map(|(name, _)| name).collect();
        let mut claim = |actions| {
            BTreeMap::<String, ActionSettings>::keys(actions).try_for_each(|name| {
                let free = !taken.contains(&name.as_str());
                taken.push(name);
                field(
                    "actions",
                    field(
                        name,
                        require(free, || "has the name of another action or key list".into()),
                    ),
                )
            })
        };
        claim(&self.actions)?;
        self.contexts
            .iter()
            .try_for_each(|(name, context)| field("contexts", field(name, claim(&context.actions))))
    }
}
