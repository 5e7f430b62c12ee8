using System.Diagnostics;
using System.Net;
using System.Net.Sockets;

namespace ParallelCheckout.Tests.Support;

/// <summary>A real sshd on the loopback interface, with keys of its own, that lets only this test's user in.</summary>
internal sealed class SshServer : IDisposable
{
    private const string Program = "/usr/sbin/sshd";

    private readonly TestRepo home = TestRepo.Empty();
    private readonly Process daemon;

    public SshServer()
    {
        Needs.That(File.Exists(Program), "sshd");
        Needs.That(!Environment.IsPrivilegedProcess || Directory.Exists("/run/sshd"), "/run/sshd, for sshd as root");
        foreach (string key in new[] { "host", "user" })
        {
            RunResult.Of(Needs.Program("ssh-keygen"), home.Root, ["-q", "-t", "ed25519", "-N", "", "-f", key])
                .AssertSuccess();
        }

        home.Write("config", $"""
            ListenAddress 127.0.0.1
            HostKey {home.PathOf("host")}
            AuthorizedKeysFile {home.PathOf("user.pub")}
            AuthenticationMethods publickey
            StrictModes no
            PidFile none
            AcceptEnv GIT_PROTOCOL
            SetEnv "PATH={Environment.GetEnvironmentVariable("PATH")}"

            """);
        (daemon, int port) = Listen();
        home.Write("known", $"[127.0.0.1]:{port} {home.Read("host.pub")}");
        Url = $"ssh://{Environment.UserName}@127.0.0.1:{port}";
    }

    public string Url { get; }

    /// <summary>For core.sshCommand.</summary>
    public string Command => $"ssh -F none -i '{home.PathOf("user")}' -o IdentitiesOnly=yes -o IdentityAgent=none "
        + $"-o BatchMode=yes -o UserKnownHostsFile='{home.PathOf("known")}'";

    public void Dispose()
    {
        daemon.Kill(entireProcessTree: true);
        daemon.Dispose();
        home.Dispose();
    }

    private static int FreePort()
    {
        using var probe = new TcpListener(IPAddress.Loopback, 0);
        probe.Start();
        return ((IPEndPoint)probe.LocalEndpoint).Port;
    }

    private (Process Daemon, int Port) Listen()
    {
        for (int tries = 1; ; tries++)
        {
            int port = FreePort();
            var started = RunResult.Start(
                Program, home.Root, ["-D", "-e", "-f", home.PathOf("config"), "-p", $"{port}"]);
            string said = started.StandardError.ReadLine() ?? "";
            if (said.StartsWith("Server listening", StringComparison.Ordinal))
            {
                return (started, port);
            }

            // Another test may have taken the port.
            started.Kill();
            started.Dispose();
            Assert.True(tries < 10, said);
        }
    }
}
