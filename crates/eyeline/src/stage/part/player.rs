//! Another player. As a part, one can join, leave, be saved and be recorded as any other is.

use eyeline_camera::kind::{Common, Link, PartSettings, Placement, Role};
use eyeline_camera::{MessageError, Subject};
use eyeline_input::{ControlSettings, Controls};
use eyeline_math::saved::{SavedAs, restore_field};
use eyeline_math::settings::{Checked, field};
use eyeline_math::{Intent, Pose, SettingsError, Up, Vec3, settings};

use super::{CameraKinds, LivePart, Message, Placed, Step};

settings! {
    /// For a player besides the one of the stage's own controls, as on a split screen.
    ///
    /// ```
    /// use eyeline::prelude::*;
    ///
    /// let mut stage = Stage::new(eyeline::settings::from_str(
    ///     r#"(parts: { "red": Walker(), "blue": Walker(), "two": Player(steers: ["blue"]) })"#,
    /// )?)?;
    /// stage.push(0.0, Command::For("two".into(), Box::new(InputEvent::MoveStick(0.0, 1.0).into())))?;
    /// stage.advance_to(1.0, &OpenSpace);
    /// let [red, blue] = ["red", "blue"].map(|name| stage.pose(stage.id(name).unwrap()).position);
    /// assert!(red == Vec3::ZERO && blue.z < -1.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub struct PlayerSettings("Player") {
        /// This player's controls, which get the input that is sent with
        /// [`Command::For`](crate::stage::Command::For).
        controls: ControlSettings = ControlSettings::default(), with_controls;
        /// The walkers and cameras that take this player's input and nobody else's. A director, a mixer or
        /// a shake stands for its cameras too.
        steers: Vec<String> = vec![], with_steers names Part;
    }
}

impl PartSettings for PlayerSettings {
    fn up(&self) -> Up {
        Up::Y
    }

    fn common(&mut self) -> Common<'_> {
        let steered = self.steers.iter_mut().enumerate();
        let steered = steered
            .map(|(index, name)| Link::listed(format!("steers.{index}"), name, Role::Steered));
        let zoom = self.controls.zoom_scaling.as_mut();
        let zoom = zoom.map(|it| {
            Link::optional("controls.zoom_scaling.camera", &mut it.camera, Role::Heading)
        });
        Common { links: steered.chain(zoom).collect(), ..Common::default() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Player {
    pub controls: Controls,
    /// Intent from the game, which is added to that of the controls.
    pub game_intent: Intent,
    /// What they ask for in the step that is being taken.
    pub intent: Intent,
}

impl LivePart for Box<Player> {
    type Settings = PlayerSettings;

    fn is_camera() -> bool {
        false
    }

    fn start(settings: PlayerSettings, _: u64, _: &CameraKinds) -> Result<Self, SettingsError> {
        let controls = field("controls", Controls::new(settings.controls))?;
        Ok(Self::new(Player {
            controls,
            game_intent: Intent::default(),
            intent: Intent::default(),
        }))
    }

    fn configure(&mut self, old: &PlayerSettings, new: &PlayerSettings) -> Checked {
        if new.controls == old.controls {
            return Ok(());
        }
        // Input that came first is taken under the settings of its own time.
        self.controls.steady_until();
        field("controls", self.controls.set_settings(new.controls.clone()))
    }

    fn runs_on(&self, settings: &PlayerSettings) -> bool {
        *self.controls.settings() == settings.controls
    }

    fn start_here(&self, _: &mut PlayerSettings, _: &Placement) {}

    fn step(&mut self, _: &PlayerSettings, _: &Step<'_>) -> Placed {
        Placed { subject: Subject::default(), frame: Pose::IDENTITY }
    }

    fn handle(&mut self, _: Message<'_>) -> Result<(), MessageError> {
        Err(MessageError::NotTaken)
    }

    fn shift_origin(&mut self, _: Vec3) {}
}

eyeline_math::saved! {
    form SavedPlayer("Player") {
        controls: Controls,
        game_intent: Intent,
    }
}

impl SavedAs<SavedPlayer> for Box<Player> {
    #[inline]
    fn save(&self) -> SavedPlayer {
        SavedPlayer { controls: self.controls.clone(), game_intent: self.game_intent }
    }

    #[inline]
    fn restore(SavedPlayer { controls, game_intent }: SavedPlayer) -> Result<Self, SettingsError> {
        let game_intent = restore_field("game_intent", game_intent)?;
        Ok(Self::new(Player { controls, game_intent, intent: Intent::default() }))
    }
}
