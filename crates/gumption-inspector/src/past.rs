//! The recent past, as snapshots and the inputs between them, and the way back to any tick of it.

use std::collections::VecDeque;
use std::time::Instant;

use gumption::inspect::Input;
use gumption::{Snapshot, World};
use serde::Serialize;

use crate::request::Refusal;

/// After a snapshot, none is taken for this many times as long as it took.
const REST_FACTOR: u32 = 20;
/// The least and the most seconds of game time between snapshots. Longer gaps make going back slower.
const GAPS: (f64, f64) = (0.25, 2.0);

struct Keyframe {
    snapshot: Snapshot,
    /// All that the world was given from then until the next keyframe.
    inputs: Vec<Input>,
    bytes: usize,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PastRange {
    first: u64,
    last: u64,
    first_time: f64,
    last_time: f64,
}

pub(crate) struct Past {
    seconds: f64,
    most_bytes: usize,
    keyframes: VecDeque<Keyframe>,
    bytes: usize,
    /// The game time and the moment before which no snapshot is due.
    next: (f64, Instant),
    /// While the world shows an earlier tick: its keyframe, and how many of the inputs have been applied. The last
    /// keyframe is then the present.
    visit: Option<(usize, usize)>,
    /// The game has written to the visited world, so that is no longer what the inputs made.
    is_disturbed: bool,
}

impl Past {
    pub fn new(seconds: f64, most_bytes: usize) -> Self {
        Self {
            seconds,
            most_bytes,
            keyframes: VecDeque::new(),
            bytes: 0,
            next: (0.0, Instant::now()),
            visit: None,
            is_disturbed: false,
        }
    }

    pub fn clear(&mut self, world: &mut World) {
        world.keep_inputs(false);
        world.inspect_mut().pause_recording(false);
        *self = Self::new(self.seconds, self.most_bytes);
    }

    pub fn is_away(&self) -> bool {
        self.visit.is_some()
    }

    /// The present, while the world shows the past.
    pub fn present(&self) -> Option<&Snapshot> {
        self.keyframes.back().filter(|_| self.is_away()).map(|keyframe| &keyframe.snapshot)
    }

    pub fn reach(&self, world: &World) -> Option<PastRange> {
        let first = &self.keyframes.front()?.snapshot;
        let (last, last_time) = self.present().map_or((world.ticks(), world.time()), |now| (now.ticks(), now.time()));
        Some(PastRange { first: first.ticks(), last, first_time: first.time(), last_time })
    }

    /// Takes the world's inputs, and a snapshot if one is due.
    pub fn remember(&mut self, world: &mut World) {
        if !(self.seconds > 0.0 && self.most_bytes > 0) {
            return;
        }
        self.take_inputs(world);
        let is_due = world.time() >= self.next.0 && Instant::now() >= self.next.1;
        let is_overfull = self.keyframes.len() == 1 && self.bytes > self.most_bytes + self.keyframes[0].snapshot.size();
        if !self.is_away() && (is_due || is_overfull || self.keyframes.is_empty()) {
            self.keep(world);
        }
        while !self.is_away()
            && self.keyframes.get(1).is_some_and(|second| {
                self.bytes > self.most_bytes || second.snapshot.time() < world.time() - self.seconds
            })
        {
            self.bytes -= self.keyframes.pop_front().map_or(0, |oldest| oldest.bytes);
        }
    }

    fn take_inputs(&mut self, world: &mut World) {
        for input in world.drain_inputs() {
            self.is_disturbed |= self.visit.is_some();
            if let Some(last) = self.keyframes.back_mut().filter(|_| self.visit.is_none()) {
                (last.bytes, self.bytes) = (last.bytes + input.size(), self.bytes + input.size());
                last.inputs.push(input);
            }
        }
    }

    fn keep(&mut self, world: &mut World) {
        let began = Instant::now();
        world.keep_inputs(true);
        let snapshot = world.snapshot();
        let bytes = snapshot.size();
        self.bytes += bytes;
        self.keyframes.push_back(Keyframe { snapshot, inputs: Vec::new(), bytes });
        let gap = (self.seconds * bytes as f64 / self.most_bytes as f64).clamp(GAPS.0, GAPS.1);
        self.next = (world.time() + gap, Instant::now() + began.elapsed() * REST_FACTOR);
    }

    /// Makes the world as it is the present. The inputs past its tick stay, but no visit gets as far as them.
    pub fn forget_future(&mut self, world: &mut World) {
        while let Some(later) = self.keyframes.pop_back_if(|last| last.snapshot.ticks() >= world.ticks()) {
            self.bytes -= later.bytes;
        }
        world.drain_inputs().for_each(drop);
        self.visit = None;
        world.inspect_mut().pause_recording(false);
        if self.seconds > 0.0 && self.most_bytes > 0 {
            self.keep(world);
        }
    }

    /// Plays on towards a tick within the visited keyframe, and leaves the trace of that to the caller.
    pub fn advance(&mut self, tick: u64, world: &mut World) -> Result<(), Refusal> {
        while let Some((index, applied)) = self.visit.as_mut().filter(|_| world.ticks() < tick)
            && let Some(input) = self.keyframes[*index].inputs.get(*applied)
        {
            *applied += 1;
            world.apply(input)?;
        }
        world.drain_inputs().for_each(drop);
        Ok(())
    }

    /// Brings the world to this tick, or to the nearer end of what is kept.
    pub fn seek(&mut self, tick: u64, world: &mut World) -> Result<(), Refusal> {
        self.take_inputs(world);
        let newest = self.keyframes.back().ok_or("this game keeps no past to go back to")?;
        if !self.is_away() && !newest.inputs.is_empty() {
            self.keep(world);
        }
        world.inspect_mut().pause_recording(true);
        let index = self.keyframes.partition_point(|keyframe| keyframe.snapshot.ticks() <= tick).saturating_sub(1);
        let keyframe = &self.keyframes[index];
        let mut applied = match self.visit {
            Some((visited, applied)) if visited == index && world.ticks() <= tick && !self.is_disturbed => applied,
            _ => {
                world.rewind(&keyframe.snapshot);
                0
            }
        };
        let mut outcome = Ok(());
        while let Some(input) = keyframe.inputs.get(applied).filter(|_| world.ticks() < tick && outcome.is_ok()) {
            outcome = world.apply(input);
            applied += 1;
        }
        self.visit = (index + 1 < self.keyframes.len()).then_some((index, applied));
        self.is_disturbed = false;
        world.inspect_mut().pause_recording(self.is_away());
        // All of this was reported the first time.
        world.drain_inputs().for_each(drop);
        world.drain_logs().for_each(drop);
        world.drain_errors().for_each(drop);
        world.drain_warnings().for_each(drop);
        world.drain_trace().for_each(drop);
        world.inspect_mut().drain_notices().for_each(drop);
        Ok(outcome?)
    }
}
