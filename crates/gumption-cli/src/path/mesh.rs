//! `gumption path` on a level that is baked into a navigation mesh.

use std::path::Path;

use gumption::mesh::{Geometry, MeshOptions, MeshSearch, NavMesh};
use gumption::{Up, Vector};

use super::svg::{dot, number};
use super::{Args, bad_file, print_lines, read_part, write_picture};
use crate::console::{Failure, Outcome, note};
use crate::files;

type Point = [f32; 3];

#[derive(Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Meshes")]
pub struct MeshFlags {
    /// Of the bodies [default: 0.5]
    #[arg(long)]
    radius: Option<f32>,
    /// The headroom that they need [default: 2]
    #[arg(long)]
    height: Option<f32>,
    /// The highest step; the default is at most a quarter of the height [default: 0.4]
    #[arg(long)]
    climb: Option<f32>,
    /// The steepest slope [default: 45]
    #[arg(long, value_name = "DEGREES", value_parser = clap::value_parser!(u8).range(0..=90))]
    slope: Option<u8>,
    /// The width of the baker's cells [default: a third of the radius]
    #[arg(long)]
    cell: Option<f32>,
    /// The axis that points up in the file [default: y]
    #[arg(long, value_parser = ["y", "z"])]
    up: Option<String>,
    /// Take the faces as convex polygons that an engine has baked
    #[arg(long)]
    baked: bool,
}

impl MeshFlags {
    fn mesh(&self, level: &Geometry) -> Outcome<NavMesh> {
        let mut options = MeshOptions::default();
        (options.up, options.cell) = (if self.up.as_deref() == Some("z") { Up::Z } else { Up::Y }, self.cell);
        options.radius = self.radius.unwrap_or(options.radius);
        options.height = self.height.unwrap_or(options.height);
        options.climb = self.climb.unwrap_or(options.climb.min(options.height / 4.0));
        options.slope = self.slope.map_or(options.slope, |degrees| f32::from(degrees).to_radians());
        let make = if self.baked { NavMesh::from_polygons } else { NavMesh::bake };
        make(level, &options).map_err(bad_file)
    }
}

fn point<'a>(mut parts: impl Iterator<Item = &'a str>) -> Option<Point> {
    let mut next = || parts.next()?.trim().parse().ok().filter(|part: &f32| part.is_finite());
    Some([next()?, next()?, next()?])
}

fn queries(args: &Args) -> Outcome<Vec<[Point; 2]>> {
    let Some(file) = &args.scenarios else {
        let read = |flag, text: &String| {
            let point = point(text.split(',')).filter(|_| text.matches(',').count() == 2);
            point.ok_or_else(|| {
                Failure::Call(format!("{flag} {text}: on a mesh a point has three numbers, such as 3,0,12.5"))
            })
        };
        let ends = args.from.iter().zip(&args.to);
        return ends.map(|(from, to)| Ok([read("--from", from)?, read("--to", to)?])).collect();
    };
    let name = file.display();
    let bytes = files::read(file).map_err(|error| bad_file(format!("{name}: cannot be read: {error}")))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n");
    let rows = text.split(['\n', '\r']).zip(1..).filter_map(|(row, line)| Some((row.trim().strip_prefix("pf")?, line)));
    let query = |(row, line): (&str, usize)| {
        let ends = point(row.split_whitespace()).zip(point(row.split_whitespace().skip(3)));
        ends.map(Into::into)
            .ok_or_else(|| bad_file(format!("{name}:{line}: a `pf` row has a start and a goal, of three numbers each")))
    };
    let queries: Vec<_> = rows.map(query).collect::<Outcome<_>>()?;
    if queries.is_empty() { Err(bad_file(format!("{name}: it has no `pf` rows"))) } else { Ok(queries) }
}

fn length(path: &[Point]) -> f64 {
    let vector = |[x, y, z]: Point| Vector::new(x, y, z);
    path.windows(2).map(|leg| vector(leg[0]).distance(vector(leg[1]))).sum()
}

pub(super) fn run(args: &Args) -> Outcome {
    if args.has_grid_flags() {
        return Err(Failure::Call(
            "--moves, --partial and the flags for walls are for grids, and this is a mesh".into(),
        ));
    }
    let (queries, name) = (queries(args)?, args.map.to_string_lossy());
    let level = Geometry::read(&name, |name| read_part(&args.map, Path::new(name))).map_err(bad_file)?;
    let (mesh, mut search) = (args.mesh.mesh(&level)?, MeshSearch::default());
    for (what, end) in ["start", "goal"].iter().zip(queries.iter().flatten()).filter(|_| args.from.is_some()) {
        if mesh.locate(*end).is_none() {
            note(format_args!("note: the {what} {},{},{} is not on the ground", end[0], end[1], end[2]));
        }
    }
    write_picture(args, || draw(&mesh, queries.first().copied()))?;
    print_lines(
        queries.iter().map(|&[from, to]| {
            mesh.path(&mut search, from, to).map_or("unreachable".into(), |path| number(length(&path)))
        }),
    )
}

/// From above, with higher ground darker and on top.
fn draw(mesh: &NavMesh, ends: Option<[Point; 2]>) -> String {
    let upright = |point: Point| mesh.up().swap(point).map(f64::from);
    let mut polygons = Vec::from_iter(mesh.polygons().map(|(corners, _)| Vec::from_iter(corners.map(upright))));
    polygons.sort_by(|a, b| a[0][2].total_cmp(&b[0][2]));
    let span = |axis: usize| {
        let parts = polygons.iter().flatten().map(|corner| corner[axis]);
        let (low, high) = parts.fold((f64::MAX, f64::MIN), |(low, high), part| (low.min(part), high.max(part)));
        (low - 1.0, high - low + 2.0)
    };
    let [(left, width), (top, depth), (bottom, height)] = [0, 1, 2].map(span);
    let pixel = width.max(depth) / 1200.0;
    let points =
        |corners: &[[f64; 3]]| Vec::from_iter(corners.iter().map(|at| format!("{:.3},{:.3}", at[0], at[1]))).join(" ");
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{:.0}" height="{:.0}" viewBox="{left:.3} {top:.3} {width:.3} {depth:.3}">"#,
            width / pixel,
            depth / pixel
        ),
        format!(r##"<rect x="{left:.3}" y="{top:.3}" width="100%" height="100%" fill="#3b4048"/>"##),
        format!(r##"<g stroke="#8a8676" stroke-width="{}" fill-opacity="0.9">"##, number(pixel / 2.0)),
    ];
    parts.extend(polygons.iter().map(|corners| {
        let lightness = 96.0 - 40.0 * (corners[0][2] - bottom) / height;
        format!(r#"<polygon points="{}" fill="hsl(45 35% {lightness:.0}%)"/>"#, points(corners))
    }));
    parts.push("</g>".into());
    if let Some([from, to]) = ends {
        parts.extend(mesh.path(&mut MeshSearch::default(), from, to).map(|path| {
            let (points, pen) = (points(&Vec::from_iter(path.iter().copied().map(upright))), number(2.5 * pixel));
            format!(r##"<polyline points="{points}" fill="none" stroke="#1668dc" stroke-width="{pen}"><title>length {}</title></polyline>"##, number(length(&path)))
        }));
        for ([x, y, _], color, title) in [(upright(from), "#18954b", "from"), (upright(to), "#d6322e", "to")] {
            parts.push(dot([x, y], 6.0 * pixel, color, title));
        }
    }
    parts.join("\n") + "\n</svg>\n"
}
