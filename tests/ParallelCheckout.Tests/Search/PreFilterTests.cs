using System.Text;
using CsCheck;
using ParallelCheckout.Patterns;
using ParallelCheckout.Search.Matching;
using ParallelCheckout.Search.Syntax;

namespace ParallelCheckout.Tests.Search;

public sealed class PreFilterTests
{
    [Fact]
    public void A_needle_is_found_where_a_plain_search_finds_it()
    {
        var letter = Gen.Char["aAb*\n "];
        Seeded.Check(Gen.Select(Gen.String[letter, 0, 300], Gen.String[letter, 1, 5], Gen.Bool), 3000, sample =>
        {
            var (haystack, text, ignoreCase) = sample;
            Assert.Equal(
                haystack.IndexOf(text, ignoreCase ? StringComparison.OrdinalIgnoreCase : StringComparison.Ordinal),
                new Needle(Encoding.ASCII.GetBytes(text), ignoreCase ? GlobOptions.IgnoreCase : GlobOptions.None)
                    .IndexIn(Encoding.ASCII.GetBytes(haystack)));
        });
    }

    [Fact]
    public void Rare_punctuation_is_preferred_to_a_common_word()
    {
        var tree = PatternParser.Parse(
            [.. @"(static|extern) (int|double) \*"u8], new PatternOptions(PatternSyntax.Extended, TextUnit.Utf8));

        Assert.Equal([" double *", " int *"], new RequiredText(tree).Texts!.Order());
    }
}
