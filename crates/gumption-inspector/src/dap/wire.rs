//! The protocol's framing: a `Content-Length` header, an empty line, and JSON.

use std::io::{self, BufRead, Read, Write};
use std::sync::Mutex;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::lock;

const LARGEST_HEADER: u64 = 4 << 10;
const LARGEST_BODY: usize = 16 << 20;

/// The body of a response, or why the request failed.
pub(super) type Response<T = Value> = Result<T, String>;

#[derive(Clone, Deserialize)]
pub(super) struct EditorRequest {
    pub seq: i64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

impl EditorRequest {
    pub fn arguments<T: DeserializeOwned>(&self) -> Response<T> {
        let arguments = if self.arguments.is_null() { &json!({}) } else { &self.arguments };
        T::deserialize(arguments).map_err(|cause| format!("the arguments of `{}` are wrong: {cause}", self.command))
    }
}

/// The next message's body, or `None` at the end of the input. After an error no later message can be found.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let refuse = |why: &str| io::Error::new(io::ErrorKind::InvalidData, format!("not a debug protocol message: {why}"));
    let (mut header, mut length) = (input.by_ref().take(LARGEST_HEADER), None);
    loop {
        let mut line = Vec::new();
        if header.read_until(b'\n', &mut line)? == 0 && header.limit() == LARGEST_HEADER {
            return Ok(None);
        }
        match String::from_utf8_lossy(&line).strip_suffix('\n').ok_or_else(|| refuse("its header does not end"))?.trim()
        {
            "" => break,
            field => match field.split_once(':').ok_or_else(|| refuse("it does not begin with `Content-Length:`"))? {
                (name, value) if name.eq_ignore_ascii_case("content-length") => length = value.trim().parse().ok(),
                _ => {}
            },
        }
    }
    let length = length.filter(|length| *length <= LARGEST_BODY);
    let length = length.ok_or_else(|| refuse(&format!("it needs a `Content-Length` of at most {LARGEST_BODY}")))?;
    let mut body = Vec::new();
    input.take(length as u64).read_to_end(&mut body)?;
    if body.len() < length { Err(refuse("it is cut short")) } else { Ok(Some(body)) }
}

pub(super) fn write(output: &mut dyn Write, message: &Value) -> io::Result<()> {
    let body = message.to_string();
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}

/// The way to the editor, and the number of the last message sent. A failed write closes it for good.
pub(super) struct EditorOutput(Mutex<(Option<Box<dyn Write + Send>>, i64)>);

impl EditorOutput {
    pub fn new(output: impl Write + Send + 'static) -> Self {
        Self(Mutex::new((Some(Box::new(output)), 0)))
    }

    pub fn is_open(&self) -> bool {
        lock(&self.0).0.is_some()
    }

    pub fn close(&self) {
        lock(&self.0).0 = None;
    }

    /// Numbers and sends a JSON object.
    pub fn send(&self, mut message: Value) {
        let (output, seq) = &mut *lock(&self.0);
        *seq += 1;
        message["seq"] = json!(seq);
        output.take_if(|output| write(output, &message).is_err());
    }

    pub fn respond(&self, request: &EditorRequest, answer: Response) {
        let mut response = json!({ "type": "response", "request_seq": request.seq, "command": request.command, "success": answer.is_ok() });
        response["body"] = answer.unwrap_or_else(|why| {
            response["message"] = json!(why);
            json!({})
        });
        self.send(response);
    }

    pub fn event(&self, name: &str, body: Value) {
        self.send(json!({ "type": "event", "event": name, "body": body }));
    }

    /// A line for the editor's debug console. The category is `stdout`, `stderr` or `console`.
    pub fn print(&self, category: &str, line: impl std::fmt::Display) {
        self.event("output", json!({ "category": category, "output": format!("{line}\n") }));
    }
}
