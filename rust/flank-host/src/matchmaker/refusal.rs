//! Why a request was not carried out.

/// An HTTP status, a word for programs, and a sentence for people.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// From 400 up.
    pub status: u16,
    /// Such as `expired`.
    pub error: &'static str,
    /// In lower case, with no full stop.
    pub message: String,
}

impl Refusal {
    pub(super) fn new(status: u16, error: &'static str, message: impl Into<String>) -> Self {
        Self {
            status,
            error,
            message: message.into(),
        }
    }

    pub(super) fn invalid(message: impl Into<String>) -> Self {
        Self::new(400, "invalid", message)
    }

    pub(super) fn full(what: &str) -> Self {
        Self::new(
            503,
            "full",
            format!("the matchmaker has no room for more {what}"),
        )
    }

    /// The cause is for the operator alone.
    pub(super) fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!("a request failed ({cause})");
        Self::new(
            500,
            "internal",
            "the matchmaker could not do that, and its log says why",
        )
    }
}

impl From<rusqlite::Error> for Refusal {
    fn from(error: rusqlite::Error) -> Self {
        Self::internal(format!("the database: {error}"))
    }
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        Self::internal(error)
    }
}
