//! The part of glTF's JSON that skeletons and levels need.

use std::collections::{BTreeMap, BTreeSet};

use eyeline_math::erased::{Error, Form, Reader, read_form};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{ModelError, item};

/// The fields in round brackets must be there, and the others have a default. After a field may come its
/// `("name")` in the file, and after its type `[whole]`.
macro_rules! objects {
    ($(
        $name:ident $(($($needed:ident $(($needed_key:literal))?: $needed_type:ty),*))?
        { $($field:ident $(($key:literal))?: $type:ty $([$reader:path])?,)* }
    )*) => {$(
        #[derive(Clone, Debug, Default)]
        pub struct $name {
            $($(pub $needed: $needed_type,)*)?
            $(pub $field: $type,)*
        }

        impl Form for $name {
            fn read(reader: Reader<'_, '_>) -> Result<Self, Error> {
                Ok(eyeline_math::read_fields!(
                    Reader::fields, reader, Slot, stringify!($name), skips unknown: true,
                    $name { $($($needed $(($needed_key))?,)*)? $($field $(($key))? $([$reader])? optional,)* }
                ))
            }
        }
    )*};
}

/// Reads a value whose keys are not fixed.
fn whole<T: DeserializeOwned>(reader: Reader<'_, '_>) -> Result<T, Error> {
    T::deserialize(reader)
}

objects! {
    Root {
        asset: Asset, nodes: Vec<Node>, skins: Vec<Skin>, meshes: Vec<Mesh>, animations: Vec<Animation>,
        accessors: Vec<Accessor>, buffer_views("bufferViews"): Vec<View>, buffers: Vec<Buffer>,
        extensions: Value [whole], scene: Option<usize>, scenes: Vec<Scene>,
        extensions_required("extensionsRequired"): Vec<String>,
    }
    Scene { nodes: Vec<usize>, }
    Asset { version: String, }
    Node {
        name: Option<String>, children: Vec<usize>, matrix: Option<[f32; 16]>, translation: [f32; 3],
        rotation: Option<[f32; 4]>, scale: Option<[f32; 3]>, mesh: Option<usize>, skin: Option<usize>,
        weights: Vec<f32>, extensions: Value [whole],
    }
    Skin { joints: Vec<usize>, inverse_bind_matrices("inverseBindMatrices"): Option<usize>, }
    Mesh { primitives: Vec<Primitive>, weights: Vec<f32>, extras: Value [whole], }
    Primitive {
        attributes: BTreeMap<String, usize> [whole], indices: Option<usize>, mode: Option<u32>,
        targets: Vec<Value> [whole], material: Value [whole], extras: Value [whole],
        extensions: Value [whole],
    }
    Animation { name: Option<String>, channels: Vec<Channel>, samplers: Vec<Sampler>, }
    Channel(sampler: usize) { target: ChannelTarget, }
    ChannelTarget { node: Option<usize>, path: String, extensions: Value [whole], }
    Sampler(input: usize, output: usize) { interpolation: Option<String>, }
    Accessor(count: usize) {
        buffer_view("bufferView"): Option<usize>, byte_offset("byteOffset"): usize,
        component_type("componentType"): u32, normalized: bool, r#type("type"): String,
        min: Vec<f32>, max: Vec<f32>, sparse: Option<Sparse>,
    }
    Sparse(count: usize, indices: SparsePart, values: SparsePart) {}
    SparsePart(buffer_view("bufferView"): usize) {
        byte_offset("byteOffset"): usize, component_type("componentType"): u32,
    }
    View {
        buffer: usize, byte_offset("byteOffset"): usize, byte_length("byteLength"): usize,
        byte_stride("byteStride"): Option<usize>, extensions: ViewExtensions,
    }
    Packed {
        buffer: usize, byte_offset("byteOffset"): usize, byte_length("byteLength"): usize,
        byte_stride("byteStride"): usize, count: usize, mode: String, filter: Option<String>,
    }
    Buffer {
        uri: Option<String>, byte_length("byteLength"): usize,
        extensions: BTreeMap<String, Value> [whole],
    }
    ViewExtensions {
        ext("EXT_meshopt_compression"): Option<Packed>, khr("KHR_meshopt_compression"): Option<Packed>,
    }
}

impl View {
    /// Its packed data, under either name of that extension.
    pub fn packed(&self) -> Option<&Packed> {
        self.extensions.ext.as_ref().or(self.extensions.khr.as_ref())
    }
}

impl Root {
    pub fn parse(text: &[u8]) -> serde_json::Result<Self> {
        read_form(&mut serde_json::Deserializer::from_slice(text))
    }

    /// The top nodes of the default scene, or of the whole file if it has no scenes.
    pub fn top_nodes(&self) -> Result<Vec<usize>, ModelError> {
        if self.scenes.is_empty() && self.scene.is_none() {
            let children: BTreeSet<_> = self.nodes.iter().flat_map(|node| &node.children).collect();
            return Ok((0..self.nodes.len()).filter(|index| !children.contains(index)).collect());
        }
        Ok(item(&self.scenes, "scenes", self.scene.unwrap_or(0), "`scene`")?.nodes.clone())
    }
}
