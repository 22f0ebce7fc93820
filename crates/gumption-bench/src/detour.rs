//! Builds and talks to the program in `detour.cpp`, which needs a C++ compiler and Debian's `librecast-dev` or its equal.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use crate::text;

pub struct Detour {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    _folder: tempfile::TempDir,
}

impl Detour {
    pub fn start() -> Result<Self, String> {
        let folder = tempfile::tempdir().map_err(text)?;
        let (source, program) = (folder.path().join("detour.cpp"), folder.path().join("detour"));
        std::fs::write(&source, include_str!("detour.cpp")).map_err(text)?;
        let flags = ["-O3", "-I/usr/include/recastnavigation", "-lRecast", "-lDetour", "-lDetourCrowd", "-o"];
        if !Command::new("c++").arg(source).args(flags).arg(&program).status().map_err(text)?.success() {
            return Err("the peer does not build; install librecast-dev".into());
        }
        let mut process = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(text)?;
        let (input, output) = process.stdin.take().zip(process.stdout.take()).ok_or("the peer has no pipes")?;
        Ok(Self { process, input, output: BufReader::new(output), _folder: folder })
    }

    pub fn ask(&mut self, command: &str, lists: &[&[f32]]) -> Result<Vec<f32>, String> {
        let numbers =
            |list: &&[f32]| list.iter().fold(format!(" {}", list.len()), |all, number| all + &format!(" {number}"));
        let (line, mut answer) =
            (format!("{command}{}\n", String::from_iter(lists.iter().map(numbers))), String::new());
        self.input.write_all(line.as_bytes()).map_err(text)?;
        if self.output.read_line(&mut answer).map_err(text)? == 0 {
            return Err(format!("Detour failed at `{command}`"));
        }
        answer.split_whitespace().map(|number| number.parse().map_err(text)).collect()
    }
}

impl Drop for Detour {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
