using System.Text.Json;
using System.Text.Json.Nodes;

namespace ParallelCheckout.Cli.Output;

internal static class JsonDocuments
{
    public static JsonArray Array<T>(IEnumerable<T> items, Func<T, JsonNode> node) => new([.. items.Select(node)]);

    public static void Write(Stream output, JsonObject document)
    {
        using (var json = new Utf8JsonWriter(output, new JsonWriterOptions { Indented = true, NewLine = "\n" }))
        {
            document.WriteTo(json);
        }

        output.Write("\n"u8);
    }
}
