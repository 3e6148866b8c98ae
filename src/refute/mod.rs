//! The search for counterexamples. It knows no dialect, and never says "equivalent".
