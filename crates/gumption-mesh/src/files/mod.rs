//! Reads geometry from OBJ and glTF files.

mod gltf;
mod obj;

use crate::error::{MeshError, Result, ensure};
use crate::geometry::Geometry;

impl Geometry {
    /// Reads an OBJ, glTF or GLB file, whichever its content says. `read` gives the bytes of that file, and of the
    /// buffers that a glTF file names. Materials and images are never opened.
    pub fn read<E: ToString>(path: &str, mut read: impl FnMut(&str) -> Result<Vec<u8>, E>) -> Result<Self> {
        let mut read =
            |path: &str| read(path).map_err(|cause| MeshError::new(format!("cannot be read: {}", cause.to_string())));
        let bytes = read(path).map_err(|error| error.at(path))?;
        let beside = |name: &str| {
            let other = format!("{}{name}", &path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)]);
            read(&other).map_err(|error| error.at(&format!("its buffer {other}")))
        };
        let geometry = if bytes.starts_with(b"glTF") {
            gltf::read(&bytes, beside).map_err(|error| error.at(path))?
        } else {
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            ensure!(
                !text.starts_with("version https://git-lfs"),
                "{path}: this is a Git LFS pointer; run `git lfs pull`"
            );
            ensure!(!text.contains('\0'), "{path}: this is not OBJ, glTF or GLB; export the level as one of those");
            if text.trim_start().starts_with('{') {
                gltf::read(text.as_bytes(), beside).map_err(|error| error.at(path))?
            } else {
                obj::read(path, &text)?
            }
        };
        Ok(geometry.of_file(path))
    }

    /// Whether a file's name ends as one that [`Geometry::read`] is for, or for which it says what to export instead.
    pub fn is_file_name(path: &str) -> bool {
        let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
        ["obj", "gltf", "glb", "fbx", "blend"].iter().any(|known| known.eq_ignore_ascii_case(ending))
    }
}
