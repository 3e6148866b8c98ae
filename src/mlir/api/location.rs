//! Source locations.

use super::{Location, spelled};
use crate::ir;
use mlir_sys::MlirLocation;
use std::borrow::Cow;

/// A place in a file. Lines and columns count from one, and columns count bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

pub trait ReadLocation<'a>: Into<Location<'a>> {
    /// The first place in a file that this location mentions.
    fn position(self) -> Option<Position> {
        let location = self.into();
        if location.is_file_line_col_range() {
            Some(Position {
                file: spelled(location.file_line_col_range_filename()).into(),
                line: location.file_line_col_range_start_line(),
                column: location.file_line_col_range_start_column(),
            })
        } else if location.is_name() {
            location.name_child_location().position()
        } else if location.is_call_site() {
            location.call_site_callee().position()
        } else {
            let parts = if location.is_fused() { location.fused_num_locations() } else { 0 };
            (0..parts).find_map(|at| location.fused_location(at).position())
        }
    }

    /// The name of a `loc("name")`.
    fn given_name(self) -> Option<Cow<'a, str>> {
        let location = self.into();
        location.is_name().then(|| spelled(location.name_value()))
    }
}

impl<'a> ReadLocation<'a> for Location<'a> {}

/// `file:line:column`, where there is one.
pub fn place(location: ir::Location) -> Option<String> {
    let Position { file, line, column } = Location::from(location).position()?;
    Some(format!("{file}:{line}:{column}"))
}

impl From<Location<'_>> for ir::Location {
    fn from(location: Location) -> Self {
        ir::Location(location.to_raw().ptr.expose_provenance())
    }
}

/// Only for a location that import made, and while its context lives.
impl From<ir::Location> for Location<'_> {
    fn from(location: ir::Location) -> Self {
        let ptr = std::ptr::with_exposed_provenance(location.0);
        unsafe { Location::from_raw(MlirLocation { ptr }) }
    }
}
