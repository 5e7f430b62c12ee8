using System.Collections.Concurrent;
using System.Net;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace ParallelCheckout.Tests.Conversion;

/// <summary>The download half of Git LFS's batch API, on a loopback port.</summary>
internal sealed class LfsServer : IDisposable
{
    public const string Refusal = "this object is under embargo";

    private readonly HttpListener listener;
    private readonly ConcurrentDictionary<string, byte[]> objects = [];

    public LfsServer()
    {
        (listener, Url) = Loopback.Listen();
        _ = Serve();
    }

    public string Url { get; }

    /// <summary>How many objects each batch request asked for.</summary>
    public ConcurrentQueue<int> Batches { get; } = [];

    /// <summary>Runs when half of an object has been sent.</summary>
    public Action MidDownload { get; set; } = () => { };

    public static string Oid(string content) =>
        Convert.ToHexStringLower(SHA256.HashData(Encoding.UTF8.GetBytes(content)));

    public static string Pointer(string oid, long size) =>
        $"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {size}\n";

    public static string Pointer(string content) => Pointer(Oid(content), content.Length);

    /// <summary>Offers the content, and returns the file to commit for it.</summary>
    public TestFile Add(string path, string content)
    {
        objects[Oid(content)] = Encoding.UTF8.GetBytes(content);
        return (path, Pointer(content));
    }

    public void Dispose() => listener.Close();

    private async Task Serve()
    {
        while (listener.IsListening)
        {
            var context = await listener.GetContextAsync();
            _ = Task.Factory.StartNew(() => Answer(context), TaskCreationOptions.LongRunning);
        }
    }

    private void Answer(HttpListenerContext context)
    {
        using var response = context.Response;
        if (context.Request.HttpMethod == "GET")
        {
            byte[] content = objects[context.Request.Url!.Segments[^1]];
            response.ContentLength64 = content.Length;
            response.OutputStream.Write(content.AsSpan(0, content.Length / 2));
            MidDownload();
            response.OutputStream.Write(content.AsSpan(content.Length / 2));
            return;
        }

        var wanted = JsonNode.Parse(context.Request.InputStream)!["objects"]!
            .AsArray()
            .Select(item => (Oid: (string)item!["oid"]!, Size: (long)item["size"]!))
            .ToArray();
        Batches.Enqueue(wanted.Length);
        response.ContentType = "application/vnd.git-lfs+json";
        JsonSerializer.Serialize(response.OutputStream, new
        {
            objects = wanted.Select(item => objects.ContainsKey(item.Oid)
                ? (object)new
                {
                    oid = item.Oid,
                    size = item.Size,
                    actions = new { download = new { href = Url + item.Oid } }
                }
                : new { oid = item.Oid, size = item.Size, error = new { code = 403, message = Refusal } }),
        });
    }
}
