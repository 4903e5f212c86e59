//! The commands that are still in force, so that a journal can begin in the middle of a game
//! without resting on private state.

use std::mem::discriminant;

use eyeline_input::InputEvent;

use super::Command;

#[derive(Clone, Debug)]
pub(crate) struct CommandsInForce {
    /// In the order in which they came.
    pub commands: Vec<Command>,
}

impl CommandsInForce {
    pub fn new(mut commands: Vec<Command>) -> Self {
        // More than two hands can hold, so that play allocates nothing.
        commands.reserve(32);
        Self { commands }
    }

    pub fn note(&mut self, command: Command) {
        use InputEvent::{FocusLost, Mouse, Release, Wheel, WheelPixels};
        let count = self.commands.len();
        self.commands.retain(|earlier| !ends(&command, earlier));
        let stays = match &command {
            Command::Input(Release(_) | Mouse(..) | Wheel(_) | WheelPixels(_) | FocusLost) => false,
            Command::Input(_) | Command::Context(..) | Command::Converse(_, Some(_)) => true,
            // A second swap undoes the first, so neither stays.
            Command::SwapShoulder(_) => self.commands.len() == count,
            _ => false,
        };
        self.commands.extend(stays.then_some(command));
    }
}

/// Whether `command` takes the place of an `earlier` one, or undoes it.
fn ends(command: &Command, earlier: &Command) -> bool {
    use Command::{Add, Context, Converse, Input, Remove, SwapShoulder};
    use InputEvent::{FocusLost, Press, Release};
    match (command, earlier) {
        (Input(Press(button) | Release(button)), Input(Press(other))) => button == other,
        (Input(FocusLost), Input(_)) => true,
        (Input(event), Input(other)) => discriminant(event) == discriminant(other),
        (Context(name, _), Context(other, _))
        | (Converse(name, _), Converse(other, _))
        | (SwapShoulder(name), SwapShoulder(other))
        | (Remove(name), Converse(other, _) | SwapShoulder(other)) => name == other,
        (Add(parts), Converse(other, _) | SwapShoulder(other)) => parts.contains_key(other),
        _ => false,
    }
}
