//! Finds the bodies near a point, eight at a time. Each size of body has a table of its own, so that one giant slows no
//! search for the small.

use std::ops::{ControlFlow, Range};

use glam::{DVec2, Vec2};
use wide::{f32x8, u32x8};

use crate::Body;

/// A size is the radii from one power of four to the next.
const SIZES: usize = 6;
const LANES: usize = 8;
/// A body that the game has put somewhere else may seem to have any speed, and its square must fit an `f32`.
const FASTEST: f64 = 1e6;

#[inline]
fn size_of(radius: f64) -> usize {
    [0.0625, 0.25, 1.0, 4.0, 16.0].iter().filter(|least| radius >= **least).count()
}

/// What others read of a body at a first look, or of eight bodies.
#[derive(Clone, Copy)]
pub struct Disc<T> {
    pub position: [T; 2],
    pub velocity: [T; 2],
    pub intent: [T; 2],
    pub height: T,
    pub radius: T,
    pub speed: T,
    /// 1 if it walks, and else 0.
    pub walks: T,
}

const FIELDS: usize = 10;

#[inline]
fn fields_of(body: &Body) -> [f32; FIELDS] {
    let limited = |velocity: DVec2| velocity.min(DVec2::splat(FASTEST)).max(DVec2::splat(-FASTEST)).as_vec2();
    let [a, b, c] = [body.position.as_vec2(), limited(body.velocity), limited(body.intent)];
    [a.x, a.y, b.x, b.y, c.x, c.y, body.height, body.radius as f32, body.speed as f32, u8::from(body.walks()).into()]
}

/// Up to eight bodies that may be near.
pub struct Candidates<'a> {
    pub discs: Disc<f32x8>,
    pub bodies: &'a [u32; LANES],
    /// The lanes after so many hold numbers that mean nothing.
    pub count: u8,
}

impl Candidates<'_> {
    /// The bit of the lane that holds this body, if one does.
    #[inline(always)]
    pub fn lane_of(&self, body: usize) -> u32 {
        u32x8::from_array(*self.bodies).simd_eq(u32x8::splat(body as u32)).to_bitmask()
    }
}

/// Buckets that repeat across the plane, so that the table grows with the bodies and not with the map. They are high and
/// narrow, so that most searches read two runs of them, each of which fits the lanes.
#[derive(Default)]
struct BucketTable {
    /// Each body's index and fields, in the order of the bodies.
    unsorted: Vec<(u32, [f32; FIELDS])>,
    extent: Extent,
    per_cell: DVec2,
    /// Powers of two.
    counts: [usize; 2],
    /// Where each bucket begins in `bodies`, row after row, and then the end.
    starts: Vec<u32>,
    /// The indices, and a column for each field. Each has room after its last body for a full load.
    bodies: Vec<u32>,
    columns: Vec<f32>,
}

struct Extent {
    low: DVec2,
    high: DVec2,
    widest: f64,
    /// The sum of how far they look from their centres.
    reach: f64,
}

impl Default for Extent {
    fn default() -> Self {
        Self { low: DVec2::INFINITY, high: DVec2::NEG_INFINITY, widest: 0.0, reach: 0.0 }
    }
}

impl BucketTable {
    #[inline]
    fn place(&self, point: DVec2) -> [usize; 2] {
        let place = (point - self.extent.low) * self.per_cell;
        [place.x as u32 as usize, place.y as u32 as usize]
    }

    #[inline]
    fn add(&mut self, index: usize, body: &Body, seconds: f64) {
        let Extent { low, high, widest, reach } = &mut self.extent;
        (*low, *high, *widest) = (low.min(body.position), high.max(body.position), widest.max(body.radius));
        *reach += 2.0 * body.radius + body.lookahead(seconds);
        self.unsorted.push((index as u32, fields_of(body)));
    }

    fn sort(&mut self) {
        let count = self.unsorted.len();
        self.per_cell = DVec2::new(2.0, 0.5) * (count as f64 / self.extent.reach);
        self.counts = self.place(self.extent.high).map(|last| (last.min(1 << 20) + 1).next_power_of_two());
        while self.counts[0].saturating_mul(self.counts[1]) > count * 4 {
            self.counts[usize::from(self.counts[1] * 4 > self.counts[0] && self.counts[1] > 1)] /= 2;
        }
        let ([columns, rows], stride) = (self.counts, count + LANES);
        let bucket = |table: &Self, fields: &[f32; FIELDS]| {
            let [x, y] = table.place(Vec2::from_slice(fields).into());
            (y & (rows - 1)) * columns + (x & (columns - 1))
        };

        self.starts.clear();
        self.starts.reserve(count * 4 + 1);
        self.starts.resize(columns * rows + 1, 0);
        for (_, fields) in &self.unsorted {
            let bucket = bucket(self, fields);
            self.starts[bucket] += 1;
        }
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.bodies.resize(stride, 0);
        self.columns.resize(stride * FIELDS, 0.0);
        for (index, fields) in self.unsorted.iter().rev() {
            let bucket = bucket(self, fields);
            self.starts[bucket] -= 1;
            let at = self.starts[bucket] as usize;
            self.bodies[at] = *index;
            fields.iter().enumerate().for_each(|(field, number)| self.columns[field * stride + at] = *number);
        }
    }

    #[inline(always)]
    fn candidates(&self, run: Range<usize>) -> Candidates<'_> {
        let stride = self.bodies.len();
        let load = |field: usize| {
            f32x8::from_array(
                *self.columns[field * stride + run.start..].first_chunk().expect("a column has room to spare"),
            )
        };
        let pair = |field| [load(field), load(field + 1)];
        let (position, velocity, intent) = (pair(0), pair(2), pair(4));
        let discs =
            Disc { position, velocity, intent, height: load(6), radius: load(7), speed: load(8), walks: load(9) };
        let bodies = self.bodies[run.start..].first_chunk().expect("a column has room to spare");
        Candidates { discs, bodies, count: (run.end - run.start) as u8 }
    }

    #[inline(always)]
    fn visit(
        &self,
        around: DVec2,
        reach: f64,
        visit: &mut impl FnMut(Candidates<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let reach = reach + self.extent.widest;
        let ([left, top], [right, bottom]) = (self.place(around - reach), self.place(around + reach));
        let [columns, rows] = self.counts;
        let (first, width) = (left & (columns - 1), (right - left).min(columns - 1) + 1);
        for y in top..top + (bottom - top + 1).min(rows) {
            let starts = &self.starts[(y & (rows - 1)) * columns..][..=columns];
            let (mut from, mut to) = (first, first + width);
            loop {
                let (mut next, end) = (starts[from] as usize, starts[to.min(columns)] as usize);
                // An empty run is visited too, which costs less than the branch.
                loop {
                    visit(self.candidates(next..end.min(next + LANES)))?;
                    next += LANES;
                    if next >= end {
                        break;
                    }
                }
                if to <= columns {
                    break;
                }
                (from, to) = (0, to - columns);
            }
        }
        ControlFlow::Continue(())
    }
}

#[derive(Default)]
pub struct Neighbours {
    tables: [BucketTable; SIZES],
}

impl Neighbours {
    pub fn fill(&mut self, bodies: &[Body], seconds: f64) {
        for table in &mut self.tables {
            table.unsorted.clear();
            table.extent = Extent::default();
        }
        bodies.iter().enumerate().for_each(|(index, body)| self.tables[size_of(body.radius)].add(index, body, seconds));
        self.tables.iter_mut().filter(|table| !table.unsorted.is_empty()).for_each(BucketTable::sort);
    }

    /// Visits all whose edges are within reach, and some others, in an order that depends on the bodies alone.
    #[inline(always)]
    pub fn visit(&self, around: DVec2, reach: f64, mut visit: impl FnMut(Candidates<'_>) -> ControlFlow<()>) {
        for table in self.tables.iter().filter(|table| !table.unsorted.is_empty()) {
            if table.visit(around, reach, &mut visit).is_break() {
                break;
            }
        }
    }
}
