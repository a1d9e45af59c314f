//! HTTP requests. They block, so they are for threads of their own.

use std::net::IpAddr;
use std::time::Duration;

use ureq::Agent;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};

use crate::{Problem, Reason};

/// The most bytes that are read of an answer.
const ANSWER_BYTES: u64 = 1 << 20;

/// A web server that is posted to. It keeps its connection between requests.
pub struct Site {
    url: String,
    agent: Agent,
}

impl Site {
    /// Checks the URL, and connects to nothing yet.
    pub fn new(url: &str) -> Result<Self, Problem> {
        let uri = url.parse::<Uri>().ok();
        let host = uri
            .as_ref()
            .filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")))
            .and_then(Uri::host)
            .filter(|host| !host.is_empty())
            .ok_or_else(|| {
                Reason::Invalid.because(format!(
                    "{url:?} is not a URL that starts with http:// or https://"
                ))
            })?;
        #[allow(
            deprecated,
            reason = "it lacks only post-quantum key exchange, and QUIC has it compiled already"
        )]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider.into());
        // A redirect would turn a POST into a GET, whose success would pass for a delivery.
        let mut config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .max_idle_age(Duration::from_secs(4))
            .max_redirects(0);
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        if host == "localhost" || address.is_ok_and(|address| address.is_loopback()) {
            config = config.proxy(None);
        }
        Ok(Self {
            url: url.into(),
            agent: config.build().new_agent(),
        })
    }

    /// Posts to its URL with `path` added. Returns the answer's status and body.
    pub fn post(
        &self,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
        patience: Duration,
    ) -> Result<(u16, Vec<u8>), Problem> {
        let request = self.agent.post(format!("{}{path}", self.url));
        let request = headers.iter().fold(request, |request, (name, value)| {
            request.header(*name, *value)
        });
        let request = request.config().timeout_global(Some(patience)).build();
        let mut answer = request.send(body).map_err(|error| {
            Reason::Unreachable.because(format!("{} did not answer ({error})", self.url))
        })?;
        let body = answer
            .body_mut()
            .with_config()
            .limit(ANSWER_BYTES)
            .read_to_vec();
        Ok((answer.status().as_u16(), body.unwrap_or_default()))
    }
}
