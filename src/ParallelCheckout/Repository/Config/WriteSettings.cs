using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Repository.Config;

/// <summary>Reads the settings that say how git's own files are written.</summary>
internal static class WriteSettings
{
    private const Flushed Objects = Flushed.LooseObject | Flushed.Pack, Committed = Objects | Flushed.Reference;

    public static WritePolicy Read(GitConfig config)
    {
        var usual = WritePolicy.Default;
        var (granted, withheld) = config.Get("core.sharedRepository") is { } shared ? Sharing(shared) : (0, 0);
        return new WritePolicy(
            config.GetInt("pcheckout.lockTimeout") ?? usual.LockTimeout,
            (config.Get("core.fsync") is { } parts ? Parts(parts, usual.Flushes) : usual.Flushes)
                | (config.GetBool("core.fsyncObjectFiles") == true ? Flushed.LooseObject : 0),
            config.Get("core.fsyncMethod") switch
            {
                "fsync" => FlushMethod.Full,
                "writeout-only" => FlushMethod.WriteOut,
                "batch" => FlushMethod.Batch,
                _ => usual.Method,
            },
            (UnixFileMode)granted,
            (UnixFileMode)withheld);
    }

    /// <summary>As in git, a word stands for every name that it begins, and "none" counts only at the end.</summary>
    private static Flushed Parts(string list, Flushed usual)
    {
        (string Name, Flushed Parts)[] known =
        [
            ("loose-object", Flushed.LooseObject), ("pack", Flushed.Pack), ("pack-metadata", Flushed.PackMetadata),
            ("index", Flushed.Index), ("reference", Flushed.Reference), ("objects", Objects),
            ("derived-metadata", Flushed.PackMetadata), ("committed", Committed), ("added", Committed | Flushed.Index),
            ("all", Committed | Flushed.Index | Flushed.PackMetadata),
        ];
        string[] words = list.Split(',', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries);
        Flushed Named(string sign) => known
            .Where(part => words.Any(
                word => word.Length > sign.Length && (sign + part.Name).StartsWith(word, StringComparison.Ordinal)))
            .Aggregate(Flushed.None, (all, part) => all | part.Parts);
        return (words is [.., "none"] ? 0 : usual & ~Named("-")) | Named("");
    }

    private static (int Granted, int Withheld) Sharing(string text)
    {
        const int Group = 0b110_110_000, Everybody = 0b110_110_100, ReadAndWrite = 0b110_110_110, Own = 0b110_000_000;
        int? number = text.Length is > 0 and < 10 && text.All(c => c is >= '0' and <= '7')
            ? Convert.ToInt32(text, 8)
            : null;
        return (text, number, GitConfig.ParseBool(text)) switch
        {
            ("all" or "world" or "everybody", _, _) or (_, 2, _) => (Everybody, 0),
            ("umask", _, _) or (_, _, false) => (0, 0),
            ("group", _, _) or (_, 1 or null, true) => (Group, 0),
            (_, int mode, _) when (mode & Own) == Own => (mode & ReadAndWrite, 0b000_111_111),
            _ => throw CheckoutException.Fatal(
                $"core.sharedRepository is set to '{GitPath.From(text)}'; set it to group, all or a mode like 0660."),
        };
    }
}
