//! The things that scripts hold as userdata.
//!
//! Those with keys are full userdata, for which Luau has a fast path and room for 64 bits. The rest are light.

use std::cell::RefCell;
use std::collections::hash_map::Entry;

use gumption_core::base::value::Agent;
use rustc_hash::FxHashMap;

use crate::vm::{Lua, Pinned};

pub(crate) const AGENT: u8 = 1;
pub(crate) const FULL_TAGS: [u8; 4] = [AGENT, 2, 3, 4];
/// The tag of a table in memory; see `tables::view`.
pub(crate) const VIEW: u8 = 12;

/// The full userdata of each tag. A handle has one for as long as the outermost call lasts, so that it compares by
/// value. Nothing outlasts that call, so the next uses them again, and agents cost Luau no memory.
#[derive(Default)]
pub(crate) struct Handles(RefCell<[Pool; FULL_TAGS.len()]>);

#[derive(Default)]
struct Pool {
    userdata: Vec<Pinned>,
    /// The first one of this call, with its bits. Most calls need no other, and so no map.
    first: Option<(u64, Pinned)>,
    others: FxHashMap<u64, Pinned>,
}

impl Handles {
    /// The outermost call has ended.
    #[inline]
    pub fn release(&self) {
        for pool in self.0.borrow_mut().iter_mut().filter(|pool| pool.first.is_some()) {
            pool.first = None;
            match pool.others.len() {
                0 => {}
                // Clearing a map takes time by its capacity.
                used if pool.others.capacity() > 64 + 4 * used => pool.others = FxHashMap::default(),
                _ => pool.others.clear(),
            }
        }
    }
}

impl Lua<'_> {
    #[inline]
    pub fn push_handle(self, handle: Handle) {
        let (tag, bits) = handle.encode();
        let pools = &mut *self.store().handles.0.borrow_mut();
        let Some(pool) = pools.get_mut(usize::from(tag - 1)) else { return self.push_light(tag, bits as usize) };
        let Pool { userdata, first, others } = pool;
        let mut push_spare = |index: usize| {
            match userdata.get(index) {
                Some(spare) => self.push_reused(*spare, tag, bits),
                None => userdata.push(self.new_userdata(tag, bits)),
            }
            userdata[index]
        };
        let next = 1 + others.len();
        match *first {
            None => *first = Some((bits, push_spare(0))),
            Some((known, its)) if known == bits => self.push_pinned(its),
            Some(_) => match others.entry(bits) {
                Entry::Occupied(known) => self.push_pinned(*known.get()),
                Entry::Vacant(new) => _ = new.insert(push_spare(next)),
            },
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Handle {
    Agent(Agent),
    /// An index into the state's brains.
    Brain(u32),
    /// `agent.config`
    AgentConfig(Agent),
    /// `brain.config`
    BrainConfig(u32),
    /// `self.world` and `world.memory`
    Shared,
    /// `self.data`
    Data,
    World,
    Host,
    Running,
    Pass,
    /// A nil that was passed to a constructor, which a table could not hold.
    Hole,
}

impl Handle {
    /// The tag and the bits.
    #[inline(always)]
    pub fn encode(self) -> (u8, u64) {
        match self {
            Self::Agent(agent) => (1, agent.to_bits()),
            Self::Brain(index) => (5, index.into()),
            Self::AgentConfig(agent) => (2, agent.to_bits()),
            Self::BrainConfig(index) => (6, index.into()),
            Self::Shared => (3, 0),
            Self::Data => (4, 0),
            Self::World => (7, 0),
            Self::Host => (8, 0),
            Self::Running => (9, 0),
            Self::Pass => (10, 0),
            Self::Hole => (11, 0),
        }
    }

    #[inline]
    pub fn decode(tag: u8, bits: u64) -> Option<Self> {
        Some(match tag {
            1 => Self::Agent(Agent::from_bits(bits)?),
            2 => Self::AgentConfig(Agent::from_bits(bits)?),
            3 => Self::Shared,
            4 => Self::Data,
            5 => Self::Brain(bits as u32),
            6 => Self::BrainConfig(bits as u32),
            7 => Self::World,
            8 => Self::Host,
            9 => Self::Running,
            10 => Self::Pass,
            11 => Self::Hole,
            _ => return None,
        })
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Agent(_) => "an agent",
            Self::Brain(_) => "a brain",
            Self::AgentConfig(_) | Self::BrainConfig(_) => "the whole of `config`",
            Self::Shared => "the whole of the shared memory",
            Self::Data => "the whole of `data`",
            Self::World => "the world",
            Self::Host => "`host`",
            Self::Running => "`ai.RUNNING`",
            Self::Pass => "`ai.PASS`",
            Self::Hole => "nil",
        }
    }
}
