//! Places a graph's boxes and routes its arrows.

use dagre::graph::GraphOptions;
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, Point, RankDir};
use serde::Serialize;

use super::{Graph, GraphNode};

const MOST_BOXES: usize = 500;
/// Transitions cross each other, which is what makes a layout slow.
const MOST_TRANSITIONS: usize = 300;
/// In pixels. Text is not measured, so these are generous averages for a letter of a name and of small code.
const NAME_LETTER: f64 = 8.2;
const CODE_LETTER: f64 = 6.4;
pub(super) const LINE_HEIGHT: f64 = 13.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Down,
    Across,
}

/// Boxes and arrows are in the order of the graph's nodes and edges. Positions are of centres.
#[derive(Serialize)]
pub(crate) struct Diagram {
    pub width: f64,
    pub height: f64,
    pub(super) boxes: Vec<NodeBox>,
    pub(super) arrows: Vec<Arrow>,
}

#[derive(Serialize)]
pub(super) struct NodeBox {
    behaviour: Option<usize>,
    label: String,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Serialize)]
pub(super) struct Arrow {
    from: usize,
    to: usize,
    label: Vec<String>,
    pub x: f64,
    pub y: f64,
    /// SVG path data, with the head.
    pub path: String,
}

fn code_size(lines: &[String]) -> (f64, f64) {
    let longest = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
    (longest as f64 * CODE_LETTER, lines.len() as f64 * LINE_HEIGHT)
}

fn size(node: &GraphNode) -> (f64, f64) {
    let (width, height) = code_size(&node.notes);
    match node.label.chars().count() as f64 * NAME_LETTER {
        0.0 => (10.0, 10.0),
        name if node.behaviour.is_none() => (name * 0.8 + 16.0, 22.0),
        name => (name.max(width).max(36.0) + 26.0, 32.0 + height),
    }
}

impl Graph {
    pub fn lay_out(&self, direction: Direction) -> Result<Diagram, String> {
        if self.nodes.len() > MOST_BOXES
            || self.edges.iter().filter(|edge| edge.is_transition).count() > MOST_TRANSITIONS
        {
            let limit = format!("{MOST_BOXES} boxes and {MOST_TRANSITIONS} transitions");
            return Err(format!("a picture holds at most {limit}; the formats dot and mermaid have no limit"));
        }
        let mut placed =
            dagre::graph::Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
        for (index, (width, height)) in self.nodes.iter().map(size).enumerate() {
            placed.set_node(index.to_string(), Some(NodeLabel { width, height, ..NodeLabel::default() }));
        }
        for edge in &self.edges {
            let (width, height) = code_size(&edge.label);
            let label = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
            placed.set_edge(edge.from.to_string(), edge.to.to_string(), Some(label), None);
        }
        let (rankdir, ranksep, nodesep) =
            if direction == Direction::Down { (RankDir::TB, 34.0, 24.0) } else { (RankDir::LR, 48.0, 14.0) };
        let options = LayoutOptions {
            rankdir,
            ranksep,
            nodesep,
            edgesep: 14.0,
            marginx: 8.0,
            marginy: 8.0,
            tie_keep_first: true,
            ..LayoutOptions::default()
        };
        dagre::layout(&mut placed, Some(options));

        let boxes = self.nodes.iter().enumerate().map(|(index, node)| {
            let at = placed.node(&index.to_string())?;
            Some(NodeBox {
                behaviour: node.behaviour,
                label: node.label.clone(),
                x: at.x?,
                y: at.y?,
                width: at.width,
                height: at.height,
            })
        });
        let boxes: Vec<NodeBox> = boxes.collect::<Option<_>>().ok_or("the layout failed")?;
        let (mut width, mut height) = boxes.iter().fold((0.0, 0.0), |(width, height): (f64, f64), frame| {
            (width.max(frame.x + frame.width / 2.0), height.max(frame.y + frame.height / 2.0))
        });
        let arrows = self.edges.iter().map(|edge| {
            let route = placed.edge(&edge.from.to_string(), &edge.to.to_string(), None)?;
            let (x, y) = (route.x.unwrap_or(0.0), route.y.unwrap_or(0.0));
            let points =
                if edge.from == edge.to { self_loop(&boxes[edge.from], x, y, direction) } else { route.points.clone() };
            let (across, down) = code_size(&edge.label);
            for point in points.iter().chain([&Point::new(x + across / 2.0, y + down / 2.0)]) {
                (width, height) = (width.max(point.x), height.max(point.y));
            }
            Some(Arrow {
                from: edge.from,
                to: edge.to,
                label: edge.label.clone(),
                x,
                y,
                path: path(&points, edge.is_transition)?,
            })
        });
        let arrows = arrows.collect::<Option<_>>().ok_or("the layout failed")?;
        Ok(Diagram { width: (width + 8.0).ceil(), height: (height + 8.0).ceil(), boxes, arrows })
    }
}

/// A loop on the side of the box where its label is.
fn self_loop(frame: &NodeBox, label_x: f64, label_y: f64, direction: Direction) -> Vec<Point> {
    let corners = [(0.0, -8.0), (20.0, -12.0), (20.0, 12.0), (0.0, 8.0)];
    let point = |(out, along): (f64, f64)| match direction {
        Direction::Down => Point::new(frame.x + (frame.width / 2.0 + out).copysign(label_x - frame.x), frame.y + along),
        Direction::Across => {
            Point::new(frame.x + along, frame.y + (frame.height / 2.0 + out).copysign(label_y - frame.y))
        }
    };
    corners.map(point).into()
}

/// Rounds the corners of a route by curving from the middle of one stretch to the middle of the next.
fn path(points: &[Point], has_head: bool) -> Option<String> {
    let (first, [before, last]) = (points.first()?, points.last_chunk()?);
    let mut data = format!("M{:.1} {:.1}", first.x, first.y);
    for (index, pair) in points.windows(2).enumerate() {
        let (x, y) = (pair[0].x.midpoint(pair[1].x), pair[0].y.midpoint(pair[1].y));
        data += &if index == 0 {
            format!("L{x:.1} {y:.1}")
        } else {
            format!("Q{:.1} {:.1} {x:.1} {y:.1}", pair[0].x, pair[0].y)
        };
    }
    let tip = format!("L{:.1} {:.1}", last.x, last.y);
    data += &tip;
    let backwards = (before.y - last.y).atan2(before.x - last.x);
    for angle in [backwards - 0.5, backwards + 0.5].into_iter().filter(|_| has_head) {
        data += &format!("M{:.1} {:.1}{tip}", last.x + 7.0 * angle.cos(), last.y + 7.0 * angle.sin());
    }
    Some(data)
}
