using System.Text;

namespace ParallelCheckout;

/// <summary>Collects every path that stands against an operation, so that one message can name them all.</summary>
internal sealed class Refusal
{
    private readonly StringBuilder message = new();
    private readonly List<CheckoutRefusal> reasons = [];

    /// <summary>Refuses for this one reason, unless there are no paths.</summary>
    public static void ThrowIfAny(
        RefusalKind reason, string problem, GitPath[] paths, string cure, FailureKind kind = FailureKind.Refused)
    {
        var refusal = new Refusal();
        refusal.Add(reason, problem, paths, cure);
        refusal.ThrowIfAny(kind);
    }

    public void Add(RefusalKind kind, string problem, IReadOnlyList<GitPath> paths, string cure)
    {
        if (paths.Count == 0)
        {
            return;
        }

        reasons.Add(new CheckoutRefusal(kind, paths.Distinct().Order(), cure));
        message.Append(problem).Append(":\n");
        foreach (var path in reasons[^1].GitPaths)
        {
            message.Append('\t').Append(path.ToString()).Append('\n');
        }

        message.Append(cure).Append('\n');
    }

    public void ThrowIfAny(FailureKind kind = FailureKind.Refused)
    {
        if (message.Length > 0)
        {
            throw new CheckoutException(kind, message.Append("Nothing was changed.").ToString()) { Refusals = reasons };
        }
    }
}
