#!/bin/sh
# The steps of `make install` and `make uninstall`, which run this from the top of the clone:
#
#   check        refuse a prefix that cannot work, before anything is fetched or built
#   library      compile libpqfpga, and install it with its headers and its pkg-config file; and the
#                OpenSSL provider, if there are headers for it
#   remove       take all of that away again, and the simulators
#
# It reads CC, CFLAGS, LDFLAGS and INSTALL_PREFIX, _DESTDIR, _OPENSSL and _TOOLS from the
# environment. It is not in Python, so that a board needs only make and a C compiler.
set -eu

soname=libpqfpga.so.0 # raise it when a program built against the last release would break
headers='host/lib/libpqfpga.h host/lib/pqfpga_pqclean.h
  host/c/pqfpga_interface.h host/c/pqfpga_options.h host/c/pqfpga_outcomes.h'
prefix=$INSTALL_PREFIX
root=${INSTALL_DESTDIR-}$prefix

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 1
}

# pkg-config escapes other characters, which `$(pkg-config ...)` does not undo, and the linker splits
# a run path at a comma or a colon. DESTDIR is in no installed file, so it may be anything.
check_prefix() {
  case $prefix in
  /*) ;;
  *) fail "PREFIX must be an absolute path, and \"$prefix\" is not" ;;
  esac
  if [ "$(printf %s "$prefix" | LC_ALL=C tr -d 'A-Za-z0-9/._+@=-' | wc -c)" -ne 0 ]; then
    fail "pkg-config cannot pass on the PREFIX \"$prefix\": use only ASCII letters, digits and /._+@=-"
  fi
}

# Of the OpenSSL in that folder, or with none of the compiler's own.
has_recent_headers() {
  [ -z "$1" ] || [ -f "$1/include/openssl/opensslv.h" ] || return 1
  printf '#include <openssl/opensslv.h>\n#if !OPENSSL_VERSION_PREREQ(3, 5)\n#error\n#endif\n' |
    $CC ${1:+"-I$1/include"} $CFLAGS -E -x c - >/dev/null 2>&1
}

# The provider links to nothing of OpenSSL, so any recent headers will do, whichever one loads it.
find_openssl() {
  openssl=${INSTALL_OPENSSL-}
  if [ -n "$openssl" ]; then
    has_recent_headers "$openssl" ||
      fail "OPENSSL=$openssl has no include/openssl of OpenSSL 3.5 or later"
  elif ! has_recent_headers ""; then
    openssl=${INSTALL_TOOLS-.tools/bin}/..
    has_recent_headers "$openssl"
  fi
}

# It stays loaded, since it writes its counts at exit.
compile_provider() {
  echo "Compiling the OpenSSL provider"
  $CC @host/lib/compile.flags -Ihost/c -Ihost/lib ${openssl:+"-I$openssl/include"} $CFLAGS \
    "-DPQFPGA_VERSION=\"$version\"" -shared -Wl,-z,nodelete,-rpath,"$prefix/lib" $LDFLAGS \
    host/openssl/*.c host/c/pqfpga_shake.c host/c/pqfpga_secrets.c "$work/$soname" \
    -o "$work/pqfpga.so"
}

install_library() {
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  trap 'exit 130' HUP INT TERM
  $CC --version >/dev/null 2>&1 || fail "cannot run the C compiler \"$CC\"; name one with CC=..."
  version=$(sed -n 's/^version = "\(.*\)"$/\1/p' pyproject.toml)
  has_provider=yes
  find_openssl || has_provider=no
  echo "Compiling libpqfpga with $CC"
  # libm is for the simulators. With it loaded, their run path into the clone is never searched.
  $CC @host/lib/compile.flags -Ihost/c -Ihost/lib $CFLAGS -shared -Wl,-soname,$soname $LDFLAGS \
    host/c/*.c host/lib/*.c host/lib/*/*.c -ldl -Wl,--no-as-needed -lm -o "$work/$soname"
  [ $has_provider = no ] || compile_provider
  cat >"$work/pqfpga.pc" <<END
prefix=$prefix
libdir=\${prefix}/lib
includedir=\${prefix}/include

Name: pqfpga
Description: Post-quantum signatures on the pqfpga accelerator, or on a simulation of it
Version: $version
Cflags: -I\${includedir}
Libs: -L\${libdir} -Wl,-rpath,\${libdir} -lpqfpga
END
  umask 022
  mkdir -p -- "$root/include" "$root/lib/pkgconfig"
  # `install` makes a new file, so a program that is running keeps the old one.
  install -m 755 -- "$work/$soname" "$root/lib"
  ln -sf -- $soname "$root/lib/libpqfpga.so"
  install -m 644 -- $headers "$root/include"
  install -m 644 -- "$work/pqfpga.pc" "$root/lib/pkgconfig"
  if [ $has_provider = yes ]; then
    mkdir -p -- "$root/lib/ossl-modules"
    install -m 755 -- "$work/pqfpga.so" "$root/lib/ossl-modules"
  else
    echo "note: the OpenSSL provider is left out, since $CC finds no headers of OpenSSL 3.5 or" \
      "later; OPENSSL=DIR names one (docs/openssl.md)"
  fi
}

remove() {
  for header in $headers; do
    rm -f -- "$root/include/${header##*/}"
  done
  rm -f -- "$root/lib/$soname" "$root/lib/libpqfpga.so" "$root/lib/pkgconfig/pqfpga.pc"
  rm -f -- "$root/lib/ossl-modules/pqfpga.so"
  # By name, since the folder may be more than that: a clone in ~/lib, say.
  simulators=$root/lib/pqfpga
  if [ -f "$simulators/csim.index" ]; then
    rm -f -- "$simulators/build" "$simulators"/csim*.index "$simulators"/csim-*.so
    rmdir --ignore-fail-on-non-empty -- "$simulators"
  fi
}

check_prefix
case $1 in
check) ;;
library) install_library ;;
remove) remove ;;
*) fail "unknown step $1" ;;
esac
