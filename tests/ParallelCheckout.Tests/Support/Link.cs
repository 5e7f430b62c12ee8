using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace ParallelCheckout.Tests.Support;

/// <summary>The way to a server on the loopback interface, which can add TLS, and stall or break part-way.</summary>
internal sealed class Link : IDisposable
{
    private readonly TcpListener listener = new(IPAddress.Loopback, 0);
    private readonly TaskCompletionSource<bool> goesOn = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly Uri server;
    private readonly X509Certificate2? certificate;
    private readonly long stallsAfter;

    /// <param name="stallsAfter">Bytes of one answer, after which it waits for <see cref="Resume"/> or a break.</param>
    public Link(string serverUrl, bool isEncrypted = false, long stallsAfter = long.MaxValue)
    {
        server = new Uri(serverUrl);
        certificate = isEncrypted ? SelfSigned() : null;
        this.stallsAfter = stallsAfter;
        listener.Start();
        Url = $"{(isEncrypted ? "https" : "http")}://{listener.LocalEndpoint}/";
        Start(() =>
        {
            while (listener.AcceptTcpClient() is var client)
            {
                Start(() => Carry(client));
            }
        });
    }

    public string Url { get; }

    public string CertificatePem => certificate!.ExportCertificatePem();

    public void Resume() => goesOn.TrySetResult(true);

    public void Break() => goesOn.TrySetResult(false);

    public void Dispose()
    {
        Break();
        listener.Dispose();
        certificate?.Dispose();
    }

    private static void Start(Action work) => new Thread(() =>
    {
        try
        {
            work();
        }
        catch (Exception closed) when (closed is IOException or SocketException or InvalidOperationException
            or System.Security.Authentication.AuthenticationException)
        {
            // Either end has gone.
        }
    })
    { IsBackground = true }.Start();

    private static X509Certificate2 SelfSigned()
    {
        using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var request = new CertificateRequest("CN=pcheckout test", key, HashAlgorithmName.SHA256);
        var names = new SubjectAlternativeNameBuilder();
        names.AddIpAddress(IPAddress.Loopback);
        request.CertificateExtensions.Add(names.Build());
        return request.CreateSelfSigned(DateTimeOffset.UtcNow.AddDays(-1), DateTimeOffset.UtcNow.AddDays(1));
    }

    private void Carry(TcpClient client)
    {
        using var upstream = new TcpClient(server.Host, server.Port);
        using Stream near = certificate is null ? client.GetStream() : new SslStream(client.GetStream());
        (near as SslStream)?.AuthenticateAsServer(certificate!);
        var far = upstream.GetStream();
        Start(() => near.CopyTo(far));
        byte[] buffer = new byte[4096];
        for (long sent = 0; far.Read(buffer) is > 0 and int count; sent += count)
        {
            if (sent >= stallsAfter && !goesOn.Task.Result)
            {
                return;
            }

            near.Write(buffer, 0, count);
        }
    }
}
