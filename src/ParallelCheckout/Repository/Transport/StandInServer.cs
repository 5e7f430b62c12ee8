using System.IO.Pipes;
using System.Text;

namespace ParallelCheckout.Repository.Transport;

/// <summary>Our end of the pipes to a <see cref="StandIn"/>. It serves one, and only this user may connect.</summary>
internal sealed class StandInServer : IDisposable
{
    private readonly NamedPipeServerStream control;
    private readonly NamedPipeServerStream pack;

    /// <param name="folder">Private; on Unix a pipe is a socket file in it.</param>
    public StandInServer(string folder)
    {
        Name = OperatingSystem.IsWindows() ? $"pcheckout-{Guid.NewGuid():N}" : Path.Join(folder, "p");
        pack = Listen(StandIn.PackPipe(Name), PipeDirection.In);
        control = Listen(Name, PipeDirection.InOut);
    }

    public string Name { get; }

    /// <summary>What git asks for; null if it ends without asking.</summary>
    public IndexPackRequest? AwaitRequest(Task git)
    {
        using var stop = new CancellationTokenSource();
        var connecting = control.WaitForConnectionAsync(stop.Token);
        Task.WaitAny(connecting, git);
        if (!connecting.IsCompletedSuccessfully)
        {
            stop.Cancel();
            return null;
        }

        try
        {
            using var request = new BinaryReader(control, Encoding.UTF8, leaveOpen: true);
            return IndexPackRequest.Parse(request.ReadString(), request.ReadString().Split('\0'));
        }
        catch (IOException)
        {
            return null;
        }
    }

    /// <summary>Has the stand-in send the pack. Closing the server instead declines it.</summary>
    public Stream Accept()
    {
        pack.WaitForConnection();
        control.WriteByte(1);
        return pack;
    }

    /// <param name="output">What the stand-in is to print.</param>
    public void Answer(Verdict verdict, string output) =>
        control.Write([(byte)verdict, (byte)output.Length, .. Encoding.ASCII.GetBytes(output)]);

    public void Dispose()
    {
        control.Dispose();
        pack.Dispose();
    }

    private static NamedPipeServerStream Listen(string name, PipeDirection direction) => new(
        name,
        direction,
        maxNumberOfServerInstances: 1,
        PipeTransmissionMode.Byte,
        PipeOptions.Asynchronous | PipeOptions.CurrentUserOnly,
        StandIn.BufferLength,
        StandIn.BufferLength);
}
