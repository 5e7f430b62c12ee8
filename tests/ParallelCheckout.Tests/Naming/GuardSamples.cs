namespace ParallelCheckout.Tests.Naming;

/// <summary>What earlier releases left in repositories, byte for byte.</summary>
internal static class GuardSamples
{
    public const string Version1Command = "sh \"$(git rev-parse --git-common-dir)/pcheckout/guard\"";

    public const string Version1 = """
        #!/bin/sh
        # pcheckout's guard. It goes away with the last skipped path.
        list=$(git rev-parse --git-path pcheckout/skipped) || exit 1
        [ -f "$list" ] && git rev-parse -q --verify HEAD >/dev/null || exit 0
        deleted=$(git -c core.quotePath=true diff-index --cached --name-only --diff-filter=D HEAD --) || exit 1
        [ -n "$deleted" ] || exit 0
        tab=$(printf '\t')
        nl='
        '
        lost= released=
        while IFS=$tab read -r state reason path holder; do
            case $reason in "" | *-collision | occupied) continue ;; esac
            case $nl$deleted$nl in *"$nl$path$nl"*)
                lost="$lost    $path$nl"
                released="${released}released$tab$reason$tab$path$tab$nl" ;;
            esac
        done <"$list"
        [ -n "$lost" ] || exit 0
        if [ "$PCHECKOUT_ALLOW_DELETE" = 1 ]; then
            printf %s "$released" >>"$list"
            exit
        fi
        printf '%s\n' >&2 \
            "error: this commit would delete paths that pcheckout skipped. Git drops such names from the index unasked:" \
            "${lost}To keep them, run 'pcheckout doctor --fix' and commit again." \
            "To delete them on purpose, commit with PCHECKOUT_ALLOW_DELETE=1 in the environment."
        exit 1

        """;

    private const string Version2Commit = """
        #!/bin/sh
        # pcheckout's guard. Version 2
        # It goes away with the last skipped path.
        list=$(git rev-parse --git-path pcheckout/skipped) || exit 1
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
                NF <= 2 && part { has[part, $NF] = 1; line[part, $NF] = $0; all[$NF] = 1 }
                NF == 2 { split($1, words, " "); id[part, $2] = words[3]; if (words[1] == "S") marked[$2] = 1 }
                END { '"$1"' }'
        }

        say() {
            echo "$1"
            printf '%s\n' "$2" | awk '{ print "    " $0 }'
            shift 2
            printf '%s\n' "$@"
        } >&2
        on_purpose="To delete one on purpose, 'git rm --sparse' it and commit with PCHECKOUT_ALLOW_DELETE=1 set."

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
        if [ -n "$lost" ] && [ "$PCHECKOUT_ALLOW_DELETE" != 1 ]; then
            say "error: this commit would delete paths that pcheckout skipped. Git drops such names unasked:" \
                "$lost" "To keep them, run 'pcheckout doctor --fix' and commit again." "$on_purpose"
            exit 1
        fi
        printf '%s\n' "$deletions" | awk 'sub(/^[a-z]+\t/, "")' >>"$list"

        """;

    private const string Version2Stash = """
        #!/bin/sh
        # pcheckout's guard. Version 2
        # It goes away with the last skipped path.
        [ "$1" = prepared ] && [ "$PCHECKOUT_ALLOW_DELETE" != 1 ] || exit 0
        stash= merge=
        while read -r old new ref; do
            case $ref:$new:$GIT_REFLOG_ACTION in
            refs/stash:*) stash=$new ;;
            MERGE_AUTOSTASH:*[1-9a-f]*:*) merge=autostash ;;
            ORIG_HEAD:*:merge\ * | ORIG_HEAD:*:pull*) merge=start ;;
            esac
        done
        [ -n "$stash$merge" ] || exit 0
        list=$(git rev-parse --git-path pcheckout/skipped) || exit 1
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
                NF <= 2 && part { has[part, $NF] = 1; line[part, $NF] = $0; all[$NF] = 1 }
                NF == 2 { split($1, words, " "); id[part, $2] = words[3]; if (words[1] == "S") marked[$2] = 1 }
                END { '"$1"' }'
        }

        say() {
            echo "$1"
            printf '%s\n' "$2" | awk '{ print "    " $0 }'
            shift 2
            printf '%s\n' "$@"
        } >&2

        drops_names() { ! GIT_INDEX_FILE=$list.none git read-tree --dry-run HEAD 2>/dev/null; }

        if [ -n "$merge" ]; then
            dropped=$(part index ls-files | paths 'for (path in listed) if (!has["index", path]) print path') || exit 1
            [ "$merge" = autostash ] || { [ -z "$dropped" ] && ! git diff-index --cached --quiet HEAD --; } || exit 0
            drops_names || exit 0
            printf '%s\n' >&2 "error: beside a path that pcheckout skipped, this merge could lose your local changes." \
                "They are still in place. Use 'pcheckout merge' or 'pcheckout pull', or commit them first."
            exit 1
        fi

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
        drops_names || exit 0
        say "error: git has dropped a path that pcheckout skipped, and this stash would lose:" \
            "$lost" "Your changes are still in place. Use 'pcheckout stash', or commit them."
        exit 1

        """;

    private const string Version2Index = """
        #!/bin/sh
        # pcheckout's guard. Version 2
        # It goes away with the last skipped path.
        [ "$1" = 1 ] || exit 0
        list=$(git rev-parse --git-path pcheckout/skipped) || exit 1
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
                NF <= 2 && part { has[part, $NF] = 1; line[part, $NF] = $0; all[$NF] = 1 }
                NF == 2 { split($1, words, " "); id[part, $2] = words[3]; if (words[1] == "S") marked[$2] = 1 }
                END { '"$1"' }'
        }

        say() {
            echo "$1"
            printf '%s\n' "$2" | awk '{ print "    " $0 }'
            shift 2
            printf '%s\n' "$@"
        } >&2
        index=$(git rev-parse --git-path index) || exit 1
        update() { git -c core.protectNTFS=false -c core.protectHFS=false update-index "$@" 2>/dev/null; }

        # Git builds a stash in a copy of the index.
        for copy in "$index".stash.*[0-9]; do
            [ -f "$copy" ] || continue
            entries=$({
                part index ls-files -s
                export GIT_INDEX_FILE="$copy"
                part copy ls-files
            } | paths 'for (path in listed) if (has["index", path] && !has["copy", path]) print line["index", path]')
            [ -z "$entries" ] || printf '%s\n' "$entries" | (export GIT_INDEX_FILE="$copy" && update --index-info)
        done

        # Removing what is gone already makes git forget the counts of the folders above it.
        dropped=$(part index ls-files | paths 'for (path in listed) if (!has["index", path]) print path') || exit 1
        [ -z "$dropped" ] || printf '%s\n' "$dropped" | update --force-remove --stdin
        exit 0

        """;

    /// <summary>The name in the configuration, the event, the command and the script of each hook.</summary>
    public static (string Name, string Event, string Command, string Script)[] Version2 =>
    [
        ("guard", "prepare-commit-msg", "! guard=$(git rev-parse --git-common-dir)/pcheckout/guard || test ! -f \"$guard\" || sh \"$guard\"", Version2Commit),
        ("patch-guard", "pre-applypatch", "! guard=$(git rev-parse --git-common-dir)/pcheckout/patch-guard || test ! -f \"$guard\" || sh \"$guard\"", Version2Commit),
        ("stash-guard", "reference-transaction", "test \"$1\" != prepared || ! guard=$(git rev-parse --git-common-dir)/pcheckout/stash-guard || test ! -f \"$guard\" || sh \"$guard\"", Version2Stash),
        ("index-guard", "post-index-change", "test \"$1\" != 1 || ! guard=$(git rev-parse --git-common-dir)/pcheckout/index-guard || test ! -f \"$guard\" || sh \"$guard\"", Version2Index),
    ];
}
