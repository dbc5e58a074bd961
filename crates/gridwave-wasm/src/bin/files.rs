//! The module that reads every format. Few programs need it, so it is fetched on first use.

// Naming an export takes an attribute that counts as unsafe code. No block of code is unsafe.
#![expect(unsafe_code)]

use gridwave_wasm::{port, read_file};

#[unsafe(no_mangle)]
extern "C" fn reserve(words: usize) -> *mut f64 {
    port::reserve(words)
}

#[unsafe(no_mangle)]
extern "C" fn call() -> *const f64 {
    port::answer(read_file)
}

fn main() {}
