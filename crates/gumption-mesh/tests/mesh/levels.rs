use gumption_mesh::{Area, Geometry, MeshOptions, MeshSearch, NavMesh};
use proptest::prelude::*;

type Point = [f32; 3];

fn quads(quads: impl IntoIterator<Item = [Point; 4]>) -> Geometry {
    let vertices = Vec::from_iter(quads.into_iter().flatten());
    let (count, mut level) = (vertices.len() as u32, Geometry::new(vertices).unwrap());
    (0..count).step_by(4).for_each(|first| level.add_face(&[0, 1, 2, 3].map(|at| first + at), "").unwrap());
    level
}

fn square(x: f32, z: f32, side: f32, height: impl Fn(f32, f32) -> f32) -> [Point; 4] {
    [[x, z], [x + side, z], [x + side, z + side], [x, z + side]].map(|[x, z]| [x, height(x, z), z])
}

fn length(path: &[Point]) -> f32 {
    path.windows(2).map(|leg| (leg[0][0] - leg[1][0]).hypot(leg[0][2] - leg[1][2])).sum()
}

#[test]
fn hills_that_span_several_tiles_are_one_ground_at_the_right_height() {
    let hill = |x: f32, z: f32| 3.0 * (x / 14.0).sin() * (z / 9.0).cos();
    let level = quads((0..110 * 12).map(|at| square((at % 110 * 3) as f32, (at / 110 * 3) as f32, 3.0, hill)));
    let (mesh, mut search) = (NavMesh::bake(&level, &MeshOptions::default()).unwrap(), MeshSearch::default());
    let place = |x: f32, z: f32| [x, hill(x, z), z];
    let path = mesh.path(&mut search, place(2.0, 5.0), place(328.0, 30.0)).unwrap();
    assert!(length(&path) < 330.0, "{}", length(&path));
    for wanted in (0..300).map(|step| place(3.0 + step as f32, 3.0 + (step * 7 % 30) as f32)) {
        assert!((mesh.locate(wanted).unwrap()[1] - wanted[1]).abs() < 0.35, "{wanted:?}");
    }
    assert!(mesh.upper_floors().is_empty());
}

#[test]
fn no_post_is_paved_over() {
    let posts =
        Vec::from_iter((0..30_u8).map(|at| (3.0 + f32::from(at) * 13.7 % 54.0, 3.0 + f32::from(at) * 7.3 % 34.0)));
    let post = |&(x, z): &(f32, f32)| [[x, 0.0, z], [x + 0.1, 0.0, z], [x + 0.1, 3.0, z], [x, 3.0, z]];
    let mesh = NavMesh::bake(
        &quads(posts.iter().map(post).chain([square(0.0, 0.0, 60.0, |_, _| 0.0)])),
        &MeshOptions::default(),
    );
    let mesh = mesh.unwrap();
    for (x, z) in posts {
        assert!(length(&[mesh.locate([x, 0.0, z + 0.05]).unwrap(), [x, 0.0, z]]) > 0.25, "{x} {z}");
    }
}

#[test]
fn a_mesh_comes_back_from_serde_as_it_was() {
    let level = quads([square(0.0, 0.0, 9.0, |_, _| 0.0), square(2.0, 2.0, 6.0, |_, _| 4.0)]);
    let mesh = NavMesh::bake(&level, &MeshOptions::default()).unwrap();
    let text = serde_json::to_string(&mesh).unwrap();
    let again: NavMesh = serde_json::from_str(&text).unwrap();
    assert_eq!((again.digest(), again.upper_floors()), (mesh.digest(), vec![4.0]));
    assert!(serde_json::from_str::<NavMesh>(&text.replace(r#""area":0"#, r#""area":3"#)).is_err());
}

const SIDE: usize = 10;

/// The cells that can be reached from one by steps along the axes.
fn flood(is_open: &[bool], from: usize) -> Vec<bool> {
    let (mut reached, mut stack) = (vec![false; is_open.len()], vec![from]);
    while let Some(cell) = stack.pop() {
        if is_open.get(cell) == Some(&true) && !std::mem::replace(&mut reached[cell], true) {
            stack.extend([cell + SIDE, cell.wrapping_sub(SIDE)]);
            stack.extend(
                [(cell % SIDE > 0).then(|| cell - 1), (cell % SIDE < SIDE - 1).then_some(cell + 1)]
                    .into_iter()
                    .flatten(),
            );
        }
    }
    reached
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Both a baked mesh and the squares themselves.
    #[test]
    fn paths_join_what_a_flood_joins_and_keep_to_the_ground(is_open in prop::collection::vec(prop::bool::weighted(0.7), SIDE * SIDE)) {
        let cells = Vec::from_iter((0..SIDE * SIDE).filter(|cell| is_open[*cell]));
        let middle = |cell: usize| [(cell % SIDE * 3) as f32 + 1.5, 0.0, (cell / SIDE * 3) as f32 + 1.5];
        let level = quads(cells.iter().map(|cell| square(middle(*cell)[0] - 1.5, middle(*cell)[2] - 1.5, 3.0, |_, _| 0.0)));
        let (reached, mut search) = (flood(&is_open, cells[0]), MeshSearch::default());
        for make in [NavMesh::bake, NavMesh::from_polygons] {
            let mesh = make(&level, &MeshOptions::default()).unwrap();
            for &cell in &cells {
                let path = mesh.path(&mut search, middle(cells[0]), middle(cell));
                prop_assert_eq!(path.is_some(), reached[cell]);
                for (leg, tenth) in path.iter().flat_map(|path| path.windows(2)).flat_map(|leg| (0..10_u8).map(move |tenth| (leg, tenth))) {
                    let at = [0, 1, 2].map(|axis| leg[0][axis] + (leg[1][axis] - leg[0][axis]) * f32::from(tenth) / 10.0);
                    prop_assert!(mesh.locate(at).is_some_and(|found| length(&[found, at]) < 0.02), "{at:?}");
                }
            }
        }
    }

    /// The level is turned, so that no border runs along an axis.
    #[test]
    fn a_closed_area_keeps_bodies_off_and_an_open_one_parts_nothing(is_open in prop::collection::vec(prop::bool::weighted(0.8), SIDE * SIDE), angle in 0.0_f32..1.5) {
        let turn = |[x, y, z]: Point, angle: f32| [x * angle.cos() - z * angle.sin(), y, x * angle.sin() + z * angle.cos()];
        let centre = |cell: usize| [(cell % SIDE * 3) as f32 + 1.5, 0.0, (cell / SIDE * 3) as f32 + 1.5];
        let squares = (0..SIDE * SIDE).flat_map(|cell| square(centre(cell)[0] - 1.5, centre(cell)[2] - 1.5, 3.0, |_, _| 0.0));
        let mut level = Geometry::new(squares.map(|corner| turn(corner, angle)).collect()).unwrap();
        for (is_open, first) in is_open.iter().zip((0..).step_by(4)) {
            level.add_face(&[0, 1, 2, 3].map(|at| first + at), if *is_open { "" } else { "pit" }).unwrap();
        }
        let (start, mut search) = (is_open.iter().position(|is_open| *is_open).unwrap(), MeshSearch::default());
        let (reached, mut options) = (flood(&is_open, start), MeshOptions::default());
        options.areas.push(Area::new("pit"));
        let gap_to = |pit: usize, [x, _, z]: Point| ((x - centre(pit)[0]).abs() - 1.5).max(0.0).hypot(((z - centre(pit)[2]).abs() - 1.5).max(0.0));
        // Baking moves a border by a cell or two.
        for (mesh, least) in [(NavMesh::bake(&level, &options), 0.1), (NavMesh::from_polygons(&level, &options), 0.45)] {
            let open = mesh.unwrap();
            let mut closed = open.clone();
            closed.set_area("pit", Some(false), None).unwrap();
            for [a, b] in open.borders().map(|ends| ends.map(|end| turn(end, -angle))) {
                let is_outer = |at: Point| [at[0], at[2]].iter().any(|along| !(1.0..29.0).contains(along));
                prop_assert!(is_outer(a) || length(&[a, b]) < 0.1, "a wall from {a:?} to {b:?}");
            }
            for cell in (0..SIDE * SIDE).filter(|cell| is_open[*cell]).step_by(5) {
                let path = closed.path(&mut search, turn(centre(start), angle), turn(centre(cell), angle));
                prop_assert_eq!(path.is_some(), reached[cell]);
                for corner in path.into_iter().flatten().map(|corner| turn(corner, -angle)) {
                    let gap = (0..SIDE * SIDE).filter(|pit| !is_open[*pit]).map(|pit| gap_to(pit, corner)).fold(9.0, f32::min);
                    prop_assert!(gap > least, "{corner:?} is {gap} from a pit");
                }
            }
        }
    }

    #[test]
    fn any_heap_of_faces_bakes(corners in prop::collection::vec([0.0_f32..20.0, 0.0..4.0, 0.0..20.0], 80)) {
        let level = quads(corners.as_chunks().0.iter().copied().chain([square(-4.0, -4.0, 28.0, |_, _| 0.0)]));
        let mesh = NavMesh::bake(&level, &MeshOptions::default());
        prop_assert!(mesh.unwrap().path(&mut MeshSearch::default(), [-2.0, 0.0, -2.0], [22.0, 0.0, 22.0]).is_some());
    }
}
