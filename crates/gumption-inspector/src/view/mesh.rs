//! A navigation mesh, seen from above.

use gumption::World;
use gumption::mesh::NavMesh;
use serde::{Serialize, Serializer};
use serde_json::json;

const MOST_POLYGONS: usize = 100_000;

/// A copy of the mesh, which is encoded off the game's thread.
pub(super) struct MeshView {
    revision: String,
    mesh: NavMesh,
}

impl MeshView {
    pub fn unless_seen(world: &World, seen: Option<&str>) -> Option<Self> {
        let mesh = world.mesh()?;
        let revision = mesh.digest().to_string();
        (seen != Some(&revision)).then(|| Self { revision, mesh: mesh.clone() })
    }
}

/// Each point has its height last.
impl Serialize for MeshView {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mesh = &self.mesh;
        let point = |point: [f32; 3]| mesh.up().swap(point).map(|part| (f64::from(part) * 100.0).round() / 100.0);
        let polygons = mesh.polygons().take(MOST_POLYGONS);
        json!({
            "revision": self.revision,
            "headroom": mesh.height(),
            "upperFloors": mesh.upper_floors(),
            "polygons": Vec::from_iter(polygons.map(|(corners, area)| json!({ "corners": Vec::from_iter(corners.map(point)), "area": area }))),
            "borders": Vec::from_iter(mesh.borders().take(2 * MOST_POLYGONS).map(|ends| ends.map(point))),
            "areas": Vec::from_iter(mesh.areas().map(|area| json!({ "name": area.name, "cost": area.cost, "isOpen": area.is_open }))),
            "links": Vec::from_iter(mesh.links().map(|link| json!({ "name": link.name, "ends": [point(link.from), point(link.to)], "isOneWay": link.is_one_way }))),
        })
        .serialize(serializer)
    }
}
