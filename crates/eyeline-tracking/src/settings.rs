use eyeline_math::{Angle, Orientation, settings};

use crate::{BodySettings, Idle, Lost, Manner, NoticeSettings, Preset, Range, Style, TalkSettings};

settings! {
    /// How a character looks at things.
    pub struct GazeSettings {
        /// How head and eyes move.
        style: Style = Style::Natural, with_style;
        /// The character's temperament, which gives the defaults of `manner`.
        preset: Preset = Preset::Neutral, with_preset;
        /// Habits that differ from those of the `preset`.
        manner: Manner = Manner::default(), with_manner;
        /// What it does when its target leaves its vision.
        lost: Lost = Lost::Return, with_lost;
        /// What it does with nothing to look at.
        idle: Idle = Idle::Rest, with_idle;
        /// How much of the look is laid over the animation. 0 returns the animation exactly.
        weight: f64 = 1.0, with_weight [within(0.0, 1.0)] in "ratio";
        /// How much of the animation's own head motion is cancelled while it looks at something.
        steady: f64 = 0.0, with_steady [within(0.0, 1.0)] in "ratio";
        /// What it can see, as a rectangle of angles from the animated torso's forward.
        vision: Range = Range::VISION, with_vision read by crate::range::vision;
        /// How far beyond `vision` a target must go before it is lost.
        hysteresis: Angle = Angle::degrees(5.0), with_hysteresis [within(0.0, 90.0)];
        /// Whether the scene's geometry hides targets.
        line_of_sight: bool = false, with_line_of_sight;
        /// How many seconds it keeps following a target that geometry has hidden.
        memory: f64 = 0.5, with_memory [non_negative] in "s";
        /// How far the head turns, as an ellipse about the animated torso's forward.
        head_range: Range = Range::HEAD, with_head_range read by crate::range::head;
        /// How far the eyes turn, as an ellipse about the head's forward.
        eye_range: Range = Range::EYES, with_eye_range read by crate::range::eyes;
        /// The speed and bearing of the head.
        head: HeadSettings = HeadSettings::default(), with_head;
        /// The speed and bearing of both eyes.
        eyes: EyeSettings = EyeSettings::default(), with_eyes;
        /// Lets it turn its body too. It then keeps track of targets that it can't see, as with `lost:
        /// Follow`.
        body: Option<BodySettings> = None, with_body;
        /// Makes it notice people who come near or stare. Set one of these fields to `None` to switch that
        /// reaction off.
        notice: Option<NoticeSettings> = None, with_notice;
        /// Makes it take turns in a conversation: it begins to speak looking away, and looks back in a
        /// pause.
        talk: Option<TalkSettings> = None, with_talk;
        /// The factor by which the distance that it hears is multiplied. 0 is deaf, and `None` means 1.
        hearing: Option<f64> = None, with_hearing [within(0.0, 1e6)] in "ratio" means "1";
        /// How near the trainee's line of sight must come to count as a look. `None` means 15 degrees.
        watched_within: Option<Angle> = None, with_watched_within [within(0.0, 180.0)] means "15";
    }
}

impl GazeSettings {
    /// With [`Preset::Instructor`].
    #[must_use]
    pub fn instructor() -> Self {
        Self::default().with_preset(Preset::Instructor)
    }

    /// The same behaviour, with every field of [`manner`](Self::manner) filled in from the preset.
    #[must_use]
    pub fn resolved(self) -> Self {
        Self { manner: self.manner.over(self.preset).into(), ..self }
    }

    /// How far the head turns from the torso's forward, with a seated character's twist.
    #[must_use]
    pub fn head_reach(&self) -> Range {
        let Some(body) = self.body.as_ref().filter(|body| body.seated) else {
            return self.head_range;
        };
        let [left, right] = [self.head_range.left, self.head_range.right]
            .map(|side| if side < body.seated_reach { body.seated_reach } else { side });
        Range { left, right, ..self.head_range }
    }

    pub(crate) fn is_seated(&self) -> bool {
        self.body.as_ref().is_some_and(|body| body.seated)
    }

    #[inline]
    pub(crate) fn follows_unseen(&self) -> bool {
        self.lost == Lost::Follow || self.body.is_some()
    }
}

settings! {
    /// For the head.
    pub struct HeadSettings {
        /// The fastest that the head turns on the torso.
        speed: f64 = 300.0, with_speed [within(0.01, 1e6)] in "deg/s";
        /// In the `Smooth` style, the half-life with which the head turns to the target.
        half_life: f64 = 0.12, with_half_life [non_negative] in "s";
        /// A turn that is added to the head while it looks at something, such as a lowered chin. The eyes
        /// stay on the target.
        offset: Orientation = Orientation::ZERO, with_offset;
        /// In the `Lifelike` style, how much the head moves of its own accord. Lower it if your clips
        /// already sway.
        life: f64 = 1.0, with_life [within(0.0, 3.0)] in "ratio";
    }
}

settings! {
    /// For the eyes.
    pub struct EyeSettings {
        /// The fastest that the eyes turn. Unless the style is `Smooth`, this limits saccades and pursuit,
        /// but not the reflex that cancels the head's motion.
        speed: f64 = 800.0, with_speed [within(0.01, 1e6)] in "deg/s";
        /// In the `Smooth` style, the half-life with which the eyes turn to the target.
        half_life: f64 = 0.04, with_half_life [non_negative] in "s";
        /// A turn that is added to the eyes while they look at something, so that they look beside it.
        offset: Orientation = Orientation::ZERO, with_offset;
        /// For a target nearer than this, the eyes converge no further and hold their direction.
        near_limit: f32 = 0.1, with_near_limit(f32) [within(0.001, 100.0)] in "m";
    }
}
