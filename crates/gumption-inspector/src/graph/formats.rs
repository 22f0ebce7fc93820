//! A graph as Mermaid, DOT or SVG. Each escapes what scripts wrote in its own way.

use super::layout::{Diagram, LINE_HEIGHT};
use super::{Graph, GraphNode};

const SVG_STYLE: &str = "\
text{font:600 13px system-ui,sans-serif;fill:#1b1e27;text-anchor:middle;dominant-baseline:central}\
.code{font:10.5px ui-monospace,Menlo,Consolas,'Liberation Mono',monospace;fill:#5f6779}\
.label{stroke:#fff;stroke-width:6;stroke-linejoin:round;paint-order:stroke}\
.box{fill:#f6f7fa;stroke:#cbd0da}.state{fill:#ececfa;stroke:#5252d0}.pseudo{fill:#fff;stroke-dasharray:3 3}\
path{fill:none;stroke:#b4bac8;stroke-width:1.4;stroke-linecap:round}.transition{stroke:#5252d0}";

fn lines(node: &GraphNode) -> impl Iterator<Item = &String> {
    std::iter::once(&node.label).chain(&node.notes)
}

/// Replaces each character that `special` names, and makes control characters spaces.
fn escaped(text: &str, special: impl Fn(char) -> Option<String>) -> String {
    let is_unprintable = |letter: char| letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}');
    let printable = text.chars().map(|letter| if is_unprintable(letter) { ' ' } else { letter });
    printable.map(|letter| special(letter).unwrap_or_else(|| letter.into())).collect()
}

fn mermaid_label<'a>(lines: impl Iterator<Item = &'a String>) -> String {
    let code = |letter: char| {
        (letter.is_ascii_punctuation() && !".,=()_+-/~'".contains(letter)).then(|| format!("#{};", u32::from(letter)))
    };
    format!("\"{}\"", lines.map(|line| escaped(line, code).replace("#58; ", ": ")).collect::<Vec<_>>().join("<br>"))
}

pub(super) fn mermaid(graph: &Graph) -> String {
    let nodes = graph.nodes.iter().enumerate().map(|(index, node)| {
        let (open, close) = if node.is_state { ("(", ")") } else { ("[", "]") };
        format!("  n{index}{open}{}{close}\n", mermaid_label(lines(node)))
    });
    let edges = graph.edges.iter().map(|edge| {
        let label =
            if edge.label.is_empty() { String::new() } else { format!("|{}|", mermaid_label(edge.label.iter())) };
        format!("  n{} {}{label} n{}\n", edge.from, if edge.is_transition { "-->" } else { "---" }, edge.to)
    });
    format!("flowchart LR\n{}", nodes.chain(edges).collect::<String>())
}

fn dot_label<'a>(lines: impl Iterator<Item = &'a String>) -> String {
    let code = |letter| match letter {
        '"' | '\\' => Some(format!("\\{letter}")),
        '&' => Some("&amp;".into()),
        _ => None,
    };
    format!("\"{}\"", lines.map(|line| escaped(line, code)).collect::<Vec<_>>().join("\\n"))
}

pub(super) fn dot(graph: &Graph) -> String {
    let nodes = graph.nodes.iter().enumerate().map(|(index, node)| {
        format!(
            "  n{index} [label={}{}];\n",
            dot_label(lines(node)),
            if node.is_state { ", style=rounded" } else { "" }
        )
    });
    let edges = graph.edges.iter().map(|edge| {
        let label =
            if edge.label.is_empty() { String::new() } else { format!("label={}", dot_label(edge.label.iter())) };
        let look = [label.as_str(), if edge.is_transition { "" } else { "arrowhead=none, color=gray" }];
        let look: Vec<&str> = look.into_iter().filter(|part| !part.is_empty()).collect();
        format!("  n{} -> n{} [{}];\n", edge.from, edge.to, look.join(", "))
    });
    format!("digraph {{\n  rankdir=LR;\n  node [shape=box];\n{}}}\n", nodes.chain(edges).collect::<String>())
}

fn svg_text(class: &str, x: f64, y: f64, text: &str) -> String {
    let code = |letter: char| "<>&".contains(letter).then(|| format!("&#{};", u32::from(letter)));
    format!("<text class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\">{}</text>\n", escaped(text, code))
}

pub(super) fn svg(graph: &Graph, diagram: &Diagram) -> String {
    let Diagram { width, height, .. } = diagram;
    let size = format!("width=\"{width}\" height=\"{height}\"");
    let mut out = format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {size} viewBox=\"0 0 {width} {height}\">\n");
    out += &format!("<style>{SVG_STYLE}</style>\n<rect {size} fill=\"#fff\"/>\n");
    for (edge, arrow) in graph.edges.iter().zip(&diagram.arrows) {
        out += &format!(
            "<path class=\"{}\" d=\"{}\"/>\n",
            if edge.is_transition { "transition" } else { "child" },
            arrow.path
        );
    }
    for (edge, arrow) in graph.edges.iter().zip(&diagram.arrows) {
        let top = arrow.y - (edge.label.len() as f64 - 1.0) * LINE_HEIGHT / 2.0;
        out.extend(
            edge.label
                .iter()
                .zip(0..)
                .map(|(line, at)| svg_text("code label", arrow.x, top + f64::from(at) * LINE_HEIGHT, line)),
        );
    }
    for (node, frame) in graph.nodes.iter().zip(&diagram.boxes) {
        let (left, top) = (frame.x - frame.width / 2.0, frame.y - frame.height / 2.0);
        let is_pseudo = node.behaviour.is_none();
        let (class, radius) = if is_pseudo {
            ("state pseudo", 11)
        } else if node.is_state {
            ("state", 12)
        } else {
            ("box", 5)
        };
        let place =
            format!("x=\"{left:.1}\" y=\"{top:.1}\" width=\"{:.1}\" height=\"{:.1}\"", frame.width, frame.height);
        out += &format!("<rect class=\"{class}\" {place} rx=\"{radius}\"/>\n");
        out += &if is_pseudo {
            svg_text("code", frame.x, frame.y, &node.label)
        } else {
            svg_text("name", frame.x, top + 16.0, &node.label)
        };
        out.extend(
            node.notes
                .iter()
                .zip(0..)
                .map(|(note, at)| svg_text("code", frame.x, top + 31.0 + f64::from(at) * LINE_HEIGHT, note)),
        );
    }
    out + "</svg>\n"
}
