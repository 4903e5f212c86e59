use std::collections::BTreeMap;

use eyeline_camera::{ImpulseSettings, ViewChange};
use eyeline_input::{ControlSettings, InputEvent};
use eyeline_math::settings::{Checked, field, non_negative, require, within};
use eyeline_math::{Intent, Validate, Vec3};
use eyeline_tracking::Conversation;
use serde::Serialize;

use super::{Part, RawSettings, WalkSettings};

eyeline_math::readable_enum! {
    /// Something that a stage is told at a given time. Parts go by name.
    ///
    /// ```
    /// use eyeline::prelude::*;
    ///
    /// let mut stage = Stage::new(StageSettings::default().with_part("hero", WalkerSettings::default()))?;
    /// stage.push(0.5, Command::Teleport("hero".into(), Vec3::X))?;
    /// stage.advance_to(1.0, &OpenSpace);
    /// assert_eq!(stage.pose(stage.id("hero").unwrap()).position, Vec3::X);
    ///
    /// // A part that does not take a command refuses it at once.
    /// assert!(stage.push(1.5, Command::SwapShoulder("hero".into())).is_err());
    /// # Ok::<(), SettingsError>(())
    /// ```
    #[derive(Clone, Debug, PartialEq, Serialize)]
    #[non_exhaustive]
    pub enum Command {
        /// From a device.
        Input(InputEvent),
        /// From a game that maps its own input. It is added to the intent of the controls: its
        /// displacements once, and its rates until the next.
        Intent(Intent),
        /// Switches an input context on or off.
        Context(String, bool),
        /// A character looks at a part.
        LookAt(String, String),
        /// The same, with a full turn of the head.
        Face(String, String),
        /// A character goes back to its own attention, or to being idle.
        LookAway(String),
        /// A character looks briefly at a part with its eyes alone.
        Glance(String, String),
        /// A character or a [`Person`](Self::Person) takes a part in a conversation, or with `None` leaves it.
        Converse(String, Option<Conversation>),
        /// Puts a part at a position in its parent's frame. Cameras keep their place relative to it.
        Teleport(String, Vec3),
        /// The same, but cameras go after it with their usual smoothing.
        Jump(String, Vec3),
        /// Moves the whole world by an offset.
        ShiftOrigin(Vec3),
        /// An orbit camera moves to the other shoulder.
        SwapShoulder(String),
        /// A shake takes a blow of this strength.
        Impulse(String, f64),
        /// A director gives one of its cameras a new priority.
        Priority(String, String, i32),
        /// A part takes new settings of the same kind, and keeps its state.
        Configure(String, Box<Part>),
        /// The controls take new settings.
        ConfigureControls(Box<ControlSettings>),
        /// New parts, which may name each other. One with the name of another takes its place.
        Add(BTreeMap<String, Part>),
        /// A part goes. Characters lose sight of it, and what follows or rides it keeps to where it
        /// last was, until a part of that name is added.
        Remove(String),
        /// A camera of the game's own kind gets a value in RON, as
        /// [`CameraMessage::Custom`](eyeline_camera::CameraMessage::Custom).
        Tell(String, RawSettings),
        /// A camera that the player steers turns or zooms to this, whatever was set before.
        SetView(String, ViewChange),
        /// An orbit camera pans and zooms to show the box with these corners.
        Fit(String, Vec3, Vec3),
        /// An orbit camera frames a part as well as its target, or changes over to that part.
        LockOn(String, String),
        /// It lets go.
        Unlock(String),
        /// A blow at a place, for every shake near enough.
        ImpulseAt(ImpulseSettings),
        /// A director learns the game's state. One that its `states` do not list, such as `""`, ends the last.
        State(String, String),
        /// A mixer gives one of its cameras a new weight.
        Weight(String, String, f64),
        /// An `Input`, an `Intent` or a `Context` for a [`Player`](super::PlayerSettings) part.
        For(String, Box<Command>),
        /// A sound at a part, for every character to hear. A loudness of 1 is a slammed door.
        Sound(String, f64),
        /// A character nods.
        Nod(String),
        /// A character shakes its head.
        ShakeHead(String),
        /// A character looks at a part that it is about to name, and its listeners follow the look.
        Mention(String, String),
        /// How loud a character's voice is from now on, on any scale with silence at 0.
        Voice(String, f64),
        /// A character walks a path, and faces where it goes.
        Walk(String, WalkSettings),
        /// Whether characters take a part for a person, with eyes at its position. Characters are people
        /// unless this says otherwise.
        Person(String, bool),
    }
}

/// This checks its numbers. The names are checked by the stage that gets it.
impl Validate for Command {
    fn validate(&self) -> Checked {
        match self {
            Self::Input(event) => event.validate(),
            Self::Intent(intent) => {
                require(intent.or_idle() == intent, || "must hold finite numbers".into())
            }
            Self::Teleport(_, position) | Self::Jump(_, position) => field(1, position.validate()),
            Self::ShiftOrigin(offset) => offset.validate(),
            Self::Impulse(_, strength) => field(1, strength.validate()),
            Self::Configure(_, part) => field(1, part.validate()),
            Self::ConfigureControls(settings) => field(0, settings.validate()),
            Self::Add(parts) => parts.validate(),
            Self::SetView(_, change) => field(1, change.validate()),
            Self::Fit(_, corner, opposite) => {
                field(1, corner.validate()).and(field(2, opposite.validate()))
            }
            Self::ImpulseAt(impulse) => impulse.validate(),
            Self::Weight(.., weight) => {
                field(2, weight.validate().and_then(|()| non_negative(weight)))
            }
            Self::Sound(_, loudness) | Self::Voice(_, loudness) => {
                field(1, loudness.validate().and_then(|()| within(loudness, 0.0, 1e6)))
            }
            Self::Walk(_, walk) => field(1, walk.validate()),
            Self::For(_, command) => {
                let is_input =
                    matches!(**command, Self::Input(_) | Self::Intent(_) | Self::Context(..));
                let checked = require(is_input, || {
                    "must be an input event, an `Intent` or a `Context`".into()
                });
                field(1, checked.and_then(|()| command.validate()))
            }
            _ => Ok(()),
        }
    }
}

impl Command {
    /// The command within a [`For`](Self::For), or else itself.
    #[must_use]
    pub fn without_player(&self) -> &Self {
        if let Self::For(_, command) = self { command } else { self }
    }
}

impl From<Intent> for Command {
    fn from(intent: Intent) -> Self {
        Self::Intent(intent)
    }
}

impl From<InputEvent> for Command {
    fn from(event: InputEvent) -> Self {
        Self::Input(event)
    }
}
