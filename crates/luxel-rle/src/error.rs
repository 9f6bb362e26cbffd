//! What can go wrong.

/// Why coding failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Error {
    /// The data ends inside a run's code, or before all that was asked for.
    #[error("the run-length coded data ends early")]
    Truncated,
    /// The result does not fit the buffer given.
    #[error("the output buffer is too small")]
    OutputFull,
    /// The data does not divide into the rows asked for.
    #[error("the data does not divide into rows of that length")]
    Rows,
}
