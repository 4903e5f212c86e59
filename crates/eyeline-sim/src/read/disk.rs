//! Reading files, up to a size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Megabytes. RON takes far longer to read, and far more memory, than a model or a recording.
pub const LARGEST_RON: u64 = 16;
const LARGEST_FILE: u64 = 512;

pub fn check_size(bytes: u64, megabytes: u64) -> io::Result<()> {
    if bytes > megabytes << 20 {
        return Err(io::Error::other(format!("it is beyond the limit of {megabytes} MB")));
    }
    Ok(())
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let is_ron = crate::has_extension(path, "ron");
    let megabytes = if is_ron { LARGEST_RON } else { LARGEST_FILE };
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    check_size(metadata.len(), megabytes)?;
    // A pipe or a device has no length and may never end. Growing by doubling would pass the limit.
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(
        if metadata.is_file() { metadata.len() } else { megabytes << 20 } as usize
    )?;
    let mut file = file.take(megabytes << 20);
    file.read_to_end(&mut bytes)?;
    let more = file.into_inner().read(&mut [0])?;
    check_size((bytes.len() + more) as u64, megabytes).map(|()| bytes)
}
