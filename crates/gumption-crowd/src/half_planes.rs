//! The velocity nearest to a wanted one that some limits allow.

use glam::DVec2;

/// Allows the velocities that go at most `most` along the unit vector `normal`.
#[derive(Clone, Copy)]
pub struct HalfPlane {
    pub normal: DVec2,
    pub most: f64,
}

impl HalfPlane {
    #[inline]
    pub fn excess(self, velocity: DVec2) -> f64 {
        velocity.dot(self.normal) - self.most
    }

    #[inline]
    pub fn project(self, velocity: DVec2) -> DVec2 {
        velocity - self.normal * self.excess(velocity).max(0.0)
    }
}

/// Exact, by adding one limit after another. Each must allow standing still, so there is always an answer.
pub fn nearest_allowed(wanted: DVec2, limits: &[HalfPlane]) -> DVec2 {
    let mut best = wanted;
    for (count, limit) in limits.iter().enumerate() {
        if limit.excess(best) <= 1e-9 {
            continue;
        }
        // The answer now lies on this limit's edge, between where the earlier ones cut it.
        let (origin, along) = (limit.normal * limit.most, limit.normal.perp());
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
        for earlier in &limits[..count] {
            let (slope, room) = (along.dot(earlier.normal), -earlier.excess(origin));
            if slope > 1e-9 {
                high = high.min(room / slope);
            } else if slope < -1e-9 {
                low = low.max(room / slope);
            }
        }
        if low > high + 1e-9 {
            return DVec2::ZERO;
        }
        best = origin + along * wanted.dot(along).max(low).min(high);
    }
    best
}
