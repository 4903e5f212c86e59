use eyeline_math::{Quat, Vec3, lane, quat};

/// How the character's own turning moves what it looks at, measured from tick to tick.
///
/// A target that turns with the character, as a dashboard does, needs no pursuit and no turn of
/// the head.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Swing {
    /// The root's rotation at the last look. Older saves lack it.
    root: Option<[f32; 4]>,
    /// The velocity that the target would have if it were fixed to the root, and the one that it has.
    pub rigid: Vec3,
    actual: Vec3,
    /// Running means of the product of the changes in those two, and of the first squared. Changes
    /// tell a rider from a passer-by whom the body happens to turn after.
    together: (f32, f32),
}

impl Swing {
    /// Starts from a root that has this rotation.
    pub fn reset_root(&mut self, rotation: Quat) {
        self.root = Some(rotation.to_array());
    }

    /// Takes the root's rotation `dt` after the last, and the target's place and velocity. Returns
    /// how much more of its last velocity now counts as [`carried`](Self::carried).
    #[inline(always)]
    pub fn observe(&mut self, rotation: Quat, sight: Vec3, actual: Vec3, dt: f32) -> Vec3 {
        let last =
            Quat::from_array(self.root.replace(rotation.to_array()).unwrap_or(rotation.to_array()));
        let is_still = quat::are_same(last, rotation);
        if is_still && self.together == (0.0, 0.0) {
            self.actual = actual;
            return Vec3::ZERO;
        }
        let rigid = if is_still {
            Vec3::ZERO
        } else {
            (sight - quat::rotate(last, quat::unrotate(rotation, sight))) / dt
        };
        let (change, share) = (rigid - self.rigid, self.share());
        self.together.0 += (change.dot(actual - self.actual) - self.together.0) * 0.08;
        self.together.1 += (change.length_squared() - self.together.1) * 0.08;
        self.actual = actual;
        std::mem::replace(&mut self.rigid, rigid) * (self.share() - share)
    }

    #[inline(always)]
    fn share(&self) -> f32 {
        (self.together.0 / (self.together.1 + 1e-8)).clamp(0.0, 1.0)
    }

    /// The part of the target's velocity that comes of its turning with the character.
    #[inline(always)]
    pub fn carried(&self) -> Vec3 {
        if self.rigid == Vec3::ZERO { Vec3::ZERO } else { self.rigid * self.share() }
    }
}

lane!(struct for Swing { root: Option<[f32; 4]>, rigid: Vec3, actual: Vec3, together: (f32, f32) });

eyeline_math::saved! {
    #[derive(Default)]
    struct SavedSwing("Swing") for Swing {
        root: Option<[f32; 4]>,
        rigid: Vec3,
        actual: Vec3,
        together: (f32, f32),
    }
}
