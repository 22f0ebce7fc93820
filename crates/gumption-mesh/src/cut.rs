//! Cuts polygons along the sides of the areas that are boxes.

use glam::{DVec2, Vec3};

use crate::box_tree::Bounds;
use crate::data::{Outline, TOLERANCE, flat};
use crate::options::Area;

/// No piece is cut off that is thinner than this.
const THINNEST: f32 = 3.0 * TOLERANCE as f32;

/// The boxes have `z` up. Ground that lies up to `climb` above or below one is in it.
pub fn cut_out_areas(mut outlines: Vec<Outline>, areas: &[Area], climb: f32) -> Vec<Outline> {
    for (bounds, number) in areas.iter().zip(1..).filter_map(|(area, number)| Some((area.bounds?, number))) {
        let bounds = Bounds::of(bounds);
        // A box may be as thin as a door.
        let grown = (Vec3::splat(4.0 * THINNEST) - (bounds.high - bounds.low)).max(Vec3::ZERO) / 2.0;
        let bounds = bounds.grown(grown.with_z(climb));
        for index in 0..outlines.len() {
            if let Some((inside, others)) = divide(&outlines[index], bounds) {
                outlines[index] = Outline { area: number, ..inside };
                outlines.extend(others);
            }
        }
    }
    outlines
}

/// The piece that is in the box and the others, if there is such a piece.
fn divide(outline: &Outline, bounds: Bounds) -> Option<(Outline, Vec<Outline>)> {
    if !outline.bounds().meets(&bounds) {
        return None;
    }
    let (mut inside, mut others) = (outline.clone(), Vec::new());
    for (axis, edge, inwards) in
        [0, 1].map(|axis| [(axis, bounds.low[axis], 1.0), (axis, bounds.high[axis], -1.0)]).concat()
    {
        let depths = || inside.corners.iter().map(|corner| (corner[axis] - edge) * inwards);
        if depths().all(|depth| depth < THINNEST) {
            return None;
        }
        if depths().any(|depth| depth < -THINNEST) {
            others.extend(half(&inside, axis, edge, -inwards));
            inside = half(&inside, axis, edge, inwards)?;
        }
    }
    let middle = inside.corners.iter().map(|corner| flat(*corner)).sum::<DVec2>() / inside.corners.len() as f64;
    (bounds.low.z..=bounds.high.z).contains(&(inside.height_at(middle) as f32)).then_some((inside, others))
}

/// What lies to one side of `edge` on an axis.
fn half(outline: &Outline, axis: usize, edge: f32, side: f32) -> Option<Outline> {
    let (depth, mut corners) = (|corner: [f32; 3]| (corner[axis] - edge) * side, Vec::new());
    for [a, b] in outline.edges() {
        corners.extend((depth(a) >= 0.0).then_some(a));
        if depth(a) * depth(b) < 0.0 {
            let mut point = flat(a) + (flat(b) - flat(a)) * f64::from(depth(a) / (depth(a) - depth(b)));
            point[axis] = edge.into();
            corners.push([point.x as f32, point.y as f32, outline.height_at(point) as f32]);
        }
    }
    let relief = outline.relief.iter().filter(|triangle| triangle.iter().any(|corner| depth(*corner) > 0.0));
    Outline::new(corners, outline.area, relief.copied().collect())
}
