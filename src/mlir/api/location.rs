//! Source locations.

use super::{Identifier, handle};
use crate::ir;
use mlir_sys::*;

handle!(Location(MlirLocation), mlirLocationPrint);

/// A place in a file. Lines and columns count from one, and columns count bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

impl Location {
    /// The first place in a file that this location mentions.
    pub fn position(self) -> Option<Position> {
        unsafe {
            if mlirLocationIsAFileLineColRange(self.0) {
                Some(Position {
                    file: Identifier(mlirLocationFileLineColRangeGetFilename(self.0)).text().into(),
                    line: mlirLocationFileLineColRangeGetStartLine(self.0) as usize,
                    column: mlirLocationFileLineColRangeGetStartColumn(self.0) as usize,
                })
            } else if mlirLocationIsAName(self.0) {
                Location(mlirLocationNameGetChildLoc(self.0)).position()
            } else if mlirLocationIsACallSite(self.0) {
                Location(mlirLocationCallSiteGetCallee(self.0)).position()
            } else if mlirLocationIsAFused(self.0) {
                let mut parts = vec![self.0; mlirLocationFusedGetNumLocations(self.0) as usize];
                mlirLocationFusedGetLocations(self.0, parts.as_mut_ptr());
                parts.into_iter().find_map(|part| Location(part).position())
            } else {
                None
            }
        }
    }

    /// The name of a `loc("name")`.
    pub fn name(self) -> Option<Identifier> {
        unsafe { mlirLocationIsAName(self.0).then(|| Identifier(mlirLocationNameGetName(self.0))) }
    }
}

impl From<Location> for ir::Location {
    fn from(location: Location) -> Self {
        ir::Location(location.0.ptr.expose_provenance())
    }
}

/// Only for a location that import made, and while its context lives.
impl From<ir::Location> for Location {
    fn from(location: ir::Location) -> Self {
        Location(MlirLocation { ptr: std::ptr::with_exposed_provenance(location.0) })
    }
}
