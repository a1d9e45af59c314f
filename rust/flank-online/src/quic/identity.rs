//! Keys, and TLS that trusts a pinned key instead of an authority.

use std::sync::Arc;

use quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::{CertificateError, DigitallySignedStruct, DistinguishedName, Error, SignatureScheme};

use crate::{PlayerId, Problem, Reason, runtime};

/// The name in every certificate, and that of the protocol.
pub const NAME: &str = "flank";
/// What comes before an Ed25519 seed in PKCS #8.
const KEY_PREFIX: [u8; 16] = [
    0x30, 0x2e, 2, 1, 0, 0x30, 5, 6, 3, 0x2b, 0x65, 0x70, 4, 0x22, 4, 0x20,
];

/// The first 128 bits of the SHA-256 of a certificate's public key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Fingerprint(pub [u8; 16]);

impl Fingerprint {
    pub(super) fn of(certificate: &CertificateDer) -> Result<Self, Error> {
        let key = ParsedCertificate::try_from(certificate)?.subject_public_key_info();
        let digest = runtime::sha256(&key);
        Ok(Self(std::array::from_fn(|i| digest[i])))
    }

    /// Who has that key. It is positive as a signed number.
    pub fn player(self) -> PlayerId {
        u64::from_le_bytes(std::array::from_fn(|i| self.0[i])) >> 1
    }
}

/// A private key and its self-signed certificate.
pub struct Identity {
    certificate: CertificateDer<'static>,
    key: PrivateKeyDer<'static>,
    /// What the other side sees.
    pub fingerprint: Fingerprint,
}

fn tls_problem(error: impl std::fmt::Display) -> Problem {
    Reason::Network.because(format!("encryption cannot be set up ({error})"))
}

impl Identity {
    /// A new one.
    pub fn random() -> Result<Self, Problem> {
        Self::from_seed(runtime::random()?)
    }

    /// The same seed always gives the same fingerprint.
    pub fn from_seed(seed: [u8; 32]) -> Result<Self, Problem> {
        let key = PrivatePkcs8KeyDer::from([&KEY_PREFIX[..], &seed].concat());
        let pair = rcgen::KeyPair::from_pkcs8_der_and_sign_algo(&key, &rcgen::PKCS_ED25519)
            .map_err(tls_problem)?;
        let signed = rcgen::CertificateParams::new([NAME.into()])
            .and_then(|params| params.self_signed(&pair));
        let certificate = signed.map_err(tls_problem)?.der().clone();
        let fingerprint = Fingerprint::of(&certificate).map_err(tls_problem)?;
        Ok(Self {
            certificate,
            key: key.into(),
            fingerprint,
        })
    }

    pub(super) fn server_config(&self) -> Result<quinn::ServerConfig, Problem> {
        let trust = Trust::new(None);
        let mut tls = rustls::ServerConfig::builder_with_provider(trust.provider.clone())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .and_then(|builder| {
                builder
                    .with_client_cert_verifier(trust)
                    .with_single_cert(vec![self.certificate.clone()], self.key.clone_key())
            })
            .map_err(tls_problem)?;
        tls.alpn_protocols = vec![NAME.into()];
        Ok(quinn::ServerConfig::with_crypto(Arc::new(
            QuicServerConfig::try_from(tls).map_err(tls_problem)?,
        )))
    }

    pub(super) fn client_config(
        &self,
        server: Fingerprint,
    ) -> Result<quinn::ClientConfig, Problem> {
        let trust = Trust::new(Some(server));
        let mut tls = rustls::ClientConfig::builder_with_provider(trust.provider.clone())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .and_then(|builder| {
                builder
                    .dangerous()
                    .with_custom_certificate_verifier(trust)
                    .with_client_auth_cert(vec![self.certificate.clone()], self.key.clone_key())
            })
            .map_err(tls_problem)?;
        tls.alpn_protocols = vec![NAME.into()];
        Ok(quinn::ClientConfig::new(Arc::new(
            QuicClientConfig::try_from(tls).map_err(tls_problem)?,
        )))
    }
}

/// A client trusts one key. A server takes any, and knows the client by it. Both check that the other side holds its key.
#[derive(Debug)]
struct Trust {
    pinned: Option<Fingerprint>,
    provider: Arc<CryptoProvider>,
}

impl Trust {
    #[allow(
        deprecated,
        reason = "it lacks only post-quantum key exchange, and builds in a fraction of the default's time"
    )]
    fn new(pinned: Option<Fingerprint>) -> Arc<Self> {
        Arc::new(Self {
            pinned,
            provider: rustls::crypto::ring::default_provider().into(),
        })
    }
}

macro_rules! signatures {
    () => {
        fn verify_tls12_signature(
            &self,
            _: &[u8],
            _: &CertificateDer,
            _: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer,
            signed: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            verify_tls13_signature(
                message,
                certificate,
                signed,
                &self.provider.signature_verification_algorithms,
            )
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            vec![SignatureScheme::ED25519]
        }
    };
}

impl ServerCertVerifier for Trust {
    signatures!();

    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if Some(Fingerprint::of(certificate)?) == self.pinned {
            Ok(ServerCertVerified::assertion())
        } else {
            Err(CertificateError::UnknownIssuer.into())
        }
    }
}

impl ClientCertVerifier for Trust {
    signatures!();

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        Fingerprint::of(certificate).map(|_| ClientCertVerified::assertion())
    }
}
