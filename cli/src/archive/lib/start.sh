# shellcheck shell=sh disable=SC2154
# Replaces the shell by the JVM. The checkout's launcher and the archive's both end by sourcing
# this, having set java, main, CLASSPATH (jars only), more (a further entry, or nothing),
# jars (the folder of this project's jars) and support (this folder).

terminal=false
[ ! -t 2 ] || terminal=true
case ${CRYPTEN_JAVA_OPTS-} in
  *-XX:+Use*GC*) collector= ;;
  *-Xmx*[0-9][kKmM]*) collector=-XX:+UseParallelGC ;;
  *) collector='-XX:+UseParallelGC -Xmn256m' ;;
esac
pages=
! grep -qsF '[madvise]' /sys/kernel/mm/transparent_hugepage/enabled || pages=-XX:+UseTransparentHugePages

# Heaps of 24 to 30 GB cover the address at which NVIDIA's driver maps. Above it, each use of a
# compressed pointer costs a little more. Local members read the variable too.
case " $* " in
  *' --device'[\ =]opencl*) export CRYPTEN_JAVA_OPTS="-XX:HeapBaseMinAddress=32g ${CRYPTEN_JAVA_OPTS-}" ;;
esac

# shellcheck source=cli/src/archive/lib/class-archive.sh
. "$support/class-archive.sh"
CLASSPATH=$CLASSPATH${more:+:$more}

# The JVM warns about the Vector API, and has no switch against that. The filter runs aside, behind
# a named pipe, so that the JVM takes over this process and gets its signals.
drop_incubator_warning() {
  while IFS= read -r line; do
    case $line in
      'WARNING: Using incubator modules'*) exec cat ;;
      *) printf '%s\n' "$line" ;;
    esac
  done
}
if pipes=$(mktemp -d 2>/dev/null); then
  if mkfifo "$pipes/errors" 2>/dev/null; then
    (drop_incubator_warning <"$pipes/errors" >&2 &)
    exec 2>"$pipes/errors"
  fi
  rm -rf "$pipes"
fi

set -f
# shellcheck disable=SC2086
exec "$java" "@$support/jvm.options" -Dcrypten.terminal=$terminal \
  ${archive:+"-XX:SharedArchiveFile=$archive" "-Dcrypten.classes=$archive"} \
  $collector $pages ${CRYPTEN_JAVA_OPTS-} "$main" "$@"
