//! Sorts the arguments of a driver that knows nothing of hec.

use crate::{
    trace::Choice,
    verdicts::{Details, Flags},
};
use clap::Parser;
use hec::{Error, OnUnknown, Options, Policy};
use std::{ffi::OsString, fs, os::unix::ffi::OsStrExt, path::PathBuf};

/// The flags whose value may be the next argument, of those that are told apart here.
const WITH_VALUE: &[&str] = &[
    "o",
    "load-pass-plugin",
    "load-dialect-plugin",
    "mlir-print-ir-after",
    "mlir-print-ir-before",
    "mlir-print-ir-tree-dir",
    "mlir-elide-elementsattrs-if-larger",
    "mlir-elide-resource-strings-if-larger",
    "mlir-print-elementsattrs-with-hex-if-larger",
    "hec-passes",
    "hec-skip",
    "hec-unknown",
    "hec-lower",
    "hec-timeout",
    "hec-report-dir",
    "hec-known-failures",
];
/// The starts of the flags that change what is printed, where, or in which order.
const PRINTING: &[&str] = &[
    "mlir-print-",
    "mlir-elide-",
    "mlir-pretty-debuginfo",
    "mlir-use-nameloc",
    "mlir-disable-threading",
];

pub struct Sorted {
    /// All but hec's own.
    pub plain: Vec<OsString>,
    /// Those of them that do not bear on printing.
    pub quiet: Vec<OsString>,
    pub options: Options,
    pub policy: Policy,
    pub details: Details,
}

/// The plugin's flags, without their `hec-`.
#[derive(Parser)]
#[command(no_binary_name = true, args_override_self = true, disable_help_flag = true)]
struct Own {
    #[arg(long = "validate")]
    _validate: bool,
    /// Dumps show no steps inside a pass.
    #[arg(long = "blame", require_equals = true)]
    _blame: Option<Option<String>>,
    #[arg(long, value_parser = ["warn", "error", "ignore"])]
    unknown: Option<String>,
    #[arg(long)]
    known_failures: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    details: Details,
}

pub fn sort(arguments: Vec<OsString>) -> Result<Sorted, Error> {
    let [mut own, mut plain, mut quiet, mut plugins] = Default::default();
    let (mut arguments, mut verifies) = (arguments.into_iter().flat_map(expand), false);
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy().into_owned();
        let flag = text.strip_prefix('-').map_or("", |flag| flag.trim_start_matches('-'));
        let name = flag.split('=').next().unwrap_or_default();
        let value = WITH_VALUE.contains(&flag).then(|| arguments.next()).flatten();
        let add = |list: &mut Vec<OsString>, first: &OsString| {
            list.extend([first].into_iter().chain(&value).cloned())
        };
        if flag.starts_with("hec-") {
            let mut short = OsString::from("--");
            short.push(std::ffi::OsStr::from_bytes(
                &argument.as_bytes()[text.len() - flag.len() + "hec-".len()..],
            ));
            add(&mut own, &short);
            continue;
        }
        add(&mut plain, &argument);
        if name != "o" && !PRINTING.iter().any(|start| name.starts_with(start)) {
            add(&mut quiet, &argument);
        }
        if name.starts_with("load-") {
            add(&mut plugins, &argument);
        }
        verifies |= name == "verify-diagnostics";
    }
    let own = Own::try_parse_from(own).map_err(|error| {
        let complaint = error.to_string().replace("'--", "'--hec-");
        Error::Unusable(
            complaint.trim_start_matches("error: ").lines().next().unwrap_or_default().into(),
        )
    })?;
    let (mut options, mut policy) = (own.flags.options(), own.choice.policy());
    (options.explain, options.driver) = (own.details.explain, plugins);
    (policy.known_failures, policy.plugin_flags) = (own.known_failures, true);
    policy.prints_constants = true;
    policy.on_unknown = match own.unknown.as_deref() {
        Some("error") => OnUnknown::Error,
        Some("ignore") => OnUnknown::Ignore,
        None if verifies => OnUnknown::Ignore,
        _ => OnUnknown::Warn,
    };
    Ok(Sorted { plain, quiet, options, policy, details: own.details })
}

/// As LLVM does, takes `@FILE` for the arguments in that file.
fn expand(argument: OsString) -> Vec<OsString> {
    let file = argument.to_str().and_then(|text| text.strip_prefix('@'));
    let words =
        file.and_then(|file| shlex::split(&fs::read_to_string(file).ok()?.replace("\r\n", "\n")));
    words.map_or(vec![argument], |words| words.into_iter().map(OsString::from).collect())
}
