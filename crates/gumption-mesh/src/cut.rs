//! Cuts polygons along the sides of the areas that are boxes, and along the rim of every area.
//!
//! A rim is the ground within a body's radius of an area. It closes with the area, so that no part of a body enters that.

use glam::{DVec2, Vec3};

use crate::box_tree::{Bounds, BoxTree};
use crate::data::{MOST_CORNERS, MeshData, Outline, TOLERANCE, flat};
use crate::error::Result;
use crate::options::Area;
use crate::stitch::{Side, stitch};

/// No piece is cut off that is thinner than this.
const THINNEST: f32 = 3.0 * TOLERANCE as f32;

/// The side of a line towards which the unit vector `inwards` points.
#[derive(Clone, Copy)]
struct HalfPlane {
    on: DVec2,
    inwards: DVec2,
}

impl HalfPlane {
    fn depth(self, corner: [f32; 3]) -> f64 {
        (flat(corner) - self.on).dot(self.inwards)
    }
}

impl MeshData {
    /// The boxes have `z` up. Ground that lies up to `climb` above or below one is in it.
    pub fn cut_out(mut self, areas: &[Area]) -> Result<Self> {
        for (bounds, number) in areas.iter().zip(1..).filter_map(|(area, number)| Some((area.bounds?, number))) {
            let bounds = Bounds::of(bounds);
            // A box may be as thin as a door.
            let grown = (Vec3::splat(4.0 * THINNEST) - (bounds.high - bounds.low)).max(Vec3::ZERO) / 2.0;
            let bounds = bounds.grown(grown.with_z(self.climb));
            let [low, high] = [bounds.low, bounds.high].map(|corner| flat(corner.into()));
            let sides = [(low, DVec2::X), (high, DVec2::NEG_X), (low, DVec2::Y), (high, DVec2::NEG_Y)];
            let sides = sides.map(|(on, inwards)| HalfPlane { on, inwards });
            cut(&mut self.outlines, (bounds, sides), |inside| match inside.area {
                0 => inside.area = number,
                _ => inside.more_areas.push(number),
            });
        }
        if !areas.is_empty() && self.radius >= THINNEST {
            self.cut_rims()?;
        }
        Ok(self)
    }

    fn cut_rims(&mut self) -> Result<()> {
        let ((sides, ends), radius) = (stitch(&self.outlines, self.step())?, f64::from(self.radius));
        let tree = BoxTree::new(&Vec::from_iter(self.outlines.iter().map(Outline::bounds)));
        let mut pieces = Vec::from_iter(self.outlines.iter().map(|outline| vec![outline.clone()]));
        let mut start = 0;
        for (outline, end) in self.outlines.iter().zip(ends) {
            let is_border = |side: &&Side| {
                self.outlines
                    .get(side.neighbour as usize)
                    .is_some_and(|other| outline.areas().any(|area| !other.is_in(area)))
            };
            let own = &sides[std::mem::replace(&mut start, end) as usize..end as usize];
            for side in own.iter().filter(is_border) {
                let Some(along) = (side.b - side.a).try_normalize() else { continue };
                let [near, far] = [side.a - along * radius, side.b + along * radius - along.perp() * radius];
                let edges = [(far, along.perp()), (near, -along.perp()), (near, along), (far, -along)];
                let edges = edges.map(|(on, inwards)| HalfPlane { on, inwards });
                let bounds = self.around(outline, side);
                tree.visit_near(bounds, |index| {
                    if outline.areas().any(|area| !self.outlines[index].is_in(area)) {
                        cut(&mut pieces[index], (bounds, edges), |_| ());
                    }
                });
            }
        }
        self.outlines = pieces.concat();
        Ok(())
    }

    /// Holds all of the rim along this side of a polygon.
    pub fn around(&self, outline: &Outline, side: &Side) -> Bounds {
        let ends = [side.a, side.b].map(|end| end.extend(outline.height_at(end)).as_vec3().into());
        Bounds::of(ends).grown(Vec3::splat(1.5 * self.radius).with_z(0.5 * self.height))
    }
}

/// Makes what lies within the edges a polygon of its own, and marks that.
fn cut(outlines: &mut Vec<Outline>, (bounds, edges): (Bounds, [HalfPlane; 4]), mark: impl Fn(&mut Outline)) {
    for index in 0..outlines.len() {
        if let Some((inside, others)) = divide(&outlines[index], bounds, edges) {
            outlines[index] = inside;
            mark(&mut outlines[index]);
            outlines.extend(others);
        }
    }
}

/// The piece that is within the edges and the others, if there is such a piece at the heights of the bounds.
fn divide(outline: &Outline, bounds: Bounds, edges: [HalfPlane; 4]) -> Option<(Outline, Vec<Outline>)> {
    if !outline.bounds().meets(&bounds) || outline.corners.len() + edges.len() > MOST_CORNERS {
        return None;
    }
    let (mut inside, mut others) = (outline.clone(), Vec::new());
    for edge in edges {
        let depths = || inside.corners.iter().map(|corner| edge.depth(*corner) as f32);
        if depths().all(|depth| depth < THINNEST) {
            return None;
        }
        if depths().any(|depth| depth < -THINNEST) {
            others.extend(half(&inside, HalfPlane { inwards: -edge.inwards, ..edge }));
            inside = half(&inside, edge)?;
        }
    }
    let middle = inside.corners.iter().map(|corner| flat(*corner)).sum::<DVec2>() / inside.corners.len() as f64;
    (bounds.low.z..=bounds.high.z).contains(&(inside.height_at(middle) as f32)).then_some((inside, others))
}

fn half(outline: &Outline, plane: HalfPlane) -> Option<Outline> {
    let mut corners = Vec::new();
    for [a, b] in outline.edges() {
        let (first, second) = (plane.depth(a), plane.depth(b));
        corners.extend((first >= 0.0).then_some(a));
        if first * second < 0.0 {
            let point = flat(a) + (flat(b) - flat(a)) * (first / (first - second));
            corners.push([point.x as f32, point.y as f32, outline.height_at(point) as f32]);
        }
    }
    let relief = outline.relief.iter().filter(|triangle| triangle.iter().any(|corner| plane.depth(*corner) > 0.0));
    Some(Outline {
        more_areas: outline.more_areas.clone(),
        ..Outline::new(corners, outline.area, relief.copied().collect())?
    })
}
