//! A body's `links`: the behaviours that its moves run at the links of a mesh, and the crossing that follows.

use std::mem::take;

use super::motion::face;
use crate::base::memory::Declaration;
use crate::base::value::{Text, Value, Vector};
use crate::compile::{Builder, NodeRole, Spec};
use crate::runtime::brain::{Links, NodeId};
use crate::runtime::spatial::{Ground, MeshClearance, PathFollower, Plane, Stage, bearing};
use crate::runtime::state::{Address, State};

impl Links {
    pub(super) fn compile(builder: &mut Builder, body: &mut Spec) -> Self {
        let mut ways = builder.map(body, "links");
        ways.retain(|(_, way)| way.plain() != Some(&Value::Boolean(false)));
        let ways = Vec::from_iter(
            ways.into_iter()
                .map(|(name, way)| (name, Some(way).filter(|way| way.plain() != Some(&Value::Boolean(true))))),
        );
        let first = ways.iter().find_map(|(_, way)| way.as_ref());
        let declared = first.map(|way| Declaration {
            place: way.place.clone(),
            ..Declaration::new("link_end", Vector::default().into())
        });
        Self { far_end: declared.map(|declared| builder.declare_key(declared)), ways }
    }
}

/// Makes the body's behaviours for links children of the move that is being compiled.
pub(super) fn behaviours(builder: &mut Builder, spec: &Spec) -> Vec<(Text, NodeId)> {
    let is_move = |kind| matches!(kind, "move_to" | "seek" | "follow" | "flee" | "wander");
    if builder.node().kind != "look_at" && builder.open_nodes().skip(1).any(|node| is_move(node.kind)) {
        let advice = "to move the body there, write its `position`, or leave that to the crossing which follows";
        builder.error(spec.place(), format!("{} cannot be in the behaviour for a link; {advice}", spec.title()));
        return Vec::new();
    }
    let has_path = is_move(builder.node().kind);
    let ways = builder.body.as_ref().filter(|_| has_path).map_or_else(Vec::new, |body| body.links.ways.clone());
    let compile = |(name, way): (Text, _)| {
        let role = NodeRole { key: Some(name.clone()), ..NodeRole::default() };
        Some((name, builder.child(&way?, &role, |_, _| ())?.0))
    };
    ways.into_iter().filter_map(compile).collect()
}

impl PathFollower {
    /// The body has come to the link at this place of its path.
    pub(super) fn enter_link(&mut self, state: &mut State, room: MeshClearance<'_>, at: Address, index: usize) {
        self.next = index;
        let (Some(link), Some(body)) = (self.link(&Ground::Mesh(room)), state.body_at(at)) else { return };
        let (name, far_end) = (room.surface.name_of(link), body.links.far_end);
        if let Some(far_end) =
            far_end.filter(|_| body.links.ways.iter().any(|(known, way)| **known == *name && way.is_some()))
        {
            self.stage = Stage::AtLink;
            state.update(at, far_end, room.up.placed(link.to.point));
            state.block_mut(at).wake(at.lane);
        }
    }
}

/// Moves each body that is on a link straight towards its end.
pub(super) fn cross(state: &mut State, dt: f64) {
    let Some(map) = state.space.map.clone().filter(|map| map.mesh().is_some_and(|mesh| mesh.surface().has_links()))
    else {
        return;
    };
    let (up, mut followers) = (state.space.up(), take(&mut state.space.facts.followers));
    for (agent, follower) in followers.iter_mut().filter(|(_, follower)| follower.stage == Stage::Going) {
        let Some((at, position)) = state.find_body(*agent) else { continue };
        let Some(body) = state.body_at(at) else { continue };
        let Some(link) = follower.link(&map.ground(up, Some(body))) else { continue };
        if position == up.placed(link.to.point) {
            (follower.next, follower.advance) = (follower.next + 1, None);
            continue;
        }
        let (column, stride) = (body.position, body.speed_at(state, at, position) * dt);
        let next = up.placed(up.upright(position).move_towards(link.to.point, stride));
        state.update(at, column, next);
        if !state.space.facts.facings.contains_key(agent) {
            bearing(up.flat(position), link.to.point.truncate().into()).map(|wanted| face(state, at, wanted, dt));
        }
    }
    state.space.facts.followers = followers;
}
