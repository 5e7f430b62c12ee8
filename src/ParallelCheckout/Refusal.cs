using System.Text;

namespace ParallelCheckout;

/// <summary>Collects every path that stands against an operation, so that one message can name them all.</summary>
internal sealed class Refusal
{
    private readonly StringBuilder message = new();

    public void Add(string problem, IReadOnlyList<GitPath> paths, string cure)
    {
        if (paths.Count == 0)
        {
            return;
        }

        message.Append(problem).Append(":\n");
        foreach (var path in paths.Distinct().Order())
        {
            message.Append('\t').Append(path.ToString()).Append('\n');
        }

        message.Append(cure).Append('\n');
    }

    public void ThrowIfAny(FailureKind kind = FailureKind.Refused)
    {
        if (message.Length > 0)
        {
            throw new CheckoutException(kind, message.Append("Nothing was changed.").ToString());
        }
    }
}
