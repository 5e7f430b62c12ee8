using System.Text;

namespace ParallelCheckout.Search.Syntax;

/// <summary>Which characters are one letter when case is ignored.</summary>
internal sealed class CaseFolding
{
    private const int LastCasedLetter = 0x1E943;
    private const int DotlessI = 0x131;
    private const int LongS = 0x17F;

    private readonly Lazy<List<List<int>>> families;

    private CaseFolding(int last, Func<int, int> representative) => families = new(() =>
    {
        var byRepresentative = new Dictionary<int, List<int>>();
        for (int letter = 'A'; letter <= last; letter++)
        {
            if (Rune.IsValid(letter)
                && representative(letter) is int other
                && other != letter
                && !byRepresentative.TryAdd(other, [other, letter]))
            {
                byRepresentative[other].Add(letter);
            }
        }

        return [.. byRepresentative.Values];
    });

    public static CaseFolding Ascii { get; } = new('z', Upper);

    /// <summary>The C library compares capitals.</summary>
    public static CaseFolding Posix { get; } = new(LastCasedLetter, letter => letter == DotlessI ? 'I' : Upper(letter));

    /// <summary>Unicode's simple case folding.</summary>
    public static CaseFolding Perl { get; } = new(
        LastCasedLetter, letter => Rune.ToLowerInvariant(new Rune(Upper(letter))).Value);

    /// <summary>The set with the other cases of its members added.</summary>
    public CharSet Widen(CharSet set)
    {
        var widened = set;
        foreach (var family in families.Value)
        {
            if (family.Exists(set.Contains) && !family.TrueForAll(set.Contains))
            {
                family.ForEach(letter => widened |= CharSet.Of(letter));
            }
        }

        return widened;
    }

    // The invariant culture never maps another character to ASCII.
    private static int Upper(int letter) => letter == LongS ? 'S' : Rune.ToUpperInvariant(new Rune(letter)).Value;
}
