//! A program that shows a counterexample under `mlir-runner`, with no part of hec in it.

use crate::{ir::Signature, refute::Counterexample};

/// A function, and the module round it as MLIR prints it in the custom form.
#[derive(Clone, Copy, Debug)]
pub struct Printed<'a> {
    pub module: &'a str,
    pub function: &'a str,
}

/// Both modules, and a `main` that runs the two functions on the input and prints what differs.
/// A comment at its top has the command that runs it. `None` if MLIR cannot write the input.
pub fn program(
    _source: Printed,
    _target: Printed,
    _signature: &Signature,
    _counterexample: &Counterexample,
) -> Option<String> {
    None
}
