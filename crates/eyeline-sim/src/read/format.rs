//! A scenario file as it is written.

mod event;
mod expectation;
mod frames;
mod keyframes;
mod obstacles;
mod parts;
mod union;

use std::collections::BTreeMap;

use eyeline::input::ControlSettings;
use eyeline::journal::Journal;
use eyeline::settings::{Document, FileError, Node, unknown_name};
use eyeline::stage::{CharacterSettings, Obstacle, PlayerSettings};
use eyeline_math::settings::{Checked, field, positive, require, unique_names};
use eyeline_math::{Orientation, Validate};

pub use self::event::{Event, Script};
pub use self::expectation::{Bounds, Expectation, Expected, Flaw, SameAtRates};
pub use self::frames::{Frames, HIGHEST_RATE, check_rate};
pub use self::keyframes::Keyframes;
use self::keyframes::in_time_order;
pub use self::parts::{
    Camera, Circle, Fixed, MovedBy, OTHER_PARTS, Path, Recorded, Recording, Target,
};

/// The newest version of the format that this build reads.
pub const VERSION: u32 = 1;

/// The same as for a journal, so that any journal can become a scenario.
pub const LONGEST: f64 = Journal::LONGEST;
const MOST_PARTS: usize = 10_000;

#[derive(Clone, Debug)]
pub struct File {
    version: Option<u32>,
    pub duration: f64,
    rate: Option<f64>,
    pub frames: Option<Frames>,
    pub seed: u64,
    pub recording: Option<Recording>,
    pub controls: ControlSettings,
    pub targets: BTreeMap<String, Target>,
    pub obstacles: Vec<Obstacle>,
    pub cameras: BTreeMap<String, Camera>,
    pub characters: BTreeMap<String, CharacterSettings>,
    pub players: BTreeMap<String, PlayerSettings>,
    pub head_motion: BTreeMap<String, Vec<(f64, Orientation)>>,
    /// The parts that wait for an `Add`.
    pub absent: Vec<String>,
    pub events: Vec<(f64, Event)>,
    pub expect: Vec<Expectation>,
}

eyeline_math::readable_struct!(File("Scenario"), skips unknown: false, {
    version, duration, rate, frames, seed optional, recording, controls optional,
    targets [unique_names] optional, obstacles [obstacles::up_to_the_limit] optional,
    cameras [unique_names] optional, characters [unique_names] optional,
    players [unique_names] optional, head_motion [unique_names] optional, absent optional,
    events optional, expect optional,
});

impl File {
    pub fn frames(&self) -> Frames {
        self.frames.clone().unwrap_or(Frames::Even { rate: self.rate.unwrap_or(60.0) })
    }

    /// Whether it leaves its frames to its recording.
    pub fn has_no_frames(&self) -> bool {
        self.frames.is_none() && self.rate.is_none()
    }

    /// Each name with the section that it is in, in the order of the trace's columns.
    pub fn names(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let targets = self.targets.keys().map(|name| ("targets", name));
        targets
            .chain(self.cameras.keys().map(|name| ("cameras", name)))
            .chain(self.characters.keys().map(|name| ("characters", name)))
            .chain(self.players.keys().map(|name| ("players", name)))
    }

    fn check_names(&self) -> Checked {
        if let Some((section, name)) = self.names().nth(MOST_PARTS) {
            let cause =
                format!("is beyond the limit of {MOST_PARTS} targets, cameras and characters");
            return field(section, field(name, require(false, || cause)));
        }
        let mut taken = BTreeMap::new();
        self.names().try_for_each(|(section, name)| {
            let is_plain =
                !name.trim().is_empty() && !name.chars().any(|c| c == '*' || c.is_control());
            let checked = match taken.insert(name, section) {
                Some(other) => {
                    require(false, || format!("has the same name as one of the {other}"))
                }
                None => require(is_plain, || {
                    "needs a name that is not empty and has no `*` or control character".into()
                }),
            };
            field(section, field(name, checked))
        })
    }
}

pub fn check_version(version: u32) -> Checked {
    field("version", require(version >= 1, || "must be 1 or more".into()))?;
    field(
        "version",
        require(version <= VERSION, || {
            format!(
                "is {version}, which is newer than this eyeline reads ({VERSION}); upgrade eyeline"
            )
        }),
    )
}

/// The first event that lacks its time. RON would only ask for a bracket or a number.
pub fn untimed_event(document: &Document) -> Option<FileError> {
    let is_action = |it: &Node<'_>| it.text().starts_with(char::is_uppercase) && it.text() != "NaN";
    let events = document.root().get(&["events"])?.children();
    let event =
        events.iter().find(|it| is_action(it) || it.children().first().is_some_and(is_action))?;
    Some(event.error("an event starts with its time in seconds, as in `(0.5, Press(Space))`"))
}

/// That a time lies within a run of `duration` seconds.
fn check_time(time: f64, duration: f64) -> Checked {
    time.validate()?;
    require(time >= 0.0, || format!("is at {time} s, before the start"))?;
    require(time <= duration, || format!("is at {time} s, after the end at {duration} s"))
}

impl Validate for File {
    fn validate(&self) -> Checked {
        check_version(self.version.unwrap_or(VERSION))?;
        let duration = self.duration;
        field(
            "duration",
            require(!(duration.is_finite() && duration > LONGEST), || {
                format!("is beyond the limit of {LONGEST} s, a day")
            }),
        )?;
        field("duration", duration.validate().and_then(|()| positive(&duration)))?;
        field("rate", self.rate.map_or(Ok(()), |rate| check_rate(rate, duration)))?;
        field(
            if self.frames.is_some() { "frames" } else { "duration" },
            self.frames().check(duration),
        )?;
        self.check_names()?;
        field("recording", self.recording.validate())?;
        for (index, name) in self.absent.iter().enumerate() {
            let is_known = self.targets.contains_key(name)
                || self.cameras.contains_key(name)
                || self.characters.contains_key(name)
                || self.players.contains_key(name);
            if !is_known {
                let names: Vec<_> = self.names().map(|(_, name)| name).collect();
                return field("absent", field(index, Err(unknown_name(name, &names))));
            }
        }
        field("controls", self.controls.validate())?;
        field("targets", self.targets.validate())?;
        field("obstacles", self.obstacles.validate())?;
        field("cameras", self.cameras.validate())?;
        field("characters", self.characters.validate())?;
        field("players", self.players.validate())?;
        for (name, keys) in &self.head_motion {
            let is_character = require(
                self.characters.get(name).is_some_and(|character| character.rig.is_none()),
                || "is not a character without a `rig`".into(),
            );
            field(
                "head_motion",
                field(name, is_character.and(keys.validate()).and(in_time_order(keys))),
            )?;
        }
        for (index, (time, _)) in self.events.iter().enumerate() {
            field("events", field(index, check_time(*time, duration)))?;
        }
        self.expect.iter().enumerate().try_for_each(|(index, expectation)| {
            field("expect", field(index, expectation.check(duration)))
        })
    }
}
