using System.Diagnostics;
using System.Text;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Conversion.Filters;

/// <summary>A filter or textconv program failed. The message is a clause, such as "it exited with code 1".</summary>
internal sealed class ProgramException(string cause) : Exception(cause);

/// <summary>
/// A running filter or textconv program. Its standard error is passed on as it comes, so no amount of it can block
/// the program, and cancellation ends the program with its children.
/// </summary>
internal sealed class ChildProgram : IDisposable
{
    private const int KeptErrorBytes = 4096;

    // A program may leave a helper behind, such as a key agent, that holds its pipes open for good.
    private static readonly TimeSpan ErrorGrace = TimeSpan.FromSeconds(2);
    private static readonly TimeSpan ExitGrace = TimeSpan.FromSeconds(10);

    private readonly Process process;
    private readonly Task relay;
    private readonly CancellationToken cancellation;
    private readonly ProcessStopper stopper;
    private byte[] lastErrors = [];

    public ChildProgram(ProcessStartInfo start, Feedback feedback, CancellationToken cancellation)
    {
        cancellation.ThrowIfCancellationRequested();
        start.RedirectStandardInput = start.RedirectStandardOutput = start.RedirectStandardError = true;
        process = ChildProcess.Start(start);
        this.cancellation = cancellation;
        Input = process.StandardInput.BaseStream;
        if (Input is FileStream buffered)
        {
            // On Windows the pipe comes with a buffer, which would hold requests back and fail again on closing.
            Input = new FileStream(buffered.SafeFileHandle, FileAccess.Write, bufferSize: 0);
        }

        Output = process.StandardOutput.BaseStream;
        var errors = process.StandardError.BaseStream;
        relay = Background.Run(() => Relay(errors, feedback));
        stopper = new ProcessStopper(process, cancellation);
    }

    public Stream Input { get; }

    public Stream Output { get; }

    /// <summary>The last lines of standard error; complete once the program has ended.</summary>
    public string[] LastErrors()
    {
        relay.Wait(process.HasExited ? ErrorGrace : TimeSpan.Zero);
        return Encoding.UTF8.GetString(lastErrors)
            .Split(['\r', '\n'], StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries);
    }

    /// <summary>Feeds the program all its input while collecting all its output, and demands exit code 0.</summary>
    public void Run(Blob input, Stream output)
    {
        var collecting = Background.Run(() =>
        {
            // Closing our end stops a program whose output cannot be stored.
            using (Output)
            {
                Output.CopyTo(output);
            }
        });
        Feed(input);
        Input.Dispose();
        Task.WaitAny([collecting], cancellation);
        collecting.GetAwaiter().GetResult();
        process.WaitForExit();
        if (process.ExitCode != 0)
        {
            throw Failure("it failed");
        }
    }

    /// <summary>
    /// Ends a program that has failed, and describes how: by its exit code if it has one, else by the symptom.
    /// </summary>
    public ProgramException Failure(string symptom)
    {
        Input.Dispose();
        string cause = process.WaitForExit(ErrorGrace) && process.ExitCode != 0
            ? $"{symptom} (exit code {process.ExitCode})"
            : symptom;
        stopper.Stop();
        process.WaitForExit(ErrorGrace);
        cancellation.ThrowIfCancellationRequested();
        return new ProgramException(
            LastErrors() is [.., var last] ? $"{cause}, saying \"{last[..Math.Min(last.Length, 300)]}\"" : cause);
    }

    /// <summary>The end of its input is a program's sign to finish.</summary>
    public void Dispose()
    {
        Input.Dispose();
        Output.Dispose();
        process.WaitForExit(ExitGrace);
        relay.Wait(ErrorGrace / 10);
        stopper.Dispose();
        process.Dispose();
    }

    private void Feed(Blob content)
    {
        using var chunks = new Chunks(content);
        while (chunks.MoveNext())
        {
            try
            {
                Input.Write(chunks.Current);
            }
            catch (IOException)
            {
                // A program need not read its input. Its exit code says whether it did its job.
                return;
            }
        }
    }

    private void Relay(Stream errors, Feedback feedback)
    {
        using (errors)
        {
            byte[] buffer = new byte[KeptErrorBytes];
            for (int read; (read = errors.Read(buffer)) > 0;)
            {
                feedback.Relay(buffer.AsSpan(0, read));
                lastErrors =
                [
                    .. lastErrors.AsSpan(Math.Max(lastErrors.Length + read - KeptErrorBytes, 0)),
                    .. buffer.AsSpan(0, read)
                ];
            }
        }
    }
}
