using System.Buffers;
using System.Text;
using System.Text.Unicode;
using ParallelCheckout.Conversion;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Commands;

/// <summary>The first paragraph of a commit's message on one line, as <c>git log --oneline</c> shows it.</summary>
internal static class CommitSubject
{
    public static string Of(ReadOnlySpan<byte> commit) => Of(Split(commit).Message);

    public static string Of(string message)
    {
        var lines = message.Split('\n').Select(line => line.TrimEnd(' ', '\t', '\r'));
        return string.Join(' ', lines.SkipWhile(line => line.Length == 0).TakeWhile(line => line.Length > 0));
    }

    /// <summary>A commit's two parts as text, whatever encoding it declares.</summary>
    public static (string Headers, string Message) Split(ReadOnlySpan<byte> commit)
    {
        int gap = commit.IndexOf("\n\n"u8);
        var declared = gap < 0 ? null : DeclaredEncoding(commit[..(gap + 1)]);
        using var utf8 = new MemoryStream();
        string[] parts = Mended(declared?.TryDecode(new Blob(commit), utf8) == true ? utf8.ToArray() : commit)
            .Split("\n\n", 2);
        return (parts[0], parts is [_, var message] ? message : "");
    }

    /// <summary>Git stores no byte in a new commit that is not UTF-8: it takes each such byte for Latin-1.</summary>
    public static string Mended(ReadOnlySpan<byte> bytes)
    {
        char[] text = new char[bytes.Length];
        int length = 0;
        while (true)
        {
            var status = Utf8.ToUtf16(
                bytes, text.AsSpan(length), out int read, out int written, replaceInvalidSequences: false);
            length += written;
            if (status == OperationStatus.Done)
            {
                return new string(text, 0, length);
            }

            text[length++] = (char)bytes[read];
            bytes = bytes[(read + 1)..];
        }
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
}
