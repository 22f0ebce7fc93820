//! `gumption graph`, and the ways in which a live run refuses to start. The page itself is tested in a browser.

use std::net::TcpListener;

use crate::project::Project;

#[test]
fn every_built_in_scene_can_be_drawn_in_every_format() {
    let project = Project::with(&[]);
    for scene in ["household", "patrol", "siege", "library", "colony", "arena"] {
        for (format, start) in [("mermaid", "flowchart LR"), ("dot", "digraph {"), ("svg", "<svg ")] {
            let ran = project.run(&format!("graph {scene} --format {format}")).expect(0, &[]);
            assert!(ran.out.starts_with(start) && !ran.out.contains("NaN"), "{scene} as {format}");
        }
    }
}

#[test]
fn a_graph_needs_a_brain_that_exists() {
    let project = Project::with(&[("empty.lua", "return {}")]);
    project.run("graph patrol --brain dog").expect(0, &["n0[\"dog<br>machine\"]"]);
    project.run("graph patrol --brain gard").expect(2, &["did you mean `guard`?"]);
    project.run("graph empty.lua").expect(1, &["`empty.lua` defines no brain"]);
}

#[test]
fn a_busy_port_is_reported() {
    let holder = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = holder.local_addr().unwrap().port();
    Project::with(&[]).run(&format!("run --no-open --port {port}")).expect(1, &[&format!("port {port} is in use")]);
}
