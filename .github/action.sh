#!/usr/bin/env bash
# The body of action.yml. A release's tag gets its archive, and any other ref is built from source.
set -euo pipefail
declare -r home=$RUNNER_TEMP/kubemend

if [[ ! -x $home/bin/kubemend && $KUBEMEND_REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ ]]; then
  case $(uname -s) in
    Darwin) target=$(uname -m | sed s/arm64/aarch64/)-apple-darwin ;;
    *) target=$(uname -m)-unknown-linux-gnu ;;
  esac
  declare -r name=kubemend-${KUBEMEND_REF#v}-$target
  mkdir -p "$home/bin"
  (
    cd "$home"
    curl --silent --show-error --fail --location --retry 3 --remote-name-all \
      "$KUBEMEND_RELEASES/$KUBEMEND_REF/$name.tar.gz" "$KUBEMEND_RELEASES/$KUBEMEND_REF/$name.tar.gz.sha256"
    shasum --algorithm 256 --check --quiet "$name.tar.gz.sha256"
    tar -xzf "$name.tar.gz" -C bin --strip-components 1 "$name/kubemend"
  )
elif [[ ! -x $home/bin/kubemend ]]; then
  rustup toolchain install stable --profile minimal
  cargo +stable install --locked --root "$home" --path "$GITHUB_ACTION_PATH"
fi
echo "$home/bin" >>"$GITHUB_PATH"

declare -a words=(validate)
[[ $KUBEMEND_ARGS == *--format* ]] || words+=(--format github)
if [[ -n ${KUBEMEND_BASE:-} && ${KUBEMEND_NEW_ONLY:-true} == true && $KUBEMEND_ARGS != *--base[\ =]cluster:* ]]; then
  if [[ $KUBEMEND_ARGS != *--base* ]]; then
    # A pull request is checked out as its merge, whose first parent is newer than the base that the event names.
    base=$KUBEMEND_BASE
    read -ra parents <<<"$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"
    [[ ${GITHUB_REF:-} != refs/pull/*/merge || $(git rev-parse HEAD) != "${GITHUB_SHA:-}" || ${#parents[@]} != 2 ]] || base=${parents[0]}
    git cat-file -e "$base^{commit}" 2>/dev/null || git fetch --quiet --no-tags --depth=1 origin "$base"
    words+=(--base "git:$base")
  fi
  [[ $KUBEMEND_ARGS == *--new-only* ]] || words+=(--new-only)
fi
set -o noglob
for word in $KUBEMEND_ARGS; do words+=("$word"); done
words+=(--)
while IFS= read -r path; do [[ -z $path ]] || words+=("$path"); done <<<"$KUBEMEND_PATHS"
exec "$home/bin/kubemend" "${words[@]}"
