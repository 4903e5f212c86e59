use eyeline_math::SettingsError;
use eyeline_math::saved::{SavedAs, check, check_numbers};
use eyeline_math::settings::{field, require};
use eyeline_math::{OpenSpace, Pose, Quat, Scene, Vec3, lane, quat};
use serde::{Deserialize, Serialize};

/// Something to look at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Target {
    /// Any number that stays with the thing. It tells a new target from one that has moved.
    pub id: u64,
    /// In the world.
    pub position: Vec3,
    /// How its face is turned, if it has one to make eye contact with. A face looks along its -Z.
    pub face: Option<Quat>,
    /// How strongly it draws attention among others. At 0 it is looked at only when asked for.
    pub interest: f32,
    /// Whether it is speaking, which draws the gaze of a character who listens.
    pub speaks: bool,
    /// Which way its eyes look in the world, if that is known. Otherwise they look where its face does.
    pub looks_along: Option<Vec3>,
}

eyeline_math::readable_struct!(Target("Target"), skips unknown: true, {
    id, position, face, interest, speaks optional, looks_along optional,
});

impl Target {
    /// A thing.
    #[must_use]
    pub fn point(id: u64, position: impl Into<Vec3>) -> Self {
        Self {
            id,
            position: position.into(),
            face: None,
            interest: 1.0,
            speaks: false,
            looks_along: None,
        }
    }

    /// A person, a headset or a camera, by the pose of the point between its eyes.
    #[must_use]
    pub fn face(id: u64, eyes: Pose) -> Self {
        Self { face: Some(eyes.rotation), ..Self::point(id, eyes.position) }
    }

    /// With this pull on attention.
    #[must_use]
    pub fn with_interest(self, interest: f32) -> Self {
        Self { interest, ..self }
    }

    /// Speaking, or not.
    #[must_use]
    pub fn speaking(self, speaks: bool) -> Self {
        Self { speaks, ..self }
    }

    /// With the direction of its eyes, as from an eye tracker.
    #[must_use]
    pub fn looking_along(self, direction: impl Into<Vec3>) -> Self {
        Self { looks_along: Some(direction.into()), ..self }
    }

    /// Its line of sight, if it has one that is finite.
    pub(crate) fn look(&self) -> Option<Vec3> {
        self.looks_along.or(self.face.map(|face| quat::rotate(face, Vec3::NEG_Z)))?.try_normalize()
    }
}

/// How much of a look is made with the head.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Effort {
    /// As much as the character would of itself.
    #[default]
    Usual,
    /// None, unless the eyes can't reach.
    EyesOnly,
    /// All of it: the character faces the target.
    FullTurn,
}

lane!(impl for Effort as u32, |it| it as u32, |number| match number {
    0 => Self::Usual,
    1 => Self::EyesOnly,
    _ => Self::FullTurn,
});

/// What a character could look at, and what it is asked to.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Surroundings<'a> {
    /// Everything it knows of. It shares its attention among those with any interest.
    pub targets: &'a [Target],
    /// The one that it looks at instead, whenever it can see it.
    pub focus: Option<u64>,
    /// How it looks at that one.
    pub effort: Effort,
    /// What can hide them, when `line_of_sight` is set.
    pub scene: &'a dyn Scene,
    /// For a walker, the point on the ground that it will be at in about a second. One within
    /// 0.4 m means that it has arrived.
    pub ahead: Option<Vec3>,
    /// The target whose looks [`Gaze::trainee_look`](crate::Gaze::trainee_look) reports.
    pub trainee: Option<u64>,
}

impl<'a> Surroundings<'a> {
    /// These targets in the open, with none singled out.
    #[must_use]
    pub fn new(targets: &'a [Target]) -> Self {
        Self {
            targets,
            focus: None,
            effort: Effort::Usual,
            scene: &OpenSpace,
            ahead: None,
            trainee: None,
        }
    }

    #[inline]
    pub(crate) fn singling_out(target: &'a Option<Target>) -> Self {
        Self { focus: target.map(|target| target.id), ..Self::new(target.as_slice()) }
    }

    /// Singles out a target by its id.
    #[must_use]
    pub fn with_focus(self, focus: impl Into<Option<u64>>, effort: Effort) -> Self {
        Self { focus: focus.into(), effort, ..self }
    }

    /// Among geometry.
    #[must_use]
    pub fn with_scene(self, scene: &'a dyn Scene) -> Self {
        Self { scene, ..self }
    }

    /// With the point [`ahead`](Self::ahead).
    #[must_use]
    pub fn with_ahead(self, ahead: impl Into<Option<Vec3>>) -> Self {
        Self { ahead: ahead.into(), ..self }
    }

    /// With a [`trainee`](Self::trainee).
    #[must_use]
    pub fn with_trainee(self, trainee: impl Into<Option<u64>>) -> Self {
        Self { trainee: trainee.into(), ..self }
    }
}

impl SavedAs<Self> for Target {
    /// A face that is not finite never looks back, and a file can't hold one.
    fn save(&self) -> Self {
        Self {
            face: self.face.filter(|face| check_numbers(&face.to_array()).is_ok()),
            looks_along: self.looks_along.filter(|it| check_numbers(&it.to_array()).is_ok()),
            ..*self
        }
    }

    fn restore(target: Self) -> Result<Self, SettingsError> {
        check("position", target.position)?;
        check("face", target.face.map(|face| face.to_array()))?;
        check("looks_along", target.looks_along)?;
        field(
            "interest",
            require(target.interest.is_finite(), || "must be a finite number".into()),
        )?;
        Ok(target)
    }
}

eyeline_math::held_by_forms!(Target);
