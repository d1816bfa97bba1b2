//! The use cases, over narrow storage traits.
