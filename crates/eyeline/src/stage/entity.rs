//! One part while it runs: its name, its settings, its state and where it is.

use eyeline_camera::{Context, Subject};
use eyeline_math::settings::{Checked, require};
use eyeline_math::{Angle, Pose, SettingsError, hash_name};
use eyeline_tracking::Conversation;
use serde::{Deserialize, Serialize};

use super::links::{Connections, Listed};
use super::part::{Interval, Placed, State, Step};
use super::{CameraKinds, MovedSettings, Part};

#[derive(Clone, Debug)]
pub(crate) struct Entity {
    pub name: String,
    /// What a gaze knows it by. It comes from the name, so a saved gaze fits any stage.
    pub key: u64,
    pub presence: Presence,
    pub settings: Part,
    /// What those settings say about other parts.
    pub connections: Connections,
    pub state: State,
    /// What its children are placed in.
    pub frame: Pose,
    /// What others follow and look at.
    pub subject: Subject,
    /// A camera's yaw per second in the last step.
    pub yaw_rate: Angle,
    /// Whether the last command's instant left it as it was. It means nothing once time has passed.
    pub is_at_rest: bool,
    /// What a camera has been told to lock on to.
    pub locked_on: Option<String>,
    /// For a camera under a director, whether it is on the screen. It is worked out for each step.
    pub is_shown: bool,
    /// What a `Person` command has said of it.
    pub is_person: Option<bool>,
    /// For a person who is no character, their part in a conversation.
    pub role: Option<Conversation>,
}

/// Saves hold the names of these variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Presence {
    Present,
    /// Removed, but still named by another part.
    Absent,
    /// A place for the next new part.
    Vacant,
}

impl Entity {
    /// It takes its real place in its first instant.
    pub fn new(
        name: String,
        settings: Part,
        seed: u64,
        kinds: &CameraKinds,
    ) -> Result<Self, SettingsError> {
        require(!settings.is_stage(), || {
            "only edits another camera's view; put it in the `aim` or `then` of a `Composed` camera"
                .into()
        })?;
        Ok(Self {
            key: hash_name(&name),
            name,
            presence: Presence::Present,
            connections: Connections::of(&settings, None),
            state: State::start(settings.clone(), seed, kinds)?,
            settings,
            frame: Pose::IDENTITY,
            subject: Subject::default(),
            yaw_rate: Angle::ZERO,
            is_at_rest: false,
            locked_on: None,
            is_shown: true,
            is_person: None,
            role: None,
        })
    }

    pub fn vacant() -> Self {
        let blank =
            Self::new(String::new(), MovedSettings::default().into(), 0, &CameraKinds::default());
        Self { key: 0, presence: Presence::Vacant, ..blank.expect("the defaults are valid") }
    }

    pub fn is_present(&self) -> bool {
        self.presence == Presence::Present
    }

    pub fn listed(&self) -> Option<Listed<'_>> {
        let listed = Listed {
            name: &self.name,
            connections: &self.connections,
            is_present: self.is_present(),
        };
        (self.presence != Presence::Vacant).then_some(listed)
    }

    /// Takes new settings of the same kind.
    pub fn configure(&mut self, settings: &Part) -> Checked {
        self.state.configure(&self.settings, settings)?;
        self.connections = Connections::of(settings, self.locked_on.as_deref());
        self.settings.clone_from(settings);
        Ok(())
    }

    pub fn lock_on(&mut self, target: Option<&str>) {
        self.locked_on = target.map(str::to_owned);
        self.connections = Connections::of(&self.settings, target);
    }

    /// `heading` is the yaw and the yaw rate of the camera that a walker goes by.
    pub fn step(
        &mut self,
        interval: Interval,
        context: &Context<'_>,
        heading: Option<(Angle, Angle)>,
    ) {
        let (teleported, last_view) =
            (self.subject.teleported || context.teleported(), self.subject.view.as_ref());
        let step = Step { interval, context, last_view, heading, teleported };
        let placed = self.state.step(&self.settings, &step);
        if let (Some(last), Some(view)) = (last_view, &placed.subject.view)
            && interval.dt > 1e-6
        {
            self.yaw_rate = (view.heading() - last.heading()) / interval.dt;
        }
        // A view is most of a subject's bytes, and most parts have none to copy.
        let Placed { subject: Subject { pose, ref view, absent, .. }, frame } = placed;
        (self.subject.pose, self.frame) = (pose, frame);
        (self.subject.teleported, self.subject.absent) = (teleported, absent);
        if view.is_some() || self.subject.view.is_some() {
            self.subject.view = *view;
        }
    }
}

eyeline_math::held_by_forms!(Presence);
