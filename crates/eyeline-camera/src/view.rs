use eyeline_math::saved::check;
use eyeline_math::settings::field;
use eyeline_math::{
    Angle, Axes, Basis, Mat4, Orientation, Pose, Scene, Solid, Vec2, Vec3, is_position, quat,
};
use serde::{Deserialize, Serialize};

use crate::corrections::{Arm, Cleared};
use crate::{Context, Lens};

/// Where a camera is and what it sees. Screen positions run from -1 to 1, rightward and upward.
///
/// ```
/// use eyeline_camera::{ClipSpace, Lens, View};
/// use eyeline_math::{Axes, Orientation, Vec2, Vec3};
///
/// let view = View::new([0.0, 1.7, 0.0], Orientation::ZERO, &Axes::default(), Lens::default());
/// let clip_from_world = view.lens.projection(ClipSpace::Wgpu) * view.view_matrix();
///
/// let ahead = Vec3::new(0.0, 1.7, -5.0);
/// assert_eq!(view.world_to_screen(ahead), Some(Vec2::ZERO));
/// assert!(clip_from_world.project_point3(ahead).truncate().length() < 1e-6);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct View {
    /// The eye.
    pub position: Vec3,
    /// Yaw (unwrapped), pitch and roll about the camera's up axis.
    pub angles: Orientation,
    /// Right, up and back in the world.
    pub basis: Basis,
    /// The lens.
    pub lens: Lens,
    /// The point that it films, if any. Blends go around it.
    pub focus: Option<Vec3>,
    /// How far it keeps from geometry, if it collides. Blends and shake then do so too.
    pub collision_radius: Option<f32>,
    /// What it hangs from, where that is more than its focus.
    #[serde(default)]
    pub(crate) arm: Option<Arm>,
    /// A box that it stays in.
    #[serde(default)]
    pub(crate) confines: Option<Solid>,
    #[serde(default)]
    pub(crate) cleared: Option<Cleared>,
    /// What a shake has added to its position and to its line of sight.
    #[serde(default)]
    pub(crate) shaken_by: Option<[Vec3; 2]>,
    /// The yaw by which it looks past what it is locked on to.
    #[serde(default)]
    pub(crate) aside: Angle,
}

/// A half-line in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
}

impl Default for View {
    fn default() -> Self {
        Self::new(Vec3::ZERO, Orientation::ZERO, &Axes::default(), Lens::default())
    }
}

impl View {
    /// Straight from a position and angles, with no look-at.
    #[must_use]
    #[inline]
    pub fn new(position: impl Into<Vec3>, angles: Orientation, axes: &Axes, lens: Lens) -> Self {
        Self {
            position: position.into(),
            angles,
            basis: axes.basis(angles),
            lens,
            focus: None,
            collision_radius: None,
            arm: None,
            confines: None,
            cleared: None,
            shaken_by: None,
            aside: Angle::ZERO,
        }
    }

    /// From a pose such as a headset's, with its angles unwrapped to be nearest to `near`.
    #[must_use]
    pub fn from_pose(pose: Pose, near: Orientation, axes: &Axes, lens: Lens) -> Self {
        let basis = Basis::from_rotation(pose.rotation);
        Self {
            position: pose.position,
            angles: axes.angles(basis, near),
            basis,
            lens,
            focus: None,
            collision_radius: None,
            arm: None,
            confines: None,
            cleared: None,
            shaken_by: None,
            aside: Angle::ZERO,
        }
    }

    /// Filming this point.
    #[must_use]
    #[inline]
    pub fn with_focus(self, focus: impl Into<Vec3>) -> Self {
        Self { focus: Some(focus.into()), ..self }
    }

    /// The eye-from-world matrix.
    #[must_use]
    #[inline]
    pub fn view_matrix(&self) -> Mat4 {
        self.basis.view_matrix(self.position)
    }

    /// The world-from-eye transform.
    #[must_use]
    pub fn pose(&self) -> Pose {
        Pose::new(self.position, self.basis.rotation())
    }

    /// The unit vector along the line of sight.
    #[must_use]
    pub fn forward(&self) -> Vec3 {
        -self.basis.back
    }

    /// Where a point appears, which may be off screen; `None` if it is not in front.
    #[must_use]
    pub fn world_to_screen(&self, point: impl Into<Vec3>) -> Option<Vec2> {
        let local = self.basis.to_local(point.into() - self.position);
        let screen = local.truncate() / self.lens.half_size_at(-local.z);
        (local.z < 0.0 && screen.is_finite()).then_some(screen)
    }

    /// The ray from the near plane through a screen position.
    #[must_use]
    pub fn screen_to_ray(&self, screen: impl Into<Vec2>) -> Ray {
        let ray = self.ray_from_eye(screen.into() * self.lens.half_size_at(self.lens.near));
        Ray { origin: self.position + ray.origin, ..ray }
    }

    /// The ray through a point of the near plane, which is given in metres. Its origin is from the eye.
    #[inline]
    pub(crate) fn ray_from_eye(&self, point: Vec2) -> Ray {
        let origin = self.basis.to_world(point.extend(-self.lens.near));
        let direction =
            if self.lens.is_orthographic() { self.forward() } else { origin.normalize() };
        Ray { origin, direction }
    }

    /// Whether it has a valid [`pose`](Self::pose), which takes longer to work out.
    #[inline]
    pub(crate) fn is_sound(&self) -> bool {
        let Basis { right, up, back } = self.basis;
        is_position(self.position) && (right + up + back).element_sum().is_finite()
    }

    /// The ray through the middle of the picture as it would be with no shake. It starts level with
    /// the hero that the camera hangs from, so that nothing behind the hero is hit.
    #[must_use]
    pub fn aim_ray(&self) -> Ray {
        let [moved, turned] = self.shaken_by.unwrap_or_default();
        let eye = self.position - moved;
        let direction = (self.forward() - turned).normalize_or(self.forward());
        let ahead = self.arm.map_or(0.0, |arm| (arm.anchor - eye).dot(direction).max(0.0));
        Ray { origin: eye + direction * ahead, direction }
    }

    /// Where the [`aim_ray`](Self::aim_ray) meets `scene`, or else its point `reach` metres along.
    #[must_use]
    pub fn aim_point(&self, scene: &(impl Scene + ?Sized), reach: f32) -> Vec3 {
        let Ray { origin, direction } = self.aim_ray();
        origin + direction * scene.sweep(origin, origin + direction * reach, 0.0).unwrap_or(reach)
    }

    /// Moves it, and returns a copy made from the arguments. Copying fields that were just written
    /// would stall the processor until all the frame's arithmetic is done.
    #[inline(always)]
    pub(crate) fn place(
        &mut self,
        position: Vec3,
        angles: Orientation,
        basis: Basis,
        focus: Option<Vec3>,
        arm: Option<Arm>,
    ) -> Self {
        let (lens, collision_radius) = (self.lens, None);
        (self.position, self.angles, self.basis) = (position, angles, basis);
        (self.focus, self.collision_radius) = (focus, collision_radius);
        (self.arm, self.confines, self.cleared, self.shaken_by) = (arm, None, None, None);
        self.aside = Angle::ZERO;
        Self {
            position,
            angles,
            basis,
            lens,
            focus,
            collision_radius,
            arm,
            confines: None,
            cleared: None,
            shaken_by: None,
            aside: Angle::ZERO,
        }
    }

    /// Converts a view made in the mount's frame to the world.
    #[inline]
    pub(crate) fn mount(&mut self, context: &Context<'_>, axes: &Axes, mount_turn: &mut MountTurn) {
        if let Some(mount) = &context.mount {
            *self = self.carried_by(mount.pose, axes, mount_turn);
        }
    }

    /// As [`mount`](Self::mount), but returning the view.
    pub(crate) fn mounted(
        mut self,
        context: &Context<'_>,
        axes: &Axes,
        mount_turn: &mut MountTurn,
    ) -> Self {
        self.mount(context, axes, mount_turn);
        self
    }

    fn carried_by(self, mount: Pose, axes: &Axes, mount_turn: &mut MountTurn) -> Self {
        let basis = self.basis.map(|axis| quat::rotate(mount.rotation, axis));
        let angles = axes
            .angles(basis, Orientation { yaw: self.angles.yaw + mount_turn.0.yaw, ..mount_turn.0 });
        mount_turn.0 = Orientation { yaw: angles.yaw - self.angles.yaw, ..angles };
        let focus = self.focus.map(|focus| mount.to_world(focus));
        let arm = self.arm.map(|arm| arm.map(|point| mount.to_world(point)));
        let confines = self.confines.map(|confines| confines.carried_by(mount));
        Self {
            position: mount.to_world(self.position),
            angles,
            basis,
            focus,
            arm,
            confines,
            ..self
        }
    }
}

/// The yaw that a mount has added so far, and the last roll, which keep world angles unwrapped.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MountTurn(Orientation);

eyeline_math::saved! {
    struct SavedMountTurn("Winding") for MountTurn [Orientation]

    as they are {
        View => |view| {
            check("position", view.position)?;
            check("angles", view.angles)?;
            check("basis", view.basis)?;
            field("lens", view.lens.check_numbers())?;
            check("focus", view.focus)?;
            check("collision_radius", view.collision_radius)?;
            view.check_corrections()
        };
    }
}
