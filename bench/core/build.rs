//! Sets `has_data` when `GRIDWAVE_DATA` names the public test data, so that the tests that need it
//! show as ignored without it.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(has_data)");
    println!("cargo::rerun-if-env-changed=GRIDWAVE_DATA");
    if std::env::var_os("GRIDWAVE_DATA").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=has_data");
    }
}
