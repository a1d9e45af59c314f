//! Secrets, and the files that hold them.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use data_encoding::HEXLOWER;
use ring::digest::{SHA256, digest};

/// 256 random bits, as text.
pub fn fresh() -> Result<String> {
    Ok(HEXLOWER.encode(&flank_online::random::<32>()?))
}

/// A random number above 0 that JSON carries exactly.
pub fn number() -> Result<u64> {
    Ok((u64::from_le_bytes(flank_online::random()?) >> 11).max(1))
}

/// What stands for a secret in one use of it. Comparing these tells nothing of the secret by the time it takes.
pub fn hash(purpose: &str, secret: &str) -> [u8; 32] {
    let hash = digest(&SHA256, format!("flank {purpose}\n{secret}").as_bytes());
    std::array::from_fn(|place| hash.as_ref()[place])
}

pub fn read(path: &Path) -> Result<String> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let secret = text.trim_start_matches('\u{feff}').trim();
    ensure!(
        (32..=256).contains(&secret.len()) && secret.bytes().all(|byte| byte.is_ascii_graphic()),
        "{} must hold one word of 32 to 256 ASCII characters",
        path.display()
    );
    Ok(secret.into())
}

fn create(path: &Path, secret: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    flank_core::files::write_private_file(path, format!("{secret}\n").as_bytes())
}

/// A new file is for its owner's eyes only.
pub fn read_or_make(path: &Path) -> Result<String> {
    if !path.exists() {
        create(path, &fresh()?).with_context(|| format!("cannot write {}", path.display()))?;
    }
    read(path)
}
