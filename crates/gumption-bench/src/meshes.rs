//! Straightened paths on navigation meshes, beside Detour. Each side bakes the level itself, for the same body.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use gumption::mesh::{Geometry, MeshOptions, MeshSearch, NavMesh};

use crate::detour::Detour;
use crate::paths::Dice;
use crate::race::median;
use crate::{Row, text};

const ROUNDS: usize = 21;
const CELL: f32 = 0.3;

type Ends = [[f32; 3]; 2];

pub fn run(quick: bool) -> Result<Vec<Row>, String> {
    let Some(data) = std::env::var_os("GUMPTION_TEST_DATA").filter(|_| !quick) else {
        return Ok(vec![compare("station", include_str!("../../../scenes/station/station.obj"), "", 200)?]);
    };
    let read = |name: &str| std::fs::read_to_string(Path::new(&data).join("meshes").join(name)).map_err(text);
    let nav_test = compare("nav_test", &read("nav_test.obj")?, &read("nav_mesh_test.txt")?, 2000)?;
    Ok(vec![nav_test, compare("dungeon", &read("dungeon.obj")?, "", 8000)?])
}

/// The numbers of each row that begins with this word. Of a face's corner it takes the vertex.
fn rows<'a>(file: &'a str, word: &'a str) -> impl Iterator<Item = Vec<f32>> {
    let numbers = |row: &str| row.split_whitespace().filter_map(|word| word.split('/').next()?.parse().ok()).collect();
    file.lines().filter_map(move |row| row.strip_prefix(word)).map(numbers)
}

/// A polygon is drawn by its area, and a point of it by the weights of its corners.
fn random_places(mesh: &NavMesh, count: usize) -> Vec<[f32; 3]> {
    let (mut dice, mut total) = (Dice(3), 0.0);
    let polygons = Vec::from_iter(mesh.polygons().map(|(corners, _)| {
        let corners = Vec::from_iter(corners);
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        total += edges.map(|(a, b)| a[0] * b[2] - a[2] * b[0]).sum::<f32>().abs();
        (total, corners)
    }));
    let mut draw = || {
        let at = dice.below(1 << 20) as f32 / (1 << 20) as f32 * total;
        let corners = &polygons[polygons.partition_point(|(sum, _)| *sum < at)].1;
        let weights = Vec::from_iter(corners.iter().map(|_| (1.0 + dice.below(30) as f32).powi(2)));
        let part =
            |axis: usize| corners.iter().zip(&weights).map(|(corner, weight)| corner[axis] * weight).sum::<f32>();
        mesh.locate([0, 1, 2].map(|axis| part(axis) / weights.iter().sum::<f32>()))
    };
    (0..count).filter_map(|_| draw()).collect()
}

fn compare(name: &str, level: &str, published: &str, count: usize) -> Result<Row, String> {
    let mut options = MeshOptions::default();
    (options.radius, options.climb, options.cell) = (0.6, 0.9, Some(CELL));
    let geometry = Geometry::read(name, |_| Ok::<_, String>(level.into())).map_err(text)?;
    let (mesh, mut search) = (NavMesh::bake(&geometry, &options).map_err(text)?, MeshSearch::default());
    let mut peer = Detour::start()?;
    let fan = |face: Vec<f32>| {
        (2..face.len()).flat_map(move |at| [face[0], face[at - 1], face[at]]).map(|number| number - 1.0)
    };
    peer.ask(
        "bake",
        &[&[CELL], &Vec::from_iter(rows(level, "v ").flatten()), &Vec::from_iter(rows(level, "f ").flat_map(fan))],
    )?;

    let mut queries =
        Vec::from_iter(rows(published, "pf ").map(|row| [0, 3].map(|at| [row[at], row[at + 1], row[at + 2]])));
    queries.extend(random_places(&mesh, 2 * count).as_chunks::<2>().0);
    let mut length = |[from, to]: Ends| {
        let path = mesh.path(&mut search, from, to)?;
        Some(path.windows(2).map(|leg| (leg[0][0] - leg[1][0]).hypot(leg[0][2] - leg[1][2])).sum::<f32>())
    };
    let theirs = peer.ask("lengths", &[queries.as_flattened().as_flattened()])?;
    // A place that is not on the peer's ground cannot be compared.
    let both = Vec::from_iter(
        queries
            .iter()
            .zip(theirs)
            .filter(|(_, theirs)| *theirs > -2.0)
            .map(|(ends, theirs)| (*ends, length(*ends), theirs)),
    );
    let [only_ours, only_theirs] =
        [true, false].map(|ours| both.iter().filter(|one| one.1.is_some() == ours && (one.2 >= 0.0) != ours).count());
    let reached = Vec::from_iter(
        both.iter().filter_map(|&(ends, ours, theirs)| Some((ends, ours?, theirs)).filter(|_| theirs >= 0.0)),
    );
    let ratio = reached.iter().map(|one| one.1).sum::<f32>() / reached.iter().map(|one| one.2).sum::<f32>();
    eprintln!(
        "mesh/{name}: of {} queries, {} are on both grounds and {} have a path on both; {only_ours} only here and {only_theirs} only in Detour; the paths are {ratio:.4} as long",
        queries.len(),
        both.len(),
        reached.len()
    );
    if ratio > 1.02 || (only_ours + only_theirs) * 100 > both.len() {
        return Err("the paths are longer than the peer's, or reach other places".into());
    }

    // Only those with a path are timed, since Detour floods the mesh for the others.
    let timed = Vec::from_iter(reached.iter().map(|one| one.0));
    peer.ask("lengths", &[timed.as_flattened().as_flattened()])?;
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let began = Instant::now();
        timed.iter().for_each(|ends| _ = black_box(length(*ends)));
        ours.push(began.elapsed().as_nanos() as f64 / timed.len() as f64);
        theirs.push(f64::from(peer.ask("time", &[])?[0]) / timed.len() as f64);
    }
    Ok(Row { workload: format!("mesh/{name}"), peer: "Detour".into(), ours_ns: median(ours), peer_ns: median(theirs) })
}
