//! The secret that lets a page or an editor in.

use crate::Error;

const SHORTEST: usize = 16;

#[derive(Clone)]
pub(crate) struct AccessToken(String);

impl AccessToken {
    /// The one that the game has chosen, or else a random one.
    pub fn new(chosen: Option<&str>) -> Result<Self, Error> {
        let Some(text) = chosen else { return random_text().map(Self) };
        if text.len() < SHORTEST || !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)) {
            return Err(Error::new(format!("the token must be at least {SHORTEST} letters, digits, `-` or `_`")));
        }
        Ok(Self(text.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Every byte is compared, so that the time taken says nothing of how many were right.
    #[cfg(not(target_family = "wasm"))]
    pub fn admits(&self, given: &str) -> bool {
        let difference = given.bytes().zip(self.0.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
        given.len() == self.0.len() && std::hint::black_box(difference) == 0
    }
}

pub(crate) fn random_text() -> Result<String, Error> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|cause| Error::new(format!("the system gives no random numbers: {cause}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
