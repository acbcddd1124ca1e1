//! The one error type of the library.

use std::fmt;

/// What a failed call returns. A call that fails changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The class of an [`Error`], for code that reacts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value is not finite, is out of range, or contradicts another.
    Invalid,
    /// A handle is null, or what it named has been destroyed.
    StaleHandle,
    /// An output buffer has too few elements.
    ShortBuffer,
    /// A size is beyond one of the stated limits.
    TooLarge,
    /// This processor, or this version of the library, cannot do what was asked.
    Unsupported,
}

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error whose message names the bone, part or field at fault.
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Returns an error of the given kind (`Invalid` if none is given) unless the condition holds.
#[doc(hidden)]
#[macro_export]
macro_rules! __ensure {
    ($holds:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::Error::new($crate::ErrorKind::$kind, format!($($message)+)));
        }
    };
    ($holds:expr, $($message:tt)+) => {
        $crate::__ensure!($holds, Invalid, $($message)+)
    };
}
pub use __ensure as ensure;
