using System.Text;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Repository.Refs;

/// <summary>
/// The lines that one move of a ref appends. They go first, as in git, and are taken back if the ref then cannot be
/// written, so that another try logs the move once.
/// </summary>
internal sealed class NewReflogLines(WritePolicy policy)
{
    private readonly List<(string File, long Start, long End)> appended = [];

    public void Append(string file, string line)
    {
        using var log = new FileStream(file, FileMode.Append, FileAccess.Write, FileShare.ReadWrite, bufferSize: 0);
        long start = log.Position;
        if (start == 0)
        {
            policy.Share(file);
        }

        log.Write(Encoding.UTF8.GetBytes(line));
        appended.Add((file, start, log.Position));
    }

    /// <summary>Leaves a log that another program has added to since.</summary>
    public void TakeBack()
    {
        foreach (var (file, start, end) in appended)
        {
            using var log = new FileStream(file, FileMode.Open, FileAccess.Write, FileShare.ReadWrite);
            if (log.Length == end)
            {
                log.SetLength(start);
            }
        }
    }
}
