using System.Text;
using ParallelCheckout.Index;
using ParallelCheckout.Patterns;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Sparse;

internal enum SparseSource
{
    /// <summary>Relative to the start folder, and checked for the usual mistakes.</summary>
    Arguments,

    /// <summary>Relative to the start folder.</summary>
    UncheckedArguments,

    /// <summary>Lines of standard input, relative to the top of the work tree. Folders may be quoted.</summary>
    Input,
}

/// <summary>The folders or patterns that a user gave to <c>sparse-checkout</c>.</summary>
internal sealed record SparseRequest(IReadOnlyList<string> Items, SparseSource Source)
{
    private const string Override = "If it really is a folder's name, add --skip-checks.";

    public List<GitPath> Folders(Workspace workspace, GitIndex index)
    {
        var start = Source == SparseSource.Input ? default : workspace.Repository.Layout.Prefix;
        List<GitPath> folders = [];
        foreach (string item in Items)
        {
            // Tab completion on Windows gives ".\src\".
            string name = (Source == SparseSource.Input ? CQuoting.UnquoteLine(item) : item)
                .Trim(' ', '\t', '\r', '\n')
                .Replace(Path.DirectorySeparatorChar, '/');
            var folder = new GitPath(
                [.. PathspecParser.Resolve(start, name, item).Text.AsSpan().TrimEnd(GitPath.Separator)]);
            string? problem = name.Contains('\n') ? "holds a line break, which the sparse-checkout file cannot store."
                : Source != SparseSource.Arguments ? null
                : name.StartsWith('/')
                    ? "starts with a slash. Name the folder without it, or use --no-cone for patterns."
                : name.StartsWith('!') || name.AsSpan().ContainsAny("*?[]")
                    ? $"looks like a pattern; use --no-cone for those. {Override}"
                : index.Find(folder) >= 0 ? $"is not a directory. {Override}"
                : null;
            folders.Add(problem is null ? folder : throw CheckoutException.Fatal($"'{GitPath.From(item)}' {problem}"));
        }

        return folders.FindAll(folder => !folder.IsRoot);
    }

    public List<byte[]> Patterns(Workspace workspace, GitIndex index)
    {
        if (Source == SparseSource.Arguments && Items.Count > 0 && !workspace.Repository.Layout.Prefix.IsRoot)
        {
            throw CheckoutException.Fatal(
                "Patterns start at the top of the work tree, so run from the toplevel directory in non-cone mode.");
        }

        foreach (var file in Items.Select(GitPath.From)
            .Where(path => Source == SparseSource.Arguments && index.Find(path) >= 0))
        {
            workspace.Invocation.Feedback.Warn(
                $"'{file}' is a pattern and may match in other folders too; '/{file}' is that one file.");
        }

        return [.. Items.Select(Encoding.UTF8.GetBytes)];
    }
}
