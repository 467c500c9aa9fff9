# Sourced by test-bevy, after setup.sh. Bevy 0.20 needs Rust 1.97, and the web needs Rust's library
# for wasm. Debian's unstable suite has both, and they go into a folder of their own.

source "$ROOT/scripts/godot.sh"

install_unstable_rust() {
    unpack_from_unstable "$1" rustc cargo rust-clippy rustfmt libstd-rust-dev-wasm32 lld
    system_packages patchelf
    local tree="$1/tree" program
    local libraries="$tree/usr/lib/x86_64-linux-gnu"
    mkdir "$1/bin"
    # They need a newer C library than the system's, so they are pointed at the one beside them.
    for program in "$tree"/usr/bin/{rustc,cargo,clippy-driver,cargo-clippy,cargo-fmt,rustfmt,rustdoc} \
        "$tree"/usr/lib/llvm-*/bin/lld; do
        patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" \
            --force-rpath --set-rpath "$libraries:$tree/usr/lib" "$program"
        ln -s "$program" "$1/bin/"
    done
    patchelf --force-rpath --set-rpath "$libraries" "$libraries"/libLLVM.so.*
    ln -s lld "$1/bin/rust-lld"
    ln -s lld "$1/bin/ld"
}
