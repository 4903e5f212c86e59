use std::sync::LazyLock;

use eyeline::input::InputEvent;
use eyeline::stage::{Command, Part, RawSettings};
use serde::Deserialize;
use serde::de::{Deserializer, VariantAccess};

use super::union::{self, Names, Union, Variant, names_of};

/// One flat list of input events, commands and the simulator's own events, so that a file never has
/// to say which is which.
#[derive(Clone, Debug)]
pub enum Event {
    Command(Command),
    Script(Script),
}

eyeline_math::readable_enum! {
    /// An event that the simulator has to work out itself.
    #[derive(Clone, Debug)]
    pub enum Script {
        Set(String, RawSettings),
        Change(String, RawSettings),
        Play(String, String),
        Add(Vec<String>),
        Redefine(String, Box<Part>),
        For(String, Box<Event>),
    }
}

/// The commands that a file writes in another way: bare, as `Set` or `Change`, by name alone, and
/// round a bare event.
const REPLACED: [&str; 5] = ["Input", "Configure", "ConfigureControls", "Add", "For"];

static INPUTS: LazyLock<Names> = LazyLock::new(names_of::<InputEvent>);
static SCRIPTS: LazyLock<Names> = LazyLock::new(names_of::<Script>);
static ALL: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let commands = names_of::<Command>().iter().filter(|name| !REPLACED.contains(name));
    INPUTS.iter().chain(commands).chain(*SCRIPTS).copied().collect()
});

impl Union for Event {
    fn names() -> Names {
        &ALL
    }

    fn read<'de, V: VariantAccess<'de>>(variant: Variant<V>) -> Result<Self, V::Error> {
        if INPUTS.contains(&variant.name) {
            variant.read_as().map(Command::Input).map(Self::Command)
        } else if SCRIPTS.contains(&variant.name) {
            variant.read_as().map(Self::Script)
        } else {
            variant.read_as().map(Self::Command)
        }
    }
}

impl<'de> Deserialize<'de> for Event {
    fn deserialize<D: Deserializer<'de>>(format: D) -> Result<Self, D::Error> {
        union::deserialize("Event", format)
    }
}
