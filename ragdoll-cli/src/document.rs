//! A glTF document being built: its JSON, and the buffer that is being added to.

use anyhow::{Context, Result};
use gltf::binary::{Glb, Header};
use gltf::json::accessor::{FLOAT, UNSIGNED_INT, UNSIGNED_SHORT};
use serde_json::{Value, json};
use std::io::Write;

#[derive(Default)]
pub struct Document {
    pub json: Value,
    pub binary: Vec<u8>,
    /// The index of `binary` among the document's buffers.
    pub buffer: usize,
}

/// A number that an accessor can hold.
pub trait Component: Copy {
    const TYPE: u32;
    fn bytes(self) -> impl IntoIterator<Item = u8>;
}

macro_rules! components {
    ($($number:ty = $code:ident),*) => {$(
        impl Component for $number {
            const TYPE: u32 = $code;
            fn bytes(self) -> impl IntoIterator<Item = u8> {
                self.to_le_bytes()
            }
        }
    )*};
}
components!(f32 = FLOAT, u32 = UNSIGNED_INT, u16 = UNSIGNED_SHORT);

/// Appends `item` to `list`, creating the array if need be, and returns the item's index.
pub fn append(list: &mut Value, item: Value) -> usize {
    let mut items = if let Value::Array(items) = list.take() { items } else { vec![] };
    items.push(item);
    let index = items.len() - 1;
    *list = items.into();
    index
}

/// The items of a JSON array, or none for any other value.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn remove(object: &mut Value, key: &str) {
    object.as_object_mut().map(|fields| fields.shift_remove(key));
}

impl Document {
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    /// Adds a buffer view of these bytes, with the other fields of `view`.
    pub fn view(&mut self, bytes: &[u8], mut view: Value) -> usize {
        view["buffer"] = self.buffer.into();
        view["byteOffset"] = self.binary.len().into();
        view["byteLength"] = bytes.len().into();
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// Adds an accessor of `elements`. `target` is the kind of GPU buffer, if any.
    pub fn accessor<T: Component, const N: usize>(
        &mut self,
        elements: &[[T; N]],
        target: Option<u32>,
    ) -> usize {
        let bytes: Vec<u8> = elements.as_flattened().iter().flat_map(|x| x.bytes()).collect();
        let view = self.view(&bytes, target.map_or(json!({}), |target| json!({"target": target})));
        let shape = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let count = elements.len();
        let accessor =
            json!({"bufferView": view, "componentType": T::TYPE, "count": count, "type": shape});
        self.push("accessors", accessor)
    }

    /// Adds an accessor with `min` and `max`, which glTF requires for positions and times.
    pub fn bounded<const N: usize>(&mut self, elements: &[[f32; N]], target: Option<u32>) -> usize {
        let index = self.accessor(elements, target);
        for (key, pick) in [("min", f32::min as fn(_, _) -> _), ("max", f32::max)] {
            let bound =
                (0..N).map(|axis| elements.iter().map(|element| element[axis]).reduce(pick));
            self.json["accessors"][index][key] = bound.collect();
        }
        index
    }

    pub fn write(mut self, out: &mut impl Write) -> Result<()> {
        let generator = concat!("ragdoll ", env!("CARGO_PKG_VERSION"));
        self.json["asset"]["version"] = "2.0".into();
        self.json["asset"]["generator"] = generator.into();
        self.json["scene"] = 0.into();
        self.json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        let text = serde_json::to_vec(&self.json)?;
        let length = u32::try_from(28 + text.len().next_multiple_of(4) + self.binary.len());
        let length = length.ok().context("a GLB holds at most 4 GiB")?;
        let header = Header { magic: *b"glTF", version: 2, length };
        Ok(Glb { header, json: text.into(), bin: Some(self.binary.into()) }.to_writer(out)?)
    }
}
