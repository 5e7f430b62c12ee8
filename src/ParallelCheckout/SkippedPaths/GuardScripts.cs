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
        {{Prelude}}
        dropped=$(part index ls-files | paths 'if (!has["index", path] && path in listed) print path')
        [ -n "$dropped" ] || exit 0

        trees() {
            part index ls-files
            part head ls-tree -r --name-only HEAD 2>/dev/null
            part commit ls-tree -r --name-only "$(git write-tree)"
            part intended diff-files --name-only --diff-filter=A
        }
        lost=$(trees | paths 'if (path in listed && has["head", path] && !has["index", path]) print path')
        wrong=$(trees | paths 'if (has["index", path] != has["commit", path] && !has["intended", path]) print path')
        if [ -n "$wrong" ]; then
            say "error: git has dropped a path that pcheckout skipped, and this commit would be wrong about these:" \
                "$wrong" "Run 'pcheckout doctor --fix' and commit again." \
                "To delete a skipped path on purpose, then use 'git rm --cached --sparse' and {{ReleaseVariable}}=1."
        elif [ -z "$lost" ]; then
            exit 0
        elif [ "${{ReleaseVariable}}" = 1 ]; then
            released=$({ echo "${tab}lost"; printf '%s\n' "$lost"; } |
                paths 'if (has["lost", path]) print "released\t" listed[path] "\t" path "\t"')
            printf '%s\n' "$released" >>"$list"
            exit
        else
            say "error: this commit would delete paths that pcheckout skipped. Git drops such names unasked:" \
                "$lost" "To keep them, run 'pcheckout doctor --fix' and commit again." \
                "To delete them on purpose, commit with {{ReleaseVariable}}=1 in the environment."
        fi
        exit 1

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
        } | paths 'if (path in listed && has["head", path] && !(has["index", path] && has["stash", path])) print path
            else if (has["index", path] && !has["deleted", path] && !has["stash", path]) print path')
        [ -n "$lost" ] || exit 0

        # A git that can hold every name has left these out because it was asked to.
        GIT_INDEX_FILE=$list.none git read-tree --dry-run HEAD 2>/dev/null && exit 0
        say "error: git cannot stash beside a path that pcheckout skipped. This stash would lose:" \
            "$lost" "Your changes are still in place. Use 'pcheckout stash', or commit them."
        exit 1

        """;

    private const string Header = $"{VersionLabel}{Version}\n# It goes away with the last skipped path.";

    private const string Prelude = $"{Header}\n{Functions}";

    private const string Functions = $$"""
        list=$(git rev-parse --git-path {{SkipList.RelativePath}}) || exit 1
        [ -f "$list" ] || exit 0
        tab=$(printf '\t')

        # A heading, then the paths that a git command prints. They are quoted, so none has a tab.
        part() {
            echo "$tab$1"
            shift
            git -c core.quotePath=true "$@"
        }

        # Runs an awk statement for each path, with the parts that it is in and the invalid names on the list.
        paths() {
            cat "$list" - | awk -F "$tab" '
                NF == 4 && $2 !~ /-collision$|^occupied$/ { listed[$3] = $2; all[$3] = 1 }
                NF == 2 { part = $2 }
                NF == 1 && part { has[part, $0] = 1; all[$0] = 1 }
                END { for (path in all) { '"$1"' } }'
        }

        say() {
            echo "$1"
            printf '%s\n' "$2" | awk '{ print "    " $0 }'
            shift 2
            printf '%s\n' "$@"
        } >&2
        """;
}
