#!/usr/bin/env bash
# Usage: carry-site.sh REPOSITORY BASE_URL FOLDER [FLAG]...
# Puts the site into the new FOLDER, publishes the newest releases into it with the flags, and pushes it to the branch `site`.
set -euo pipefail
declare -r repository=$1 base_url=$2 site=$3
shift 3
# Their tags say which releases there are. MicroShift is released with OpenShift, under the same numbers.
declare -r kubernetes=${KUBERNETES_TAGS:-https://github.com/kubernetes/kubernetes}
declare -r openshift=${OPENSHIFT_TAGS:-https://github.com/openshift/microshift}

# The last $3 minor versions, oldest first, among the tags of $1 that match $2.
newest() {
  git ls-remote --tags --refs "$1" | sed -nE "s|.*refs/tags/$2\$|\1|p" | sort -uV | tail -n "$3"
}

branch=$(git ls-remote --heads "$repository" refs/heads/site)
if [[ -n $branch ]]; then
  git clone --quiet --depth 1 --branch site "$repository" "$site"
else
  git init --quiet "$site"
  # A site that was deployed without the branch has addresses in use too.
  status=$(curl --silent --show-error --location --retry 5 --output "$site/SHA256SUMS" --write-out '%{http_code}' "$base_url/SHA256SUMS")
  case $status in
    404) rm "$site/SHA256SUMS" ;;
    200)
      # Pages does not serve this empty file, unless it was told to.
      touch "$site/.nojekyll"
      cut -c67- "$site/SHA256SUMS" | grep -E '^[A-Za-z0-9_+-][A-Za-z0-9._+-]*(/[A-Za-z0-9_+-][A-Za-z0-9._+-]*)*$' |
        while read -r path; do printf 'url = "%s/%s"\noutput = "%s"\n' "$base_url" "$path" "$path"; done |
        (cd "$site" && curl --no-progress-meter --fail --location --retry 5 --create-dirs --parallel --parallel-max 8 --config -)
      (cd "$site" && sha256sum --check --quiet SHA256SUMS)
      ;;
    *)
      echo "$base_url/SHA256SUMS: the server answered $status" >&2
      exit 1
      ;;
  esac
fi

kubernetes_versions=$(newest "$kubernetes" 'v(1\.[0-9]+)\.0' 3)
openshift_versions=$(newest "$openshift" '([0-9]+\.[0-9]+)\.0-[0-9].*' 1)
declare -a flags=(--output "$site" --base-url "$base_url" --layout lean "$@")
for version in ${openshift_versions:?no release of OpenShift was found}; do
  kubemend publish --openshift "$version" "${flags[@]}"
done
for version in ${kubernetes_versions:?no release of Kubernetes was found}; do
  flags+=(--kubernetes "$version" --alias "$version")
done
kubemend publish --alias master "${flags[@]}"

cd "$site"
sha256sum --check --quiet SHA256SUMS
# One commit, or the repository would grow by a site each week.
git add --all --force
commit=$(git -c user.name=kubemend -c user.email=kubemend@localhost commit-tree -m "Publish the site" "$(git write-tree)")
git push --quiet --force "$repository" "$commit:refs/heads/site"
