use eyeline_math::settings::Checked;
use eyeline_math::{Angle, SettingsError, Validate, Vec3};

use crate::constants::{Constants, FITTED};
use crate::manner::{Habits, SavedHabits};
use crate::{GazeSettings, Range, Rig, Style};

/// The settings and the rig, with the preset filled in. None of it changes with time, so a crowd
/// shares one.
#[derive(Clone, Debug)]
pub(crate) struct ResolvedSettings {
    pub settings: GazeSettings,
    pub habits: Habits,
    /// A rig with fixed eyes zeroes the range in `settings`. This keeps it for the next rig.
    pub given_eye_range: Range,
    pub rig: Rig,
    /// How much the head moves of its own accord, which is 0 unless the style is `Lifelike`.
    pub life: f64,
    pub constants: &'static Constants,
    /// The cosines of a yaw and a pitch that are inside the vision on either side.
    in_vision: (f32, f32),
}

impl ResolvedSettings {
    pub fn new(mut settings: GazeSettings, rig: Rig) -> Result<Self, SettingsError> {
        settings.validate()?;
        rig.validate()?;
        settings.head_range = settings.head_reach();
        let given_eye_range = settings.eye_range;
        if !rig.moves_eyes {
            settings.eye_range = Range::LOCKED;
        } else if let Some(shown) = rig.eye_range {
            settings.eye_range = settings.eye_range.within(shown);
        }
        let inside = |a: Angle, b: Angle| if a < b { a } else { b }.sin_cos().1 as f32 + 1e-4;
        let Range { left, right, up, down } = settings.vision;
        let habits = settings.manner.over(settings.preset);
        let is_lifelike = settings.style == Style::Lifelike;
        Ok(Self {
            habits,
            life: if is_lifelike { settings.head.life * habits.idle_head_use() } else { 0.0 },
            constants: &FITTED,
            in_vision: (inside(left, right), inside(up, down)),
            settings,
            given_eye_range,
            rig,
        })
    }

    fn rebuild_after_loading(&mut self) -> Checked {
        *self = Self::new(self.settings.clone().with_eye_range(self.given_eye_range), self.rig)?;
        Ok(())
    }

    /// Whether they are the same in all but the eye separation, which each lane has for itself.
    #[inline]
    pub fn shares_lanes_with(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || self.settings == other.settings
                && self.rig.with_eye_separation(other.rig.eye_separation) == other.rig
                && std::ptr::eq(self.constants, other.constants)
    }

    /// Whether a direction on the torso is plainly within the vision, which needs no angles.
    #[inline(always)]
    pub fn surely_sees(&self, Vec3 { x, y, z }: Vec3) -> bool {
        let (level, (yaw, pitch)) = (x * x + z * z, self.in_vision);
        -z > yaw * level.sqrt() && level > pitch * pitch * (level + y * y)
    }
}

eyeline_math::saved! {
    struct SavedResolvedSettings("Nature") for ResolvedSettings {
        settings: GazeSettings,
        habits: SavedHabits,
        given_eye_range: Range,
        rig: Rig,
        in_vision: (f32, f32),
        ..{ life: 0.0, constants: &FITTED }
    } then ResolvedSettings::rebuild_after_loading;

    as they are {
        Range => Validate::validate;
    }
}
