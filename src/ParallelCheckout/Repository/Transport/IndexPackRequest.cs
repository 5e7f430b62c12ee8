using System.Buffers.Binary;

namespace ParallelCheckout.Repository.Transport;

/// <summary>What git wants of its <c>index-pack</c> (git-index-pack(1)).</summary>
internal sealed record IndexPackRequest(string GitDirectory)
{
    /// <summary>The text of the .keep file.</summary>
    public string? Keep { get; private init; }

    public bool IsPromisor { get; private init; }

    /// <summary>Whether git hopes to be told that the pack lacks no object.</summary>
    public bool AsksIfSelfContained { get; private init; }

    /// <summary>Some commits come without their parents.</summary>
    public bool IsShallow { get; private init; }

    /// <summary>The start of the pack, if git has read that already.</summary>
    public byte[] Header { get; private init; } = [];

    /// <summary>The first argument that only git's own can follow, such as --strict.</summary>
    public string? Unknown { get; private init; }

    /// <summary>Bundles and dumb servers bring packs too, but without this mark.</summary>
    public bool IsFromSmartServer => Keep?.StartsWith("fetch-pack ", StringComparison.Ordinal) == true;

    /// <param name="arguments">All that follows "git".</param>
    public static IndexPackRequest Parse(string gitDirectory, string[] arguments)
    {
        var request = new IndexPackRequest(gitDirectory) { IsShallow = arguments is ["--shallow-file", ..] };
        foreach (string argument in arguments.Skip(request.IsShallow ? 3 : 1))
        {
            request = argument.Split('=', 2) switch
            {
                // A thin pack's bases are objects that we have, and a new repository has none.
                ["--stdin"] or ["-v"] or ["--fix-thin"] => request,
                ["--keep", var reason] => request with { Keep = reason },
                ["--pack_header", var numbers] when HeaderOf(numbers) is { } bytes => request with { Header = bytes },
                ["--promisor"] => request with { IsPromisor = true },
                ["--check-self-contained-and-connected"] => request with { AsksIfSelfContained = true },
                _ => request with { Unknown = request.Unknown ?? argument },
            };
        }

        return request;
    }

    private static byte[]? HeaderOf(string versionAndCount)
    {
        if (versionAndCount.Split(',') is not [var first, var second]
            || !byte.TryParse(first, out byte version)
            || !uint.TryParse(second, out uint count))
        {
            return null;
        }

        byte[] header = [.. "PACK"u8, 0, 0, 0, version, 0, 0, 0, 0];
        BinaryPrimitives.WriteUInt32BigEndian(header.AsSpan(^sizeof(uint)), count);
        return header;
    }
}
