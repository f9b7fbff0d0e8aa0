/// Why an engine computation gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("interrupted")]
    Interrupted,
    #[error("division by zero")]
    DivisionByZero,
    #[error("monomial overflow")]
    MonomialOverflow,
    #[error("the result would be too large")]
    TooLarge,
    /// The input makes no sense for the operation.
    #[error("{0}")]
    Invalid(String),
    /// The input makes sense, and no algorithm here covers it.
    #[error("not implemented: {0}")]
    Unsupported(String),
}

impl Error {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    pub fn unsupported(what: impl Into<String>) -> Self {
        Self::Unsupported(what.into())
    }
}

pub type Result<T> = std::result::Result<T, Error>;
