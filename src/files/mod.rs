//! The library's front door: checks and views of files.

mod checker;
mod normalize;
mod source;

pub use checker::{Checker, Report};
pub use normalize::normalize;
pub use source::Source;
