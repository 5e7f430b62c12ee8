using System.Diagnostics;
using System.Text;

namespace ParallelCheckout.Cli.Output;

/// <summary>Messages and the progress line, on standard error. Any thread may call.</summary>
internal sealed class TerminalFeedback(Terminal terminal) : Feedback
{
    private const string Red = "\e[31m", Yellow = "\e[33m", Reset = "\e[m";

    private static readonly TimeSpan RedrawInterval = TimeSpan.FromMilliseconds(100);

    // A log keeps every line.
    private static readonly TimeSpan LogInterval = TimeSpan.FromSeconds(2);

    // A step that ends sooner needs no progress line, unless one was asked for.
    private static readonly TimeSpan FirstDrawDelay = TimeSpan.FromMilliseconds(500);

    private readonly Lock gate = new();
    private ProgressState step;
    private long stepStarted;
    private TimeSpan nextDraw;
    private int drawnWidth;
    private ProgressState drawn;

    public bool Quiet { get; init; }

    /// <summary>Standard output is taken by a report, so what git prints there goes to standard error.</summary>
    public bool KeepsOutputFree { get; init; }

    /// <summary>Null shows progress on a terminal only.</summary>
    public bool? ProgressWanted { get; init; }

    public override bool ShowsProgress => ProgressWanted ?? !IsLog;

    private bool IsLog => terminal.ErrorDisplay == Display.Redirected;

    public override bool ShowsNotes => !Quiet;

    public override void Note(string message)
    {
        if (!Quiet)
        {
            Say("", message);
        }
    }

    public override void Print(string message, bool always = false)
    {
        if (Quiet && !always)
        {
            return;
        }

        lock (gate)
        {
            EraseLine();
            Send(Line("", message), KeepsOutputFree ? terminal.Error : terminal.Output);
        }
    }

    public override void Alert(string message) => Say("", message);

    public override void Warn(string message) => Say(Label("warning", Yellow), message);

    public void Fail(string label, string message) => Say(Label(label, Red), message);

    public override void Relay(ReadOnlySpan<byte> output)
    {
        lock (gate)
        {
            EraseLine();
            Send(output);
        }
    }

    public override void Progress(ProgressState state)
    {
        if (!ShowsProgress)
        {
            return;
        }

        lock (gate)
        {
            if (state.Title != step.Title)
            {
                ProgressDone();
                stepStarted = Stopwatch.GetTimestamp();
                nextDraw = ProgressWanted == true ? TimeSpan.Zero : FirstDrawDelay;
            }

            step = state;
            if (Stopwatch.GetElapsedTime(stepStarted) >= nextDraw)
            {
                Draw();
            }
        }
    }

    /// <summary>As from git, it comes at once and without a terminal too, since clients read it.</summary>
    public override void Rebasing(int number, int total)
    {
        if (ProgressWanted == false || Quiet)
        {
            return;
        }

        lock (gate)
        {
            string line = GitPhrases.Rebasing(number, total);
            Send(Encoding.UTF8.GetBytes(IsLog ? $"{line}\r" : $"\r{line.PadRight(drawnWidth)}"));
            drawnWidth = IsLog ? 0 : line.Length;
        }
    }

    public override void ProgressDone()
    {
        lock (gate)
        {
            if (drawn.Title is not null && (drawn != step || !IsLog))
            {
                Draw();
            }

            if (drawnWidth > 0)
            {
                Send("\n"u8);
            }

            (step, drawn, drawnWidth) = (default, default, 0);
        }
    }

    // Messages quote arguments, ref names and commit subjects, none of which may drive the terminal.
    private static string Printable(string message) =>
        new(Array.ConvertAll(message.ToCharArray(), c => char.IsControl(c) && c is not ('\n' or '\t') ? '?' : c));

    private static byte[] Line(string label, string message) =>
        Encoding.UTF8.GetBytes($"{label}{Printable(message.Replace("\r\n", "\n", StringComparison.Ordinal))}\n");

    private string Label(string label, string colour) =>
        terminal.ErrorDisplay == Display.Colour ? $"{colour}{label}:{Reset} " : $"{label}: ";

    private void Say(string label, string message) => Relay(Line(label, message));

    private void Draw()
    {
        var elapsed = Stopwatch.GetElapsedTime(stepStarted);
        string line = ProgressLine.Format(step, elapsed);
        drawn = step;
        nextDraw = elapsed + (IsLog ? LogInterval : RedrawInterval);
        if (IsLog)
        {
            Send(Line("", line));
            return;
        }

        // Spaces cover the last line's tail, which works on a terminal without escape sequences too.
        Send(Encoding.UTF8.GetBytes($"\r{line.PadRight(drawnWidth)}"));
        drawnWidth = line.Length;
    }

    /// <summary>A message takes the place of the progress line, which is drawn again below it.</summary>
    private void EraseLine()
    {
        if (drawnWidth > 0)
        {
            Send(Encoding.ASCII.GetBytes($"\r{new string(' ', drawnWidth)}\r"));
            drawnWidth = 0;
        }
    }

    private void Send(ReadOnlySpan<byte> bytes, Stream? stream = null)
    {
        try
        {
            (stream ?? terminal.Error).Write(bytes);
        }
        catch (IOException)
        {
            // A message that nobody can read is no reason to stop a checkout half-way.
        }
    }
}
