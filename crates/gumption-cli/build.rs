//! Finds the built-in scenes.
//!
//! `scenes` here is a link to the repository's folder, which `cargo package` turns into a copy. A checkout on Windows
//! may have no links, so inside the repository the real folder is used.

fn main() {
    let is_packaged = std::path::Path::new("Cargo.toml.orig").exists();
    let folder = if is_packaged { "scenes" } else { "../../scenes" };
    println!("cargo::rustc-env=GUMPTION_SCENES={folder}");
    println!("cargo::rerun-if-changed={folder}");
}
