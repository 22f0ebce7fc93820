//! The header and the bindings' declarations are made from the Rust source, and must be current.
//! To write them anew: `GUMPTION_GENERATE=1 cargo test -p gumption-c --test generated`.

use std::fs;
use std::path::Path;

fn keep_current(path: &str, generated: &str) {
    if std::env::var_os("GUMPTION_GENERATE").is_some() {
        fs::write(path, generated).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed == generated, "{path} is out of date; run this test with GUMPTION_GENERATE=1");
}

fn declarations(adjust: impl FnOnce(&mut cbindgen::Config)) -> String {
    let mut config = cbindgen::Config {
        language: cbindgen::Language::C,
        documentation_style: cbindgen::DocumentationStyle::C99,
        no_includes: true,
        usize_is_size_t: true,
        line_length: 120,
        tab_width: 4,
        ..Default::default()
    };
    adjust(&mut config);
    let mut text = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate().unwrap().write(&mut text);
    entry_after_value(&String::from_utf8(text).unwrap())
}

/// The two structs refer to each other, and cbindgen puts first the one that needs the other to be complete.
fn entry_after_value(declarations: &str) -> String {
    let mut items: Vec<&str> = declarations.split("\n\n").collect();
    let [entry, value] =
        ["} GumptionEntry;", "} GumptionValue;"].map(|end| items.iter().position(|item| item.ends_with(end)).unwrap());
    items[entry..=value].rotate_left(1);
    items.join("\n\n")
}

#[test]
fn the_header_is_current() {
    let part = |text: &str| Some(text.trim_end().replace("\r\n", "\n"));
    let header = declarations(|config| {
        config.header = part(include_str!("../header/opening.h"));
        config.trailer = part(include_str!("../header/helpers.h"));
        config.include_guard = Some("GUMPTION_H".into());
        config.sys_includes = ["stdbool.h", "stddef.h", "stdint.h", "string.h"].map(String::from).into();
        config.cpp_compat = true;
    });
    keep_current("include/gumption.h", &header);
}

/// LuaJIT has no preprocessor, so each `#define` becomes an `enum`.
#[test]
fn the_luajit_declarations_are_current() {
    let line = |line: &str| match line.strip_prefix("#define ").and_then(|constant| constant.split_once(' ')) {
        Some((name, value)) => format!("enum {{ {name} = {value} }};\n"),
        None => format!("{line}\n"),
    };
    let bare = declarations(|config| config.documentation = false);
    let body: String = bare.lines().filter(|line| !line.is_empty()).map(line).collect();
    let module = format!("-- Generated from crates/gumption-c by its tests: do not edit.\nreturn [[\n{body}]]\n");
    keep_current("../../bindings/love/gumption/declarations.lua", &module);
}

#[test]
fn the_csharp_declarations_are_current() {
    let files = ["src", "src/api"].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut sources: Vec<_> = files.map(|file| file.unwrap().path()).filter(|path| path.is_file()).collect();
    sources.sort();
    let output = Path::new(env!("CARGO_TARGET_TMPDIR")).join("Native.g.cs");
    sources
        .iter()
        .fold(csbindgen::Builder::default(), |builder, source| builder.input_extern_file(source))
        .csharp_namespace("Gumption.Interop")
        .csharp_class_name("Native")
        .csharp_dll_name("gumption_c")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("GUMPTION_"))
        .generate_csharp_file(&output)
        .unwrap();
    let text = fs::read_to_string(output).unwrap().replace("r#type", "type").replace("r#as", "@as");
    let bare = text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with("///"));
    keep_current(
        "../../bindings/csharp/Gumption/Native.g.cs",
        &bare.map(|line| format!("{line}\n")).collect::<String>(),
    );
}

/// csbindgen passes over a function that it cannot read without a word, but then the wrapper could not compile.
#[test]
fn the_csharp_wrapper_calls_every_function() {
    let files = fs::read_dir("../../bindings/csharp/Gumption").unwrap().map(|file| file.unwrap().path());
    let is_written = |path: &std::path::PathBuf| path.is_file() && !path.ends_with("Native.g.cs");
    let wrapper: String = files.filter(is_written).map(|path| fs::read_to_string(path).unwrap()).collect();
    let bare = declarations(|config| config.documentation = false);
    let functions = bare.split([' ', '*', '(']).filter(|word| word.starts_with("gumption_"));
    let unused: Vec<&str> = functions.filter(|name| !wrapper.contains(&format!("{name}("))).collect();
    assert_eq!(unused, ["gumption_set_workers"]);
}
