# shellcheck shell=sh disable=SC2154 # setup.sh sets $folder
# The guards are tested with git's common filters, and with releases that lack some of git's options.
debian git-crypt git-lfs

for release in 2.20.1 2.30.2; do
    once "git-$release" from_conda "git=$release"
    link "$folder/bin/git" "bin/git-${release%.*}"
done
