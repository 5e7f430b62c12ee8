using System.Buffers;
using System.Globalization;
using System.Text.Unicode;
using static ParallelCheckout.Search.Syntax.PatternNode;

namespace ParallelCheckout.Search.Syntax;

/// <summary>The cursor and the checks that the syntaxes share.</summary>
internal abstract class PatternParser(
    byte[] pattern, PatternOptions options, CaseFolding unicodeFolding, Func<string, CharSet?> namedClass)
{
    // Every later stage recurses over the tree.
    private const int MaxNesting = 250;

    private static readonly SearchValues<byte> Operators = SearchValues.Create(@"$()*+.?[\^{|"u8);

    private readonly string text = options.Encoding.GetString(pattern);
    private int position;
    private int nesting;

    protected PatternOptions Options => options;

    protected ReadOnlySpan<char> Rest => text.AsSpan(position);

    protected virtual bool IgnoresCase => options.IgnoreCase;

    /// <summary>
    /// Whether the pattern stands for itself, in which case git hands it to PCRE2 whatever its syntax.
    /// </summary>
    public static bool IsPlainText(ReadOnlySpan<byte> pattern, PatternSyntax syntax) =>
        syntax == PatternSyntax.Fixed || !pattern.ContainsAny(Operators);

    public static PatternNode Parse(byte[] pattern, PatternOptions options)
    {
        bool plain = IsPlainText(pattern, options.Syntax);
        PatternParser parser = plain || options.Syntax == PatternSyntax.Perl
            ? new PerlParser(pattern, options)
            : new PosixParser(pattern, options);
        if (options.Unit == TextUnit.Utf8 && !Utf8.IsValid(pattern))
        {
            throw parser.Unsupported("a byte that is not UTF-8", "set LC_ALL=C to match bytes");
        }

        return plain ? parser.ParsePlainText() : parser.ParseWhole();
    }

    protected abstract PatternNode ParseWhole();

    /// <summary>Reads the branches that stand between bars.</summary>
    protected PatternNode ParseChoice(string bar, Func<List<PatternNode>> parseBranch)
    {
        List<PatternNode> branches = [];
        do
        {
            branches.Add(new Sequence([.. parseBranch()]));
        }
        while (Takes(bar));
        return branches is [var only] ? only : new Choice([.. branches]);
    }

    protected bool Sees(string token) => Rest.StartsWith(token);

    protected bool Takes(string token)
    {
        bool seen = Sees(token);
        position += seen ? token.Length : 0;
        return seen;
    }

    protected int TakeCharacter(string whenMissing)
    {
        int codePoint = Rest.IsEmpty ? throw Invalid(whenMissing) : char.ConvertToUtf32(text, position);
        position += codePoint > char.MaxValue ? 2 : 1;
        return codePoint;
    }

    protected string Take(int length) => text[position..(position += length)];

    /// <summary>The text before the closing token, which is skipped.</summary>
    protected string TakeUntil(string close)
    {
        int length = Rest.IndexOf(close);
        return length < 0 ? throw Invalid($"a '{close}' is missing") : Take(length + close.Length)[..length];
    }

    /// <summary>Reads the inside of <c>{n}</c>, <c>{n,}</c>, <c>{,m}</c> or <c>{n,m}</c>.</summary>
    protected (int Min, int? Max) ReadBounds(string bounds, int limit)
    {
        string[] parts = bounds.Split(',');
        int min = parts is ["", _] ? 0 : Count(parts[0]);
        int? max = parts is [_, ""] ? null : Count(parts[^1]);
        return parts.Length > 2 || max < min
            ? throw Invalid("a repeat count is not of the form {least,most}")
            : (min, max);

        int Count(string digits) =>
            int.TryParse(digits, NumberStyles.None, CultureInfo.InvariantCulture, out int count) && count <= limit
                ? count
                : throw Invalid($"a repeat count is not a number from 0 to {limit}");
    }

    protected CharSet RangeOf(int first, int last) =>
        first <= last ? CharSet.Range(first, last) : throw Invalid("a range ends before it starts");

    protected CharSet Cased(CharSet set) =>
        IgnoresCase ? (options.Unit == TextUnit.Byte ? CaseFolding.Ascii : unicodeFolding).Widen(set) : set;

    protected OneOf Literal(int character) => new(Cased(CharSet.Of(character)));

    /// <summary>Without a character set, no byte above ASCII is a letter or in any other class.</summary>
    protected CharSet Class(string name) =>
        (namedClass(name) ?? throw Invalid("it names an unknown character class"))
        & (options.Unit == TextUnit.Byte ? CharClasses.Ascii : CharSet.All);

    protected PatternNode Nested(Func<PatternNode> parse)
    {
        var node = ++nesting <= MaxNesting ? parse() : throw Invalid($"it nests more than {MaxNesting} deep");
        nesting--;
        return node;
    }

    protected CheckoutException Invalid(string cause) =>
        CheckoutException.Fatal($"invalid pattern '{new GitPath(pattern)}': {cause}");

    protected CheckoutException Unsupported(string construct, string cure = "use git grep for this pattern") =>
        CheckoutException.Usage($"{construct} in pattern '{new GitPath(pattern)}' is not supported; {cure}");

    /// <summary>
    /// In git these hold at the edge of the file or of the line, depending on the flags and on what matched before.
    /// </summary>
    protected CheckoutException TextAnchor(char letter) => Unsupported($@"the anchor \{letter}", "write ^ or $");

    private Sequence ParsePlainText() => new([.. text.EnumerateRunes().Select(rune => Literal(rune.Value))]);
}
