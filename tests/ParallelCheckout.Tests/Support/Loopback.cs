using System.Net;
using System.Net.Sockets;

namespace ParallelCheckout.Tests.Support;

internal static class Loopback
{
    private const int MostTries = 50;

    /// <summary>Starts a listener on a free port, which <see cref="HttpListener"/> cannot choose itself.</summary>
    public static (HttpListener Listener, string Url) Listen()
    {
        for (int tries = 1; ; tries++)
        {
            string url = FreeUrl();
            var listener = new HttpListener { Prefixes = { url } };
            try
            {
                listener.Start();
                return (listener, url);
            }
            catch (HttpListenerException) when (tries < MostTries)
            {
                // Another test took the port, or its new child process still holds a copy of the probe.
                listener.Close();
            }
        }
    }

    private static string FreeUrl()
    {
        using var probe = new TcpListener(IPAddress.Loopback, 0);
        probe.Start();
        return $"http://{probe.LocalEndpoint}/";
    }
}
