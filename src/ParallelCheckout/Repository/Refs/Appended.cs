using System.Text;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Repository.Refs;

/// <summary>Lines that were just added to a reflog.</summary>
internal sealed record Appended(string File, long Start, long End)
{
    public static Appended To(string file, string text, WritePolicy policy)
    {
        using var log = new FileStream(file, FileMode.Append, FileAccess.Write, FileShare.ReadWrite, bufferSize: 0);
        long start = log.Position;
        if (start == 0)
        {
            policy.Share(file);
        }

        log.Write(Encoding.UTF8.GetBytes(text));
        return new Appended(file, start, log.Position);
    }

    /// <summary>Leaves a log that another program has added to since.</summary>
    public void TakeBack()
    {
        using var log = new FileStream(File, FileMode.Open, FileAccess.Write, FileShare.ReadWrite);
        if (log.Length == End)
        {
            log.SetLength(Start);
        }
    }
}
