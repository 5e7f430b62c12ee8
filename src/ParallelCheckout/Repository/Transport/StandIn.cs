using System.IO.Pipes;

namespace ParallelCheckout.Repository.Transport;

/// <summary>How a pack has fared. The values are the stand-in's exit codes, which no crash gives.</summary>
internal enum Verdict : byte
{
    Indexed = 0,

    /// <summary>Indexed, but git must see for itself that no object is missing.</summary>
    IndexedUnwalked = 70,
    Refused = 71,

    /// <summary>Not a byte was read, so git's own index-pack can have it.</summary>
    Declined = 72,
}

/// <summary>
/// The process that git starts in place of its <c>index-pack</c>. It passes the pack on to the pcheckout that started
/// git, and that one's answer back. <see cref="StandInServer"/> is the other end.
/// </summary>
internal static class StandIn
{
    /// <summary>The first argument. The name of the pipe follows, and then what git gave.</summary>
    public const string Flag = "--stand-in";

    public const int BufferLength = 256 * 1024;

    /// <summary>The pack has a pipe of its own, as closing a pipe is the only way to say that it has ended.</summary>
    public static string PackPipe(string pipe) => pipe + "-pack";

    public static Verdict Run(string pipe, string[] arguments, Stream input, Stream output)
    {
        string gitDirectory = Path.GetFullPath(Environment.GetEnvironmentVariable("GIT_DIR") ?? ".");
        using var control = Client(pipe, PipeDirection.InOut);
        var pack = Client(PackPipe(pipe), PipeDirection.Out);
        using var answers = new BinaryReader(control);
        try
        {
            control.Connect(timeout: 0);
            pack.Connect(timeout: 0);
            var request = new BinaryWriter(control);
            request.Write(gitDirectory);
            request.Write(string.Join('\0', arguments));
            if (!answers.ReadBoolean())
            {
                return Verdict.Declined;
            }
        }
        catch (Exception gone) when (gone is IOException or TimeoutException)
        {
            return Verdict.Declined;
        }

        byte[] header = IndexPackRequest.Parse(gitDirectory, arguments).Header;
        new Thread(() => Pass(header, input, pack)) { IsBackground = true }.Start();
        try
        {
            var verdict = (Verdict)answers.ReadByte();
            output.Write(answers.ReadBytes(answers.ReadByte()));
            return verdict;
        }
        catch (IOException)
        {
            return Verdict.Refused;
        }
    }

    private static NamedPipeClientStream Client(string name, PipeDirection direction) => new(".", name, direction);

    private static void Pass(byte[] header, Stream input, Stream pack)
    {
        try
        {
            using (pack)
            {
                pack.Write(header);
                input.CopyTo(pack, BufferLength);
            }
        }
        catch (IOException)
        {
            // The other end has stopped reading, and its verdict says why.
        }
    }
}
