//! Runs the passes of `passes.txt`.

use crate::{
    module,
    template::paragraphs,
    tools::{Outcome, keep, optimize},
};
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

/// The passes whose names start so run on the module, and the others on each function.
const ON_MODULE: &[&str] = &[
    "affine-expand",
    "bufferization-lower",
    "canonicalize",
    "convert-",
    "cse",
    "expand-strided",
    "finalize",
    "inline",
    "lower-affine",
    "memref-expand",
    "one-shot",
    "reconcile",
    "test-compose-subview",
];

/// The lines of the paragraph that has this name.
pub fn section(name: &str) -> Vec<&'static str> {
    let found =
        paragraphs(include_str!("passes.txt")).find(|lines| lines[0] == format!("[{name}]"));
    found.unwrap_or_else(|| panic!("passes.txt has no [{name}]")).split_off(1)
}

/// The lines as `--pass-pipeline` takes them.
pub fn spell(lines: &[String]) -> String {
    let spelled = |pass: &str| match pass.split_once(": ") {
        Some((subject, ops)) => script(subject, ops),
        None if ON_MODULE.iter().any(|start| pass.starts_with(start)) => pass.to_owned(),
        None => format!("func.func({pass})"),
    };
    let passes = lines.iter().flat_map(|line| line.split("; "));
    format!("builtin.module({})", passes.map(spelled).format(","))
}

/// What a pipeline makes of each program.
pub fn transform(programs: &[&str], pipeline: &str) -> Outcome<Vec<String>> {
    let flag = format!("--pass-pipeline={pipeline}");
    let output = optimize(&module::join(programs), &[&flag], 2).map_err(|mut failure| {
        // It would take too long to find the program on which a pass hangs.
        if failure.complaint.contains("SIGKILL") {
            failure.at_fault.extend(0..programs.len());
        }
        failure
    });
    Ok(module::split(&output?))
}

/// The passes that apply some patterns to each function, or transform ops to each `%op` of a kind.
fn script(subject: &str, ops: &str) -> String {
    let name = format!("script_{:x}", xxh3_64(format!("{subject}{ops}").as_bytes()));
    let (subject, body) = match subject {
        "patterns" => {
            let sets =
                ops.split(", ").map(|set| format!("transform.apply_patterns.{set}")).join("\n");
            (
                "ops{[\"func.func\"]}".into(),
                format!("transform.apply_patterns to %op {{\n{sets}\n}} : !op"),
            )
        }
        "linalg" => ("interface{LinalgOp}".into(), ops.to_owned()),
        _ => (format!("ops{{[\"{subject}\"]}}"), ops.to_owned()),
    };
    let text = format!(
        "!op = !transform.any_op
module attributes {{transform.with_named_sequence}} {{
  transform.named_sequence @{name}(%root: !op {{transform.readonly}}) {{
    %all = transform.structured.match {subject} in %root : (!op) -> !op
    transform.foreach %all : !op {{
    ^each(%one: !op):
      transform.sequence %one : !op failures(suppress) {{
      ^attempt(%op: !op):
        {body}
      }}
    }}
    transform.yield
  }}
}}\n"
    );
    format!(
        "transform-preload-library{{transform-library-paths={}}},\
         transform-interpreter{{entry-point={name} disable-expensive-checks}}",
        keep(&format!("scripts/{name}.mlir"), &text).display()
    )
}
