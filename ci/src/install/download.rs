//! Fetching a file and checking it against its published SHA-512.

use std::fmt;
use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use sha2::{Digest, Sha512};
use ureq::tls::{RootCerts, TlsConfig};

/// The URL of a file that could not be fetched.
#[derive(Debug)]
pub struct Unreachable(pub String);

impl fmt::Display for Unreachable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "cannot download {}", self.0)
    }
}

/// Fetches `base/name` into a temporary file in `folder`, if `base/SHA512-SUMS.txt` vouches for it.
pub fn verified(base: &str, name: &str, folder: &Path) -> Result<File> {
    let sums_url = format!("{base}/SHA512-SUMS.txt");
    let sums = get(&sums_url)?.read_to_string();
    let sums = sums.with_context(|| Unreachable(sums_url.clone()))?;
    let published = sums
        .lines()
        .filter_map(|line| line.split_once(' '))
        .find(|(_, file)| file.trim().trim_start_matches('*') == name)
        .with_context(|| format!("{sums_url} has no checksum for {name}"))?
        .0;

    let url = format!("{base}/{name}");
    eprintln!("Downloading {url}");
    let body = get(&url)?;
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left")?;
    let progress = ProgressBar::new(body.content_length().unwrap_or(0)).with_style(style);
    let mut file = tempfile::tempfile_in(folder)?;
    io::copy(&mut progress.wrap_read(body.into_reader()), &mut file).context(Unreachable(url))?;
    progress.finish_and_clear();

    file.rewind()?;
    let mut hasher = Sha512::new();
    io::copy(&mut file, &mut hasher)?;
    let actual = format!("{:x}", hasher.finalize());
    ensure!(
        actual.eq_ignore_ascii_case(published),
        "{name} has the wrong checksum, so it was not installed\n  published: {published}\n  received:  {actual}"
    );
    Ok(file)
}

fn get(url: &str) -> Result<ureq::Body> {
    #[allow(
        deprecated,
        reason = "it lacks only post-quantum key exchange, and builds in a fraction of the default's time"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider.into());
    let mut config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .timeout_resolve(Some(Duration::from_secs(15)))
        .timeout_connect(Some(Duration::from_secs(15)));
    if url.starts_with("http://127.0.0.1:") {
        config = config.proxy(None);
    }
    let response = config.build().new_agent().get(url).call();
    Ok(response.context(Unreachable(url.into()))?.into_body())
}
