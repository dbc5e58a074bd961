//! A wavefront engine for grids.
