//! What `RUST_LOG` asks for.

/// Traces to standard error if `RUST_LOG` is set. For hec's own program and plugin.
#[doc(hidden)]
pub fn trace_from_env() {
    use std::io::stderr;
    if let Ok(filter) = tracing_subscriber::EnvFilter::try_from_default_env() {
        let subscriber = tracing_subscriber::fmt().with_env_filter(filter).with_writer(stderr);
        // It fails only when it was done before.
        _ = subscriber.try_init();
    }
}
