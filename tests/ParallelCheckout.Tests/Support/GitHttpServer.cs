using System.Collections.Concurrent;
using System.Globalization;
using System.Net;
using System.Text;

namespace ParallelCheckout.Tests.Support;

/// <summary>
/// Serves the repositories below a folder on the loopback interface, through <c>git http-backend</c>.
/// </summary>
internal sealed class GitHttpServer : IDisposable
{
    private readonly HttpListener listener;
    private readonly string root;

    public GitHttpServer(string root)
    {
        this.root = root;
        (listener, Url) = Loopback.Listen();
        new Thread(Serve) { IsBackground = true }.Start();
    }

    public string Url { get; }

    /// <summary>The bodies of the requests that asked for objects.</summary>
    public ConcurrentQueue<string> Fetches { get; } = [];

    /// <summary>Answers every request with an error.</summary>
    public bool IsFailing { get; set; }

    /// <summary>If set, a request must bring this "user:password".</summary>
    public string? Login { get; init; }

    public void Dispose() => listener.Close();

    private void Serve()
    {
        try
        {
            while (true)
            {
                var context = listener.GetContext();
                using var response = context.Response;

                // The listener may drop the connection after any answer, and libgit2 has to be told.
                response.KeepAlive = false;
                Answer(context.Request, response);
            }
        }
        catch (Exception e) when (e is HttpListenerException or IOException or InvalidOperationException)
        {
            // Disposed.
        }
    }

    private void Answer(HttpListenerRequest request, HttpListenerResponse response)
    {
        using var body = new MemoryStream();
        using var input = request.Headers["Content-Encoding"] == "gzip"
            ? new System.IO.Compression.GZipStream(
                request.InputStream, System.IO.Compression.CompressionMode.Decompress)
            : request.InputStream;
        input.CopyTo(body);
        if (Login is not null
            && request.Headers["Authorization"] != $"Basic {Convert.ToBase64String(Encoding.UTF8.GetBytes(Login))}")
        {
            response.StatusCode = (int)HttpStatusCode.Unauthorized;
            response.AddHeader("WWW-Authenticate", "Basic realm=\"test\"");
            return;
        }

        if (IsFailing)
        {
            response.StatusCode = (int)HttpStatusCode.InternalServerError;
            return;
        }

        if (Encoding.ASCII.GetString(body.ToArray()) is var text && text.Contains("want ", StringComparison.Ordinal))
        {
            Fetches.Enqueue(text);
        }

        byte[] output = RunResult.Of("git", root, ["http-backend"], body.ToArray(), new Dictionary<string, string?>
        {
            ["GIT_PROJECT_ROOT"] = root,
            ["GIT_HTTP_EXPORT_ALL"] = "1",
            ["GIT_PROTOCOL"] = request.Headers["Git-Protocol"] ?? "",
            ["REQUEST_METHOD"] = request.HttpMethod,
            ["PATH_INFO"] = request.Url!.AbsolutePath,
            ["QUERY_STRING"] = request.Url.Query.TrimStart('?'),
            ["CONTENT_TYPE"] = request.ContentType ?? "",
        }).OutputBytes;
        int end = output.AsSpan().IndexOf("\r\n\r\n"u8);
        var headers = Encoding.ASCII.GetString(output, 0, end)
            .Split("\r\n")
            .Select(line => line.Split(": ", 2))
            .ToDictionary(pair => pair[0], pair => pair[1]);
        response.StatusCode = int.Parse(
            headers.GetValueOrDefault("Status", "200").AsSpan(0, 3), CultureInfo.InvariantCulture);
        response.ContentType = headers.GetValueOrDefault("Content-Type");
        response.ContentLength64 = output.Length - end - 4;
        response.OutputStream.Write(output.AsSpan(end + 4));
    }
}
