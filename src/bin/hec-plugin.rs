//! The plugin in the guise of a program, so that `cargo install` copies it. It cannot be run.
#![no_main]

use hec as _;
