//! From an agent's source to its component.
