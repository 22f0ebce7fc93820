//! The bytes of a file: a checked envelope around plain data.

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::base::error::{Error, ErrorKind, Result};

const MAGIC: &[u8; 8] = b"GUMPTION";
const HEADER: usize = 24;
const CHECKSUM: usize = 8;

/// One kind of file.
#[derive(Clone, Copy)]
pub struct Format {
    tag: &'static [u8; 4],
    version: u32,
    noun: &'static str,
}

impl Format {
    pub const WORLD: Self = Self { tag: b"WRLD", version: 1, noun: "save" };
    pub const AGENT: Self = Self { tag: b"AGNT", version: 1, noun: "saved agent" };
    pub const RECORDING: Self = Self { tag: b"RCRD", version: 1, noun: "recording" };

    pub fn seal(self, contents: &[u8]) -> Vec<u8> {
        let (version, length) = (self.version.to_le_bytes(), (contents.len() as u64).to_le_bytes());
        let mut bytes = Vec::with_capacity(HEADER + contents.len() + CHECKSUM);
        [&MAGIC[..], self.tag, &version, &length, contents].iter().for_each(|part| bytes.extend_from_slice(part));
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// The contents of a whole, unaltered file of this kind.
    pub fn open(self, bytes: &[u8]) -> Result<&[u8]> {
        let (noun, has) = (self.noun, bytes.len());
        let refuse = |reason: String| Err(Error::new(ErrorKind::Format, reason));
        if bytes.is_empty() {
            return refuse(format!("the {noun} is empty"));
        }
        if !MAGIC.starts_with(&bytes[..has.min(MAGIC.len())]) {
            return refuse(format!("this is not a Gumption {noun}"));
        }
        if has < HEADER {
            return refuse(format!("the {noun} is truncated: it ends within its header"));
        }
        let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, byte| sum << 8 | u64::from(*byte));
        let whole = number(&bytes[16..HEADER]).saturating_add((HEADER + CHECKSUM) as u64);
        if (has as u64) < whole {
            return refuse(format!("the {noun} is truncated: it has {has} of its {whole} bytes"));
        }
        let (checked, checksum) = bytes.split_at(has - CHECKSUM);
        if has as u64 > whole || xxh3_64(checked) != number(checksum) {
            return refuse(format!("the {noun} has been altered or damaged: its checksum does not match"));
        }
        if bytes[8..12] != *self.tag {
            let other =
                [Self::WORLD, Self::AGENT, Self::RECORDING].into_iter().find(|other| bytes[8..12] == *other.tag);
            let other = other.map_or("Gumption file of another kind", |other| other.noun);
            return refuse(format!("this is a {other}, not a {noun}"));
        }
        match number(&bytes[12..16]) {
            version if version > self.version.into() => refuse(format!(
                "the {noun} comes from a newer release: it has format {version}, and this release reads format {}",
                self.version
            )),
            0 => Err(self.damaged("there is no format 0")),
            _ => Ok(&checked[HEADER..]),
        }
    }

    pub fn write(self, contents: &impl Serialize) -> Vec<u8> {
        self.seal(&append(Vec::new(), contents))
    }

    pub fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T> {
        let mut rest = self.open(bytes)?;
        let contents = self.take(&mut rest)?;
        if rest.is_empty() { Ok(contents) } else { Err(self.damaged("it goes on after its end")) }
    }

    /// Reads one item off the front.
    pub fn take<T: DeserializeOwned>(self, bytes: &mut &[u8]) -> Result<T> {
        let (item, rest) = postcard::take_from_bytes(bytes).map_err(|_| self.damaged("its contents cannot be read"))?;
        *bytes = rest;
        Ok(item)
    }

    /// For contents that make no sense although the checksum is right.
    pub fn damaged(self, reason: &str) -> Error {
        Error::new(ErrorKind::Format, format!("the {} is damaged: {reason}", self.noun))
    }
}

pub(crate) fn append(bytes: Vec<u8>, item: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(item, bytes).expect("plain data of known length can always be written to memory")
}
