//! The inputs that the game rewrites on every tick: four seeded triangle waves an agent.

pub const KEYS: [&str; 4] = ["a", "b", "c", "d"];

#[derive(Clone)]
pub struct Waves {
    /// Each value is a multiple of 2^-15, so `f32` and `f64` compare it alike with any threshold.
    pub columns: [Vec<f32>; 4],
    /// Each wave's phase and its step a tick.
    phases: [Vec<(u16, u16)>; 4],
}

impl Waves {
    /// A wave takes from half to one and a half times `period` ticks.
    pub fn new(agents: usize, period: u32) -> Self {
        let mut state = 7u64;
        let mut next = move || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as u32
        };
        let mut wave = move || (next() as u16, (65_536 / (period / 2 + next() % period)) as u16);
        let phases = std::array::from_fn(|_| (0..agents).map(|_| wave()).collect());
        Self { columns: std::array::from_fn(|_| vec![0.0; agents]), phases }
    }

    pub fn advance(&mut self) {
        for (column, phases) in self.columns.iter_mut().zip(&mut self.phases) {
            for (value, (phase, step)) in column.iter_mut().zip(phases) {
                *phase = phase.wrapping_add(*step);
                *value = f32::from((*phase as i16).unsigned_abs()) / 32_768.0;
            }
        }
    }

    /// Each agent's four inputs.
    pub fn rows(&self) -> impl Iterator<Item = [f32; 4]> {
        let [a, b, c, d] = &self.columns;
        a.iter().zip(b).zip(c).zip(d).map(|(((a, b), c), d)| [*a, *b, *c, *d])
    }
}
