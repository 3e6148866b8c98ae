//! Why a command could not reach a verdict.

use std::{
    io,
    path::{Path, PathBuf},
};

/// Bad input, or a fault. It is never a verdict.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or a folder cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// As the caller gave it.
        path: PathBuf,
        /// What the system or the JSON parser said.
        cause: io::Error,
    },
    /// A program does not parse or verify. The text is MLIR's diagnostics.
    #[error("{}", .0.trim_end())]
    Invalid(String),
    /// The input is well formed, but not what the job needs.
    #[error("{0}")]
    Unusable(String),
    /// A bug in hec.
    #[error("{0}")]
    Internal(String),
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Read { path: path.into(), cause }
    }
}
