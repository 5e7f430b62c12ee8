using System.Text;
using ParallelCheckout.Conversion;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Commands;

/// <summary>The first paragraph of a commit's message on one line, as <c>git log --oneline</c> shows it.</summary>
internal static class CommitSubject
{
    public static string Of(ReadOnlySpan<byte> commit)
    {
        if (commit.IndexOf("\n\n"u8) is not (>= 0 and var gap))
        {
            return "";
        }

        var lines = Decode(commit[(gap + 2)..], DeclaredEncoding(commit[..(gap + 1)]))
            .Split('\n')
            .Select(line => line.TrimEnd(' ', '\t', '\r'));
        return string.Join(' ', lines.SkipWhile(line => line.Length == 0).TakeWhile(line => line.Length > 0));
    }

    private static WorkTreeEncoding? DeclaredEncoding(ReadOnlySpan<byte> headers)
    {
        var key = "\nencoding "u8;
        if (headers.IndexOf(key) is not (>= 0 and var at))
        {
            return null;
        }

        var value = headers[(at + key.Length)..];
        return WorkTreeEncoding.Named(Encoding.ASCII.GetString(value[..value.IndexOf((byte)'\n')]));
    }

    private static string Decode(ReadOnlySpan<byte> message, WorkTreeEncoding? declared)
    {
        using var utf8 = new MemoryStream();
        return Encoding.UTF8.GetString(declared?.TryDecode(new Blob(message), utf8) == true ? utf8.ToArray() : message);
    }
}
