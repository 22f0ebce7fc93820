//! What the fuzz targets share.

/// The file with the length and the checksum that its contents need, so that damage reaches the reader behind them.
pub fn resealed(file: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    if let Some(length) = file.len().checked_sub(32) {
        file[16..24].copy_from_slice(&(length as u64).to_le_bytes());
        let (checked, checksum) = file.split_at_mut(24 + length);
        checksum.copy_from_slice(&xxhash_rust::xxh3::xxh3_64(checked).to_le_bytes());
    }
    file
}
