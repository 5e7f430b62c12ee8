using System.Diagnostics;
using System.Globalization;
using System.Text;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Commands.Merging;

/// <summary>
/// A running <c>merge-tree -z --messages</c>: for the one merge in its arguments, or with <c>--stdin</c> for one after
/// another. See https://git-scm.com/docs/git-merge-tree#OUTPUT.
/// </summary>
internal sealed class MergeTreeProcess : IDisposable
{
    /// <summary>A merge driver may leave a child behind that holds the error stream open.</summary>
    private static readonly TimeSpan ErrorGrace = TimeSpan.FromMilliseconds(200);

    private readonly Process process;
    private readonly ProcessStopper stopper;
    private readonly BufferedStream output;
    private readonly Task relaying;
    private readonly bool serves;
    private readonly List<byte> field = [];
    private bool hasEnded;

    public MergeTreeProcess(ProcessStartInfo start, Invocation invocation)
    {
        // Otherwise the input stays the user's, for a driver that asks a question.
        start.RedirectStandardInput = serves = start.ArgumentList.Contains("--stdin");
        start.RedirectStandardOutput = start.RedirectStandardError = true;
        process = ChildProcess.Start(start);
        stopper = new ProcessStopper(process, invocation.Cancellation);
        output = new BufferedStream(process.StandardOutput.BaseStream);
        var error = process.StandardError.BaseStream;
        relaying = Background.Run(() => ChildProcess.Pump(error, invocation.Feedback.Relay));
    }

    /// <summary>Null if git has failed, and said why.</summary>
    /// <param name="request">The line that names the merge, where the arguments do not.</param>
    public MergeResult? Merge(string request)
    {
        try
        {
            if (serves)
            {
                process.StandardInput.BaseStream.Write(Encoding.UTF8.GetBytes($"{request}\n"));
                process.StandardInput.BaseStream.Flush();
            }
        }
        catch (IOException)
        {
            return null;
        }

        bool isClean = serves && NextText() == "1";
        if (!ObjectId.TryParse(NextText(), out var tree))
        {
            return null;
        }

        List<IndexEntry> stages = [];
        while (Next() is { Length: > 0 } line)
        {
            stages.Add(Stage(line));
        }

        // Each message is a count of paths, the paths, a kind and the text.
        List<string> messages = [];
        while (int.TryParse(Next(), NumberStyles.None, CultureInfo.InvariantCulture, out int paths))
        {
            for (int passed = 0; passed <= paths; passed++)
            {
                Next();
            }

            messages.Add(NextText().TrimEnd('\n'));
        }

        if (!serves)
        {
            process.WaitForExit();
        }

        // An answer that was cut short may lack conflicts.
        return (serves ? hasEnded : process.ExitCode is not (0 or 1))
            ? null
            : new MergeResult(tree, [.. stages], [.. messages]) { IsClean = serves ? isClean : process.ExitCode == 0 };
    }

    public void Dispose()
    {
        if (serves)
        {
            ChildProcess.Feed(process.StandardInput.BaseStream, []);
        }

        output.Dispose();
        process.WaitForExit();
        relaying.Wait(ErrorGrace);
        stopper.Dispose();
        process.Dispose();
    }

    private static IndexEntry Stage(ReadOnlySpan<byte> line)
    {
        int tab = line.IndexOf((byte)'\t');
        string[] words = Encoding.ASCII.GetString(line[..Math.Max(tab, 0)]).Split(' ');
        if (words is not [{ Length: 6 } mode, var id, ['1' or '2' or '3'] stage]
            || mode.AsSpan().ContainsAnyExceptInRange('0', '7'))
        {
            throw CheckoutException.Fatal("cannot read what 'git merge-tree' printed. Use git for this merge.");
        }

        return new IndexEntry
        {
            Path = new GitPath(line[(tab + 1)..].ToArray()),
            Mode = EntryModes.Canonical(Convert.ToUInt32(mode, 8)),
            Id = ObjectId.Parse(id),
            Stage = (byte)(stage[0] - '0'),
        };
    }

    /// <summary>Empty at the end of a part, and of the output.</summary>
    private byte[] Next()
    {
        field.Clear();
        int next;
        while ((next = output.ReadByte()) > 0)
        {
            field.Add((byte)next);
        }

        hasEnded = next < 0;
        return [.. field];
    }

    private string NextText() => Encoding.UTF8.GetString(Next());
}
