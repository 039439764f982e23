//! Names the shared library as libmceliece does.

#[path = "../goppa-c/soname.rs"]
mod soname;

fn main() {
    soname::set("libmceliece.so", "libmceliece.so.1");
}
