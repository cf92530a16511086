//! A new agent's first files.
