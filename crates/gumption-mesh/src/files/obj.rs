//! Wavefront OBJ. A face has the name of the `o` or `g` line before it.

use tobj::{LoadError, LoadOptions};

use crate::error::{MeshError, Result};
use crate::geometry::Geometry;

pub(super) fn read(path: &str, text: &str) -> Result<Geometry> {
    let text = statements(&text.replace("\r\n", "\n").replace('\r', "\n"));
    let mut rest = text.as_bytes();
    let options = LoadOptions { ignore_points: true, ignore_lines: true, ..LoadOptions::default() };
    let models = tobj::load_obj_buf(&mut rest, &options, |_| Err(LoadError::OpenFileFailed)).map_err(|error| {
        let line = text[..text.len() - rest.len()].lines().count();
        let (line, cause) = match error {
            LoadError::PositionParseError => {
                (line, "a vertex needs three numbers, with `.` for a decimal point".into())
            }
            LoadError::FaceParseError => (line, "a face is a list of the numbers of its vertices".into()),
            LoadError::FaceVertexOutOfBounds => {
                (stray_face(&text).unwrap_or(line), "this face names a vertex that the file does not have".into())
            }
            other => (line, other.to_string()),
        };
        MeshError::new(cause).at(&format!("{path}:{line}"))
    })?;
    let mut geometry = Geometry::default();
    for tobj::Model { name, mesh } in models.0 {
        add(&mut geometry, if name == "unnamed_object" { "" } else { &name }, mesh).map_err(|error| error.at(path))?;
    }
    Ok(geometry)
}

/// Each statement on the line where it ends, without what the reader would trip over: comments and materials.
fn statements(text: &str) -> String {
    let (mut all, mut statement) = (String::with_capacity(text.len()), String::new());
    for line in text.lines() {
        let kind = statement.split_whitespace().chain(line.split_whitespace()).next();
        // A name may hold a `#`.
        let line = match kind {
            Some("o" | "g") => line,
            Some("usemtl" | "mtllib") => "",
            _ => line.split('#').next().unwrap_or_default(),
        };
        if let Some(start) = line.trim_end().strip_suffix('\\') {
            statement.extend([start, " "]);
        } else {
            all.extend([&std::mem::take(&mut statement), line]);
        }
        all.push('\n');
    }
    all + &statement
}

fn add(geometry: &mut Geometry, name: &str, mesh: tobj::Mesh) -> Result<()> {
    let of = if name.is_empty() { String::new() } else { format!(" of `{name}`") };
    let first = geometry.add_vertices(mesh.positions.as_chunks().0.to_vec(), &of)?;
    geometry.begin_part([name]);
    // A model of triangles alone lists no sizes.
    let (mut sizes, mut rest) = (mesh.face_arities.iter(), &mesh.indices[..]);
    while let Some((corners, after)) = rest.split_at_checked(sizes.next().map_or(3, |size| *size as usize)) {
        geometry.add_to_part(corners, first, &of)?;
        rest = after;
    }
    Ok(())
}

/// The line of the first face with a vertex that is not there. The reader notices only at the end of the object.
fn stray_face(text: &str) -> Option<usize> {
    let mut vertices = 0;
    let is_stray = |line: &str| {
        let mut words = line.split_whitespace();
        let kind = words.next();
        vertices += u64::from(kind == Some("v"));
        let mut numbers = words.filter_map(|corner| corner.split('/').next()?.parse::<i64>().ok());
        kind == Some("f") && numbers.any(|number| !(1..=vertices).contains(&number.unsigned_abs()))
    };
    text.lines().position(is_stray).map(|index| index + 1)
}
