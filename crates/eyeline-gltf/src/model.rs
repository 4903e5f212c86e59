use std::ops::Range;

use eyeline_math::{Basis, Mat4, Quat, SettingsError, Vec3, quat};
use eyeline_tracking::{Armature, ArmatureSettings, Declared, Joint, JointPose, Skeleton};

use crate::container::Container;
use crate::schema::Node;
use crate::{Clip, ModelError, ModelPose, ReadBeside, fail, item, vrm};

/// A character's file. Its skeleton's joints are the file's nodes, in their order.
///
/// ```
/// let file = br#"{"asset": {"version": "2.0"}, "skins": [{"joints": [0, 1]}], "nodes": [
///     {"name": "Hips", "children": [1]}, {"name": "Head", "translation": [0, 1.5, 0]}]}"#;
/// let model = eyeline_gltf::Model::parse(file, &|name| std::fs::read(name))?;
/// let armature = model.armature(&Default::default(), None)?;
/// assert_eq!(armature.settings().head.as_deref(), Some("Head"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) file: Container,
    skeleton: Skeleton,
    /// For each node, its place in the skeleton's list of morph targets.
    pub(crate) morphs_of: Vec<Range<usize>>,
    rest_weights: Vec<f32>,
    declared: Declared,
}

const MOST_NODES: usize = 50_000;
const MOST_MORPHS: usize = 50_000;

fn rest_pose(node: &Node) -> JointPose {
    let Some(matrix) = node.matrix.as_ref().map(Mat4::from_cols_array) else {
        let rotation = node
            .rotation
            .map_or(Quat::IDENTITY, |rotation| quat::normalize(Quat::from_array(rotation)));
        return JointPose {
            translation: node.translation.into(),
            rotation,
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        };
    };
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.truncate());
    let scale = Vec3::new(x.length().copysign(x.cross(y).dot(z)), y.length(), z.length());
    let rotation =
        Some(Basis { right: x / scale.x, up: y / scale.y, back: z / scale.z }.rotation())
            .filter(|rotation| rotation.is_finite());
    JointPose {
        translation: matrix.w_axis.truncate(),
        rotation: rotation.unwrap_or_default(),
        scale,
    }
}

impl Model {
    /// From the bytes of a `.gltf`, `.glb` or `.vrm` file. `read` is asked for the files that it names.
    pub fn parse(bytes: &[u8], read: ReadBeside<'_>) -> Result<Self, ModelError> {
        let file = Container::new(bytes, read)?;
        let root = &file.root;
        if root.nodes.len() > MOST_NODES {
            return fail(format!("is beyond the limit of {MOST_NODES} nodes"));
        }
        let all_are_meshes = root.nodes.iter().all(|node| node.mesh.is_some());
        let new_joint = |(index, node): (usize, &Node)| {
            let mut joint = Joint::new(
                node.name
                    .clone()
                    .filter(|name| !name.is_empty())
                    .unwrap_or(format!("node {index}")),
                None,
                rest_pose(node),
            );
            joint.is_bone = root.skins.is_empty()
                && (node.mesh.is_none() || !node.children.is_empty() || all_are_meshes);
            joint
        };
        let mut joints: Vec<_> = root.nodes.iter().enumerate().map(new_joint).collect();
        for (index, skin) in root.skins.iter().enumerate() {
            for &joint in &skin.joints {
                item(&root.nodes, "nodes", joint, &format!("skins[{index}]"))?;
                joints[joint].is_bone = true;
            }
        }
        let (mut morphs, mut morphs_of, mut rest_weights) = (Vec::new(), Vec::new(), Vec::new());
        for (index, node) in root.nodes.iter().enumerate() {
            let user = &format!("nodes[{index}]");
            for &child in &node.children {
                item(&root.nodes, "nodes", child, user)?;
                if let Some(other) = joints[child].parent.replace(index) {
                    return fail(format!(
                        "nodes[{child}] is a child of both nodes[{other}] and {user}, so the nodes are not a tree but have a cycle or a join"
                    ));
                }
            }
            node.skin.map(|skin| item(&root.skins, "skins", skin, user)).transpose()?;
            let start = morphs.len();
            if let Some(mesh) =
                node.mesh.map(|mesh| item(&root.meshes, "meshes", mesh, user)).transpose()?
                && let Some(first) = mesh.primitives.first()
            {
                for target in 0..first.targets.len() {
                    let name = [&mesh.extras, &first.extras]
                        .into_iter()
                        .find_map(|extras| extras["targetNames"][target].as_str());
                    morphs.push(
                        name.map_or_else(
                            || format!("{} {target}", joints[index].name),
                            str::to_owned,
                        ),
                    );
                    rest_weights.push(
                        node.weights
                            .get(target)
                            .or(mesh.weights.get(target))
                            .copied()
                            .unwrap_or(0.0),
                    );
                }
            }
            if morphs.len() > MOST_MORPHS {
                return fail(format!("is beyond the limit of {MOST_MORPHS} morph targets"));
            }
            morphs_of.push(start..morphs.len());
        }
        let skeleton =
            Skeleton::new(joints, morphs).or_else(|error| fail(format!("the node {error}")))?;
        let skeleton = match extent(&file, &skeleton) {
            Some((soles, crown)) => skeleton.with_extent(soles, crown),
            None => skeleton,
        };
        Ok(Self {
            declared: vrm::declared(root, &morphs_of)?,
            file,
            skeleton,
            morphs_of,
            rest_weights,
        })
    }

    /// Its nodes and morph targets.
    #[must_use]
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// What a VRM says of its humanoid and its look-at; nothing for other files.
    #[must_use]
    pub fn declared(&self) -> &Declared {
        &self.declared
    }

    /// Its armature, scaled to `height` metres if that is given.
    pub fn armature(
        &self,
        settings: &ArmatureSettings,
        height: Option<f32>,
    ) -> Result<Armature, SettingsError> {
        Armature::new(&self.skeleton, settings, &self.declared, height)
    }

    /// With no animation.
    #[must_use]
    pub fn rest_pose(&self) -> ModelPose {
        ModelPose { joints: self.skeleton.rest_pose(), weights: self.rest_weights.clone() }
    }

    /// The name of each clip; one without a name goes by its number, from 0.
    #[must_use]
    pub fn clip_names(&self) -> Vec<String> {
        let clips = self.file.root.animations.iter().enumerate();
        clips
            .map(|(index, clip)| {
                clip.name.clone().filter(|name| !name.is_empty()).unwrap_or(index.to_string())
            })
            .collect()
    }

    /// Reads the clip with this place among [`clip_names`](Self::clip_names).
    pub fn clip(&self, index: usize) -> Result<Clip, ModelError> {
        Clip::new(self, index)
    }
}

/// The lowest and highest point of the skinned meshes at rest; `None` if any can't be placed.
fn extent(file: &Container, skeleton: &Skeleton) -> Option<(f32, f32)> {
    let mut heights = Vec::new();
    for (skin, mesh) in file.root.nodes.iter().filter_map(|node| node.skin.zip(node.mesh)).take(256)
    {
        let skin = &file.root.skins[skin];
        let unbound = skin.inverse_bind_matrices.map_or(Some(Mat4::IDENTITY), |matrices| {
            Some(Mat4::from_cols_array(file.floats(matrices, "").ok()?.first_chunk()?))
        })?;
        let matrix = skeleton.rest_matrix(*skin.joints.first()?)? * unbound;
        for primitive in &file.root.meshes[mesh].primitives {
            let accessor = file.root.accessors.get(*primitive.attributes.get("POSITION")?)?;
            let ends: [&[f32; 3]; 2] = [accessor.min.first_chunk()?, accessor.max.first_chunk()?];
            let corner = |corner: usize| {
                Vec3::from([0, 1, 2].map(|axis| accessor.scaled(ends[corner >> axis & 1][axis])))
            };
            heights.extend((0..8).map(|index| matrix.transform_point3(corner(index)).y));
        }
    }
    heights.iter().copied().reduce(f32::min).zip(heights.iter().copied().reduce(f32::max))
}
