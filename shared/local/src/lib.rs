//! The storage traits on a folder and an embedded database.
