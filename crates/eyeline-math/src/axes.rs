use glam::{DMat3, DQuat, Mat4, Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::{Orientation, SettingsError, Validate, quat};

/// Three orthonormal vectors that say how something is turned. It looks along `-back`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    /// Its local +X.
    pub right: Vec3,
    /// Its local +Y.
    pub up: Vec3,
    /// Its local +Z.
    pub back: Vec3,
}

impl Basis {
    /// Not turned.
    pub const IDENTITY: Self = Self { right: Vec3::X, up: Vec3::Y, back: Vec3::Z };

    /// From a unit quaternion.
    #[must_use]
    #[inline]
    pub fn from_rotation(rotation: Quat) -> Self {
        let [x, y, z, w] = rotation.to_array();
        let (x2, y2, z2) = (x + x, y + y, z + z);
        Self {
            right: Vec3::new(1.0 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2),
            up: Vec3::new(x * y2 - w * z2, 1.0 - (x * x2 + z * z2), y * z2 + w * x2),
            back: Vec3::new(x * z2 + w * y2, y * z2 - w * x2, 1.0 - (x * x2 + y * y2)),
        }
    }

    /// Reads right, up and back out of any view matrix, ours or not.
    #[must_use]
    pub fn from_view_matrix(view: Mat4) -> Self {
        let [right, up, back] = [0, 1, 2].map(|row| view.row(row).truncate());
        Self { right, up, back }
    }

    /// The eye-from-world matrix of a viewer at `eye`: the transpose, with no general inverse.
    #[must_use]
    #[inline]
    pub fn view_matrix(self, eye: Vec3) -> Mat4 {
        let column = |axis: usize| Vec4::new(self.right[axis], self.up[axis], self.back[axis], 0.0);
        let (x, y, z) = (column(0), column(1), column(2));
        Mat4::from_cols(x, y, z, Vec4::W - (x * eye.x + y * eye.y + z * eye.z))
    }

    /// A vector given along right, up and back, in the outer frame.
    #[must_use]
    #[inline]
    pub fn to_world(self, local: Vec3) -> Vec3 {
        self.right * local.x + self.up * local.y + self.back * local.z
    }

    /// A vector of the outer frame, along right, up and back.
    #[must_use]
    #[inline]
    pub fn to_local(self, world: Vec3) -> Vec3 {
        Vec3::new(self.right.dot(world), self.up.dot(world), self.back.dot(world))
    }

    /// As a quaternion.
    #[must_use]
    pub fn rotation(self) -> Quat {
        let matrix = DMat3::from_cols(self.right.into(), self.up.into(), self.back.into());
        DQuat::from_mat3(&matrix).normalize().as_quat()
    }

    /// With `turn` applied to each of its vectors.
    #[must_use]
    #[inline]
    pub fn map(self, turn: impl Fn(Vec3) -> Vec3) -> Self {
        Self { right: turn(self.right), up: turn(self.up), back: turn(self.back) }
    }
}

crate::choices! {
    /// Which way is up in the world.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Up {
        /// Yaw 0 faces -Z.
        #[default]
        Y,
        /// Yaw 0 faces +Y.
        Z,
        /// Any other direction. Yaw 0 faces where -Z goes on the shortest turn from +Y to it.
        Along(f32, f32, f32) in "ratio" try "Along(0, 1, 0)",
    }
}

impl From<Vec3> for Up {
    fn from(up: Vec3) -> Self {
        Self::Along(up.x, up.y, up.z)
    }
}

impl From<[f32; 3]> for Up {
    fn from(up: [f32; 3]) -> Self {
        Vec3::from(up).into()
    }
}

impl Validate for Up {
    fn validate(&self) -> Result<(), SettingsError> {
        match *self {
            Self::Along(x, y, z) if Vec3::new(x, y, z).try_normalize().is_none() => {
                Err(SettingsError::new("must be a direction: finite and not zero"))
            }
            _ => Ok(()),
        }
    }
}

/// The frame in which yaw and pitch are measured, made once from an [`Up`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Axes(Option<Basis>);

impl Axes {
    /// For a world with this up direction.
    #[must_use]
    pub fn new(up: Up) -> Self {
        Self(match up {
            Up::Y => None,
            Up::Z => Some(Basis { right: Vec3::X, up: Vec3::Z, back: Vec3::NEG_Y }),
            Up::Along(x, y, z) => Vec3::new(x, y, z)
                .try_normalize()
                .map(|up| Basis::from_rotation(quat::arc(Vec3::Y, up))),
        })
    }

    /// Those in which `basis` has these `angles`.
    #[doc(hidden)]
    #[must_use]
    pub fn of(basis: Basis, angles: Orientation) -> Self {
        let own = angles.basis();
        if own == basis {
            return Self(None);
        }
        // Rounding must not tilt a world whose up is along an axis.
        let snap = |part: f32| {
            [0.0, 1.0, -1.0].into_iter().find(|it| (part - it).abs() < 1e-5).unwrap_or(part)
        };
        let world = Basis::IDENTITY.map(|axis| basis.to_world(own.to_local(axis)).map(snap));
        Self((world != Basis::IDENTITY).then_some(world))
    }

    /// The world's up direction.
    #[must_use]
    #[inline]
    pub fn up(&self) -> Vec3 {
        self.to_world(Vec3::Y)
    }

    /// A level vector, a quarter turn to the left.
    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub fn turned_left(&self, level: Vec3) -> Vec3 {
        match &self.0 {
            None => Vec3::new(level.z, 0.0, -level.x),
            Some(world) => world.up.cross(level),
        }
    }

    /// Carries a vector from +Y-up axes into this world.
    #[must_use]
    #[inline]
    pub fn to_world(&self, local: Vec3) -> Vec3 {
        self.0.map_or(local, |basis| basis.to_world(local))
    }

    /// Carries a vector of this world into +Y-up axes.
    #[must_use]
    #[inline]
    pub fn to_local(&self, world: Vec3) -> Vec3 {
        self.0.map_or(world, |basis| basis.to_local(world))
    }

    /// Right, up and back in this world for the given angles.
    #[must_use]
    #[inline(always)]
    pub fn basis(&self, angles: Orientation) -> Basis {
        let local = angles.basis();
        match &self.0 {
            None => local,
            Some(world) => local.map(|axis| world.to_world(axis)),
        }
    }

    /// The angles of `basis` in this world, unwrapped to be nearest to `near`.
    #[must_use]
    pub fn angles(&self, basis: Basis, near: Orientation) -> Orientation {
        Orientation::from_basis(basis.map(|axis| self.to_local(axis)), near)
    }
}
