//! The faces that a mesh is made from.

use std::collections::BTreeSet;

use crate::error::{Result, ensure};
use crate::options::Area;

pub(crate) const MOST_CORNERS: usize = 12_000_000;
const MOST_IN_FACE: usize = 10_000;
/// Further out, an `f32` is coarser than the tolerances of a walk.
const FURTHEST: f32 = 20_000.0;

/// The vertices and faces of a level. It does not matter which way a face is wound.
#[derive(Clone, Debug, Default)]
pub struct Geometry {
    pub(crate) vertices: Vec<[f32; 3]>,
    corners: Vec<u32>,
    /// Where each face's corners end, and its part.
    faces: Vec<(u32, u32)>,
    /// The names of each part, such as those of its object and its material.
    parts: Vec<Vec<String>>,
    /// For errors.
    pub(crate) file: String,
}

pub(crate) fn check_point(point: [f32; 3], what: impl Fn() -> String) -> Result<()> {
    let is_near = point.iter().all(|part| part.abs() <= FURTHEST);
    ensure!(is_near, "{} is at {point:?}; each coordinate must be a number from -{FURTHEST} to {FURTHEST}", what());
    Ok(())
}

impl Geometry {
    /// Vertices that no face uses yet. It fails if one is not finite, or is over 20,000 from the origin on an axis.
    pub fn new(vertices: Vec<[f32; 3]>) -> Result<Self> {
        let mut geometry = Self::default();
        geometry.add_vertices(vertices, "").map(|_| geometry)
    }

    /// Adds a triangle or a polygon by the indices of its vertices, from 0. An [`Area`] may be made of the faces that
    /// have its name; other names mean nothing.
    pub fn add_face(&mut self, corners: &[u32], name: &str) -> Result<()> {
        if self.parts.last().is_none_or(|names| *names != [name]) {
            self.begin_part([name]);
        }
        self.add_to_part(corners, 0, "")
    }

    pub(crate) fn of_file(self, path: &str) -> Self {
        Self { file: path.into(), ..self }
    }

    /// Gives the index of the first.
    pub(crate) fn add_vertices(&mut self, vertices: Vec<[f32; 3]>, of: &str) -> Result<u32> {
        let first = self.vertices.len();
        ensure!(first + vertices.len() <= MOST_CORNERS, "there are more than {MOST_CORNERS} vertices");
        vertices.iter().try_for_each(|vertex| check_point(*vertex, || format!("a vertex{of}")))?;
        self.vertices.extend(vertices);
        Ok(first as u32)
    }

    pub(crate) fn begin_part<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        self.parts.push(names.into_iter().map(String::from).collect());
    }

    /// The indices count from the vertex `first`.
    pub(crate) fn add_to_part(&mut self, corners: &[u32], first: u32, of: &str) -> Result<()> {
        let (number, count, known) = (self.faces.len() + 1, corners.len(), self.vertices.len() - first as usize);
        ensure!((3..=MOST_IN_FACE).contains(&count), "face {number}{of} has {count} corners, not 3 to {MOST_IN_FACE}");
        ensure!(
            corners.iter().all(|corner| (*corner as usize) < known),
            "face {number}{of} names a vertex that is not among the {known}"
        );
        ensure!(self.corners.len() + count <= MOST_CORNERS, "there are more than {} triangles", MOST_CORNERS / 3);
        self.corners.extend(corners.iter().map(|corner| corner + first));
        self.faces.push((self.corners.len() as u32, self.parts.len() as u32 - 1));
        Ok(())
    }

    /// Each face's corners and area. Areas count from 1, and 0 is none.
    pub(crate) fn faces(&self, areas: &[Area]) -> Result<impl Iterator<Item = (&[u32], u8)>> {
        ensure!(!self.faces.is_empty(), "it has no faces");
        let known: BTreeSet<&str> = self.parts.iter().flatten().map(String::as_str).collect();
        for Area { name, .. } in areas.iter().filter(|area| area.bounds.is_none()) {
            let names = || known.iter().filter(|name| !name.is_empty()).take(20).map(|name| format!("`{name}`"));
            let names = Some(names().collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty());
            ensure!(
                known.contains(name.as_str()),
                "the area `{name}` has no `box`, and no face has that name; {}",
                names.map_or("none has a name".into(), |names| format!("the names are {names}"))
            );
        }
        let area_of = |names: &Vec<String>| {
            let found = areas.iter().rposition(|area| area.bounds.is_none() && names.contains(&area.name));
            found.map_or(0, |index| index as u8 + 1)
        };
        let (areas, mut start): (Vec<u8>, _) = (self.parts.iter().map(area_of).collect(), 0);
        Ok(self.faces.iter().map(move |&(end, part)| {
            (&self.corners[std::mem::replace(&mut start, end as usize)..end as usize], areas[part as usize])
        }))
    }

    /// The faces as triangles, and the area of each.
    pub(crate) fn triangles(&self, areas: &[Area]) -> Result<(Vec<[u32; 3]>, Vec<u8>)> {
        let (mut cutter, mut flat, mut cut) = (earcut::Earcut::new(), Vec::new(), Vec::<u32>::new());
        let mut triangles: (Vec<_>, Vec<_>) = Default::default();
        for (corners, area) in self.faces(areas)? {
            if let [a, b, c] = *corners {
                triangles.extend([([a, b, c], area)]);
                continue;
            }
            let points: Vec<_> = corners.iter().map(|corner| self.vertices[*corner as usize].map(f64::from)).collect();
            if earcut::utils3d::project3d_to_2d(&points, points.len(), &mut flat) {
                cutter.earcut(flat.iter().copied(), &[], &mut cut);
                triangles.extend(cut.as_chunks().0.iter().map(|three| (three.map(|at| corners[at as usize]), area)));
            }
        }
        Ok(triangles)
    }
}
