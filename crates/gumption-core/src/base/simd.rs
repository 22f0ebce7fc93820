//! Loops over the 64 lanes of a block, compiled for each instruction set and chosen at run time.
//!
//! The loop bodies are the same scalar code that serves a single agent, and Rust never fuses or reorders
//! floating-point operations, so every instruction set gives the same bits.

pub(crate) const LANES: usize = 64;

pub(crate) type Lanes<T> = [T; LANES];

/// Numbers that begin on a cache line, so that no vector load spans two.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Aligned(pub Lanes<f64>);

#[derive(Clone, Copy)]
pub struct Simd(pulp::Arch);

impl Simd {
    pub fn best() -> Self {
        Self(pulp::Arch::new())
    }

    /// Only what the build's target guarantees: SSE2 on x86-64, NEON on aarch64.
    pub fn baseline() -> Self {
        Self(pulp::Arch::Scalar)
    }

    /// Runs the work with this instruction set. Whatever it calls must be inlined to benefit.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.dispatch(work)
    }

    /// Replaces each lane's number by `update(lane, number)`.
    #[inline(always)]
    pub fn update(self, numbers: &mut Lanes<f64>, update: impl Fn(usize, f64) -> f64) {
        self.run(
            #[inline(always)]
            move || update_lanes(numbers, update),
        );
    }

    /// One bit for each lane that passes.
    #[inline(always)]
    pub fn mask(self, test: impl Fn(usize) -> bool) -> u64 {
        self.run(
            #[inline(always)]
            move || {
                let mut mask = 0;
                for lane in 0..LANES {
                    mask |= u64::from(test(lane)) << lane;
                }
                mask
            },
        )
    }
}

/// A function of its own, so that the compiler knows that `numbers` overlaps nothing that `update` reads.
#[inline(always)]
fn update_lanes(numbers: &mut Lanes<f64>, update: impl Fn(usize, f64) -> f64) {
    let mut updated = [0.0; LANES];
    for (lane, number) in updated.iter_mut().enumerate() {
        *number = update(lane, numbers[lane]);
    }
    *numbers = updated;
}

/// The set bits of a mask, lowest first.
pub(crate) fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

#[inline(always)]
pub(crate) fn has_lane(mask: u64, lane: usize) -> bool {
    (mask >> lane) & 1 != 0
}

#[inline(always)]
pub(crate) fn set_lane(mask: &mut u64, lane: usize, on: bool) {
    *mask = (*mask & !(1 << lane)) | (u64::from(on) << lane);
}
