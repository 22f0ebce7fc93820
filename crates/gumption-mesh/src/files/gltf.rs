//! glTF and GLB. A face has the names of its node, of those above that, and of its mesh and material.
//!
//! The reader's own accessors trust the file's indices and panic on a wrong one, so this looks each up itself.

use base64::Engine;
use glam::{DMat4, DQuat, Quat, Vec3};
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Node, Root, root::Get};

use crate::error::{MeshError, Result, ensure};
use crate::geometry::Geometry;

/// These change how positions are stored.
const UNREAD_EXTENSIONS: [&str; 5] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
];
const DEEPEST: usize = 256;

struct GltfFile<'a> {
    root: &'a Root,
    buffers: Vec<Vec<u8>>,
}

pub(super) fn read(bytes: &[u8], mut beside: impl FnMut(&str) -> Result<Vec<u8>>) -> Result<Geometry> {
    // The reader subtracts from the length in a GLB's header without a check.
    let length = bytes.strip_prefix(b"glTF").and_then(|rest| Some(u32::from_le_bytes(*rest.get(4..)?.first_chunk()?)));
    ensure!(length.is_none_or(|length| (12..=bytes.len()).contains(&(length as usize))), "it is cut short");
    let gltf::Gltf { document, mut blob } = gltf::Gltf::from_slice_without_validation(bytes)
        .map_err(|cause| MeshError::new(format!("bad glTF: {cause}")))?;
    let root = document.as_json();
    for extension in root.extensions_used.iter().chain(&root.extensions_required) {
        ensure!(!UNREAD_EXTENSIONS.contains(&extension.as_str()), "it uses {extension}; export it without that");
    }
    let load = |buffer: &gltf::json::Buffer| match buffer.uri.as_deref() {
        None => Ok(blob.take().unwrap_or_default()),
        Some(uri) if uri.starts_with("data:") => base64::prelude::BASE64_STANDARD
            .decode(uri.split_once(',').map_or("", |(_, data)| data))
            .map_err(|cause| MeshError::new(format!("a buffer is not base64: {cause}"))),
        Some(uri) => beside(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
    };
    let file = GltfFile { root, buffers: root.buffers.iter().map(load).collect::<Result<_>>()? };
    let (mut geometry, mut seen) = (Geometry::default(), vec![false; root.nodes.len()]);
    for node in &file.get(root.scene.unwrap_or(Index::new(0)), "scene")?.nodes {
        file.add_node(&mut geometry, *node, (DMat4::IDENTITY, &[]), &mut seen)?;
    }
    Ok(geometry)
}

fn transform(node: &Node) -> DMat4 {
    if let Some(matrix) = node.matrix {
        return DMat4::from_cols_array(&matrix.map(f64::from));
    }
    let rotation = node.rotation.map_or(DQuat::IDENTITY, |rotation| Quat::from_array(rotation.0).as_dquat());
    let [scale, shift] = [node.scale.unwrap_or([1.0; 3]), node.translation.unwrap_or_default()].map(Vec3::from);
    DMat4::from_scale_rotation_translation(scale.into(), rotation, shift.into())
}

impl<'a> GltfFile<'a> {
    fn get<T>(&self, index: Index<T>, what: &str) -> Result<&'a T>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| MeshError::new(format!("it has no {what} {index}")))
    }

    fn add_node(
        &self,
        geometry: &mut Geometry,
        index: Index<Node>,
        (outer, names): (DMat4, &[&'a str]),
        seen: &mut [bool],
    ) -> Result<()> {
        let node = self.get(index, "node")?;
        ensure!(!std::mem::replace(&mut seen[index.value()], true), "node {index} is in the scene twice");
        ensure!(names.len() < DEEPEST, "its nodes are nested more than {DEEPEST} deep");
        let (matrix, names) = (outer * transform(node), [names, &[node.name.as_deref().unwrap_or_default()]].concat());
        if let Some(mesh) = node.mesh.map(|mesh| self.get(mesh, "mesh")).transpose()? {
            let of = node.name.as_ref().map_or(format!(" of node {index}"), |name| format!(" of `{name}`"));
            for primitive in &mesh.primitives {
                let material = primitive.material.and_then(|material| self.root.get(material)?.name.as_deref());
                geometry.begin_part(names.iter().copied().chain(mesh.name.as_deref()).chain(material));
                self.add_primitive(geometry, primitive, matrix, &of)?;
            }
        }
        node.children.iter().flatten().try_for_each(|child| self.add_node(geometry, *child, (matrix, &names), seen))
    }

    fn add_primitive(&self, geometry: &mut Geometry, primitive: &Primitive, matrix: DMat4, of: &str) -> Result<()> {
        let (Some(positions), Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan))) =
            (primitive.attributes.get(&Valid(Semantic::Positions)), primitive.mode)
        else {
            return Ok(());
        };
        let position = |bytes: &[u8]| {
            let point = Vec3::from_array(std::array::from_fn(|axis| f32::from_le_bytes(bytes.as_chunks().0[axis])));
            matrix.transform_point3(point.into()).as_vec3().into()
        };
        let vertices: Vec<_> = self.elements(*positions, Type::Vec3)?.map(position).collect();
        let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, byte| sum << 8 | u32::from(*byte));
        let indices: Vec<u32> = match primitive.indices {
            Some(indices) => self.elements(indices, Type::Scalar)?.map(number).collect(),
            None => (0..vertices.len() as u32).collect(),
        };
        let first = geometry.add_vertices(vertices, of)?;
        indices.windows(3).step_by(if mode == Mode::Triangles { 3 } else { 1 }).try_for_each(|three| {
            let start = if mode == Mode::TriangleFan { indices[0] } else { three[0] };
            geometry.add_to_part(&[start, three[1], three[2]], first, of)
        })
    }

    /// The bytes of each position, or of each index.
    fn elements(&self, index: Index<Accessor>, wanted: Type) -> Result<impl Iterator<Item = &[u8]>> {
        let accessor = self.get(index, "accessor")?;
        let unread = || MeshError::new(format!("accessor {index} is sparse, or holds no plain positions or indices"));
        let size = match (accessor.type_, accessor.component_type) {
            (Valid(shape), Valid(part))
                if shape == wanted && (part.0 == ComponentType::F32) == (shape == Type::Vec3) =>
            {
                shape.multiplicity() * part.0.size()
            }
            _ => return Err(unread()),
        };
        let view = self.get(accessor.buffer_view.filter(|_| accessor.sparse.is_none()).ok_or_else(unread)?, "view")?;
        let stride = view.byte_stride.map_or(size, |stride| stride.0.max(size));
        let [start, skipped] = [view.byte_offset, accessor.byte_offset].map(|offset| offset.map_or(0, |at| at.0));
        let start = usize::try_from(start.saturating_add(skipped)).unwrap_or(usize::MAX);
        let bytes = self.buffers.get(view.buffer.value()).and_then(|buffer| buffer.get(start..)).unwrap_or_default();
        let elements = bytes.windows(size).step_by(stride);
        ensure!(elements.len() as u64 >= accessor.count.0, "accessor {index} reaches past the end of its buffer");
        Ok(elements.take(accessor.count.0 as usize))
    }
}
