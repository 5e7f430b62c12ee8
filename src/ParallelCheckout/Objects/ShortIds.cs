using System.Numerics;

namespace ParallelCheckout.Objects;

/// <summary>
/// Shortens ids as git does: the more objects there are the longer, and until no other starts the same.
/// </summary>
internal static class ShortIds
{
    private const int LeastDigits = 7;

    /// <param name="leastDigits">What core.abbrev says; null goes by the number of objects.</param>
    public static string Of(ObjectStore objects, ObjectId id, int? leastDigits)
    {
        string text = id.ToString();
        int length = leastDigits ?? DigitsFor(objects.Packs.Sum(pack => pack.Index.Count));
        var others = objects.Packs.SelectMany(pack => pack.Index.Neighbours(id)).Select(other => other.ToString())
            .Concat(objects.Directories.SelectMany(folder => LooseIds(folder, text[..2])));
        foreach (string other in others.Where(other => other != text))
        {
            length = Math.Max(length, text.AsSpan().CommonPrefixLength(other) + 1);
        }

        return text[..Math.Min(length, text.Length)];
    }

    // Among 2^n objects, two are expected to share 2n bits, and a digit has four.
    private static int DigitsFor(long count) => Math.Max(LeastDigits, (BitOperations.Log2((ulong)count) + 2) / 2);

    private static IEnumerable<string> LooseIds(string objectsDirectory, string start)
    {
        string folder = Path.Join(objectsDirectory, start);
        return Directory.Exists(folder)
            ? Directory.GetFiles(folder).Select(file => start + Path.GetFileName(file))
            : [];
    }
}
