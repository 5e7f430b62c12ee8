using ParallelCheckout.Naming;

namespace ParallelCheckout.SkippedPaths;

/// <summary>
/// What a command says of skipped paths: the new ones by cause, each with its cure, and the rest briefly.
/// </summary>
internal static class SkipWarning
{
    public const string EditAdvice = "To read or change one, run 'pcheckout edit PATH'.";

    private const int MostPerCause = 10;
    private const int MostKnown = 3;

    /// <summary>What ends a skip for this cause.</summary>
    public static string Cure(NameFault fault) => fault switch
    {
        _ when fault.IsInvalidName() =>
            "To rename one, run 'git mv --sparse OLD NEW' and commit. The next pcheckout command writes the file.",
        _ when fault.IsCollision() =>
            "Rename the path that has the name, then run 'pcheckout doctor --fix'. "
            + "Until then switch and pull with pcheckout, as git refuses to update these.",
        NameFault.LinkTarget =>
            "To make a file of one, run 'pcheckout -c core.symlinks=false restore --ignore-skip-worktree-bits PATH' "
            + "and commit it.",
        _ => "Move that away, then run 'pcheckout doctor --fix'.",
    };

    /// <param name="news">Paths that were not skipped before.</param>
    /// <param name="known">Paths that were, and that the command was about.</param>
    /// <param name="isExport">An export has no index to keep them in, and no doctor to list them.</param>
    public static void Give(Feedback feedback, List<Skip> news, List<Skip> known, bool isExport)
    {
        List<string> lines = news.Count > 0 ? [.. Lines(news, isExport)] : [];
        if (known.Count > 0)
        {
            string names = SkipMessages.Some(known.ConvertAll(skip => skip.Path), MostKnown);
            lines.Add($"still skipped: {names}. 'pcheckout doctor' says why.");
        }

        if (lines.Count > 0)
        {
            feedback.Warn(string.Join('\n', lines));
        }
    }

    private static string Heading(Skip skip) => skip.Fault switch
    {
        NameFault.CaseCollision => "the name differs only in case from another",
        NameFault.ShortNameCollision => "the name clashes with the 8.3 short name of another",
        NameFault.NameCollision => "the volume takes the name for another",
        _ => skip.Reason,
    };

    private static IEnumerable<string> Lines(List<Skip> news, bool isExport)
    {
        string subject = news.Count == 1 ? "1 path is" : $"{news.Count} paths are";
        yield return isExport ? $"{subject} left out." : $"{subject} kept in the index, marked skip-worktree.";
        int most = isExport ? int.MaxValue : MostPerCause;
        foreach (var sameCure in news.OrderBy(skip => skip.Fault).GroupBy(skip => Cure(skip.Fault)))
        {
            foreach (var sameCause in sameCure.GroupBy(Heading))
            {
                yield return $"{char.ToUpperInvariant(sameCause.Key[0])}{sameCause.Key[1..]}:";
                foreach (var skip in sameCause.Take(most))
                {
                    yield return skip.Holder.IsRoot
                        ? $"\t{skip.Path}"
                        : $"\t{skip.Path}, which loses to '{skip.Holder}'";
                }

                if (sameCause.Count() > most)
                {
                    yield return $"\tand {sameCause.Count() - most} more, which 'pcheckout doctor --json' lists";
                }
            }

            if (!isExport)
            {
                yield return sameCure.Key;
            }
        }

        if (!isExport && news.Exists(skip => skip.Fault.MayBeDropped()))
        {
            yield return EditAdvice;
        }
    }
}
