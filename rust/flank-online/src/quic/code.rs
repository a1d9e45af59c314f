//! Join codes: where a server is and which key it has, as text that survives being read aloud.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use data_encoding::{Encoding, Specification};

use super::Fingerprint;
use crate::{Problem, Reason};

/// In base 32: 4 or 6, the address, the port, the fingerprint, and two bytes of their SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JoinCode {
    /// Where the server listens.
    pub address: SocketAddr,
    /// No other key is trusted there.
    pub fingerprint: Fingerprint,
}

fn alphabet() -> Option<Encoding> {
    let mut rules = Specification::new();
    rules.symbols.push_str("0123456789ABCDEFGHJKMNPQRSTVWXYZ");
    rules.translate.from.push_str("OIL");
    rules.translate.to.push_str("011");
    rules.encoding().ok()
}

fn checksum(bytes: &[u8]) -> [u8; 2] {
    let digest = ring::digest::digest(&ring::digest::SHA256, bytes);
    [digest.as_ref()[0], digest.as_ref()[1]]
}

impl fmt::Display for JoinCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = match self.address.ip() {
            IpAddr::V4(ip) => [&[4], &ip.octets()[..]].concat(),
            IpAddr::V6(ip) => [&[6], &ip.octets()[..]].concat(),
        };
        bytes.extend(self.address.port().to_be_bytes());
        bytes.extend(self.fingerprint.0);
        bytes.extend(checksum(&bytes));
        for (place, letter) in alphabet().ok_or(fmt::Error)?.encode(&bytes).char_indices() {
            write!(
                formatter,
                "{}{letter}",
                if place > 0 && place % 5 == 0 { "-" } else { "" }
            )?;
        }
        Ok(())
    }
}

impl FromStr for JoinCode {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let read = || {
            let letters: String = text
                .chars()
                .filter(|letter| letter.is_alphanumeric())
                .take(100)
                .collect();
            let bytes = alphabet()?.decode(letters.to_uppercase().as_bytes()).ok()?;
            let (body, sum) = bytes.split_last_chunk()?;
            let (rest, fingerprint) = body.split_last_chunk().filter(|_| *sum == checksum(body))?;
            let (ip, port) = rest.split_last_chunk()?;
            let ip = match ip {
                [4, ip @ ..] => IpAddr::from(<[u8; 4]>::try_from(ip).ok()?),
                [6, ip @ ..] => IpAddr::from(<[u8; 16]>::try_from(ip).ok()?),
                _ => return None,
            };
            Some(Self {
                address: (ip, u16::from_be_bytes(*port)).into(),
                fingerprint: Fingerprint(*fingerprint),
            })
        };
        read().ok_or_else(|| {
            Reason::Invalid.because("that is no join code, or a part of it is missing or mistyped")
        })
    }
}
