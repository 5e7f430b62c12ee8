using System.Globalization;
using ParallelCheckout.Commands.Cloning;
using ParallelCheckout.Repository.Transport;

namespace ParallelCheckout;

/// <summary>What a clone is to download and write. The defaults are those of <c>git clone</c>.</summary>
public sealed class CloneScope
{
    /// <summary>How many commits to download, at least 1. Null downloads them all.</summary>
    public int? Depth { get; init; }

    /// <summary>Objects to leave out until they are needed, such as <c>blob:none</c>.</summary>
    public string? Filter { get; init; }

    /// <summary>The branch or tag to check out. Null takes the remote's default.</summary>
    public string? Branch { get; init; }

    /// <summary>Starts a sparse checkout, with only the files at the top.</summary>
    public bool Sparse { get; init; }

    /// <summary>Clones the submodules too, and theirs.</summary>
    public bool Submodules { get; init; }

    internal CloneRequest ToRequest(string url, string directory)
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(Depth ?? 1, 1, nameof(Depth));
        TransportOption[] options =
        [
            new("--depth", Depth?.ToString(CultureInfo.InvariantCulture)),
            new("--filter", Filter),
            new("--branch", Branch),
        ];
        var source = new CloneSource(url, Array.FindAll(options, option => option.Value is not null));
        var submodules =
            new SubmoduleRequest { Initializes = true, IsRecursive = true, IsSingleBranch = source.IsSingleBranch };
        return new CloneRequest(source, directory) { IsSparse = Sparse, Submodules = Submodules ? submodules : null };
    }
}
