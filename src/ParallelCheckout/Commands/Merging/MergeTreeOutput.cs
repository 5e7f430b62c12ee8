using System.Globalization;
using System.Text;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Commands.Merging;

/// <summary>Reads what <c>merge-tree -z</c> prints. See https://git-scm.com/docs/git-merge-tree#OUTPUT.</summary>
internal ref struct MergeTreeOutput
{
    private ReadOnlySpan<byte> rest;

    public static MergeResult Parse(ReadOnlySpan<byte> output)
    {
        var fields = new MergeTreeOutput { rest = output };
        var tree = ObjectId.Parse(fields.NextText());
        List<IndexEntry> stages = [];
        while (fields.Next() is { IsEmpty: false } line)
        {
            stages.Add(Stage(line));
        }

        // Each message is a count of paths, the paths, a kind and the text.
        List<string> messages = [];
        while (fields.rest.Contains((byte)0))
        {
            bool isCount = int.TryParse(fields.Next(), NumberStyles.None, CultureInfo.InvariantCulture, out int paths);
            for (int passed = 0; passed <= (isCount ? paths : throw Malformed()); passed++)
            {
                fields.Next();
            }

            messages.Add(fields.NextText().TrimEnd('\n'));
        }

        // Advice on conflicted submodules can follow as plain text.
        if (!fields.rest.IsEmpty)
        {
            messages.Add(Encoding.UTF8.GetString(fields.rest).TrimEnd('\n'));
        }

        return new MergeResult(tree, [.. stages], [.. messages]);
    }

    private static IndexEntry Stage(ReadOnlySpan<byte> line)
    {
        int tab = line.IndexOf((byte)'\t');
        string[] words = Encoding.ASCII.GetString(line[..Math.Max(tab, 0)]).Split(' ');
        if (words is not [{ Length: 6 } mode, var id, ['1' or '2' or '3'] stage] || !mode.All(IsOctalDigit))
        {
            throw Malformed();
        }

        return new IndexEntry
        {
            Path = new GitPath(line[(tab + 1)..].ToArray()),
            Mode = EntryModes.Canonical(Convert.ToUInt32(mode, 8)),
            Id = ObjectId.Parse(id),
            Stage = (byte)(stage[0] - '0'),
        };
    }

    private static bool IsOctalDigit(char digit) => char.IsBetween(digit, '0', '7');

    private static CheckoutException Malformed() =>
        CheckoutException.Fatal("cannot read what 'git merge-tree' printed. Use git for this merge.");

    private ReadOnlySpan<byte> Next()
    {
        int end = rest.IndexOf((byte)0);
        var field = end >= 0 ? rest[..end] : throw Malformed();
        rest = rest[(end + 1)..];
        return field;
    }

    private string NextText() => Encoding.UTF8.GetString(Next());
}
