//! WebAssembly has no sockets, so JavaScript carries the requests in and the replies out. They keep their order.

use std::collections::VecDeque;

use super::{PageReply, parse};
use crate::request::{PageRequest, Refusal};
use crate::token::AccessToken;
use crate::{Error, Options};

pub(crate) struct Transport {
    pub url: String,
    pub requests: VecDeque<Vec<u8>>,
    /// JSON, or why the request was refused.
    pub replies: VecDeque<Result<Vec<u8>, String>>,
}

impl Transport {
    pub fn start(options: &Options) -> Result<Self, Error> {
        let url = format!("?token={}", AccessToken::new(options.token.as_deref())?.as_str());
        Ok(Self { url, requests: VecDeque::new(), replies: VecDeque::new() })
    }

    pub fn has_request(&mut self) -> bool {
        !self.requests.is_empty()
    }

    pub fn answer_next(&mut self, answer: impl FnOnce(PageRequest) -> Result<PageReply, Refusal>) {
        let reply = |body: Vec<u8>| answer(parse(&body)?).map_err(|refusal| refusal.0)?.0();
        self.replies.extend(self.requests.pop_front().map(reply));
    }
}
