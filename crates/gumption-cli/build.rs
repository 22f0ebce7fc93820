//! Finds the built-in scenes.
//!
//! `scenes` here is a link to the repository's folder, which `cargo package` turns into a copy. A checkout on Windows
//! may have no links, so inside the repository the real folder is used.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(in_repository)");
    let in_repository = !std::path::Path::new("Cargo.toml.orig").exists();
    if in_repository {
        println!("cargo::rustc-cfg=in_repository");
    }
    // Only a release build embeds the files; a debug build reads them as it runs.
    let watched = if in_repository && std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        "../../scenes"
    } else {
        "build.rs"
    };
    println!("cargo::rerun-if-changed={watched}");
}
