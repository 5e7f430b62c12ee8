using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Hooks;

namespace ParallelCheckout.SkippedPaths;

/// <summary>
/// The guard's hooks. They need only git and the sh and awk that come with it, so they work once pcheckout is gone.
/// When git drops an entry it keeps the folder's cache tree, whose count then swallows the entry after the folder.
/// That fools <c>diff-index</c> and <c>status</c> too, so the scripts compare plain lists of paths.
/// </summary>
internal static class GuardScripts
{
    public const string ReleaseVariable = "PCHECKOUT_ALLOW_DELETE";

    /// <summary>Raise <see cref="Version"/> with every change to a script.</summary>
    public const string Version = "2";

    public const string VersionLabel = $"{HookRunner.OwnSignature} Version ";

    /// <summary>Refuses a commit that would lack a skipped path, or a neighbour of one.</summary>
    public const string Commit = $$"""
        {{Header}}
        {{Functions}}
        on_purpose="To delete one on purpose, 'git rm --sparse' it and commit with {{ReleaseVariable}}=1 set."

        dropped=$(part index ls-files | paths 'for (path in listed) if (!has["index", path]) print path') || exit 1
        [ -n "$dropped" ] || exit 0

        wrong=$({
            part index ls-files
            part commit ls-tree -r "$(git write-tree)"
            part intended diff-files --name-only --diff-filter=A
        } | paths 'for (path in all)
            if (has["index", path] != has["commit", path] && !has["intended", path]) print path') || exit 1
        if [ -n "$wrong" ]; then
            say "error: git has dropped a path that pcheckout skipped, and this commit would be wrong about these:" \
                "$wrong" "Run 'pcheckout doctor --fix' and commit again." "$on_purpose"
            exit 1
        fi

        # The change that a merge or a pick is bringing in.
        exists() { git rev-parse -q --verify "$1" >/dev/null; }
        base= side=
        if exists MERGE_HEAD; then
            base=$(git merge-base HEAD MERGE_HEAD) side=MERGE_HEAD
        elif exists CHERRY_PICK_HEAD; then
            base=CHERRY_PICK_HEAD^ side=CHERRY_PICK_HEAD
        elif exists REVERT_HEAD; then
            base=REVERT_HEAD side=REVERT_HEAD^
        elif exists REBASE_HEAD && [ -d "$(git rev-parse --git-path rebase-merge)" ]; then
            base=REBASE_HEAD^ side=REBASE_HEAD
        fi

        # A deletion is meant if that change makes it, or if "git mv" has put the content and the mark elsewhere.
        deletions=$({
            part index ls-files -t -s
            part head ls-tree -r HEAD
            part base ls-tree -r "$base"
            part side ls-tree -r "$side"
        } 2>/dev/null | paths '
            for (path in marked) if (!has["head", path] && !has["side", path]) {
                blob = id["index", path]
                newName[blob, ++newNames[blob]] = path
            }
            for (path in listed) if (has["head", path] && !has["index", path] && !has["index", renamedTo[path]]) {
                blob = id["head", path]
                if (id["base", path] == blob && !has["side", path]) release("meant", path, "")
                else oldNames[gone[path] = blob]++
            }
            for (path in gone) {
                blob = gone[path]
                if (oldNames[blob] <= newNames[blob]) release("meant", path, newName[blob, ++used[blob]])
                else release("lost", path, "")
            }') || exit 1
        lost=$(printf '%s\n' "$deletions" | awk -F "$tab" '$1 == "lost" { print $4 }') || exit 1
        if [ -n "$lost" ] && [ "${{ReleaseVariable}}" != 1 ]; then
            say "error: this commit would delete paths that pcheckout skipped. Git drops such names unasked:" \
                "$lost" "To keep them, run 'pcheckout doctor --fix' and commit again." "$on_purpose"
            exit 1
        fi
        printf '%s\n' "$deletions" | awk 'sub(/^[a-z]+\t/, "")' >>"$list"

        """;

    /// <summary>Refuses a stash that lacks a file, before git has cleaned the work tree.</summary>
    public const string Stash = $$"""
        {{Header}}
        [ "$1" = prepared ] || exit 0
        stash=
        while read -r old new ref; do
            [ "$ref" = refs/stash ] && stash=$new
        done
        [ -n "$stash" ] && [ "${{ReleaseVariable}}" != 1 ] || exit 0
        {{Functions}}

        # Packing the refs names the newest stash again, and a stash made elsewhere says nothing of these files.
        [ "$stash" != "$(git rev-parse -q --verify refs/stash)" ] || exit 0
        base=$(git rev-parse -q --verify "$stash^1") && [ "$base" = "$(git rev-parse -q --verify HEAD)" ] || exit 0
        lost=$({
            part index ls-files
            part deleted ls-files --deleted
            part head ls-tree -r --name-only HEAD
            part stash ls-tree -r --name-only "$stash"
        } | paths '
            for (path in listed)
                if (has["head", path] && !has["index", path] && !has["index", renamedTo[path]]) print path
            for (path in all)
                if (has["index", path] && !has["deleted", path] && !has["stash", path]) print path') || exit 1
        [ -n "$lost" ] || exit 0

        # A git that can hold every name has left these out because it was asked to.
        GIT_INDEX_FILE=$list.none git read-tree --dry-run HEAD 2>/dev/null && exit 0
        say "error: git cannot stash beside a path that pcheckout skipped. This stash would lose:" \
            "$lost" "Your changes are still in place. Use 'pcheckout stash', or commit them."
        exit 1

        """;

    private const string Header = $"{VersionLabel}{Version}\n# It goes away with the last skipped path.";

    private const string Functions = $$"""
        list=$(git rev-parse --git-path {{SkipList.RelativePath}}) || exit 1
        [ -f "$list" ] || exit 0
        tab=$(printf '\t')

        # A heading, then what a git command prints: quoted paths, each perhaps after three words and a tab.
        part() {
            echo "$tab$1"
            shift
            git -c core.quotePath=true "$@"
        }

        # Runs awk statements that know the invalid names on the list, and which parts have which paths.
        paths() {
            cat "$list" - | awk -F "$tab" '
                function release(verdict, old, new) { print verdict "\treleased\t" listed[old] "\t" old "\t" new }
                NF == 4 && $2 !~ /-collision$|^occupied$|^link-target$/ { listed[$3] = $2; renamedTo[$3] = $4 }
                NF == 2 && $1 == "" { part = $2; next }
                NF <= 2 && part { has[part, $NF] = 1; all[$NF] = 1 }
                NF == 2 { split($1, words, " "); id[part, $2] = words[3]; if (words[1] == "S") marked[$2] = 1 }
                END { '"$1"' }'
        }

        say() {
            echo "$1"
            printf '%s\n' "$2" | awk '{ print "    " $0 }'
            shift 2
            printf '%s\n' "$@"
        } >&2
        """;
}
