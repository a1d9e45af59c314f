//! HTTP requests. They block, so they are for threads of their own.

use std::net::IpAddr;
use std::time::Duration;

use ureq::Agent;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};

use crate::problem::ensure;
use crate::{Problem, Reason};

/// The most bytes that are read of an answer.
const ANSWER_BYTES: u64 = 1 << 20;

/// A web server that is posted to. It keeps its connection between requests.
pub struct Site {
    url: String,
    /// What messages call it, since the rest of a URL can hold a key.
    host: String,
    /// Whether requests travel to another machine unencrypted.
    is_exposed: bool,
    agent: Agent,
}

impl Site {
    /// Checks the URL, and connects to nothing yet. A password or a query, which is where keys go, must not be [exposed](Self::ensure_private).
    pub fn new(url: &str) -> Result<Self, Problem> {
        let malformed =
            || Reason::Invalid.because("the URL must be valid, and start with http:// or https://");
        let uri: Uri = url.parse().map_err(|_| malformed())?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) =
            (uri.scheme_str(), uri.authority())
        else {
            return Err(malformed());
        };
        let host = authority.host();
        ensure(!host.is_empty(), malformed())?;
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
        let is_loopback = host.eq_ignore_ascii_case("localhost")
            || address.is_ok_and(|address| address.is_loopback());
        if is_loopback {
            config = config.proxy(None);
        }
        let site = Self {
            url: url.into(),
            host: host.into(),
            is_exposed: scheme == "http" && !is_loopback,
            agent: config.build().new_agent(),
        };
        if uri.query().is_some() || authority.as_str().contains('@') {
            site.ensure_private("the password or the query of the URL")?;
        }
        Ok(site)
    }

    /// Fails unless a secret is safe in its requests: they are encrypted, or stay on this machine.
    pub fn ensure_private(&self, secret: &str) -> Result<(), Problem> {
        let host = &self.host;
        ensure(
            !self.is_exposed,
            Reason::Invalid.because(format!(
                "{secret} would travel to {host} unencrypted: use https://, or a tunnel that starts on localhost"
            )),
        )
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
            Reason::Unreachable.because(format!("{} did not answer ({error})", self.host))
        })?;
        let body = answer
            .body_mut()
            .with_config()
            .limit(ANSWER_BYTES)
            .read_to_vec();
        Ok((answer.status().as_u16(), body.unwrap_or_default()))
    }
}
