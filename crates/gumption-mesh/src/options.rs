use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};
use crate::geometry::check_point;

/// The baker has one byte for an area.
pub(crate) const MOST_AREAS: usize = 250;
const MOST_LINKS: usize = 100_000;

/// The axis that points away from the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Up {
    /// The ground is the plane of `x` and `z`, as in Unity, Godot, Bevy and glTF.
    Y,
    /// The ground is the plane of `x` and `y`, as in a 2D game, Unreal and Blender.
    #[default]
    Z,
}

impl Up {
    /// Puts the height last, or from there back in its place.
    #[inline]
    pub fn swap<T>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        match self {
            Self::Y => [x, z, y],
            Self::Z => [x, y, z],
        }
    }

    pub(crate) fn inwards(self, point: [f32; 3]) -> DVec3 {
        Vec3::from(self.swap(point)).into()
    }

    pub(crate) fn outwards(self, point: DVec3) -> [f32; 3] {
        self.swap(point.as_vec3().into())
    }
}

/// A part of a mesh that has a cost, and that can be closed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Area {
    /// By which the game changes it.
    pub name: String,
    /// Two opposite corners of the box that holds it. Without one, it is the faces that have its name.
    pub bounds: Option<[[f32; 3]; 2]>,
    /// What a path pays for each unit of length in it, from 1 to 255.
    pub cost: u8,
    /// While it is not, it is a wall.
    pub is_open: bool,
    /// Sight and sound pass through it even while it is closed.
    pub is_see_through: bool,
}

impl Area {
    /// An open area at a cost of 1, made of the faces that have this name.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), bounds: None, cost: 1, is_open: true, is_see_through: false }
    }
}

/// A way between two points that is not walked, such as a jump or a ladder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Link {
    /// Only bodies that know this name take it. All take one whose name is empty.
    pub name: String,
    /// Where it begins.
    pub from: [f32; 3],
    /// Where it ends.
    pub to: [f32; 3],
    /// It cannot be taken from its end.
    pub is_one_way: bool,
    /// What a path pays for each unit of its length, from 1 to 255.
    pub cost: u8,
}

impl Link {
    /// A link that every body takes, both ways, at a cost of 1.
    pub fn new(from: [f32; 3], to: [f32; 3]) -> Self {
        Self { name: String::new(), from, to, is_one_way: false, cost: 1 }
    }
}

/// Whom a mesh is for, and what it has besides its ground. The defaults suit a person, in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshOptions {
    /// The geometry's axis. By default `Y`.
    pub up: Up,
    /// How far the mesh keeps from walls and drops: 0 to 8, by default 0.5.
    pub radius: f32,
    /// The headroom that it needs: 0.1 to 100, by default 2.
    pub height: f32,
    /// The highest step: from 0 to below `height`, by default 0.4.
    pub climb: f32,
    /// The steepest slope in radians, by default π / 4.
    pub slope: f32,
    /// The width of the baker's cells, by default a third of `radius` and at least 0.05. Smaller ones keep narrower gaps,
    /// and half the width takes four times as long.
    pub cell: Option<f32>,
    /// At most 250. Where two overlap, a box wins over faces, and else the later one.
    pub areas: Vec<Area>,
    /// At most 100,000, with at most 63 names.
    pub links: Vec<Link>,
}

impl Default for MeshOptions {
    fn default() -> Self {
        let (areas, links) = Default::default();
        Self { up: Up::Y, radius: 0.5, height: 2.0, climb: 0.4, slope: FRAC_PI_4, cell: None, areas, links }
    }
}

impl MeshOptions {
    pub(crate) fn cell(&self) -> f32 {
        self.cell.unwrap_or((self.radius / 3.0).max(0.05))
    }

    pub(crate) fn check(&self) -> Result<()> {
        let Self { radius, height, climb, slope, ref areas, ref links, .. } = *self;
        ensure!((0.0..=8.0).contains(&radius), "`radius` must be from 0 to 8, not {radius}");
        ensure!((0.1..=100.0).contains(&height), "`height` must be from 0.1 to 100, not {height}");
        ensure!((0.0..height).contains(&climb), "`climb` must be at least 0 and below `height`, not {climb}");
        ensure!(
            (0.0..=FRAC_PI_2).contains(&slope),
            "`slope` is in radians, from 0 to π / 2; for degrees write `math.rad({slope})`"
        );
        let (cell, least) = (self.cell(), (radius / 100.0).max(0.01));
        ensure!((least..=10.0).contains(&cell), "`cell` must be from {least} to 10, not {cell}");
        ensure!(areas.len() <= MOST_AREAS, "a mesh has at most {MOST_AREAS} areas, not {}", areas.len());
        ensure!(links.len() <= MOST_LINKS, "a mesh has at most {MOST_LINKS} links, not {}", links.len());
        for (index, Area { name, bounds, cost, .. }) in areas.iter().enumerate() {
            ensure!(!name.is_empty(), "area {} has no name", index + 1);
            ensure!(areas[..index].iter().all(|other| other.name != *name), "two areas are named `{name}`");
            ensure!(*cost > 0, "the cost of the area `{name}` must be from 1 to 255");
            bounds.iter().flatten().try_for_each(|corner| check_point(*corner, || format!("the area `{name}`")))?;
        }
        for (link, number) in links.iter().zip(1..) {
            ensure!(link.cost > 0, "the cost of link {number} must be from 1 to 255");
            [link.from, link.to].into_iter().try_for_each(|end| check_point(end, || format!("link {number}")))?;
        }
        Ok(())
    }
}
