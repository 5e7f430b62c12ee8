using System.Text;

namespace ParallelCheckout.Cli.Output;

/// <summary>What is at the other end of a standard stream.</summary>
internal enum Display
{
    /// <summary>A file or a pipe.</summary>
    Redirected,

    /// <summary>A terminal that must get no colour: NO_COLOR, TERM=dumb or an old Windows console.</summary>
    Plain,
    Colour,
}

/// <summary>
/// The standard streams, as unbuffered bytes. Writing to a closed <see cref="Output"/> throws
/// <see cref="OutputClosedException"/>.
/// </summary>
internal sealed record Terminal(Func<Stream> OpenInput, Stream Output, Stream Error)
{
    public Display OutputDisplay { get; init; }

    public Display ErrorDisplay { get; init; }

    /// <summary>Writes text to standard output as UTF-8.</summary>
    public void Print(string text) => Output.Write(Encoding.UTF8.GetBytes(text));

    /// <summary>How to treat a terminal, given the environment. See https://no-color.org.</summary>
    public static Display DisplayFor(string? noColor, string? term) =>
        string.IsNullOrEmpty(noColor) && term != "dumb" ? Display.Colour : Display.Plain;

    /// <summary>
    /// Whether a Windows pipe of this name is the terminal of mintty or another Cygwin program, as in
    /// <c>\msys-1888ae32e00d56aa-pty0-to-master</c>.
    /// </summary>
    public static bool IsPtyPipe(ReadOnlySpan<char> name) =>
        (name.Contains("msys-", StringComparison.Ordinal) || name.Contains("cygwin-", StringComparison.Ordinal))
        && name.Contains("-pty", StringComparison.Ordinal);
}

/// <summary>
/// The reader of standard output has gone, as after <c>| head</c>. The command ends without a message.
/// </summary>
internal sealed class OutputClosedException() : IOException("The output was closed.");
