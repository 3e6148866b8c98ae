//! The library's front door: checks and views of files.

mod checker;
mod driver;
mod normalize;
mod source;

pub use checker::{Checker, Report};
pub use driver::{default_driver, try_lowering, with_lowering};
pub use normalize::normalize;
pub use source::{Source, decoded, too_deep};
