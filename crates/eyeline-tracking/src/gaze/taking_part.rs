//! What a character can be told of what goes on around it. Each takes effect in the next update.

use eyeline_math::{Angle, Quat, is_position, quat};

use super::Gaze;
use crate::conduct::Cue;
use crate::{Target, TraineeLook};

impl Gaze {
    /// Hears a sound from any side, and may look toward it for a while. A `loudness` of 1 is a
    /// slammed door. The `source` need not be among the targets; it grows used to one with the same id.
    ///
    /// ```
    /// # use eyeline_math::Pose;
    /// # use eyeline_tracking::{Gaze, GazeSettings, Posture, Rig, Target};
    /// let mut gaze = Gaze::new(GazeSettings::default(), Rig::default(), 7)?;
    /// let (board, door) = (Target::point(1, [0.0, 1.6, -3.0]), Target::point(2, [4.0, 1.2, 3.0]));
    /// gaze.hear(door, 1.0);
    /// assert_eq!(gaze.update(1.5, Pose::IDENTITY, &Posture::default(), Some(board)).attending, Some(2));
    /// assert_eq!(gaze.update(3.0, Pose::IDENTITY, &Posture::default(), Some(board)).attending, Some(1));
    /// # Ok::<(), eyeline_math::SettingsError>(())
    /// ```
    pub fn hear(&mut self, source: Target, loudness: f64) {
        self.cue(Cue::Sound { source, loudness });
    }

    /// Looks at a thing for about a second, and then back. Call it a second before the word is heard.
    pub fn mention(&mut self, thing: Target) {
        self.cue(Cue::Mention(thing));
    }

    /// Follows the look of a speaker who has just [mentioned](Self::mention) a thing.
    pub fn follow_mention(&mut self, thing: Target) {
        self.cue(Cue::MentionHeard(thing));
    }

    fn cue(&mut self, cue: Cue) {
        if cue.is_valid() {
            self.state.conduct_mut().cue(cue);
        } else {
            self.dropped_inputs = self.dropped_inputs.saturating_add(1);
        }
    }

    /// Nods twice, with the eyes staying on their target.
    pub fn nod(&mut self) {
        let now = self.state.time;
        self.state.conduct_mut().nod(now);
    }

    /// Shakes its head.
    pub fn shake_head(&mut self) {
        let now = self.state.time;
        self.state.conduct_mut().shake_head(now);
    }

    /// Says how loud its own voice is from now on, as an amplitude on any scale with silence at 0.
    /// The head moves as speech starts, and on words that are louder than the rest.
    pub fn voice(&mut self, loudness: f64) {
        if is_loudness(loudness) {
            self.state.conduct_mut().set_loudness(loudness);
        } else {
            self.dropped_inputs = self.dropped_inputs.saturating_add(1);
        }
    }

    /// The look that the [trainee](crate::Surroundings::trainee) is giving it, or the thing that
    /// it last mentioned.
    #[must_use]
    #[inline]
    pub fn trainee_look(&self) -> Option<TraineeLook> {
        self.state.conduct.as_ref()?.trainee_look(self.state.time)
    }

    /// The last such look that has ended.
    #[must_use]
    pub fn last_trainee_look(&self) -> Option<TraineeLook> {
        self.state.conduct.as_ref()?.last_trainee_look()
    }

    /// Visits the ids of the things that it has been told of, and goes by if they are among the targets.
    #[doc(hidden)]
    pub fn minded(&self, mut visit: impl FnMut(u64)) {
        self.glancing_at().into_iter().for_each(&mut visit);
        if let Some(conduct) = &self.state.conduct {
            conduct.minded().for_each(visit);
        }
    }

    /// The root `given` as it will have turned it in `dt` seconds, as far as it has planned.
    #[must_use]
    #[doc(hidden)]
    #[inline]
    pub fn root_after(&self, given: Quat, dt: f64) -> Quat {
        quat::yawed(given, Angle::degrees(self.state.turned_by(self.settings(), given, dt)))
    }

    /// How far it has turned the last root that it was given.
    #[must_use]
    #[doc(hidden)]
    pub fn turned(&self) -> Angle {
        Angle::degrees(self.state.conduct.as_ref().map_or(0.0, |it| it.turned(self.state.time)))
    }
}

fn is_loudness(loudness: f64) -> bool {
    (0.0..=1e12).contains(&loudness)
}

impl Cue {
    pub(crate) fn is_valid(&self) -> bool {
        let (Self::Sound { source: target, .. }
        | Self::Mention(target)
        | Self::MentionHeard(target)) = self;
        is_position(target.position)
            && target.interest.is_finite()
            && !matches!(self, Self::Sound { loudness, .. } if !is_loudness(*loudness))
    }
}
