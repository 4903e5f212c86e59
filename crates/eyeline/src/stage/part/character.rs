//! Someone who looks at things.

use eyeline_camera::kind::{Common, Link, PartSettings, Placement, Role};
use eyeline_camera::{CameraChannel, MessageError, Subject};
use eyeline_math::saved::SavedAs;
use eyeline_math::settings::{Checked, field, non_negative, require};
use eyeline_math::{Angle, Axes, Orientation, Pose, SettingsError, Up, Vec3, quat, settings};
use eyeline_tracking::{ArmatureSettings, Effort, Gaze, GazeSettings, Posture, Rig};
use serde::Deserialize;

use super::motion::{Motion, SavedMotion};
use super::walk::{SavedWalk, Walk};
use super::{CameraKinds, LivePart, Message, Placed, Step};

settings! {
    /// For someone who looks at things. Unless the game animates it, it is an adult with eyes 1.6 m up.
    pub struct CharacterSettings {
        /// Where its feet start.
        position: Vec3 = Vec3::ZERO, with_position in "m";
        /// Which way it starts facing; 0 faces -Z.
        yaw: Angle = Angle::ZERO, with_yaw;
        /// The factor by which its size is multiplied.
        scale: f32 = 1.0, with_scale(f32) [within(0.001, 1000.0)] in "ratio";
        /// The part that it starts looking at.
        look_at: Option<String> = None, with_look_at(name) names Part;
        /// The parts that it chooses among when it has no `look_at`, as `(name, weight)`. A heavier one is
        /// chosen more often.
        attention: Vec<(String, f32)> = vec![], with_attention in "ratio" names Part;
        /// Its 3D model. The simulator loads the file, whereas a game loads its own and calls
        /// [`set_rig`](crate::Stage::set_rig) and [`animate`](crate::Stage::animate).
        rig: Option<ModelSettings> = None, with_rig;
        /// How it looks at things.
        gaze: GazeSettings = GazeSettings::default(), with_gaze;
        /// The world's up direction.
        up: Up = Up::Y, with_up;
        /// A part that it moves and turns with. Its own positions and angles are then relative to that
        /// part.
        parent: Option<String> = None, with_parent(name) names Part;
        /// For a character that the game moves: a part that the game keeps about a second ahead on its
        /// path, and at its feet when it stands. The character looks where it is going by this.
        ahead: Option<String> = None, with_ahead(name) names Part;
        /// The part that stands for the trainee. The character reports when the trainee looks at it, or at
        /// what it last mentioned.
        trainee: Option<String> = None, with_trainee(name) names Part;
    }
    checked by attention_is_a_set
}

settings! {
    /// A character's model.
    pub struct ModelSettings {
        /// A glTF, GLB or VRM file.
        file: String = String::new(), with_file names File;
        /// The animation clip that it starts playing in a loop, as a name or as a number from 0.
        clip: Option<String> = None, with_clip(name) names Clip read by name_or_number;
        /// The height to which the model is scaled. Left out, it keeps its own size.
        height: Option<f32> = None, with_height [positive] in "m" try "1.7";
        /// What to use instead of the joints and morph targets that would be detected.
        joints: ArmatureSettings = ArmatureSettings::default(), with_joints;
    }
}

fn name_or_number<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a clip must be a name in quotes, or a number")]
    enum Clip {
        Name(String),
        Number(u32),
    }
    Ok(Option::deserialize(deserializer)?.map(|clip| match clip {
        Clip::Name(name) => name,
        Clip::Number(number) => number.to_string(),
    }))
}

fn attention_is_a_set(CharacterSettings { attention, .. }: &CharacterSettings) -> Checked {
    attention.iter().enumerate().try_for_each(|(index, (name, weight))| {
        let is_new = attention[..index].iter().all(|(other, _)| other != name);
        let checked = require(is_new, || format!("lists {name:?} a second time"))
            .and_then(|()| field(1, non_negative(weight)));
        field("attention", field(index, checked))
    })
}

impl CharacterSettings {
    fn root(&self) -> Pose {
        let heading = Orientation { yaw: self.yaw, ..Orientation::ZERO };
        Pose::new(self.position, Axes::new(self.up).basis(heading).rotation())
    }

    fn weights(&self) -> Vec<f32> {
        self.attention.iter().map(|(_, weight)| *weight).collect()
    }
}

impl PartSettings for CharacterSettings {
    fn up(&self) -> Up {
        self.up
    }

    fn common(&mut self) -> Common<'_> {
        let attention = self.attention.iter_mut().enumerate().map(|(index, (name, _))| {
            Link::listed(format!("attention.{index}.0"), name, Role::LookTarget)
        });
        let (parent, position) = (Some(&mut self.parent), Some(&mut self.position));
        Common { parent, position, links: attention.collect(), ..Common::default() }
            .with(Link::optional("look_at", &mut self.look_at, Role::LookTarget))
            .with(Link::optional("ahead", &mut self.ahead, Role::LookTarget))
            .with(Link::optional("trainee", &mut self.trainee, Role::LookTarget))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Character {
    pub gaze: Gaze,
    pub root: Motion,
    /// Before it is scaled.
    pub rig: Rig,
    scale: f32,
    pub posture: Posture,
    pub next_posture: Posture,
    /// The weight of each entry of its attention list.
    pub weights: Vec<f32>,
    pub look_order: LookOrder,
    pub effort: Effort,
    walk: Option<Walk>,
    /// In the world after the last step: its root without its gaze's own turn, and its walk's point ahead.
    pub given_root: Pose,
    pub walk_ahead: Option<Vec3>,
    has_trainee: bool,
}

/// What a character has been told to look at.
#[derive(Clone, Copy, Debug)]
pub(crate) enum LookOrder {
    /// Whatever `look_at` says.
    AsSet,
    /// The part with this key, or nothing.
    Commanded(Option<u64>),
}

fn scaled(rig: Rig, scale: f32) -> Rig {
    rig.with_eye_separation(rig.eye_separation * scale)
}

impl Character {
    pub fn set_rig(&mut self, rig: Rig, settings: &CharacterSettings) -> Checked {
        self.gaze.configure(settings.gaze.clone(), scaled(rig, settings.scale))?;
        self.rig = rig;
        Ok(())
    }

    /// Whether it looks for people around it, to notice them or to talk with them.
    pub fn minds_people(&self) -> bool {
        self.gaze.settings().notice.is_some() || self.gaze.settings().talk.is_some()
    }

    pub fn scaled_posture(&self) -> Posture {
        Posture::new(self.posture.eyes * self.scale, self.posture.torso, self.posture.head)
    }
}

/// This places its body. The stage turns its head and eyes afterwards, once every part is placed.
impl LivePart for Box<Character> {
    type Settings = CharacterSettings;

    fn is_camera() -> bool {
        false
    }

    fn start(
        settings: CharacterSettings,
        seed: u64,
        _: &CameraKinds,
    ) -> Result<Self, SettingsError> {
        Ok(Self::new(Character {
            gaze: Gaze::new(settings.gaze.clone(), scaled(Rig::default(), settings.scale), seed)?,
            rig: Rig::default(),
            root: Motion::new(settings.root()),
            scale: settings.scale,
            posture: Posture::default(),
            next_posture: Posture::default(),
            weights: settings.weights(),
            look_order: LookOrder::AsSet,
            effort: Effort::Usual,
            walk: None,
            given_root: settings.root(),
            walk_ahead: None,
            has_trainee: settings.trainee.is_some(),
        }))
    }

    fn configure(&mut self, old: &CharacterSettings, new: &CharacterSettings) -> Checked {
        self.set_rig(self.rig, new)?;
        (self.scale, self.weights) = (new.scale, new.weights());
        self.has_trainee = new.trainee.is_some();
        if (new.position, new.yaw, new.up, &new.parent)
            != (old.position, old.yaw, old.up, &old.parent)
        {
            self.walk = None;
        }
        if new.position != old.position {
            self.root.pose.position = new.position;
        }
        if (new.yaw, new.up) != (old.yaw, old.up) {
            // It is to face that way, whatever turn its gaze has made.
            self.root.pose.rotation = quat::yawed(new.root().rotation, -self.gaze.turned());
        }
        if new.look_at != old.look_at {
            (self.look_order, self.effort) = (LookOrder::AsSet, Effort::Usual);
        }
        Ok(())
    }

    fn runs_on(&self, settings: &CharacterSettings) -> bool {
        let fresh = Gaze::new(settings.gaze.clone(), scaled(self.rig, settings.scale), 0);
        fresh.is_ok_and(|fresh| fresh.settings() == self.gaze.settings())
            && (self.scale, &self.weights) == (settings.scale, &settings.weights())
    }

    fn start_here(&self, settings: &mut CharacterSettings, here: &Placement) {
        let angles = Orientation { yaw: here.angles.yaw.nearest_to(settings.yaw), ..here.angles };
        Placement { angles, ..*here }.copy_angles([&mut settings.yaw]);
        here.copy_position(&mut settings.position);
        // A journal holds what the model did, so a replay needs no model.
        settings.rig = None;
    }

    fn step(&mut self, settings: &CharacterSettings, step: &Step<'_>) -> Placed {
        if step.interval.dt > 0.0 {
            self.posture = self.posture.lerp(&self.next_posture, step.interval.share);
        }
        self.root.advance(step.interval);
        self.walk.take_if(|walk| walk.is_over());
        if let Some(walk) = &mut self.walk {
            self.root.pose = walk.advance(step.interval.dt);
        }
        self.walk_ahead =
            self.walk.as_ref().and_then(Walk::ahead).map(|it| step.to_world(it.into()).position);
        self.given_root = step.to_world(self.root.pose);
        let rotation = self.gaze.root_after(self.given_root.rotation, step.interval.dt);
        let root = Pose { rotation, ..self.given_root };
        let eyes = Pose::new(root.to_world(self.scaled_posture().eyes), root.rotation);
        Placed::new(Subject::at(eyes), root, settings.up)
    }

    fn handle(&mut self, message: Message<'_>) -> Result<(), MessageError> {
        match message {
            Message::Look(key, effort) => {
                (self.look_order, self.effort) = (LookOrder::Commanded(key), effort)
            }
            Message::Glance(key) => self.gaze.glance(key),
            Message::Converse(role) => self.gaze.converse(role),
            Message::Nod => self.gaze.nod(),
            Message::ShakeHead => self.gaze.shake_head(),
            Message::Voice(loudness) => self.gaze.voice(loudness),
            Message::Mention(thing) => self.gaze.mention(thing),
            Message::Walk(settings) => {
                // It sets off from the way that it really faces.
                let rotation = quat::yawed(self.root.pose.rotation, self.gaze.turned());
                let start = Pose { rotation, ..self.root.pose };
                self.walk = Some(Walk::new(start, self.walk.as_ref(), settings));
            }
            Message::Camera(_) => {
                self.root.handle(message)?;
                self.walk = None;
            }
        }
        Ok(())
    }

    fn channels(&self, report: &mut dyn FnMut(CameraChannel)) {
        if self.gaze.settings().body.is_some() {
            let turn = self.gaze.pose().body;
            report(CameraChannel::new("turning", "", f64::from(turn.is_turning)));
            report(CameraChannel::new("turn_to_go", "deg", (turn.goal - turn.yaw).to_degrees()));
        }
        if self.has_trainee {
            let rows = [
                ("watched", "watched_for", false),
                ("mention_watched", "mention_watched_for", true),
            ];
            for (whether, how_long, is_thing) in rows {
                let look = self.gaze.trainee_look().filter(|look| look.thing.is_some() == is_thing);
                report(CameraChannel::new(whether, "", f64::from(look.is_some())));
                report(CameraChannel::new(how_long, "s", look.map_or(0.0, |look| look.seconds)));
            }
        }
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.root.shift_origin(offset);
        self.walk.iter_mut().for_each(|walk| walk.shift_origin(offset));
    }

    fn is_random(&self) -> bool {
        true
    }

    fn motion(&self) -> Option<&Motion> {
        Some(&self.root)
    }

    fn motion_mut(&mut self) -> Option<&mut Motion> {
        Some(&mut self.root)
    }
}

eyeline_math::saved! {
    struct SavedCharacter("Character") for Character {
        gaze: Gaze,
        root: SavedMotion,
        rig: Rig,
        scale: f32,
        posture: Posture,
        next_posture: Posture,
        weights: Vec<f32>,
        focus as look_order: SavedLookOrder,
        effort: Effort,
        #[optional]
        walk: Option<SavedWalk>,
        #[optional]
        has_trainee: bool,
        ..{ given_root: Pose::default(), walk_ahead: None }
    }

    enum SavedLookOrder("Focus") for LookOrder {
        AsSet,
        Commanded(key: Option<u64>),
    }
}

impl SavedAs<SavedCharacter> for Box<Character> {
    #[inline]
    fn save(&self) -> SavedCharacter {
        Character::save(self)
    }

    #[inline]
    fn restore(form: SavedCharacter) -> Result<Self, SettingsError> {
        Character::restore(form).map(Self::new)
    }
}
