using System.Runtime.InteropServices;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// Names objects that come from a stranger. Like git's, the SHA-1 here detects the blocks of a collision attack,
/// which .NET's does not, so it is libgit2's. Thread-safe.
/// </summary>
internal static unsafe partial class CheckedHash
{
    /// <summary>LibGit2Sharp ships the library but does not offer its hash.</summary>
    public const string Library = "git2-5853918";

    private static readonly Lazy<bool> Loaded = new(Load);

    public static bool Serves(ObjectFormat format) => format != ObjectFormat.Sha1 || Loaded.Value;

    public static ObjectId Of(ObjectFormat format, ObjectType type, SharedContent content)
    {
        if (content.Spilled is { Length: > 0 } spilled)
        {
            using var mapping = spilled.Map();
            return Of(format, type, mapping.Start, spilled.Length);
        }

        // libgit2 takes no null pointer, even for no bytes.
        fixed (byte* start = content.Length > 0 ? content.Span : " "u8)
        {
            return Of(format, type, start, content.Length);
        }
    }

    private static ObjectId Of(ObjectFormat format, ObjectType type, byte* start, long length)
    {
        if (format != ObjectFormat.Sha1)
        {
            using var hash = format.BeginObject(type, length);
            for (long at = 0; at < length; at += int.MaxValue)
            {
                hash.AppendData(new ReadOnlySpan<byte>(start + at, (int)Math.Min(length - at, int.MaxValue)));
            }

            return ObjectFormat.Finish(hash);
        }

        // Room for the wider id of a libgit2 that knows SHA-256.
        byte* id = stackalloc byte[2 * ObjectId.MaxLength];
        return git_odb_hash(id, start, checked((nuint)length), (int)type) == 0
            ? new ObjectId(new ReadOnlySpan<byte>(id, format.IdLength))
            : throw CheckoutException.Fatal(
                $"the download holds a {type.Word()} that is part of a SHA-1 collision attack. "
                + "Tell the server's owner.");
    }

    private static bool Load()
    {
        try
        {
            return git_libgit2_init() > 0;
        }
        catch (DllNotFoundException)
        {
            return false;
        }
    }

    [LibraryImport(Library)]
    private static partial int git_libgit2_init();

    [LibraryImport(Library)]
    private static partial int git_odb_hash(byte* id, byte* data, nuint length, int type);
}
