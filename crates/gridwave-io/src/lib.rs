//! Map files and pictures for gridwave's command line and Python package.
//!
//! This crate is internal: its API may change in any release.
