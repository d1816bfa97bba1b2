//! HTTP routes and wire types over the use cases.
