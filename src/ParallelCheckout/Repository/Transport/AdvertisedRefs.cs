using ParallelCheckout.Objects;

namespace ParallelCheckout.Repository.Transport;

/// <summary>
/// Foresees what a clone will check out. Git tells that only after the pack, but its packet trace shows the server's
/// refs before. A trace has no promised format, so the answer is a guess, to be compared with HEAD in the end.
/// </summary>
internal static class AdvertisedRefs
{
    /// <summary>A commit or a tag; none if the trace does not show it.</summary>
    public static ObjectId Guess(CloneSource source, string traceFile)
    {
        if (ObjectId.TryParse(source.Value("--revision"), out var given) || !File.Exists(traceFile))
        {
            return given;
        }

        string[] names = source.Value("--branch") is { } branch
            ? [$"refs/heads/{branch}", $"refs/tags/{branch}"]
            : [source.Value("--revision") ?? "HEAD"];
        var found = new ObjectId[names.Length];
        using var trace = new StreamReader(File.Open(traceFile, FileMode.Open, FileAccess.Read, FileShare.ReadWrite));
        while (found[0].IsNone && trace.ReadLine() is { } line)
        {
            // "... packet: clone< ID NAME", and perhaps more after a space or after the escape for a NUL.
            if (line.Split("< ", 2) is [_, var packet]
                && packet.Split([' ', '\\'], 3) is [var hex, var name, ..]
                && Array.IndexOf(names, name) is >= 0 and int rank
                && ObjectId.TryParse(hex, out var id))
            {
                found[rank] = id;
            }
        }

        return Array.Find(found, id => !id.IsNone);
    }
}
