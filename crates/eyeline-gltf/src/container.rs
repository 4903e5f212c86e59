//! The bytes of a file: GLB chunks, buffers and accessors.

use std::sync::OnceLock;

use base64::Engine;
use eyeline_math::text;
use serde_json::Value;

use crate::schema::{Accessor, Root};
use crate::{ModelError, ReadBeside, fail, item, meshopt};

#[derive(Clone, Debug)]
pub struct Container {
    pub json: Value,
    pub root: Root,
    /// A hash of the file and of its buffers.
    pub content: u64,
    /// `None` for the stand-in of a compressed one.
    pub buffers: Vec<Option<Vec<u8>>>,
    /// For each view that is compressed, its bytes once they have been needed.
    unpacked: Vec<OnceLock<Result<Vec<u8>, &'static str>>>,
}

/// The most numbers in an accessor that takes no room in the file.
const MOST_ZEROS: usize = 1 << 24;

/// The most bytes that the compressed views may unpack to. They can share their data.
const MOST_UNPACKED: usize = 1 << 30;

/// The JSON and the binary chunk.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), ModelError> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes), None));
    }
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let length = word(8).unwrap_or(20);
    if length > bytes.len() {
        return fail(format!("is cut short: it has {} of its {length} bytes", bytes.len()));
    }
    let chunk = |at: usize| bytes.get(at + 8..)?.get(..word(at)?);
    let Some(json) = chunk(12) else { return fail("is cut short within its JSON chunk") };
    let next = 20 + json.len();
    match bytes.get(next + 4..next + 8) {
        Some(b"BIN\0") => chunk(next).map_or_else(
            || fail("is cut short within its binary chunk"),
            |binary| Ok((json, Some(binary))),
        ),
        _ => Ok((json, None)),
    }
}

/// The bytes of a `data:` URI or of a file beside the model. Nothing is ever fetched.
pub fn read_uri(uri: &str, read: ReadBeside<'_>) -> Result<Vec<u8>, String> {
    if let Some(data) = uri.strip_prefix("data:") {
        let encoded = data.split_once(";base64,").ok_or("has a data URI that is not base64")?.1;
        return base64::engine::general_purpose::STANDARD
            .decode(encoded)
            .map_err(|error| format!("has broken base64: {error}"));
    }
    let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    if path.starts_with('/') || path.split('/').next().is_some_and(|start| start.contains(':')) {
        return Err(format!("is at {uri:?}, and only relative paths to local files are read"));
    }
    let bytes =
        read(&path).map_err(|error| format!("is in {path:?}, which can't be read: {error}"))?;
    text::lfs_pointer(&bytes)
        .map_or(Ok(bytes), |problem| Err(format!("is in {path:?}, which {problem}")))
}

/// The media type of an image, by its first bytes.
pub fn image_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, ..] => Some("image/jpeg"),
        [b'R', b'I', b'F', b'F', ..] => Some("image/webp"),
        [0xab, b'K', b'T', b'X', ..] => Some("image/ktx2"),
        _ => None,
    }
}

/// Adds bytes to a hash, eight at a time so that it is quick even in a debug build.
pub fn hash(so_far: u64, bytes: &[u8]) -> u64 {
    let step =
        |hash: u64, word: u64| (hash ^ hash >> 29 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let (words, rest) = bytes.as_chunks();
    let mut hash = step(so_far, bytes.len() as u64);
    for word in words {
        hash = step(hash, u64::from_le_bytes(*word));
    }
    rest.iter().fold(hash, |hash, byte| step(hash, (*byte).into()))
}

impl Container {
    pub fn new(bytes: &[u8], read: ReadBeside<'_>) -> Result<Self, ModelError> {
        if let Some(problem) = text::wrapper(bytes) {
            return fail(problem);
        }
        let (text, binary) = chunks(bytes)?;
        let json: Value = serde_json::from_slice(text)
            .or_else(|error| fail(format!("is not glTF, GLB or VRM: {error}")))?;
        let root =
            Root::parse(text).or_else(|error| fail(format!("is not valid glTF: {error}")))?;
        if !json.is_object() || !root.asset.version.starts_with("2.") {
            return fail(format!(
                "has the glTF version {:?}, and only 2 is read",
                root.asset.version
            ));
        }
        let packed = root.buffer_views.iter().filter_map(|view| view.packed());
        let sizes = packed.map(|view| view.count.saturating_mul(view.byte_stride));
        if sizes.fold(0, usize::saturating_add) > MOST_UNPACKED {
            return fail("would unpack to more than the limit of 1 GB");
        }
        let is_placeholder = |buffer: usize| {
            let mut views =
                root.buffer_views.iter().filter(|view| view.buffer == buffer).peekable();
            views.peek().is_some() && views.all(|view| view.packed().is_some())
        };
        let buffers = root.buffers.iter().enumerate().map(|(index, buffer)| {
            let bytes = match (&buffer.uri, binary) {
                _ if buffer.extensions.values().any(|extension| extension["fallback"] == true) => {
                    return Ok(None);
                }
                (Some(uri), _) => read_uri(uri, read)
                    .or_else(|problem| fail(format!("buffers[{index}] {problem}")))?,
                (None, Some(binary)) if index == 0 => binary.to_vec(),
                (None, _) if is_placeholder(index) => return Ok(None),
                (None, _) => {
                    return fail(format!(
                        "buffers[{index}] is missing: it has no URI and no binary chunk"
                    ));
                }
            };
            if bytes.len() < buffer.byte_length {
                return fail(format!(
                    "buffers[{index}] is cut short: it has {} of its {} bytes",
                    bytes.len(),
                    buffer.byte_length
                ));
            }
            Ok(Some(bytes))
        });
        let unpacked = vec![OnceLock::new(); root.buffer_views.len()];
        let buffers: Vec<_> = buffers.collect::<Result<_, _>>()?;
        let content = buffers.iter().flatten().fold(hash(0, text), |so_far, it| hash(so_far, it));
        Ok(Self { buffers, unpacked, json, root, content })
    }

    /// All the numbers of an accessor that must be of this `kind`.
    pub fn typed(&self, index: usize, kind: &str, user: &str) -> Result<Vec<f32>, ModelError> {
        let found = &item(&self.root.accessors, "accessors", index, user)?.r#type;
        if found != kind {
            return fail(format!(
                "{user} needs accessors[{index}] to be {kind}, and it is {found:?}"
            ));
        }
        self.floats(index, user)
    }

    /// The bytes of a view, or none if it reaches past its buffer.
    pub fn bytes_of(&self, index: usize, user: &str) -> Result<&[u8], ModelError> {
        let view = item(&self.root.buffer_views, "bufferViews", index, user)?;
        match (item(&self.buffers, "buffers", view.buffer, user)?, view.packed()) {
            (Some(buffer), _) => {
                let rest = buffer.get(view.byte_offset..).unwrap_or_default();
                Ok(rest.get(..view.byte_length).unwrap_or_default())
            }
            (None, Some(packed)) => {
                let buffer = item(&self.buffers, "buffers", packed.buffer, user)?;
                let unpack = || meshopt::unpack(packed, buffer.as_deref().unwrap_or_default());
                let bytes = self.unpacked[index].get_or_init(unpack).as_deref();
                bytes.or_else(|problem| fail(format!("bufferViews[{index}] {problem}")))
            }
            (None, None) => fail(format!("{user} is in a buffer that has no data")),
        }
    }

    /// All the numbers of an accessor.
    pub fn floats(&self, index: usize, user: &str) -> Result<Vec<f32>, ModelError> {
        let accessor = item(&self.root.accessors, "accessors", index, user)?;
        let user = &format!("accessors[{index}]");
        let width = match accessor.r#type.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => {
                return fail(format!("{user} has the type {other:?}, which makes no sense here"));
            }
        };
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.read(view, accessor, width, user)?,
            None if accessor.count <= MOST_ZEROS / width => vec![0.0; accessor.count * width],
            None => {
                return fail(format!(
                    "{user} has no data, and is beyond the limit of {MOST_ZEROS} numbers"
                ));
            }
        };
        if let Some(sparse) = &accessor.sparse {
            let (places, values) = (&sparse.indices, &sparse.values);
            let layout = Accessor {
                byte_offset: places.byte_offset,
                component_type: places.component_type,
                count: sparse.count,
                ..Accessor::default()
            };
            let places = self.read(places.buffer_view, &layout, 1, user)?;
            let values = self.read(
                values.buffer_view,
                &Accessor {
                    byte_offset: values.byte_offset,
                    count: sparse.count,
                    ..accessor.clone()
                },
                width,
                user,
            )?;
            for (place, value) in places.into_iter().zip(values.chunks(width)) {
                let Some(slot) = numbers.chunks_mut(width).nth(place as usize) else {
                    return fail(format!("{user} has a sparse index out of range"));
                };
                slot.copy_from_slice(value);
            }
        }
        if numbers.iter().all(|number| number.is_finite()) {
            Ok(numbers)
        } else {
            fail(format!("{user} holds a number that is not finite"))
        }
    }

    fn read(
        &self,
        view: usize,
        layout: &Accessor,
        width: usize,
        user: &str,
    ) -> Result<Vec<f32>, ModelError> {
        let (bytes, view) = (self.bytes_of(view, user)?, &self.root.buffer_views[view]);
        let (size, number): (usize, fn(&[u8]) -> f32) = match layout.component_type {
            5120 => (1, |bytes| (bytes[0] as i8).into()),
            5121 => (1, |bytes| bytes[0].into()),
            5122 => (2, |bytes| i16::from_le_bytes([bytes[0], bytes[1]]).into()),
            5123 => (2, |bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into()),
            5125 => {
                (4, |bytes| u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as f32)
            }
            5126 => (4, |bytes| f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
            other => return fail(format!("{user} has the unknown component type {other}")),
        };
        let stride = view.byte_stride.unwrap_or(0).max(size * width);
        let elements = bytes
            .get(layout.byte_offset..)
            .unwrap_or_default()
            .chunks(stride)
            .filter_map(|element| element.get(..size * width))
            .take(layout.count);
        let numbers: Vec<f32> = elements
            .flat_map(|element| element.chunks(size).map(number))
            .map(|number| layout.scaled(number))
            .collect();
        if numbers.len() / width == layout.count {
            Ok(numbers)
        } else {
            fail(format!("{user} reaches past the end of its buffer"))
        }
    }
}

impl Accessor {
    /// A stored number as the one that it stands for.
    pub fn scaled(&self, stored: f32) -> f32 {
        match self.component_type {
            _ if !self.normalized => stored,
            5120 => (stored / 127.0).max(-1.0),
            5121 => stored / 255.0,
            5122 => (stored / 32767.0).max(-1.0),
            5123 => stored / 65535.0,
            _ => stored,
        }
    }
}
