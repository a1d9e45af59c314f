//! Messages as signed text: `v1.KEY.JSON.SIGNATURE`, with Ed25519, and each part in URL-safe base 64.

use anyhow::{Result, anyhow};
use data_encoding::BASE64URL_NOPAD as BASE64;
use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::secret;

/// Something that is signed.
pub trait Message: Serialize + DeserializeOwned {
    /// Signed along with it, so that one kind cannot pass for another.
    const KIND: &str;
}

/// A private key.
pub struct Signer(Ed25519KeyPair);

impl Signer {
    /// The same secret always gives the same key.
    pub fn new(secret: &str) -> Result<Self> {
        Ed25519KeyPair::from_seed_unchecked(&secret::hash("signing", secret))
            .map(Self)
            .map_err(|error| anyhow!("no key can be made ({error})"))
    }

    /// What others know it by.
    pub fn public_key(&self) -> String {
        BASE64.encode(self.0.public_key().as_ref())
    }

    /// The signed text of a message.
    pub fn sign<T: Message>(&self, message: &T) -> String {
        // Plain data cannot fail to be written into memory.
        let json = serde_json::to_vec(message).unwrap_or_default();
        let text = format!("v1.{}.{}", self.public_key(), BASE64.encode(&json));
        let signature = self.0.sign(format!("{} {text}", T::KIND).as_bytes());
        format!("{text}.{}", BASE64.encode(signature.as_ref()))
    }
}

/// The public key that signed some text, and its message. Whether that key is to be trusted is up to the caller.
pub fn open<T: Message>(bytes: &[u8]) -> Option<(String, T)> {
    let decode = |part: &str| BASE64.decode(part.as_bytes()).ok();
    let (text, signature) = str::from_utf8(bytes).ok()?.trim().rsplit_once('.')?;
    let (key, json) = text.strip_prefix("v1.")?.split_once('.')?;
    UnparsedPublicKey::new(&ED25519, decode(key)?)
        .verify(
            format!("{} {text}", T::KIND).as_bytes(),
            &decode(signature)?,
        )
        .ok()?;
    Some((key.into(), serde_json::from_slice(&decode(json)?).ok()?))
}
