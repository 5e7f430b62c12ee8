namespace ParallelCheckout.Commands.History;

/// <summary>A stopped command's autostash is on no ref's log, so git may have pruned it by the end.</summary>
internal static class LostAutostash
{
    public static void Report(PendingCheckout pending, string keptIn) =>
        pending.Tell(feedback => feedback.Warn(
            $"'{keptIn}' named no commit, so the autostash is not applied. "
            + "If git has not pruned it, 'git fsck --unreachable' lists it."));
}
