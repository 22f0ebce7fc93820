//! Draws a level and a path. One unit is one cell, and cell centres are at whole coordinates.

use std::collections::BTreeMap;

use gumption_grid::{Cell, Grid, Level, Path, Spawn};

pub fn draw(level: &Level, ends: Option<(Cell, Cell)>, path: Option<&Path>) -> String {
    let (width, height) = (level.grid.width(), level.grid.height());
    let zoom = (1200 / width.max(height)).clamp(1, 32);
    // Marks stay a few pixels wide however small the cells are.
    let pen = (2.5 / f64::from(zoom)).max(0.15);
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="-0.5 -0.5 {width} {height}">"#,
            width * zoom,
            height * zoom
        ),
        format!(r##"<rect x="-0.5" y="-0.5" width="{width}" height="{height}" fill="#f6f3ea"/>"##),
    ];
    parts.extend(ground(&level.grid));
    parts.extend(level.spawns.iter().map(|spawn| object(spawn, pen)));
    if let Some(path) = path {
        let points: Vec<_> = path.cells().iter().map(Cell::to_string).collect();
        parts.push(format!(
            r##"<polyline points="{}" fill="none" stroke="#1668dc" stroke-width="{}" stroke-linejoin="round"><title>{} {}</title></polyline>"##,
            points.join(" "),
            number(pen),
            if path.is_partial() { "partial path of length" } else { "length" },
            number(path.cost())
        ));
    }
    if let Some((from, to)) = ends {
        parts.push(dot(from.center(), 2.5 * pen, "#18954b", &format!("from {from}")));
        parts.push(dot(to.center(), 2.5 * pen, "#d6322e", &format!("to {to}")));
    }
    parts.join("\n") + "\n</svg>\n"
}

/// Walls and costs, as one shape of each for a band of rows, since viewers limit the length of an attribute.
fn ground(grid: &Grid) -> Vec<String> {
    const BAND: i32 = 512;
    const WALL: u8 = 0;
    let (width, height) = (grid.width() as i32, grid.height() as i32);
    let shade = |cell| if grid.is_wall(cell) { WALL } else { grid.cost(cell).min(9) };
    let mut parts = vec![r#"<g transform="translate(-0.5 -0.5)">"#.to_owned()];
    for top in (0..height).step_by(BAND as usize) {
        let mut shapes = BTreeMap::<u8, String>::new();
        for y in top..height.min(top + BAND) {
            let row: Vec<_> = (0..width).map(|x| shade(Cell::new(x, y))).collect();
            let mut left = 0;
            for run in row.chunk_by(|a, b| a == b) {
                if run[0] != 1 {
                    shapes.entry(run[0]).or_default().push_str(&format!("M{left} {y}h{}v1H{left}z", run.len()));
                }
                left += run.len();
            }
        }
        parts.extend(shapes.iter().map(|(&shade, runs)| match shade {
            WALL => format!(r##"<path fill="#3b4048" d="{runs}"/>"##),
            cost => format!(r##"<path fill="#a9772f" opacity="0.{}" d="{runs}"/>"##, cost - 1),
        }));
    }
    parts.push("</g>".into());
    parts
}

fn object(spawn: &Spawn, pen: f64) -> String {
    dot(spawn.position, 1.5 * pen, "#e39a16", format!("{} {} at {}", spawn.class, spawn.name, spawn.cell).trim())
}

pub fn dot([x, y]: [f64; 2], radius: f64, color: &str, title: &str) -> String {
    let title = title.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ");
    let [x, y, radius] = [x, y, radius].map(number);
    format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{color}"><title>{title}</title></circle>"#)
}

/// Five decimals at most, without trailing zeros.
pub fn number(value: f64) -> String {
    format!("{value:.5}").trim_end_matches('0').trim_end_matches('.').into()
}
