use eyeline_math::settings::{Checked, field, positive, require};
use eyeline_math::{Angle, Axes, Mesh, Pose, Solid, Up, Validate, Vec3, choices, quat};
use serde::{Deserialize, Serialize};

choices! {
    /// Geometry that cameras collide with and that hides things. With a parent it turns and moves.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    #[non_exhaustive]
    pub enum Obstacle {
        /// A box.
        Box {
            /// The corner with the lowest x, y and z.
            min: Vec3 [] in "m",
            /// The corner with the highest x, y and z.
            max: Vec3 [] in "m",
            /// A part that it moves and turns with. Its corners are then relative to that part.
            #[serde(default)]
            parent: Option<String> [] names Part,
        } try "Box(min: (0, 0, 0), max: (1, 1, 1))",
        /// A sphere.
        Sphere {
            /// Its centre.
            #[serde(default)]
            center: Vec3 [] in "m",
            /// Its radius.
            radius: f32 [positive] in "m",
            /// A part that it moves with. Its centre is then relative to that part.
            #[serde(default)]
            parent: Option<String> [] names Part,
        } try "Sphere(radius: 1)",
        /// The triangles of a glTF, GLB or OBJ file. A stage reads no files, so this blocks nothing
        /// until it has them from [`Stage::set_mesh`](super::Stage::set_mesh).
        #[non_exhaustive]
        Mesh {
            /// The glTF, GLB or OBJ file. In a scenario, the path is relative to the scenario's file.
            file: String [] names File,
            /// Where the file's origin is put, once the mesh has been scaled and turned.
            #[serde(default)]
            position: Vec3 [] in "m",
            /// How far the mesh is turned about the up axis.
            #[serde(default)]
            yaw: Angle [],
            /// The length of one of the file's units.
            #[serde(default = "one")]
            scale: f32 [positive] in "m",
            /// A part that it moves and turns with. Its position is then relative to that part.
            #[serde(default)]
            parent: Option<String> [] names Part,
            /// The world's up direction, to which the file's +Y is turned.
            #[serde(default)]
            up: Up [],
            /// The [`content`](Mesh::content) hash that its triangles must have, in 16 hexadecimal digits.
            /// Saves, journals and scenarios made from play hold it, so that they never go on in another level.
            #[serde(default)]
            content: Option<String> [],
        } try "Mesh(file: \"level.glb\")",
    }
}

fn one() -> f32 {
    1.0
}

/// An obstacle in its parent's frame.
pub(super) enum Shape {
    Solid(Solid),
    /// A pose and a scale.
    Mesh(Pose, f32),
}

impl Obstacle {
    /// The mesh of `file`, scaled, turned by `yaw` about +Y, and put at `position`.
    #[must_use]
    pub fn mesh(
        file: impl Into<String>,
        position: impl Into<Vec3>,
        yaw: Angle,
        scale: f32,
    ) -> Self {
        let (file, position) = (file.into(), position.into());
        Self::Mesh { file, position, yaw, scale, parent: None, up: Up::Y, content: None }
    }

    /// The name of what it rides.
    #[must_use]
    pub fn parent(&self) -> Option<&str> {
        let (Self::Box { parent, .. } | Self::Sphere { parent, .. } | Self::Mesh { parent, .. }) =
            self;
        parent.as_deref()
    }

    /// The same obstacle, riding the part of this name.
    #[must_use]
    pub fn with_parent(mut self, name: impl Into<String>) -> Self {
        let (Self::Box { parent, .. } | Self::Sphere { parent, .. } | Self::Mesh { parent, .. }) =
            &mut self;
        *parent = Some(name.into());
        self
    }

    /// Its file, if it is a mesh.
    #[must_use]
    pub fn file(&self) -> Option<&str> {
        if let Self::Mesh { file, .. } = self { Some(file) } else { None }
    }

    /// Whether it is a mesh that these triangles will do for.
    #[must_use]
    pub fn accepts(&self, mesh: &Mesh) -> bool {
        matches!(self, Self::Mesh { content, .. }
            if content.as_ref().is_none_or(|it| it.eq_ignore_ascii_case(&content_of(mesh))))
    }

    pub(super) fn shape(&self) -> Shape {
        match *self {
            Self::Box { min, max, .. } => Shape::Solid(Solid::cuboid(min, max)),
            Self::Sphere { center, radius, .. } => Shape::Solid(Solid::sphere(center, radius)),
            Self::Mesh { position, yaw, scale, up, .. } => {
                let upright = Axes::new(up).basis(Default::default()).rotation();
                Shape::Mesh(
                    Pose::new(position, quat::mul(upright, quat::about(Vec3::Y, yaw))),
                    scale,
                )
            }
        }
    }
}

/// A mesh's hash as files hold it.
pub(crate) fn content_of(mesh: &Mesh) -> String {
    format!("{:016x}", mesh.content())
}

impl Validate for Obstacle {
    fn validate(&self) -> Checked {
        match self {
            Self::Box { min, max, .. } => {
                field("min", min.validate())?;
                field(
                    "max",
                    max.validate().and_then(|()| {
                        require(min.cmple(*max).all(), || {
                            "must not be below `min` on any axis".into()
                        })
                    }),
                )
            }
            Self::Sphere { center, radius, .. } => {
                field("center", center.validate())?;
                field("radius", radius.validate().and_then(|()| positive(radius)))
            }
            Self::Mesh { file, position, yaw, scale, up, .. } => {
                field("file", require(!file.is_empty(), || "must be given".into()))?;
                field("position", position.validate())?;
                field("yaw", yaw.validate())?;
                field("scale", scale.validate().and_then(|()| positive(scale)))?;
                field("up", up.validate())
            }
        }
    }
}

eyeline_math::held_by_forms!(Obstacle);
