//! Decodes a tile layer's data into tile numbers.

use super::model::{Data, TiledLayer};
use crate::level::excerpt;
use crate::level::file::{LevelError, LevelFile};
use crate::level::number::parse_whole;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::errors::FrameDecoderError;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use std::borrow::Cow;
use std::io::Read;

/// The bits of a tile's number that are not flags for flipping and rotating it.
pub const TILE_BITS: u32 = 0x0fff_ffff;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub fn error(file: &LevelFile, layer: &TiledLayer, cause: String) -> LevelError {
    file.error_at(layer.at, format!("layer {:?}: {cause}", layer.name))
}

/// Exactly `width` × `height` tiles, which the caller has found to be an allowed size.
pub fn decode<'a>(
    file: &LevelFile,
    layer: &TiledLayer,
    data: &'a Data,
    (width, height): (u32, u32),
) -> Result<Cow<'a, [u32]>, LevelError> {
    let error = |cause| error(file, layer, cause);
    let count = width as usize * height as usize;
    let tiles = match (data, layer.encoding.as_deref()) {
        (Data::Tiles(tiles), _) => Cow::Borrowed(&tiles[..]),
        (Data::Text { text, .. }, Some("base64")) => {
            unpack(text, layer.compression.as_deref(), count).map_err(error)?.into()
        }
        (Data::Text { text, at }, Some("csv") | None) => {
            let on_line = |(lines_down, cause): (usize, String)| {
                let error = file.error_at(*at, format!("layer {:?}: {cause}", layer.name));
                error.line().map_or(error.clone(), |line| file.error_on(line + lines_down, error.cause()))
            };
            csv(text, width as usize, count).map_err(on_line)?.into()
        }
        (_, Some(other)) => return Err(error(format!("the encoding {} is not csv or base64", excerpt(other)))),
    };
    if tiles.len() != count {
        return Err(error(format!("there are {} tiles for {width} × {height} cells", tiles.len())));
    }
    Ok(tiles)
}

/// An error comes with how many lines into the text it is.
fn csv(text: &str, width: usize, count: usize) -> Result<Vec<u32>, (usize, String)> {
    let mut tiles = Vec::new();
    let (mut ragged, mut rows) = (None, 0);
    for (number, line) in text.lines().map(str::trim).enumerate() {
        let (row, before) = (line.strip_suffix(',').unwrap_or(line).trim_start_matches(','), tiles.len());
        if row.is_empty() {
            continue;
        }
        for field in row.split(',').map(str::trim) {
            tiles.push(parse_whole(field).ok_or_else(|| (number, format!("{} is not a tile number", excerpt(field))))?);
        }
        rows += 1;
        ragged = ragged.or(Some((number, tiles.len() - before)).filter(|&(_, len)| len != width));
    }
    // Line breaks mean nothing in this format, but when the total is wrong they show where.
    match ragged {
        Some((number, len)) if tiles.len() != count && rows > 1 => {
            Err((number, format!("this row has {len} tiles, but the layer is {width} wide")))
        }
        _ => Ok(tiles),
    }
}

fn unpack(text: &str, compression: Option<&str>, count: usize) -> Result<Vec<u32>, String> {
    let letters: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let packed = BASE64.decode(letters).map_err(|error| format!("the data is not base64: {error}"))?;
    // Stopping just past the layer's size is what defuses a decompression bomb.
    let most = 4 * count + 1;
    let inflate = |reader: &mut dyn Read| {
        let mut bytes = Vec::new();
        reader.take(most as u64).read_to_end(&mut bytes).map(|_| Some(bytes)).map_err(|error| error.to_string())
    };
    let bytes = match compression.unwrap_or_default() {
        "" => Ok(Some(packed)),
        "zlib" => inflate(&mut ZlibDecoder::new(&packed[..])),
        "gzip" => inflate(&mut GzDecoder::new(&packed[..])),
        "zstd" => zstandard(&packed, most),
        other => return Err(format!("the compression {} is not zlib, gzip or zstd", excerpt(other))),
    };
    let bytes = bytes.map_err(|error| format!("the compressed data is damaged: {error}"))?;
    let bytes = bytes.filter(|bytes| bytes.len() < most);
    let bytes = bytes.ok_or_else(|| format!("the data holds more than its {count} tiles"))?;
    Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

/// Gives none if there are more than `most` bytes. As a stream, it would fill its whole window before it gave any.
fn zstandard(mut packed: &[u8], most: usize) -> Result<Option<Vec<u8>>, String> {
    let (mut decoder, describe) = (FrameDecoder::new(), |error: FrameDecoderError| error.to_string());
    decoder.init(&mut packed).map_err(describe)?;
    if !decoder.decode_blocks(&mut packed, BlockDecodingStrategy::UptoBytes(most)).map_err(describe)? {
        return Ok(None);
    }
    let bytes = decoder.collect();
    match decoder.get_checksum_from_data() {
        Some(sum) if Some(sum) != decoder.get_calculated_checksum() => Err("its checksum is wrong".into()),
        _ => Ok(bytes),
    }
}
