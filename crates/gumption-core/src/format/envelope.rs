//! The bytes of a file: MessagePack with named fields, in a checked envelope.

use std::borrow::Cow;

use rmp_serde::Deserializer;
use rmp_serde::decode::ReadSlice;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::version1;
use crate::base::error::{Error, ErrorKind, Result};

const MAGIC: &[u8; 8] = b"GUMPTION";
const VERSION: u32 = 2;
const HEADER: usize = 24;
const CHECKSUM: usize = 8;
/// Room for the deepest value that memory takes and the records around it. Deeper ones could overflow the stack.
const DEEPEST: usize = 272;

/// One kind of file.
#[derive(Clone, Copy, PartialEq)]
pub struct Format {
    tag: &'static [u8; 4],
    noun: &'static str,
}

impl Format {
    pub const WORLD: Self = Self { tag: b"WRLD", noun: "save" };
    pub const AGENT: Self = Self { tag: b"AGNT", noun: "saved agent" };
    pub const RECORDING: Self = Self { tag: b"RCRD", noun: "recording" };

    pub fn seal(self, contents: &[u8]) -> Vec<u8> {
        let (version, length) = (VERSION.to_le_bytes(), (contents.len() as u64).to_le_bytes());
        let mut bytes = [&MAGIC[..], self.tag, &version, &length, contents, &[0; CHECKSUM]].concat();
        let (checked, checksum) = bytes.split_at_mut(HEADER + contents.len());
        checksum.copy_from_slice(&xxh3_64(checked).to_le_bytes());
        bytes
    }

    /// Takes a whole, unaltered envelope of this kind off the front, and gives its contents in the present version.
    fn open<'a>(self, bytes: &mut &'a [u8]) -> Result<Cow<'a, [u8]>> {
        let (noun, has) = (self.noun, bytes.len());
        let refuse = |reason: String| Err(Error::new(ErrorKind::Format, reason));
        if bytes.is_empty() {
            return refuse(format!("the {noun} is empty"));
        }
        if !MAGIC.starts_with(&bytes[..has.min(MAGIC.len())]) {
            return refuse(format!("this is not a Gumption {noun}"));
        }
        let Some(length) = whole_length(bytes) else {
            return refuse(format!("the {noun} is truncated: it ends after {has} bytes"));
        };
        let (checked, checksum) = bytes[..length].split_at(length - CHECKSUM);
        if xxh3_64(checked) != number(checksum) {
            return refuse(format!("the {noun} has been altered or damaged: its checksum does not match"));
        }
        if checked[8..12] != *self.tag {
            let other = [Self::WORLD, Self::AGENT, Self::RECORDING].into_iter().find(|one| checked[8..12] == *one.tag);
            let other = other.map_or("Gumption file of another kind", |other| other.noun);
            return refuse(format!("this is a {other}, not a {noun}"));
        }
        *bytes = &bytes[length..];
        match number(&checked[12..16]) as u32 {
            0 => Err(self.damaged("there is no format 0")),
            1 => version1::upgrade(self, &checked[HEADER..]).map(Cow::Owned),
            VERSION => Ok(checked[HEADER..].into()),
            newer => refuse(format!(
                "the {noun} comes from a newer release: it has format {newer}, and this release reads format {VERSION}"
            )),
        }
    }

    /// The contents of a run of envelopes, and whether the last was left out because its writer stopped within it.
    pub fn open_all(self, mut bytes: &[u8]) -> Result<(Vec<u8>, bool)> {
        let (length, mut contents) = (bytes.len(), self.open(&mut bytes)?.into_owned());
        // After a power failure the end of a file can be zeros.
        while whole_length(bytes).is_some() && bytes.iter().any(|byte| *byte != 0) {
            let at = length - bytes.len();
            let altered = |_| self.damaged(&format!("it has been altered after its first {at} bytes"));
            contents.extend_from_slice(&self.open(&mut bytes).map_err(altered)?);
        }
        Ok((contents, !bytes.is_empty()))
    }

    pub fn write(self, contents: &impl Serialize) -> Vec<u8> {
        let mut bytes = Vec::new();
        append(&mut bytes, contents);
        self.seal(&bytes)
    }

    pub fn read<T: DeserializeOwned>(self, mut bytes: &[u8]) -> Result<T> {
        let contents = self.open(&mut bytes)?;
        if !bytes.is_empty() {
            return Err(self.damaged("it has been altered, and goes on after its end"));
        }
        self.decode(Deserializer::from_read_ref(&contents))
    }

    /// Takes one item off the front of opened contents.
    pub fn take<T: DeserializeOwned>(self, contents: &mut &[u8]) -> Result<T> {
        self.decode(Deserializer::new(contents))
    }

    fn decode<'a, T: Deserialize<'a>>(self, mut reader: Deserializer<impl ReadSlice<'a>>) -> Result<T> {
        reader.set_max_depth(DEEPEST);
        T::deserialize(&mut reader).map_err(|cause| self.damaged(&format!("{:.200}", cause.to_string())))
    }

    /// For contents that make no sense although the checksum is right.
    pub fn damaged(self, reason: &str) -> Error {
        Error::new(ErrorKind::Format, format!("the {} is damaged: {reason}", self.noun))
    }
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |sum, byte| sum << 8 | u64::from(*byte))
}

/// The length of the first envelope, if all of it is there.
fn whole_length(bytes: &[u8]) -> Option<usize> {
    let length = number(bytes.get(16..HEADER)?).saturating_add((HEADER + CHECKSUM) as u64);
    usize::try_from(length).ok().filter(|length| *length <= bytes.len())
}

pub fn append(bytes: &mut Vec<u8>, item: &impl Serialize) {
    rmp_serde::encode::write_named(bytes, item).expect("plain data can always be written to memory");
}
