use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use gumption::{Agent, Folder, Scripts, World};
use gumption_inspector::{Inspector, Options};
use serde_json::Value as Json;
use tempfile::TempDir;

pub const GUARD: &str = r#"return ai.brain {
  name = "guard",
  memory = { fear = 0, luck = 0 },
  config = { nerve = 5 }, -- how much it takes
  run = ai.utility {
    { name = "flee", when = "fear > config.nerve", weight = 2, run = ai.act("run") },
    {
      name = "stand",
      considerations = { { input = "1" } },
      on_update = function(self) self.luck = host.roll() end,
      run = ai.act("stand"),
    },
  },
}
"#;

pub struct Game {
    pub world: World,
    pub inspector: Inspector,
    pub guard: Agent,
    pub project: TempDir,
}

impl Game {
    pub fn new() -> Self {
        let project = tempfile::tempdir().unwrap();
        std::fs::write(project.path().join("guard.lua"), GUARD).unwrap();
        let (mut world, mut rolls) = (World::new(1), 0);
        world.register("roll", move |_| {
            rolls += 1;
            Ok(rolls.into())
        });
        let guard = world.spawn(&Scripts::new(Folder::new(project.path())).brain("guard.lua").unwrap()).unwrap();
        let inspector = Inspector::start(Options::new().port(0).project(project.path())).unwrap();
        Self { world, inspector, guard, project }
    }

    pub fn host_and_token(&self) -> (String, String) {
        let (host, token) = self.inspector.url().strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        (host.into(), token.into())
    }

    pub fn source(&self) -> String {
        std::fs::read_to_string(self.project.path().join("guard.lua")).unwrap()
    }

    /// One frame of the game's loop. Gives whether it ticked.
    pub fn frame(&mut self) -> bool {
        self.inspector.update(&mut self.world) && self.world.tick(0.1).is_ok()
    }

    /// Sends a request and keeps updating, without ticking, until it is answered.
    pub fn exchange(&mut self, head: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(self.host_and_token().0).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let request = format!("{head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        let client = std::thread::spawn(move || {
            // A server that refuses may hang up before it has read everything.
            let mut response = String::new();
            drop(stream.write_all(request.as_bytes()));
            drop(stream.read_to_string(&mut response));
            response
        });
        while !client.is_finished() {
            let _ = self.inspector.update(&mut self.world);
            std::thread::sleep(Duration::from_millis(1));
        }
        let response = client.join().unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
    }

    pub fn api_head(&self) -> String {
        let (host, token) = self.host_and_token();
        format!("POST /api?token={token} HTTP/1.1\r\nHost: {host}")
    }

    pub fn ask(&mut self, request: Json) -> Result<Json, String> {
        let (status, body) = self.exchange(&self.api_head(), &request.to_string());
        if status == 200 { Ok(serde_json::from_str(&body).unwrap()) } else { Err(body) }
    }
}
