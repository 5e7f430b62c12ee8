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
}
