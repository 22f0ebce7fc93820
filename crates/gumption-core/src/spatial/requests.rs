//! Makes the leaves' requests part of the state.

use super::arrival::announce;
use crate::base::value::Agent;
use crate::runtime::spatial::{Facing, PathFailure, PathFollower, Request, Searching, Space, Stage};
use crate::runtime::update::TickContext;

/// Makes the queued requests part of the state.
pub(crate) fn apply_requests(world: &mut TickContext<'_>) {
    let mut requests = std::mem::take(&mut world.out.space);
    for (agent, owner, request) in requests.drain(..) {
        let Some(at) = world.state.agents.find(agent) else { continue };
        if let Request::Nowhere = request {
            announce(world, agent, Stage::Failed(PathFailure::Gone), None);
        } else if world.state.space.grant(agent, owner, request) {
            world.state.block_mut(at).wake(at.lane);
        }
    }
    world.out.space = requests;
}

impl Space {
    /// Says whether the agent must wake, as when another leaf has lost the body by it.
    fn grant(&mut self, agent: Agent, owner: u64, request: Request) -> bool {
        let (followers, facings) = (&mut self.facts.followers, &mut self.facts.facings);
        let old = followers.get_mut(&agent);
        let is_own = old.as_ref().is_some_and(|old| old.owner == owner);
        let mut new = match (request, old) {
            // The old path serves until there is a new one, and the place in the queue is kept.
            (Request::Go { goal, within, steering }, Some(old)) if is_own && old.sought.is_none() => {
                old.advance.take_if(|_| old.stage != Stage::Going);
                (old.goal, old.within, old.steering, old.stage) = (Some(goal), within, steering, Stage::Going);
                return false;
            }
            (Request::Go { goal, within, steering }, _) => {
                PathFollower { steering, ..PathFollower::new(owner, None, Some(goal), within) }
            }
            (Request::Seek { tags, slot, within }, _) => {
                PathFollower { slot, ..PathFollower::new(owner, Some(tags), None, within) }
            }
            (Request::Look(goal), _) => {
                let old = facings.insert(agent, Facing { owner, goal, stage: Stage::Going });
                return old.is_some_and(|old| old.owner != owner);
            }
            (Request::Wait(waiter), _) => {
                self.waiters.all.insert(waiter.wanted.key(agent, owner), waiter);
                self.waiters.watch = None;
                return false;
            }
            (Request::Cross, Some(old)) if is_own && old.stage == Stage::AtLink => {
                old.stage = Stage::Going;
                return true;
            }
            (Request::Stop, _) if is_own => return followers.remove(&agent).is_none(),
            (Request::StopLooking, _) if facings.get(&agent).is_some_and(|facing| facing.owner == owner) => {
                return facings.remove(&agent).is_none();
            }
            (Request::Stop | Request::StopLooking | Request::Nowhere | Request::Cross, _) => return false,
        };
        if followers.get(&agent).is_some_and(|old| old.searching == Searching::Queued) {
            new.searching = Searching::Queued;
        }
        followers.insert(agent, new).is_some() && !is_own
    }
}
