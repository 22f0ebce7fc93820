//! A navigation mesh, seen from above.

use gumption::mesh::NavMesh;
use gumption::{Agent, World};
use serde::{Serialize, Serializer};
use serde_json::json;

const MOST_POLYGONS: usize = 100_000;
const CONE_RAYS: u32 = 120;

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

/// How far the agent sees at its own height, along each ray of a cone. It is `None` without a mesh.
pub(super) fn reaches(world: &World, agent: Agent, range: f64, angle: f64) -> Option<Vec<f64>> {
    let (mesh, read) = (world.mesh()?, |key| world.value(agent, key).ok());
    let (position, heading) = (read("position")?.as_vector()?, read("heading")?.as_number()?);
    let [x, y, height] = mesh.up().swap([position.x, position.y, position.z]).map(f64::from);
    let reach = |ray| {
        let (sine, cosine) = (heading + angle * (f64::from(ray) / f64::from(CONE_RAYS) - 0.5)).sin_cos();
        let sees = |far: f64| {
            mesh.surface().line_of_sight([x, y, height].into(), [x + far * cosine, y + far * sine, height].into())
        };
        let halve = |(near, far): (f64, f64), _| {
            let middle = near.midpoint(far);
            if sees(middle) { (middle, far) } else { (near, middle) }
        };
        if sees(range) { range } else { (0..8).fold((0.0, range), halve).1 }
    };
    Some((0..=CONE_RAYS).map(reach).collect())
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
