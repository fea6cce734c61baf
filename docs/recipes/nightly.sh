#!/bin/sh
# Pulls, builds, checks, seals, publishes and mails. docs/recipes.md explains the variables.
# Bad news must still reach its readers, so a step that fails only fails the job at the end.
set -u
: "${REPORTS_HOME:?must name the folder that holds content}"
: "${REPORTS_TARGET:?must say where to publish}"
: "${REPORTS_URL:?must be the web address of the target}"
cd "$REPORTS_HOME" || exit 2

status=0

# Notes a command's exit code. It succeeds if the command did its work, even with unreadable input or a missed target.
step() {
  tallybook "$@"
  code=$?
  if [ "$code" -ne 0 ]; then
    echo "tallybook $1 exited with $code" >&2
    [ "$status" -eq 1 ] || status=$code
  fi
  case $code in 0 | 3 | 4) return 0 ;; esac
  status=1
  return 1
}

if [ "${REPORTS_PULL:-yes}" = yes ]; then
  step pull content
fi

link=
if step build content --out site; then
  link=$(tallybook publish site "$REPORTS_TARGET" --base-url "$REPORTS_URL" --keep-days "${REPORTS_KEEP_DAYS:-90}") ||
    status=1
fi
step email content ${link:+--link "$link"}

# This adds a seal when a month has ended or its records have changed, and otherwise nothing.
step seal content --archive archive ${REPORTS_SEAL_KEY:+--key "$REPORTS_SEAL_KEY"} &&
  step publish archive "$REPORTS_TARGET" --base-url "$REPORTS_URL"

step check content
exit "$status"
