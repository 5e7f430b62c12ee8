using ParallelCheckout.Conversion;
using ParallelCheckout.Conversion.Lfs;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Diagnostics;

/// <summary>
/// Finds the blobs that were committed against their attributes: written out and added again they give another blob,
/// so git shows them as modified whenever it reads them. No filter program is run.
/// </summary>
internal sealed class UnstableFiles(
    Workspace workspace, Attributes attributes, Converter converter, IndexEntry[] suspects, bool[] isUnstable)
    : IBlobVisitor
{
    private readonly ObjectReader reader = workspace.Objects.NewReader();

    public static List<GitPath> Find(Workspace workspace, IndexEntry[] entries)
    {
        // What a partial clone lacks is not worth a download.
        var present = Array.FindAll(
            entries, entry => entry.Mode.IsFile() && entry.Stage == 0 && workspace.Objects.Contains(entry.Id));
        var attributes = new Attributes(workspace.Repository, present
            .Where(entry => entry.Path.Name.SequenceEqual(".gitattributes"u8))
            .Select(entry => (entry.Path,
                AttributeFiles.ReadFile(workspace.WorkTree, entry.Path)
                    ?? AttributeFile.FromBlob(workspace.Reader.Read(entry.Id, ObjectType.Blob)))));
        using var converter = new Converter(
            workspace.Repository, attributes, workspace.Invocation.Feedback, workspace.Invocation.Cancellation);

        // core.autocrlf alone leaves such blobs as they are, so only a path with an attribute can be at fault.
        string[] names = ["text", "crlf", "eol", "ident", "working-tree-encoding", "filter"];
        var query = attributes.Query(names);
        var suspects = Array.FindAll(present, entry =>
        {
            var values = new AttributeValue[names.Length];
            query.Get(entry.Path, values);
            return !entry.IsSkipped
                && Array.Exists(values, value => value.State is AttributeState.Set or AttributeState.Text);
        });
        bool[] isUnstable = new bool[suspects.Length];
        BlobWalk.Run(
            workspace.Objects,
            workspace.Pool,
            Array.ConvertAll(suspects, entry => entry.Id),
            () => new UnstableFiles(workspace, attributes, converter, suspects, isUnstable));
        return [.. suspects.Where((_, i) => isUnstable[i]).Select(entry => entry.Path)];
    }

    public void Visit(ReadOnlySpan<int> items, Blob blob)
    {
        foreach (int item in items)
        {
            isUnstable[item] = !Survives(suspects[item], blob);
        }
    }

    public void Dispose() => reader.Dispose();

    private bool Survives(in IndexEntry entry, Blob blob)
    {
        var config = workspace.Repository.Config;
        if (attributes.Get(entry.Path, "filter").Text is { } driver && config.Subsections("filter").Contains(driver))
        {
            // Of filters only LFS is known: it makes a pointer of whatever is not one.
            return driver != "lfs" || blob.Length == 0 || (blob.IsInMemory && LfsPointer.Resembles(blob.Span));
        }

        if (!blob.IsInMemory)
        {
            // Too large to be the text that anyone edits.
            return true;
        }

        using var file = new MemoryStream();
        converter.Write(entry.Path, entry.Id, blob, file);
        try
        {
            return converter.HashAsBlob(entry.Path, file, entry.Id, reader) == entry.Id;
        }
        catch (CheckoutException)
        {
            // It is not in its working-tree-encoding.
            return false;
        }
    }
}
