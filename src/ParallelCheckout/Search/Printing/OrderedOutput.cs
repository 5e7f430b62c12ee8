namespace ParallelCheckout.Search.Printing;

/// <summary>
/// Writes the files' output in their order, whichever worker finishes first. What comes early is kept up to a budget;
/// past that its worker waits, which cannot stall, as the file whose turn it is never waits. Thread-safe.
/// </summary>
internal sealed class OrderedOutput(BufferedStream output, SearchOptions options, CancellationToken cancellation)
{
    private const int BudgetBytes = 16 << 20;
    private const int FlushIntervalMilliseconds = 10;

    private readonly object gate = new();
    private readonly byte[] fileSeparator = options.Break ? [Line.Feed] : LinePrinter.HunkSeparator(options);
    private List<(OutputPart Part, byte[] Name)>?[] early = [];
    private bool[] finished = [];
    private int turn;
    private long earlyBytes;
    private long flushedAt;
    private bool unflushed;
    private bool lineShown;
    private bool abandoned;

    /// <summary>Starts on the next files, numbered from 0, once all earlier ones are finished.</summary>
    public void Start(int files) =>
        (early, finished, turn) = (new List<(OutputPart, byte[])>?[files], new bool[files], 0);

    /// <summary>False once the output is abandoned.</summary>
    public bool Add(int file, byte[] name, OutputPart part)
    {
        lock (gate)
        {
            while (file != turn && earlyBytes > BudgetBytes && !abandoned)
            {
                cancellation.ThrowIfCancellationRequested();
                Monitor.Wait(gate, millisecondsTimeout: 100);
            }

            if (file == turn)
            {
                Write(part, name);
            }
            else if (!abandoned)
            {
                (early[file] ??= []).Add((part, name));
                earlyBytes += part.MemoryBytes;
            }

            return !abandoned;
        }
    }

    public void Finish(int file)
    {
        lock (gate)
        {
            finished[file] = true;
            bool mayHaveWaiters = earlyBytes > BudgetBytes;
            while (finished[turn] && turn + 1 < finished.Length)
            {
                if (early[++turn] is { } parts)
                {
                    early[turn] = null;
                    foreach (var (part, name) in parts)
                    {
                        Write(part, name);
                        earlyBytes -= part.MemoryBytes;
                    }
                }
            }

            if (mayHaveWaiters)
            {
                Monitor.PulseAll(gate);
            }

            if (unflushed && Environment.TickCount64 - flushedAt >= FlushIntervalMilliseconds)
            {
                Flush();
            }
        }
    }

    /// <summary>Lets waiting workers go after a failure, since their turn will never come.</summary>
    public void Abandon()
    {
        lock (gate)
        {
            abandoned = true;
            Monitor.PulseAll(gate);
        }
    }

    public void Flush()
    {
        lock (gate)
        {
            output.Flush();
            (flushedAt, unflushed) = (Environment.TickCount64, false);
        }
    }

    private void Write(OutputPart part, byte[] name)
    {
        for (int i = 0; lineShown && i < part.FileSeparators; i++)
        {
            output.Write(fileSeparator);
        }

        var text = part.Text.WrittenSpan;
        int written = 0;
        foreach (int at in part.NameAt)
        {
            output.Write(text[written..at]);
            output.Write(name);
            written = at;
        }

        output.Write(text[written..]);
        (lineShown, unflushed) = (lineShown || part.ShowsLine, true);
    }
}
