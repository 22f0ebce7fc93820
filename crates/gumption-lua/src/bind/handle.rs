//! The things that scripts hold as light userdata: they cost no allocation, and compare and hash by value.

use std::ffi::CStr;

use gumption_core::base::value::Agent;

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
    /// One handle of each kind that `typeof` has a name for.
    pub fn type_names() -> [(Self, &'static CStr); 3] {
        [(Self::Agent(Agent::new(0, 0)), c"agent"), (Self::Brain(0), c"brain"), (Self::World, c"world")]
    }

    /// The tag and the bits.
    #[inline(always)]
    pub fn encode(self) -> (u8, u64) {
        match self {
            Self::Agent(agent) => (1, agent.to_bits()),
            Self::Brain(index) => (2, index.into()),
            Self::AgentConfig(agent) => (3, agent.to_bits()),
            Self::BrainConfig(index) => (4, index.into()),
            Self::Shared => (5, 0),
            Self::Data => (6, 0),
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
            2 => Self::Brain(bits as u32),
            3 => Self::AgentConfig(Agent::from_bits(bits)?),
            4 => Self::BrainConfig(bits as u32),
            5 => Self::Shared,
            6 => Self::Data,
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
