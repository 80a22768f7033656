# shellcheck shell=sh disable=SC2154
# Sets archive to a file for class-data sharing, made now if need be, or to nothing. Sourced by start.sh.
# The file is code, so it lies beside the jars: only those who could change them can change it.

# Of the user's flags, these decide whether pointers are compressed, and so which archive fits.
heap=
sharing=true
set -f
for flag in ${CRYPTEN_JAVA_OPTS-}; do
  case $flag in
    -Xmx* | -XX:MaxHeapSize=* | -XX:MaxRAM* | -XX:?UseCompressedOops | -XX:+UseZGC) heap="$heap $flag" ;;
    -Xshare:* | -XX:SharedArchiveFile=*) sharing=false ;;
  esac
done
set +f

# The JVM itself says whether an archive fits its build, its pointers and the jars.
find_archive() {
  for archive in "$stem.jsa" "$stem-wide.jsa"; do
    # shellcheck disable=SC2086
    if [ -f "$archive" ] && "$java" "@$support/jvm.options" $heap -Xshare:on "-XX:SharedArchiveFile=$archive" \
      -XX:+PrintSharedArchiveAndExit </dev/null >/dev/null 2>&1; then
      return
    fi
  done
  archive=
}

make_archive() {
  [ ! -t 2 ] || echo 'crypten: preparing for quick starts, this once' >&2
  for old in "$of_jvm"-*; do
    case $old in "$stem".* | "$stem"-wide.jsa) ;; *) rm -f "$old" ;; esac
  done
  # shellcheck disable=SC2086
  "$java" "@$support/jvm.options" $heap io.crypten4j.cli.internal.startup.ClassArchive "$stem" </dev/null >/dev/null 2>&1 || :
}

archive=
if $sharing; then
  # The JVM would not notice other content in a jar of the same size and time.
  of_jvm=$jars/classes-$("$java" -Xinternalversion 2>/dev/null | cksum | cut -d ' ' -f 1)
  stem=$of_jvm-$(cat "$jars"/crypten*.jar | cksum | cut -d ' ' -f 1)
  find_archive
  if [ -z "$archive" ] && [ -w "$jars" ] && [ ! -e "$stem.failed" ]; then
    make_archive
    find_archive
  fi
fi
