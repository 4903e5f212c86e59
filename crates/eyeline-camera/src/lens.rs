use eyeline_math::saved::check;
use eyeline_math::settings::{Checked, field, positive, require, within};
use eyeline_math::{Angle, Mat4, Validate, Vec2, settings};
use serde::{Deserialize, Serialize};

settings! {
    /// How much a camera sees.
    #[derive(Copy)]
    pub struct Lens {
        /// How wide the view is.
        fov: FieldOfView = FieldOfView::Vertical(Angle::degrees(60.0)), with_fov;
        /// The picture's width divided by its height.
        aspect: f32 = 16.0 / 9.0, with_aspect(f32) [within(0.01, 100.0)] in "ratio";
        /// The distance of the near plane.
        near: f32 = 0.1, with_near(f32) [positive] in "m";
        /// The distance of the far plane, which must be beyond `near`. `None` is infinitely far.
        far: Option<f32> = Some(1000.0), with_far in "m";
    }
    checked by planes_are_usable
}

fn planes_are_usable(lens: &Lens) -> Checked {
    field(
        "far",
        match lens.far {
            Some(far) => require(far > lens.near, || {
                format!("must be beyond `near`, which is {}", lens.near)
            }),
            None => require(!lens.is_orthographic(), || "is needed by an orthographic lens".into()),
        },
    )
}

eyeline_math::choices! {
    /// The ways to say how wide a view is.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    #[non_exhaustive]
    pub enum FieldOfView {
        /// From the bottom edge to the top.
        Vertical(Angle) [within(0.01, 179.0)] try "Vertical(60)",
        /// From the left edge to the right.
        Horizontal(Angle) [within(0.01, 179.0)] try "Horizontal(90)",
        /// As on a real camera.
        FocalLength {
            /// The focal length.
            millimetres: f32 [positive] in "mm",
            /// The height of the sensor. Left out of a file, it is that of a full-frame camera.
            #[serde(default = "full_frame")]
            sensor_height: f32 [positive] in "mm",
        } try "FocalLength(millimetres: 35, sensor_height: 24)",
        /// No perspective: this many metres from the bottom edge to the top.
        Orthographic(f32) [positive] in "m" try "Orthographic(10)",
    }
}

fn full_frame() -> f32 {
    24.0
}

impl Validate for FieldOfView {
    fn validate(&self) -> Checked {
        let size = |size: f32| size.validate().and_then(|()| positive(&size));
        match *self {
            Self::Vertical(angle) | Self::Horizontal(angle) => within(&angle, 0.01, 179.0),
            Self::FocalLength { millimetres, sensor_height } => {
                field("millimetres", size(millimetres))?;
                field("sensor_height", size(sensor_height))
            }
            Self::Orthographic(height) => size(height),
        }
    }
}

/// A graphics API's conventions for a projection matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipSpace {
    /// Depth from -1 to 1, y up.
    OpenGl,
    /// Depth from 0 to 1, y up; Direct3D and Metal too.
    Wgpu,
    /// Depth from 0 to 1, y down.
    Vulkan,
}

impl Lens {
    /// Whether it has no perspective.
    #[must_use]
    #[inline]
    pub fn is_orthographic(&self) -> bool {
        matches!(self.fov, FieldOfView::Orthographic(_))
    }

    /// Half the width and height of what is seen `distance` metres ahead.
    #[must_use]
    pub fn half_size_at(&self, distance: f32) -> Vec2 {
        let height = match self.fov {
            FieldOfView::Vertical(angle) => (angle * 0.5).tan() as f32 * distance,
            FieldOfView::Horizontal(angle) => (angle * 0.5).tan() as f32 / self.aspect * distance,
            FieldOfView::FocalLength { millimetres, sensor_height } => {
                sensor_height / (2.0 * millimetres) * distance
            }
            FieldOfView::Orthographic(height) => height / 2.0,
        };
        Vec2::new(height * self.aspect, height)
    }

    /// The vertical field of view, unless it is orthographic.
    #[must_use]
    pub fn vertical_fov(&self) -> Option<Angle> {
        (!self.is_orthographic()).then(|| Angle::atan2(self.half_size_at(1.0).y, 1.0) * 2.0)
    }

    /// The clip-from-eye matrix.
    #[must_use]
    pub fn projection(&self, space: ClipSpace) -> Mat4 {
        self.projection_between(space, if space == ClipSpace::OpenGl { -1.0 } else { 0.0 }, 1.0)
    }

    /// The same with depth reversed, so that the near plane is at 1.
    #[must_use]
    pub fn reversed_projection(&self, space: ClipSpace) -> Mat4 {
        self.projection_between(space, 1.0, if space == ClipSpace::OpenGl { -1.0 } else { 0.0 })
    }

    fn projection_between(&self, space: ClipSpace, at_near: f64, at_far: f64) -> Mat4 {
        let (near, far) = (f64::from(self.near), self.far.map_or(f64::INFINITY, f64::from));
        let (z, w) = if self.is_orthographic() {
            let slope = (at_far - at_near) / (far - near);
            ([-slope, 0.0], [at_near - slope * near, 1.0])
        } else {
            let scale = (at_near - at_far) / (1.0 / near - 1.0 / far);
            ([scale / far - at_far, -1.0], [scale, 0.0])
        };
        let scale = self.half_size_at(1.0).recip();
        Mat4::from_cols_array_2d(&[
            [scale.x, 0.0, 0.0, 0.0],
            [0.0, if space == ClipSpace::Vulkan { -scale.y } else { scale.y }, 0.0, 0.0],
            [0.0, 0.0, z[0] as f32, z[1] as f32],
            [0.0, 0.0, w[0] as f32, w[1] as f32],
        ])
    }

    /// Whether it is finite. Zooming and collision can take a view's lens past the limits of settings.
    pub(crate) fn check_numbers(&self) -> Checked {
        let size = match self.fov {
            FieldOfView::Vertical(angle) | FieldOfView::Horizontal(angle) => {
                [angle.to_degrees() as f32; 2]
            }
            FieldOfView::FocalLength { millimetres, sensor_height } => [millimetres, sensor_height],
            FieldOfView::Orthographic(height) => [height; 2],
        };
        check("fov", size)?;
        check("aspect", self.aspect)?;
        check("near", self.near)?;
        check("far", self.far)
    }

    /// The same lens with a picture that is `factor` times as large, and then `wider` if it has perspective.
    #[inline]
    pub(crate) fn zoomed(self, factor: f64, wider: Angle) -> Self {
        match self.fov {
            _ if factor == 1.0 && wider == Angle::ZERO => self,
            FieldOfView::Vertical(angle) if factor == 1.0 => self.with_vertical_fov(angle + wider),
            _ => self.with_half_height(f64::from(self.half_size_at(1.0).y) * factor, wider),
        }
    }

    /// The same, for a picture that is twice `half` metres high at a distance of one.
    pub(crate) fn with_half_height(self, half: f64, wider: Angle) -> Self {
        match self.fov {
            FieldOfView::Orthographic(_) => {
                self.with_fov(FieldOfView::Orthographic(2.0 * half as f32))
            }
            _ => self.with_vertical_fov(Angle::radians(libm::atan(half)) * 2.0 + wider),
        }
    }

    #[inline]
    fn with_vertical_fov(self, angle: Angle) -> Self {
        self.with_fov(FieldOfView::Vertical(
            angle.clamp(Angle::degrees(0.01), Angle::degrees(179.0)),
        ))
    }

    /// How far the corners of the near plane are from the eye.
    pub(crate) fn near_reach(&self) -> f32 {
        self.half_size_at(self.near).extend(self.near).length()
    }
}
