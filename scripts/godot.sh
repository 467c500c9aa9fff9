# Sourced by backends.sh. Debian 12 has no Godot 4, so it comes from Debian's unstable suite, with
# the libraries and drivers that it needs, in a folder of its own. The system's packages stay as they are.

GODOT_PACKAGES="godot mesa-vulkan-drivers libvulkan1 libgl1 libgl1-mesa-dri libglx-mesa0 libxcursor1
    libxinerama1 libxi6 libxrandr2 libxkbcommon0"

# Unpacks Debian unstable's packages, and all that they depend on, into FOLDER/tree.
unpack_from_unstable() (
    local folder="$1" mirror package
    shift
    # shellcheck disable=SC2016  # apt fills in the field.
    mirror="$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)"
    [ -n "$mirror" ] || { echo "Run apt-get update, then this again." >&2; exit 1; }
    mkdir -p "$folder"/apt/{lists/partial,archives/partial,empty} "$folder/tree"
    cd "$folder/apt"
    touch status
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >sources.list
    cat >apt.conf <<END
Dir::Etc::sourcelist "$PWD/sources.list";
Dir::Etc::sourceparts "$PWD/empty";
Dir::State::lists "$PWD/lists";
Dir::State::status "$PWD/status";
Dir::State::extended_states "$PWD/extended_states";
Dir::Cache "$PWD";
APT::Sandbox::User "$(id -un)";
END
    apt-get -c apt.conf -qq update
    apt-get -c apt.conf -qq install --yes --download-only --no-install-recommends "$@"
    for package in archives/*.deb; do dpkg-deb --extract "$package" ../tree; done
    rm -rf "$folder/apt"
)

# wgtoon looks for FOLDER/bin/godot.
install_godot() {
    # shellcheck disable=SC2086  # One word per package.
    unpack_from_unstable "$1" $GODOT_PACKAGES
    mkdir "$1/bin"
    cat >"$1/bin/godot" <<'END'
#!/bin/sh
# Starts Godot with the C library and the software drivers that were unpacked beside it.
tree="$(dirname "$(readlink -f "$0")")/../tree"
libraries="$tree/usr/lib/x86_64-linux-gnu"
export VK_ICD_FILENAMES="$(echo "$tree"/usr/share/vulkan/icd.d/lvp_icd*.json)"
export LIBGL_DRIVERS_PATH="$libraries/dri"
# Two versions of Mesa resize a shared cache's index under each other, which crashes the one running.
export MESA_SHADER_CACHE_DIR="$tree/../shader-cache"
exec "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries:$libraries/pulseaudio" \
    "$tree/usr/bin/godot" "$@"
END
    chmod +x "$1/bin/godot"
}
