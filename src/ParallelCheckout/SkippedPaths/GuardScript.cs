using System.Globalization;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository.Hooks;

namespace ParallelCheckout.SkippedPaths;

/// <summary>
/// The guard's shell text. Every hook is one line, which reads a script in the work tree's git directory. The script
/// passes over what is of no concern, with the shell's own words alone, and asks <see cref="GuardCall"/> the rest.
/// </summary>
internal static class GuardScript
{
    public const string RelativePath = "pcheckout/guard";

    /// <summary>Raise it with every change to the text.</summary>
    private const int Version = 3;

    private const string VersionLabel = $"{HookRunner.OwnSignature} Version ";

    /// <summary>It names no folder, so the repository may move, and does nothing once the script is gone.</summary>
    /// <param name="caller">"config" or "file".</param>
    public static string Line(string caller, string hook) =>
        "pcheckout_dir=${GIT_DIR:-.git}; "
        + $"[ ! -f \"$pcheckout_dir/{RelativePath}\" ] || "
        + $"{{ . \"$pcheckout_dir/{RelativePath}\" && pcheckout_guard {caller} {hook} \"$@\"; }} || exit 1 "
        + HookRunner.OwnLineEnd;

    /// <summary>The first release's script names no version.</summary>
    public static int CompareVersion(string script)
    {
        string number = script.Split(VersionLabel)[^1].Split('\n')[0];
        return (int.TryParse(number, CultureInfo.InvariantCulture, out int version) ? version : 1) - Version;
    }

    /// <param name="program">Where pcheckout is now. PATH is tried when it is not there any more.</param>
    public static string Text(string program) => $$"""
        {{VersionLabel}}{{Version}}
        # It goes away with the last skipped path.
        pcheckout_guard() {
            case $2:${3-}:${4-} in
            reference-transaction:prepared:* | reference-transaction:committed:*)
                pcheckout_found=
                while read -r pcheckout_old pcheckout_new pcheckout_ref; do
                    case $pcheckout_new in *[!0]*) ;; *) continue ;; esac
                    case $3:$pcheckout_ref:${GIT_REFLOG_ACTION-} in
                    prepared:refs/stash:* | prepared:MERGE_AUTOSTASH:*) ;;
                    prepared:ORIG_HEAD:merge\ * | prepared:ORIG_HEAD:pull*) ;;
                    committed:HEAD:* | committed:refs/heads/*)
                        case $pcheckout_old in "$pcheckout_new") continue ;; *[!0]*) ;; *) continue ;; esac ;;
                    *) continue ;;
                    esac
                    pcheckout_found=$pcheckout_ref pcheckout_id=$pcheckout_new
                done
                [ -n "$pcheckout_found" ] && [ "${{{CommitGuard.ReleaseVariable}}-}" != 1 ] || return 0
                set -- "$1" "$2" "$pcheckout_found" "$pcheckout_id" ;;
            reference-transaction:*) return 0 ;;
            post-index-change:0:0)
                # New settings may have moved the hooks.
                pcheckout_config=$pcheckout_dir/config
                [ ! -f "$pcheckout_dir/commondir" ] || pcheckout_config=$pcheckout_dir/../../config
                [ "$pcheckout_config" -nt "$pcheckout_dir/{{RelativePath}}" ] || return 0 ;;
            esac
            pcheckout_program={{Programs.ShellWord(HostPaths.Slashed(program))}}
            [ -x "$pcheckout_program" ] || pcheckout_program=pcheckout
            command -v "$pcheckout_program" >/dev/null && "$pcheckout_program" {{GuardCall.Flag}} "$@"
            case $? in 0) ;; {{GuardCall.Refused}}) return 1 ;; *) (pcheckout_is_gone "$@") ;; esac
        }

        pcheckout_is_gone() {
            list=$pcheckout_dir/{{SkipList.RelativePath}} lost= tab=$(printf '\t') nl='
        '
            [ -f "$list" ] || return 0
            drops_names() { ! GIT_INDEX_FILE=$list.none git read-tree --dry-run HEAD 2>/dev/null; }
            find_lost() {
                head=$(git -c core.quotePath=true ls-tree -r --name-only HEAD 2>/dev/null)
                index=$(git -c core.quotePath=true ls-files)
                while IFS=$tab read -r state reason path rest; do
                    case $state:$reason in released:* | *: | *-collision | *:occupied | *:link-target) continue ;; esac
                    case $nl$index$nl in *"$nl$path$nl"*) continue ;; esac
                    case $nl$head$nl in *"$nl$path$nl"*) lost=$lost$path$nl ;; esac
                done <"$list"

                # Removing what is gone already makes git forget its counts of the folders above it.
                [ -z "$lost" ] || printf %s "$lost" | git -c core.protectNTFS=false -c core.protectHFS=false \
                    update-index --force-remove --stdin 2>/dev/null
            }
            case $2:${3-} in
            post-index-change:1) find_lost; return 0 ;;
            post-index-change:* | *:HEAD | *:refs/heads/*) return 0 ;;
            *:refs/stash) [ "$4" != "$(git rev-parse -q --verify refs/stash)" ] && drops_names || return 0 ;;
            reference-transaction:*) ! git diff --quiet HEAD -- && drops_names || return 0 ;;
            *) find_lost; [ "${{{CommitGuard.ReleaseVariable}}-}" != 1 ] && [ -n "$lost" ] || return 0 ;;
            esac
            printf '%s\n' >&2 "error: git drops the paths that pcheckout skipped, and this would lose a file." \
                "${lost}pcheckout cannot be run. Install it again and run 'pcheckout doctor --fix'," \
                "or remove this guard by deleting '$pcheckout_dir/{{RelativePath}}'."
            return 1
        }

        """.ReplaceLineEndings("\n");
}
