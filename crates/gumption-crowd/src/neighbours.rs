//! Finds the bodies near a point. Each size of body has a table of its own, so that one giant slows no search for the small.

use std::ops::ControlFlow;

use glam::DVec2;

use crate::Body;

/// A size is the radii from one power of four to the next.
const SIZES: usize = 6;

#[inline]
fn size_of(radius: f64) -> usize {
    [0.0625, 0.25, 1.0, 4.0, 16.0].iter().filter(|least| radius >= **least).count()
}

#[derive(Clone, Copy, Default)]
struct Disc {
    position: DVec2,
    radius: f32,
    body: u32,
}

/// Square buckets that repeat across the plane, so that the table grows with the bodies and not with the map.
#[derive(Default)]
struct BucketTable {
    corner: DVec2,
    per_cell: f64,
    /// Powers of two.
    counts: [usize; 2],
    widest: f64,
    /// Where each bucket begins in `discs`, row after row, and then the end.
    starts: Vec<u32>,
    discs: Vec<Disc>,
}

impl BucketTable {
    #[inline]
    fn place(&self, point: DVec2) -> [usize; 2] {
        let place = (point - self.corner) * self.per_cell;
        [place.x as u32 as usize, place.y as u32 as usize]
    }

    #[inline]
    fn bucket(&self, point: DVec2) -> usize {
        let ([x, y], [columns, rows]) = (self.place(point), self.counts);
        (y & (rows - 1)) * columns + (x & (columns - 1))
    }

    fn fill<'a>(&mut self, bodies: impl DoubleEndedIterator<Item = (usize, &'a Body)> + Clone, seconds: f64) {
        let (mut low, mut high, mut count, mut reach) = (DVec2::INFINITY, DVec2::NEG_INFINITY, 0, 0.0);
        self.widest = 0.0;
        for (_, body) in bodies.clone() {
            (low, high, count) = (low.min(body.position), high.max(body.position), count + 1);
            (self.widest, reach) = (self.widest.max(body.radius), reach + 2.0 * body.radius + body.lookahead(seconds));
        }
        (self.corner, self.per_cell) = (low, count as f64 / reach);
        self.counts = self.place(high).map(|last| (last.min(1 << 20) + 1).next_power_of_two());
        while self.counts[0].saturating_mul(self.counts[1]) > count * 4 {
            self.counts[usize::from(self.counts[1] > self.counts[0])] /= 2;
        }

        self.starts.clear();
        self.starts.reserve(count * 4 + 1);
        self.starts.resize(self.counts[0] * self.counts[1] + 1, 0);
        for (_, body) in bodies.clone() {
            let bucket = self.bucket(body.position);
            self.starts[bucket] += 1;
        }
        (1..self.starts.len()).for_each(|bucket| self.starts[bucket] += self.starts[bucket - 1]);
        self.discs.resize(count, Disc::default());
        for (index, &Body { position, radius, .. }) in bodies.rev() {
            let bucket = self.bucket(position);
            self.starts[bucket] -= 1;
            self.discs[self.starts[bucket] as usize] = Disc { position, radius: radius as f32, body: index as u32 };
        }
    }

    #[inline]
    fn visit(&self, around: DVec2, reach: f64, visit: &mut impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
        let ([left, top], [right, bottom]) =
            (self.place(around - (reach + self.widest)), self.place(around + (reach + self.widest)));
        let [columns, rows] = self.counts;
        let (first, width) = (left & (columns - 1), (right - left).min(columns - 1) + 1);
        for y in (top..=bottom).take(rows) {
            let starts = &self.starts[(y & (rows - 1)) * columns..][..=columns];
            let end = columns.min(first + width);
            for run in [starts[first]..starts[end], starts[0]..starts[first + width - end]] {
                for disc in &self.discs[run.start as usize..run.end as usize] {
                    let most = reach + f64::from(disc.radius);
                    if disc.position.distance_squared(around) < most * most {
                        visit(disc.body as usize)?;
                    }
                }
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
        let present = bodies.iter().fold(0, |sizes, body| sizes | 1 << size_of(body.radius));
        for (size, table) in self.tables.iter_mut().enumerate() {
            table.discs.clear();
            if present & 1 << size != 0 {
                table.fill(bodies.iter().enumerate().filter(|(_, body)| size_of(body.radius) == size), seconds);
            }
        }
    }

    /// Visits the index of each body whose edge is within reach, in an order that depends on the bodies alone.
    #[inline]
    pub fn visit(&self, around: DVec2, reach: f64, mut visit: impl FnMut(usize) -> ControlFlow<()>) {
        let mut tables = self.tables.iter().filter(|table| !table.discs.is_empty());
        _ = tables.try_for_each(|table| table.visit(around, reach, &mut visit));
    }
}
