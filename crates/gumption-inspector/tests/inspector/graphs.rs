use gumption::{MemorySource, Scripts};
use gumption_inspector::{GraphFormat, graph};

fn drawn(run: &str, format: GraphFormat) -> Result<String, String> {
    let text = format!("return ai.brain {{ name = 'b', memory = {{ n = 0 }}, run = {run} }}");
    graph(&Scripts::new(MemorySource::new()).brain_from_text("b.lua", &text).unwrap(), format)
        .map_err(|error| error.to_string())
}

const MACHINE: &str = "ai.machine { initial = 'a', any = { { to = 'b', on = 'hit' } }, states = {
    a = { run = ai.wait(2), transitions = { { to = 'a', result = 'success' } } },
    b = { transitions = { { to = ai.PREVIOUS, after = 1 }, { to = ai.PREVIOUS, when = 'n > 1' } } },
    c = {},
} }";

#[test]
fn a_machine_is_drawn_with_every_state_and_transition() {
    let wanted = r#"digraph {
  rankdir=LR;
  node [shape=box];
  n0 [label="b\nmachine"];
  n1 [label="a\nwait 2", style=rounded];
  n2 [label="b", style=rounded];
  n3 [label="c", style=rounded];
  n4 [label="previous state", style=rounded];
  n0 -> n1 [label="initial"];
  n0 -> n2 [label="from any state: on\nhit"];
  n1 -> n1 [label="success"];
  n2 -> n4 [label="after 1 s\nor n > 1"];
  n0 -> n3 [arrowhead=none, color=gray];
}
"#;
    assert_eq!(drawn(MACHINE, GraphFormat::Dot).unwrap(), wanted);
    let svg = drawn(MACHINE, GraphFormat::Svg).unwrap();
    assert_eq!((svg.matches("<rect class").count(), svg.matches("<path").count()), (5, 5));
    assert!(!svg.contains("NaN"));
}

#[test]
fn names_stay_text() {
    let run = r#"{ name = '"]<b>&\\\n%%`' }"#;
    for (format, wanted) in [
        (GraphFormat::Mermaid, r##"n1["#34;#93;#60;b#62;#38;#92; #37;#37;#96;"]"##),
        (GraphFormat::Dot, r#"n1 [label="\"]<b>&amp;\\ %%`"];"#),
        (GraphFormat::Svg, r#">"]&#60;b&#62;&#38;\ %%`</text>"#),
    ] {
        let text = drawn(run, format).unwrap();
        assert!(text.contains(wanted), "{text}");
    }
}

#[test]
fn a_brain_too_large_for_a_picture_can_still_be_written_as_text() {
    let run = "ai.sequence(table.create(600, ai.wait(1)))";
    assert!(drawn(run, GraphFormat::Svg).unwrap_err().contains("at most 500 boxes"));
    assert_eq!(drawn(run, GraphFormat::Mermaid).unwrap().matches("---").count(), 600);
}
