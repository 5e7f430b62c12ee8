using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>
/// Says in which boot of the system files were last rewritten in place; its own time says when. It is not flushed:
/// a note whose content a power cut has taken reads as one from another boot, which it is.
/// </summary>
internal static class RewriteNote
{
    /// <summary>Systems write a changed page out within about half a minute.</summary>
    private static readonly TimeSpan LongestDelay = TimeSpan.FromMinutes(1);

    private static readonly string? Text = Boot.Identity() is { } boot ? $"pcheckout rewrote 1\n{boot}\n" : null;

    /// <summary>To be called before a file is rewritten. False if a restart could not be told.</summary>
    public static bool TryRecord(IRepository repository)
    {
        // An earlier boot's note covers all that is written after it.
        if (Text is not null && UncheckedSince(repository) is null)
        {
            // Not emptied first, which would make ext4 flush it.
            using var note = File.OpenHandle(PathOf(repository), FileMode.OpenOrCreate, FileAccess.Write);
            RandomAccess.Write(note, GitPath.From(Text).Span, fileOffset: 0);
        }

        return Text is not null;
    }

    /// <summary>After a restart: the time from which on a file may not have reached the disk.</summary>
    public static DateTimeOffset? UncheckedSince(IRepository repository)
    {
        var note = new FileInfo(PathOf(repository));
        return note.Exists && File.ReadAllText(note.FullName) != Text ? note.LastWriteTimeUtc - LongestDelay : null;
    }

    public static void Remove(IRepository repository) => OwnFiles.Delete(PathOf(repository));

    private static string PathOf(IRepository repository) => Path.Join(Transaction.StateFolder(repository), "rewritten");
}
