//! Seeded streams of random numbers.

/// The next number in 0..1 of a stream. A stream's whole state is how many it has given.
pub(crate) fn draw(seed: u64, stream: u64, draws: &mut u32) -> f64 {
    *draws = draws.wrapping_add(1);
    let position = (u128::from(stream) << 32) | u128::from(*draws);
    (xxhash_rust::xxh3::xxh3_64_with_seed(&position.to_le_bytes(), seed) >> 11) as f64 / (1u64 << 53) as f64
}
