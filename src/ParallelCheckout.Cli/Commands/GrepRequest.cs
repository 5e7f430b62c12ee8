using System.Text;
using ParallelCheckout.Search;
using ParallelCheckout.Search.Matching;
using ParallelCheckout.Search.Sources;

namespace ParallelCheckout.Cli.Commands;

/// <summary>What grep's flags fill in.</summary>
internal sealed class GrepRequest(SearchOptions search, Session session)
{
    public SearchOptions Search => search;

    public SearchScope Scope { get; } = new();

    /// <summary>Null for "only on a terminal".</summary>
    public bool? Colour { get; set; }

    public int? Threads { get; set; }

    public void Add(TermKind kind) => search.Terms.Add(new SearchTerm(kind));

    /// <summary>With no -e, the first operand is the pattern, and a "--" before it lets it start with a dash.</summary>
    public void TakeOperands(string[] operands)
    {
        if (search.Terms.Count == 0)
        {
            operands = operands is ["--", .. var after] ? after : operands;
            AddPatterns(operands is [var pattern, ..]
                ? pattern
                : throw CheckoutException.Fatal("A pattern is missing. See 'pcheckout grep --help'."));
            operands = operands[1..];
        }

        Scope.Operands = operands;
    }

    /// <summary>Each line is a pattern.</summary>
    public void AddPatterns(string text)
    {
        foreach (string line in text.Split('\n'))
        {
            search.Terms.Add(new SearchTerm(TermKind.Pattern, Encoding.UTF8.GetBytes(line)));
        }
    }

    /// <summary>Each line that is not empty is a pattern, in whatever bytes it has.</summary>
    public void AddPatternsFrom(string file)
    {
        using var input = file == "-"
            ? session.Terminal.OpenInput()
            : File.OpenRead(Path.Combine(session.Invocation.Directory, file));
        using var reader = new StreamReader(input, Encoding.Latin1, detectEncodingFromByteOrderMarks: false);
        foreach (string line in reader.ReadToEnd().Split(["\r\n", "\n"], StringSplitOptions.RemoveEmptyEntries))
        {
            search.Terms.Add(new SearchTerm(TermKind.Pattern, Encoding.Latin1.GetBytes(line)));
        }
    }
}
