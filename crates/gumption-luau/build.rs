//! Builds Luau so that it computes the same everywhere, and shares no name with any other Lua in the game.

use std::{env, fs};

/// What is linked of the libraries that `luau0-src` builds, each before those that it needs.
const LIBRARIES: [&str; 5] = ["luauvm", "luaucompiler", "luaubytecode", "luauast", "luaucommon"];
/// Every global name of Luau's, and the types and namespaces that occur in all the others.
const RENAMED: &str = include_str!("cpp/renamed.txt");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo:rerun-if-changed=cpp");
    let compiler = cc::Build::new().cpp(true).cargo_metadata(false).get_compiler();
    let mut flags = if compiler.is_like_msvc() {
        // Luau's `extern "C"` functions throw, which `/EHsc` would rule out.
        vec!["/FIgumption_prelude.h", "/fp:precise", "/EHs"]
    } else {
        vec!["-include", "gumption_prelude.h", "-ffp-contract=off", "-fno-math-errno", "-fsigned-char"]
    };
    if compiler.is_like_clang_cl() {
        flags.push("/clang:-ffp-contract=off");
    }
    if env::var("CARGO_CFG_TARGET_ARCH")? == "x86" && !compiler.is_like_msvc() {
        flags.extend(["-msse2", "-mfpmath=sse"]);
    }
    let renames: String = RENAMED.split_whitespace().map(|name| format!(" -D{name}=gumption_{name}")).collect();
    // Optimised in debug builds too, unless the game asks for small code.
    let level = env::var("OPT_LEVEL").ok().filter(|level| level == "s" || level == "z");
    // SAFETY: no other thread has started. The environment is the only way to pass these.
    #[allow(unsafe_code)]
    unsafe {
        env::set_var("LUAU_CXXFLAGS", flags.join(" ") + &renames);
        env::set_var("LUAU_INCLUDE_DIRS", "cpp");
        env::set_var("OPT_LEVEL", level.as_deref().unwrap_or("2"));
    }
    let built = luau0_src::Build::new().build();
    // Under their own names, the linker could take them for those of a game's own Luau.
    let out = std::path::PathBuf::from(env::var("OUT_DIR")?);
    let (before, after) = if env::var("TARGET")?.contains("msvc") { ("", ".lib") } else { ("lib", ".a") };
    for name in LIBRARIES {
        let file = |prefix| format!("{before}{prefix}{name}{after}");
        fs::copy(built.lib_dir().join(file("")), out.join(file("gumption_")))?;
        println!("cargo:rustc-link-lib=static=gumption_{name}");
    }
    fs::remove_dir_all(built.lib_dir())?;
    println!("cargo:rustc-link-search=native={}", out.display());
    // A library without code, for which `cc` links the platform's C++ runtime.
    let stub = out.join("runtime.cpp");
    fs::write(&stub, "int gumption_luau_runtime;")?;
    let mut runtime = cc::Build::new();
    if env::var("TARGET")?.ends_with("windows-gnu") {
        // Windows has no libstdc++ of its own, and a game should need no DLL beside it.
        runtime.cpp_link_stdlib(None);
        println!("cargo:rustc-link-lib=static:-bundle=stdc++");
    }
    runtime.cpp(true).file(stub).emit_rerun_if_env_changed(false).compile("gumption_luauruntime");
    Ok(())
}
