//! Crowds, through the public API.

mod features;
mod invariance;
mod plan;
mod public;
mod random;
mod slants;

#[track_caller]
fn assert_within(value: f64, expected: f64, share: f64) {
    let is_near = (value - expected).abs() <= share * expected;
    assert!(is_near, "{value} is not within {share} of {expected}");
}
