//! Names the shared library.

mod soname;

fn main() {
    soname::set("libgoppa_c.so", "libgoppa.so.1");
}
